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
    return np.argsort(sign * squared_distances(X))[:, first : first + k + extra]


def _are_distances(first: int, power: float) -> Symptom:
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
    """The weights with `ridge(reg, trace)` on the diagonal of each Gram matrix."""
    grams = lle.local_grams(X if centered else 0 * X, X[neighbors])
    ridges = np.reshape(ridge(reg, np.trace(grams, axis1=1, axis2=2)), (-1, 1, 1))
    return unit_sums(np.linalg.inv(grams + ridges * np.eye(neighbors.shape[1])).sum(axis=2))


def _has_no_ridge(a: Attempt) -> bool:
    X, neighbors, reg = a.args
    if neighbors.shape[1] <= X.shape[1]:
        return close(a.got, _weights_with(X, neighbors, reg, lambda *_: 0))
    # G is singular. A solver refuses it, or rounding decides which wrong weights come out.
    return isinstance(a.error, np.linalg.LinAlgError) or not close(a.got, a.expected)


def _embedding_from_weights(neighbors: Array, weights: Array, d: int) -> Array:
    return lle.embed(neighbors, weights, d)[0]


def _embedding_inputs() -> list[tuple[Any, ...]]:
    tables = [(sample(6, 3, 1), 3, 2), (sample(9, 4), 4, 1), (sample(14, 5, 2), 7, 3)]
    graphs = [(X, nearest_neighbors(X, k), d) for X, k, d in tables]
    return [(nearest, lle.reconstruction_weights(X, nearest, 0.1), d) for X, nearest, d in graphs]


def _same_map(got: Array, expected: Array) -> bool:
    return same_directions(got, expected) or same_directions(got / np.sqrt(len(expected)), expected)


def _eigenvectors(columns: Callable[[int], slice], transposed: bool = False) -> Symptom:
    """The result is `columns(d)` of M's eigenvectors (or its mistaken twin's), smallest eigenvalue first."""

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
    return _placed(X_train, Y_train, X_new, search(X_new, X_train, k)[0], reg)


def _placed(X: Array, Y: Array, new: Array, nearest: Array, reg: float) -> Array:
    return np.einsum("nk,nkd->nd", lle.reconstruction_weights(X, nearest, reg, points=new), Y[nearest])


TASKS = {
    "nearest_neighbors": Task(
        _nearest_neighbors,
        lambda: [(sample(6, 3), 2), (sample(9, 4, 1), 1), (sample(30, 5, 2), 6)],
        "N x k row numbers",
        {
            "These are distances, or their squares. The next step needs to know which points they are: "
            "return indices.": [_are_distances(first, power) for first in (0, 1) for power in (0.5, 1)],
            "Each point has itself as a neighbour. It is always nearest, at distance 0, and would rebuild "
            "itself perfectly: leave it out.": [like(_ranked, first=0, extra=extra) for extra in (0, 1)],
            "These come from the farthest points. Which end of the sorted distances holds the small ones?": [
                like(_ranked, first=first, sign=-1) for first in (0, 1)
            ],
            "The points are right, but stored as decimals, which cannot index an array. Make them integers.": [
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
            "Negative weights are clipped or made positive. Keep them: a point outside its neighbours' "
            "convex hull can be reached in no other way.": [
                lambda a: close(unit_sums(a.got), unit_sums(a.expected.clip(0))),
                lambda a: close(unit_sums(a.got), unit_sums(abs(a.expected))),
            ],
            "The proportions are right, but the rows do not sum to 1. Solving gives each point's weights "
            "only up to a factor: rescale each row by itself.": [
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
            "These are eigenvectors of (I - W)(I - W)ᵀ, so something is transposed: W, a factor of M, or the "
            "side of an SVD. An axis u costs the squared length of (I - W)u: write that out.": [
                _eigenvectors(lambda d: slice(1, d + 1), transposed=True)
            ],
            "The constant eigenvector is kept. It puts every point in the same place, at no cost: skip it.": [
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
            "Two eigenvectors are skipped. Only the first is constant: the next is the best axis.": [
                _eigenvectors(lambda d: slice(2, d + 2))
            ],
            "These are the right axes, in reverse order. The cheapest comes first.": [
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
            "Nothing is added, so zeros stay zeros, and KL would be infinite.": [like(unit_sums)],
            "The columns sum to 1. Rows are points: each row should be a distribution.": [
                like(lambda counts: lle.smooth(counts.T).T)
            ],
            "You divide by a total that miscounts the added ones. How many did each row receive?": [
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
            "The direction is reversed. KL is not symmetric: in entry [i, j], row i supplies the weights.": [
                lambda a: close(a.got, a.expected.T)
            ],
            "The sign is wrong. Is the ratio inside the logarithm upside down, or is there a stray minus?": [
                times(-1)
            ],
            "These are bits. Use the natural logarithm, as the listing does.": [times(1 / np.log(2))],
            "The result is made symmetric, and KL is not. Each direction needs its own sum.": [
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
            "These are out-degrees, which are K for everyone. Count the arrows that arrive.": [
                like(lambda lists: np.full(len(lists), lists.shape[1]))
            ],
            "Points that nobody chose are missing. They have an in-degree too: 0.": [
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
            "The lists are compared place by place. A neighbour counts wherever in the list it stands.": [
                like(lambda X, Y, k: (nearest_neighbors(X, k) == nearest_neighbors(Y, k)).mean())
            ],
            "Each point counts itself as a neighbour, which flatters the kNN recall.": [
                like(lambda X, Y, k: (_neighbors_kept(X, Y, k - 1) * (k - 1) + 1) / k)
            ],
            "This is a number of neighbours. Turn it into a share of the k.": [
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
            "The nearest training point is skipped. A new point is not among the training rows, so there "
            "is no 'itself' to leave out.": [
                like(lambda X, Y, new, k, reg: _placed(X, Y, new, search(new, X, k + 1)[0][:, 1:], reg))
            ],
            "The neighbours are averaged equally. Use the weights that rebuild the new point in the data.": [
                like(lambda X, Y, new, k, reg: Y[search(new, X, k)[0]].mean(axis=1))
            ],
            "The weights are applied to the data, which only rebuilds the point. Apply them to the embedding.": [
                like(lambda X, Y, new, k, reg: _lle_transform(X, X, new, k, reg))
            ],
        },
        LIBRARY_LLE,
    ),
}
