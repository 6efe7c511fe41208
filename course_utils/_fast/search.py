"""Exact nearest neighbours. If two rows are equally near, the earlier comes first, whichever search is used."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .._input import Array
from .blocks import in_threads, n_threads, one_blas_thread, row_blocks
from .pairwise import Blocks

MAX_COLUMNS_FOR_A_TREE = 10  # with more columns, a k-d tree is slower than trying every pair
MAX_UNCOMPILED_WORK = 20_000_000  # queries x rows x columns; for less, loading the compiler does not pay


def nearest_euclidean(queries: Array, X: Array, k: int) -> tuple[Array, Array]:
    """For each query, return the k nearest rows of X (nearest first) and their squared distances."""
    if X.shape[1] > MAX_COLUMNS_FOR_A_TREE or 8 * k >= len(X):
        return _search_all_pairs(queries, X, k)
    workers = n_threads() if len(queries) > 5_000 else 1
    lengths, nearest = KDTree(X, 16, balanced_tree=False).query(queries, k + 1, workers=workers)
    has_tie = (np.diff(lengths) == 0).any(axis=1)  # a tree returns ties in no particular order
    nearest, squared = nearest[:, :k].copy(), lengths[:, :k] ** 2
    if has_tie.any():
        nearest[has_tie], squared[has_tie] = _search_all_pairs(queries[has_tie], X, k)
    return nearest, squared


def nearest_cosine(queries: Array, X: Array, k: int) -> tuple[Array, Array]:
    """The same for rows of length 1, with 1 - cos in place of the squared distances."""
    nearest, squared = nearest_euclidean(queries, X, k)
    return nearest, squared / 2


def _search_all_pairs(queries: Array, X: Array, k: int) -> tuple[Array, Array]:
    if len(queries) * X.size <= MAX_UNCOMPILED_WORK:
        return smallest_in_each_row(
            lambda rows: cdist(queries[rows], X, "sqeuclidean"), len(queries), len(X), k
        )
    from .tiles import search_in_tiles  # imported here, because loading the compiler takes time

    return search_in_tiles(queries, X, k)


@one_blas_thread
def smallest_in_each_row(matrix: Blocks, n_rows: int, n_columns: int, k: int) -> tuple[Array, Array]:
    """Return the columns and the values of the k smallest entries in each row of a matrix, smallest first."""

    def search_block(rows: slice) -> tuple[Array, Array]:
        block = matrix(rows)
        kth_smallest = np.partition(block, k - 1)[:, [k - 1]]
        is_smaller, is_tied = block < kth_smallest, block == kth_smallest
        # The entries that tie with the k-th smallest fill the places that are left, from left to right.
        places_left = k - is_smaller.sum(axis=1, keepdims=True)
        is_chosen = is_smaller | (is_tied & (is_tied.cumsum(axis=1) <= places_left))
        columns = np.nonzero(is_chosen)[1].reshape(-1, k)
        order = np.argsort(np.take_along_axis(block, columns, 1), kind="stable")
        columns = np.take_along_axis(columns, order, 1)
        return columns, np.take_along_axis(block, columns, 1)

    results = in_threads("Neighbours", search_block, row_blocks(n_rows, n_columns, min_rows=32))
    columns, values = zip(*results, strict=True)
    return np.vstack(columns), np.vstack(values)
