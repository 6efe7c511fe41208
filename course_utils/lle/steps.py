"""Steps 2 and 3 of LLE, which `fit` and `fit_matlab` share. Step 1 is in `neighbors` and `graphs`."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy import sparse

from .._fast.blocks import in_threads, one_blas_thread, row_blocks
from .._fast.eigen import bottom_eigenpairs_of_cost_matrix
from .._fast.weights import solve_weights_in_feature_space
from .._input import Array, Table, check_size
from ..distances import Points, every_row
from ..graphs import MAX_EDGES
from ..neighbors import graph
from ..pca import fix_signs

MAX_GRAM_CELLS = 200_000_000  # N x K x K, if all the Gram matrices are kept at once

# Step 2. The first three functions are the lecture's equations. The others apply them to a whole table.


def local_grams(points: Array, neighborhoods: Array) -> Array:
    """For each point x the K x K matrix G with G[j, k] = (xj - x) . (xk - x)."""
    N, K, _ = np.shape(neighborhoods)
    check_size(
        "lle.local_grams", N * K * K, MAX_GRAM_CELLS, "Pass fewer points at a time.", "cells (N x K x K)"
    )
    return gram_matrices(np.asarray(neighborhoods) - np.asarray(points)[:, None, :])


def gram_matrices(offsets: Array) -> Array:
    """G = Z Z^T for each point, where the K rows of Z are the offsets xj - x to the point's neighbours."""
    return offsets @ offsets.transpose(0, 2, 1)


def solve_weights(grams: Array, reg: float | None) -> Array:
    """Solve (G + ridge I) w = 1 and scale w to sum to 1.

    The ridge is reg * trace(G), which follows the data's units. `reg=None` gives the listing's 1.
    """
    weights = np.linalg.solve(grams + _ridge(grams, reg), np.ones((*grams.shape[:2], 1)))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)


def weights_from_offsets(offsets: Array, reg: float | None) -> Array:
    """Return the N x K weights, given the N x K x D offsets from each point to its neighbours."""
    _, K, D = offsets.shape
    if K > D:  # a D x D system then gives the same weights for less work
        return solve_weights_in_feature_space(offsets, partial(_ridge, reg=reg))
    return solve_weights(gram_matrices(offsets), reg)


def offsets_from_distances(to_neighbors: Array, between_neighbors: Array) -> Array:
    """Return N x K x K offsets for points that have no features, but only distances.

    The arguments are the N x K distances from each point to its neighbours, and the N x K x K distances
    between those neighbours. The law of cosines turns them into the Gram matrix, and its eigenvectors
    give offsets that have this Gram matrix.
    """
    squared = to_neighbors**2
    grams = (squared[:, :, None] + squared[:, None, :] - between_neighbors**2) / 2
    values, vectors = np.linalg.eigh(grams)
    # A negative eigenvalue means that no flat space has these distances. The more negative it is, the
    # less we trust them, so we add its size to every eigenvalue as an extra ridge.
    extra_ridge = np.maximum(-values[:, :1], 0)
    return vectors * np.sqrt(np.maximum(values, 0) + extra_ridge)[:, None, :]


def weights_for_rows(rows: Array, neighbors: Array, points: Points, reg: float | None) -> Array:
    """Return the weights that reconstruct each of the rows from its neighbours among the points."""

    def weights_for_block(block: slice) -> Array:
        nearest = neighbors[block]
        if points.has_features:
            offsets = points.rows[nearest] - rows[block][:, None, :]
        else:
            to_neighbors = np.take_along_axis(rows[block], nearest, axis=1)
            offsets = offsets_from_distances(
                to_neighbors, points.rows[nearest[:, :, None], nearest[:, None, :]]
            )
        return weights_from_offsets(offsets, reg)

    N, K = neighbors.shape
    D = points.rows.shape[1] if points.has_features else K
    return np.vstack([*in_threads("Weights", weights_for_block, row_blocks(N, K * D))])


@one_blas_thread
def reconstruction_weights(
    X: Table, neighbors: Array, reg: float | None = 1e-3, *, points: Array | None = None
) -> Array:
    """Return the N x K weights that reconstruct each row of X (or of `points`) from its neighbours in X."""
    fitted = every_row(X, "euclidean").points
    check_size("lle.reconstruction_weights", np.size(neighbors), MAX_EDGES, "Lower K.", "weights (N x K)")
    return weights_for_rows(fitted.rows if points is None else points, neighbors, fitted, reg)


def _ridge(grams: Array, reg: float | None) -> Array:
    """Return the multiple of the identity that is added to each Gram matrix, so that it can be inverted."""
    traces = np.trace(grams, axis1=1, axis2=2)[:, None, None]
    return (1 if reg is None else reg * np.where(traces > 0, traces, 1)) * np.eye(grams.shape[1])


# Step 3


def residual_matrix(neighbors: Array, weights: Array) -> sparse.csr_array:
    """I - W. Times a map coordinate y, it gives each point's reconstruction error."""
    return sparse.eye_array(len(neighbors), format="csr") - graph(neighbors, weights)


def cost_matrix(neighbors: Array, weights: Array) -> sparse.csr_array:
    """M = (I - W)^T (I - W), so that y^T M y is the squared reconstruction error of a map coordinate y."""
    residual = residual_matrix(neighbors, weights)
    return residual.T.tocsr() @ residual


def embed(neighbors: Array, weights: Array, n_components: int = 2) -> tuple[Array, Array]:
    """Return the map, and the d + 4 smallest eigenvalues of M = `cost_matrix(neighbors, weights)`.

    Count M's eigenvectors from 0, starting with the smallest eigenvalue. The map is eigenvectors 1 to d.
    The further eigenvalues show how clear the gap after them is. This step does not check whether the
    graph is split.
    """
    # The solver takes I - W in place of M, because I - W is much sparser.
    residual = residual_matrix(neighbors, weights)
    eigenvalues, vectors = bottom_eigenpairs_of_cost_matrix(residual, n_components + 4)
    # Eigenvector 0 is constant. Where eigenvalue 1 is nearly 0 too, rounding mixes the two:
    # putting the exact constant first and making the rest orthogonal to it undoes that.
    with_constant = np.column_stack([np.ones(len(vectors)), vectors[:, 1 : n_components + 1]])
    return fix_signs(np.linalg.qr(with_constant)[0][:, 1:].T).T, eigenvalues


@dataclass(frozen=True, eq=False, kw_only=True)
class LLEMap:
    """The result of the three steps."""

    embedding: Array = field(repr=False)  #: N x d eigenvectors of unit length
    neighbors: Array = field(repr=False)  #: N x K row numbers, nearest first
    weights: Array = field(repr=False)  #: N x K; each row sums to 1
    eigenvalues: Array  #: the d + 4 smallest of M, starting with the zero

    @property
    def n_neighbors(self) -> int:
        """The K that was used."""
        return self.neighbors.shape[1]

    @property
    def eigengap(self) -> float:
        """The first eigenvalue left out minus the last one used: the listing's `eigStrength`."""
        d = self.embedding.shape[1]
        return float(self.eigenvalues[d + 1] - self.eigenvalues[d])
