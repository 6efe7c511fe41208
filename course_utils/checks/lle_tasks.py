"""Practice tasks on LLE, maps of taste and neighbour graphs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import lle, quality
from .._input import Array
from ..distances import Points, kl_divergences, squared_distances
from ..neighbors import graph, nearest_neighbors, search, search_others
from .task import Attempt, Symptom, Task, close, like, ours, same_directions, sample, times, unit_sums

LIBRARY_LLE = r"sklearn\.manifold\..*|" + ours(lle.fit, lle.fit_matlab, lle.embed, lle.LLEResult.transform)
COUNTS = np.array([[0, 3, 9, 1], [5, 0, 0, 2], [20, 7, 1, 0]])


def _nearest_neighbors(X: Array, k: int) -> Array:
    return nearest_neighbors(X, k)


def _same_indices(got: Array, expected: Array) -> bool:
    return got.dtype.kind in "iu" and np.array_equal(np.sort(got), np.sort(expected))


def _ranked(X: Array, k: int, first: int, extra: int = 0, sign: int = 1) -> Array:
    """Sort the points by `sign` times their distance, and return k + `extra` of them, starting at place `first`."""
    return np.argsort(sign * squared_distances(X))[:, first : first + k + extra]


def _are_distances(first: int, power: float) -> Symptom:
    """Return the symptom that the result holds the sorted squared distances, to this power, instead of row numbers."""
    return lambda a: close(
        np.sort(a.got), np.sort(squared_distances(a.args[0]))[:, first : first + a.args[1]] ** power
    )


def _reconstruction_weights(X: Array, neighbors: Array, reg: float) -> Array:
    return lle.reconstruction_weights(X, neighbors, reg)


def _weight_inputs() -> list[tuple[Any, ...]]:
    settings = [(sample(5, 3), 2, 0.01), (sample(8, 4, 1), 3, 0.001), (10 * sample(9, 3, 2), 6, 0.001)]
    return [(X, nearest_neighbors(X, k), reg) for X, k, reg in settings]


def _weights_with(
    X: Array, neighbors: Array, reg: float, ridge: Callable[[float, Array], Any], centered: bool = True
) -> Array:
    """Return the weights that result from adding `ridge(reg, trace)` to the diagonal of each Gram matrix."""
    grams = lle.local_grams(X if centered else 0 * X, X[neighbors])
    ridges = np.reshape(ridge(reg, np.trace(grams, axis1=1, axis2=2)), (-1, 1, 1))
    return unit_sums(np.linalg.inv(grams + ridges * np.eye(neighbors.shape[1])).sum(axis=2))


def _has_no_ridge(a: Attempt) -> bool:
    X, neighbors, reg = a.args
    if neighbors.shape[1] <= X.shape[1]:
        return close(a.got, _weights_with(X, neighbors, reg, lambda *_: 0))
    # Here the Gram matrix is singular. Without a ridge, a solver either raises an error or returns arbitrary weights.
    return isinstance(a.error, np.linalg.LinAlgError) or not close(a.got, a.expected)


def _embedding_from_weights(neighbors: Array, weights: Array, d: int) -> Array:
    return lle.embed(neighbors, weights, d)[0]


def _embedding_inputs() -> list[tuple[Any, ...]]:
    tables = [(sample(6, 3, 1), 3, 2), (sample(9, 4), 4, 1), (sample(14, 5, 2), 7, 3)]
    graphs = [(X, nearest_neighbors(X, k), d) for X, k, d in tables]
    return [(nearest, lle.reconstruction_weights(X, nearest, 0.1), d) for X, nearest, d in graphs]


def _same_map(got: Array, expected: Array) -> bool:
    """Return True if the axes are right. They may have length 1, as in the listing, or √N, as in Roweis and Saul."""
    return same_directions(got, expected) or same_directions(got / np.sqrt(len(expected)), expected)


def _eigenvectors(columns: Callable[[int], slice], transposed: bool = False) -> Symptom:
    """Return the symptom that the result is the slice `columns(d)` of M's eigenvectors, smallest eigenvalue first.

    If `transposed` is True, M is wrongly computed as (I - W)(I - W)^T.
    """

    def wrong(neighbors: Array, weights: Array, d: int) -> Array:
        residual = np.eye(len(neighbors)) - graph(neighbors, weights).toarray()
        M = residual @ residual.T if transposed else residual.T @ residual
        return np.linalg.eigh(M)[1][:, columns(d)]

    return like(wrong)


def _in_degrees(neighbors: Array) -> Array:
    return np.bincount(neighbors.ravel(), minlength=len(neighbors))


def _neighbors_kept(X: Array, Y: Array, k: int) -> float:
    return quality.neighbors_kept(X, Y, k)


def _lle_transform(X_train: Array, Y_train: Array, X_new: Array, k: int, reg: float) -> Array:
    return _place_new_points(X_train, Y_train, X_new, search(X_new, X_train, k)[0], reg)


def _place_new_points(X: Array, Y: Array, new: Array, nearest: Array, reg: float) -> Array:
    return np.einsum("nk,nkd->nd", lle.reconstruction_weights(X, nearest, reg, points=new), Y[nearest])


TASKS = {
    "nearest_neighbors": Task(
        _nearest_neighbors,
        lambda: [(sample(6, 3), 2), (sample(9, 4, 1), 1), (sample(30, 5, 2), 6)],
        "N x k row numbers",
        {
            "These are distances, or their squares. The next step needs to know which points the neighbours "
            "are, so return their row numbers.": [
                _are_distances(first, power) for first in (0, 1) for power in (0.5, 1)
            ],
            "Each point has itself as a neighbour. A point is always nearest to itself, at distance 0, and it "
            "would reconstruct itself perfectly. Leave it out.": [
                like(_ranked, first=0, extra=extra) for extra in (0, 1)
            ],
            "These come from the farthest points. Which end of the sorted distances holds the small ones?": [
                like(_ranked, first=first, sign=-1) for first in (0, 1)
            ],
            "The points are right, but their row numbers are floats, which cannot index an array. Make them "
            "integers.": [
                lambda a: a.got.dtype.kind == "f" and np.array_equal(np.sort(a.got), np.sort(a.expected))
            ],
        },
        r"sklearn\.neighbors\..*|scipy\.spatial\._kdtree\.KDTree\.query|"
        + ours(nearest_neighbors, search, search_others, Points.nearest),
        _same_indices,
    ),
    "reconstruction_weights": Task(
        _reconstruction_weights,
        _weight_inputs,
        "N x k weights",
        {
            "The neighbours are not centred on the point, so your weights change under X + 5. The Gram "
            "matrix is made of the offsets from the point to its neighbours.": [
                like(_weights_with, ridge=lambda reg, trace: reg * trace, centered=False)
            ],
            "There is no ridge. With more neighbours than dimensions the Gram matrix is singular: add a "
            "little to its diagonal.": [_has_no_ridge],
            "The ridge is not scaled by the trace, so its strength depends on the units of X. It should "
            "grow with the Gram matrix.": [
                like(_weights_with, ridge=lambda reg, _: reg),
                like(_weights_with, ridge=lambda *_: 1),
            ],
            "Negative weights are set to 0 or made positive. Keep them as they are. Without negative weights, a "
            "point outside the convex hull of its neighbours cannot be reconstructed.": [
                lambda a: close(unit_sums(a.got), unit_sums(a.expected.clip(0))),
                lambda a: close(unit_sums(a.got), unit_sums(abs(a.expected))),
            ],
            "The proportions are right, but the rows do not sum to 1. Solving the equation gives each point's "
            "weights only up to a factor, so rescale each row separately.": [
                lambda a: close(unit_sums(a.got), a.expected)
            ],
        },
        LIBRARY_LLE + "|" + ours(lle.reconstruction_weights, lle.solve_weights, lle.weights_from_offsets),
    ),
    "embedding_from_weights": Task(
        _embedding_from_weights,
        _embedding_inputs,
        "an N x d embedding",
        {
            "These are eigenvectors of (I - W)(I - W)ᵀ, so something is transposed. Check W and the order of "
            "the factors in M. If you use an SVD, check which singular vectors you take. The cost of an axis u "
            "is the squared length of (I - W)u. Write that as a product of matrices.": [
                _eigenvectors(lambda d: slice(1, d + 1), transposed=True)
            ],
            "The constant eigenvector is kept. Its cost is 0, but it puts every point in the same place, so "
            "skip it.": [
                _eigenvectors(lambda d: slice(d)),
                _eigenvectors(lambda d: slice(d + 1)),
            ],
            "These eigenvectors come from the end with the largest eigenvalues. Unlike in PCA, an eigenvalue "
            "here is a reconstruction error, so the smallest are best.": [
                _eigenvectors(lambda d: slice(-d, None)),
                _eigenvectors(lambda d: slice(-1, -d - 1, -1)),
                _eigenvectors(lambda d: slice(-2, -d - 2, -1)),
                _eigenvectors(lambda d: slice(-d - 1, -1)),
            ],
            "Two eigenvectors are skipped. Only the first one is constant. The second one is the best axis.": [
                _eigenvectors(lambda d: slice(2, d + 2))
            ],
            "These are the right axes, in reverse order. The axis with the smallest eigenvalue comes first.": [
                _eigenvectors(lambda d: slice(d, 0, -1))
            ],
            "The directions are right, but not their scale. Give each column length 1 (or √N).": [
                lambda a: same_directions(a.got / np.linalg.norm(a.got, axis=0), a.expected)
            ],
        },
        LIBRARY_LLE,
        _same_map,
    ),
    "smooth_counts": Task(
        lle.smooth,
        lambda: [(COUNTS,), (np.vstack([COUNTS.T, [0, 0, 0]]).astype(float),)],
        "probabilities in the shape of counts",
        {
            "Nothing is added to the counts, so a count of 0 gives a proportion of 0. The KL divergence would be "
            "infinite.": [like(unit_sums)],
            "The columns sum to 1. Rows are points: each row should be a distribution.": [
                like(lambda counts: lle.smooth(counts.T).T)
            ],
            "You divide by a total that does not count the added ones correctly. How many ones were added to "
            "each row?": [
                like(lambda c: (c + 1) / c.sum(axis=1, keepdims=True)),
                like(lambda c: (c + 1) / (c.sum(axis=1, keepdims=True) + 1)),
                like(lambda c: (c + 1) / (c.sum(axis=1, keepdims=True) + len(c))),
            ],
        },
        ours(lle.smooth),
    ),
    "kl_distances": Task(
        lambda P: kl_divergences(P, P),
        lambda: [(lle.smooth(COUNTS),), (lle.smooth(abs(sample(5, 7))),)],
        "N x N",
        {
            "The direction is reversed. The KL divergence is not symmetric. In entry [i, j], the logarithms are "
            "weighted by the probabilities in row i.": [lambda a: close(a.got, a.expected.T)],
            "The sign is wrong. Is the fraction inside the logarithm upside down, or is there an extra minus "
            "sign?": [times(-1)],
            "The result is in bits, so your logarithm has base 2. Use the natural logarithm, as the listing "
            "does.": [times(1 / np.log(2))],
            "The result is made symmetric, but the KL divergence is not symmetric. Compute each direction "
            "separately.": [
                lambda a: close(a.got, a.expected + a.expected.T),
                lambda a: close(a.got, (a.expected + a.expected.T) / 2),
                lambda a: close(a.got, np.triu(a.expected) + np.triu(a.expected).T),
                lambda a: close(a.got, np.tril(a.expected) + np.tril(a.expected).T),
            ],
        },
        r"scipy\.stats\..*\.entropy|"
        + ours(
            kl_divergences,
            lle.listing_distances,
            Points.squared_distance_blocks,
            Points.exact_squared_distances,
        ),
    ),
    "in_degrees": Task(
        _in_degrees,
        lambda: [(np.array([[1, 2], [0, 2], [1, 0], [1, 2]]),), (nearest_neighbors(sample(12, 6), 3),)],
        "one count per point",
        {
            "These are out-degrees, which equal K for every point. Count the directed edges that arrive at each "
            "point.": [like(lambda lists: np.full(len(lists), lists.shape[1]))],
            "The points that nobody chose as a neighbour are missing. They have an in-degree too, which is 0.": [
                like(lambda lists: np.bincount(lists.ravel())),
                like(lambda lists: np.unique(lists, return_counts=True)[1]),
            ],
        },
        "",
    ),
    "neighbors_kept": Task(
        _neighbors_kept,
        lambda: [(sample(7, 4), sample(7, 4)[:, 1:3], 3), (sample(20, 5, 1), sample(20, 5, 1)[:, :2], 4)],
        "one number from 0 to 1",
        {
            "The two lists of neighbours are compared place by place. A neighbour should count if it is "
            "anywhere in the other list.": [
                like(lambda X, Y, k: (nearest_neighbors(X, k) == nearest_neighbors(Y, k)).mean())
            ],
            "Each point counts itself as a neighbour, which makes the kNN recall too high.": [
                like(lambda X, Y, k: (_neighbors_kept(X, Y, k - 1) * (k - 1) + 1) / k)
            ],
            "This is a number of neighbours. Turn it into a proportion of the k neighbours.": [
                lambda a: close(a.got / a.args[2], a.expected)
            ],
        },
        ours(quality.neighbors_kept, quality.neighbor_ranks, quality.scorer),
    ),
    "lle_transform": Task(
        _lle_transform,
        lambda: [
            (sample(n, 3), sample(n, 2, 1), sample(m, 3, 2), k, 0.01) for n, m, k in [(5, 1, 2), (12, 4, 5)]
        ],
        "a row of the embedding per new point",
        {
            "The nearest training point is skipped. A new point is not one of the training rows, so it cannot "
            "be its own neighbour, and no point should be left out.": [
                like(
                    lambda X, Y, new, k, reg: _place_new_points(
                        X, Y, new, search(new, X, k + 1)[0][:, 1:], reg
                    )
                )
            ],
            "The neighbours are averaged equally. Use the weights that reconstruct the new point in the data.": [
                like(lambda X, Y, new, k, reg: Y[search(new, X, k)[0]].mean(axis=1))
            ],
            "The weights are applied to the data, which only reconstructs the point. Apply them to the "
            "embedding.": [like(lambda X, Y, new, k, reg: _lle_transform(X, X, new, k, reg))],
        },
        LIBRARY_LLE,
    ),
}
