"""Practice tasks on t-SNE, and on judging its embeddings."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import entropy, spearmanr

from .. import affinities, quality, tsne
from .._input import Array
from ..distances import squared_distances
from .task import Attempt, Symptom, Task, close, like, ours, sample, times, unit_sums

LIBRARY_TSNE = r"(sklearn\.manifold|openTSNE)\..*|"
# Mixing up the bases 2 and e raises a perplexity to one of these powers.
MIXED_BASES = (np.log(2), 1 / np.log(2))


def _conditional_inputs() -> list[tuple[Any, ...]]:
    """Return the inputs. The last table is the one before it times 255, to reveal problems with large numbers."""
    return [(sample(6, 3), 2.5), (sample(14, 4, 1), 5), (sample(12, 5, 2), 4), (255 * sample(12, 5, 2), 4)]


def _same_rows(got: Array, expected: Array) -> bool:
    """Return True if the rows agree. The tolerance allows any sensible stopping rule in the search for sigma."""
    return (
        close(got, expected, 0.015)
        and np.allclose(got.sum(axis=1), 1)
        and np.array_equal(abs(got.diagonal()) < 1e-8, expected.diagonal() == 0)
        and close(_perplexities(got), _perplexities(expected), 0.02)
    )


def _perplexities(rows: Array) -> Array:
    return np.exp(entropy(rows, axis=1))


def _has_large_numbers(a: Attempt) -> bool:
    return a.args[0].max() > 255


def _or_underflow(*symptoms: Symptom) -> list[Symptom]:
    """Return these symptoms, changed so that they also accept NaN for the input with large numbers.

    Code that does not prevent underflow gives NaN for that input, whatever other mistake it makes.
    """

    def allowing_nan(symptom: Symptom) -> Symptom:
        return lambda a: (_has_large_numbers(a) and np.isnan(a.got).any()) or symptom(a)

    return [*map(allowing_nan, symptoms)]


def _with_self(X: Array, perplexity: float) -> Array:
    return affinities.calibrate(squared_distances(X), perplexity)


def _without_squares(X: Array, perplexity: float) -> Array:
    return tsne.conditional_probabilities(squared_distances(X) ** 0.25, perplexity, metric="precomputed")


def is_plausible(sigma: Array, right_sigmas: Array) -> Array:
    """Return True for each sigma that is within a factor of 2 of the range of the right bandwidths.

    A bisection that moves the wrong way runs to one end of its range, so it can give every row the same
    bandwidth. That bandwidth is not plausible, which tells it apart from one that the student chose for all rows.
    """
    return (right_sigmas.min() / 2 < sigma) & (sigma < 2 * right_sigmas.max())


def _betas(X: Array, conditional: Array) -> Array:
    """Return 1 / (2 sigma^2) for each row of p(j|i), computed from the two nearest neighbours.

    The value is infinite if the second neighbour has a probability of 0.
    """
    squared = squared_distances(X)
    rows, (first, second) = np.arange(len(squared)), np.argsort(squared)[:, 1:3].T
    log_ratios = np.log(conditional[rows, first] / conditional[rows, second])
    return log_ratios / (squared[rows, second] - squared[rows, first])


def _is_gaussian(a: Attempt, betas: Array) -> bool:
    """Return True if each row of the student's result is a normalised Gaussian kernel with that row's beta."""
    squared = squared_distances(a.args[0]) + np.diag(np.full(len(a.args[0]), np.inf))
    gaps = squared - squared.min(axis=1, keepdims=True)
    gaussian = unit_sums(np.exp(-betas.clip(1e-300, 1e300)[:, None] * gaps))
    return bool(np.isfinite(a.got).all()) and close(a.got, gaussian, 1e-4)


def _one_sigma(a: Attempt) -> bool:
    """Return True if all the rows of the student's result have the same, plausible bandwidth."""
    beta, right_betas = _betas(a.args[0], a.got).min(), _betas(a.args[0], a.expected)
    is_ordinary = _has_large_numbers(a) or is_plausible((2 * beta) ** -0.5, (2 * right_betas) ** -0.5)
    return bool(is_ordinary) and _is_gaussian(a, np.full(len(a.got), beta))


def _mixed_bases(power: float) -> Symptom:
    return like(lambda X, perplexity: tsne.conditional_probabilities(X, perplexity**power))


def _search_fails(a: Attempt) -> bool:
    """Return True if the rows are Gaussian, but their bandwidths are wrong in a way that no other mistake explains.

    For the input with large numbers, any bandwidths are accepted, because a failed search can give extreme ones.
    """
    explained = _one_sigma(a) or any(_mixed_bases(power)(a) for power in MIXED_BASES)
    return _is_gaussian(a, _betas(a.args[0], a.got)) and (
        _has_large_numbers(a) or not (explained or a.agrees(a.got, a.expected))
    )


def _random_joint_probabilities(n_rows: int, seed: int) -> Array:
    return tsne.joint_probabilities(tsne.conditional_probabilities(sample(n_rows, 3, seed), 2.2))


def _maps() -> list[Array]:
    """Return maps with a spread near 1. In a tiny map the Student-t factor is 1, so leaving it out would not show."""
    return [sample(4, 2, 1), sample(7, 3, 2) / 2, sample(6, 1, 3)]


def _gradient_from_stiffness(stiffness: Array, Y: Array) -> Array:
    return 4 * (stiffness[:, :, None] * (Y[:, None] - Y)).sum(axis=1)


def _kernel_is(kernel: Callable[[Array], Array]) -> Symptom:
    """Return the symptom that Q was computed with this kernel, which is a function of the squared distance."""

    def wrong(Y: Array) -> Array:
        values = kernel(squared_distances(Y)) * (1 - np.eye(len(Y)))
        return values / values.sum()

    return like(wrong)


def _with_diagonal(Y: Array, in_result: bool) -> Array:
    """Return Q with the kernel's diagonal of ones counted in the sum. If `in_result`, Q also keeps that diagonal."""
    T = tsne.student_t_kernel(Y)
    return (T + in_result * np.eye(len(Y))) / (T.sum() + len(Y))


TASKS = {
    "conditional_probabilities": Task(
        tsne.conditional_probabilities,
        _conditional_inputs,
        "N x N, with rows that sum to 1",
        {
            "The result is right for small numbers, but not for the same X times 255. There are two usual "
            "causes. The first is that exp underflows to 0 for a whole row. To prevent that, subtract the row's "
            "smallest squared distance first, which does not change the ratios. The second is that the search "
            "cannot reach such a large bandwidth.": [
                lambda a: _has_large_numbers(a) != (a.got is not None and a.agrees(a.got, a.expected))
            ],
            "The diagonal is kept. A point is not its own neighbour: p(i|i) must be 0 before you normalise "
            "and before you measure the entropy.": _or_underflow(like(_with_self)),
            "The columns sum to 1. Row i should hold p(j|i).": _or_underflow(
                lambda a: a.agrees(a.got.T, a.expected)
            ),
            "The proportions are right, but the rows do not sum to 1. Normalise each row separately.": (
                _or_underflow(
                    lambda a: a.agrees(unit_sums(a.got), a.expected) and not a.agrees(a.got, a.expected)
                )
            ),
            "The distances are not squared. A Gaussian kernel has the squared distance in its exponent.": (
                _or_underflow(like(_without_squares))
            ),
            "Bits and nats are mixed, so the rows get a different perplexity from the one that was asked for. "
            "The logarithm in the entropy and the power in the perplexity must have the same base.": _or_underflow(
                *map(_mixed_bases, MIXED_BASES)
            ),
            "All the rows have one bandwidth σ. A point in a sparse region has to look farther to get the "
            "same number of neighbours. Search separately for each row, and start each search from the "
            "full range.": _or_underflow(_one_sigma),
            "The rows are Gaussian, but they miss the perplexity. Check how you compute the perplexity. Then "
            "check the search: does it move σ in the right direction (a larger σ gives a larger perplexity), "
            "is its range wide enough, and does it take enough steps?": _or_underflow(_search_fails),
        },
        LIBRARY_TSNE + ours(tsne.conditional_probabilities, affinities.calibrate),
        _same_rows,
    ),
    "joint_probabilities": Task(
        tsne.joint_probabilities,
        lambda: [(tsne.conditional_probabilities(sample(n, 3), 2.2),) for n in (4, 7)],
        "N x N, symmetric and summing to 1",
        {
            "The result is not symmetric. A pair has one probability, made from both p(j|i) and p(i|j).": [
                lambda a: close(a.got / a.got.sum(), a.args[0] / len(a.got)),
                lambda a: close(a.got / a.got.sum(), a.args[0].T / len(a.got)),
            ],
            "The proportions are right, but the matrix does not sum to 1. Each of the N rows of p(j|i) sums to "
            "1, and each of its entries is used twice. What is the total?": [
                lambda a: close(a.got / a.got.sum(), a.expected)
            ],
        },
        LIBRARY_TSNE + ours(tsne.joint_probabilities),
    ),
    "map_affinities": Task(
        tsne.map_affinities,
        lambda: [(Y,) for Y in _maps()],
        "N x N, summing to 1",
        {
            "Q is normalised by row, or by column. Like P, it is one distribution over all pairs.": [
                lambda a: close(a.got, unit_sums(a.expected)),
                lambda a: close(a.got.T, unit_sums(a.expected)),
            ],
            "This is a Gaussian kernel. The embedding uses the Student-t, whose heavy tail eases the "
            "crowding problem.": [_kernel_is(lambda u: np.exp(-u)), _kernel_is(lambda u: np.exp(-u / 2))],
            "The kernel is right, but it is not normalised: Q must sum to 1.": [like(tsne.student_t_kernel)],
            "The diagonal is counted. A point does not form a pair with itself, so set the diagonal to 0 before "
            "you take the sum.": [like(_with_diagonal, in_result=in_result) for in_result in (True, False)],
            "The distances are not squared in the kernel.": [_kernel_is(lambda u: 1 / (1 + np.sqrt(u)))],
        },
        LIBRARY_TSNE + ours(tsne.map_affinities),
    ),
    "kl_gradient": Task(
        tsne.kl_gradient,
        lambda: [(_random_joint_probabilities(len(Y), 4), Y) for Y in _maps()],
        "N x d, like Y",
        {
            "The sign is reversed. The gradient points uphill, and the update subtracts it. Check the order "
            "in both differences.": [times(-1)],
            "The gradient is too small by a constant factor. The factor in front should be 4. One 2 comes from "
            "differentiating the square, and the other from each pair occurring twice in the cost.": [
                times(1 / 4),
                times(1 / 2),
            ],
            "The Student-t factor is missing, so attraction and repulsion do not fade as they should with "
            "distance. It comes from differentiating the kernel.": [
                like(lambda P, Y: _gradient_from_stiffness(P - tsne.map_affinities(Y), Y))
            ],
            "The last factor is q, where it should be the Student-t kernel before it is normalised.": [
                like(
                    lambda P, Y: _gradient_from_stiffness(
                        (P - tsne.map_affinities(Y)) * tsne.map_affinities(Y), Y
                    )
                )
            ],
        },
        LIBRARY_TSNE + ours(tsne.kl_gradient) + r"|course_utils\..*\.gradient_of",
    ),
    "row_perplexities": Task(
        lambda conditional: _perplexities(conditional),
        lambda: [(np.array([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8]]),), (np.array([[0, 0.5, 0.5], [1, 0, 0]]),)],
        "one number per row",
        {
            "This is the entropy. Perplexity turns it back into a number of neighbours.": [
                like(entropy, base=base, axis=1) for base in (2, np.e)
            ],
            "Bits and nats are mixed. The logarithm and the power must have the same base.": [
                like(lambda rows, power: _perplexities(rows) ** power, power=power) for power in MIXED_BASES
            ],
            "This is 1 over the perplexity, so the entropy has the wrong sign.": [
                lambda a: close(a.got, 1 / a.expected)
            ],
            "A probability of 0 gives NaN. As p goes to 0, p log p goes to 0, so leave those terms out.": [
                like(lambda rows: np.where(rows.all(axis=1), _perplexities(rows), np.nan))
            ],
        },
        r"scipy\.stats\..*\.entropy",
    ),
    "rank_correlation": Task(
        quality.rank_correlation,
        lambda: [(X, X[:, :2]) for X in (sample(5, 3, 1), sample(9, 4, 5))],
        "one number from -1 to 1",
        {
            "This correlates the distances themselves, or their squares. Correlate their ranks, so that only "
            "order counts.": [
                like(lambda X, Y, p: np.corrcoef(pdist(X) ** p, pdist(Y) ** p)[0, 1], p=p) for p in (1, 2)
            ],
            "The zeros on the diagonal are counted, and they always match. Take each pair once.": [
                like(lambda X, Y: spearmanr(squared_distances(X).ravel(), squared_distances(Y).ravel())[0])
            ],
            "argsort gives the order of the distances, not their ranks. The rank of a distance is its position "
            "in the sorted list.": [
                like(lambda X, Y: np.corrcoef(np.argsort(pdist(X)), np.argsort(pdist(Y)))[0, 1])
            ],
        },
        r"scipy\.stats\..*\.spearmanr|" + ours(quality.rank_correlation, quality.scorer),
    ),
}
