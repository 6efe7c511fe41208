"""The parts of a practice task: its inputs, a correct solution, and the mistakes that it can recognise.

A mistake is recognised by its *symptom*, which is a function that looks at the student's result. Most symptoms
are made with `like` or `times`. The others are written as `lambda a: ...`, where `a` is an `Attempt`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._input import Array
from .calls import full_name


def close(got: Array, expected: Any, tolerance: float = 1e-6) -> bool:
    """Return True if both have the same shape, and their values are equal up to rounding. NaN equals only NaN."""
    scale = np.max(np.abs(expected), initial=0, where=np.isfinite(expected))
    return np.shape(got) == np.shape(expected) and bool(
        np.allclose(got, expected, 0, tolerance * scale + 1e-12, equal_nan=True)
    )


def same_directions(got: Array, expected: Array) -> bool:
    """Return True if each column equals the expected column or its negative."""
    return got.shape == expected.shape and close(got * np.sign((got * expected).sum(axis=0)), expected, 1e-4)


def unit_sums(rows: Array) -> Array:
    """Divide each row by its sum."""
    return rows / rows.sum(axis=1, keepdims=True)


def sample(n_rows: int, n_columns: int, seed: int = 0) -> Array:
    """Return a random table for testing. Its numbers have two decimals, so they are easy to read.

    The columns have different spreads and their means are not 0, so that a mistake changes the result.
    """
    spread = np.arange(1, n_columns + 1) ** 0.7
    return (np.random.default_rng(seed).normal(size=(n_rows, n_columns)) * spread + 2 * spread).round(2)


@dataclass(frozen=True)
class Attempt:
    """One call of the student's function, with its arguments. If the call raised `error`, then `got` is None."""

    args: tuple[Any, ...]
    got: Any
    expected: Any
    error: BaseException | None
    agrees: Callable[[Any, Any], bool]


#: A symptom takes an attempt, and returns True if its result is exactly what a certain mistake would give.
Symptom = Callable[[Attempt], Any]


@dataclass(frozen=True)
class Task:
    """One practice task.

    A diagnosis is given only if one of its symptoms shows on every input. The order of the mistakes does not matter.
    """

    #: a correct solution
    reference: Callable[..., Any]
    #: returns the arguments for each call, from the smallest input to the largest
    inputs: Callable[[], list[tuple[Any, ...]]]
    #: a description of the right result, which completes the sentence "It should be ..."
    returns: str
    #: for each diagnosis (the message for the student), a symptom for each way of making that mistake
    mistakes: dict[str, list[Symptom]]
    #: a regular expression for the full names of the library functions that would do the whole task
    ready_made: str
    #: `agrees(got, expected)` returns True if the student's result counts as equal to the expected result
    agrees: Callable[[Any, Any], bool] = close


def ours(*functions: Callable[..., Any]) -> str:
    """Return a regular expression that matches the full name of each of these functions from `course_utils`."""
    return "|".join(re.escape(full_name(function)) for function in functions)


def like(wrong: Callable[..., Any], **options: Any) -> Symptom:
    """Return the symptom that the result equals `wrong(*args, **options)`, where `wrong` makes the mistake."""
    return lambda a: a.agrees(a.got, wrong(*a.args, **options))


def times(factor: float) -> Symptom:
    """Return the symptom that the result is `factor` times the expected result."""
    return lambda a: a.agrees(a.got, factor * a.expected)
