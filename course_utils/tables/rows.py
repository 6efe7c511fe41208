"""The rows of a table, parsed by pandas. A column that it might get wrong is left as text, for `cells`."""

import csv
import io
import re
import warnings
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ..validation import InputError
from .layout import COMMENT
from .text import Record, Text


def parsed_rows(
    text: Text, width: int, numeric: set[int], decimal: str | None, missing: Collection[str]
) -> tuple[pd.DataFrame, list[Record]]:
    """With numbered columns, and indexed by line; and the comments among the rows."""
    decimal = decimal or ("." if text.sep == "," else "\a")  # not known yet: leave every fraction as text

    def parsed(text: Text, numeric: set[int]) -> pd.DataFrame:
        texts = dict.fromkeys({*range(width)} - numeric, str)
        gaps = {n: [""] if n in texts else missing for n in range(width)}  # NA may be Namibia
        with warnings.catch_warnings(action="ignore"):  # of a column of mixed types, which is parsed again
            return pd.read_csv(
                io.BytesIO(text.content),
                sep=text.sep,
                quoting=text.quoting,
                decimal=decimal,
                header=None,
                dtype=texts or None,
                na_values=gaps if texts else missing,
                keep_default_na=False,
                skipinitialspace=True,
            )

    lines: Any = pd.RangeIndex(text.content.count(b"\n") + 1) + text.first_line
    table, comments = pd.DataFrame(), list[Record]()
    with suppress(pd.errors.ParserError):
        table = parsed(text, numeric)
    if table.shape != (len(lines), width) or _may_be_padded(table, text):
        text, lines, comments = _line_by_line(text, width)
        table = parsed(text, numeric)
    if doubtful := _doubtful(table, numeric, text):
        table = parsed(text, numeric - doubtful)
    return table.set_axis(lines), comments


def _may_be_padded(table: pd.DataFrame, text: Text) -> bool:
    """pandas fills up a short line in silence, and keeps a line of empty cells."""
    has_every_cell = text.content.count(text.sep.encode()) == table.size - len(table)
    open_ended = table[table.iloc[:, -1].isna()]
    return len(open_ended) > 0 and (not has_every_cell or open_ended.isna().all(axis=1).any())


def _line_by_line(text: Text, width: int) -> tuple[Text, list[int], list[Record]]:
    """The rows that fit, their lines, and the comments. Any other line is refused."""
    writer, lines, comments = csv.writer(rows := io.StringIO(), delimiter="\t"), [], []
    for line, cells in text.records():
        if len(cells) >= width and not any(cells[width:]):
            writer.writerow(cells[:width])
            lines.append(line)
        elif cells[0].startswith(COMMENT):
            comments.append((line, cells))
        else:
            raise InputError(
                f"line {line} has {len(cells)} cells, but the table has {width} columns. Correct that line; or, "
                "if the table was misread, pass sep=, skip_rows= or skip_footer=."
            )
    return Text(rows.getvalue().encode()), lines, comments


def _doubtful(table: pd.DataFrame, numeric: set[int], text: Text) -> set[int]:
    """The columns that did not come out as numbers, or may be codes such as 007 or a card's number."""
    sure = {n: column for n in numeric if (column := table[n].to_numpy()).dtype.kind in "if"}
    whole = {n for n, column in sure.items() if not (abs(np.modf(column[:99])[0]) > 0).any()}
    starts = (re.escape(mark) + rb"0\d" for mark in {text.sep.encode(), b"\n", b'"', b" "})
    has_zeros = whole and (
        re.match(rb"0\d", text.content) or any(re.search(start, text.content) for start in starts)
    )
    return (numeric - {*sure}) | {n for n in whole if has_zeros or np.fmax.reduce(sure[n]) >= 1e15}
