"""The compiled sums behind `forces`: each point's attraction, repulsion and sum of t.

There are three ways to get them:

- In a small map, one loop over every pair gives all three.
- In a larger map, the attraction visits only the edges (the pairs with p > 0), and the repulsion every pair.
- In a large 1-D or 2-D map, the repulsion is approximated on a grid (see `grid`).

Each point's sums are added up by a single thread, so the result does not depend on the number of threads.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from numba import njit, prange
from scipy import sparse

from .._input import Array
from . import grid
from .blocks import n_threads, one_parallel_loop_at_a_time

Coordinates = tuple[Array, ...]  # one contiguous array per axis, so that the CPU can take many points at once
Forces = tuple[Array, Array, Array]  # each point's attraction, repulsion and sum of t
ZERO, ONE = np.float32(0), np.float32(1)  # a plain 1.0 would promote the loops to float64
MAX_DENSE_POINTS = 1_200  # up to here, reading all of P in order is quicker than following its edges
MAX_EXACT_POINTS = 3_000  # up to here the grid is never used

compiled = partial(njit, cache=True, fastmath=True, error_model="numpy")


@compiled()
def _offset(a: Coordinates, i: int, b: Coordinates, j: int) -> tuple[Any, Any, Any, Any]:
    """Return a[i] - b[j] and its squared length. The compiler drops the axes that a map does not have.

    `1 % len(a)` is 1 wherever it is used. A plain 1 would not compile for a map with one axis.
    """
    dx = a[0][i] - b[0][j]
    dy = a[1 % len(a)][i] - b[1 % len(a)][j] if len(a) > 1 else ZERO
    dz = a[-1][i] - b[-1][j] if len(a) > 2 else ZERO
    return dx, dy, dz, dx * dx + dy * dy + dz * dz


@compiled(nogil=True)
def _dense_forces(Y: Coordinates, P: Array) -> Forces:
    """Sum over every pair, with a dense P.

    This uses one thread. A step is so short that two threads would mostly wait for each other, especially
    while a browser is using one of the cores.
    """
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
    moving: Coordinates, fixed: Coordinates, is_one_map: bool, starts: Array, others: Array, p: Array
) -> Forces:
    """Sum the forces of the fixed points on the moving points. In one map, a point must skip itself."""
    N = len(moving[0])
    attraction, repulsion, t_sums = np.empty((N, 3), p.dtype), np.empty((N, 3), p.dtype), np.empty(N)
    for i in prange(N):
        x = y = z = ZERO
        for edge in range(starts[i], starts[i + 1]):
            dx, dy, dz, squared = _offset(moving, i, fixed, others[edge])
            pull = p[edge] / (ONE + squared)
            x, y, z = x + pull * dx, y + pull * dy, z + pull * dz
        attraction[i, 0], attraction[i, 1], attraction[i, 2] = x, y, z

        x = y = z = t_sum = ZERO
        itself = np.int32(i) if is_one_map else np.int32(-1)
        for j in range(len(fixed[0])):
            dx, dy, dz, squared = _offset(moving, i, fixed, j)
            t = ZERO if np.int32(j) == itself else ONE / (ONE + squared)
            x, y, z, t_sum = x + t * t * dx, y + t * t * dy, z + t * t * dz, t_sum + t
        repulsion[i, 0], repulsion[i, 1], repulsion[i, 2], t_sums[i] = x, y, z, t_sum
    return attraction, repulsion, t_sums


def forces_within_map(P: sparse.csr_array, dtype: type) -> Callable[[Array], Forces]:
    """Return a function of the map that gives its forces, in whichever of the three ways is quickest."""
    is_small = P.shape[0] <= MAX_DENSE_POINTS
    may_use_grid = P.shape[0] > MAX_EXACT_POINTS and dtype is np.float32
    pairs: Any = P.toarray().astype(dtype) if is_small else _edges(P, dtype)
    threads = ThreadPoolExecutor(n_threads())

    def forces(Y: Array) -> Forces:
        axes = _axes(Y, dtype)
        if is_small:
            attraction, repulsion, t_sums = _dense_forces(axes, pairs)
        elif may_use_grid and grid.is_cheaper(axes):
            attraction, repulsion, t_sums = grid.forces(axes, pairs, threads)
        else:
            with one_parallel_loop_at_a_time:
                attraction, repulsion, t_sums = _exact_forces(axes, axes, True, *pairs)
        return attraction[:, : len(axes)], repulsion[:, : len(axes)], t_sums

    return forces


def forces_from_fixed_map(P: sparse.csr_array, fixed: Array) -> Callable[[Array], Forces]:
    """Return a function of the new points' places that gives the forces of a fixed map on them."""
    edges, fixed_axes = _edges(P), _axes(fixed)

    def forces(Y: Array) -> Forces:
        with one_parallel_loop_at_a_time:
            attraction, repulsion, t_sums = _exact_forces(_axes(Y), fixed_axes, False, *edges)
        return attraction[:, : len(fixed_axes)], repulsion[:, : len(fixed_axes)], t_sums

    return forces


def inverse_kernel(Y: Array, i: Array, j: Array, dtype: type) -> Array:
    """Return 1 / t = 1 + |yi - yj|^2 for the pairs (i[0], j[0]), (i[1], j[1]) and so on."""
    return _inverse_kernel(_axes(Y, dtype), i, j)


@compiled()
def _inverse_kernel(Y: Coordinates, i: Array, j: Array) -> Array:
    inverse = np.empty(len(i), Y[0].dtype)
    for pair in range(len(i)):
        inverse[pair] = ONE + _offset(Y, i[pair], Y, j[pair])[3]
    return inverse


def _axes(Y: Array, dtype: type = np.float32) -> Coordinates:
    return tuple(np.ascontiguousarray(Y.T, dtype))


def _edges(P: sparse.csr_array, dtype: type = np.float32) -> tuple[Array, Array, Array]:
    """Return the three arrays of P's sparse format: where each row starts, and each entry's column and value."""
    P = P.sorted_indices()
    return P.indptr.astype(np.uint32), P.indices.astype(np.uint32), P.data.astype(dtype)
