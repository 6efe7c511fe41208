"""Try every pair quickly, and still be exact.

A float32 matrix product gives a lower bound on each squared distance, one cache-sized tile at a time.
Only a pair whose bound could beat a point's k-th nearest so far is measured, from the float64 data.
So the product's rounding decides how long the search takes, and never what it finds.
"""

from itertools import pairwise, starmap

import numpy as np
from numba import njit

from .._input import Array
from .blocks import in_threads, one_blas_thread
from .pairwise import center_together

TILE_ROWS, TILE_COLUMNS = 256, 1024
FIRST_TILE_COLUMNS = 8192  # the first tile is wide, because it gives the first limit on the k-th distance
UNDERFLOW = 1e-30  # a safety margin for squared distances that are too small for float32


@one_blas_thread
def search_in_tiles(points: Array, X: Array, k: int) -> tuple[Array, Array]:
    """For each point, return the k nearest rows of X (nearest first) and their squared distances."""
    A, B = center_together(points, X)
    unit = max(-A.min(initial=0), A.max(initial=0), -B.min(initial=0), B.max(initial=0)) or 1.0
    # The largest rounding error that the float32 product can have, as a share of |a|^2 + |b|^2.
    error = (A.shape[1] + 8) * float(np.finfo(np.float32).eps)
    # Shuffle X. In a sorted table, nearly every row would be nearer than the last, and would be measured.
    order = np.random.default_rng(0).permutation(len(X))
    A, B = _in_float32(A, unit, error), _in_float32(B, unit, error)[order]
    a_squared = A[:, -1].astype(float) - UNDERFLOW
    A *= -2
    A[:, -1] = 1  # now A @ B.T is |b|^2 - 2 a.b
    points, X = np.ascontiguousarray(points), np.ascontiguousarray(X)
    nearest, squared = np.full((len(points), k), len(X)), np.full((len(points), k), np.inf)

    tile_starts = [0, *range(max(k, FIRST_TILE_COLUMNS), len(X), TILE_COLUMNS), len(X)]

    def search_block(rows: slice) -> None:
        for tile in starmap(slice, pairwise(tile_starts)):
            bounds = A[rows] @ B[tile].T
            if tile.start == 0 and error < 0.1:
                # Start each heap at a distance within which there are surely k rows, despite the rounding.
                kth = np.partition(bounds, k - 1)[:, k - 1] + a_squared[rows]
                within = (kth + 8 * error * a_squared[rows] + 4 * UNDERFLOW) / (1 - 5 * error)
                squared[rows] = within[:, None] * unit * unit
            heaps = nearest[rows], squared[rows]
            _update_heaps(bounds, a_squared[rows], unit, points[rows], X, order[tile], *heaps)
        sort_heaps(nearest[rows], squared[rows])

    blocks = [slice(start, start + TILE_ROWS) for start in range(0, len(points), TILE_ROWS)]
    list(in_threads("Neighbours", search_block, blocks))
    return nearest, squared


def _in_float32(X: Array, unit: float, error: float) -> Array:
    """Return X in units that cannot overflow, with an extra column just under each row's squared length."""
    table = np.empty((len(X), X.shape[1] + 1), np.float32)
    rows = np.divide(X, unit, out=table[:, :-1], casting="same_kind")
    table[:, -1] = (1 - error) * np.einsum("ij,ij->i", rows, rows, dtype=float)
    return table


@njit(cache=True, nogil=True)
def _update_heaps(
    bounds: Array,
    a_squared: Array,
    unit: float,
    points: Array,
    X: Array,
    row_numbers: Array,
    nearest: Array,
    squared: Array,
) -> None:
    """Update each point's k nearest rows with one tile of X, which holds the rows `row_numbers`.

    A point's k nearest so far are kept as a heap, with the farthest of them on top.
    """
    k, found = nearest.shape[1], np.empty(len(row_numbers) + 1, np.int64)
    flags = np.zeros(len(row_numbers) + -len(row_numbers) % 8, np.uint8)
    eight_flags = flags.view(np.uint64)  # nearly all flags are 0, so we skip them eight at a time
    for i in range(len(points)):
        limit, n_found = np.float32(squared[i, 0] / unit / unit - a_squared[i]), 0
        for j in range(len(row_numbers)):
            flags[j] = bounds[i, j] <= limit
        for word in range(len(eight_flags)):
            if eight_flags[word]:
                for j in range(8 * word, 8 * word + 8):
                    found[n_found] = j
                    n_found += flags[j]
        for j in found[:n_found]:
            distance = squared_distance(points, i, X, row_numbers[j])
            if _is_farther(squared[i, 0], nearest[i, 0], distance, row_numbers[j]):
                replace_top(nearest, squared, i, k, row_numbers[j], distance)


@njit(cache=True, fastmath={"reassoc"})
def squared_distance(A: Array, i: int, B: Array, j: int) -> float:
    total = 0.0
    for column in range(A.shape[1]):
        total += (A[i, column] - B[j, column]) ** 2
    return total


@njit(cache=True)
def _is_farther(distance: float, row: int, other_distance: float, other_row: int) -> bool:
    return (distance > other_distance) | ((distance == other_distance) & (row > other_row))


@njit(cache=True)
def replace_top(nearest: Array, squared: Array, i: int, size: int, row: int, distance: float) -> None:
    """Replace the top of heap i with a row, and move that row down until no child is farther than it is."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size:
            child += _is_farther(
                squared[i, child + 1], nearest[i, child + 1], squared[i, child], nearest[i, child]
            )
        if not _is_farther(squared[i, child], nearest[i, child], distance, row):
            break
        nearest[i, place], squared[i, place] = nearest[i, child], squared[i, child]
        place = child
    nearest[i, place], squared[i, place] = row, distance


@njit(cache=True, nogil=True)
def sort_heaps(nearest: Array, squared: Array) -> None:
    """Turn each heap into a list with the nearest row first (heapsort)."""
    for i in range(len(nearest)):
        for size in range(nearest.shape[1] - 1, 0, -1):
            farthest = nearest[i, 0], squared[i, 0]
            replace_top(nearest, squared, i, size, nearest[i, size], squared[i, size])
            nearest[i, size], squared[i, size] = farthest
