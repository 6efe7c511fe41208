"""How numbers are spelt, and which columns hold them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from .._input import InputError

MISSING = {"", *"NA N/A n/a na n.a. N.A. #N/A NaN nan NULL null None ? - – . .. ... … : ***".split()}
CODE = re.compile(r"0\d+|\d{16,}|((25[0-5]|(2[0-4]|1\d|[1-9])?\d)(\.(?!$)|$)){4}")  # 007, a card, an IP
FLAGGED = r"(-?[\d.,]+|:) [a-z]+"  # Eurostat's 6.0 b
WITH_POINT = re.compile(
    r"""[-+−]? ([$€£¥]\ ?-?)?                          # a sign and a currency
    ((\d+ | [1-9]\d{0,2} ([,'’\s]\d{3})+) (\.\d*)?     # 1234.5 or 1,234.5
     | \.\d+ | [Ii]nf$) ([eE][-+]?\d+)? (\s?[%$€£¥])?""",
    re.VERBOSE,
)
SWAP_MARKS = str.maketrans(",.", ".,")


def to_number(cell: str, decimal: str) -> float:
    """12% is 0.12, and a currency sign is dropped. What is no number gives NaN."""
    is_in_a_list = cell.endswith(",")  # as in "1, 2"
    cell = cell.translate(SWAP_MARKS) if decimal == "," and not cell.endswith(".") else cell
    if is_in_a_list or not WITH_POINT.fullmatch(cell):
        return np.nan
    return float(re.sub(r"[,'’\s%$€£¥]", "", cell).replace("−", "-")) / (100 if "%" in cell else 1)


@lru_cache(10_000)
def fitting_marks(cell: str) -> str:
    """The decimal marks with which it is a number: none for a word, and both for 12 or 1,234."""
    return "".join(mark for mark in ".," if not np.isnan(to_number(cell, mark)))


def holds_numbers(cells: Iterable[str], missing: set[str]) -> bool:
    """Are at least half of the filled cells numbers?"""
    are_numbers = [bool(fitting_marks(cell)) for cell in cells if cell not in missing]
    return 2 * sum(are_numbers) >= len(are_numbers) > 0


def decimal_mark(cells: Mapping[Any, str], sep: str) -> str:
    """The one that most numbers need, if any. By itself 1,234 fits both; so does 1.234 between semicolons."""
    fits = {cell: fitting_marks(cell) for cell in cells.values() if not CODE.fullmatch(cell)}
    if needed := [marks for cell, marks in fits.items() if len(marks) == 1 and (marks != sep or sep in cell)]:
        return mode(needed)
    for (line, column), cell in cells.items():
        if fits.get(cell) and re.search("[,.]" if sep == ";" else ",", cell):
            raise InputError(
                f"line {line}, column {column!r} has '{cell}': is that mark decimal, or between thousands? "
                "Pass decimal='.' or decimal=','."
            )
    return "." if any(marks and "." in cell for cell, marks in fits.items()) else ""


def as_numbers(column: "pd.Series[str]", decimal: str) -> "pd.Series[float]":
    """A column indexed by line, as numbers: whole ones, if they are all written so. Any other cell is refused."""
    values = {cell: to_number(cell, decimal) for cell in column.unique()}
    numbers, spelling = column.map(values).astype(float), "".join(values)
    if numbers.hasnans:
        cell, name = column[line := numbers.isna().idxmax()], column.name
        raise InputError(
            f"line {line}, column {name!r} has '{cell}' among numbers with the decimal mark '{decimal}'. Correct it; "
            f"or pass missing=[{cell!r}] if it means 'no value', or text=[{name!r}] if the column holds labels."
            + (" For Eurostat's flags, pass drop_flags=True." if re.fullmatch(FLAGGED, cell) else "")
        )
    if len(set("$€£¥") & set(spelling)) > 1:
        raise InputError(f"column {column.name!r} mixes the currencies. Convert them to one.")
    is_whole = decimal not in spelling and (numbers % 1 == 0).all() and numbers.abs().max() < 1e15
    return numbers.astype("int64") if is_whole else numbers


def convert(table: pd.DataFrame, labels: set[str], decimal: str, missing: set[str], sep: str) -> list[str]:
    """In place, turn the columns of text that hold numbers into numbers. Returns what there is to say."""
    numeric, mixed = {}, []
    for name in table.select_dtypes(exclude="number"):
        spellings = [cell for cell in table[name].unique().tolist() if isinstance(cell, str)]
        if spellings != [*map(str.strip, spellings)]:
            table[name] = table[name].str.strip().replace("", None)
        if name in labels:
            continue
        spread = [
            cell for cell in table[name].iloc[:: len(table) // 1000 + 1].dropna() if cell not in missing
        ]
        spread = spread or [cell for cell in map(str.strip, spellings) if cell not in missing]
        may_be_codes = all(cell.isdigit() or CODE.fullmatch(cell) for cell in spread)
        are_codes = may_be_codes and any(map(CODE.fullmatch, spellings))
        if not spread or (holds_numbers(spread, missing) and not are_codes):
            numeric[name] = table[name][~table[name].isin(missing)].dropna()
        elif any(fitting_marks(cell) or re.fullmatch(FLAGGED, cell) for cell in spread):
            mixed.append(repr(name))
    cells = {(line, name): c for name in numeric for line, c in numeric[name].drop_duplicates().items()}
    decimal = decimal or decimal_mark(cells, sep) or "."
    for name, filled in numeric.items():
        table[name] = as_numbers(filled, decimal)
    notes = [f"kept {abridged(mixed)} as text"] if mixed else []
    return ["decimal comma", *notes] if decimal == "," else notes


def abridged(items: list[str]) -> str:
    """At most eight of them."""
    return ", ".join(items if len(items) < 9 else [*items[:4], f"{len(items) - 7} more", *items[-3:]])
