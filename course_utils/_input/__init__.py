"""The one place where bad input is refused. Each message names the cause and the way out."""

from collections import Counter
from collections.abc import Hashable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Table: TypeAlias = Any  # an array, nested lists or a DataFrame, with a row per point
Columns: TypeAlias = tuple[Hashable, ...] | None

LARGEST_VALUE = 1e150  # the square of anything much larger overflows
ROUNDED_DISTANCE = 1e-5  # of a long one: what float32 or a square root leaves of an exact 0


class InputError(ValueError):
    """The data or a setting cannot be used. Explorers show these in place of the picture."""


def as_table(X: Table, name: str = "X") -> Array:
    """Return a float64 copy of X, which must be a 2-D table of finite numbers."""
    if sparse.issparse(X):
        raise InputError(f"{name} is a sparse matrix. Pass {name}.toarray() instead.")
    X = _by_label(X)
    cells = _cells(X)
    if cells.size == 0:
        raise InputError(f"{name} is empty (shape {cells.shape}). Pass a table with a row per point.")
    if cells.ndim != 2:
        raise InputError(
            f"{name} must be 2-D, with a row per point and rows of equal length, but its shape is "
            f"{cells.shape}. Use reshape(-1, 1) for one column, or reshape(1, -1) for one point."
        )
    if cells.dtype.kind not in "biuf":
        cells = np.where(pd.isna(cells), np.nan, cells.astype(object))
        is_number = np.vectorize(lambda cell: isinstance(cell, Real | Decimal | np.bool_))
        advice = "Keep labels and other text out of the table, or convert that column to numbers."
        _refuse_cells(X, name, ~is_number(cells), "text or another non-number", advice)
    values = np.array(cells, dtype=np.float64, order="C")
    if not -LARGEST_VALUE <= values.min() <= values.max() <= LARGEST_VALUE:
        _refuse_cells(X, name, np.isnan(values), "a missing value", "Drop that row or fill in the cell.")
        too_large = abs(values) > LARGEST_VALUE
        _refuse_cells(X, name, too_large, "an infinite or huge value", "Correct it, or use larger units.")
    return values


def as_points(X: Table, name: str = "X") -> Array:
    """Like `as_table`, for data that is to be mapped: the rows must differ."""
    values = as_table(X, name)
    high, low = values.max(axis=0), values.min(axis=0)
    check_rows_differ(len(values), (high - low > 4 * np.spacing(np.maximum(high, -low))).any(), name)
    return values


def check_rows_differ(n_rows: int, they_differ: bool, name: str, metric: str = "euclidean") -> None:
    """Refuse a table that is all one point."""
    if n_rows < 2:
        raise InputError(f"{name} has only one row. Pass at least two, with a row per point.")
    if not they_differ:
        measured = "" if metric == "euclidean" else f" under metric={metric!r}"
        raise InputError(
            f"All {n_rows} rows of {name} are the same{measured}, so there is nothing to map. "
            "Check that you chose columns that vary."
        )


def as_counts(X: Table, name: str = "counts") -> Array:
    """Like `as_table`, for how-many data: no cell may be negative."""
    values = as_table(X, name)
    advice = "Smoothing and KL are for counts. For other data use lle.fit with metric='euclidean'."
    _refuse_cells(X, name, values < 0, "a negative value", advice)
    return values


def counts_or_shares(rows: Array) -> str:
    """What KL is to take these rows for: "counts" or "amounts", which are smoothed, or "shares"."""
    totals = rows.sum(axis=1)
    if not (rows % 1).any():
        return "counts"
    if _sum_like_shares(rows).all():
        if not np.allclose(totals, 1, rtol=0, atol=1e-6):
            print("Each row sums to about 1 (or 100%), so KL takes the rows as shares.")
        return "shares"
    if np.median(totals) < 2:  # adding 1 to each cell would drown them
        row = (~_sum_like_shares(rows)).argmax()
        raise InputError(
            f"X holds neither counts nor shares: row {row} sums to {totals[row]:.3g}, not to 1. "
            "Pass the counts, or divide each row by its sum."
        )
    print("The rows do not sum to 1, so KL takes them as counts and smooths them.")
    return "amounts"


def check_still_holds(rows: Array, holds: str) -> None:
    """Refuse rows that are not of the kind that KL was fitted on."""
    as_counts(rows, "X")
    are_shares = _sum_like_shares(rows) & (rows % 1).any(axis=1)
    if holds == "counts" and are_shares.any():
        raise InputError(
            f"Row {are_shares.argmax()} of X adds up like shares, but the fit had counts. Pass its counts."
        )
    if holds == "shares":
        if not (summing := _sum_like_shares(rows)).all():
            raise InputError(
                f"Row {summing.argmin()} of X sums to {rows[summing.argmin()].sum():.3g}, but the fit had "
                "shares. Prepare it as you did those, so that it sums to 1."
            )
        _refuse_cells(rows, "X", rows == 0, "a share of 0", "KL is infinite there. Pass the counts.")


def _sum_like_shares(rows: Array) -> Array:
    """Does each row sum to 1, or to 100 percent, as nearly as rounded shares do?"""
    totals = rows.sum(axis=1)
    return (abs(totals - 1) <= 0.05) | (abs(totals - 100) <= 5)


def as_distances(X: Table) -> Array:
    """Like `as_table`, for N x N distances: none negative, 0 on the diagonal, and the same both ways."""
    values = as_table(X)
    if values.shape[0] != values.shape[1]:
        raise InputError(
            f"With metric='precomputed', X must be N x N distances, but its shape is {values.shape}. "
            "For a table of features, use metric='euclidean' or 'cosine'."
        )
    if isinstance(X, pd.DataFrame) and _is_reordered(X.index, X.columns):
        raise InputError("X's columns are not in the same order as its rows. Pass X[X.index].")
    rounding = ROUNDED_DISTANCE * np.median(values.max(axis=1))
    advice = "A point is at distance 0 from itself. If these are similarities, turn them into distances."
    _refuse_cells(X, "X", np.diag(abs(values.diagonal()) > rounding), "a value other than 0", advice)
    _refuse_cells(X, "X", values < -rounding, "a negative distance", "Correct it.")
    advice = "If the two directions really differ, pass their mean: (X + X.T) / 2."
    _refuse_cells(X, "X", abs(values - values.T) > rounding, "a distance unlike its mirror image", advice)
    np.fill_diagonal(values, 0)
    return np.maximum(values, values.T).clip(0)


def looks_like_distances(X: Array) -> bool:
    """Square and symmetric, with 0 on the diagonal and no negative cell."""
    return len(X) == X.shape[1] > 3 and not X.diagonal().any() and X.min() >= 0 and np.allclose(X, X.T)


def as_new_distances(X: Table, n_fitted: int, columns: Columns) -> Array:
    """Like `as_table`, for the distances from each new point to each fitted one."""
    if (n_columns := as_table(X).shape[1]) != n_fitted:
        raise InputError(
            f"X has {n_columns} columns. With metric='precomputed', pass a row per new point, with "
            f"its distance to each of the {n_fitted} fitted points."
        )
    values = as_new_points(X, n_fitted, columns)
    _refuse_cells(X, "X", values < -ROUNDED_DISTANCE * values.max(), "a negative distance", "Correct it.")
    return values.clip(0)


def as_new_points(X: Table, n_columns: int, columns: Columns = None, name: str = "X") -> Array:
    """Like `as_table`, for rows that must have the columns a method was fitted on."""
    values = as_table(X, name)
    if values.shape[1] != n_columns:
        raise InputError(f"{name} has {values.shape[1]} columns. Pass the {n_columns} that the fit has.")
    if columns and (names := column_names(X)) and names != columns:
        raise InputError(
            f"{name} has the columns {list(names)}, but the fit had {list(columns)}. "
            "Select the same columns in the same order."
        )
    return values


def column_names(X: Table) -> Columns:
    """The names of the columns, if the table has any."""
    X = _by_label(X)
    return tuple(X.columns) if hasattr(X, "columns") else None


def check_whole(name: str, value: Any, low: int, high: float = np.inf, why: str = "") -> None:
    """Refuse anything but a whole number from `low` to `high`."""
    if high < low:
        raise InputError(f"There are too few rows for any {name}{why}. Use more distinct rows.")
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        allowed = f"from {low} to {high}" if high < np.inf else f"from {low} up"
        raise InputError(f"{name} must be a whole number {allowed}{why}, but it is {value!r}.")


def check_positive(name: str, value: Any) -> None:
    """Refuse anything but a finite number above 0."""
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise InputError(f"{name} must be a number above 0, but it is {value!r}.")


def check_choice(name: str, value: Any, *choices: str) -> None:
    """Refuse anything but one of the named choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be {' or '.join(map(repr, choices))}, but it is {value!r}.")


def check_perplexity(perplexity: Any, n_points: int) -> None:
    """A point has N - 1 others, so its effective number of neighbours lies between 1 and N - 1."""
    if not isinstance(perplexity, Real) or not 1 < float(perplexity) < n_points - 1:
        raise InputError(
            f"perplexity must lie strictly between 1 and N - 1 = {n_points - 1}, but it is "
            f"{perplexity!r}. Choose a value in that range, or use more rows."
        )


def check_size(what: str, size: float, limit: int, instead: str, unit: str = "rows") -> None:
    """Refuse at once a job that would exhaust the memory or the patience of a laptop's owner."""
    if size > limit:
        raise InputError(f"{what} takes at most {limit:,} {unit}, but got {size:,.0f}. {instead}")


def check_same_rows(name: str, values: Any, n_points: int) -> None:
    """Refuse labels, names or a map that do not have one entry per point."""
    if name == "labels" and getattr(values, "ndim", 1) != 1:
        raise InputError(f"labels must be one column, but its shape is {values.shape}. Choose one.")
    if len(values) != n_points:
        raise InputError(f"{name} has {len(values)} entries for {n_points} points. Pass one per point.")


def check_same_order(name: str, values: Any, X: Table) -> None:
    """Refuse labels, names or a map whose pandas index lists the rows of X in another order."""
    labelled = pd.Series | pd.DataFrame
    if isinstance(values, labelled) and isinstance(X, labelled) and _is_reordered(values.index, X.index):
        raise InputError(
            f"{name} has the table's row labels, but not in the same order. To match by label, pass "
            f"{name}.loc[table.index]; to match by position, pass {name}.to_numpy()."
        )


def _is_reordered(labels: pd.Index, others: pd.Index) -> bool:
    return list(labels) != list(others) and Counter(labels) == Counter(others)


def _by_label(X: Table) -> Table:
    """A list of labelled rows is a DataFrame: its cells are matched by label, and not by position."""
    is_listed = isinstance(X, list | tuple) and X and all(isinstance(row, pd.Series | dict) for row in X)
    return pd.DataFrame([dict(row) for row in X]) if is_listed else X


def _cells(X: Table) -> Array:
    if np.ma.is_masked(X):
        return np.where(X.mask, np.nan, X.data)
    if isinstance(X, list | tuple):
        return np.array(X, dtype=object)  # or one piece of text would turn every cell into text
    cells = np.asarray(X)
    return cells.astype(str) if cells.dtype.kind in "mM" else cells  # dates are not numbers


def _refuse_cells(X: Table, name: str, bad: Array, cause: str, advice: str) -> None:
    if not bad.any():
        return
    row, column = np.argwhere(bad)[0]
    place = f"row {row}, column {column}"
    if isinstance(X, pd.DataFrame):
        label = "" if X.index[row] == row else f" (index {X.index[row]})"
        place = f"row {row}{label}, column '{X.columns[column]}'"
    others = f" ({bad.sum()} such cells in all)" if bad.sum() > 1 else ""
    raise InputError(f"{name} has {cause} in {place}: {_cells(X)[row, column]}{others}. {advice}")
