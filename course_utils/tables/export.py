"""Write a table so that a spreadsheet shows its text as text."""

import io
import re
import uuid
from pathlib import Path

import pandas as pd

from .._input import InputError


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Save the columns of `table` as .xlsx or .csv.

    In .xlsx every label stays exactly as it is. CSV cannot mark text, so there a label that a
    spreadsheet would run as a formula gets an apostrophe in front, and 007 may still open as 7.
    """
    path, content = Path(path).expanduser(), io.BytesIO()
    if path.suffix.lower() == ".xlsx":
        with pd.ExcelWriter(content, engine="openpyxl") as writer:
            table.astype(object).map(_for_excel).rename(columns=_for_excel).to_excel(writer, index=False)
            for row in writer.book.active.iter_rows():
                for cell in row:
                    cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
    elif path.suffix.lower() == ".csv":
        content.write(csv_bytes(table))
    else:
        raise InputError(f"Cannot write {path.name}. Give it a name that ends in .xlsx or .csv.")
    write_whole(path, content.getvalue())


def csv_bytes(table: pd.DataFrame) -> bytes:
    """The CSV file. Its byte-order mark tells Excel that it is UTF-8."""
    safe = table.map(_defused).rename(columns=_defused)
    text = safe.to_csv(index=False, float_format="%.15g", lineterminator="\r\n")
    return text.encode("utf-8-sig", errors="replace")


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old one whole."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise InputError(
            f"Cannot write {path} ({error.strerror}). Check the folder, and close the file in Excel."
        ) from error


def _for_excel(cell: object) -> object:
    """A workbook holds no control character, and no time zone."""
    if getattr(cell, "tzinfo", None):
        return str(cell)
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", cell) if isinstance(cell, str) else cell


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
