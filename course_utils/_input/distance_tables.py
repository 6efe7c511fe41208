"""Check the input for `metric="precomputed"`, which holds distances in place of features.

People write such a table in several ways. We accept each way that has only one meaning: a single triangle,
dashes or empty cells on the diagonal, and the rounding errors of float32.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from .arrays import as_table, cells_of, check_cell_count, check_same_columns, refuse_cells
from .errors import InputError, warn
from .labels import is_reordered
from .types import Array, Columns, Table

# Libraries compute the *squared* distances from dot products. In float32, each of them may be wrong by
# this share of a long squared distance. After the square root, a 0 can therefore be 1% of a long distance.
SQUARED_ROUNDING_ERROR = 1e-4
NEGATIVE_ROUNDING_ERROR = 1e-5  # 1 - cos can be below 0 by this share of a long distance
EMPTY_CELL_CHARACTERS = " -‐‑‒–—−"  # a space, and the kinds of dash
SAMPLE_ROWS = 100


def as_distances(X: Table) -> Array:
    """Return the full N x N distances: symmetric, never negative, and 0 on the diagonal."""
    X = _empty_cells_as_nan(X)
    _check_square(X)
    cells = cells_of(X)
    is_empty = pd.isna(cells)
    if cells.dtype.kind == "f":
        advice = 'If it means "far", write a number that is larger than all the other distances.'
        refuse_cells(X, "X", np.isposinf(cells), "an infinite distance", advice)
    values = as_table(_with_cells(X, np.where(is_empty, 0, cells)) if is_empty.any() else X)

    long_distance = _long_distance(values)
    tolerance = SQUARED_ROUNDING_ERROR * long_distance**2
    _check_triangle_has_diagonal(X, values, tolerance)
    advice = (
        "A point is at distance 0 from itself. If these are similarities, turn them into distances. "
        "If the diagonal only holds rounding errors, set it to 0."
    )
    refuse_cells(X, "X", np.diag(values.diagonal() ** 2 > tolerance), "a value other than 0", advice)
    is_negative = values < -NEGATIVE_ROUNDING_ERROR * long_distance
    refuse_cells(X, "X", is_negative, "a negative distance", "Correct it.")
    np.fill_diagonal(values, 0)

    is_given = _given_cells(values, is_empty)
    advice = "The distance between these two points is not given in the other direction either. Fill it in."
    refuse_cells(X, "X", ~(is_given | is_given.T), "a missing value", advice)
    _check_symmetric(values, is_given, tolerance)
    return np.maximum(values, values.T).clip(0)  # a cell that was not given is 0, so the other one wins


def as_new_distances(X: Table, n_fitted: int, columns: Columns) -> Array:
    """Like `as_table`, for the distances from each new point to each fitted point."""
    if sparse.issparse(X):
        raise InputError(
            'X is a sparse table of distances, in which an absent entry means "far". To place a new point, '
            f"pass its distance to each of the {n_fitted} fitted points in an ordinary array."
        )
    values = as_table(X)
    if values.shape[1] != n_fitted:
        raise InputError(
            f"X has {values.shape[1]} columns. With metric='precomputed', pass a row per new point, with "
            f"its distance to each of the {n_fitted} fitted points."
        )
    check_same_columns(X, columns)
    is_negative = values < -NEGATIVE_ROUNDING_ERROR * values.max()
    refuse_cells(X, "X", is_negative, "a negative distance", "Correct it.")
    return values.clip(0)


def looks_like_distances(values: Array) -> bool:
    """Return True if the table is square, never negative and 0 on the diagonal, and symmetric or a triangle."""
    if not len(values) == values.shape[1] > 2:  # a smaller table can look like this by chance
        return False
    long_distance = _long_distance(values)
    tolerance = SQUARED_ROUNDING_ERROR * long_distance**2
    if (values.diagonal() ** 2 > tolerance).any() or values.min() < -NEGATIVE_ROUNDING_ERROR * long_distance:
        return False
    is_symmetric = (abs(values**2 - values.T**2) <= tolerance).all()
    return long_distance > 0 and bool(is_symmetric or _filled_triangle(values))


def as_features_unless_distances(X: Table) -> Array:
    """Like `as_table`, for a user who gave no metric. If the table looks like distances, ask what it is."""
    try:
        values = as_table(X)
    except InputError:
        if _looks_like_distances_with_empty_cells(X):
            raise InputError(
                "X looks like a table of distances, because it is square and its diagonal or one of its "
                "triangles is empty. If it is, pass metric='precomputed'. To use its rows as features, "
                "fill in the empty cells and pass metric='euclidean'."
            ) from None
        raise
    if looks_like_distances(_in_order_of_rows(X, values)):
        raise InputError(
            "X looks like a table of distances, because it is square and has zeros on its diagonal. If it "
            "is, pass metric='precomputed'. To use its rows as features, pass metric='euclidean'."
        )
    return values


def _in_order_of_rows(X: Table, values: Array) -> Array:
    """Sorting a table of distances moves its rows but not its columns. Put the columns in the same order."""
    if isinstance(X, pd.DataFrame) and X.columns.is_unique and is_reordered(X.index, X.columns):
        return values[:, X.columns.get_indexer(X.index)]
    return values


def _looks_like_distances_with_empty_cells(X: Table) -> bool:
    """Return True if X has empty cells or dashes, and looks like distances once they are replaced by 0."""
    if sparse.issparse(X):
        return False
    check_cell_count(X)
    shape = cells_of(X).shape
    if len(shape) != 2 or not shape[0] == shape[1] > 0:
        return False
    cells = cells_of(_empty_cells_as_nan(X))
    is_empty = pd.isna(cells)
    try:
        values = as_table(np.where(is_empty, 0, cells))
        is_triangle = len(values) > 2 and is_empty.sum() >= len(values) * (len(values) - 1) / 2
        is_triangle = is_triangle and values.min() >= 0 and bool(_filled_triangle(values))
        return bool(is_empty.any()) and (is_triangle or looks_like_distances(values))
    except InputError:  # the table has another fault too, such as a word in a cell
        return False


def _empty_cells_as_nan(X: Table) -> Table:
    """Return X as a DataFrame or an array, with NaN in each cell that is blank or holds only dashes.

    One dash makes pandas read a whole column as text. So text that spells a number becomes that number.
    """
    if sparse.issparse(X):
        return _from_sparse(X)
    check_cell_count(X)
    cells = cells_of(X)
    if cells.dtype.kind in "OU":
        cells = np.vectorize(_read_cell, otypes=[object])(cells)
    return _with_cells(X, cells)


def _read_cell(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    try:
        return float(cell if cell.strip(EMPTY_CELL_CHARACTERS) else "nan")
    except ValueError:
        return cell  # `as_table` will refuse it, and say where it is


def _from_sparse(X: Table) -> Array:
    """Return a sparse table as an array with NaN for the absent entries. Refuse it if a pair is absent."""
    _check_square(X)
    entries = sparse.csr_array(X).tocoo()
    is_stored = sparse.csr_array((np.ones(entries.nnz, bool), entries.coords), X.shape)
    is_known = sparse.csr_array(is_stored + is_stored.T + sparse.eye_array(X.shape[0], dtype=bool))
    if is_known.nnz < X.shape[0] ** 2:
        i = np.argmax(is_known.sum(axis=1) < X.shape[0])
        j = is_known[[i]].toarray().argmin()
        raise InputError(
            f"X is a sparse table of distances, and has no entry for rows {i} and {j}. An absent entry means "
            '"far" and not 0, but the methods need to know how far. Pass the features or all the distances, or '
            "estimate the absent ones with scipy.sparse.csgraph.shortest_path(X, directed=False)."
        )
    cells = np.full(X.shape, np.nan)
    cells[entries.coords] = entries.data
    return cells


def _with_cells(X: Table, cells: Array) -> Table:
    """Return the cells with X's labels, if it has any, so that an error can name a row and a column."""
    return pd.DataFrame(cells, X.index, X.columns, copy=False) if isinstance(X, pd.DataFrame) else cells


def _check_square(X: Table) -> None:
    if X.ndim == 2 and X.shape[0] == X.shape[1]:
        if isinstance(X, pd.DataFrame) and is_reordered(X.index, X.columns):
            raise InputError("X's columns are not in the same order as its rows. Pass X[X.index].")
        return
    if X.ndim == 1 or X.shape[1] == 1:
        advice = "If X lists each pair once, as scipy's pdist and R's dist do, pass squareform(np.ravel(X))."
    elif isinstance(X, pd.DataFrame) and X.shape[1] == len(X) + 1:
        advice = f"If its first column holds the names of the points, pass X.set_index({X.columns[0]!r})."
    else:
        advice = "For a table of features, use metric='euclidean' or 'cosine'."
    raise InputError(
        f"With metric='precomputed', X must be N x N distances, but its shape is {X.shape}. {advice}"
    )


def _check_triangle_has_diagonal(X: Table, values: Array, tolerance: float) -> None:
    """Refuse a triangle as R prints it, which leaves out the zeros and so lacks one row and one column."""
    if not (values.diagonal() ** 2 > tolerance).all() or not (triangle := _filled_triangle(values)):
        return
    if isinstance(X, pd.DataFrame) and X.index.isin(X.columns).sum() == len(X) - 1:
        way_out = "set names = X.columns.union(X.index), and pass X.reindex(index=names, columns=names)"
    else:
        way_out = f"pass np.pad(X, {((1, 0), (0, 1)) if triangle == 'lower' else ((0, 1), (1, 0))})"
    raise InputError(
        "X is a triangle whose diagonal is not 0. If it holds distances, then the diagonal of zeros has been "
        f"left out, and one row and one column are missing. To add them, {way_out} with metric='precomputed'."
    )


def _long_distance(values: Array) -> float:
    """Return a distance that only a tenth of the pairs exceed. One remote point does not change it."""
    sample = abs(values[:: len(values) // SAMPLE_ROWS + 1])
    return float(np.quantile(sample[sample > 0], 0.9, method="lower")) if sample.any() else 0.0


def _filled_triangle(values: Array) -> str | None:
    """Return "lower" or "upper" if only that triangle holds anything but zeros. Otherwise return None."""
    has_lower, has_upper = np.tril(values, -1).any(), np.triu(values, 1).any()
    if has_lower == has_upper:
        return None
    return "lower" if has_lower else "upper"


def _given_cells(values: Array, is_empty: Array) -> Array:
    """Return True for each cell that holds a distance. A triangle of zeros counts as empty."""
    is_given = ~is_empty
    if triangle := _filled_triangle(values):
        warn(f"Only the {triangle} triangle of X is filled in, so it was copied into the other triangle.")
        is_given = np.tril(is_given) if triangle == "lower" else np.triu(is_given)
    np.fill_diagonal(is_given, True)
    return is_given


def _check_symmetric(distances: Array, is_given: Array, tolerance: float) -> None:
    squared = distances**2
    differs = (abs(squared - squared.T) > tolerance) & is_given & is_given.T
    if differs.any():
        i, j = np.unravel_index(differs.argmax(), differs.shape)
        if distances[i, j] and distances[j, i]:
            advice = "If the two directions really differ, pass their mean, (X + X.T) / 2."
        else:
            advice = "If a 0 stands for a distance that is not given, write NaN there instead."
        raise InputError(
            f"X is not symmetric: X[{i}, {j}] is {distances[i, j]:g}, but X[{j}, {i}] is {distances[j, i]:g}. "
            f"{advice}"
        )
