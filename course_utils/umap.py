"""UMAP (McInnes, Healy and Melville, 2018): a weighted kNN graph, laid out by attraction and sampled repulsion.

It has the same parts as t-SNE: affinities in the data, a heavy-tailed kernel in the embedding, and a descent.
"""

from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np
from scipy import sparse
from scipy.optimize import curve_fit
from scipy.sparse.csgraph import connected_components

from . import _input as valid
from . import eigenmaps
from ._fast.blocks import one_blas_thread
from ._input import Array, InputError, Table
from .descent import pca_start
from .distances import Data, distinct_rows
from .neighbors import graph, search_others

MAX_ROWS = 150_000
MAX_LINKS = 5_000_000


def memberships(distances: Array) -> Array:
    """For each row of distances to the K - 1 nearest others, exp(-(d - rho) / sigma).

    rho is the distance to the nearest, which so gets 1. Bisection finds the sigma at which the row sums to log2 K.
    """
    gaps = distances - distances[:, :1]
    gaps[gaps <= 1e-12 * distances] = 0  # ties stay ties, whatever the rounding
    gaps /= np.maximum(gaps[:, -1:], 1e-300)  # now the units of X do not matter
    low, high = np.full((len(gaps), 1), -30.0), np.full((len(gaps), 1), 30.0)  # of log sigma
    for _ in range(30):
        middle = (low + high) / 2
        weights = np.exp(-gaps / np.exp(middle))
        too_wide = weights.sum(axis=1, keepdims=True) > np.log2(gaps.shape[1] + 1)
        low, high = np.where(too_wide, low, middle), np.where(too_wide, middle, high)
    return weights


def fuzzy_union(directed: sparse.csr_array) -> sparse.csr_array:
    """wij = a + b - ab: the chance that at least one of the two arrows between i and j exists."""
    return sparse.csr_array(directed + directed.T - directed * directed.T)


def kernel(squared: Array, a: float, b: float) -> Array:
    """q = 1 / (1 + a d^2b), from squared distances in the embedding. With a = b = 1 it is t-SNE's."""
    return 1 / (1 + a * squared**b)


@lru_cache
def kernel_shape(min_dist: float) -> tuple[float, float]:
    """The a and b that bring the kernel nearest to: 1 up to `min_dist`, then falling exponentially."""
    d = np.linspace(0, 3, 300)
    a, b = curve_fit(kernel, d**2, np.exp(-np.maximum(d - min_dist, 0)))[0]
    return float(a), float(b)


def attraction(squared: Array, a: float, b: float) -> Array:
    """The gradient of -log q, the cost of a link, is this times (yi - yj)."""
    return 2 * a * b * squared ** (b - 1) * kernel(squared, a, b)


def repulsion(squared: Array, a: float, b: float) -> Array:
    """The gradient of -log(1 - q), the cost of a random pair, is minus this times (yi - yj)."""
    return 2 * b * kernel(squared, a, b) / (squared + 0.001)  # the 0.001 keeps it finite


def initialise(W: sparse.csr_array, data: Data, n_components: int, init: str, random_state: int) -> Array:
    """Each axis runs from 0 to 10. A split graph has no spectral embedding, and starts from PCA."""
    if init == "random":
        Y = np.random.default_rng(random_state).uniform(size=(W.shape[0], n_components))
    elif init == "spectral" and connected_components(W > 1e-4)[0] == 1 and W.shape[0] > n_components + 1:
        Y = eigenmaps.embed(W, n_components)[0]
    else:
        Y = pca_start(data.coordinates(), n_components, random_state)
    noise = np.random.default_rng(random_state).normal(scale=1e-4, size=Y.shape)  # parts points that coincide
    return 10 * (Y - Y.min(axis=0)) / np.ptp(Y, axis=0) + noise


@dataclass(frozen=True, eq=False, kw_only=True)
class UMAPResult:
    """Copies of a row share one place."""

    embedding: Array = field(repr=False)  #: N x d
    graph: sparse.csr_array = field(repr=False)  #: the weights wij, between the distinct rows
    n_neighbors: int


@one_blas_thread
def fit(
    X: Table,
    n_neighbors: int = 15,
    n_components: int = 2,
    *,
    min_dist: float = 0.1,
    metric: str = "euclidean",
    random_state: int = 0,
    init: str = "spectral",
    negative_sample_rate: int = 5,
) -> UMAPResult:
    """Build the graph; then, epoch by epoch, sample its links to attract and random pairs to repel.

    :param X: a row per point; at most 150,000 distinct rows.
    :param n_neighbors: K. As in umap-learn, it counts the point itself.
    :param n_components: d, from 1 to 3.
    :param min_dist: from 0 to 1: roughly how close neighbours are drawn together.
    :param metric: "euclidean", "cosine" or "precomputed"; see `distances`.
    :param random_state: the seed of the sampling.
    :param init: "spectral" (Laplacian eigenmaps of the graph), "pca" or "random".
    :param negative_sample_rate: how many random points repel, for each link that attracts.
    """
    from ._fast.sampling import (
        descend_by_sampling,  # here, so that importing the course loads no compiler
    )

    data = _prepared(X, metric, n_neighbors, n_components, min_dist, random_state, init, negative_sample_rate)

    nearest, squared = search_others(data, n_neighbors - 1)
    W = fuzzy_union(graph(nearest, memberships(squared if data.metric == "cosine" else np.sqrt(squared))))
    a, b = kernel_shape(min_dist)
    start = initialise(W, data, n_components, init, random_state)
    forces = partial(attraction, a=a, b=b), partial(repulsion, a=a, b=b)
    n_epochs = 500 if len(start) <= 10_000 else 200
    Y = descend_by_sampling(W, start, *forces, n_epochs, negative_sample_rate, random_state)

    return UMAPResult(embedding=Y[data.copy_of], graph=W, n_neighbors=n_neighbors)


def _prepared(
    X: Table, metric: str, K: int, d: int, min_dist: float, seed: int, init: str, rate: int
) -> Data:
    valid.check_whole("n_components", d, 1, 3)
    valid.check_whole("random_state", seed, 0)
    valid.check_whole("negative_sample_rate", rate, 0, 1000)
    valid.check_choice("init", init, "spectral", "pca", "random")
    if not (isinstance(min_dist, int | float | np.floating) and 0 <= min_dist <= 1):
        raise InputError(f"min_dist must be a number from 0 to 1, but it is {min_dist!r}.")
    data = distinct_rows(X, metric)
    N = len(data.points)
    valid.check_size("umap.fit", N, MAX_ROWS, "Fit a random sample, or use umap-learn.", "distinct rows")
    valid.check_whole("n_neighbors", K, 2, min(N, MAX_LINKS // N), f" (there are {N:,} distinct rows)")
    return data
