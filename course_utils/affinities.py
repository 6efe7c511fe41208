"""t-SNE's view of the data: who is whose neighbour, as probabilities (Equation 1)."""

import numpy as np
from scipy import sparse

from ._fast.blocks import in_threads, row_blocks
from ._input import Array, Table, as_points, check_perplexity, check_size
from .distances import every_row
from .neighbors import graph, search_others

MAX_DENSE_ROWS = 6_000  # the size of the 2008 paper's runs
EXACT_UP_TO = 500  # rows; up to here every pair is cheap enough to keep


def gaussian_rows(gaps: Array, beta: Array) -> tuple[Array, Array]:
    """Rows proportional to exp(-beta * gap), with beta = 1 / (2 sigma^2), and each one's perplexity."""
    weights = np.exp(-beta * gaps)
    total = weights.sum(axis=1, keepdims=True)
    p = weights / total
    entropy = np.log(total) + beta * np.einsum("ij,ij->i", p, gaps)[:, None]  # -sum p log p
    return p, np.exp(entropy)  # e to the entropy in nats is 2 to the entropy in bits


def calibrate(distances: Array, perplexity: float) -> Array:
    """Turn each row of squared distances into probabilities, bisecting for the sigma it needs.

    A row with more than `perplexity` neighbours tied for nearest is shared equally among those.
    """
    gaps = distances - distances.min(axis=1, keepdims=True)  # same ratios, but exp cannot underflow to 0/0
    gaps[gaps <= 1e-14 * distances] = 0  # ties stay ties, whatever the rounding
    widest = gaps.max(axis=1, keepdims=True)
    gaps /= np.where(widest > 0, widest, 1)  # now the units of X do not matter
    narrowest = np.min(gaps, axis=1, keepdims=True, where=gaps > 1e-300, initial=1)
    low, high = np.full_like(widest, np.log(1e-6)), np.log(50 / narrowest)  # of log beta: flat to peaked
    for _ in range(32):
        middle = (low + high) / 2
        p, reached = gaussian_rows(gaps, np.exp(middle))
        too_flat = reached > perplexity
        low, high = np.where(too_flat, middle, low), np.where(too_flat, high, middle)
    return p


def conditional_probabilities(X: Table, perplexity: float, *, metric: str = "euclidean") -> Array:
    """N x N: row i is p(j|i), with p(i|i) = 0 and the given perplexity. At most 6,000 rows."""
    N = len(as_points(X))
    check_size("A dense P", N, MAX_DENSE_ROWS, "Use tsne.fit, which keeps only near neighbours.")
    check_perplexity(perplexity, N)
    others = ~np.eye(N, dtype=bool)
    rows_of_others = every_row(X, metric).all_pairs()[others].reshape(N, N - 1)
    conditional = np.zeros((N, N))
    conditional[others] = _calibrate_in_blocks(rows_of_others, perplexity).ravel()
    return conditional


def joint_probabilities(conditional: Array) -> Array:
    """pij = (p(j|i) + p(i|j)) / 2N: symmetric, and summing to 1 over all pairs."""
    return (conditional + conditional.T) / (2 * conditional.shape[0])


def neighbors_needed(N: int, perplexity: float) -> int:
    """Beyond 3 x perplexity neighbours, p(j|i) is all but 0."""
    return N - 1 if N <= EXACT_UP_TO else min(N - 1, int(3 * perplexity))


def sparse_joint(nearest: Array, conditional: Array) -> sparse.csr_array:
    """`joint_probabilities` for N x k neighbours and each point's p(j|i) for them."""
    P = sparse.csr_array(joint_probabilities(graph(nearest, conditional).tocsc()))  # which sorts the links
    P.data[P.data < 1e-20] = 0  # they attract nothing, and such tiny numbers are slow to multiply
    P.eliminate_zeros()
    return P


def sparse_joint_probabilities(X: Table, perplexity: float, *, metric: str = "euclidean") -> sparse.csr_array:
    """P over each point's nearest neighbours only, so that memory grows with N."""
    data = every_row(X, metric)
    nearest, distances = search_others(data, neighbors_needed(len(data.points), perplexity))
    return sparse_joint(nearest, _calibrate_in_blocks(distances, perplexity))


def _calibrate_in_blocks(distances: Array, perplexity: float) -> Array:
    blocks = row_blocks(len(distances), 5 * distances.shape[1])
    return np.vstack([*in_threads("Perplexity", lambda rows: calibrate(distances[rows], perplexity), blocks)])
