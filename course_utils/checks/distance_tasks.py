"""Practice tasks on MDS, Isomap and Laplacian eigenmaps (assignment 11)."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from .. import eigenmaps, isomap, mds, pca
from .._input import Array
from ..neighbors import graph, nearest_neighbors
from .task import Symptom, Task, like, ours, same_directions, sample, times

SCIPY_GRAPHS = r"scipy\.sparse\.csgraph\..*"


def _classical_mds(distances: Array, d: int) -> Array:
    return mds.fit(distances, d, metric="precomputed").embedding


def _distance_inputs() -> list[tuple[Any, ...]]:
    """Return the inputs. The last one holds the distances between stops on a ring road.

    Those distances give a negative eigenvalue that is larger, in absolute value, than the third positive one.
    """
    few, more = sample(5, 3), sample(9, 4, 1)
    stops = np.array([0, 9, 21, 30, 44, 52, 66, 75, 89])
    apart = abs(stops[:, None] - stops).astype(float)
    return [(cdist(few, few), 2), (cdist(more, more, "cityblock"), 1), (np.minimum(apart, 100 - apart), 3)]


def _axes(
    distances: Array,
    d: int,
    *,
    power: int = 2,
    scale: float = 0.5,
    by_absolute_value: bool = False,
    step: int = 1,
) -> Array:
    """Return classical MDS of `distances**power`, with each eigenvector multiplied by its `eigenvalue**scale`."""
    values, vectors = np.linalg.eigh(mds.double_center(distances**power))
    top = np.argsort(-abs(values) if by_absolute_value else -values)[:d][::step]
    return vectors[:, top] * abs(values[top]) ** scale


def _axes_from_elementwise_products(distances: Array, d: int) -> Array:
    """Return classical MDS with `H * S * H` in place of the matrix product."""
    H = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-H * distances**2 * H / 2)
    return (vectors * np.sqrt(abs(values)))[:, ::-1][:, :d]


def _shortest_paths(lengths: Array) -> Array:
    return dijkstra(lengths)


def _graph_inputs() -> list[tuple[Any, ...]]:
    """Return graphs that join the points in a shuffled chain. Each also has one edge that is longer than a detour."""
    inputs = []
    for n_points in 5, 7, 12:
        rng = np.random.default_rng(n_points)
        order, lengths = rng.permutation(n_points), np.full((n_points, n_points), np.inf)
        lengths[order[:-1], order[1:]] = rng.integers(2, 9, n_points - 1)
        lengths[order[0], order[2]] = 20
        np.fill_diagonal(lengths, 0)
        inputs.append((np.minimum(lengths, lengths.T),))
    return inputs


def _paths_of_two_edges(lengths: Array) -> Array:
    return (lengths[:, :, None] + lengths).min(axis=1)


def _paths_with_loops_in_wrong_order(lengths: Array) -> Array:
    """Run the Floyd-Warshall algorithm with the loop over the intermediate points innermost, which is wrong."""
    paths = lengths.copy()
    for i, j in product(range(len(paths)), repeat=2):
        paths[i, j] = (paths[i] + paths[:, j]).min()
    return paths


def _graph_laplacian(neighbors: Array) -> Array:
    return eigenmaps.laplacian(eigenmaps.adjacency(neighbors)).toarray()


def _laplacian_with_vector_of_degrees(neighbors: Array) -> Array:
    """Subtract W from the vector of degrees, which NumPy broadcasts to every row."""
    W = eigenmaps.adjacency(neighbors).toarray()
    return W.sum(axis=1) - W


def _laplacian_of(weights: Callable[[Array], Array], axis: int = 1) -> Symptom:
    """Return the symptom that the result is the Laplacian of `weights(chosen)`. `chosen[i, j]` is 1 if i chose j."""

    def wrong(neighbors: Array) -> Array:
        W = weights(graph(neighbors).toarray())
        return np.diag(W.sum(axis=axis)) - W

    return like(wrong)


TASKS = {
    "classical_mds": Task(
        _classical_mds,
        _distance_inputs,
        "an N x d embedding",
        {
            "The distances are not squared. Only a squared distance can be expanded into dot products.": [
                like(_axes, power=1)
            ],
            "The embedding has the right form, but it is √2 times too large, as if B were doubled. How many "
            "times does the dot product appear in a squared distance?": [times(np.sqrt(2))],
            "These are unit eigenvectors, so the embedding has lost the units of the distances. Give each axis "
            "the length that makes Y Yᵀ match B.": [like(_axes, scale=0)],
            "Each axis has its eigenvalue as its length. Multiply each eigenvector by the square root of its "
            "eigenvalue instead, so that Y Yᵀ matches B.": [like(_axes, scale=1)],
            "H and S are multiplied entry by entry. Use @ for a matrix product, and not *.": [
                like(_axes_from_elementwise_products)
            ],
            "These are the right axes, in reverse order. The largest eigenvalue comes first.": [
                like(_axes, step=-1)
            ],
            "An axis comes from a negative eigenvalue. Sorting by size, as an SVD does, loses the signs: "
            "only a positive eigenvalue can give coordinates.": [like(_axes, by_absolute_value=True)],
        },
        r"sklearn\.(manifold|decomposition)\..*|" + ours(mds.fit, mds.double_center, mds.embed, pca.fit),
        same_directions,
    ),
    "shortest_paths": Task(
        _shortest_paths,
        _graph_inputs,
        "N x N lengths of paths",
        {
            "These paths have at most two edges. Each improvement must use the shortest paths found so far, and "
            "not only the original edges.": [like(_paths_of_two_edges)],
            "Each pair is finished before the paths that it needs are known. Check the order of your loops: "
            "every pair should try one intermediate point before any pair tries the next.": [
                like(_paths_with_loops_in_wrong_order)
            ],
            "These numbers count the edges on each path. Add up the lengths of the edges instead.": [
                like(dijkstra, unweighted=True)
            ],
            "A pair with a direct edge always keeps the length of that edge. In this graph, a detour can be "
            "shorter.": [like(lambda lengths: np.where(np.isfinite(lengths), lengths, dijkstra(lengths)))],
        },
        SCIPY_GRAPHS + "|" + ours(isomap.geodesic_distances, isomap.fit),
    ),
    "graph_laplacian": Task(
        _graph_laplacian,
        lambda: [(np.array([[1], [0], [1], [2]]),), (nearest_neighbors(sample(9, 3), 3),)],
        "N x N",
        {
            "The weights are not symmetric. An edge has the same weight at both of its ends, whichever end "
            "chose the other.": [
                _laplacian_of(weights, axis) for weights in (np.array, np.transpose) for axis in (0, 1)
            ],
            "An edge that only one of its ends chose has the weight 1. It should have half the weight of an "
            "edge that both ends chose.": [_laplacian_of(lambda chosen: np.maximum(chosen, chosen.T))],
            "Only mutual neighbours are joined. An edge that only one of its ends chose should have the weight "
            "1/2.": [_laplacian_of(lambda chosen: chosen * chosen.T)],
            "Every entry is twice what it should be. An edge that both ends chose should have the weight 1.": [
                times(2)
            ],
            "The sign is reversed, so every cost would be negative. The degrees on the diagonal should be "
            "positive.": [times(-1)],
            "The degrees appear outside the diagonal too. Use np.diag to turn the vector of degrees into the "
            "diagonal matrix D.": [like(_laplacian_with_vector_of_degrees)],
            "The diagonal holds K for every point. A point's degree also depends on how many points chose it. "
            "Each row of L must sum to 0.": [
                like(lambda lists: lists.shape[1] * np.eye(len(lists)) - eigenmaps.adjacency(lists).toarray())
            ],
        },
        SCIPY_GRAPHS + "|" + ours(eigenmaps.adjacency, eigenmaps.laplacian, eigenmaps.fit),
    ),
}
