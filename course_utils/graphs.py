"""Choose K so that the kNN graph is connected. LLE, Isomap and Laplacian eigenmaps all need that.

If the graph is split into groups, nothing says where one group should lie relative to another.
"""

from bisect import bisect_left
from collections.abc import Callable

from scipy.sparse.csgraph import connected_components

from ._input import Array, check_whole, warn
from .distances import PreparedData
from .neighbors import SplitGraphError, graph, is_split

DEFAULT_K = 12
MAX_EDGES = 2_000_000  # N x K


def connected_neighbors(
    data: PreparedData, n_neighbors: int | None, *, smallest_k: int = 1, directed: bool = False
) -> tuple[Array, Array]:
    """Return each point's K nearest neighbours and their squared distances, in a graph that is not split.

    :param n_neighbors: K. If it splits the graph, `SplitGraphError` is raised. None means that we choose
        K: we start with 12, and if that splits the graph we take the smallest K that does not, and warn.
    :param smallest_k: the smallest K that the method can work with.
    :param directed: False for Isomap and Laplacian eigenmaps. An edge can then be followed both ways, and
        the graph must be connected. True for LLE, whose graph must have exactly one closed group (see
        `neighbors.closed_groups`).
    """
    points, max_k = data.points, largest_k(len(data.points))
    K = min(max(DEFAULT_K, smallest_k), max_k) if n_neighbors is None else n_neighbors
    check_k(K, len(points), smallest_k)
    splits, error_type = (
        (is_split, SplitGraphError) if directed else (is_disconnected, DisconnectedGraphError)
    )

    neighbors, squared_distances = points.nearest_others(K)
    if not splits(neighbors):
        return neighbors, squared_distances

    joining_k = smallest_joining_k(lambda k: points.nearest_others(k)[0], K, max_k, splits)
    error = error_type(data.copies.expand_neighbors(neighbors), joining_k)
    if n_neighbors is not None or joining_k is None:
        raise error
    warn(f"{error.cause} So K was raised to {joining_k}, the smallest value that joins them.")
    return points.nearest_others(joining_k)


def smallest_joining_k(
    find_neighbors: Callable[[int], Array], split_k: int, max_k: int, splits: Callable[[Array], bool]
) -> int | None:
    """Return the smallest K above `split_k` whose graph is not split, or None if `max_k` is not enough.

    More edges never split a graph. So double K until the graph is joined, and then use bisection.
    """
    while split_k < max_k:
        neighbors = find_neighbors(min(2 * split_k, max_k))
        if not splits(neighbors):
            break
        split_k = neighbors.shape[1]
    else:
        return None
    candidates = range(neighbors.shape[1])
    return bisect_left(candidates, True, lo=split_k + 1, key=lambda k: not splits(neighbors[:, :k]))


def largest_k(n_points: int) -> int:
    """A point has only N - 1 possible neighbours, and memory limits the number of edges."""
    return min(n_points - 1, MAX_EDGES // n_points)


def check_k(K: int, n_points: int, smallest_k: int = 1) -> None:
    """Refuse a K that is too small for the method, or too large for the number of points."""
    reasons = ["more than n_components"] if smallest_k > 1 else []
    if largest_k(n_points) == n_points - 1:
        reasons.append(f"less than the number of points, {n_points}")
    else:
        reasons.append(f"such that N x K is at most {MAX_EDGES:,}")
    check_whole("n_neighbors", K, smallest_k, largest_k(n_points), f" ({' and '.join(reasons)})")


def component_labels(neighbors: Array) -> Array:
    """For each point, return the label (0, 1, 2, ...) of its connected component in the undirected graph."""
    return connected_components(graph(neighbors), directed=False)[1]


def is_disconnected(neighbors: Array) -> bool:
    """Return True if the undirected graph has more than one connected component."""
    return bool(component_labels(neighbors).any())


class DisconnectedGraphError(SplitGraphError):
    """There is no map, because no path leads from one connected component of the graph to another."""

    find_groups = staticmethod(component_labels)
    description = "connected components (sizes {sizes}), with no path between them"
