"""Exact nearest neighbours. Of rows that tie, the earlier comes first, whichever way they are found."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .._input import Array
from .blocks import in_threads, n_threads, one_blas_thread, row_blocks

MOST_COLUMNS_FOR_A_TREE = 10  # beyond this a k-d tree is slower than trying every pair
MOST_CELLS_UNCOMPILED = 20_000_000  # points x rows x columns; less work is not worth loading the compiler


def nearest_euclidean(points: Array, X: Array, k: int) -> tuple[Array, Array]:
    """For each point the k nearest rows of X, nearest first, and their squared distances."""
    if X.shape[1] > MOST_COLUMNS_FOR_A_TREE or 8 * k >= len(X):
        return _by_all_pairs(points, X, k)
    workers = n_threads() if len(points) > 5_000 else 1
    lengths, nearest = KDTree(X, 16, balanced_tree=False).query(points, k + 1, workers=workers)
    tied = (np.diff(lengths) == 0).any(axis=1)  # a tree returns ties in no particular order
    nearest, squared = nearest[:, :k].copy(), lengths[:, :k] ** 2
    if tied.any():
        nearest[tied], squared[tied] = _by_all_pairs(points[tied], X, k)
    return nearest, squared


def _by_all_pairs(points: Array, X: Array, k: int) -> tuple[Array, Array]:
    if len(points) * X.size <= MOST_CELLS_UNCOMPILED:
        return smallest(lambda rows: cdist(points[rows], X, "sqeuclidean"), len(points), len(X), k)
    from .tiles import search_in_tiles  # here, so that importing the course loads no compiler

    return search_in_tiles(points, X, k)


@one_blas_thread
def smallest(block_of: Callable[[slice], Array], n_rows: int, n_columns: int, k: int) -> tuple[Array, Array]:
    """The columns and values of each row's k smallest entries, in a table that comes block by block."""

    def work(rows: slice) -> tuple[Array, Array]:
        block = block_of(rows)
        last = np.partition(block, k - 1)[:, [k - 1]]
        closer, tied = block < last, block == last
        room = k - closer.sum(axis=1, keepdims=True)
        columns = np.nonzero(closer | (tied & (tied.cumsum(axis=1) <= room)))[1].reshape(-1, k)
        order = np.argsort(np.take_along_axis(block, columns, 1), kind="stable")
        columns = np.take_along_axis(columns, order, 1)
        return columns, np.take_along_axis(block, columns, 1)

    columns, values = zip(*in_threads("Neighbours", work, row_blocks(n_rows, n_columns, 32)), strict=True)
    return np.vstack(columns), np.vstack(values)


def centered_together(points: Array, X: Array) -> tuple[Array, Array]:
    """Both tables, with the origin moved into X, and without columns such as an image's blank margin."""
    origin = np.median(X[:: len(X) // 100 + 1], axis=0)
    varies = (X != origin).any(axis=0) | (points != origin).any(axis=0)

    def centered(table: Array) -> Array:
        kept = table.compress(varies, axis=1)
        return np.subtract(kept, origin[varies], out=kept)

    B = centered(X)
    return B if points is X else centered(points), B


def squared_distances_by_block(points: Array, X: Array) -> Callable[[slice], Array]:
    """A function that gives the squared distances from some of the points to all of X, to 10 digits.

    |a - b|^2 = |a|^2 - 2 a.b + |b|^2 is one fast matrix product, but it loses digits far from the
    origin. So move the origin into the data, and redo the rows where that was not enough.
    """
    A, B = centered_together(points, X)
    a_squared, b_squared = np.einsum("ij,ij->i", A, A)[:, None], np.einsum("ij,ij->i", B, B)

    def block_of(rows: slice) -> Array:
        squared = (-2 * A[rows]) @ B.T
        squared += a_squared[rows]
        squared += b_squared
        imprecise = (squared <= 1e-5 * a_squared[rows]).sum(axis=1) > 1  # one is the point itself
        squared[imprecise] = cdist(points[rows][imprecise], X, "sqeuclidean")
        return np.maximum(squared, 0, out=squared)

    return block_of
