"""`umap.descend_by_sampling` for a large map, on all cores.

`umap_epoch` takes one edge after another, so it can use only one core. Here, as in the plain `umap.epoch`, all
the moves of an epoch are computed from the same map. Each point adds up its own move, so the result does not
depend on the number of threads. Two things are arranged differently, to the same effect:

- W is symmetric, so the edges (i, j) and (j, i) are always due together, and they pull i equally hard.
  Point i therefore looks only at (i, j), and counts that pull twice.
- Every point gets the same number of negative samples, and their pushes are scaled to the number that the
  point should have had. The samples come from a shuffled list of the points: for a random offset, point i
  takes entry i + offset. The processor can then read and handle many points at once.

When all the points move at once, neighbours can jump past each other. Momentum damps that oscillation.
"""

from typing import Any

import numpy as np
from numba import njit, prange
from scipy import sparse

from .._input import Array
from .blocks import one_parallel_loop_at_a_time
from .progress import progress
from .umap_epoch import DROPPED_BITS, Force, tabulate

POINTS_PER_BLOCK = 256
MOMENTUM = 0.5
Coordinates = tuple[Array, ...]  # one contiguous array per axis


def descend_in_parallel(
    W: sparse.csr_array,
    start: Array,
    forces: tuple[Force, Force],
    max_step: float,
    learning_rates: Array,
    n_negative: int,
    random_state: int,
) -> Array:
    """Run an epoch for each learning rate, and return the map. `forces` holds the attraction and repulsion."""
    N, random = len(start), np.random.default_rng(random_state)
    weights = W.data / W.data.max()
    graph = W.indptr.astype(np.uint32), W.indices.astype(np.uint32), weights
    tables = tabulate(forces[0]), tabulate(forces[1])
    n_samples = int(np.ceil(n_negative * weights.sum() / N))  # as many as the average point should have
    shuffled = np.resize(random.permutation(N), N + POINTS_PER_BLOCK)  # it goes round to its start again
    Y = np.array(start.T, np.float32, order="C")
    velocity = np.zeros_like(Y)
    for number, rate in enumerate(progress("UMAP", learning_rates.astype(np.float32))):
        offsets = random.integers(N, size=n_samples)
        samples = tuple(Y.take(shuffled, axis=1))
        with one_parallel_loop_at_a_time:
            moves = _moves(
                tuple(Y), graph, number, samples, offsets, n_negative, tables, np.float32(max_step)
            )
        velocity = MOMENTUM * velocity + rate * moves
        Y += velocity
    return np.ascontiguousarray(Y.T, float)


@njit(cache=True, parallel=True)
def _moves(
    Y: Coordinates,
    graph: tuple[Array, Array, Array],
    number: int,
    samples: Coordinates,
    offsets: Array,
    n_negative: int,
    tables: tuple[Array, Array],
    max_step: Any,
) -> Array:
    """Return each point's move in the epoch with this number, for a learning rate of 1. A row is an axis."""
    N = len(Y[0])
    moves = np.empty((len(Y), N), np.float32)
    starts, others, weights = graph
    attraction, repulsion = tables
    for block in prange((N + POINTS_PER_BLOCK - 1) // POINTS_PER_BLOCK):
        first, last = block * POINTS_PER_BLOCK, min(N, (block + 1) * POINTS_PER_BLOCK)
        pulls, n_due = _pulls(Y, first, last, starts, others, weights, number, attraction, max_step)
        pushes = _pushes(Y, first, last, samples, offsets, repulsion, max_step)
        for axis in range(len(Y)):
            for i in range(last - first):
                scale = n_negative * n_due[i] / max(len(offsets), 1)
                moves[axis, first + i] = scale * pushes[axis, i] - 2 * pulls[axis, i]
    return moves


@njit(cache=True)
def _pulls(
    Y: Coordinates,
    first: int,
    last: int,
    starts: Array,
    others: Array,
    weights: Array,
    number: int,
    attraction: Array,
    max_step: Any,
) -> tuple[Array, Array]:
    """For the points from `first` to `last`, return the sums of their due edges' steps, and count those edges."""
    own_edges = slice(starts[first], starts[last])
    ends, is_due = others[own_edges], _are_due(weights[own_edges], number)
    # List the due edges (i, j). As in `compiled_due_edges`, overwriting an edge is quicker than an `if`.
    i, j, count = np.empty(len(ends) + 1, np.uint32), np.empty(len(ends) + 1, np.uint32), np.uint64(0)
    for point in range(last - first):
        for edge in range(starts[first + point] - starts[first], starts[first + point + 1] - starts[first]):
            i[count], j[count] = point, ends[np.uint64(edge)]
            count += np.uint64(is_due[np.uint64(edge)])

    steps = np.empty((len(Y), np.int64(count)), np.float32)
    for axis in range(len(Y)):
        all_points, own_points = Y[axis], Y[axis][first:last]
        for edge in range(steps.shape[1]):
            steps[axis, edge] = own_points[i[edge]] - all_points[j[edge]]
    _turn_into_steps(steps, attraction, max_step)

    pulls, n_due = np.zeros((len(Y), last - first), np.float32), np.zeros(last - first, np.int32)
    for edge in range(steps.shape[1]):
        n_due[i[edge]] += 1
        for axis in range(len(Y)):
            pulls[axis, i[edge]] += steps[axis, edge]
    return pulls, n_due


@njit(cache=True)
def _are_due(weights: Array, number: int) -> Array:
    """The test of `umap.due_edges`."""
    is_due = np.empty(len(weights), np.uint8)
    for edge in range(len(weights)):
        is_due[edge] = np.floor((number + 1) * weights[edge]) > np.floor(number * weights[edge])
    return is_due


@njit(cache=True)
def _pushes(
    Y: Coordinates,
    first: int,
    last: int,
    samples: Coordinates,
    offsets: Array,
    repulsion: Array,
    max_step: Any,
) -> Array:
    """For the points from `first` to `last`, return the sums of their negative samples' steps."""
    size = last - first
    pushes, steps = np.zeros((len(Y), size), np.float32), np.empty((len(Y), size), np.float32)
    for offset in offsets:
        for axis in range(len(Y)):
            own_points, their_samples = Y[axis][first:last], samples[axis][(first + offset) % len(Y[0]) :]
            for i in range(size):
                steps[axis, i] = own_points[i] - their_samples[i]
        _turn_into_steps(steps, repulsion, max_step)
        for axis in range(len(Y)):
            for i in range(size):
                pushes[axis, i] += steps[axis, i]
    return pushes


@njit(cache=True)
def _turn_into_steps(differences: Array, table: Array, max_step: Any) -> None:
    """Each column holds yi - yj for one pair. Multiply it by the pair's force and clip it, in place.

    Each loop does only one thing, so that the compiler can make it handle many pairs at once.
    """
    n_axes, n_pairs = differences.shape
    values = np.zeros(n_pairs, np.float32)  # first the squared distances, and then the forces
    for axis in range(n_axes):
        for pair in range(n_pairs):
            values[pair] += differences[axis, pair] * differences[axis, pair]
    for pair in range(n_pairs):
        values[pair] = table[np.uint32(np.float32(values[pair]).view(np.uint32) >> DROPPED_BITS)]
    for axis in range(n_axes):
        for pair in range(n_pairs):
            differences[axis, pair] = min(max(values[pair] * differences[axis, pair], -max_step), max_step)
