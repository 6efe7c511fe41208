"""Turn a sheet of a workbook into text with tabs, so that it can be read like any other table."""

import csv
import datetime
import io
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL

from .._input import InputError, check_size
from .cells import find_decimal_mark
from .files import choose_part

WORKBOOK_ENDINGS = (".xlsx", ".xlsm")
MAX_CELLS = 10_000_000


def sheet_as_text(path: Path, sheet: str | None, decimal: str | None) -> tuple[bytes, str, str]:
    """Return the text, the name of the sheet, and the decimal mark that the text uses."""
    try:
        sheet, values = _read_sheet(path, sheet)
    except (KeyError, ParseError):
        raise InputError("this is not a complete .xlsx workbook. Open it, and save it again.") from None
    # Only numbers that were typed as text have a decimal mark. The others are written with the same one.
    text_cells = {place: value for place, value in values.items() if isinstance(value, str)}
    decimal = decimal or find_decimal_mark(text_cells, "\t") or "."

    used_rows, used_columns = zip(*values or [(1, 1)], strict=True)
    rows, columns = range(1, max(used_rows) + 1), range(min(used_columns), max(used_columns) + 1)
    advice = "Delete any stray cell that lies far from the table."
    check_size("read_table", len(rows) * len(columns), MAX_CELLS, advice, "cells")
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([_as_text(values.get((row, column)), decimal) for column in columns] for row in rows)
    return text.getvalue().encode(), sheet, decimal


def _read_sheet(path: Path, sheet: str | None) -> tuple[str, dict[tuple[int, int], Any]]:
    """Return the name of the sheet, and the value at each (row, column) that has one."""
    with closing(load_workbook(path, read_only=True, data_only=True)) as book:
        with_data = [
            worksheet.title
            for worksheet in book.worksheets
            if any(cell.value is not None for cell in _stored_cells(worksheet))
        ]
        sheet = choose_part(with_data, sheet, "sheets with data")
        cells = {(cell.row, cell.column): cell for cell in _stored_cells(book[sheet])}
    if empty := {place for place, cell in cells.items() if cell.value is None and cell.data_type == "n"}:
        _refuse_formulas_without_values(path, sheet, empty)
    return sheet, {place: cell.value for place, cell in cells.items() if cell.value is not None}


def _refuse_formulas_without_values(path: Path, sheet: str, empty: set[tuple[int, int]]) -> None:
    with closing(load_workbook(path, read_only=True)) as book:
        for cell in _stored_cells(book[sheet]):
            if cell.data_type == "f" and (cell.row, cell.column) in empty:
                raise InputError(
                    f"the formula in {cell.coordinate} has no stored value. "
                    "Open the workbook in a spreadsheet program, and save it again."
                )


def _stored_cells(worksheet: Any) -> Iterator[Any]:
    worksheet.reset_dimensions()  # the recorded size may be wrong, or huge because of one coloured cell
    return (cell for row in worksheet.rows for cell in row if cell is not EMPTY_CELL)


def _as_text(value: object, decimal: str) -> object:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        return str(value).replace(".", decimal)
    return " ".join(value.splitlines()) if isinstance(value, str) else value
