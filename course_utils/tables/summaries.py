"""Find rows that are statistics of the rows above them, such as a total or a mean.

The numbers decide. A row's name can support them or can lead to a question, but alone it never removes a row.
"""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from .._input import Array
from .cells import to_number
from .shape import Shape
from .text import Line

Statistic = Callable[..., Any]

#: For each name that a row of statistics can have, the function that computes the statistic.
STATISTICS: dict[str, Statistic] = {
    r"(grand )?totals?|sum": np.nansum,
    r"mean|average": np.nanmean,
    r"median": np.nanmedian,
    r"std?\.? ?dev|standard deviation": partial(np.nanstd, ddof=1),
}
#: These are also ordinary labels (Max, or SD for South Dakota), so they count only beside one of the names above.
OTHER_STATISTICS: dict[str, Statistic] = {
    r"std|sd": partial(np.nanstd, ddof=1),
    r"min(imum)?": np.nanmin,
    r"max(imum)?": np.nanmax,
    r"count|n": lambda values, axis: np.isfinite(values).sum(axis=axis),
}
#: These are looked for in every row, whatever its name. The deviation can be that of a sample or a population.
SEARCHED = ["sum", "mean", "standard deviation", "standard deviation"]
MAX_SUMMARY_ROWS = 12  #: the longest block of statistics at the bottom of a table
MAX_ROWS_SEARCHED = 10_000  #: above that block, only the first rows are searched
MAX_COLUMNS_COMPARED = 10
MAX_DECIMALS = 8
#: A match counts only if ordinary rows would give it by chance less often than this.
MAX_CHANCE = 0.01


@dataclass(frozen=True)
class Summary:
    """Rows that may be statistics, from the row at `position` on."""

    position: int
    reason: str  #: why they may be statistics, in words that continue "line 7 ..."
    is_certain: bool = False  #: whether the rows can be left out without asking


def find_summary(values: Array, last_labels: Sequence[str]) -> Summary | None:
    """Look for statistics among the rows of `values`. `last_labels` has the first text of each of the last rows."""
    if len(values) < 2 or not values.size:
        return None
    values = np.where(np.isinf(values), np.nan, values)
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):  # empty columns give NaN
        at_bottom = _named_statistics(values, last_labels) or _exact_total(values)
        if at_bottom:
            return _match_anywhere(values[: at_bottom.position]) or at_bottom
        return _match_anywhere(values) or _match_in_last_row(values) or _match_in_last_block(values)


def _named_statistics(values: Array, last_labels: Sequence[str]) -> Summary | None:
    """Find the last rows that have names such as "Mean". They are certain if their numbers are what they say."""
    named = (_function_named(label, STATISTICS | OTHER_STATISTICS) for label in reversed(last_labels))
    functions: list[Any] = list(takewhile(bool, named))[: len(values) - 1][::-1]
    if not functions or not any(map(is_summary_name, last_labels[-len(functions) :])):
        return None
    above, rows = values[: -len(functions)], values[-len(functions) :]
    statistics = np.array([function(above, axis=0) for function in functions])
    # A total may have been computed before its terms were rounded.
    is_total = np.array([[function is np.nansum] for function in functions])
    statistics = np.where(is_total & np.isclose(rows, statistics, rtol=0.005, atol=0), rows, statistics)
    chances = _chance_of_match(rows, statistics, np.nanstd(above, axis=0))
    # The name is evidence too, so the numbers need not be as convincing as in a row without such a name.
    if np.isfinite(chances).all() and np.any((chances < 10 * MAX_CHANCE) | _is_exact(rows, statistics)):
        return Summary(len(above), "begins the statistics of the rows above it", is_certain=True)
    return Summary(len(above), "is named like a statistic, but the numbers do not confirm that it is one")


def _function_named(label: str, statistics: dict[str, Statistic]) -> Statistic | None:
    """Return the function for a label such as "Mean", "TOTAL:" or "Average (2020)"."""
    matches = (name for name in statistics if re.fullmatch(rf"({name})\W*(\(.*\))?", label, re.IGNORECASE))
    return statistics.get(next(matches, ""))


def is_summary_name(label: str) -> bool:
    """Return True for a label such as "Total" or "Std. dev."."""
    return _function_named(label, STATISTICS) is not None


def _exact_total(values: Array) -> Summary | None:
    """Find a last row that is the exact sum of at least three rows, in several columns."""
    above, last = values[:-1], values[-1]
    if len(above) < 3 or np.sum(np.abs(last) > 0) < 2 or not _is_exact(last, np.nansum(above, axis=0)):
        return None
    return Summary(len(above), "equals the sum of the rows above it", is_certain=True)


def _match_anywhere(values: Array) -> Summary | None:
    """Find a row that equals a statistic. Many rows are tried, so a match must be very unlikely to be chance."""
    rows = values[:MAX_ROWS_SEARCHED]
    chances = _chance_of_match(rows, *_statistics_above(rows, 0))
    matches = np.argwhere(chances.T * len(rows) < MAX_CHANCE / 10)
    if not len(matches):
        return None
    position, statistic = matches[0]
    return Summary(int(position), f"equals the {SEARCHED[statistic]} of the rows above it")


def _match_in_last_row(values: Array) -> Summary | None:
    """The last row is the usual place of a statistic, so there an exact match counts even if it could be chance."""
    last = values[-1:]
    statistics, deviation = _statistics_above(values, len(values) - 1)
    is_match = _is_exact(last, statistics) | (_chance_of_match(last, statistics, deviation) < MAX_CHANCE)
    n_terms = np.sum(np.isfinite(values[:-1]) & np.isfinite(last) & (deviation > 0))
    if n_terms < 3 or not is_match.any():  # the column 1, 2, 3 does not show a sum
        return None
    return Summary(len(values) - 1, f"equals the {SEARCHED[is_match.argmax()]} of the rows above it")


def _match_in_last_block(values: Array) -> Summary | None:
    """In a block such as minimum, maximum and mean, the mean is that of the rows above the whole block."""
    first = max(1, len(values) - MAX_SUMMARY_ROWS)
    statistics, deviation = _statistics_above(values, first)
    for i in reversed(range(len(values) - first)):
        chances = _chance_of_match(values[first + i :], statistics[:, [i]], deviation[i]).min(axis=1)
        if chances.min() * MAX_SUMMARY_ROWS**2 < MAX_CHANCE / 10:
            reason = f"or a line below it equals the {SEARCHED[chances.argmin()]} of the rows above"
            return Summary(first + i, reason)
    return None


def _statistics_above(values: Array, first: int) -> tuple[Array, Array]:
    """For each row from `first` on, return the statistics of the rows above it, and their standard deviation.

    The statistics have the axes (statistic, row, column), and are in the order of `SEARCHED`.
    """
    is_filled = np.isfinite(values)
    # Subtracting a typical value keeps the sum of squares accurate for data that lies far from zero.
    center = np.nan_to_num(np.nanmedian(values[:100], axis=0))
    centered = np.where(is_filled, values - center, 0)

    def sums_above(terms: Array) -> Array:
        return np.cumsum(np.vstack([terms[:first].sum(axis=0), terms[first:-1]]), axis=0)

    count, total = sums_above(is_filled), sums_above(centered)
    squares = np.maximum(sums_above(centered**2) - total**2 / count, 0)
    deviation = np.sqrt(squares / (count - 1))
    return np.array(
        [total + count * center, total / count + center, deviation, np.sqrt(squares / count)]
    ), deviation


def _is_exact(rows: Array, statistic: Array) -> Array:
    """Return, for each row, whether all its filled cells equal the statistic without any rounding."""
    return np.all(np.isclose(rows, statistic, rtol=1e-9, atol=0) | np.isnan(rows), axis=-1)


def _chance_of_match(rows: Array, statistic: Array, deviation: Array) -> Array:
    """Estimate how often an ordinary row would match as well as each row does. A row that differs gets infinity.

    A cell agrees if it is the statistic, rounded to the cell's last digit. For an ordinary cell, the chance of that
    is one step of its last digit, out of the range of its column. A row of totals may have an id or a share in some
    columns, so two thirds of its cells are enough, but each other cell makes a coincidence more plausible.
    """
    step, is_filled = _last_digit(rows), np.isfinite(rows)
    agrees = np.abs(rows - statistic) <= 0.5001 * step + 1e-9 * np.abs(rows)
    cell_chances = np.nan_to_num(np.minimum(1, step / np.minimum(2 * deviation, np.abs(rows))), nan=1)
    chances = np.where(agrees, np.where(deviation > 0, cell_chances, 1), np.where(is_filled, 10, 1))
    return np.where(3 * agrees.sum(axis=-1) >= 2 * is_filled.sum(axis=-1), chances.prod(axis=-1), np.inf)


def _last_digit(values: Array) -> Array:
    """Return the worth of each value's last digit: 1 for 12, and 0.01 for 3.25."""
    steps = np.full(values.shape, 10.0**-MAX_DECIMALS)
    for decimals in reversed(range(MAX_DECIMALS)):
        steps[np.abs(np.round(values, decimals) - values) <= 1e-14 * np.abs(values)] = 10.0**-decimals
    return steps


def compared_columns(columns: Sequence[int]) -> list[int]:
    """Return a few of the columns, spread over the table."""
    return list(columns[:: (len(columns) - 1) // MAX_COLUMNS_COMPARED + 1]) if columns else []


def count_summary_lines(run: Sequence[Line], shape: Shape) -> int:
    """Return how many lines at the end of a run are certainly statistics."""
    columns = compared_columns(shape.number_columns)
    values = np.array([[to_number(line.cells[column]) for column in columns] for line in run])
    summary = find_summary(values, [line.first_text for line in run[-MAX_SUMMARY_ROWS:]])
    return len(run) - summary.position if summary and summary.is_certain else 0
