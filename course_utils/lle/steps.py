"""Steps 2 and 3 of LLE, which `fit` and `fit_matlab` share. Step 1 is in `neighbors`."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from .._fast.blocks import in_threads, one_blas_thread, row_blocks
from .._fast.eigen import bottom_eigenpairs_of_square
from .._input import Array, Table, check_whole
from ..distances import every_row
from ..neighbors import graph
from ..pca import fix_signs

MAX_LINKS = 2_000_000  # N x K


# Step 2. The first two functions are the lecture's; the next two apply them to a whole table.


def local_grams(points: Array, neighborhoods: Array) -> Array:
    """For each point x the K x K matrix G with G[j, k] = (xj - x) . (xk - x)."""
    offsets = np.asarray(neighborhoods) - np.asarray(points)[:, None, :]
    return offsets @ offsets.transpose(0, 2, 1)


def solve_weights(grams: Array, reg: float | None) -> Array:
    """Solve (G + ridge I) w = 1 and scale w to sum to 1.

    The ridge is reg * trace(G), which follows the data's units. `reg=None` gives the listing's 1.
    """
    weights = np.linalg.solve(grams + _ridge(grams, reg), np.ones((*grams.shape[:2], 1)))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)


def weights_from_offsets(offsets: Array, reg: float | None) -> Array:
    """The weights, from each point's K x D arrows Z to its neighbours. Its Gram matrix is Z Z^T.

    When K > D, a D x D system gives the same weights for less work, since
    (Z Z^T + r I)^-1 1 is a multiple of 1 - Z (Z^T Z + r I)^-1 Z^T 1.
    """
    Z, Z_T = offsets, offsets.transpose(0, 2, 1)
    _, K, D = Z.shape
    if K <= D:
        return solve_weights(Z @ Z_T, reg)  # Z Z^T is what `local_grams` gives
    small = Z_T @ Z
    weights = 1 - (Z @ np.linalg.solve(small + _ridge(small, reg), Z_T @ np.ones((K, 1))))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)


@one_blas_thread
def reconstruction_weights(
    X: Table, neighbors: Array, reg: float | None = 1e-3, *, points: Array | None = None
) -> Array:
    """N x K weights that rebuild each row of X (or each of `points`) from its neighbours in X."""
    data = every_row(X)
    rebuilt = data.points if points is None else points

    def weights_of(rows: slice) -> Array:
        return weights_from_offsets(data.offsets(rebuilt[rows], neighbors[rows]), reg)

    N, K = neighbors.shape
    return np.vstack([*in_threads("Weights", weights_of, row_blocks(N, K * data.offset_columns(K)))])


def _ridge(grams: Array, reg: float | None) -> Array:
    traces = np.trace(grams, axis1=1, axis2=2)[:, None, None]
    return (1 if reg is None else reg * np.where(traces > 0, traces, 1)) * np.eye(grams.shape[1])


# Step 3


def residual_matrix(neighbors: Array, weights: Array) -> sparse.csr_array:
    """I - W. Times a map coordinate y, it gives each point's error of rebuilding."""
    return sparse.eye_array(len(neighbors), format="csr") - graph(neighbors, weights)


def cost_matrix(neighbors: Array, weights: Array) -> sparse.csr_array:
    """M = (I - W)^T (I - W), so that y^T M y is the error of rebuilding a map coordinate y."""
    residual = residual_matrix(neighbors, weights)
    return residual.T.tocsr() @ residual


def embed(neighbors: Array, weights: Array, n_components: int = 2) -> tuple[Array, Array]:
    """The map is M's eigenvectors 1 to d, counted from the smallest eigenvalue, which is number 0.

    Also gives the d + 4 smallest eigenvalues, as the listing does: a few past the gap, to judge it by.
    A bare step: it does not refuse a split graph.
    """
    eigenvalues, vectors = bottom_eigenpairs_of_square(residual_matrix(neighbors, weights), n_components + 4)
    # Eigenvector 0 is constant. Where eigenvalue 1 is nearly 0 too, rounding mixes the two:
    # putting the exact constant first and making the rest orthogonal to it undoes that.
    with_constant = np.column_stack([np.ones(len(vectors)), vectors[:, 1 : n_components + 1]])
    return fix_signs(np.linalg.qr(with_constant)[0][:, 1:].T).T, eigenvalues


@dataclass(frozen=True, eq=False, kw_only=True)
class LLEMap:
    """What the three steps give."""

    embedding: Array = field(repr=False)  #: N x d eigenvectors of unit length
    neighbors: Array = field(repr=False)  #: N x K row numbers, nearest first
    weights: Array = field(repr=False)  #: N x K; each row sums to 1
    eigenvalues: Array  #: the d + 4 smallest of M, starting with the zero

    @property
    def n_neighbors(self) -> int:
        """K."""
        return self.neighbors.shape[1]

    @property
    def eigengap(self) -> float:
        """The first eigenvalue left out minus the last one used: the listing's `eigStrength`."""
        d = self.embedding.shape[1]
        return float(self.eigenvalues[d + 1] - self.eigenvalues[d])


def largest_k(n_points: int) -> int:
    """A point has N - 1 others, and memory holds only so many links."""
    return min(n_points - 1, MAX_LINKS // n_points)


def check_k(K: int, d: int, N: int) -> None:
    """K points span at most K - 1 dimensions, so a map of d dimensions needs K > d."""
    check_whole("n_components", d, 1)
    why = f" (d < K < N and N x K <= {MAX_LINKS:,}, with d = {d} and N = {N} points)"
    check_whole("n_neighbors", K, d + 1, largest_k(N), why)
