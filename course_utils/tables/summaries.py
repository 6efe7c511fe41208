"""Find rows that are statistics of the rows above them, such as a total or a mean.

The numbers decide. A row's name can support them or can lead to a question, but alone it never removes a row.
"""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._input import Array
from .cells import to_number
from .shape import Shape
from .text import Line

SUMMARY_NAME = re.compile(
    r"(?i)((grand )?totals?|sum|mean|average|median|std?\.? ?dev|std|sd|min|max|count)\W*(\(.*\))?"
)
MAX_SUMMARY_ROWS = 12  #: the longest block of statistics at the bottom of a table
MAX_ROWS_SEARCHED = 10_000  #: above that block, only the first rows are searched
MAX_COLUMNS_COMPARED = 20
MAX_DECIMALS = 8
MAX_ROWS_SAMPLED = 200
#: A match counts only if an ordinary row would give it by chance less often than this.
MAX_CHANCE = 0.01

Statistics = list[tuple[str, Array]]  #: each statistic's name, and its value in each column


@dataclass(frozen=True)
class Summary:
    """Rows that may be statistics, from the row at `position` on."""

    position: int
    statistic: str  #: what a row among them equals, or "" if only a name suggests a statistic
    is_certain: bool  #: whether the rows can be left out without asking


def is_summary_name(label: str) -> bool:
    """Return True for a label such as "Total" or "Std. dev."."""
    return bool(SUMMARY_NAME.fullmatch(label))


def compared_columns(n_columns: int) -> list[int]:
    """Return the positions of a few columns that are spread over the table."""
    return np.unique(np.linspace(0, n_columns - 1, min(n_columns, MAX_COLUMNS_COMPARED)).astype(int)).tolist()


def find_summary(values: Array, last_labels: Sequence[str]) -> Summary | None:
    """Look for statistics among the rows of `values`. `last_labels` has the first text of each of the last rows."""
    if len(values) < 2 or not values.size:
        return None
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):  # empty columns give NaN
        at_bottom = _summary_at_bottom(values, [is_summary_name(label) for label in last_labels])
        return _summary_in_middle(values[: at_bottom.position if at_bottom else None]) or at_bottom


def count_summary_lines(run: Sequence[Line], shape: Shape) -> int:
    """Return how many lines at the end of a run are certainly statistics."""
    columns = [shape.number_columns[position] for position in compared_columns(len(shape.number_columns))]
    values = np.array([[to_number(line.cells[column]) for column in columns] for line in run])
    summary = find_summary(values, [line.first_text for line in run[-MAX_SUMMARY_ROWS:]])
    return len(run) - summary.position if summary and summary.is_certain else 0


@dataclass(frozen=True)
class RunningStatistics:
    """For each row from some row on, the statistics of all the rows above it."""

    count: Array
    total: Array
    mean: Array
    deviation: Array  #: the sample standard deviation, which divides by n - 1

    def at(self, rows: int | slice) -> Statistics:
        """Return the statistics that are enough, by themselves, to make a row suspicious."""
        count, deviation = self.count[rows], self.deviation[rows]
        return [
            ("sum", self.total[rows]),
            ("mean", self.mean[rows]),
            ("standard deviation", deviation),
            ("standard deviation", deviation * np.sqrt((count - 1) / count)),
        ]


def _running_statistics(values: Array, start: int) -> RunningStatistics:
    is_filled = np.isfinite(values)
    # Subtracting a typical value keeps the sum of squares accurate for data that lies far from zero.
    center = np.nan_to_num(np.nanmedian(values[:100], axis=0))
    centered = np.where(is_filled, values - center, 0)

    def sums_above(terms: Array) -> Array:
        return np.cumsum(np.vstack([terms[:start].sum(axis=0), terms[start:-1]]), axis=0)

    count, total, squares = sums_above(is_filled), sums_above(centered), sums_above(centered**2)
    variance = np.maximum(squares - total**2 / count, 0) / (count - 1)
    return RunningStatistics(count, total + count * center, total / count + center, np.sqrt(variance))


def _last_digit(values: Array) -> Array:
    """Return the worth of each value's last digit: 1 for 12, and 0.01 for 3.25."""
    units = np.full(values.shape, 10.0**-MAX_DECIMALS)
    for decimals in reversed(range(MAX_DECIMALS)):
        units[np.abs(np.round(values, decimals) - values) <= 1e-14 * np.abs(values)] = 10.0**-decimals
    return units


def _agrees(values: Array, statistic: Array, units: Array) -> Array:
    """Return, for each cell, whether it is the statistic, rounded to the digits that the cell shows."""
    return np.abs(values - statistic) <= 0.5001 * units + 1e-9 * np.abs(values)


def _chance_of_agreeing(values: Array, deviation: Array, units: Array) -> Array:
    """Estimate how often an ordinary cell hits a given value: one step of its last digit, out of its range."""
    return np.nan_to_num(np.minimum(1, units / np.minimum(2 * deviation, np.abs(values))), nan=1)


def _summary_in_middle(values: Array) -> Summary | None:
    """Find a row that has data below it. Many rows are tried, so a match must be much less likely than at the end."""
    values = values[: MAX_ROWS_SEARCHED + 1]
    if len(values) < 4:
        return None
    running = _running_statistics(values, 0)
    units = _last_digit(values)
    chances = _chance_of_agreeing(values, running.deviation, units)
    for name, statistic in running.at(slice(None)):
        agrees = _agrees(values, statistic, units)
        chance = _chance_of_row(agrees, chances, values)
        is_match = _agrees_in_most_columns(agrees, values) & (chance * len(values) < MAX_CHANCE / 10)
        if (positions := 2 + np.flatnonzero(is_match[2:-1])).size:
            return Summary(int(positions[0]), name, is_certain=False)
    return None


def _agrees_in_most_columns(agrees: Array, values: Array) -> Array:
    """A row of totals may have an id or a share in some columns, so two thirds of its filled cells are enough."""
    return (3 * agrees.sum(axis=-1) >= 2 * np.isfinite(values).sum(axis=-1)) & agrees.any(axis=-1)


def _chance_of_row(agrees: Array, chances: Array, values: Array) -> Array:
    """Multiply the chances of the cells that agree. Each cell that disagrees makes a coincidence more plausible."""
    return np.where(agrees, chances, np.where(np.isfinite(values), 10, 1)).prod(axis=-1)


def _summary_at_bottom(values: Array, are_named: list[bool]) -> Summary | None:
    """Try each of the last rows as the beginning of a block of statistics of the rows above it."""
    first = max(1, len(values) - MAX_SUMMARY_ROWS)
    are_named = ([False] * MAX_SUMMARY_ROWS + are_named)[first - len(values) :]
    running = _running_statistics(values, first)
    doubtful = None
    for offset, start in enumerate(range(first, len(values))):
        block = Block(values[start:], np.array(are_named[offset:]), values[:start], running.deviation[offset])
        statistics = running.at(offset)
        matches = block.matches(statistics, MAX_CHANCE, accept_exact=True)
        if not any(matches) and not block.are_named.all():
            continue
        if not all(matches) and (matches[-1] or block.are_named.any() or block.unlikely_match(statistics)):
            further = block.matches(_further_statistics(block.above), MAX_CHANCE, accept_exact=False)
            matches = [match or other for match, other in zip(matches, further, strict=True)]
        if all(matches):
            return Summary(start, matches[0], block.is_certain())
        # Some rows of the block are not explained. They may be data, or statistics of an unknown kind.
        if statistic := block.unlikely_match(statistics):
            doubtful = Summary(start, statistic, is_certain=False)
        elif block.are_named.all() and not doubtful:
            doubtful = Summary(start, "", is_certain=False)
    return doubtful


def _further_statistics(above: Array) -> Statistics:
    """Return the statistics that often accompany a mean. An ordinary row can easily equal one of these."""
    quartiles = np.nanquantile(above, [0, 0.25, 0.5, 0.75, 1], axis=0)
    count, variance = np.isfinite(above).sum(axis=0), np.nanvar(above, axis=0, ddof=1)
    return [
        *zip(["minimum", "first quartile", "median", "third quartile", "maximum"], quartiles, strict=True),
        ("count", count),
        ("variance", variance),
        ("standard error", np.sqrt(variance / count)),
    ]


@dataclass(frozen=True)
class Block:
    """The last rows of a table, which are to be compared with statistics of the rows above them."""

    rows: Array
    are_named: Array  #: for each row, whether it has a name such as "Total"
    above: Array
    deviation: Array  #: the standard deviation of each column above

    def matches(self, statistics: Statistics, max_chance: float, accept_exact: bool) -> list[str]:
        """Return, for each row, the name of the statistic that it equals, or "".

        With `accept_exact`, a row that needs no rounding matches even if that could well be chance.
        """
        rows, units, n_filled = self.rows, _last_digit(self.rows), np.isfinite(self.rows).sum(axis=1)
        sample = self.above[:MAX_ROWS_SAMPLED]
        usual_units, counts = _last_digit(sample).min(axis=0), np.isfinite(sample).sum(axis=0)
        chances = _chance_of_agreeing(rows, self.deviation, units)
        if len(sample) > 4:
            chances[units < usual_units] /= 100  # an ordinary cell has no more digits than the others
        matches = np.full(len(rows), "", dtype=object)
        for name, statistic in reversed(statistics):
            agrees = _agrees(rows, statistic, units)
            is_unlikely = _chance_of_row(agrees, chances, rows) < max_chance
            is_exact = _agrees(rows, statistic, 0 * units).sum(axis=1) == n_filled
            is_exact &= (agrees & (self.deviation > 0)).any(axis=1) & accept_exact
            has_enough_terms = (agrees * counts * (counts > 1)).sum(axis=1) >= 3  # 1, 2, 3 shows no sum
            matches[_agrees_in_most_columns(agrees, rows) & has_enough_terms & (is_unlikely | is_exact)] = (
                name
            )
            if name == "sum":  # a total may have been computed before its terms were rounded
                agrees = _agrees(rows, statistic, units + usual_units * np.sqrt(len(self.above)))
            matches[self.are_named & (2 * agrees.sum(axis=1) >= n_filled)] = name
        return matches.tolist()

    def unlikely_match(self, statistics: Statistics) -> str:
        """Return a statistic that some row equals beyond doubt, although many rows and starts are tried."""
        max_chance = MAX_CHANCE / MAX_SUMMARY_ROWS**2
        return next(filter(None, self.matches(statistics, max_chance, accept_exact=False)), "")

    def is_certain(self) -> bool:
        """Given that all rows match, return True if each is named like a statistic or is clearly a total."""
        return all(self.are_named[i] or _is_clear_total(row, self.above) for i, row in enumerate(self.rows))


def _is_clear_total(row: Array, above: Array) -> bool:
    """Return True if the row is the exact sum of at least three rows in all its cells, of which there are several."""
    is_filled = np.isfinite(row)
    are_sums = np.isclose(row, np.nansum(above, axis=0), atol=0)[is_filled]
    return bool(len(above) >= 3 and np.count_nonzero(row[is_filled]) > 1 and are_sums.all())
