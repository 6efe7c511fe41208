"""Laplacian eigenmaps (Belkin and Niyogi, 2003): the embedding in which linked points lie closest together."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from . import _input as valid
from ._fast.blocks import one_blas_thread
from ._fast.eigen import bottom_eigenpairs
from ._input import Array, Table
from .distances import distinct_rows
from .graphs import connected_neighbors
from .neighbors import graph
from .pca import fix_signs

MAX_ROWS = 50_000


def adjacency(neighbors: Array) -> sparse.csr_array:
    """W: 1 if i and j chose each other, 1/2 if only one chose the other."""
    chosen = graph(neighbors)
    return sparse.csr_array(chosen + chosen.T) / 2


def laplacian(W: sparse.csr_array) -> sparse.csr_array:
    """L = D - W, with the degrees on D's diagonal. Then y^T L y is the sum of wij (yi - yj)^2 over the links."""
    return sparse.csr_array(sparse.diags_array(W.sum(axis=1)) - W)


def embed(W: sparse.csr_array, n_components: int = 2) -> tuple[Array, Array]:
    """Solutions 1 to d of L y = lambda D y, with y^T D y = 1; and the d + 4 smallest eigenvalues, from the zero.

    With v = D^(1/2) y, this is an ordinary eigenproblem for D^(-1/2) L D^(-1/2). Solution 0 is constant.
    """
    inverse_root = sparse.diags_array(W.sum(axis=1) ** -0.5)
    eigenvalues, vectors = bottom_eigenpairs(
        sparse.csr_array(inverse_root @ laplacian(W) @ inverse_root), n_components + 4
    )
    return fix_signs((inverse_root @ vectors[:, 1 : n_components + 1]).T).T, np.maximum(eigenvalues, 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class EigenmapsResult:
    """Copies of a row share its place."""

    embedding: Array = field(repr=False)  #: N x d
    eigenvalues: Array  #: the d + 4 smallest, starting with the zero
    graph: sparse.csr_array = field(repr=False)  #: W, between the distinct rows
    n_neighbors: int


@one_blas_thread
def fit(
    X: Table, n_neighbors: int | None = None, n_components: int = 2, *, metric: str = "euclidean"
) -> EigenmapsResult:
    """Link the neighbours, and take the bottom eigenvectors of the graph's Laplacian.

    :param X: a row per point; at most 50,000 distinct rows.
    :param n_neighbors: K. None takes 12, and raises it, saying so, if the graph is split.
    :param n_components: d, the embedding's dimension.
    :param metric: "euclidean", "cosine" or "precomputed"; see `distances`.
    """
    data = distinct_rows(X, metric)
    valid.check_size("eigenmaps.fit", len(data.points), MAX_ROWS, "Fit a random sample.", "distinct rows")
    valid.check_whole("n_components", n_components, 1, len(data.points) - 1)

    neighbors, _ = connected_neighbors(data, n_neighbors)
    W = adjacency(neighbors)
    embedding, eigenvalues = embed(W, n_components)

    return EigenmapsResult(
        embedding=embedding[data.copy_of], eigenvalues=eigenvalues, graph=W, n_neighbors=neighbors.shape[1]
    )
