"""Column names can be numbers, and then the header has the same shape as the rows.

So the first line of a run is compared with the others more closely. If it differs from them, the user is asked.
"""

from collections.abc import Callable, Sequence

import numpy as np

from .._input import Array
from .cells import to_number
from .shape import Shape
from .text import Line

MAX_ROWS_COMPARED = 60
#: With fewer rows or numbers than these, a difference could easily be chance.
MIN_ROWS_COMPARED = 3
MIN_NUMBERS_COMPARED = 4


def names_an_axis(first: Line, rows: Sequence[Line], shape: Shape) -> bool:
    """Return True if the first line's numbers are clearly column names, as in `,2019,2020,2021`.

    The numbers must be years, or equally spaced. Also, the line must either begin with an empty cell, or have
    a word above a column of numbers.
    """
    has_empty_corner = _has_empty_corner(first, rows)
    if first.cells == ["", "0"]:  # this is how pandas saves a Series without a name
        return has_empty_corner
    return (has_empty_corner or bool(shape.words(first))) and _is_axis(_values(first, shape))


def has_repeated_label(first: Line, rows: Sequence[Line], shape: Shape) -> bool:
    """Return True if a label of the first line occurs again in its column, which a column's name would not."""
    return any(label in others for label, others in _labels(first, rows[:MAX_ROWS_COMPARED], shape))


def differs_from_rows(first: Line, rows: Sequence[Line], shape: Shape) -> bool:
    """Return True if a line that has numbers could be a header, because it is unlike the rows below it."""
    rows = rows[:MAX_ROWS_COMPARED]
    if has_repeated_label(first, rows, shape):
        return False
    has_word_above_numbers = any(word[0].isalpha() for word in shape.words(first))
    lacks_its_label = 0 in shape.label_columns and _has_empty_corner(first, rows)
    return (
        has_word_above_numbers
        or lacks_its_label
        or _labels_differ(first, rows, shape)
        or _numbers_differ(first, rows, shape)
    )


def _has_empty_corner(first: Line, rows: Sequence[Line]) -> bool:
    """Return True if the first cell is empty, although every row below has something in that column."""
    return not first.cells[0] and bool(rows) and all(row.cells[0] for row in rows)


def _labels(first: Line, rows: Sequence[Line], shape: Shape) -> list[tuple[str, list[str]]]:
    """Pair each label of the first line with the labels below it."""
    columns = [column for column in shape.label_columns if first.cells[column] not in shape.missing_marks]
    return [(first.cells[column], [row.cells[column] for row in rows]) for column in columns]


def _labels_differ(first: Line, rows: Sequence[Line], shape: Shape) -> bool:
    """Return True if the first line's labels suggest that it is a header.

    One sign is a new label above a column that repeats a few values, such as "species" above "cat" and "dog".
    The other is a word beside different whole numbers that could be the ids of samples, as in `gene,3,17,8,42`.
    """
    labels, values = _labels(first, rows, shape), _values(first, shape)
    if any(4 * len({label, *others}) <= len(others) for label, others in labels):
        return True
    plain_words = [others for label, others in labels if not _has_digit(label)]
    could_be_ids = _is_whole(values) and values.min() >= 0 and len(set(values)) == len(values)
    if not could_be_ids or not plain_words or len(plain_words) < len(labels) or len(rows) < MIN_ROWS_COMPARED:
        return False
    are_numbered_below = any(all(map(_has_digit, others)) for others in plain_words)
    return are_numbered_below or len(values) >= MIN_NUMBERS_COMPARED


def _numbers_differ(first: Line, rows: Sequence[Line], shape: Shape) -> bool:
    """Return True if the first line's numbers have a pattern that the rows lack, or lie far from the rows'."""
    values = _values(first, shape)
    below = np.array([other for row in rows if len(other := _values(row, shape)) == len(values)])

    def is_rare_pattern(has_pattern: Callable[[Array], bool], max_share: float) -> bool:
        return has_pattern(values) and sum(map(has_pattern, below)) <= max_share * len(below)

    if _is_axis(values) and not any(map(_is_axis, below[:1])):
        return True
    if len(below) < MIN_ROWS_COMPARED:
        return False
    has_labels = bool(_labels(first, rows, shape))
    if len(values) + has_labels >= MIN_NUMBERS_COMPARED and is_rare_pattern(_is_sorted, 0.3):
        return True
    if has_labels and _is_whole(values) and np.mean(below % 1 > 0) > 0.8:
        return True
    is_far_outside = np.abs(values - below.mean(axis=0)) > 3 * np.ptp(below, axis=0)
    return bool(is_far_outside.mean() > 0.5)


def _values(line: Line, shape: Shape) -> Array:
    return np.nan_to_num([to_number(cell) for cell in shape.numbers(line)], posinf=1e100, neginf=-1e100)


def _has_digit(label: str) -> bool:
    return any(character.isdigit() for character in label)


def _is_whole(values: Array) -> bool:
    return not np.any(values % 1)


def _is_sorted(values: Array) -> bool:
    steps = np.diff(values)
    return bool(np.all(steps > 0) or np.all(steps < 0))


def _is_axis(values: Array) -> bool:
    """Return True for years, and for equally spaced numbers such as 0, 1 or 400, 410, 420."""
    steps = np.diff(values)
    if len(steps) == 0 or not np.all(steps):
        return False
    has_equal_steps = len(steps) > 1 and np.allclose(steps, steps[0], atol=0)
    return bool(has_equal_steps or values.tolist() == [0, 1] or np.all(np.abs(values - 2000) <= 100))
