"""t-SNE's gradient, compiled. `tsne.kl_gradient` is the same sum in NumPy.

With t = 1 / (1 + |yi - yj|^2) and Z the sum of t over all pairs, q = t / Z, so Equation 5 is

    4 * (sum of p t (yi - yj)  -  sum of t^2 (yi - yj) / Z)  =  4 * (attraction - repulsion / Z).

Attraction needs only the pairs with p > 0. Repulsion visits every pair, but stores none; in a large
map a grid stands in for it. Each point's sums are added up by one thread, so the number of threads
changes nothing.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
from numba import njit, prange
from scipy import sparse

from ._numerics import grid
from ._numerics.blocks import n_threads
from .validation import Array

Coordinates = tuple[Array, ...]  # a contiguous array per axis lets the CPU take many j at once
Forces = tuple[Array, Array, Array]  # each point's attraction, repulsion and sum of t
ZERO, ONE = np.float32(0), np.float32(1)  # a plain 1.0 would promote the loops to float64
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


def forces_of(P: sparse.csr_array, dtype: type = np.float32) -> Callable[..., Forces]:
    """A function of the map Y that gives each point's attraction, repulsion and sum of t.

    Given a second, fixed map, the forces on Y come from that one instead of from Y itself.
    In float64 they are always exact.
    """
    P = P.sorted_indices()
    links = P.indptr.astype(np.uint32), P.indices.astype(np.uint32), P.data.astype(dtype)
    may_use_grid = P.shape[0] > EXACT_UP_TO and dtype is np.float32
    threads = ThreadPoolExecutor(n_threads())

    def forces(Y: Array, fixed: Array | None = None) -> Forces:
        moving: Coordinates = tuple(np.ascontiguousarray(Y.T, dtype))
        if fixed is None and may_use_grid and grid.is_cheaper(moving):
            attraction, repulsion, t_sums = grid.forces(moving, links, threads)
        else:
            others = moving if fixed is None else tuple(np.ascontiguousarray(fixed.T, dtype))
            with _one_call_at_a_time:
                attraction, repulsion, t_sums = _exact_forces(moving, others, fixed is None, *links)
        return attraction[:, : len(moving)], repulsion[:, : len(moving)], t_sums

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
    forces = forces_of(P)

    def gradient(Y: Array) -> Array:
        attraction, repulsion, t_sums = forces(Y, fixed)
        return 2 * (attraction - repulsion / t_sums[:, None])

    return gradient


def cost_of(P: sparse.csr_array, dtype: type = np.float64) -> Callable[[Array], float]:
    """KL(P || Q) = sum of p log p + sum of p log(1 / t) + log Z, as a function of the map."""
    forces, pairs = forces_of(P, dtype), sparse.triu(P)  # P is symmetric: count each pair twice
    i, j, p = pairs.row.astype(np.intp), pairs.col.astype(np.intp), 2 * pairs.data
    negative_entropy = (p * np.log(p / 2)).sum()

    def cost(Y: Array) -> float:
        squared = sum((axis.take(i) - axis.take(j)) ** 2 for axis in np.ascontiguousarray(Y.T, dtype))
        return max(
            0.0, float(negative_entropy + (p * np.log(1 + squared)).sum() + np.log(forces(Y)[2].sum()))
        )

    return cost
