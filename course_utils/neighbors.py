"""Nearest neighbours, and the directed graph that they form. `distances` describes the metrics."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ._input import Array, InputError, Table, check_whole
from .distances import WITH_KL, every_row
from .distances import distance_blocks as distance_blocks
from .distances import kl_divergences as kl_divergences
from .distances import squared_distances as squared_distances


def nearest_neighbors(X: Table, n_neighbors: int, *, metric: str = "euclidean") -> Array:
    """N x K: row i lists the K points nearest to point i, nearest first, never i itself.

    Of rows that tie, the earlier comes first.
    """
    return search_others(X, n_neighbors, metric)[0]


def search(points: Table, X: Table, k: int, metric: str = "euclidean") -> tuple[Array, Array]:
    """For each point, the k nearest rows of X, nearest first, and their squared distances (or 1 - cos, or KL)."""
    data = every_row(X, metric, WITH_KL)
    check_whole("k", k, 1, len(data.points))
    return data.nearest(data.new_points(points), k)


def search_others(X: Table, k: int, metric: str = "euclidean") -> tuple[Array, Array]:
    """Like `search` within X, but no point is its own neighbour, even if it has copies."""
    data = every_row(X, metric, WITH_KL)
    check_whole("n_neighbors", k, 1, len(data.points) - 1)
    nearest, distances = data.nearest(data.points, k + 1)
    is_other = nearest != np.arange(len(nearest))[:, None]
    is_other[is_other.all(axis=1), -1] = False  # copies crowded the point out of its own list
    return nearest[is_other].reshape(-1, k), distances[is_other].reshape(-1, k)


def graph(neighbors: Array, values: Array | None = None, n_columns: int | None = None) -> sparse.csr_array:
    """Scatter N x K values (ones by default) into the sparse matrix with entries [i, neighbors[i]]."""
    N, K = neighbors.shape
    entries = np.ones(N * K) if values is None else values.flatten()
    columns, starts = neighbors.astype(np.int32).ravel(), K * np.arange(N + 1, dtype=np.int32)
    return sparse.csr_array((entries, columns, starts), (N, n_columns or N))


def closed_groups(neighbors: Array) -> Array:
    """Number the groups that no arrow i -> neighbour leaves, from 0. A point between groups gets -1.

    LLE's matrix M has one zero eigenvalue for each such group. Ignoring the arrows' direction
    would miss two groups that are joined only by a point between them.
    """
    cores = _cores(neighbors)
    # Pass back along the arrows the lowest and the highest number of a core that each point leads to.
    # When nothing changes any more, a point where the two are equal leads to one core only.
    lowest, highest = np.where(cores < 0, len(cores), cores), cores
    while True:
        reached = lowest[neighbors].min(axis=1), highest[neighbors].max(axis=1)
        if (reached[0] == lowest).all() and (reached[1] == highest).all():
            return np.where(lowest == highest, lowest, -1)
        lowest, highest = reached


def count_closed_groups(neighbors: Array) -> int:
    """The number of closed groups: at least 1."""
    return int(_cores(neighbors).max()) + 1


def is_split(neighbors: Array) -> bool:
    """Does the graph have more than one closed group?"""
    return count_closed_groups(neighbors) > 1


def _cores(neighbors: Array) -> Array:
    """Number the sets of points that all lead to each other and nowhere else; other points get -1."""
    _, component = connected_components(graph(neighbors), connection="strong")
    has_exit = (component[neighbors] != component[:, None]).any(axis=1)
    is_closed = ~np.isin(component, component[has_exit])
    cores = np.full(len(neighbors), -1)
    cores[is_closed] = np.unique(component[is_closed], return_inverse=True)[1]
    return cores


def smallest_joining_k(
    find: Callable[[int], Array], split_k: int, largest_k: int, is_split: Callable[[Array], bool] = is_split
) -> int | None:
    """The smallest K above `split_k` at which `find(K)` is not split, if there is one."""
    while split_k < largest_k:
        longer = find(min(2 * split_k, largest_k))
        if not is_split(longer):  # more arrows never split a graph, so bisect
            ks = range(longer.shape[1])
            return bisect_left(ks, True, lo=split_k + 1, key=lambda k: not is_split(longer[:, :k]))  # noqa: B023
        split_k = longer.shape[1]
    return None


class SplitGraphError(InputError):
    """LLE has no map to give: nothing ties the closed groups of the graph to each other."""

    groups_of = staticmethod(closed_groups)
    harm = "closed groups (sizes {sizes}), and LLE would collapse each to a point"

    def __init__(self, neighbors: Array, joining_k: int | None) -> None:
        super().__init__(neighbors, joining_k)
        self.neighbors = neighbors  #: N x K
        self.groups = self.groups_of(neighbors)  #: each point's closed group, or -1
        self.joining_k = joining_k  #: the smallest K that works, if any is allowed

    @property
    def cause(self) -> str:
        """What happened, without the way out."""
        sizes = sorted(np.bincount(self.groups[self.groups >= 0]).tolist(), reverse=True)
        listed = ", ".join(map(str, sizes[:8])) + (", ..." if len(sizes) > 8 else "")
        K = self.neighbors.shape[1]
        return (
            f"With K = {K} the neighbour graph is split into {len(sizes)} {self.harm.format(sizes=listed)}."
        )

    def __str__(self) -> str:
        larger_k = (
            f"The smallest K that works is {self.joining_k}" if self.joining_k else "No allowed K works"
        )
        return f"{self.cause} {larger_k}. You can also map each group alone, or use t-SNE."
