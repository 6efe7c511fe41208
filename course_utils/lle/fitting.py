"""LLE for any real table, and for rows that come later."""

from dataclasses import dataclass, field

import numpy as np

from .. import _input as valid
from .._fast.blocks import one_blas_thread
from .._input import Array, Table
from ..distances import WITH_KL, Data, distinct_rows
from ..neighbors import SplitGraphError, is_split, nearest_neighbors, smallest_joining_k
from .steps import LLEMap, check_k, embed, largest_k, reconstruction_weights

MAX_ROWS = 50_000
USUAL_K = 12


@dataclass(frozen=True, eq=False, kw_only=True)
class LLEResult(LLEMap):
    """The result of `fit`. Copies of a row share its position, neighbours and weights."""

    data: Data = field(repr=False)  #: the table, as the metric read it
    reg: float

    @property
    def points(self) -> Array:
        """The distinct rows."""
        return self.data.points

    @property
    def first_rows(self) -> Array:
        """Where each of them first occurs."""
        return self.data.first_rows

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place new rows: weigh their neighbours in the data, and apply those weights in the map."""
        new = self.data.new_points(X)
        nearest, _ = self.data.nearest(new, self.n_neighbors)
        weights = reconstruction_weights(self.data, nearest, self.reg, points=new)
        weights[self.data.are_copies(new, nearest[:, 0])] = np.eye(1, self.n_neighbors)
        return np.einsum("nk,nkd->nd", weights, self.embedding[self.first_rows[nearest]])


@one_blas_thread
def fit(
    X: Table,
    n_neighbors: int | None = None,
    n_components: int = 2,
    *,
    metric: str = "euclidean",
    reg: float = 1e-3,
) -> LLEResult:
    """Locally Linear Embedding, in its three steps.

    :param X: a row per point; at most 50,000 distinct rows.
    :param n_neighbors: K, with N x K at most 2,000,000. None takes 12 (less for tiny data), and
        raises it, saying so, if the graph is split. A K that you give is never changed.
    :param n_components: d, the map's dimension.
    :param metric: "euclidean", "cosine", "precomputed" or "kl"; see `distances`.
    :param reg: the ridge, as a share of each Gram matrix's trace.
    """
    data = _prepared(X, metric, reg)

    neighbors = unsplit_neighbors(data, n_neighbors, n_components)
    weights = reconstruction_weights(data, neighbors, reg)
    embedding, eigenvalues = embed(neighbors, weights, n_components)

    return LLEResult(
        embedding=embedding[data.copy_of],
        neighbors=data.first_rows[neighbors][data.copy_of],
        weights=weights[data.copy_of],
        eigenvalues=eigenvalues,
        data=data,
        reg=reg,
    )


def unsplit_neighbors(data: Data, n_neighbors: int | None, n_components: int) -> Array:
    """Step 1: the K nearest to each distinct row. A split graph is refused, unless K is ours to raise."""
    valid.check_whole("n_components", n_components, 1)
    N = len(data.points)
    K = min(max(USUAL_K, n_components + 1), N - 1) if n_neighbors is None else n_neighbors
    check_k(K, n_components, N)
    neighbors = nearest_neighbors(data, K)
    if not is_split(neighbors):
        return neighbors
    joining_k = smallest_joining_k(lambda k: nearest_neighbors(data, k), K, largest_k(N))
    split = SplitGraphError(data.first_rows[neighbors][data.copy_of], joining_k)
    if n_neighbors is not None or joining_k is None:
        raise split
    print(f"{split.cause} So K was raised to {joining_k}, the smallest that joins them.")
    return nearest_neighbors(data, joining_k)


def _prepared(X: Table, metric: str, reg: float) -> Data:
    valid.check_positive("reg", reg)
    data = distinct_rows(X, metric, WITH_KL)
    advice = "Fit a random sample, and transform the rest."
    valid.check_size("lle.fit", len(data.points), MAX_ROWS, advice, "distinct rows")
    return data
