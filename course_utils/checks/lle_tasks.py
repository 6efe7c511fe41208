"""Practice tasks on LLE, maps of taste and neighbour graphs."""

from typing import Any

import numpy as np

from .. import lle, quality
from ..distances import Data, kl_divergences, squared_distances
from ..neighbors import graph, nearest_neighbors, search, search_others
from ..validation import Array
from .task import Attempt, Task, close, like, ours, same_directions, sample, times

LIBRARY_LLE = r"sklearn\.manifold\..*|" + ours(lle.fit, lle.fit_matlab, lle.embed, lle.LLEResult.transform)
COUNTS = np.array([[0, 3, 9, 1], [5, 0, 0, 2], [20, 7, 1, 0]])


def _nearest_neighbors(X: Array, k: int) -> Array:
    return nearest_neighbors(X, k)


def _same_indices(got: Array, expected: Array) -> bool:
    return got.dtype.kind in "iu" and np.array_equal(np.sort(got), np.sort(expected))


def _are_distances(a: Attempt) -> bool:
    ordered, k = np.sort(squared_distances(a.args[0])), a.args[1]
    return any(close(np.sort(a.got), ordered[:, i : i + k] ** power) for i in (0, 1) for power in (0.5, 1))


def _reconstruction_weights(X: Array, neighbors: Array, reg: float) -> Array:
    return lle.reconstruction_weights(X, neighbors, reg)


def _weight_inputs() -> list[tuple[Any, ...]]:
    settings = [(sample(5, 3), 2, 0.01), (sample(8, 4, 1), 3, 0.001), (10 * sample(9, 3, 2), 6, 0.001)]
    return [(X, nearest_neighbors(X, k), reg) for X, k, reg in settings]


def _weights_with(a: Attempt, ridge: Any, origin: Any = None) -> bool:
    """Are these the weights for the ridge `ridge(trace)`, with offsets measured from `origin`?"""
    X, neighbors, _ = a.args
    grams = lle.local_grams(X if origin is None else origin, X[neighbors])
    ridges = np.reshape(ridge(np.trace(grams, axis1=1, axis2=2)), (-1, 1, 1))
    weights = np.linalg.inv(grams + ridges * np.eye(neighbors.shape[1])).sum(axis=2)
    return close(a.got, weights / weights.sum(axis=1, keepdims=True))


def _embedding_from_weights(neighbors: Array, weights: Array, d: int) -> Array:
    return lle.embed(neighbors, weights, d)[0]


def _embedding_inputs() -> list[tuple[Any, ...]]:
    tables = [(sample(6, 3, 1), 3, 2), (sample(9, 4), 4, 1), (sample(14, 5, 2), 7, 3)]
    graphs = [(X, nearest_neighbors(X, k), d) for X, k, d in tables]
    return [(nearest, lle.reconstruction_weights(X, nearest, 0.1), d) for X, nearest, d in graphs]


def _same_map(got: Array, expected: Array) -> bool:
    return same_directions(got, expected) or same_directions(got / np.sqrt(len(expected)), expected)


def _eigenvectors_used(a: Attempt, transposed: bool = False) -> list[int]:
    """Which eigenvectors of M (or of its mistaken twin) the columns are; empty if they are none."""
    residual = np.eye(len(a.args[0])) - graph(*a.args[:2]).toarray()
    M = residual @ residual.T if transposed else residual.T @ residual
    overlap = abs(np.linalg.eigh(M)[1].T @ (a.got / np.linalg.norm(a.got, axis=0)))
    return overlap.argmax(axis=0).tolist() if np.allclose(overlap.max(axis=0), 1) else []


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
            "these are distances. The next step needs to know which points they are: return indices.": (
                _are_distances
            ),
            "each point has itself as a neighbour. It is always nearest, at distance 0, and would rebuild "
            "itself perfectly: leave it out.": lambda a: (
                a.got.shape[1] < len(a.expected)
                and (a.got == np.arange(len(a.expected))[:, None]).any(axis=1).all()
            ),
            "these are the farthest points. Which end of the sorted distances holds the small ones?": like(
                lambda X, k: np.argsort(-squared_distances(X))[:, :k],
                lambda X, k: np.argsort(-squared_distances(X))[:, 1 : k + 1],
            ),
            "the right points, but stored as decimals, which cannot index an array. Make them integers.": (
                lambda a: np.array_equal(np.sort(a.got), np.sort(a.expected))
            ),
        },
        r"sklearn\.neighbors\..*|scipy\.spatial\._kdtree\.query|"
        + ours(nearest_neighbors, search, search_others, Data.nearest),
        _same_indices,
    ),
    "reconstruction_weights": Task(
        _reconstruction_weights,
        _weight_inputs,
        "N x k weights",
        {
            "the neighbours are not centred on the point, so your weights change under X + 5. The Gram "
            "matrix is made of the offsets from the point to its neighbours.": (
                lambda a: _weights_with(a, lambda trace: a.args[2] * trace, 0 * a.args[0])
            ),
            "there is no ridge. With more neighbours than dimensions the Gram matrix is singular: add a "
            "little to its diagonal.": lambda a: "ingular" in str(a.error) or _weights_with(a, lambda _: 0),
            "the ridge is not scaled by the trace, so its strength depends on the units of X. It should "
            "grow with the Gram matrix.": lambda a: any(
                _weights_with(a, lambda _, r=r: r) for r in (a.args[2], 1)
            ),
            "negative weights are clipped or made positive. Keep them: a point outside its neighbours' "
            "hull can be reached in no other way.": lambda a: any(
                close(a.got / a.got.sum(axis=1, keepdims=True), w / w.sum(axis=1, keepdims=True))
                for w in (a.expected.clip(0), abs(a.expected))
                if a.expected.min() < 0
            ),
            "the rows do not sum to 1. Solving gives each point's weights only up to a factor: rescale "
            "each row by itself.": lambda a: (
                a.got.shape == a.expected.shape
                and np.isfinite(a.got).all()
                and not np.allclose(a.got.sum(axis=1), 1)
            ),
        },
        LIBRARY_LLE + "|" + ours(lle.reconstruction_weights, lle.solve_weights, lle.weights_from_offsets),
    ),
    "embedding_from_weights": Task(
        _embedding_from_weights,
        _embedding_inputs,
        "an N x d map",
        {
            "M is transposed the wrong way: (I - W)(I - W)ᵀ. The error of a coordinate y is the squared "
            "length of (I - W)y; write that out to see which factor comes first.": (
                lambda a: _eigenvectors_used(a, transposed=True)
            ),
            "the constant eigenvector is kept. It puts every point in the same place, at no cost: skip it.": (
                lambda a: 0 in _eigenvectors_used(a)
            ),
            "these are the eigenvectors with the largest eigenvalues. Unlike in PCA, an eigenvalue here is "
            "an error, so the smallest are best.": lambda a: max(_eigenvectors_used(a)) >= len(a.got) - 2,
            "the right directions, at a wrong scale. Give each column length 1 (or √N).": (
                lambda a: _eigenvectors_used(a) == list(range(1, a.args[2] + 1))
            ),
            "these are eigenvectors of M, but not numbers 1 to d in ascending order. Are they sorted?": (
                lambda a: a.got.shape == a.expected.shape and _eigenvectors_used(a)
            ),
        },
        LIBRARY_LLE,
        _same_map,
    ),
    "smooth_counts": Task(
        lle.smooth,
        lambda: [(COUNTS,), (np.vstack([COUNTS.T, [0, 0, 0]]).astype(float),)],
        "probabilities in the shape of counts",
        {
            "nothing is added, so zeros stay zeros, and KL would be infinite.": (
                like(lambda c: c / c.sum(axis=1, keepdims=True))
            ),
            "the columns sum to 1. Rows are points: each row should be a distribution.": (
                lambda a: np.allclose(a.got.sum(axis=0), 1)
            ),
            "the total leaves out some of the added ones. How many did each row receive?": lambda a: any(
                close(a.got, (a.args[0] + 1) / (a.args[0].sum(axis=1, keepdims=True) + extra))
                for extra in (0, 1, len(a.args[0]))
            ),
        },
        ours(lle.smooth),
    ),
    "kl_distances": Task(
        lambda P: kl_divergences(P, P),
        lambda: [(lle.smooth(COUNTS),), (lle.smooth(abs(sample(5, 7))),)],
        "N x N",
        {
            "the direction is reversed. KL is not symmetric: in entry [i, j], row i supplies the weights.": (
                lambda a: close(a.got, a.expected.T)
            ),
            "the values are negative: the ratio inside the logarithm is upside down.": times(-1),
            "these are bits. Use the natural logarithm, as the listing does.": times(1 / np.log(2)),
            "the result is symmetric, and KL is not.": lambda a: (
                a.got.shape == a.expected.shape and close(a.got, a.got.T)
            ),
        },
        r"scipy\.stats\..*\.entropy|" + ours(kl_divergences, lle.listing_distances, Data.measure_from),
    ),
    "in_degrees": Task(
        _in_degrees,
        lambda: [(np.array([[1, 2], [0, 2], [1, 0], [1, 2]]),), (nearest_neighbors(sample(12, 6), 3),)],
        "one count per point",
        {
            "these are out-degrees, which are K for everyone. Count the arrows that arrive.": (
                lambda a: (a.got == a.args[0].shape[1]).all()
            ),
            "points that nobody chose are missing. They have an in-degree too: 0.": (
                lambda a: len(a.got) < len(a.expected) and a.got.sum() == a.expected.sum()
            ),
        },
        "",
    ),
    "neighbors_kept": Task(
        _neighbors_kept,
        lambda: [(sample(7, 4), sample(7, 4)[:, 1:3], 3), (sample(20, 5, 1), sample(20, 5, 1)[:, :2], 4)],
        "one number from 0 to 1",
        {
            "the lists are compared place by place. A neighbour is kept wherever in the list it stands.": (
                like(lambda X, Y, k: (nearest_neighbors(X, k) == nearest_neighbors(Y, k)).mean())
            ),
            "each point counts itself as a kept neighbour, which flatters the map.": (
                like(lambda X, Y, k: (_neighbors_kept(X, Y, k - 1) * (k - 1) + 1) / k)
            ),
            "this is a number of neighbours. Turn it into a share of the k.": lambda a: close(
                a.got / a.args[2], a.expected
            ),
        },
        ours(quality.neighbors_kept, quality.neighbor_ranks, quality.scorer),
    ),
    "lle_transform": Task(
        _lle_transform,
        lambda: [
            (sample(n, 3), sample(n, 2, 1), sample(m, 3, 2), k, 0.01) for n, m, k in [(5, 1, 2), (12, 4, 5)]
        ],
        "a row of the map per new point",
        {
            "the nearest training point is skipped. A new point is not among the training rows, so there "
            "is no 'itself' to leave out.": like(
                lambda X, Y, new, k, reg: _placed(X, Y, new, search(new, X, k + 1)[0][:, 1:], reg)
            ),
            "the neighbours are averaged equally. Use the weights that rebuild the new point in the data.": (
                like(lambda X, Y, new, k, reg: Y[search(new, X, k)[0]].mean(axis=1))
            ),
            "the weights are applied to the data, which only rebuilds the point. Apply them to the map.": (
                like(lambda X, Y, new, k, reg: _lle_transform(X, X, new, k, reg))
            ),
        },
        LIBRARY_LLE,
    ),
}
