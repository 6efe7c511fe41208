"""Is a first line names or data, when no words over numbers settle it? It is data if it is like the lines below."""

from collections.abc import Collection

import numpy as np

from ..validation import Array, InputError
from .cells import is_number, to_number

Cells = tuple[str, ...]


def is_names(line: int, rows: list[list[str]], numeric: list[int], missing: Collection[str]) -> bool:
    """Is the first of these rows names? Asks, if it could be either."""
    columns = list(zip(*rows, strict=False))
    labels = [column for n, column in enumerate(columns) if n not in numeric and any(column[1:])]
    filled = [column for n, column in enumerate(columns) if n in numeric and column[0] not in missing]
    values = [column for column in filled if is_number(column[0])]
    recurs = any(column[0] and column[0] in column[1:] for column in labels)
    is_from_pandas = rows[0] == ["", *map(str, range(len(columns) - 1))]
    if is_from_pandas or not (values or recurs):
        return True
    has_word = any(column[0][0].isalpha() and not is_number(column[0]) for column in filled)
    if values and (recurs or not (has_word or _runs(values, labels) or _stands_out(values, labels))):
        return False
    raise InputError(
        f"line {line} could be the columns' names or a row of data. Pass header=True or header=False."
    )


def is_scale(cells: Collection[str]) -> bool:
    """Years; or equal steps, as in 0, 1 or 400, 410, 420."""
    steps = np.diff(numbers := _sizes(cells))
    is_even = np.allclose(steps, steps[:1]) and (len(steps) > 1 or numbers.tolist() == [0, 1])
    return bool(len(steps) and steps.all() and (is_even or (abs(numbers - 2000) <= 100).all()))


def _runs(values: list[Cells], labels: list[Cells]) -> bool:
    """Like doses or wavelengths, its numbers go steadily up or down, and those of most rows do not."""
    rows = list(zip(*values, strict=True))
    are_sorted = [abs(np.sign(np.diff(_sizes(row))).sum()) == len(values) - 1 for row in rows]
    is_long = len(values) >= (3 if labels else 6)
    first, *below = (
        is_scale(row) or (is_long and is_sorted) for row, is_sorted in zip(rows, are_sorted, strict=True)
    )
    return first and 2 * sum(below) < len(below)


def _stands_out(values: list[Cells], labels: list[Cells]) -> bool:
    """Its numbers lie far outside their columns, or are whole above fractions; or its word is in no group."""
    numbers = np.array([_sizes(column) for column in values]).T
    first, below = numbers[0], numbers[1:]
    if len(below) < (3 if labels else 8) or len({*first}) < len(first):
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    are_far = (abs(first - (low + high) / 2) > 2 * (high - low)).mean() > 0.5
    are_whole = bool(labels) and not (first % 1).any() and (below % 1 > 0).mean() > 0.8
    return (
        are_far or are_whole or any(column[0] and 4 * len({*column[1:]}) < len(column) for column in labels)
    )


def _sizes(cells: Collection[str]) -> Array:
    return np.fmin([to_number(cell, ".") for cell in cells], [to_number(cell, ",") for cell in cells])
