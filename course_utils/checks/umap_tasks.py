"""Practice tasks on UMAP (assignment 12)."""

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
from .tsne_tasks import is_plausible

LIBRARY_UMAP = r"umap\..*|"


def _nearest_distances(n_rows: int, K: int, seed: int) -> Array:
    return np.sqrt(np.sort(squared_distances(sample(n_rows, 4, seed)))[:, 1:K]).round(3)


def _gaps(distances: Array) -> Array:
    """Subtract each row's distance to its nearest neighbour, which UMAP calls rho."""
    return distances - distances[:, :1]


def _calibrated(
    exponents: Callable[[Array], Array] = _gaps, total: Callable[[int], float] = np.log2
) -> Symptom:
    """Return the symptom that each row is exp(-exponents / sigma), with the sigma that makes it sum to total(K)."""

    def row(exponent: Array) -> Array:
        target = total(len(exponent) + 1)
        log_sigma: Any = brentq(lambda x: np.exp(-exponent / np.exp(x)).sum() - target, -30, 30)
        return np.exp(-exponent / np.exp(log_sigma))

    return like(lambda distances: np.array([*map(row, exponents(distances))]))


def _sigmas(distances: Array, weights: Array) -> Array:
    """Return the bandwidth of each row of weights, computed from the second nearest neighbour."""
    return _gaps(distances)[:, 1] / abs(np.log(weights[:, 1]))


def _is_exponential(a: Attempt, sigmas: Array) -> bool:
    """Return True if each row of the student's result follows UMAP's formula, with that row's sigma."""
    weights = np.exp(-_gaps(a.args[0]) / sigmas.clip(1e-300)[:, None])
    return bool(np.isfinite(a.got).all()) and close(a.got, weights, 1e-4)


def _plausible_rows(a: Attempt) -> Array:
    return is_plausible(_sigmas(a.args[0], a.got), _sigmas(a.args[0], a.expected))


def _one_sigma(a: Attempt) -> bool:
    """Return True if all the rows of the student's result have the same, plausible bandwidth."""
    sigmas = _sigmas(a.args[0], a.got)
    return _is_exponential(a, np.full_like(sigmas, sigmas[0])) and bool(_plausible_rows(a).all())


def _search_runs_away(a: Attempt) -> bool:
    """Return True if the formula is right, but every row's bandwidth is far too large or far too small."""
    return _is_exponential(a, _sigmas(a.args[0], a.got)) and not _plausible_rows(a).any()


_sums_to_log_of_columns = _calibrated(total=lambda K: np.log2(K - 1))
_sums_to_natural_log = _calibrated(total=np.log)


def _search_misses(a: Attempt) -> bool:
    """Return True if the formula is right, and no more specific mistake explains the bandwidths."""
    specific = _one_sigma, _search_runs_away, _sums_to_log_of_columns, _sums_to_natural_log
    return _is_exponential(a, _sigmas(a.args[0], a.got)) and not any(symptom(a) for symptom in specific)


def _directed_weight_inputs(n_rows: int, seed: int) -> Array:
    """Return random weights, in which some pairs have two directed edges, some have one, and some have none."""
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
    """Return True if the student's result is the mean over the pairs, instead of their sum."""
    N = len(a.args[0])
    return close(a.got, a.expected / (N * (N - 1) / 2))


TASKS = {
    "membership_weights": Task(
        umap.memberships,
        lambda: [(_nearest_distances(n, K, n),) for n, K in [(6, 5), (9, 7), (20, 15)]],
        "N x (K - 1), like the distances",
        {
            "The distance ρ to the nearest neighbour is not subtracted. Subtracting it gives the nearest "
            "neighbour the weight 1.": [_calibrated(lambda distances: distances)],
            "The exponent has squares in it, as t-SNE's does. UMAP's kernel takes plain distances.": [
                _calibrated(lambda distances: _gaps(distances) ** 2),
                _calibrated(lambda distances: _gaps(distances**2)),
            ],
            "The rows sum to log₂(K − 1). K counts the point itself, so it is one more than the number of "
            "columns.": [_sums_to_log_of_columns],
            "The rows sum to the natural logarithm of K. They should sum to the logarithm to base 2.": [
                _sums_to_natural_log
            ],
            "The proportions are right, but the rows are scaled to sum to 1. UMAP does not normalise: the "
            "bandwidth alone sets the sum.": [lambda a: a.agrees(a.got, unit_sums(a.expected))],
            "All the rows have one bandwidth σ. Each row needs its own bandwidth to reach the right sum. "
            "Search separately for each row, and start each search from the full range.": [_one_sigma],
            "The formula is right, but in every row σ ends far too large or far too small. The usual cause is a "
            "bisection that moves the wrong way. A larger σ gives a larger sum, so when the sum is too large, the "
            "σ that you tried must become the upper bound. If your search does that, check that it aims at "
            "log₂ K, that its range is wide enough, and that it takes enough steps.": [_search_runs_away],
            "The formula is right, but some rows do not sum to log₂ K, so the search for σ has missed. Check that "
            "it can move both of its bounds, each in the right direction, that its range is wide enough, and that "
            "it takes enough steps.": [_search_misses],
        },
        LIBRARY_UMAP + ours(umap.memberships),
        lambda got, expected: close(got, expected, 0.003),  # This allows any sensible search for sigma.
    ),
    "fuzzy_union": Task(
        _union,
        lambda: [(_directed_weight_inputs(n, n),) for n in (4, 7)],
        "N x N and symmetric",
        {
            "This is the mean of the two directed edges, as in t-SNE. In UMAP, a pair is joined if at least one "
            "of its directed edges exists, so its weight is never less than either of theirs.": [
                like(lambda V: (V + V.T) / 2)
            ],
            "This is the sum of the two directed edges. The case in which both exist is counted twice.": [
                like(lambda V: V + V.T)
            ],
            "This is the larger of the two directed edges. The weaker edge should also add to the probability "
            "that the pair is joined.": [like(lambda V: np.maximum(V, V.T))],
            "This is the probability that both directed edges exist. A pair needs only one of them to be "
            "joined.": [like(lambda V: V * V.T)],
            "There is a matrix product here. Each pair needs only its own two entries, so multiply entry by "
            "entry.": [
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
            "The result is twice what it should be, as when each pair is counted in both orders. Use only the "
            "pairs with i < j.": [times(2)],
            "The sign is reversed. The logarithm of a probability is negative, but the cost should be positive.": [
                times(-1)
            ],
            "The logarithms are to base 2. Use the natural one.": [times(1 / np.log(2))],
            "This is the mean over the pairs. The cost is their sum.": [_per_pair],
            "The second term is missing. Without it, the best embedding puts all the points in one place.": [
                like(_cross_entropy, repelled=lambda w: 0)
            ],
            "The second term has weight 1 for every pair. Its weight should be the probability that the pair is "
            "not joined.": [like(_cross_entropy, repelled=lambda w: 1)],
            "The distances are not squared in the kernel.": [like(_cross_entropy, power=1)],
        },
        LIBRARY_UMAP + ours(_cross_entropy),
    ),
}
