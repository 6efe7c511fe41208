"""Check the input for `metric="precomputed"`, which holds distances in place of features."""

import numpy as np
import pandas as pd

from .arrays import as_table, check_same_columns, refuse_cells
from .errors import InputError, warn
from .labels import is_reordered
from .types import Array, Columns, Table

# After float32 or a square root, a distance may be wrong by this share of a long distance.
ROUNDING_ERROR = 1e-5


def as_distances(X: Table) -> Array:
    """Like `as_table`, for N x N distances: symmetric, never negative, and 0 on the diagonal."""
    values = as_table(X)
    if values.shape[0] != values.shape[1]:
        raise InputError(
            f"With metric='precomputed', X must be N x N distances, but its shape is {values.shape}. "
            "For a table of features, use metric='euclidean' or 'cosine'."
        )
    if isinstance(X, pd.DataFrame) and is_reordered(X.index, X.columns):
        raise InputError("X's columns are not in the same order as its rows. Pass X[X.index].")
    tolerance = ROUNDING_ERROR * np.median(values.max(axis=1))
    advice = "A point is at distance 0 from itself, so if these are similarities, turn them into distances."
    refuse_cells(X, "X", np.diag(abs(values.diagonal()) > tolerance), "a value other than 0", advice)
    refuse_cells(X, "X", values < -tolerance, "a negative distance", "Correct it.")
    _check_symmetric(values, tolerance)
    np.fill_diagonal(values, 0)
    return np.maximum(values, values.T).clip(0)


def _check_symmetric(distances: Array, tolerance: float) -> None:
    differs = abs(distances - distances.T) > tolerance
    if not differs.any():
        return
    if not np.triu(distances, 1).any():
        advice = "Only the lower triangle is filled in, so pass X + X.T."
    elif not np.tril(distances, -1).any():
        advice = "Only the upper triangle is filled in, so pass X + X.T."
    else:
        advice = "If the two directions really differ, pass their mean, (X + X.T) / 2."
    i, j = np.argwhere(differs)[0]
    raise InputError(
        f"X is not symmetric: X[{i}, {j}] is {distances[i, j]:g}, but X[{j}, {i}] is {distances[j, i]:g}. "
        f"{advice}"
    )


def as_new_distances(X: Table, n_fitted: int, columns: Columns) -> Array:
    """Like `as_table`, for the distances from each new point to each fitted point."""
    values = as_table(X)
    if values.shape[1] != n_fitted:
        raise InputError(
            f"X has {values.shape[1]} columns. With metric='precomputed', pass a row per new point, with "
            f"its distance to each of the {n_fitted} fitted points."
        )
    check_same_columns(X, columns)
    refuse_cells(X, "X", values < -ROUNDING_ERROR * values.max(), "a negative distance", "Correct it.")
    return values.clip(0)


def warn_if_distances(features: Array) -> None:
    """Warn about features that look like distances: square, symmetric, never negative, 0 on the diagonal."""
    is_square = len(features) == features.shape[1] > 3  # a smaller table can look like this by chance
    if (
        is_square
        and not features.diagonal().any()
        and features.min() >= 0
        and np.allclose(features, features.T)
    ):
        warn(
            "X looks like a table of distances, but its rows are being used as features. "
            "If X holds distances, pass metric='precomputed'."
        )
