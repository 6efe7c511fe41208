"""What a practice task is: inputs, a reference, and the mistakes that it knows by their symptoms."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..validation import Array


def close(got: Array, expected: Any, tolerance: float = 1e-6) -> bool:
    """The same shape, and the same values up to rounding."""
    scale = np.max(np.abs(expected), initial=0)
    return np.shape(got) == np.shape(expected) and bool(
        np.allclose(got, expected, 0, tolerance * scale + 1e-12)
    )


def same_directions(got: Array, expected: Array) -> bool:
    """Each column is the expected one, or its negative."""
    return got.shape == expected.shape and close(got * np.sign((got * expected).sum(axis=0)), expected, 1e-4)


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


Symptom = Callable[[Attempt], Any]


@dataclass(frozen=True)
class Task:
    """`inputs` go from small to large. `mistakes` maps each diagnosis to its symptom, in the order to try."""

    reference: Callable[..., Any]
    inputs: Callable[[], list[tuple[Any, ...]]]
    returns: str
    mistakes: dict[str, Symptom]
    ready_made: str  # a pattern for the library functions that would do the whole task
    agrees: Callable[[Any, Any], bool] = close


def ours(*functions: Callable[..., Any]) -> str:
    """The pattern for a call of one of our own functions, wherever in the package it is defined."""
    return "|".join(re.escape(f"{function.__module__}.{function.__name__}") for function in functions)


def like(*wrong_versions: Callable[..., Any]) -> Symptom:
    """The symptom of giving what one of these faulty functions gives."""
    return lambda a: any(a.agrees(a.got, wrong(*a.args)) for wrong in wrong_versions)


def times(factor: float) -> Symptom:
    """The symptom of being off by a constant factor."""
    return lambda a: a.agrees(a.got, factor * a.expected)
