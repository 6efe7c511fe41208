"""The practice functions of assignment 12."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import brentq
from scipy.spatial.distance import pdist

from .. import umap
from .._input import Array
from ..distances import squared_distances
from .task import Attempt, Symptom, Task, close, like, ours, sample, times, unit_sums

LIBRARY_UMAP = r"umap\..*|"


def _nearest_distances(n_rows: int, K: int, seed: int) -> Array:
    return np.sqrt(np.sort(squared_distances(sample(n_rows, 4, seed)))[:, 1:K]).round(3)


def _gaps(distances: Array) -> Array:
    return distances - distances[:, :1]


def _calibrated(
    exponents: Callable[[Array], Array] = _gaps, total: Callable[[int], float] = np.log2
) -> Symptom:
    """The symptom of rows exp(-exponents / sigma) that sum to total(K)."""

    def row(exponent: Array) -> Array:
        target = total(len(exponent) + 1)
        log_sigma: Any = brentq(lambda x: np.exp(-exponent / np.exp(x)).sum() - target, -30, 30)
        return np.exp(-exponent / np.exp(log_sigma))

    return like(lambda distances: np.array([*map(row, exponents(distances))]))


def _one_sigma(a: Attempt) -> bool:
    gaps = _gaps(a.args[0])
    first = a.got[0, 1]
    return 0 < first < 1 and close(a.got, first ** (gaps / gaps[0, 1]))


def _directed_weight_inputs(n_rows: int, seed: int) -> Array:
    """Some pairs have two arrows, some one, and some none."""
    V = np.random.default_rng(seed).uniform(-0.4, 1, (n_rows, n_rows)).round(1)
    return np.maximum(V, 0) * (1 - np.eye(n_rows))


def _union(V: Array) -> Array:
    return umap.fuzzy_union(sparse.csr_array(V)).toarray()


def _cross_entropy(
    W: Array, Y: Array, power: int = 2, repelled: Callable[[Array], Any] = lambda w: 1 - w
) -> Any:
    w, q = W[np.triu_indices(len(W), 1)], umap.kernel(pdist(Y) ** power, 1, 1)
    return -(w * np.log(q) + repelled(w) * np.log(1 - q)).sum()


def _per_pair(a: Attempt) -> bool:
    N = len(a.args[0])
    return close(a.got, a.expected / (N * (N - 1) / 2))


TASKS = {
    "membership_weights": Task(
        umap.memberships,
        lambda: [(_nearest_distances(n, K, n),) for n, K in [(6, 5), (9, 7), (20, 15)]],
        "N x (K - 1), like the distances",
        {
            "The distance to the nearest neighbour is not subtracted. Counted from ρ, the nearest gets "
            "weight 1.": [_calibrated(lambda distances: distances)],
            "The exponent has squares in it, as t-SNE's does. UMAP's kernel takes plain distances.": [
                _calibrated(lambda distances: _gaps(distances) ** 2),
                _calibrated(lambda distances: _gaps(distances**2)),
            ],
            "The rows sum to log₂(K − 1). K counts the point itself, so it is one more than the number of "
            "columns.": [_calibrated(total=lambda K: np.log2(K - 1))],
            "The rows sum to the natural logarithm of K. The target is to base 2.": [
                _calibrated(total=np.log)
            ],
            "The proportions are right, but the rows are scaled to sum to 1. UMAP does not normalise: the "
            "bandwidth alone sets the sum.": [lambda a: a.agrees(a.got, unit_sums(a.expected))],
            "All the rows have one bandwidth σ. Each needs its own, searched for until its sum fits.": [
                _one_sigma
            ],
        },
        LIBRARY_UMAP + ours(umap.memberships),
        lambda got, expected: close(got, expected, 0.003),  # loose enough for any sensible search
    ),
    "fuzzy_union": Task(
        _union,
        lambda: [(_directed_weight_inputs(n, n),) for n in (4, 7)],
        "N x N and symmetric",
        {
            "This is the mean of the two arrows, as in t-SNE. A link exists if at least one arrow does, so it "
            "is never weaker than either.": [like(lambda V: (V + V.T) / 2)],
            "This is the sum of the two arrows, which counts twice the case in which both exist.": [
                like(lambda V: V + V.T)
            ],
            "This is the larger of the two arrows. The weaker one should add to the chance of a link too.": [
                like(lambda V: np.maximum(V, V.T))
            ],
            "This is the chance that both arrows exist. A link needs only one of them.": [
                like(lambda V: V * V.T)
            ],
            "There is a matrix product here. Each pair needs only its own two entries, multiplied.": [
                like(lambda V: V + V.T - V @ V.T),
                like(lambda V: 1 - (1 - V) @ (1 - V.T)),
            ],
        },
        LIBRARY_UMAP + ours(umap.fuzzy_union),
    ),
    "cross_entropy": Task(
        lambda W, Y: _cross_entropy(W, Y),
        lambda: [
            (_union(_directed_weight_inputs(n, n)), sample(n, d, n)) for n, d in [(4, 2), (6, 1), (7, 3)]
        ],
        "one number",
        {
            "It is twice too large, as when each pair is counted in both orders. Take i < j.": [times(2)],
            "The sign is reversed. The logarithm of a probability is negative, and a cost is not.": [
                times(-1)
            ],
            "The logarithms are to base 2. Use the natural one.": [times(1 / np.log(2))],
            "This is the mean over the pairs. The cost is their sum.": [_per_pair],
            "The second term is missing. Without it, the best embedding puts all the points in one place.": [
                like(_cross_entropy, repelled=lambda w: 0)
            ],
            "The second term has weight 1 for every pair. Its weight is the chance of not being linked.": [
                like(_cross_entropy, repelled=lambda w: 1)
            ],
            "The distances are not squared in the kernel.": [like(_cross_entropy, power=1)],
        },
        LIBRARY_UMAP + ours(_cross_entropy),
    ),
}
