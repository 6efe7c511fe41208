"""The share of the Gram matrix Xc Xc^T that comes from columns which are mostly 0.

A wide table of counts has many such columns, even if it is stored as an ordinary array. A column with n cells
that are not 0 needs only n^2 / 2 multiplications here, where a matrix product would do N^2 / 2.
"""

import numpy as np
from numba import njit
from scipy import sparse

from .._input import Array
from .blocks import in_threads, row_blocks


def gram_of_sparse_columns(X: Array, is_chosen: Array) -> Array:
    """Return the upper triangle of the Gram matrix of the chosen columns, after centring them.

    For rows a and b and the mean m, `(a - m).(b - m) = a.b - a.m - b.m + m.m`. This loses no digits,
    because the mean of a column that is mostly 0 is small next to the column's spread.
    """
    N, D = X.shape
    rows, columns = np.divmod(np.flatnonzero((X != 0) & is_chosen), D)
    by_row = sparse.csr_array((X[rows, columns], (rows, columns)), X.shape)
    mean = by_row.sum(axis=0) / N
    correction = by_row @ mean - mean @ mean / 2  # a.m - m.m / 2, for each row a
    tables = [
        (S.indptr.astype(np.uint32), S.indices.astype(np.uint32), S.data) for S in (by_row, by_row.tocsc())
    ]
    lower = np.zeros((N, N))

    def fill_block(block: slice) -> None:
        _fill_rows(lower, block.start, block.stop, tables[0], tables[1], correction)

    list(in_threads("Covariance", fill_block, row_blocks(N, N)))
    return lower.T


@njit(cache=True, nogil=True)
def _fill_rows(
    lower: Array,
    first: int,
    last: int,
    by_row: tuple[Array, ...],
    by_column: tuple[Array, ...],
    correction: Array,
) -> None:
    """Fill these rows of the lower triangle. The table is given twice, in the CSR and CSC sparse formats."""
    row_starts, columns, values_by_row = by_row
    column_starts, rows, values_by_column = by_column
    for i in range(first, last):
        products = lower[i]
        for cell in range(row_starts[i], row_starts[i + 1]):
            column, value = columns[cell], values_by_row[cell]
            for other in range(column_starts[column], column_starts[column + 1]):
                j = rows[np.uint64(other)]
                if j > i:  # a column's rows are in ascending order, so the rest lie in the other triangle
                    break
                products[j] += value * values_by_column[np.uint64(other)]
        products[: i + 1] -= correction[i] + correction[: i + 1]
