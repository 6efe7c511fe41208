"""Turn the columns that pandas left as text into numbers, where that is what they hold."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from .._input import InputError
from .cells import (
    CODE,
    CURRENCY,
    FLAGGED_VALUE,
    find_decimal_mark,
    is_in_brackets,
    possible_decimal_marks,
    spelling_patterns,
    to_numbers,
)

#: A float holds every whole number of up to 15 digits exactly.
MAX_EXACT_WHOLE_NUMBER = 1e15
MAX_CELLS_SAMPLED = 1000


@dataclass
class Conversion:
    """What happened when a table's columns were turned into numbers."""

    decimal: str
    kept_as_text: list[str] = field(default_factory=list)  #: the columns that have some numbers, or codes
    with_brackets: list[str] = field(default_factory=list)  #: the columns in which (3.5) was read as -3.5
    #: (line, message) for the first cell of each column that could not be read
    problems: list[tuple[int, str]] = field(default_factory=list)


def convert_columns(
    table: pd.DataFrame, text_columns: Collection[str], decimal: str, missing_marks: frozenset[str], sep: str
) -> Conversion:
    """Convert the columns of a table, whose index is the line numbers, in place. A faulty cell becomes NaN."""
    conversion, filled_cells = Conversion(decimal), {}
    for name in table.select_dtypes(exclude="number"):
        cells = _strip_cells(table, name)
        if name in text_columns:
            continue
        sample = [cell for cell in cells[:: len(cells) // MAX_CELLS_SAMPLED + 1] if cell not in missing_marks]
        sample = sample or [cell for cell in cells if cell not in missing_marks]
        if _holds_numbers(sample) and not _holds_codes(sample, cells):
            filled_cells[name] = table[name][~table[name].isin(missing_marks)].dropna()
        elif any(possible_decimal_marks(cell) or re.fullmatch(FLAGGED_VALUE, cell) for cell in sample):
            conversion.kept_as_text.append(name)
    conversion.decimal = decimal or _decimal_mark_of(filled_cells, sep) or "."
    for name, column in filled_cells.items():
        table[name] = _as_numbers(column, conversion)
    return conversion


def _strip_cells(table: pd.DataFrame, name: str) -> list[str]:
    """Remove the blanks around the cells of a column, and return the cells that are not missing."""
    cells = [cell for cell in np.asarray(table[name]).tolist() if isinstance(cell, str)]
    stripped = list(map(str.strip, cells))
    if stripped != cells:
        table[name] = table[name].str.strip().replace("", None)
    return stripped


def _holds_numbers(sample: list[str]) -> bool:
    """Return True if at least half of the cells are numbers. An empty column counts as numbers, too."""
    if sample and all(map(is_in_brackets, sample)):  # these are labels such as (1), and not negative numbers
        return False
    return 2 * sum(bool(possible_decimal_marks(cell)) for cell in sample) >= len(sample)


def _holds_codes(sample: list[str], cells: list[str]) -> bool:
    """Return True if the cells are digits, and some of them, such as 007, would be damaged as numbers."""
    are_digits = all(cell.removeprefix("-").isdigit() or CODE.fullmatch(cell) for cell in sample)
    return are_digits and any(map(CODE.fullmatch, cells))


def _decimal_mark_of(columns: dict[str, "pd.Series[str]"], sep: str) -> str:
    cells = {(line, name): cell for name in columns for line, cell in columns[name].drop_duplicates().items()}
    return find_decimal_mark(cells, sep)


def _as_numbers(column: "pd.Series[str]", conversion: Conversion) -> "pd.Series[float]":
    """Return the column as whole numbers if it is written that way, and otherwise as floats."""
    cells, name = column.tolist(), str(column.name)
    numbers = pd.Series(to_numbers(cells, conversion.decimal), column.index)
    patterns = spelling_patterns(cells)
    spelling = " ".join(patterns)
    if numbers.hasnans:
        line = numbers.isna().idxmax()
        conversion.problems.append((line, _describe_bad_cell(line, name, column[line], conversion.decimal)))
    elif "%" in spelling and not all("%" in pattern for pattern in patterns):
        conversion.problems += _missing_percent_sign(column[numbers != 0])
    if any(map(is_in_brackets, patterns)):
        conversion.with_brackets.append(name)
    if len(currencies := sorted(set(re.findall(CURRENCY, spelling)))) > 1:
        raise InputError(
            f"column {name!r} mixes the currencies {' and '.join(currencies)}. Convert them to one currency."
        )
    return as_whole_numbers(numbers) if conversion.decimal not in spelling else numbers


def as_whole_numbers(numbers: "pd.Series[float]") -> "pd.Series[float]":
    """Return the numbers as integers if that changes none of them, and otherwise as they are."""
    are_whole = numbers.abs().max() < MAX_EXACT_WHOLE_NUMBER and (numbers == np.floor(numbers)).all()
    return numbers.astype("int64") if are_whole else numbers


def _missing_percent_sign(column: "pd.Series[str]") -> list[tuple[int, str]]:
    """Beside 12%, the cell 14 could mean 0.14 or 14. Return the problem with the first cell of the rarer kind."""
    has_sign = column.str.contains("%")
    if has_sign.nunique() < 2:
        return []
    line = has_sign.idxmin() if has_sign.mean() >= 0.5 else has_sign.idxmax()
    message = (
        f"line {line}, column {column.name!r} has '{column[line]}', but only some cells of that column have a "
        f"% sign. Write the sign in all of them or in none, or pass text=[{column.name!r}] to keep them as text."
    )
    return [(line, message)]


def _describe_bad_cell(line: int, name: str, cell: str, decimal: str) -> str:
    """Return the message for a cell that is not a number, in a column of numbers."""
    problem = f"line {line}, column {name!r} has '{cell}', which is not a number"
    if re.fullmatch(FLAGGED_VALUE, cell):
        return f"{problem}. If the letters are flags, as Eurostat writes them, pass drop_flags=True."
    if possible_decimal_marks(cell):
        problem += f" when the decimal mark is '{decimal}'"
    return (
        f"{problem}. Correct it, or pass missing=[{cell!r}] if it means 'no value', "
        f"or text=[{name!r}] if the column holds labels."
    )
