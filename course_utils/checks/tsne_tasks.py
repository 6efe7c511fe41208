"""Practice tasks on t-SNE, and on reading its maps."""

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import entropy, spearmanr

from .. import affinities, quality, tsne
from ..distances import squared_distances
from ..validation import Array
from .task import Attempt, Task, close, like, ours, sample, times

LIBRARY_TSNE = r"(sklearn\.manifold|openTSNE)\..*|"


def _same_rows(got: Array, expected: Array) -> bool:
    """Loose enough for any sensible stopping rule in the search for sigma."""
    is_distribution = np.allclose(got.sum(axis=1), 1) and abs(got.diagonal()).max() < 1e-8
    return (
        is_distribution
        and close(got, expected, 0.015)
        and close(_perplexities(got), _perplexities(expected), 0.02)
    )


def _perplexities(rows: Array) -> Array:
    return np.exp(entropy(rows, axis=1))


def _slopes(a: Attempt, power: float) -> Array | None:
    """Each row's slope of log p against (squared distance)^power, if all rows are straight lines."""
    distances, slopes = squared_distances(a.args[0]) ** power, []
    for i, row in enumerate(a.got):
        used = (row > 1e-9) & (np.arange(len(row)) != i)
        line = np.polyfit(distances[i, used], np.log(row[used]), 1)
        if not np.allclose(np.polyval(line, distances[i, used]), np.log(row[used]), atol=1e-2):
            return None
        slopes.append(line[0])
    return np.array(slopes)


def _one_sigma(a: Attempt) -> bool:
    slopes = _slopes(a, 1)
    return slopes is not None and np.allclose(slopes, slopes[0], rtol=1e-3, atol=0) and slopes[0] < -1e-6


def _mixed_bases(a: Attempt) -> bool:
    reached = np.median(_perplexities(a.got))
    return any(np.isclose(reached, a.args[1] ** power, rtol=0.02) for power in (np.log(2), 1 / np.log(2)))


def _joint(n_rows: int, seed: int) -> Array:
    return tsne.joint_probabilities(tsne.conditional_probabilities(sample(n_rows, 3, seed), 2.2))


def _maps() -> list[Array]:
    """With a spread near 1: in a tiny map the Student-t factor is 1, and its absence would not show."""
    return [sample(4, 2, 1), sample(7, 3, 2) / 2, sample(6, 1, 3)]


def _springs(stiffness: Array, Y: Array) -> Array:
    return 4 * (stiffness[:, :, None] * (Y[:, None] - Y)).sum(axis=1)


def _proportional(got: Array, other: Array) -> bool:
    off_diagonal = ~np.eye(len(other), dtype=bool)
    return close(got[off_diagonal] / got[off_diagonal].sum(), other[off_diagonal] / other[off_diagonal].sum())


TASKS = {
    "conditional_probabilities": Task(
        tsne.conditional_probabilities,
        lambda: [(sample(6, 3), 2.5), (sample(14, 4, 1), 6), (255 * sample(12, 5, 2), 4)],
        "N x N, with rows that sum to 1",
        {
            "right on small numbers, but not on X * 255. Either exp underflows to 0 for a whole row (the "
            "ratios survive if you first subtract the row's smallest distance), or your search cannot "
            "reach so large a σ.": lambda a: a.args[0].max() > 255,
            "the diagonal is kept. A point is not its own neighbour: p(i|i) must be 0 before you normalise "
            "and before you measure the entropy.": lambda a: (
                a.got.shape == a.expected.shape and a.got.diagonal().max() > 1e-8
            ),
            "the columns sum to 1. Row i should hold p(j|i).": lambda a: a.agrees(a.got.T, a.expected),
            "the rows do not sum to 1. Normalise each by itself, after leaving out the point itself.": (
                lambda a: a.got.shape == a.expected.shape and abs(a.got.sum(axis=1) - 1).max() > 1e-4
            ),
            "the distances are not squared. A Gaussian has the squared distance in its exponent.": (
                lambda a: _slopes(a, 1) is None and _slopes(a, 0.5) is not None
            ),
            "bits and nats are mixed, so the rows reach another perplexity than the one asked for. The "
            "base of the logarithm in the entropy must be the base of the power.": _mixed_bases,
            "one σ serves for all the points. Each needs its own search, since a point in a sparse region "
            "has to look farther for the same number of neighbours.": _one_sigma,
            "the rows are Gaussian, but miss the perplexity. Check the search: does it move σ the right "
            "way, and for long enough?": lambda a: (
                a.got.shape == a.expected.shape and _slopes(a, 1) is not None
            ),
        },
        LIBRARY_TSNE + ours(tsne.conditional_probabilities, affinities.calibrate),
        _same_rows,
    ),
    "joint_probabilities": Task(
        tsne.joint_probabilities,
        lambda: [(tsne.conditional_probabilities(sample(n, 3), 2.2),) for n in (4, 7)],
        "N x N, symmetric and summing to 1",
        {
            "the result is not symmetric. A pair has one probability, made from both p(j|i) and p(i|j).": (
                lambda a: abs(a.got - a.got.T).max() > 1e-9
            ),
            "it sums to N or 2N, or some other number, and not to 1. Each of the N rows sums to 1, and "
            "you have added two such matrices.": lambda a: close(a.got / a.got.sum(), a.expected),
        },
        LIBRARY_TSNE + ours(tsne.joint_probabilities),
    ),
    "map_affinities": Task(
        tsne.map_affinities,
        lambda: [(Y,) for Y in _maps()],
        "N x N, summing to 1",
        {
            "Q is normalised by row. Like P, it is one distribution over all pairs.": (
                lambda a: a.got.shape == a.expected.shape and np.allclose(a.got.sum(axis=1), 1)
            ),
            "this is a Gaussian kernel. The map uses the Student-t, whose heavy tail makes room for "
            "moderately distant points.": lambda a: any(
                _proportional(a.got, np.exp(-squared_distances(a.args[0]) / width)) for width in (1, 2)
            ),
            "the kernel is right, but it is not normalised: Q must sum to 1.": (
                lambda a: (
                    _proportional(a.got, a.expected) and a.got.sum() > 1.001 and not a.got.diagonal().any()
                )
            ),
            "the diagonal is counted. A point is no pair with itself: clear the diagonal before you sum.": (
                lambda a: _proportional(a.got, a.expected) and (a.got.diagonal().any() or a.got.sum() < 1)
            ),
            "the distances are not squared in the kernel.": (
                lambda a: _proportional(a.got, 1 / (1 + np.sqrt(squared_distances(a.args[0]))))
            ),
        },
        LIBRARY_TSNE + ours(tsne.map_affinities),
    ),
    "kl_gradient": Task(
        tsne.kl_gradient,
        lambda: [(_joint(len(Y), 4), Y) for Y in _maps()],
        "N x d, like Y",
        {
            "the sign is reversed. The gradient points uphill, and the update subtracts it. Check the order "
            "in both differences.": times(-1),
            "the factor 4 is missing: 2 from the square, and 2 because each pair occurs twice in the cost.": (
                lambda a: times(1 / 4)(a) or times(1 / 2)(a)
            ),
            "the Student-t factor is missing, so your springs keep their strength at any distance. It comes "
            "from differentiating the kernel.": like(lambda P, Y: _springs(P - tsne.map_affinities(Y), Y)),
            "the last factor is q, where it should be the Student-t kernel before it is normalised.": (
                like(lambda P, Y: _springs((P - tsne.map_affinities(Y)) * tsne.map_affinities(Y), Y))
            ),
        },
        LIBRARY_TSNE + ours(tsne.kl_gradient) + r"|course_utils\..*\.gradient_of",
    ),
    "row_perplexities": Task(
        lambda conditional: _perplexities(conditional),
        lambda: [(np.array([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8]]),), (np.array([[0, 0.5, 0.5], [1, 0, 0]]),)],
        "one number per row",
        {
            "this is the entropy. Perplexity turns it back into a number of neighbours.": (
                lambda a: any(close(base**a.got, a.expected) for base in (2, np.e))
            ),
            "bits and nats are mixed. The base of the logarithm must be the base of the power.": (
                lambda a: any(close(a.got, a.expected**power) for power in (np.log(2), 1 / np.log(2)))
            ),
            "the entropy has lost its minus sign.": lambda a: close(1 / a.got, a.expected),
            "a probability of 0 gives NaN. The limit of p log p is 0: leave those terms out.": (
                lambda a: np.isnan(a.got).any() and not a.args[0].all()
            ),
        },
        r"scipy\.stats\..*\.entropy",
    ),
    "rank_correlation": Task(
        quality.rank_correlation,
        lambda: [(X, X[:, :2]) for X in (sample(5, 3, 1), sample(9, 4, 5))],
        "one number from -1 to 1",
        {
            "this correlates the distances themselves. Correlate their ranks, so that only order counts.": (
                lambda a: any(
                    close(a.got, np.corrcoef([pdist(Z) ** p for Z in a.args])[0, 1]) for p in (1, 2)
                )
            ),
            "the zeros on the diagonal are counted, and they always agree. Take each pair once.": like(
                lambda X, Y: spearmanr(squared_distances(X).ravel(), squared_distances(Y).ravel()).statistic
            ),
            "argsort gives the order of the distances, not their ranks. The rank says where each one ends up.": (
                like(lambda X, Y: np.corrcoef(np.argsort(pdist(X)), np.argsort(pdist(Y)))[0, 1])
            ),
        },
        r"scipy\.stats\..*\.spearmanr|" + ours(quality.rank_correlation, quality.scorer),
    ),
}
