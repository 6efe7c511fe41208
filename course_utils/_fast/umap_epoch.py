"""`umap.epoch` and `umap.due_edges`, compiled.

The plain epoch computes all the moves from one map. This version takes one edge after another, so each
edge sees the moves before it, as in umap-learn. The two agree when the learning rate is small.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

from .._input import Array

# Raising to a power costs more than all the rest of a step, so the forces are looked up in a table.
# To find the entry for a squared distance, we read its 32 bits as an integer and drop the last 17 bits.
# The squared distances of two neighbouring entries then differ by about 1%.
DROPPED_BITS = 17
TABLE_SIZE = 255 << 6  # 255 finite exponents, each with the 6 bits that remain of the mantissa
MIDDLE_OF_A_STEP = 1 << (DROPPED_BITS - 1)
TABULATED_SQUARES = ((np.arange(TABLE_SIZE, dtype=np.int32) << DROPPED_BITS) + MIDDLE_OF_A_STEP).view(
    np.float32
)

Force = Callable[[Array], Array]  # a function of the squared distance


@njit(cache=True)
def compiled_due_edges(edges: Array, weights: Array, number: int) -> Array:
    """Return the edges that are due. Each edge is written down, but the next one overwrites it unless it is due.

    That is quicker than an `if`, whose outcome the processor could not predict.
    """
    due, n_due = np.empty_like(edges), np.uint64(0)
    for edge in range(len(edges)):
        due[n_due, 0], due[n_due, 1] = edges[edge, 0], edges[edge, 1]
        n_due += np.uint64(np.floor((number + 1) * weights[edge]) > np.floor(number * weights[edge]))
    return due[:n_due]


def tabulate(force: Force) -> Array:
    """Return the table in which the compiled loops look up this force."""
    return force(TABULATED_SQUARES.astype(float)).astype(np.float32)


def compiled_epoch(attraction: Force, repulsion: Force, max_step: float) -> Callable[..., Array]:
    """Return a function `epoch(Y, edges, negative_samples, learning_rate)` for these two forces."""
    pulls, pushes = tabulate(attraction), tabulate(repulsion)

    def epoch(Y: Array, edges: Array, negative_samples: Array, learning_rate: float) -> Array:
        # The compiled loop always works with three axes. An axis that the map does not have stays 0.
        padded = np.zeros((len(Y), 3), np.float32)
        for axis in range(Y.shape[1]):
            padded[:, axis] = Y[:, axis]
        _move_points(
            padded, edges, negative_samples, pulls, pushes, np.float32(learning_rate), np.float32(max_step)
        )
        return padded[:, : Y.shape[1]]

    return epoch


@njit(cache=True, fastmath=True, inline="always")
def _clipped_step(Y: Array, i: int, j: int, table: Array, max_step: Any) -> tuple[Any, Any, Any]:
    """Return the force times (yi - yj), clipped on each axis."""
    x, y, z = Y[i, 0] - Y[j, 0], Y[i, 1] - Y[j, 1], Y[i, 2] - Y[j, 2]
    force = table[np.uint32(np.float32(x * x + y * y + z * z).view(np.uint32) >> DROPPED_BITS)]
    return (
        min(max(force * x, -max_step), max_step),
        min(max(force * y, -max_step), max_step),
        min(max(force * z, -max_step), max_step),
    )


@njit(cache=True, fastmath=True)
def _move_points(
    Y: Array,
    edges: Array,
    negative_samples: Array,
    attraction: Array,
    repulsion: Array,
    rate: Any,
    max_step: Any,
) -> None:
    """Change Y in place. Each edge (i, j) pulls i and j together, and then its negative samples push i away."""
    for edge in range(len(edges)):
        i, j = edges[edge, 0], edges[edge, 1]
        x, y, z = _clipped_step(Y, i, j, attraction, max_step)
        Y[j, 0], Y[j, 1], Y[j, 2] = Y[j, 0] + rate * x, Y[j, 1] + rate * y, Y[j, 2] + rate * z
        Y[i, 0], Y[i, 1], Y[i, 2] = Y[i, 0] - rate * x, Y[i, 1] - rate * y, Y[i, 2] - rate * z
        x = y = z = np.float32(0)
        for sample in range(negative_samples.shape[1]):
            dx, dy, dz = _clipped_step(Y, i, negative_samples[edge, sample], repulsion, max_step)
            x, y, z = x + dx, y + dy, z + dz
        Y[i, 0], Y[i, 1], Y[i, 2] = Y[i, 0] + rate * x, Y[i, 1] + rate * y, Y[i, 2] + rate * z
