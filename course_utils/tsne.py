"""t-SNE (van der Maaten and Hinton, 2008). Rows are points; equation numbers are the paper's.

`fit_simple` is the paper's Algorithm 1. `fit` runs the same loop with the usual improvements.
P is in `affinities`, the loop itself is in `descent`, and the faster gradient of `fit` is in `forces`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from . import forces, mds
from ._fast.blocks import one_blas_thread
from ._fast.progress import progress
from ._input import (
    Array,
    InputError,
    Table,
    check_all_pairs,
    check_choice,
    check_perplexity,
    check_positive,
    check_rows_vary,
    check_size,
    check_whole,
    warn,
)
from .affinities import calibrate, conditional_for_all_pairs, joint_for_near_pairs, joint_probabilities
from .affinities import conditional_probabilities as conditional_probabilities
from .descent import EARLY_EXAGGERATION, N_STEPS, descend, descend_in_two_phases, pca_start, random_start
from .distances import Points, PreparedData, distinct_rows, every_row
from .neighbors import graph

MAX_ROWS = 150_000
MAX_ROWS_IN_3D = 30_000  # the grid that makes large maps fast works only in 1-D and 2-D
MAX_PAIRS = 15_000_000  # the entries of the sparse P: N x 3 x perplexity
MAX_SIMPLE_ROWS = 3_000
MAX_STEPS = 100_000  # every tenth map is kept in memory
SNAPSHOT_EVERY = 10
PLACEMENT_STEPS = 250  # the length of the descent in `transform`


def student_t_kernel(Y: Array) -> Array:
    """`tij = 1 / (1 + |yi - yj|^2)`, with tii = 0."""
    check_all_pairs(
        "tsne.student_t_kernel", len(Y), "For the cost of a large map, use the result of tsne.fit."
    )
    T = 1 / (1 + cdist(Y, Y, "sqeuclidean"))
    np.fill_diagonal(T, 0)
    return T


def map_affinities(Y: Array) -> Array:
    """Equation 4: Q is the kernel, normalised over all pairs."""
    T = student_t_kernel(Y)
    return T / T.sum()


def kl_divergence(P: Array, Q: Array) -> float:
    """The cost KL(P || Q) = sum of p log(p / q), in nats."""
    return float(rel_entr(P, Q).sum())


def kl_gradient(P: Array, Y: Array) -> Array:
    """Equation 5: row i is 4 * sum over j of (pij - qij) tij (yi - yj)."""
    T = student_t_kernel(Y)
    stiffness = (np.asarray(P) - T / T.sum()) * T
    return 4 * (stiffness.sum(axis=1, keepdims=True) * Y - stiffness @ Y)


@dataclass(frozen=True, eq=False, kw_only=True)
class TSNEResult:
    """A t-SNE map, and how it formed. In the result of `fit`, copies of a row share one place."""

    snapshots: dict[int, Array] = field(repr=False)  #: the map at steps 0, 10, 20, ... and the last
    affinities: sparse.csr_array = field(repr=False)  #: the P that was fitted, between the distinct rows
    perplexity: float
    data: PreparedData = field(repr=False)  #: the fitted table, which `transform` needs

    @property
    def embedding(self) -> Array:
        """N x d: the last snapshot."""
        return self.snapshots[max(self.snapshots)]

    @cached_property
    def kl_divergence(self) -> float:
        """KL(P || Q) of the embedding's distinct rows, with `affinities` as P."""
        return forces.cost_of(self.affinities)(self.data.copies.distinct(self.embedding))

    @cached_property
    def costs(self) -> "pd.Series[float]":
        """The cost curve: the KL divergence of each snapshot, by step, to about three digits."""
        cost = forces.cost_of(self.affinities, np.float32)
        return pd.Series({step: cost(self.data.copies.distinct(Y)) for step, Y in self.snapshots.items()})

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place each new row by gradient descent on its own cost, at a perplexity of 5 at most.

        The map stays fixed, and the new rows do not affect each other. Every row gets a place, even if it
        is very different from the fitted data.
        """
        new_rows = self.data.prepare_new_rows(X)
        embedding = self.data.copies.distinct(self.embedding)

        perplexity = min(self.perplexity, 5)  # with few neighbours, a point joins just one cluster
        nearest, squared = self.data.points.nearest(new_rows, min(len(embedding), int(3 * perplexity)))
        P = graph(nearest, calibrate(squared, perplexity), len(embedding))
        start = np.median(embedding[nearest[:, :3]], axis=1)
        gradient = forces.placement_gradient_of(P, embedding)
        steps = descend(gradient, start, PLACEMENT_STEPS, learning_rate=0.1, momentum=lambda _: 0.8)
        placed = _take_snapshots(start, steps, PLACEMENT_STEPS)[PLACEMENT_STEPS]

        return self.data.place_known_rows(placed, new_rows, nearest[:, 0], embedding)


@one_blas_thread
def fit_simple(
    X: Table,
    perplexity: float = 30,
    n_components: int = 2,
    *,
    metric: str | None = None,
    n_iter: int = 1000,
    learning_rate: float | None = 100,
    random_state: int = 0,
) -> TSNEResult:
    """Algorithm 1 with the sign of its update corrected, and nothing added. At most 3,000 rows.

    The parameters are those of `fit`. Nothing is exaggerated here, so `learning_rate=None` means N / 4.
    """
    _check_settings(n_components, n_iter, learning_rate, random_state)
    data = _prepare_every_row(X, metric, perplexity)

    P = joint_probabilities(conditional_for_all_pairs(data.points, perplexity))
    start = random_start(len(P), n_components, random_state)
    steps = descend(lambda Y: kl_gradient(P, Y), start, n_iter, learning_rate or len(P) / 4)
    snapshots = _take_snapshots(start, steps, n_iter)

    return TSNEResult(snapshots=snapshots, affinities=sparse.csr_array(P), perplexity=perplexity, data=data)


@one_blas_thread
def fit(
    X: Table,
    perplexity: float = 30,
    n_components: int = 2,
    *,
    metric: str | None = None,
    random_state: int = 0,
    init: str = "pca",
    n_iter: int = N_STEPS,
    early_exaggeration: float = EARLY_EXAGGERATION,
    exaggeration: float = 1,
    learning_rate: float | None = None,
) -> TSNEResult:
    """t-SNE for any table: Algorithm 1 with a sparse P, a PCA start, gains and early exaggeration.

    :param X: a row per point; at most 150,000 distinct rows, or 30,000 for a 3-D map.
    :param perplexity: each point's effective number of neighbours. N x perplexity is at most 5 million.
    :param n_components: d, from 1 to 3.
    :param metric: "euclidean" (the default), "cosine" or "precomputed"; see `distances.metrics`.
    :param random_state: the seed of the random start, or of the little noise in the PCA start.
    :param init: "pca" or "random".
    :param n_iter: the number of steps, of which the first 250 are exaggerated.
    :param early_exaggeration: multiplies P in those steps.
    :param exaggeration: multiplies P in the later steps (see lecture 12). The early steps use at least this much.
    :param learning_rate: None means N / (4 x the current exaggeration).
    """
    _check_settings(n_components, n_iter, learning_rate, random_state)
    _check_descent_settings(init, early_exaggeration, exaggeration)
    data, perplexity = prepare(X, metric, perplexity, n_components)

    # 1. Turn the distances to each point's nearest neighbours into probabilities.
    P = joint_for_near_pairs(data.points, perplexity)
    # 2. Make an initial map.
    start = initialise(data.points, n_components, init, random_state)
    # 3. Move the points by gradient descent on KL(P || Q).
    steps = descend_in_two_phases(P, start, n_iter, early_exaggeration, learning_rate, exaggeration)

    # The steps see each distinct row once. `expand` gives every copy of a row the same place.
    snapshots = _take_snapshots(start, steps, n_iter, data.copies.expand)
    return TSNEResult(snapshots=snapshots, affinities=P, perplexity=perplexity, data=data)


def initialise(points: Points, n_components: int, init: str, random_state: int) -> Array:
    """Return the initial map: the leading principal components if `init` is "pca", and otherwise noise."""
    if init == "pca":
        return pca_start(mds.coordinates_of(points), n_components, random_state)
    return random_start(len(points), n_components, random_state)


def _take_snapshots(
    start: Array, steps: Iterator[Array], n_iter: int, expand: Callable[[Array], Array] = lambda Y: Y
) -> dict[int, Array]:
    """Run a descent to its end. Return the first map, every tenth map and the last, each after `expand`."""
    snapshots = {0: expand(start)}
    for step, Y in enumerate(progress("t-SNE", steps, n_iter), start=1):
        if step % SNAPSHOT_EVERY == 0 or step == n_iter:
            if not np.isfinite(Y).all():
                raise InputError(
                    f"The map blew up to infinite values by step {step}. Lower the learning_rate."
                )
            snapshots[step] = expand(Y)
    return snapshots


def prepare(X: Table, metric: str | None, perplexity: float, n_components: int) -> tuple[PreparedData, float]:
    """Check the table of `fit`, and set aside the copies of rows. Also return the perplexity to use.

    That is the one asked for, unless there are too few distinct rows to reach it.
    """
    data = distinct_rows(X, metric)
    N, max_rows = len(data.points), MAX_ROWS if n_components < 3 else MAX_ROWS_IN_3D
    advice = "Fit a random sample and transform the rest, or use openTSNE."
    check_size(f"tsne.fit in {n_components}-D", N, max_rows, advice, "distinct rows")
    check_perplexity(perplexity, data.copies.n_rows)
    n_pairs = N * min(N - 1, 3 * perplexity)
    check_size("tsne.fit", n_pairs, MAX_PAIRS, "Lower the perplexity.", "pairs (N x 3 x perplexity)")
    if perplexity < N - 1:
        return data, perplexity
    lowered = max(N // 3, min(2, N / 2))
    warn(f"Only {N} rows are distinct, so the perplexity was lowered from {perplexity:g} to {lowered:g}.")
    return data, lowered


def _prepare_every_row(X: Table, metric: str | None, perplexity: float) -> PreparedData:
    """Check the table of `fit_simple`. As in the paper, copies of a row stay separate points."""
    data = every_row(X, metric)
    check_size("tsne.fit_simple", len(data.points), MAX_SIMPLE_ROWS, "Use tsne.fit instead.")
    check_rows_vary(data.points.rows, "X", data.points.metric)
    check_perplexity(perplexity, len(data.points))
    data.warn_about_isolated_rows()
    return data


def _check_settings(n_components: int, n_iter: int, learning_rate: float | None, random_state: int) -> None:
    check_whole("n_components", n_components, 1, 3)
    check_whole("n_iter", n_iter, 1, MAX_STEPS)
    if learning_rate is not None:
        check_positive("learning_rate", learning_rate)
    check_whole("random_state", random_state, 0)


def _check_descent_settings(init: str, early_exaggeration: float, exaggeration: float) -> None:
    check_choice("init", init, "pca", "random")
    check_positive("early_exaggeration", early_exaggeration)
    check_positive("exaggeration", exaggeration)
