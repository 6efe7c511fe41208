"""UMAP (McInnes, Healy and Melville, 2018): a weighted kNN graph, laid out by attraction and repulsion.

1. Join each point to its nearest neighbours, and give each edge a weight from 0 to 1 (`fuzzy_graph`).
2. Make an initial map, usually from the graph's Laplacian eigenmaps (`initialise`).
3. Improve the map by stochastic gradient descent on the cross-entropy (`descend_by_sampling`). In each
   `epoch`, some of the edges pull their ends together, and random pairs of points push each other apart.

`fit_simple` takes these steps in plain NumPy. `fit` takes the same steps, but its descent is compiled.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np
from scipy import sparse
from scipy.optimize import curve_fit
from scipy.sparse.csgraph import connected_components

from . import eigenmaps, mds
from ._fast.blocks import in_threads, one_blas_thread, row_blocks
from ._fast.in_place import apply_in_place
from ._fast.progress import progress
from ._input import Array, Table, check_between, check_choice, check_size, check_whole
from .descent import pca_start
from .distances import METRICS, Points, PreparedData, distinct_rows
from .neighbors import graph

MAX_ROWS = 150_000
MAX_SIMPLE_ROWS = 3_000
MAX_SMALL_ROWS = 1_500  # a larger table gets a rougher initial map, and a descent that runs on all cores
MAX_EDGES = 5_000_000  # N x K
NEGATIVE_SAMPLE_RATE = 5  # the number of random points that repel, for each edge that attracts
MAX_STEP = 4  # the forces grow very large at short distances, so each step is clipped to this on each axis
PLACEMENT_EPOCHS = 50  # the length of the descent in `transform`
PLACEMENT_LEARNING_RATE = 0.1
PLACEMENT_SAMPLES = 20  # the number of random points that repel a new point in each of those epochs


# Step 1: the graph


def memberships(distances: Array) -> Array:
    """Turn each row of distances to the K - 1 nearest other points into weights exp(-(d - rho) / sigma).

    Each row must be sorted, nearest first. rho is the distance to the nearest neighbour, whose weight is
    therefore 1. Each row has its own sigma, which we find by bisection so that the row sums to log2 K.
    A row has K - 1 entries because UMAP counts a point as one of its own K neighbours.
    """
    gaps = distances - distances[:, :1]
    gaps[gaps <= 1e-12 * distances] = 0  # a gap this small is only a rounding error
    gaps /= np.maximum(gaps[:, -1:], 1e-300)  # divide by the largest gap, so that units do not matter
    low, high = np.full((len(gaps), 1), -30.0), np.full((len(gaps), 1), 30.0)  # bounds on log sigma
    for _ in range(30):
        middle = (low + high) / 2
        weights = np.exp(-gaps / np.exp(middle))
        too_wide = weights.sum(axis=1, keepdims=True) > np.log2(gaps.shape[1] + 1)
        low, high = np.where(too_wide, low, middle), np.where(too_wide, middle, high)
    return weights


def fuzzy_union(directed: sparse.csr_array) -> sparse.csr_array:
    """Combine the weights u (from i to j) and v (from j to i) into one symmetric weight, wij = u + v - uv.

    If u and v are the probabilities that the two directed edges exist, wij is the probability that at least
    one of them exists. The `*` below multiplies entry by entry.
    """
    return sparse.csr_array(directed + directed.T - directed * directed.T)


def fuzzy_graph(points: Points, n_neighbors: int) -> sparse.csr_array:
    """Return the symmetric N x N weights W of the kNN graph. As in umap-learn, K counts the point itself.

    The neighbours are exact, except in a table of over 10,000 rows.
    """
    neighbors, squared_distances = points.approximate_nearest_others(n_neighbors - 1)
    distances = METRICS[points.metric].distance_from_squared(squared_distances)
    directed = graph(neighbors, apply_in_place(memberships, distances))  # `memberships`, on all cores
    return fuzzy_union(directed)


# Step 2: the initial map


def initialise(W: sparse.csr_array, points: Points, n_components: int, init: str, random_state: int) -> Array:
    """Return the initial map, in which each axis runs from 0 to 10."""
    if init == "random":
        Y = np.random.default_rng(random_state).uniform(size=(len(points), n_components))
    elif init == "spectral" and _has_spectral_embedding(W, n_components):
        Y, _ = eigenmaps.embed(W, n_components, rough=len(points) > MAX_SMALL_ROWS)
    else:
        Y = pca_start(mds.coordinates_of(points), n_components, random_state)
    # No force can separate two points that are in exactly the same place, so add a little noise.
    noise = np.random.default_rng(random_state).normal(scale=1e-4, size=Y.shape)
    return 10 * (Y - Y.min(axis=0)) / np.ptp(Y, axis=0) + noise


def _has_spectral_embedding(W: sparse.csr_array, n_components: int) -> bool:
    """Return True if the graph has enough points, and stays connected without its very weak edges."""
    n_connected_components, _ = connected_components(W > 1e-4)
    return n_connected_components == 1 and W.shape[0] > n_components + 1


# Step 3: the descent


def kernel(squared: Array, a: float, b: float) -> Array:
    """Return the similarity q = 1 / (1 + a d^(2b)) of two points whose distance in the map is d.

    `squared` holds d^2. With a = b = 1, this is the kernel of t-SNE.
    """
    return 1 / (1 + a * squared**b)


@lru_cache
def kernel_shape(min_dist: float) -> tuple[float, float]:
    """Find a and b by fitting the kernel to a curve that is 1 up to `min_dist`, and then falls exponentially."""
    d = np.linspace(0, 3, 300)
    a, b = curve_fit(kernel, d**2, np.exp(-np.maximum(d - min_dist, 0)))[0]
    return float(a), float(b)


def attraction(squared: Array, a: float, b: float) -> Array:
    """Return the strength with which an edge pulls its two ends together.

    An edge costs -log q. The gradient of that cost with respect to yi is the result times (yi - yj).
    """
    return 2 * a * b * squared ** (b - 1) * kernel(squared, a, b)


def repulsion(squared: Array, a: float, b: float) -> Array:
    """Return the strength with which a random point j pushes the point i away.

    Such a pair costs -log(1 - q). The gradient of that cost with respect to yi is minus the result times
    (yi - yj).
    """
    return 2 * b * kernel(squared, a, b) / (squared + 0.001)  # the 0.001 prevents a division by 0


def epoch(Y: Array, edges: Array, negative_samples: Array, learning_rate: float, a: float, b: float) -> Array:
    """Return the map after one epoch. All the moves are computed from Y, and then added up.

    :param edges: a row (i, j) for each edge that is used in this epoch. It pulls i and j together.
    :param negative_samples: for each of those edges, a row of random points that push i away.
    """

    def steps(force: Callable[..., Array], i: Array, j: Array) -> Array:
        offsets = Y[i] - Y[j]
        squared = (offsets**2).sum(axis=1, keepdims=True)
        squared = np.maximum(squared, 1e-30)  # the attraction divides by the distance
        return learning_rate * np.clip(force(squared, a, b) * offsets, -MAX_STEP, MAX_STEP)

    i, j = edges.T
    moved, pulls = Y.copy(), steps(attraction, i, j)
    np.add.at(moved, i, -pulls)  # like `moved[i] -= pulls`, but a point may occur in i several times
    np.add.at(moved, j, pulls)
    for random_points in negative_samples.T:
        np.add.at(moved, i, steps(repulsion, i, random_points))
    return moved


def due_edges(edges: Array, weights: Array, number: int) -> Array:
    """Return the edges to use in the epoch with this number.

    After n epochs, an edge of weight w should have been used floor(n w) times. So it is due in each epoch
    in which that count goes up. With w = 1/4, this is every fourth epoch.
    """
    return edges[np.floor((number + 1) * weights) > np.floor(number * weights)]


def number_of_epochs(n_points: int) -> int:
    """Return the length of the descent, which is the same as in umap-learn."""
    return 500 if n_points <= 10_000 else 200


def descend_by_sampling(
    W: sparse.csr_array,
    start: Array,
    run_epoch: Callable[..., Array],
    n_negative: int,
    random_state: int,
    choose_edges: Callable[..., Array] = due_edges,
) -> Array:
    """Run the epochs from the initial map, while the learning rate falls linearly from 1 to 0.

    The weights do not multiply the forces. Instead, an edge of weight w is used once in every 1 / w epochs,
    which has the same effect on average and is less work.

    :param run_epoch: `epoch` with its a and b filled in, or its compiled version.
    :param n_negative: the number of negative samples (random points that repel) for each edge that is used.
    :param choose_edges: `due_edges`, or its compiled version.
    """
    entries, random = W.tocoo(), np.random.default_rng(random_state)
    edges = np.column_stack([entries.row, entries.col]).astype(np.uint32)  # both (i, j) and (j, i)
    weights = entries.data / entries.data.max()
    Y, n_epochs = start, number_of_epochs(len(start))
    for number in progress("UMAP", range(n_epochs)):
        due = choose_edges(edges, weights, number)
        negative_samples = random.integers(len(Y), size=(len(due), n_negative), dtype=np.uint32)
        Y = run_epoch(Y, due, negative_samples, 1 - number / n_epochs)
    return Y.astype(float)


# New points


def place(
    neighbors: Array, weights: Array, fixed: Array, a: float, b: float, negative_sample_rate: int
) -> Array:
    """Return the places of new points in a fixed map, given their N x K neighbours and the edges' weights.

    Each point starts at the median position of its three nearest neighbours. Its edges then attract it and
    random points repel it, as in the fit. The same random points are used for all the new points, so no new
    point's place depends on the others. `fixed` is the map of the fitted points.
    """

    def steps(force: Callable[..., Array], offsets: Array) -> Array:
        squared = np.maximum((offsets**2).sum(axis=0), 1e-30)
        return np.clip(force(squared, a, b) * offsets, -MAX_STEP, MAX_STEP)

    # NumPy is fastest along the last axis, so the arrays here have the shape d x (other points) x (new points).
    fixed, weights = fixed.T.astype(np.float32, order="C"), weights.T.astype(np.float32, order="C")
    targets = np.take(fixed, neighbors.T, axis=1)

    random = np.random.default_rng(0)
    n_repelling = negative_sample_rate * weights.sum(axis=0)  # in one epoch of the fit
    Y = np.median(targets[:, :3], axis=1)
    for number in range(PLACEMENT_EPOCHS):
        random_points = fixed[:, random.integers(fixed.shape[1], size=PLACEMENT_SAMPLES), None]
        # In the fit, an edge is used from both of its ends, so it attracts twice.
        pull = 2 * (weights * steps(attraction, Y[:, None] - targets)).sum(axis=1)
        push = n_repelling * steps(repulsion, Y[:, None] - random_points).mean(axis=1)
        Y = Y + PLACEMENT_LEARNING_RATE * (1 - number / PLACEMENT_EPOCHS) * (push - pull)
    return Y.T.astype(float)


# The whole method


@dataclass(frozen=True, eq=False, kw_only=True)
class UMAPResult:
    """The result of `fit` or `fit_simple`. Copies of a row share one place."""

    embedding: Array = field(repr=False)  #: N x d
    graph: sparse.csr_array = field(repr=False)  #: the weights wij, between the distinct rows
    n_neighbors: int  #: the K that was used
    min_dist: float
    negative_sample_rate: int
    data: PreparedData = field(repr=False)  #: the fitted table, which `transform` needs

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place each new row by a short descent of its own. The map stays fixed.

        Every row gets a place, even if it is very different from the fitted data.
        """
        new_rows = self.data.prepare_new_rows(X)
        points, embedding = self.data.points, self.data.copies.distinct(self.embedding)

        neighbors, squared_distances = points.nearest(new_rows, self.n_neighbors - 1)
        weights = memberships(METRICS[points.metric].distance_from_squared(squared_distances))
        a, b = kernel_shape(self.min_dist)

        def place_block(block: slice) -> Array:
            return place(neighbors[block], weights[block], embedding, a, b, self.negative_sample_rate)

        blocks = row_blocks(len(new_rows), 10 * (self.n_neighbors + PLACEMENT_SAMPLES))
        placed = np.vstack([*in_threads("New points", place_block, blocks)])

        return self.data.place_known_rows(placed, new_rows, neighbors[:, 0], embedding)


@one_blas_thread
def fit_simple(
    X: Table,
    n_neighbors: int = 15,
    n_components: int = 2,
    *,
    min_dist: float = 0.1,
    metric: str | None = None,
    random_state: int = 0,
) -> UMAPResult:
    """UMAP with its descent in plain NumPy, for at most 3,000 distinct rows.

    The parameters are those of `fit`.
    """
    data = _prepare(X, metric, n_neighbors, n_components, min_dist, random_state)
    check_size("umap.fit_simple", len(data.points), MAX_SIMPLE_ROWS, "Use umap.fit instead.", "distinct rows")

    W = fuzzy_graph(data.points, n_neighbors)
    start = initialise(W, data.points, n_components, "spectral", random_state)
    a, b = kernel_shape(min_dist)
    embedding = descend_by_sampling(W, start, partial(epoch, a=a, b=b), NEGATIVE_SAMPLE_RATE, random_state)

    return UMAPResult(
        embedding=data.copies.expand(embedding),
        graph=W,
        n_neighbors=n_neighbors,
        min_dist=min_dist,
        negative_sample_rate=NEGATIVE_SAMPLE_RATE,
        data=data,
    )


@one_blas_thread
def fit(
    X: Table,
    n_neighbors: int = 15,
    n_components: int = 2,
    *,
    min_dist: float = 0.1,
    metric: str | None = None,
    random_state: int = 0,
    init: str = "spectral",
    negative_sample_rate: int = NEGATIVE_SAMPLE_RATE,
) -> UMAPResult:
    """Build the weighted kNN graph. Then, epoch by epoch, let its edges attract and random pairs repel.

    :param X: a row per point; at most 150,000 distinct rows.
    :param n_neighbors: K. As in umap-learn, it counts the point itself.
    :param n_components: the dimension of the embedding, from 1 to 3.
    :param min_dist: roughly the smallest distance between neighbours in the map, from 0 to 1.
    :param metric: "euclidean" (the default), "cosine" or "precomputed"; see `distances.metrics`.
    :param random_state: the seed of the sampling.
    :param init: "spectral" (Laplacian eigenmaps of the graph, or PCA if the graph is split), "pca" or "random".
    :param negative_sample_rate: how many random points repel, for each edge that attracts.
    """
    check_choice("init", init, "spectral", "pca", "random")
    check_whole("negative_sample_rate", negative_sample_rate, 0, 1000)
    data = _prepare(X, metric, n_neighbors, n_components, min_dist, random_state)

    # 1. Join each point to its neighbours, with a weight from 0 to 1 that is larger for nearer ones.
    W = fuzzy_graph(data.points, n_neighbors)
    # 2. Make an initial map.
    start = initialise(W, data.points, n_components, init, random_state)
    # 3. Move the points so that their similarities q in the map come close to those weights.
    a, b = kernel_shape(min_dist)
    embedding = fast_descend_by_sampling(W, start, a, b, negative_sample_rate, random_state)

    # The steps saw each distinct row once. `expand` gives every copy of a row the same place.
    return UMAPResult(
        embedding=data.copies.expand(embedding),
        graph=W,
        n_neighbors=n_neighbors,
        min_dist=min_dist,
        negative_sample_rate=negative_sample_rate,
        data=data,
    )


def fast_descend_by_sampling(
    W: sparse.csr_array, start: Array, a: float, b: float, n_negative: int, random_state: int
) -> Array:
    """`descend_by_sampling`, compiled. In a large map, all the points move at once, on all the cores."""
    if len(start) <= MAX_SMALL_ROWS:
        return descend_by_sampling(W, start, fast_epoch(a, b), n_negative, random_state, fast_due_edges)
    from ._fast.umap_parallel import descend_in_parallel

    # The random pushes keep the points jittering. Here the learning rate falls faster than linearly, so the
    # points have more time to settle beside their neighbours.
    # It starts at 0.5, because the momentum of this descent doubles the distance that a steady force covers.
    learning_rates = 0.5 * np.linspace(1, 0, number_of_epochs(len(start)), endpoint=False) ** 3
    forces = partial(attraction, a=a, b=b), partial(repulsion, a=a, b=b)
    return descend_in_parallel(W, start, forces, MAX_STEP, learning_rates, n_negative, random_state)


def fast_epoch(a: float, b: float) -> Callable[..., Array]:
    """Return the compiled version of `epoch`, with its a and b filled in."""
    from ._fast.umap_epoch import compiled_epoch  # imported here, because loading the compiler takes time

    return compiled_epoch(partial(attraction, a=a, b=b), partial(repulsion, a=a, b=b), MAX_STEP)


def fast_due_edges(edges: Array, weights: Array, number: int) -> Array:
    """The same as `due_edges`, compiled."""
    from ._fast.umap_epoch import compiled_due_edges

    return compiled_due_edges(edges, weights, number)


def _prepare(
    X: Table, metric: str | None, n_neighbors: int, n_components: int, min_dist: float, random_state: int
) -> PreparedData:
    """Check the input that both fits take, and set aside the copies of rows."""
    check_whole("n_components", n_components, 1, 3)
    check_whole("random_state", random_state, 0)
    check_between("min_dist", min_dist, 0, 1)
    data = distinct_rows(X, metric)
    N = len(data.points)
    check_size(
        "UMAP", N, MAX_ROWS, "Fit a random sample and transform the rest, or use umap-learn.", "distinct rows"
    )
    check_whole("n_neighbors", n_neighbors, 2, min(N, MAX_EDGES // N), f" (there are {N:,} distinct rows)")
    return data
