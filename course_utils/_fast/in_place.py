"""Steps on a large matrix that overwrite it, a block of rows at a time and on all cores.

A plain step makes a new matrix for each operation. Getting that memory takes longer than the arithmetic.
"""

from collections.abc import Callable

import numpy as np

from .._input import Array
from .blocks import in_threads, one_blas_thread, row_blocks


@one_blas_thread
def fill_in_threads(rows_of_matrix: Callable[[slice], Array], N: int) -> Array:
    """Return the N x N matrix `rows_of_matrix(slice(None))`, computed a block of rows at a time."""
    matrix = np.empty((N, N))

    def fill(rows: slice) -> None:
        matrix[rows] = rows_of_matrix(rows)

    list(in_threads("Distances", fill, row_blocks(N, N, min_rows=128)))
    return matrix


def apply_in_place(step: Callable[[Array], Array], matrix: Array) -> Array:
    """Overwrite the matrix with `step(matrix)`, and return it. The step must treat each row separately."""

    def overwrite(rows: slice) -> None:
        matrix[rows] = step(matrix[rows])

    list(in_threads("Matrix", overwrite, row_blocks(len(matrix), 2 * matrix.shape[1])))
    return matrix


def double_center_in_place(squared_distances: Array) -> Array:
    """The same as `mds.double_center`, but the result overwrites the distances."""
    column_means = squared_distances.mean(axis=0)

    def center(rows: Array) -> Array:
        centered = rows - column_means
        centered -= centered.mean(axis=1, keepdims=True)
        centered *= -0.5
        return centered

    return apply_in_place(center, squared_distances)
