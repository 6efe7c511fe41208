"""Nearly all the nearest neighbours in a large table, in place of the exact `search.nearest_euclidean`.

We cut the table into cells with k-means. A point's neighbours nearly always lie in the few cells whose centres
are nearest to it, so only those cells are searched. How many cells that takes depends on the data. So we find
the true neighbours of a sample of the rows, and measure it. If the cells do not help, the search is exact.
All random choices have a fixed seed, so the same table always gives the same result.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit
from scipy import sparse

from .._input import Array
from .blocks import in_threads, one_blas_thread, row_blocks
from .search import nearest_euclidean
from .tiles import replace_top, sort_heaps, squared_distance

SAMPLE_ROWS = 256
TARGET_RECALL = 0.99  # the share of the sample's true neighbours that the searched cells must hold
MIN_RECALL = 0.98  # if the result has fewer of them, which rounding can cause, we use the exact search
MAX_SHARE_OF_CELLS = 0.25  # searching more cells than this is no quicker than the exact search
ROWS_PER_BLOCK = 6_000
K_MEANS_STEPS = 4
K_MEANS_ROWS_PER_CELL = 30


@one_blas_thread
def approximate_nearest(X: Array, k: int) -> tuple[Array, Array]:
    """For each row of X, return about the k nearest rows (itself included), and their exact squared distances."""
    random = np.random.default_rng(0)
    sample = random.permutation(len(X))[:SAMPLE_ROWS]
    with ThreadPoolExecutor(1) as other_thread:  # it searches for the sample while this one makes the cells
        exact_search = other_thread.submit(nearest_euclidean, X[sample], X, k)
        rows = _in_float32(X, origin=np.median(X[sample], axis=0))
        centers = _k_means(rows, int(np.sqrt(len(X))), random)
        nearest_cells = _nearest_cells(rows, centers, int(MAX_SHARE_OF_CELLS * len(centers)))
    true_neighbors, true_squared = exact_search.result()

    # Entry [i, j, c] says whether the true neighbour j of sample row i lies in that row's c-th nearest cell.
    is_in_cell = nearest_cells[true_neighbors, :1] == nearest_cells[sample, None, :]
    is_enough = is_in_cell.mean(axis=(0, 1)).cumsum() >= TARGET_RECALL
    if is_enough.any():
        nearest = _search_cells(rows, centers, nearest_cells[:, : is_enough.argmax() + 1], k)
        squared = _measure_and_sort(np.ascontiguousarray(X), nearest)
        if (squared[sample] <= true_squared[:, -1:] * (1 + 1e-9)).mean() >= MIN_RECALL:
            is_short = np.isinf(squared[:, -1])  # these rows' cells held fewer than k rows in all
            if is_short.any():
                nearest[is_short], squared[is_short] = nearest_euclidean(X[is_short], X, k)
            return nearest, squared
    return nearest_euclidean(X, X, k)


def _in_float32(X: Array, origin: Array) -> Array:
    """Return X around a new origin, and in units that cannot overflow."""
    rows, unit = np.empty(X.shape, np.float32), np.ptp(X, axis=0).max()
    for block in row_blocks(*X.shape):
        rows[block] = (X[block] - origin) / unit
    return rows


def _k_means(rows: Array, n_cells: int, random: np.random.Generator) -> Array:
    """Return the centres of the cells. They need not be good, so we take a few steps on a sample."""
    rows = rows[random.permutation(len(rows))[: K_MEANS_ROWS_PER_CELL * n_cells]]
    centers = rows[:n_cells].copy()
    for _ in range(K_MEANS_STEPS):
        cells = _distances_to_centers(rows, centers).argmin(axis=1)
        members = sparse.csr_array(
            (np.ones(len(rows), np.float32), (cells, np.arange(len(rows)))), (n_cells, len(rows))
        )
        sizes = members.sum(axis=1)
        centers[sizes > 0] = (members @ rows)[sizes > 0] / sizes[sizes > 0, None]
    return centers


def _distances_to_centers(rows: Array, centers: Array) -> Array:
    """Return |c|^2 - 2 x.c, which orders the centres c as their distances from the row x do."""
    return (centers**2).sum(axis=1) - 2 * (rows @ centers.T)


def _nearest_cells(rows: Array, centers: Array, count: int) -> Array:
    """Return each row's nearest cells. The first is the row's own cell."""

    def of_block(block: slice) -> Array:
        return np.argsort(_distances_to_centers(rows[block], centers))[:, :count].astype(np.int32)

    return np.vstack([*in_threads("Cells", of_block, row_blocks(len(rows), len(centers)))])


def _search_cells(rows: Array, centers: Array, searched_cells: Array, k: int) -> Array:
    """Return each row's k nearest rows in its searched cells, in no order. -1 fills the places that are left."""
    nearest, squared = np.full((len(rows), k), -1), np.full((len(rows), k), np.inf)
    members_of = [np.flatnonzero(searched_cells[:, 0] == cell) for cell in range(len(centers))]

    def search_block(block: slice) -> None:
        for cell, members in enumerate(members_of):
            visitors = block.start + np.nonzero(searched_cells[block] == cell)[0]
            # Measuring from the cell's centre keeps more of float32's digits.
            B = rows[members] - centers[cell]
            b_squared = np.einsum("ij,ij->i", B, B)
            for part in row_blocks(len(visitors), max(rows.shape[1], len(members))):
                A = rows[visitors[part]]
                A -= centers[cell]
                _update_heaps(
                    A @ B.T, np.einsum("ij,ij->i", A, A), b_squared, visitors[part], members, nearest, squared
                )

    # Each block has its own rows, so two threads never change the same heap.
    blocks = [slice(start, start + ROWS_PER_BLOCK) for start in range(0, len(rows), ROWS_PER_BLOCK)]
    list(in_threads("Neighbours", search_block, blocks))
    return nearest


@njit(cache=True, nogil=True)
def _update_heaps(
    products: Array,
    a_squared: Array,
    b_squared: Array,
    visitors: Array,
    members: Array,
    nearest: Array,
    squared: Array,
) -> None:
    """Offer each member of a cell to the heap of each row that visits the cell."""
    for i, visitor in enumerate(visitors):
        farthest = squared[visitor, 0]
        for j, member in enumerate(members):
            distance = float(a_squared[i] + b_squared[j] - 2 * products[i, j])
            if distance < farthest:
                replace_top(nearest, squared, visitor, nearest.shape[1], member, distance)
                farthest = squared[visitor, 0]


def _measure_and_sort(X: Array, nearest: Array) -> Array:
    """Sort each row of `nearest` in place by the exact squared distances, and return those."""

    def of_block(block: slice) -> Array:
        return _measure_and_sort_block(X[block], X, nearest[block])

    return np.vstack([*in_threads("Distances", of_block, row_blocks(*X.shape))])


@njit(cache=True, nogil=True)
def _measure_and_sort_block(queries: Array, X: Array, nearest: Array) -> Array:
    candidates, squared = nearest.copy(), np.full(nearest.shape, np.inf)
    for i in range(len(queries)):
        for row in candidates[i]:
            if row >= 0:
                replace_top(nearest, squared, i, nearest.shape[1], row, squared_distance(queries, i, X, row))
    sort_heaps(nearest, squared)
    return squared
