"""What a practice task is: inputs, a reference, and the mistakes that it knows by their symptoms."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._input import Array
from .calls import full_name


def close(got: Array, expected: Any, tolerance: float = 1e-6) -> bool:
    """The same shape, and the same values up to rounding. A NaN matches only a NaN."""
    scale = np.max(np.abs(expected), initial=0, where=np.isfinite(expected))
    return np.shape(got) == np.shape(expected) and bool(
        np.allclose(got, expected, 0, tolerance * scale + 1e-12, equal_nan=True)
    )


def same_directions(got: Array, expected: Array) -> bool:
    """Each column is the expected one, or its negative."""
    return got.shape == expected.shape and close(got * np.sign((got * expected).sum(axis=0)), expected, 1e-4)


def unit_sums(rows: Array) -> Array:
    """Each row divided by its sum."""
    return rows / rows.sum(axis=1, keepdims=True)


def sample(n_rows: int, n_columns: int, seed: int = 0) -> Array:
    """Short numbers with no ties and no zero means, on which mistakes show."""
    spread = np.arange(1, n_columns + 1) ** 0.7
    return (np.random.default_rng(seed).normal(size=(n_rows, n_columns)) * spread + 2 * spread).round(2)


@dataclass(frozen=True)
class Attempt:
    """One call of the student's function. `got` is None if the call raised `error`."""

    args: tuple[Any, ...]
    got: Any
    expected: Any
    error: BaseException | None
    agrees: Callable[[Any, Any], bool]


Symptom = Callable[[Attempt], Any]  # is the result just what one way of making a mistake gives?


@dataclass(frozen=True)
class Task:
    """`inputs` go from small to large. `mistakes` maps a diagnosis to a symptom for each route to it.

    A diagnosis is given only if one of its symptoms shows on every input, so their order decides nothing.
    """

    reference: Callable[..., Any]
    inputs: Callable[[], list[tuple[Any, ...]]]
    returns: str
    mistakes: dict[str, list[Symptom]]
    ready_made: str  # a pattern for the library functions that would do the whole task
    agrees: Callable[[Any, Any], bool] = close


def ours(*functions: Callable[..., Any]) -> str:
    """The pattern for a call of one of our own functions, wherever in the package it is defined."""
    return "|".join(re.escape(full_name(function)) for function in functions)


def like(wrong: Callable[..., Any], **options: Any) -> Symptom:
    """The symptom of giving what this faulty function gives."""
    return lambda a: a.agrees(a.got, wrong(*a.args, **options))


def times(factor: float) -> Symptom:
    """The symptom of being off by a constant factor."""
    return lambda a: a.agrees(a.got, factor * a.expected)
