"""t-SNE's view of the data: who is whose neighbour, as probabilities (Equation 1)."""

import numpy as np
from scipy import sparse

from ._fast.blocks import in_threads, row_blocks
from ._input import Array, Table, check_perplexity, check_rows_vary, check_size, check_whole
from .distances import Points, every_row
from .neighbors import check_search_size, graph

MAX_DENSE_ROWS = 6_000  # the size of the 2008 paper's runs
MAX_ROWS_FOR_ALL_PAIRS = 500  # in a table this small, even the sparse P keeps every pair


def gaussian_rows(gaps: Array, beta: Array) -> tuple[Array, Array]:
    """Return rows proportional to exp(-beta * gap), with beta = 1 / (2 sigma^2), and each row's perplexity."""
    weights = np.exp(-beta * gaps)
    total = weights.sum(axis=1, keepdims=True)
    p = weights / total
    entropy = np.log(total) + beta * np.einsum("ij,ij->i", p, gaps)[:, None]  # -sum p log p
    return p, np.exp(entropy)  # e to the entropy in nats is 2 to the entropy in bits


def calibrate(distances: Array, perplexity: float) -> Array:
    """Turn each row of squared distances into probabilities, with the given perplexity.

    Each row has its own sigma, which is found by bisection. If more than `perplexity` neighbours tie for
    nearest, no sigma is small enough, and those neighbours share the probability equally.
    """
    # Subtracting a row's minimum leaves its probabilities as they are, and stops exp from underflowing.
    gaps = distances - distances.min(axis=1, keepdims=True)
    gaps[gaps <= 1e-14 * distances] = 0  # ties stay ties, whatever the rounding
    widest = gaps.max(axis=1, keepdims=True)
    gaps /= np.where(widest > 0, widest, 1)  # now the units of X do not matter
    narrowest = np.min(gaps, axis=1, keepdims=True, where=gaps > 1e-300, initial=1)
    # These are bounds on log beta. The low one gives a flat row, and the high one a single peak.
    low, high = np.full_like(widest, np.log(1e-6)), np.log(50 / narrowest)
    for _ in range(32):
        middle = (low + high) / 2
        p, reached = gaussian_rows(gaps, np.exp(middle))
        too_flat = reached > perplexity
        low, high = np.where(too_flat, middle, low), np.where(too_flat, high, middle)
    return p


def conditional_probabilities(X: Table, perplexity: float, *, metric: str | None = None) -> Array:
    """Return the N x N matrix whose row i is p(j|i), with p(i|i) = 0. X may have at most 6,000 rows."""
    data = every_row(X, metric)
    points = data.points
    check_rows_vary(points.rows, "X", points.metric)
    advice = "Use tsne.fit, which keeps only near neighbours."
    check_size("tsne.conditional_probabilities", len(points), MAX_DENSE_ROWS, advice)
    check_perplexity(perplexity, len(points))
    data.warn_about_isolated_rows()
    return conditional_for_all_pairs(points, perplexity)


def conditional_for_all_pairs(points: Points, perplexity: float) -> Array:
    """The same as `conditional_probabilities`, for points that have been checked already."""
    N = len(points)
    is_other = ~np.eye(N, dtype=bool)
    squared_distances = points.exact_squared_distances()[is_other].reshape(N, N - 1)
    conditional = np.zeros((N, N))
    conditional[is_other] = _calibrate_in_blocks(squared_distances, perplexity).ravel()
    return conditional


def joint_probabilities(conditional: Array) -> Array:
    """pij = (p(j|i) + p(i|j)) / 2N: symmetric, and summing to 1 over all pairs."""
    return (conditional + conditional.T) / (2 * conditional.shape[0])


def neighbors_needed(N: int, perplexity: float) -> int:
    """Return how many neighbours to keep. Beyond 3 x perplexity neighbours, p(j|i) is almost 0."""
    return N - 1 if N <= MAX_ROWS_FOR_ALL_PAIRS else min(N - 1, int(3 * perplexity))


def sparse_joint(nearest: Array, conditional: Array) -> sparse.csr_array:
    """Like `joint_probabilities`, but from N x k neighbours and each point's p(j|i) for those neighbours."""
    directed = graph(nearest, conditional).tocsc()  # converting also sorts the entries
    P = sparse.csr_array(joint_probabilities(directed))
    P.data[P.data < 1e-20] = 0  # such tiny numbers attract nothing, and they are slow to multiply
    P.eliminate_zeros()
    return P


def sparse_joint_probabilities(X: Table, perplexity: float, *, metric: str | None = None) -> sparse.csr_array:
    """Return P for each point's nearest neighbours only, so that the memory grows with N and not with N^2."""
    data = every_row(X, metric)
    k = neighbors_needed(len(data.points), perplexity)
    check_whole("The number of neighbours (3 x perplexity)", k, 1)
    check_search_size(len(data.points), data.points, k)
    data.warn_about_isolated_rows()
    return joint_for_near_pairs(data.points, perplexity)


def joint_for_near_pairs(points: Points, perplexity: float) -> sparse.csr_array:
    """The same as `sparse_joint_probabilities`, for points that have been checked already."""
    nearest, squared_distances = points.nearest_others(neighbors_needed(len(points), perplexity))
    return sparse_joint(nearest, _calibrate_in_blocks(squared_distances, perplexity))


def _calibrate_in_blocks(distances: Array, perplexity: float) -> Array:
    """Run `calibrate` on all cores. It keeps about five arrays of its input's size, so the blocks are small."""
    blocks = row_blocks(len(distances), 5 * distances.shape[1])
    return np.vstack([*in_threads("Perplexity", lambda rows: calibrate(distances[rows], perplexity), blocks)])
