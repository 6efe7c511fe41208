"""How numbers are spelt, and which columns hold them."""

import re
from collections.abc import Collection, Iterable, Mapping
from statistics import mode

import numpy as np
import pandas as pd

from ..validation import InputError

MISSING = {"", *"NA N/A n/a na n.a. N.A. #N/A NaN nan NULL null None ? - – . .. ... … : ***".split()}
OTHER_MARK = {".": ",", ",": "."}
SPACERS = "' \u00a0\u202f’"  # between thousands
CURRENCIES = "$€£¥"
FLAGGED = r"(-?[\d.,]+|:) [a-z]+"  # Eurostat's 6.0 b
CODE = re.compile(r"0\d+|\d{16,}|((25[0-5]|(2[0-4]|1\d|[1-9])?\d)(\.(?!$)|$)){4}")  # 007, a card, an IP


def _pattern(decimal: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{OTHER_MARK[decimal]}{SPACERS}]\d{{3}})+"
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d+)?|[{decimal}]\d+|\d+\.)(?:[eE][+-]?\d+)?"
    return re.compile(rf"[-+−]?(?:[{CURRENCIES}] ?-?)?(?:{digits}|[Ii]nf)(?:\s?[%{CURRENCIES}])?")


NUMBER = {decimal: _pattern(decimal) for decimal in OTHER_MARK}


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def to_number(cell: str, decimal: str) -> float:
    """12% is 0.12, and a currency sign is dropped. What is no number gives NaN."""
    if not NUMBER[decimal].fullmatch(cell):
        return np.nan
    plain = re.sub(f"[{OTHER_MARK[decimal]}{SPACERS}{CURRENCIES}%]", "", cell).replace(decimal, ".")
    return float(plain.replace("−", "-")) / (100 if "%" in cell else 1)


def holds_numbers(cells: Iterable[str], missing: Collection[str]) -> bool:
    """Are at least half of the filled cells numbers?"""
    filled = [cell for cell in cells if cell not in missing]
    return 2 * sum(map(is_number, filled)) >= len(filled) > 0


def shown_mark(cells: Iterable[str], sep: str) -> str | None:
    """The decimal mark that most numbers need, if any needs one. Between commas, 1.234.567 is no evidence."""
    marked = (cell for cell in cells if "," in cell or cell.count(".") == 1 or sep != ",")
    fits = ([m for m in NUMBER if NUMBER[m].fullmatch(cell)] for cell in marked if not CODE.fullmatch(cell))
    return mode([marks[0] for marks in fits if len(marks) == 1] or [None])


def decimal_mark(places: Mapping[str, tuple[object, object]], sep: str) -> str:
    """If no number shows it, 1,234 fits two readings. So does 1.234 between semicolons."""
    if shown := shown_mark(places, sep):
        return shown
    for cell, (line, column) in places.items():
        if ("," in cell or ("." in cell and sep == ";")) and is_number(cell):
            question = "is that mark decimal, or between thousands? Pass decimal='.' or decimal=','."
            raise InputError(f"line {line}, column {column!r} has '{cell}': {question}")
    return "."


def as_numbers(column: "pd.Series[str]", decimal: str) -> "pd.Series[float]":
    """A column indexed by line, as numbers: whole ones, if they are all written so. Any other cell is refused."""
    values = {cell: to_number(cell, decimal) for cell in column.dropna().unique()}
    numbers, spelling = column.map(values).astype(float), "".join(values)
    if len(words := column[numbers.isna()].dropna()):
        line, cell, name = words.index[0], words.iloc[0], column.name
        raise InputError(
            f"line {line}, column '{name}' has '{cell}' among numbers with the decimal mark '{decimal}'. Correct it; "
            f"or pass missing=[{cell!r}] if it means 'no value', or text=[{name!r}] if the column holds labels."
            + (" For Eurostat's flags, pass drop_flags=True." if re.fullmatch(FLAGGED, cell) else "")
        )
    if len(signs := set(CURRENCIES) & set(spelling)) > 1:
        raise InputError(f"column '{column.name}' mixes the currencies {sorted(signs)}. Convert them to one.")
    is_whole = decimal not in spelling and ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
    return numbers.astype("int64") if is_whole else numbers


def type_columns(
    table: pd.DataFrame, labels: set[str], decimal: str | None, missing: Collection[str], sep: str
) -> list[str]:
    """In place, turn the columns of text that hold numbers into numbers. Returns what there is to say."""
    numeric, mixed = {}, []
    for name in table.select_dtypes(exclude="number"):
        spellings = table[name].dropna().unique().tolist()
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
            numeric[name] = table[name].mask(table[name].isin(missing))
        elif any(map(is_number, spread)):
            mixed.append(repr(name))
    firsts = {name: column.dropna().drop_duplicates() for name, column in numeric.items()}
    places = {cell: (line, name) for name in firsts for line, cell in firsts[name].items()}
    decimal = decimal or decimal_mark(places, sep)
    for name, column in numeric.items():
        table[name] = as_numbers(column, decimal)
    notes = [f"kept {abridged(mixed)} as text"] if mixed else []
    return ["decimal comma", *notes] if decimal == "," else notes


def abridged(items: list[str]) -> str:
    """At most eight of them."""
    return ", ".join(items if len(items) < 9 else [*items[:4], f"{len(items) - 7} more", *items[-3:]])
