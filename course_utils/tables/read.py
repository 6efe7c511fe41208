"""`read_table`: the same table from any usual way of saving it, or a message that says what is unclear."""

import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from .._input import InputError, check_choice, check_whole
from . import formats
from .parse import parse
from .text import SEPARATORS, separator, split_at, without_flags
from .workbook import sheet_as_text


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
    """Read a CSV, TSV or other text table (also as .gz), an .xlsx, or an .npy, .npz or .mtx, of at most 200 MB.

    It says in one line how it read the file. The options are for when that is wrong, or a message asks for one: the
    separator (`" "` for any run of blanks), the decimal mark, whether there is a line of names, how many lines stand
    above and below the table, further marks for a missing number such as `["x", -999]`, whether to read Eurostat's
    `6.0 b` as 6.0, the columns to keep as text (`True` for all), the workbook's sheet or the array in an .npz, and an
    encoding such as `"cp1250"`.
    """
    table, _, summary = read_with_lines(**locals())
    print(summary)
    return table


def read_with_lines(path: str | Path, **options: Any) -> tuple[pd.DataFrame, "pd.Index[int]", str]:
    """The table, the line of the file on which each of its rows begins, and how it was read."""
    path = Path(path).expanduser()
    check_choice("decimal", options.get("decimal") or ".", ".", ",")
    for name in "skip_rows", "skip_footer":
        check_whole(name, options.get(name) or 0, 0)
    try:
        table, how, said = _read(path, **options)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except (OSError, EOFError, zlib.error, BadZipFile, pd.errors.ParserError) as error:
        raise InputError(f"{path.name} cannot be read ({error}). Save or download it again.") from None
    lines, table = table.index, table.reset_index(drop=True)
    if table.shape[1] > 1 and table.columns[0] == "Unnamed: 0":
        table = table.iloc[:, 1:].set_axis(table.iloc[:, 0].to_numpy())
    return table, lines, f"{path.name} ({how}): {len(table):,} rows, {table.shape[1]:,} columns; {said}."


def _read(
    path: Path, sheet: str | None = None, encoding: str | None = None, sep: str | None = None, **options: Any
) -> tuple[pd.DataFrame, str, str]:
    formats.check_readable(path)
    if path.name.lower().endswith((".npy", ".npz", ".mtx", ".mtx.gz")):
        return formats.array_table(path, sheet).rename_axis("row, from 0"), "an array", "left out nothing"
    if is_workbook := path.suffix.lower() in (".xlsx", ".xlsm"):
        content, how, options["decimal"] = sheet_as_text(path, sheet, options.get("decimal"))
    else:
        content, how = formats.as_utf8(path, encoding)
    *skipped, rest = content.split(b"\n", options.get("skip_rows") or 0)
    content = b"\n" * len(skipped) + rest  # the lines keep their numbers
    content = without_flags(content) if options.pop("drop_flags", False) else content
    if sep and len(sep) > 1 and sep.encode() not in content:
        raise InputError(f"{sep!r} is nowhere in it. sep= is plain text, or ' ' for any run of blanks.")
    sep = "\t" if is_workbook else sep or separator(content)
    how = how if is_workbook else f"{how}, {SEPARATORS.get(sep, sep)}"
    table, said = parse(split_at(content, sep), **options)
    return table.rename_axis("line in file"), how, said
