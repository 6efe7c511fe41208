"""UMAP's stochastic gradient descent, compiled. Lecture 12 has the same descent in NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from scipy import sparse

from .._input import Array
from .progress import progress

# A power costs more than all the rest of a step, so the forces are looked up. The leading 14 bits of a
# float32 number the squared distances in steps of about 1%.
DROPPED_BITS = 17
TABULATED = ((np.arange(255 << 6, dtype=np.int32) << DROPPED_BITS) + (1 << DROPPED_BITS - 1)).view(np.float32)
LONGEST_STEP = np.float32(4)

Force = Callable[[Array], Array]


def descend_by_sampling(
    W: sparse.csr_array,
    start: Array,
    attraction: Force,
    repulsion: Force,
    n_epochs: int,
    n_negative: int,
    seed: int,
) -> Array:
    """A link of weight w is taken once in 1 / w epochs. The learning rate falls evenly from 1 to 0."""
    links, random = W.tocoo(), np.random.default_rng(seed)
    ends, weights = np.c_[links.row, links.col].astype(np.uint32), links.data / links.data.max()
    pulls, pushes = [force(TABULATED.astype(float)).astype(np.float32) for force in (attraction, repulsion)]
    Y = np.zeros((len(start), 3), np.float32)  # an unused axis stays 0
    Y[:, : start.shape[1]] = start
    for epoch in progress("UMAP", range(n_epochs)):
        due = ends[np.flatnonzero(np.floor((epoch + 1) * weights) > np.floor(epoch * weights))]
        others = random.integers(len(Y), size=(len(due), n_negative), dtype=np.uint32)
        _epoch(Y, due, others, pulls, pushes, np.float32(1 - epoch / n_epochs))
    return Y[:, : start.shape[1]].astype(float)


@njit(cache=True, fastmath=True, inline="always")
def _step(Y: Array, i: int, j: int, table: Array) -> tuple[Any, Any, Any]:
    """The force times (yi - yj), clipped on each axis."""
    x, y, z = Y[i, 0] - Y[j, 0], Y[i, 1] - Y[j, 1], Y[i, 2] - Y[j, 2]
    force = table[np.uint32(np.float32(x * x + y * y + z * z).view(np.uint32) >> DROPPED_BITS)]
    most = LONGEST_STEP
    return (
        min(max(force * x, -most), most),
        min(max(force * y, -most), most),
        min(max(force * z, -most), most),
    )


@njit(cache=True, fastmath=True)
def _epoch(Y: Array, links: Array, others: Array, attraction: Array, repulsion: Array, rate: Any) -> None:
    for link in range(len(links)):
        i, j = links[link, 0], links[link, 1]
        x, y, z = _step(Y, i, j, attraction)
        Y[j, 0], Y[j, 1], Y[j, 2] = Y[j, 0] + rate * x, Y[j, 1] + rate * y, Y[j, 2] + rate * z
        Y[i, 0], Y[i, 1], Y[i, 2] = Y[i, 0] - rate * x, Y[i, 1] - rate * y, Y[i, 2] - rate * z
        x = y = z = np.float32(0)
        for sample in range(others.shape[1]):
            dx, dy, dz = _step(Y, i, others[link, sample], repulsion)
            x, y, z = x + dx, y + dy, z + dz
        Y[i, 0], Y[i, 1], Y[i, 2] = Y[i, 0] + rate * x, Y[i, 1] + rate * y, Y[i, 2] + rate * z
