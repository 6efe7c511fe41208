"""Compare an answer with the expected one, in the visible and hidden checks of the assignments."""

from typing import Any

import numpy as np


def matches(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """The same shape, and the same numbers up to rounding?"""
    same_shape = np.shape(got) == np.shape(expected)
    return same_shape and bool(np.allclose(got, expected, rtol=tolerance, atol=tolerance))


def same_rows(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Is each row the expected one, or its negative? An eigenvector's sign is arbitrary."""
    return np.shape(got) == np.shape(expected) and all(
        min(np.linalg.norm(a - b), np.linalg.norm(a + b)) < tolerance
        for a, b in zip(np.asarray(got), np.asarray(expected), strict=True)
    )


def same_map(Y: Any, other: Any, tolerance: float = 1e-5) -> bool:
    """Are the columns the same, apart from each one's sign? Lecture 4 derives it."""
    if np.shape(Y) != np.shape(other):
        return False
    return bool(np.allclose(Y, other * np.sign(np.multiply(Y, other).sum(axis=0)), atol=tolerance))
