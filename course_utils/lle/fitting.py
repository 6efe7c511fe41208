"""LLE for any real table, and for new rows that arrive after the fit."""

from dataclasses import dataclass, field

import numpy as np

from .._fast.blocks import one_blas_thread
from .._input import Array, Table, check_positive, check_size, check_whole
from ..distances import PreparedData, distinct_rows
from ..graphs import connected_neighbors
from .steps import LLEMap, embed, weights_for_rows

MAX_ROWS = 50_000


@dataclass(frozen=True, eq=False, kw_only=True)
class LLEResult(LLEMap):
    """The result of `fit`. Copies of a row share its position, neighbours and weights."""

    data: PreparedData = field(repr=False)  #: the fitted table, which `transform` needs
    reg: float  #: the ridge that was used

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place new rows: find the weights of their neighbours in the data, and use those weights in the map."""
        new_rows = self.data.prepare_new_rows(X)
        points, embedding = self.data.points, self.data.copies.distinct(self.embedding)

        neighbors, _ = points.nearest(new_rows, self.n_neighbors)
        weights = weights_for_rows(new_rows, neighbors, points, self.reg)
        placed = np.einsum("nk,nkd->nd", weights, embedding[neighbors])  # each row's weighted sum

        return self.data.place_known_rows(placed, new_rows, neighbors[:, 0], embedding)


@one_blas_thread
def fit(
    X: Table,
    n_neighbors: int | None = None,
    n_components: int = 2,
    *,
    metric: str | None = None,
    reg: float = 1e-3,
) -> LLEResult:
    """Locally Linear Embedding, in its three steps.

    :param X: a row per point; at most 50,000 distinct rows.
    :param n_neighbors: K, with N x K at most 2,000,000. None means 12 (less for tiny data), but
        if that splits the graph, K is raised with a warning. A K that you give is never changed.
    :param n_components: d, the dimension of the map.
    :param metric: "euclidean" (the default), "cosine", "precomputed" or "kl"; see `distances.metrics`.
    :param reg: the ridge, as a share of each Gram matrix's trace.
    """
    data = _prepare(X, metric, n_components, reg)

    # 1. Find each point's neighbours. K points span only K - 1 dimensions, so K must be more than d.
    neighbors, _ = connected_neighbors(data, n_neighbors, smallest_k=n_components + 1, directed=True)
    # 2. Find the weights that best reconstruct each point from its neighbours.
    weights = weights_for_rows(data.points.rows, neighbors, data.points, reg)
    # 3. Find the low-dimensional points that the same weights reconstruct best.
    embedding, eigenvalues = embed(neighbors, weights, n_components)

    # The steps saw each distinct row once. `expand` gives every copy of a row the same result.
    return LLEResult(
        embedding=data.copies.expand(embedding),
        neighbors=data.copies.expand_neighbors(neighbors),
        weights=data.copies.expand(weights),
        eigenvalues=eigenvalues,
        data=data,
        reg=reg,
    )


def _prepare(X: Table, metric: str | None, n_components: int, reg: float) -> PreparedData:
    """Check the input of `fit`, and set aside the copies of rows."""
    check_positive("reg", reg)
    data = distinct_rows(X, metric, allow_asymmetric=True)
    advice = "Fit a random sample, and transform the rest."
    check_size("lle.fit", len(data.points), MAX_ROWS, advice, "distinct rows")
    check_whole("n_components", n_components, 1)
    return data
