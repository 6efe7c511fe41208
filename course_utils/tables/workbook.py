"""A sheet of a workbook, as text with tabs."""

import csv
import datetime
import io
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL

from .._input import InputError, check_size
from .cells import decimal_mark
from .formats import chosen

MAX_CELLS = 10_000_000


def sheet_as_text(path: Path, sheet: str | None, decimal: str | None) -> tuple[bytes, str, str]:
    """The text, the sheet, and the decimal mark. That comes from the text cells alone: a number is a number."""
    try:
        sheet, cells = _cells(path, sheet)
    except (KeyError, ParseError):
        raise InputError("this is not a whole .xlsx workbook. Open it, and save it again.") from None
    typed = {place: cell for place, cell in cells.items() if isinstance(cell, str)}
    decimal = decimal or decimal_mark(typed, "\t") or "."
    lines, columns = zip(*cells or [(1, 1)], strict=True)
    height, width = range(1, max(lines) + 1), range(min(columns), max(columns) + 1)
    check_size("read_table", len(height) * len(width), MAX_CELLS, "Delete any stray cell.", "cells")
    rows = ([_spelt(cells.get((line, column)), decimal) for column in width] for line in height)
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue().encode(), f"sheet '{sheet}'", decimal


def _cells(path: Path, sheet: str | None) -> tuple[str, dict[tuple[int, int], Any]]:
    with closing(load_workbook(path, read_only=True, data_only=True)) as book:
        filled = [page.title for page in book.worksheets if any(c.value is not None for c in _stored(page))]
        sheet = chosen(filled or book.sheetnames[:1], sheet, "sheets with data")
        cells = {(c.row, c.column): c for c in _stored(book[sheet])}
    if blanks := {place for place, cell in cells.items() if cell.value is None and cell.data_type == "n"}:
        with closing(load_workbook(path, read_only=True)) as book:
            for c in _stored(book[sheet]):
                if c.data_type == "f" and (c.row, c.column) in blanks:
                    raise InputError(f"the formula in {c.coordinate} has no stored value. Save it in Excel.")
    return sheet, {place: cell.value for place, cell in cells.items() if cell.value is not None}


def _stored(page: Any) -> Any:
    page.reset_dimensions()  # the recorded size may be wrong, or be blown up by one coloured cell
    return (cell for row in page.rows for cell in row if cell is not EMPTY_CELL)


def _spelt(value: object, decimal: str) -> object:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        return str(value).replace(".", decimal)
    return " ".join(value.splitlines()) if isinstance(value, str) else value
