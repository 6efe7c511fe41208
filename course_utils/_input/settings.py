"""Check the arguments of a function, and the size of its job."""

import math
from numbers import Integral, Real
from typing import Any

from .errors import InputError

MAX_SQUARE_MATRIX_ROWS = 15_000  # such a matrix needs 1.8 GB


def check_whole(name: str, value: Any, low: int, high: float = math.inf, why: str = "") -> None:
    """Refuse anything but a whole number from `low` to `high`.

    `why` explains the range. It is put straight after the range, so write it as " (in brackets)".
    """
    if high < low:
        raise InputError(f"There are too few rows for any {name}{why}. Use more distinct rows.")
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        allowed = f"from {low} to {high}" if high < math.inf else f"from {low} up"
        raise InputError(f"{name} must be a whole number {allowed}{why}, but it is {value!r}.")


def check_positive(name: str, value: Any) -> None:
    """Refuse anything but a finite number above 0."""
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise InputError(f"{name} must be a number above 0, but it is {value!r}.")


def check_between(name: str, value: Any, low: float, high: float) -> None:
    """Refuse anything but a number from `low` to `high`."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low} to {high}, but it is {value!r}.")


def check_choice(name: str, value: Any, *choices: str) -> None:
    """Refuse anything but one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be {' or '.join(map(repr, choices))}, but it is {value!r}.")


def check_perplexity(perplexity: Any, n_points: int) -> None:
    """Refuse a perplexity that no point can have. It is a number of neighbours, out of N - 1 other points."""
    if not isinstance(perplexity, Real) or not 1 < float(perplexity) < n_points - 1:
        raise InputError(
            f"perplexity must lie strictly between 1 and N - 1 = {n_points - 1}, but it is "
            f"{perplexity!r}. Choose a value in that range, or use more rows."
        )


def check_size(what: str, size: float, limit: int, instead: str, unit: str = "rows") -> None:
    """Refuse at once a job that would need too much memory or time on a laptop.

    `instead` is a sentence that says what the user can do.
    """
    if size > limit:
        # The size is rounded up, or a size just over the limit would be shown as the limit itself.
        raise InputError(f"{what} takes at most {limit:,} {unit}, but got {math.ceil(size):,}. {instead}")


def check_all_pairs(what: str, size: int, instead: str, unit: str = "rows") -> None:
    """Like `check_size`, for a function that makes a matrix with an entry for every pair of rows or columns."""
    check_size(what, size, MAX_SQUARE_MATRIX_ROWS, instead, unit)
