"""t-SNE's gradient, compiled. `tsne.kl_gradient` is the same sum in NumPy.

With t = 1 / (1 + |yi - yj|^2) and Z the sum of t over all pairs, q = t / Z, so Equation 5 is

    4 * (sum of p t (yi - yj)  -  sum of t^2 (yi - yj) / Z)  =  4 * (attraction - repulsion / Z).

In a small map one loop over every pair gives both. Otherwise attraction visits only the pairs with
p > 0, and repulsion visits every pair but stores none; in a large map a grid stands in for it. Each
point's sums are added up by one thread, so the number of threads changes nothing.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
from numba import njit, prange
from scipy import sparse

from ._fast import grid
from ._fast.blocks import n_threads
from ._input import Array

Coordinates = tuple[Array, ...]  # a contiguous array per axis lets the CPU take many j at once
Forces = tuple[Array, Array, Array]  # each point's attraction, repulsion and sum of t
ZERO, ONE = np.float32(0), np.float32(1)  # a plain 1.0 would promote the loops to float64
DENSE_UP_TO = 1_200  # points; up to here, reading all of P in a row is quicker than following its links
EXACT_UP_TO = 3_000  # points; up to here the grid is never used

compiled = partial(njit, cache=True, fastmath=True, error_model="numpy")
_one_call_at_a_time = Lock()  # sliders run beside cells, and numba's own thread pool cannot be shared


@compiled()
def _offset(a: Coordinates, i: int, b: Coordinates, j: int) -> tuple[Any, Any, Any, Any]:
    """a[i] - b[j] and its squared length. The compiler drops the axes that a map does not have."""
    dx = a[0][i] - b[0][j]
    dy = a[1 % len(a)][i] - b[1 % len(a)][j] if len(a) > 1 else ZERO
    dz = a[-1][i] - b[-1][j] if len(a) > 2 else ZERO
    return dx, dy, dz, dx * dx + dy * dy + dz * dz


@compiled(nogil=True)
def _dense_forces(Y: Coordinates, P: Array) -> Forces:
    """On one thread: a step is too short to share, and would wait whenever a browser took the other core."""
    N = len(P)
    attraction, repulsion, t_sums = np.empty((3, N), P.dtype), np.empty((3, N), P.dtype), np.empty(N)
    for i in range(N):
        ax = ay = az = rx = ry = rz = t_sum = ZERO
        for j in range(N):
            dx, dy, dz, squared = _offset(Y, i, Y, j)
            t = ZERO if np.int32(j) == np.int32(i) else ONE / (ONE + squared)
            tx, ty, tz, p = t * dx, t * dy, t * dz, P[i, j]
            ax, ay, az = ax + p * tx, ay + p * ty, az + p * tz
            rx, ry, rz, t_sum = rx + t * tx, ry + t * ty, rz + t * tz, t_sum + t
        attraction[0, i], attraction[1, i], attraction[2, i] = ax, ay, az
        repulsion[0, i], repulsion[1, i], repulsion[2, i], t_sums[i] = rx, ry, rz, t_sum
    return attraction.T, repulsion.T, t_sums


@compiled(parallel=True)
def _exact_forces(
    moving: Coordinates, fixed: Coordinates, same: bool, starts: Array, others: Array, p: Array
) -> Forces:
    N = len(moving[0])
    attraction, repulsion, t_sums = np.empty((N, 3), p.dtype), np.empty((N, 3), p.dtype), np.empty(N)
    for i in prange(N):
        x = y = z = ZERO
        for link in range(starts[i], starts[i + 1]):
            dx, dy, dz, squared = _offset(moving, i, fixed, others[link])
            pull = p[link] / (ONE + squared)
            x, y, z = x + pull * dx, y + pull * dy, z + pull * dz
        attraction[i, 0], attraction[i, 1], attraction[i, 2] = x, y, z

        x = y = z = t_sum = ZERO
        itself = np.int32(i) if same else np.int32(-1)
        for j in range(len(fixed[0])):
            dx, dy, dz, squared = _offset(moving, i, fixed, j)
            t = ZERO if np.int32(j) == itself else ONE / (ONE + squared)
            x, y, z, t_sum = x + t * t * dx, y + t * t * dy, z + t * t * dz, t_sum + t
        repulsion[i, 0], repulsion[i, 1], repulsion[i, 2], t_sums[i] = x, y, z, t_sum
    return attraction, repulsion, t_sums


def forces_of(P: sparse.csr_array, dtype: type = np.float32) -> Callable[[Array], Forces]:
    """A function of the map Y that gives each point's attraction, repulsion and sum of t.

    In float64 they are always exact.
    """
    is_small, may_use_grid = P.shape[0] <= DENSE_UP_TO, P.shape[0] > EXACT_UP_TO and dtype is np.float32
    pairs: Any = P.toarray().astype(dtype) if is_small else _links(P, dtype)
    threads = ThreadPoolExecutor(n_threads())

    def forces(Y: Array) -> Forces:
        axes = _axes(Y, dtype)
        if is_small:
            attraction, repulsion, t_sums = _dense_forces(axes, pairs)
        elif may_use_grid and grid.is_cheaper(axes):
            attraction, repulsion, t_sums = grid.forces(axes, pairs, threads)
        else:
            with _one_call_at_a_time:
                attraction, repulsion, t_sums = _exact_forces(axes, axes, True, *pairs)
        return attraction[:, : len(axes)], repulsion[:, : len(axes)], t_sums

    return forces


def gradient_of(P: sparse.csr_array, exaggeration: float = 1) -> Callable[[Array], Array]:
    """Equation 5 for a sparse P times the exaggeration, as a function of the map."""
    forces = forces_of(P)

    def gradient(Y: Array) -> Array:
        attraction, repulsion, t_sums = forces(Y)
        return 4 * (exaggeration * attraction - repulsion / float(t_sums.sum()))

    return gradient


def placement_gradient_of(P: sparse.csr_array, fixed: Array) -> Callable[[Array], Array]:
    """The gradient for new points beside a fixed map: each has its own KL, and so its own Z."""
    links, anchors = _links(P), _axes(fixed)

    def gradient(Y: Array) -> Array:
        with _one_call_at_a_time:
            attraction, repulsion, t_sums = _exact_forces(_axes(Y), anchors, False, *links)
        return 2 * (attraction - repulsion / t_sums[:, None])[:, : len(anchors)]

    return gradient


def cost_of(P: sparse.csr_array, dtype: type = np.float64) -> Callable[[Array], float]:
    """KL(P || Q) = sum of p log p + sum of p log(1 / t) + log Z, as a function of the map."""
    forces, pairs = forces_of(P, dtype), sparse.triu(P)  # P is symmetric: count each pair twice
    i, j, p = pairs.row.astype(np.uint32), pairs.col.astype(np.uint32), 2 * pairs.data
    negative_entropy, p = (p * np.log(p / 2)).sum(), p.astype(dtype)

    def cost(Y: Array) -> float:
        stretch = (p * np.log(_inverse_kernel(_axes(Y, dtype), i, j))).sum()
        return max(0.0, float(negative_entropy + stretch + np.log(forces(Y)[2].sum())))

    return cost


@compiled()
def _inverse_kernel(Y: Coordinates, i: Array, j: Array) -> Array:
    """1 / t for these pairs."""
    inverse = np.empty(len(i), Y[0].dtype)
    for pair in range(len(i)):
        inverse[pair] = ONE + _offset(Y, i[pair], Y, j[pair])[3]
    return inverse


def _axes(Y: Array, dtype: type = np.float32) -> Coordinates:
    return tuple(np.ascontiguousarray(Y.T, dtype))


def _links(P: sparse.csr_array, dtype: type = np.float32) -> tuple[Array, Array, Array]:
    """Where each point's links start, whom they lead to, and their p."""
    P = P.sorted_indices()
    return P.indptr.astype(np.uint32), P.indices.astype(np.uint32), P.data.astype(dtype)
