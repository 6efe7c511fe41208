"""How a single cell spells a number, a missing value or a code."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import mode
from typing import Any

import numpy as np

from .._input import Array, InputError

MISSING_MARKS = frozenset(
    ["", *"NA N/A n/a na n.a. N.A. #N/A NaN nan NULL null None ? - – . .. ... … : ***".split()]
)
#: Digits that are not a quantity: a leading zero (007), too many digits for a float, or an IP address.
CODE = re.compile(r"0\d+|-?\d{16,}|((25[0-5]|(2[0-4]|1\d|[1-9])?\d)(\.(?!$)|$)){4}")
#: A value that is followed by a flag, such as Eurostat's "6.0 b".
FLAGGED_VALUE = r"(-?[\d.,]+|:) [a-z]+"
CURRENCY = r"R\$|[$€£¥₹₩₽₺]"
NUMBER_WITH_DECIMAL_POINT = re.compile(
    rf"""([-+]? (({CURRENCY})\s?)? | ({CURRENCY})\s?-)                    # a sign and a currency
    ( ( \d+                                             # 1234
      | [1-9]\d{{0,2}} ([,'’\s]\d{{3}})+                # 1,234 or 1'234 or 1 234
      | [1-9]\d? (,\d\d)+ ,\d{{3}}                      # 12,34,567, as in India
      ) (\.\d*)?
    | \.\d+
    | [Ii]nf$
    ) ([eE][-+]?\d+)? (\s?(%|{CURRENCY}))?""",
    re.VERBOSE,
)
_SWAP_POINT_AND_COMMA = str.maketrans(",.", ".,")
_SAME_DIGIT = str.maketrans("23456789", "11111111")
_DECORATION = re.compile(rf"{CURRENCY}|[,'’%\s]")


def is_number(cell: str, decimal: str) -> bool:
    """Return True if the cell is a number when `decimal` is the decimal mark."""
    if cell.endswith(","):  # the comma belongs to a list, as in "1, 2"
        return False
    return bool(NUMBER_WITH_DECIMAL_POINT.fullmatch(_standard_spelling(cell, decimal)))


def is_in_brackets(cell: str) -> bool:
    """Return True for a cell such as (3.5), which is how accountants write -3.5."""
    return cell.startswith("(") and cell.endswith(")")


def _standard_spelling(cell: str, decimal: str) -> str:
    """Return the cell with a decimal point and an ordinary minus sign."""
    if is_in_brackets(cell):
        cell = f"-{cell[1:-1]}"
    if decimal == "," and not cell.endswith("."):
        cell = cell.translate(_SWAP_POINT_AND_COMMA)
    return cell.replace("−", "-").replace("–", "-")


def possible_decimal_marks(cell: str) -> str:
    """Return the decimal marks that make the cell a number: none for a word, and both for 12 or 1,234."""
    return _possible_marks_of_pattern(cell.translate(_SAME_DIGIT))


@lru_cache(10_000)
def _possible_marks_of_pattern(pattern: str) -> str:
    return "".join(mark for mark in ".," if is_number(pattern, mark))


def to_number(cell: str, decimal: str = "") -> float:
    """Return the cell's value, or NaN if it is not a number. 12% is 0.12, and a currency sign is dropped.

    If no decimal mark is given, the cell is read with a mark that makes it a number.
    """
    decimal = decimal or possible_decimal_marks(cell)[:1]
    if not decimal or not is_number(cell, decimal):
        return np.nan
    plain = _DECORATION.sub("", _standard_spelling(cell, decimal))
    return float(plain) / (100 if "%" in cell else 1)


def spelling_patterns(cells: Sequence[str]) -> set[str]:
    """Return the cells with every digit but 0 replaced by 1. A long column has only a few such patterns."""
    return set("\0".join(cells).translate(_SAME_DIGIT).split("\0")) if cells else set()


def to_numbers(cells: Sequence[str], decimal: str) -> Array:
    """Apply `to_number` to a whole column. This is much quicker if all cells are numbers of one kind."""
    patterns = spelling_patterns(cells)
    are_percentages = {"%" in pattern for pattern in patterns}
    are_all_plain = all(is_number(pattern, decimal) and pattern[-1] not in ".)" for pattern in patterns)
    if not are_all_plain or len(are_percentages) != 1:
        values = {cell: to_number(cell, decimal) for cell in set(cells)}
        return np.array([values[cell] for cell in cells], dtype=float)
    joined = _standard_spelling("\0".join(cells), decimal)
    decorations = set(_DECORATION.findall(_standard_spelling("\0".join(patterns), decimal)))
    for decoration in sorted(decorations, key=len, reverse=True):
        joined = joined.replace(decoration, "")
    return np.array(joined.split("\0"), dtype=float) / (100 if True in are_percentages else 1)


def find_decimal_mark(cells: Mapping[tuple[Any, Any], str], sep: str) -> str:
    """Return the decimal mark that most numbers need, or "" if they need none.

    The keys of `cells` are (line, column). If the only evidence is a number such as 1,234, the user is asked.
    """
    marks = {cell: possible_decimal_marks(cell) for cell in cells.values() if not CODE.fullmatch(cell)}
    if votes := [mark for mark in marks.values() if len(mark) == 1]:
        return mode(votes)
    # Files with semicolons come from countries where 1.234 may be a thousand.
    ambiguous_marks = "[,.]" if sep == ";" else ","
    for (line, column), cell in cells.items():
        if marks.get(cell) and re.search(ambiguous_marks, cell):
            raise InputError(
                f"line {line}, column {column!r} has '{cell}', where the mark could be a decimal mark or could "
                "separate thousands. Name the file's decimal mark with decimal='.' or decimal=','."
            )
    return "." if any(mark and "." in cell for cell, mark in marks.items()) else ""


def abridged(items: list[str]) -> str:
    """Join the items with commas. Of more than eight, show the first four and the last three."""
    if len(items) > 8:
        items = [*items[:4], f"{len(items) - 7} more", *items[-3:]]
    return ", ".join(items)


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "2,500 rows"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
