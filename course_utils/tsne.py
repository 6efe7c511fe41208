"""t-SNE (van der Maaten and Hinton, 2008). Rows are points; equation numbers are the paper's.

`fit_simple` is the paper's Algorithm 1. `fit` runs the same loop with the usual improvements.
P is in `affinities`, and the loop itself in `descent`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from . import _input as valid
from ._fast.blocks import one_blas_thread
from ._fast.progress import progress
from ._input import Array, Table
from .affinities import calibrate, sparse_joint_probabilities
from .affinities import conditional_probabilities as conditional_probabilities
from .affinities import joint_probabilities as joint_probabilities
from .descent import EARLY_EXAGGERATION, N_STEPS, descend, descend_in_two_phases, pca_start, random_start
from .descent import paper_momentum as paper_momentum
from .distances import Data, distinct_rows, every_row
from .neighbors import graph

MAX_ROWS = 150_000
MAX_ROWS_IN_3D = 30_000  # the grid is for flat maps
MAX_LINKS = 15_000_000  # N x 3 x perplexity
MAX_SIMPLE_ROWS = 3_000
SNAPSHOT_EVERY = 10


def student_t_kernel(Y: Array) -> Array:
    """`tij = 1 / (1 + |yi - yj|^2)`, with tii = 0."""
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
    data: Data = field(repr=False)  #: its `first_rows` are the rows that `affinities` is about

    @property
    def embedding(self) -> Array:
        """N x d: the last snapshot."""
        return self.snapshots[max(self.snapshots)]

    @cached_property
    def kl_divergence(self) -> float:
        """KL(P || Q) of the embedding's distinct rows, with `affinities` as P."""
        from .forces import cost_of

        return cost_of(self.affinities)(self.embedding[self.data.first_rows])

    @cached_property
    def costs(self) -> "pd.Series[float]":
        """The cost curve: the KL divergence of each snapshot, by step, to about three digits."""
        from .forces import cost_of

        cost = cost_of(self.affinities, np.float32)
        return pd.Series({step: cost(Y[self.data.first_rows]) for step, Y in self.snapshots.items()})

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place new rows by descending their own cost, at a perplexity of 5 at most.

        The map stays fixed, and they ignore each other. Every row gets a place, however unlike the data it is.
        """
        from .forces import placement_gradient_of

        new, Y = self.data.new_points(X), self.embedding[self.data.first_rows]
        perplexity = min(self.perplexity, 5)  # few neighbours, so that a point joins one cluster
        nearest, distances = self.data.nearest(new, min(len(Y), int(3 * perplexity)))
        P = graph(nearest, calibrate(distances, perplexity), len(Y))
        start = np.median(Y[nearest[:, :3]], axis=1)
        steps = descend(placement_gradient_of(P, Y), start, 250, 0.1, lambda _: 0.8)
        placed = _snapshots(start, steps, 250)[250]
        return np.where(self.data.are_copies(new, nearest[:, 0])[:, None], Y[nearest[:, 0]], placed)


@one_blas_thread
def fit_simple(
    X: Table,
    perplexity: float = 30,
    n_components: int = 2,
    *,
    metric: str = "euclidean",
    n_iter: int = 1000,
    learning_rate: float = 100,
    random_state: int = 0,
) -> TSNEResult:
    """Algorithm 1 with the sign of its update corrected, and nothing added. At most 3,000 rows.

    The parameters are those of `fit`.
    """
    data = every_row(X, metric)
    valid.check_size("tsne.fit_simple", len(data.points), MAX_SIMPLE_ROWS, "Use tsne.fit instead.")
    _check_settings(n_components, n_iter, learning_rate, random_state)

    P = joint_probabilities(conditional_probabilities(X, perplexity, metric=metric))
    start = random_start(len(P), n_components, random_state)
    snapshots = _snapshots(start, descend(lambda Y: kl_gradient(P, Y), start, n_iter, learning_rate), n_iter)
    return TSNEResult(snapshots=snapshots, affinities=sparse.csr_array(P), perplexity=perplexity, data=data)


@one_blas_thread
def fit(
    X: Table,
    perplexity: float = 30,
    n_components: int = 2,
    *,
    metric: str = "euclidean",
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
    :param metric: "euclidean", "cosine" or "precomputed"; see `distances`.
    :param random_state: the seed of the random start, or of the little noise in the PCA start.
    :param init: "pca" or "random".
    :param n_iter: the number of steps, of which the first 250 are exaggerated.
    :param early_exaggeration: multiplies P in those steps.
    :param exaggeration: multiplies P in the later steps, and is the least in the early ones. See lecture 12.
    :param learning_rate: None takes N / (4 x the exaggeration in force).
    """
    _check_settings(n_components, n_iter, learning_rate, random_state, init, early_exaggeration)
    valid.check_positive("exaggeration", exaggeration)
    data, perplexity = prepared(X, metric, perplexity, n_components)

    P = sparse_joint_probabilities(data, perplexity)
    if init == "pca":
        start = pca_start(data.coordinates(), n_components, random_state)
    else:
        start = random_start(len(data.points), n_components, random_state)
    steps = descend_in_two_phases(P, start, n_iter, early_exaggeration, learning_rate, exaggeration)
    snapshots = _snapshots(start, steps, n_iter, rows=data.copy_of)
    return TSNEResult(snapshots=snapshots, affinities=P, perplexity=perplexity, data=data)


def _snapshots(
    start: Array, steps: Iterator[Array], n_iter: int, rows: Array | slice = slice(None)
) -> dict[int, Array]:
    """Run a descent, and keep these rows of every tenth map."""
    kept = {0: start[rows]}
    for step, Y in enumerate(progress("t-SNE", steps, n_iter), start=1):
        if step % SNAPSHOT_EVERY == 0 or step == n_iter:
            if not np.isfinite(Y).all():
                raise valid.InputError(f"The map blew up by step {step}. Lower learning_rate.")
            kept[step] = Y[rows]
    return kept


def prepared(X: Table, metric: str, perplexity: float, n_components: int) -> tuple[Data, float]:
    """The distinct rows, if they are not too many, and a perplexity that they can reach."""
    data = distinct_rows(X, metric)
    N, most = len(data.points), MAX_ROWS if n_components < 3 else MAX_ROWS_IN_3D
    advice = "Fit a random sample and transform the rest, or use openTSNE."
    valid.check_size(f"tsne.fit in {n_components}-D", N, most, advice, "distinct rows")
    valid.check_perplexity(perplexity, len(data.copy_of))
    links = N * min(N - 1, 3 * perplexity)
    valid.check_size("tsne.fit", links, MAX_LINKS, "Lower the perplexity.", "links (N x 3 x perplexity)")
    if perplexity >= N - 1:
        asked, perplexity = perplexity, max(N // 3, min(2, N / 2))
        print(f"Only {N} rows are distinct, so the perplexity was lowered from {asked:g} to {perplexity:g}.")
    return data, perplexity


def _check_settings(
    n_components: int,
    n_iter: int,
    learning_rate: float | None,
    random_state: int,
    init: str = "random",
    early_exaggeration: float = 1,
) -> None:
    valid.check_whole("n_components", n_components, 1, 3)
    valid.check_whole("n_iter", n_iter, 1)
    valid.check_positive("learning_rate", 1 if learning_rate is None else learning_rate)
    valid.check_whole("random_state", random_state, 0)
    valid.check_choice("init", init, "pca", "random")
    valid.check_positive("early_exaggeration", early_exaggeration)
