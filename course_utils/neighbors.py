"""Nearest neighbours, and the directed graph that they form. `distances` describes the metrics."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ._fast.search import MAX_COLUMNS_FOR_A_TREE
from ._input import Array, InputError, Table, check_size, check_whole
from .distances import Points, every_row

MAX_SIZES_LISTED = 8  # in the message about a split graph
MAX_NEIGHBORS_FOUND = 100_000_000  # N x K
MAX_PAIRS_COMPARED = 200_000**2


def nearest_neighbors(X: Table, n_neighbors: int, *, metric: str | None = None) -> Array:
    """Return an N x K array whose row i lists the K points nearest to point i, nearest first.

    A point is never its own neighbour. If two rows are equally near, the earlier row comes first.
    """
    return search_others(X, n_neighbors, metric)[0]


def search_others(X: Table, k: int, metric: str | None = None) -> tuple[Array, Array]:
    """Like `nearest_neighbors`, but also return the squared distances (or 1 - cos, or the KL divergences)."""
    data = every_row(X, metric, allow_asymmetric=True)
    check_whole("n_neighbors", k, 1, len(data.points) - 1)
    check_search_size(len(data.points), data.points, k)
    if data is not X:  # a table that was prepared earlier has had its warning
        data.warn_about_isolated_rows()
    return data.points.nearest_others(k)


def search(points: Table, X: Table, k: int, metric: str | None = None) -> tuple[Array, Array]:
    """Like `search_others`, but find the k nearest rows of X for each row of another table, `points`."""
    data = every_row(X, metric, allow_asymmetric=True)
    check_whole("k", k, 1, len(data.points))
    queries = data.prepare_new_rows(points)
    check_search_size(len(queries), data.points, k)
    return data.points.nearest(queries, k)


def check_search_size(n_queries: int, points: Points, k: int) -> None:
    """Refuse a search whose result would fill the memory, or that would take many minutes."""
    what = "A search for neighbours"
    check_size(what, n_queries * k, MAX_NEIGHBORS_FOUND, "Ask for fewer neighbours.", "neighbours (N x K)")
    if points.rows.shape[1] > MAX_COLUMNS_FOR_A_TREE:  # the search then compares every pair
        advice = "Use a random sample of the rows."
        check_size(what, n_queries * len(points), MAX_PAIRS_COMPARED, advice, "pairs of rows")


def graph(neighbors: Array, values: Array | None = None, n_columns: int | None = None) -> sparse.csr_array:
    """Return the sparse matrix whose entry [i, neighbors[i, k]] is values[i, k], or 1 if there are no values."""
    N, K = neighbors.shape
    entries = np.ones(N * K) if values is None else values.flatten()
    columns, row_starts = neighbors.astype(np.int32).ravel(), K * np.arange(N + 1, dtype=np.int32)
    return sparse.csr_array((entries, columns, row_starts), (N, n_columns or N))


def closed_groups(neighbors: Array) -> Array:
    """Number the closed groups from 0, and return each point's number. A point between groups gets -1.

    Draw a directed edge from each point to each of its neighbours. A group is closed if no edge leaves it.
    LLE's matrix M has one zero eigenvalue for each closed group. The directions matter: two groups are
    both closed if all that joins them is a point that has neighbours in both.
    """
    component = _closed_components(neighbors)
    # For each point, find the lowest and the highest number of a closed component that it can reach, by
    # taking them over from its neighbours until nothing changes. If they are equal, it reaches only one.
    lowest, highest = np.where(component < 0, len(component), component), component
    while True:
        new_lowest, new_highest = lowest[neighbors].min(axis=1), highest[neighbors].max(axis=1)
        if (new_lowest == lowest).all() and (new_highest == highest).all():
            return np.where(lowest == highest, lowest, -1)
        lowest, highest = new_lowest, new_highest


def count_closed_groups(neighbors: Array) -> int:
    """Return the number of closed groups, which is at least 1."""
    return int(_closed_components(neighbors).max()) + 1


def is_split(neighbors: Array) -> bool:
    """Return True if the graph has more than one closed group."""
    return count_closed_groups(neighbors) > 1


def _closed_components(neighbors: Array) -> Array:
    """Number the strongly connected components that no edge leaves. Points in the others get -1."""
    _, component = connected_components(graph(neighbors), connection="strong")
    has_exit = (component[neighbors] != component[:, None]).any(axis=1)
    is_closed = ~np.isin(component, component[has_exit])
    numbers = np.full(len(neighbors), -1)
    numbers[is_closed] = np.unique(component[is_closed], return_inverse=True)[1]
    return numbers


class SplitGraphError(InputError):
    """LLE cannot make a map, because nothing ties the closed groups of the graph to each other."""

    find_groups = staticmethod(closed_groups)
    description = "closed groups (sizes {sizes}), and LLE would collapse each group to a point"

    def __init__(self, neighbors: Array, joining_k: int | None) -> None:
        super().__init__(neighbors, joining_k)
        self.neighbors = neighbors  #: N x K
        self.groups = self.find_groups(neighbors)  #: each point's group, or -1 if it lies between groups
        self.joining_k = joining_k  #: the smallest K that joins the groups, or None if no allowed K does

    @property
    def cause(self) -> str:
        """The first sentence of the message, which says how the graph is split."""
        sizes = sorted(np.bincount(self.groups[self.groups >= 0]).tolist(), reverse=True)
        listed = ", ".join(map(str, sizes[:MAX_SIZES_LISTED]))
        if len(sizes) > MAX_SIZES_LISTED:
            listed += ", ..."
        K, groups = self.neighbors.shape[1], self.description.format(sizes=listed)
        return f"With K = {K} the neighbour graph is split into {len(sizes)} {groups}."

    def __str__(self) -> str:
        if self.joining_k is None:
            return f"{self.cause} No allowed K works, so map each group alone or use t-SNE."
        return (
            f"{self.cause} The smallest K that works is {self.joining_k}, "
            "or you can map each group alone or use t-SNE."
        )
