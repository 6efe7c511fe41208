"""Check a sparse table of features without making it dense. Cells, texts and ratings often arrive like this."""

import numpy as np
import pandas as pd
from scipy import sparse

from .arrays import (
    MAX_VALUE,
    check_column_count,
    check_not_tiny,
    check_rows_differ,
    check_same_columns,
    columns_vary,
    describe_cell,
)
from .errors import InputError
from .types import Columns, Table


def is_sparse(X: Table) -> bool:
    """Return True for a SciPy sparse matrix, and for a DataFrame whose columns all leave out their zeros."""
    if isinstance(X, pd.DataFrame):
        dtypes = set(X.dtypes)
        return bool(dtypes) and all(isinstance(d, pd.SparseDtype) and d.fill_value == 0 for d in dtypes)
    return bool(sparse.issparse(X))


def as_sparse_table(X: Table, name: str = "X") -> sparse.csr_array:
    """Like `as_table`, for a table for which `is_sparse` is True. The result is sparse too."""
    matrix = X.sparse.to_coo() if isinstance(X, pd.DataFrame) else X
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"{name} must be 2-D, with a row per point, but its shape is {matrix.shape}.")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, but its type is {matrix.dtype}.")
    values = sparse.csr_array(
        matrix.astype(np.float64)
    )  # converting first keeps repeated entries from overflowing
    values.sum_duplicates()
    is_bad = ~(abs(values.data) <= MAX_VALUE)
    if is_bad.any():
        entry = is_bad.argmax()
        place = describe_cell(X, np.searchsorted(values.indptr, entry, "right") - 1, values.indices[entry])
        cause = "a missing value" if np.isnan(values.data[entry]) else "an infinite or huge value"
        raise InputError(
            f"{name} has {cause} in {place}: {values.data[entry]}. Correct it, or drop that row."
        )
    return values


def as_sparse_points(X: Table, name: str = "X") -> sparse.csr_array:
    """Like `as_points`: the rows must not all be the same."""
    values = as_sparse_table(X, name)
    extremes = np.vstack([values.min(axis=0).toarray(), values.max(axis=0).toarray()])
    check_rows_differ(values.shape[0], columns_vary(extremes), name)
    check_not_tiny(extremes, name)
    return values


def as_new_sparse_points(X: Table, n_columns: int, columns: Columns) -> sparse.csr_array:
    """Like `as_new_points`: the rows must have the columns that a method was fitted on."""
    values = as_sparse_table(X)
    check_column_count(values.shape[1], n_columns)
    check_same_columns(X, columns)
    return values


def sparse_looks_like_distances(values: sparse.csr_array) -> bool:
    """Return True if the table is square, never negative, and empty on its diagonal."""
    return bool(values.shape[0] == values.shape[1] > 2 and not values.diagonal().any() and values.min() >= 0)
