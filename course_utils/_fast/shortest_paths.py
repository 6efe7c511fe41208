"""The shortest paths between all points, compiled, in place of `isomap.geodesic_distances`.

Dijkstra's algorithm spends its time in a priority queue, for one source after another. This is the simpler
Bellman-Ford algorithm: shorten the paths along every edge, and repeat until nothing changes. It does more
additions, but the processor can do them for many sources at once, so it is faster. The result is the same.
"""

import numpy as np
from numba import njit
from scipy import sparse

from .._input import Array
from .blocks import in_threads
from .ordering import order_by_neighborhood

SOURCES_AT_ONCE = 32


def compiled_geodesic_distances(neighbors: Array, lengths: Array) -> Array:
    """Return the N x N lengths of the shortest paths in the kNN graph, whose edges have these lengths."""
    N, K = neighbors.shape
    starts, ends = np.repeat(np.arange(N), K), neighbors.ravel()
    starts, ends, lengths = np.r_[starts, ends], np.r_[ends, starts], np.tile(lengths.ravel(), 2)
    # If neighbours have similar numbers, one pass over the points follows a path for many steps.
    order, position = order_by_neighborhood(sparse.csr_array((np.ones(len(starts)), (starts, ends)), (N, N)))
    first_edges, ends, lengths = _list_edges_by_start(position[starts], position[ends], lengths, N)
    geodesics = np.empty((N, N))

    def fill_rows(sources: slice) -> None:
        paths = _paths_from(np.arange(N)[sources], first_edges, ends, lengths)
        geodesics[order[sources]] = paths[position].T

    blocks = [slice(start, start + SOURCES_AT_ONCE) for start in range(0, N, SOURCES_AT_ONCE)]
    list(in_threads("Shortest paths", fill_rows, blocks))
    return geodesics


def _list_edges_by_start(starts: Array, ends: Array, lengths: Array, N: int) -> tuple[Array, Array, Array]:
    """Sort the edges by their start, and keep only the shortest of equal edges.

    Return where each point's edges begin in that list, and the edges' ends and lengths. SciPy's sparse
    matrices could do this too, but they would drop an edge of length 0.
    """
    pairs = starts.astype(np.int64) * N + ends
    order = np.lexsort((lengths, pairs))
    kept = order[np.diff(pairs[order], prepend=-1) > 0]
    return np.searchsorted(starts[kept], np.arange(N + 1)), ends[kept], lengths[kept].astype(float)


@njit(cache=True, nogil=True)
def _paths_from(sources: Array, first_edges: Array, ends: Array, lengths: Array) -> Array:
    """Return a row for each point, with the lengths of the shortest paths from each source to that point."""
    N, n_sources = len(first_edges) - 1, len(sources)
    paths, has_changed = np.full((N, n_sources), np.inf), np.zeros(N, np.bool_)
    for column, source in enumerate(sources):
        paths[source, column], has_changed[source] = 0, True
    visiting_order = np.arange(N)
    while has_changed.any():
        for point in visiting_order:
            if not has_changed[point]:
                continue
            has_changed[point], to_point = False, paths[point].copy()
            for edge in range(first_edges[point], first_edges[point + 1]):
                to_end, length, is_shorter = paths[ends[edge]], lengths[edge], False
                for column in range(n_sources):
                    old, new = to_end[column], to_point[column] + length
                    is_shorter |= new < old
                    to_end[column] = new if new < old else old
                has_changed[ends[edge]] |= is_shorter
        visiting_order = visiting_order[::-1].copy()
    return paths
