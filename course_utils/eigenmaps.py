"""Laplacian eigenmaps (Belkin and Niyogi, 2003): the embedding in which neighbours lie closest together."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from ._fast.blocks import one_blas_thread
from ._fast.eigen import bottom_eigenpairs_of_laplacian
from ._input import Array, Table, check_size, check_whole
from .distances import PreparedData, distinct_rows
from .graphs import connected_neighbors
from .neighbors import graph
from .pca import fix_signs

MAX_ROWS = 50_000


def adjacency(neighbors: Array) -> sparse.csr_array:
    """Return the weights W: 1 if i and j chose each other as neighbours, and 1/2 if only one of them did."""
    chosen = graph(neighbors)
    return sparse.csr_array(chosen + chosen.T) / 2


def laplacian(W: sparse.csr_array) -> sparse.csr_array:
    """L = D - W, with the degrees on D's diagonal. Then y^T L y is the sum of wij (yi - yj)^2 over the edges."""
    return sparse.csr_array(sparse.diags_array(W.sum(axis=1)) - W)


def embed(W: sparse.csr_array, n_components: int = 2, *, rough: bool = False) -> tuple[Array, Array]:
    """Solve L y = lambda D y, with y^T D y = 1. Return the embedding, and the d + 4 smallest eigenvalues.

    Solution 0 is constant and has the eigenvalue 0, so the embedding is made of solutions 1 to d.
    With v = D^(1/2) y, this is an ordinary eigenproblem for the normalised Laplacian D^(-1/2) L D^(-1/2).

    `rough` is for UMAP's initial map. It saves time by computing fewer digits, and only d + 1 eigenvalues.
    """
    inverse_root = sparse.diags_array(W.sum(axis=1) ** -0.5)
    normalised = sparse.csr_array(inverse_root @ laplacian(W) @ inverse_root)
    count = n_components + (1 if rough else 4)
    eigenvalues, vectors = bottom_eigenpairs_of_laplacian(normalised, count, rough)
    embedding = inverse_root @ vectors[:, 1 : n_components + 1]
    return fix_signs(embedding.T).T, np.maximum(eigenvalues, 0)


def place(neighbors: Array, embedding: Array, eigenvalues: Array) -> Array:
    """Return the coordinates of new points, from their neighbours among the fitted points (Nyström's formula).

    L y = lambda D y says that the mean of a point's neighbours is (1 - lambda) times the point's own
    coordinate. So we take that mean, and divide it by 1 - lambda.
    """
    # Where lambda is near 1, the neighbours say little about a point, and dividing would only magnify noise.
    return embedding[neighbors].mean(axis=1) / np.maximum(1 - eigenvalues, 0.5)


@dataclass(frozen=True, eq=False, kw_only=True)
class EigenmapsResult:
    """The result of `fit`. Copies of a row share its place."""

    embedding: Array = field(repr=False)  #: N x d
    eigenvalues: Array  #: the d + 4 smallest, starting with the zero
    graph: sparse.csr_array = field(repr=False)  #: W, between the distinct rows
    n_neighbors: int  #: the K that was used
    data: PreparedData = field(repr=False)  #: the fitted table, which `transform` needs

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place each new row by its K nearest fitted rows. The map stays fixed."""
        new_rows = self.data.prepare_new_rows(X)
        embedding = self.data.copies.distinct(self.embedding)

        neighbors, _ = self.data.points.nearest(new_rows, self.n_neighbors)
        placed = place(neighbors, embedding, self.eigenvalues[1 : embedding.shape[1] + 1])

        return self.data.place_known_rows(placed, new_rows, neighbors[:, 0], embedding)


@one_blas_thread
def fit(
    X: Table, n_neighbors: int | None = None, n_components: int = 2, *, metric: str | None = None
) -> EigenmapsResult:
    """Join each point to its neighbours, and take the bottom eigenvectors of the graph's Laplacian.

    :param X: a row per point; at most 50,000 distinct rows.
    :param n_neighbors: K. None means 12, but if that splits the graph, K is raised with a warning.
    :param n_components: d, the dimension of the embedding.
    :param metric: "euclidean" (the default), "cosine" or "precomputed"; see `distances.metrics`.
    """
    data = _prepare(X, metric, n_components)

    neighbors, _ = connected_neighbors(data, n_neighbors)
    W = adjacency(neighbors)
    embedding, eigenvalues = embed(W, n_components)

    return EigenmapsResult(
        embedding=data.copies.expand(embedding),
        eigenvalues=eigenvalues,
        graph=W,
        n_neighbors=neighbors.shape[1],
        data=data,
    )


def _prepare(X: Table, metric: str | None, n_components: int) -> PreparedData:
    """Check the input of `fit`, and set aside the copies of rows."""
    data = distinct_rows(X, metric)
    check_size(
        "eigenmaps.fit",
        len(data.points),
        MAX_ROWS,
        "Fit a random sample, and transform the rest.",
        "distinct rows",
    )
    check_whole("n_components", n_components, 1, len(data.points) - 1)
    return data
