"""The practice functions of assignment 11."""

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
    """The last are the distances round a ring road. One negative eigenvalue outweighs the third positive."""
    few, more = sample(5, 3), sample(9, 4, 1)
    stops = np.array([0, 9, 21, 30, 44, 52, 66, 75, 89])
    apart = abs(stops[:, None] - stops).astype(float)
    return [(cdist(few, few), 2), (cdist(more, more, "cityblock"), 1), (np.minimum(apart, 100 - apart), 3)]


def _axes(
    distances: Array, d: int, *, power: int = 2, scale: float = 0.5, by_size: bool = False, step: int = 1
) -> Array:
    """Classical MDS of `distances**power`, with each eigenvector times its eigenvalue to the `scale`."""
    values, vectors = np.linalg.eigh(mds.double_center(distances**power))
    top = np.argsort(-abs(values) if by_size else -values)[:d][::step]
    return vectors[:, top] * abs(values[top]) ** scale


def _shortest_paths(lengths: Array) -> Array:
    return dijkstra(lengths)


def _graph_inputs() -> list[tuple[Any, ...]]:
    """Chains through the points in a shuffled order, each with a long link that is not worth taking."""
    inputs = []
    for n_points in 5, 7, 12:
        rng = np.random.default_rng(n_points)
        order, lengths = rng.permutation(n_points), np.full((n_points, n_points), np.inf)
        lengths[order[:-1], order[1:]] = rng.integers(2, 9, n_points - 1)
        lengths[order[0], order[2]] = 20
        np.fill_diagonal(lengths, 0)
        inputs.append((np.minimum(lengths, lengths.T),))
    return inputs


def _one_stop(lengths: Array) -> Array:
    return (lengths[:, :, None] + lengths).min(axis=1)


def _stops_innermost(lengths: Array) -> Array:
    paths = lengths.copy()
    for i, j in product(range(len(paths)), repeat=2):
        paths[i, j] = (paths[i] + paths[:, j]).min()
    return paths


def _graph_laplacian(neighbors: Array) -> Array:
    return eigenmaps.laplacian(eigenmaps.adjacency(neighbors)).toarray()


def _laplacian_of(weights: Callable[[Array], Array], axis: int = 1) -> Symptom:
    """The result is the Laplacian of `weights(chosen)`, where `chosen[i, j]` is 1 if i chose j."""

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
            "The distances are not squared. Only a squared distance multiplies out into dot products.": [
                like(_axes, power=1)
            ],
            "The shape is right, but √2 times too large, as if B were doubled. How many times does the dot "
            "product appear in a squared distance?": [times(np.sqrt(2))],
            "These are unit eigenvectors, so the embedding has lost the units of the distances. Give each axis "
            "the length that makes Y Yᵀ match B.": [like(_axes, scale=0)],
            "Each axis has its eigenvalue as its length. Y Yᵀ would then hold that eigenvalue squared.": [
                like(_axes, scale=1)
            ],
            "These are the right axes, in reverse order. The largest eigenvalue comes first.": [
                like(_axes, step=-1)
            ],
            "An axis comes from a negative eigenvalue. Sorting by size, as an SVD does, loses the signs: "
            "only a positive eigenvalue can give coordinates.": [like(_axes, by_size=True)],
        },
        r"sklearn\.(manifold|decomposition)\..*|" + ours(mds.fit, mds.double_center, mds.embed, pca.fit),
        same_directions,
    ),
    "shortest_paths": Task(
        _shortest_paths,
        _graph_inputs,
        "N x N lengths of paths",
        {
            "These paths have at most two links. Each improvement must build on the paths found so far, "
            "and not on the links alone.": [like(_one_stop)],
            "Each pair is settled once and for all, before the paths that it needs are known. Let every pair "
            "try one stop before any pair tries the next.": [like(_stops_innermost)],
            "These count the links on a path. Add up their lengths.": [like(dijkstra, unweighted=True)],
            "A pair with a direct link always keeps that link's length. Here a detour can be shorter.": [
                like(lambda lengths: np.where(np.isfinite(lengths), lengths, dijkstra(lengths)))
            ],
        },
        SCIPY_GRAPHS + "|" + ours(isomap.geodesic_distances, isomap.fit),
    ),
    "graph_laplacian": Task(
        _graph_laplacian,
        lambda: [(np.array([[1], [0], [1], [2]]),), (nearest_neighbors(sample(9, 3), 3),)],
        "N x N",
        {
            "The weights are not symmetric. A link belongs to both of its ends, whichever chose it.": [
                _laplacian_of(weights, axis) for weights in (np.array, np.transpose) for axis in (0, 1)
            ],
            "A choice that is not returned has the weight 1. It should count half as much as a mutual one.": [
                _laplacian_of(lambda chosen: np.maximum(chosen, chosen.T))
            ],
            "Only mutual choices are linked. A choice that is not returned still has the weight 1/2.": [
                _laplacian_of(lambda chosen: chosen * chosen.T)
            ],
            "Every entry is twice too large. A mutual link should have the weight 1.": [times(2)],
            "The sign is reversed, so every cost would be negative. The degrees are the positive part.": [
                times(-1)
            ],
            "The diagonal holds K for everyone. A degree also depends on who chose the point: each row of L "
            "must sum to 0.": [
                like(lambda lists: lists.shape[1] * np.eye(len(lists)) - eigenmaps.adjacency(lists).toarray())
            ],
        },
        SCIPY_GRAPHS + "|" + ours(eigenmaps.adjacency, eigenmaps.laplacian, eigenmaps.fit),
    ),
}
