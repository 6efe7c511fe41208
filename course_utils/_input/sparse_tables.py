"""Check a sparse table of features without making it dense. Cells, texts and ratings often arrive like this."""

import math
from typing import Any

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
from .settings import check_size
from .types import Columns, Table

MAX_CELLS_OF_A_SMALL_TABLE = 10_000_000
MAX_SPARSE_ROWS = 2_000_000
MAX_SPARSE_COLUMNS = 200_000
MAX_SPARSE_CELLS = 5_000_000_000


def is_sparse_column(dtype: Any) -> bool:
    """Return True for the type of a DataFrame's column that leaves out its zeros."""
    return isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0


def is_sparse(X: Table) -> bool:
    """Return True for a SciPy sparse matrix, and for a DataFrame whose columns all leave out their zeros."""
    if isinstance(X, pd.DataFrame):
        return X.shape[1] > 0 and all(map(is_sparse_column, X.dtypes))
    return bool(sparse.issparse(X))


def matrix_of(table: pd.DataFrame) -> sparse.csc_array:
    """Return the cells of a DataFrame for which `is_sparse` is True. Pandas' `to_coo` needs far more memory."""
    columns: list[Any] = [column.array for _, column in table.items()]
    values = np.concatenate([column.sp_values for column in columns])
    rows = np.concatenate([column.sp_index.to_int_index().indices for column in columns])
    starts = np.cumsum([0, *(column.npoints for column in columns)], dtype=np.int32)
    return sparse.csc_array((values, rows, starts), table.shape)


def table_of(matrix: Table) -> pd.DataFrame:
    """The reverse of `matrix_of`. A small matrix becomes an ordinary DataFrame, which is easier to work with."""
    n_rows, n_columns = matrix.shape
    if n_rows * n_columns <= MAX_CELLS_OF_A_SMALL_TABLE:
        return pd.DataFrame(matrix.toarray())
    check_sparse_shape(matrix.shape)
    matrix, columns = sparse.csc_array(matrix), []
    width = max(1, 1_000_000 // n_rows)
    for start in range(0, n_columns, width):
        block = matrix[:, start : start + width].toarray().T
        columns += [pd.arrays.SparseArray(column, fill_value=0) for column in block]
    return pd.DataFrame(dict(enumerate(columns)), copy=False)


def with_dense_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with each of its sparse columns as an ordinary column."""
    if not any(map(is_sparse_column, table.dtypes)):
        return table
    return pd.DataFrame({name: column.to_numpy() for name, column in table.items()}, table.index)


def check_sparse_shape(shape: tuple[int, ...]) -> None:
    """Refuse a matrix that is too large for a DataFrame, in which each column is an object of its own."""
    n_cells = math.prod(shape)
    if n_cells <= MAX_CELLS_OF_A_SMALL_TABLE:
        return
    advice = "Keep fewer rows or columns, for example by dropping those that are nearly empty."
    check_size("A sparse table", shape[0], MAX_SPARSE_ROWS, advice)
    check_size("A sparse table", math.prod(shape[1:]), MAX_SPARSE_COLUMNS, advice, "columns")
    check_size("A sparse table", n_cells, MAX_SPARSE_CELLS, advice, "cells, zeros included")


def as_sparse_table(X: Table, name: str = "X") -> sparse.csr_array:
    """Like `as_table`, for a table for which `is_sparse` is True. The result is sparse, and may share X's memory."""
    matrix = matrix_of(X) if isinstance(X, pd.DataFrame) else X
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"{name} must be 2-D, with a row per point, but its shape is {matrix.shape}.")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, but its type is {matrix.dtype}.")
    if matrix.format != "csr" or matrix.dtype != np.float64 or not matrix.has_canonical_format:
        matrix = matrix.astype(np.float64).tocsr()  # in a type such as uint8, repeated entries could overflow
        matrix.sum_duplicates()
    values = sparse.csr_array(matrix)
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
