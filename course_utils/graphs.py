"""The kNN graph of Isomap and Laplacian eigenmaps has no arrows: i and j are linked if either chose the other."""

from scipy.sparse.csgraph import connected_components

from ._input import Array, check_whole
from .distances import Data
from .neighbors import SplitGraphError, graph, nearest_neighbors, search_others, smallest_joining_k

USUAL_K = 12
MAX_LINKS = 2_000_000


def pieces(neighbors: Array) -> Array:
    """Number the connected components, from 0."""
    return connected_components(graph(neighbors), directed=False)[1]


def is_in_pieces(neighbors: Array) -> bool:
    """Is there more than one?"""
    return bool(pieces(neighbors).any())


class DisconnectedGraphError(SplitGraphError):
    """No path leads from one piece of the graph to another, so nothing says where they should lie."""

    groups_of = staticmethod(pieces)
    harm = "pieces (sizes {sizes}), with no path between them"


def connected_neighbors(data: Data, n_neighbors: int | None) -> tuple[Array, Array]:
    """The K nearest to each row, and their squared distances. A split graph is refused, unless K is ours to raise."""
    largest_k = min(len(data.points) - 1, MAX_LINKS // len(data.points))
    K = min(USUAL_K, largest_k) if n_neighbors is None else n_neighbors
    check_whole("n_neighbors", K, 1, largest_k, f" (K < N and N x K <= {MAX_LINKS:,})")
    neighbors, squared = search_others(data, K)
    if not is_in_pieces(neighbors):
        return neighbors, squared
    joining_k = smallest_joining_k(lambda k: nearest_neighbors(data, k), K, largest_k, is_in_pieces)
    split = DisconnectedGraphError(data.first_rows[neighbors][data.copy_of], joining_k)
    if n_neighbors is not None or joining_k is None:
        raise split
    print(f"{split.cause} So K was raised to {joining_k}, the smallest that joins them.")
    return search_others(data, joining_k)
