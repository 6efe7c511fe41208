"""Parse the rows of a table with pandas, and guard against what pandas would get wrong without saying so."""

import csv
import io
import re
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .cells import counted
from .columns import MAX_EXACT_WHOLE_NUMBER
from .shape import Shape
from .text import COMMENT_MARKS, BadLine, Line, Text


@dataclass(frozen=True, kw_only=True)
class Rows:
    """The rows of a table, without the empty lines and comments between them."""

    text: Text
    line_numbers: Any  #: the line of the file on which each row begins
    comments: list[Line]
    n_empty_lines: int


def select_rows(text: Text, first: int, last: int, shape: Shape) -> Rows:
    """Return the rows from line `first` to line `last`. Each must be complete, since pandas would fill it up."""
    body = text.between(first, last)
    begins_row = np.ones(last - first + 1, dtype=bool)
    replacements: dict[Line, bytes] = {}
    comments, n_empty_lines, examined_until = [], 0, 0
    for number in first + _irregular_lines(body, shape.width):
        if number <= examined_until:
            continue
        line = next(text.all_lines(int(number)))
        examined_until = line.last_number
        is_empty = not any(line.cells)
        is_row = not is_empty and not shape.ignores(line)
        begins_row[line.number + is_row - first : line.last_number + 1 - first] = False
        if not is_row:
            replacements[line] = b""
            n_empty_lines += is_empty
            comments += [] if is_empty else [line]
        elif not shape.has_width(line):
            raise BadLine(
                line.number,
                f"line {line.number} has {counted(len(line.cells), 'cell')}, but the table has "
                f"{counted(shape.width, 'column')}, so that line may need correcting.",
            )
        elif n_extra_cells := len(line.cells) - shape.width:
            content = text.between(line.number, line.last_number).content
            replacements[line] = content.rsplit(text.sep.encode(), n_extra_cells)[0] + b"\n"
    return Rows(
        text=_with_replacements(text, first, last, replacements) if replacements else body,
        line_numbers=first + np.flatnonzero(begins_row),
        comments=comments,
        n_empty_lines=n_empty_lines,
    )


def _irregular_lines(text: Text, width: int) -> Any:
    """Quickly find the lines that need a closer look, and return their positions, counted from 0."""
    sep, content = text.sep.encode(), text.content
    # Without its cells, a regular line is nothing but its separators.
    outline = content.translate(None, bytes(set(range(256)) - set(sep + b'"\n')))
    if text.quoting == csv.QUOTE_NONE:
        outline = outline.replace(b'"', b"")
    elif b'"' in outline:
        outline = re.sub(rb'"[^"\n]*"', b"", outline.replace(b'""', b""))
    is_irregular = np.diff(Text(outline).line_starts) != width
    if b'"' in outline:
        is_irregular[_line_positions(Text(outline), rb'"')] = True
    if sep == b" " and b"  " in content:  # a run of blanks is only one separator
        is_irregular[_line_positions(text, rb"  +")] = True
    marks = re.escape("".join(COMMENT_MARKS).encode())
    comment_or_empty = rb'\n(?=[%b]|[ \t"%b]*\n)' % (marks, re.escape(sep))
    is_irregular[_line_positions(text, comment_or_empty) + 1] = True
    return np.flatnonzero(is_irregular)


def _line_positions(text: Text, pattern: bytes) -> Any:
    """Return the position of the line in which each match of the pattern begins."""
    starts = [match.start() for match in re.finditer(pattern, text.content)]
    return np.searchsorted(text.line_starts, starts, side="right") - 1 if starts else np.array([], dtype=int)


def _with_replacements(text: Text, first: int, last: int, replacements: dict[Line, bytes]) -> Text:
    parts, start = [], text.line_starts[first - 1]
    for line, replacement in replacements.items():
        parts += [text.content[start : text.line_starts[line.number - 1]], replacement]
        start = text.line_starts[line.last_number]
    return replace(text, content=b"".join([*parts, text.content[start : text.line_starts[last]]]))


def parse_rows(
    text: Text, names: list[str], text_columns: set[str], decimal: str, missing_marks: frozenset[str]
) -> pd.DataFrame:
    """Parse the plain numbers. The `text_columns`, and all columns that hold anything else, are left as text."""
    missing: Any = list(missing_marks)
    if text_columns:  # among labels, "NA" may be a name
        missing = {name: [""] if name in text_columns else missing for name in names}
    # Until the decimal mark is known, a character that no file has makes pandas leave all fractions as text.
    decimal_for_pandas = decimal or ("." if text.sep == "," else "\a")
    with warnings.catch_warnings(action="ignore"):  # pandas warns of mixed columns, which are parsed again
        table = pd.read_csv(
            io.BytesIO(text.content),
            sep=text.sep,
            quoting=text.quoting,
            names=names,
            dtype=dict.fromkeys(text_columns, str) or None,
            na_values=missing,
            keep_default_na=False,
            skipinitialspace=True,
            decimal=decimal_for_pandas,
        )
    if doubtful := _doubtful_columns(table, text_columns, text):
        return parse_rows(text, names, text_columns | doubtful, decimal, missing_marks)
    return table


def _doubtful_columns(table: pd.DataFrame, text_columns: set[str], text: Text) -> set[str]:
    """Return the columns that did not become numbers, or that may have held codes such as 007 or long ids."""
    columns = {name: column.to_numpy() for name, column in table.items() if name not in text_columns}
    failed = {name for name, column in columns.items() if column.dtype.kind not in "if"}
    whole = {name for name in columns if name not in failed and not _has_fractions(columns[name][:100])}
    if whole and _has_leading_zeros_among_numbers(text, table[list(text_columns)]):
        return failed | whole
    return failed | {name for name in whole if np.any(np.abs(columns[name]) >= MAX_EXACT_WHOLE_NUMBER)}


def _has_fractions(values: Any) -> bool:
    return values.dtype.kind == "f" and bool(np.any(np.floor(values) < values))


def _has_leading_zeros_among_numbers(text: Text, labels: pd.DataFrame) -> bool:
    """Return True if the text has more leading zeros than its columns of labels account for."""
    if not (unexplained := _count_leading_zeros(text.content, text.sep)):
        return False
    for _, column in labels.items():
        cells = [cell for cell in np.asarray(column).tolist() if isinstance(cell, str)]
        if (unexplained := unexplained - _count_leading_zeros("\n".join(cells).encode(), text.sep)) <= 0:
            return False
    return True


def _count_leading_zeros(content: bytes, sep: str) -> int:
    """Count the zeros that begin a cell or a word and are followed by another digit."""
    characters = np.frombuffer(content, np.uint8)
    is_zero_before_digit = (characters[:-1] == ord("0")) & (characters[1:] - np.uint8(ord("0")) < 10)
    before = characters[:-2][is_zero_before_digit[1:]]
    return int(np.isin(before, list(f'{sep}"\n '.encode())).sum() + is_zero_before_digit[:1].sum())
