"""`read_table` reads a table however it was saved, or asks for the argument that settles what is unclear."""

import zlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from .._input import InputError
from .arrays import ARRAY_ENDINGS, read_array
from .cells import counted
from .files import check_readable, read_as_utf8
from .options import ReadOptions
from .parse import ROW_NUMBERS, parse
from .phylip import phylip_with_tabs
from .separator import SEPARATOR_NAMES, find_separator
from .text import split_at, without_flags
from .workbook import WORKBOOK_ENDINGS, sheet_as_text


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    missing: Collection[object] = (),
    drop_flags: bool = False,
    text: Collection[str] | bool = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table from a text file (such as CSV, also as .gz), an .xlsx workbook, or an .npy, .npz or .mtx file.

    The table is the longest run of lines that have the same shape, and its header is the line above that run.
    One printed line says how the file was read. You need the other arguments only if that line is wrong, or if an
    error message asks for one of them. The file may have at most 200 MB.

    - `sep`: the text between two cells, or `" "` for any run of blanks.
    - `decimal`: the decimal mark, `"."` or `","`.
    - `header`: True if the table's first line holds the column names, and False if it is data.
    - `skip_rows`: the number of lines above the table and its header.
    - `skip_footer`: the number of lines below the table. With 0, every line down to the end is a row.
    - `missing`: further marks for a missing number, such as `["x", -999]`.
    - `drop_flags`: whether to read a value with a flag, such as Eurostat's `6.0 b`, as 6.0.
    - `text`: the names of the columns to keep as text, or True for all columns.
    - `sheet`: the name of a workbook's sheet, or of an array in an .npz file.
    - `encoding`: the encoding of a text file, such as `"cp1250"`.
    """
    table, _, description = read_with_lines(**locals())
    print(description)
    return table


def read_with_lines(path: str | Path, **options: Any) -> tuple[pd.DataFrame, "pd.Index[int]", str]:
    """Return the table, the line of the file on which each row begins, and a sentence on how the file was read.

    The options are those of `read_table`.
    """
    path, checked_options = Path(path).expanduser(), ReadOptions(**options)
    try:
        table, file_format, remarks = _read_file(path, checked_options)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except (OSError, EOFError, zlib.error, BadZipFile, pd.errors.ParserError) as error:
        raise InputError(f"{path.name} cannot be read ({error}). Save or download it again.") from None
    lines, table = table.index, table.reset_index(drop=True)
    if table.shape[1] > 1 and table.columns[0] == ROW_NUMBERS:
        table = table.iloc[:, 1:].set_axis(table.iloc[:, 0].to_numpy())
    size = f"{counted(len(table), 'row')}, {counted(table.shape[1], 'column')}"
    return table, lines, f"{path.name} ({file_format}): {'; '.join([size, *remarks])}."


def _read_file(path: Path, options: ReadOptions) -> tuple[pd.DataFrame, str, list[str]]:
    """Return the table, a few words on the file's format, and the remarks on how it was read."""
    check_readable(path)
    if path.name.lower().endswith(ARRAY_ENDINGS):
        return read_array(path, options.sheet).rename_axis("row, from 0"), "an array", ["left out nothing"]
    if path.suffix.lower() in WORKBOOK_ENDINGS:
        content, sheet, decimal = sheet_as_text(path, options.sheet, options.decimal)
        table, remarks, _ = _read_text(content, replace(options, sep="\t", decimal=decimal))
        return table, f"sheet '{sheet}'", remarks
    content, encoding, encoding_remarks = read_as_utf8(path, options.encoding)
    table, remarks, sep = _read_text(content, options)
    return table, f"{encoding}, {SEPARATOR_NAMES.get(sep, sep)}", remarks + encoding_remarks


def _read_text(content: bytes, options: ReadOptions) -> tuple[pd.DataFrame, list[str], str]:
    """Return the table, the remarks on how it was read, and the separator."""
    *skipped, content = content.split(b"\n", options.skip_rows or 0)
    content = b"\n" * len(skipped) + content  # the remaining lines keep their numbers
    if content.endswith(b"\n\n"):  # skip_footer= does not count empty lines at the very end
        content = content.rstrip(b"\n")
    if options.drop_flags:
        content = without_flags(content)
    if options.sep and len(options.sep) > 1 and options.sep.encode() not in content:
        raise InputError(
            f"the separator {options.sep!r} does not occur in it. Give sep= as plain text, and not as a regular "
            "expression, or pass sep=' ' for any run of blanks."
        )
    if not options.sep and (distances := phylip_with_tabs(content)):
        table, remarks = parse(split_at(distances, "\t"), options)
        return table.rename_axis("line in file"), remarks, "PHYLIP"
    sep = options.sep or find_separator(content)
    table, remarks = parse(split_at(content, sep), options)
    return table.rename_axis("line in file"), remarks, sep
