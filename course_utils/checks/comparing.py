"""Compare a student's result with the expected result. The tests in the assignments use these functions."""

from typing import Any

import numpy as np


def matches(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Return True if both have the same shape, and their numbers are equal up to rounding."""
    same_shape = np.shape(got) == np.shape(expected)
    return same_shape and bool(np.allclose(got, expected, rtol=tolerance, atol=tolerance))


def same_rows(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Return True if each row equals the expected row or its negative. The sign of an eigenvector is arbitrary."""
    return np.shape(got) == np.shape(expected) and all(
        min(np.linalg.norm(a - b), np.linalg.norm(a + b)) < tolerance
        for a, b in zip(np.asarray(got), np.asarray(expected), strict=True)
    )


def same_map(Y: Any, other: Any, tolerance: float = 1e-5) -> bool:
    """Return True if each column of Y equals that column of `other` or its negative. Lecture 4 explains why."""
    if np.shape(Y) != np.shape(other):
        return False
    return bool(np.allclose(Y, other * np.sign(np.multiply(Y, other).sum(axis=0)), atol=tolerance))
