"""t-SNE's repulsion through a grid, in a time that grows with N and not with N^2. For 1-D and 2-D maps.

Let phi(y) be the sum over j of t(y - yj). Leaving out i itself, the sum of t at point i is phi(yi),
and its repulsion is -1/2 times the slope of phi there. phi is a convolution:

1. Spread each point over its 4 x 4 nearest nodes, with the weights of a cubic B-spline.
2. Convolve those masses with t, by FFT.
3. Read phi and its slope back at each point, with the same weights.

This is the smooth particle mesh of molecular dynamics (Essmann and others, 1995).
"""

from concurrent.futures import Executor
from functools import lru_cache

import numpy as np
from numba import njit
from scipy import fft

from .._input import Array
from .blocks import row_blocks

MAX_SPACING = 0.5  # t falls to a half within a distance of 1
MIN_NODES_PER_SIDE = 64  # along a side; to reach this, a small map gets a grid that is up to 16 times finer
MARGIN = 32  # extra nodes, which keep the points away from the place where the FFT wraps around
PAIRS_PER_NODE = 400  # the exact loop visits about this many pairs in the time that one node takes
MAX_NODES = 4_000_000


def is_cheaper(axes: tuple[Array, ...]) -> bool:
    """Return True if a grid is quicker for this map than visiting every pair. A map with NaN gives False."""
    n_nodes = np.prod([(float(axis.max()) - float(axis.min())) / MAX_SPACING + MARGIN / 2 for axis in axes])
    return len(axes) <= 2 and bool(n_nodes <= min(MAX_NODES, len(axes[0]) ** 2 / PAIRS_PER_NODE))


def forces(
    axes: tuple[Array, ...], edges: tuple[Array, Array, Array], threads: Executor
) -> tuple[Array, Array, Array]:
    """Return the attraction, repulsion and sums of t. One thread works on the grid, and others on the edges."""
    x, y = (*axes, np.zeros_like(axes[0]))[:2]
    on_grid, attraction = threads.submit(repulsion, x, y), np.empty((len(x), 2), np.float32)
    Y = np.column_stack([x, y])
    blocks = row_blocks(len(x), len(edges[1]) // (2 * len(x)) + 1)
    list(threads.map(lambda rows: _attract(rows.start, rows.stop, Y, *edges, attraction), blocks))
    return attraction, *on_grid.result()


def repulsion(x: Array, y: Array) -> tuple[Array, Array]:
    """Return each point's sum of t^2 (yi - yj), and its sum of t. The coordinates must be finite."""
    x, y = x - x.min(), y - y.min()
    spacing = MAX_SPACING
    while spacing > MAX_SPACING / 16 and max(x.max(), y.max()) < spacing * MIN_NODES_PER_SIDE / 2:
        spacing /= 2
    x, y = x / np.float32(spacing), y / np.float32(spacing)  # now the unit is the spacing of the nodes
    masses = np.zeros((int(x.max()) + 4, int(y.max()) + 4))
    _spread(x, y, masses)
    # Over a small map phi hardly varies, and float32 would lose its slope.
    precision = np.float32 if spacing == MAX_SPACING else np.float64
    shape = tuple(fft.next_fast_len(2 * n + MARGIN, real=True) for n in masses.shape)  # the FFT wraps around
    spectrum, near_kernel = _kernel(*shape, spacing, precision)
    t_sums, slope = _read_back(x, y, _convolve(masses.astype(precision), spectrum, *shape), near_kernel)
    return slope * np.float32(-0.5 / spacing), t_sums


def _convolve(masses: Array, kernel_spectrum: Array, height: int, width: int) -> Array:
    """Convolve by an FFT that is padded to the given size. Rows that are only padding need no transform."""
    n_rows, n_columns = masses.shape
    spectrum = fft.fft(fft.rfft(masses, width), height, axis=0, overwrite_x=True)
    spectrum *= kernel_spectrum
    rows = fft.irfft(fft.ifft(spectrum, axis=0, overwrite_x=True)[:n_rows], width)
    return rows[:, :n_columns].astype(float)


@lru_cache(4)
def _kernel(height: int, width: int, spacing: float, precision: type) -> tuple[Array, Array]:
    """Return the spectrum of the kernel t, and the kernel's values between nodes that are 0 to 3 apart.

    Spreading and reading back both blur the result, so the kernel is sharpened by the same amount.
    """
    down, across = ((spacing * fft.fftfreq(n, 1 / n)).astype(precision) for n in (height, width))
    t = 1 / (1 + down[:, None] ** 2 + across**2)
    blur_down, blur_across = (
        (2 + np.cos(2 * np.pi * f)) / 3 for f in (fft.fftfreq(height), fft.rfftfreq(width))
    )
    spectrum = fft.rfft2(t).real / np.outer(blur_down**2, blur_across**2).astype(precision)
    waves: Array = np.cos(2 * np.pi * np.outer(range(4), fft.fftfreq(height))).astype(precision)
    return spectrum, fft.irfft(waves @ spectrum / height, width)[:, :4].astype(float)


@njit(cache=True, fastmath=True)
def _spline(position: float) -> tuple[int, tuple[float, ...], tuple[float, ...]]:
    """Return the first of a point's four nodes, their weights, and the slopes of those weights."""
    node = int(position)
    u = position - node
    v = 1 - u
    weights = v * v * v / 6, 2 / 3 - u * u * (1 - u / 2), 2 / 3 - v * v * (1 - v / 2), u * u * u / 6
    slopes = -v * v / 2, u * (1.5 * u - 2), v * (2 - 1.5 * v), u * u / 2
    return node, weights, slopes


@njit(cache=True, fastmath=True, nogil=True)
def _spread(x: Array, y: Array, masses: Array) -> None:
    """Add each point's unit mass to its 4 x 4 nearest nodes."""
    for i in range(len(x)):
        (row, down, _), (column, across, _) = _spline(x[i]), _spline(y[i])
        for a in range(4):
            for b in range(4):
                masses[np.uint64(row + a), np.uint64(column + b)] += down[a] * across[b]


@njit(cache=True, fastmath=True)
def _overlaps(v: tuple[float, ...], w: tuple[float, ...]) -> tuple[float, ...]:
    """Return the sums of v[a] w[b] over the nodes a and b that lie 0, 1, 2 and 3 apart."""
    return (
        v[0] * w[0] + v[1] * w[1] + v[2] * w[2] + v[3] * w[3],
        v[0] * w[1] + v[1] * (w[0] + w[2]) + v[2] * (w[1] + w[3]) + v[3] * w[2],
        v[0] * w[2] + v[1] * w[3] + v[2] * w[0] + v[3] * w[1],
        v[0] * w[3] + v[3] * w[0],
    )


@njit(cache=True, fastmath=True, nogil=True)
def _read_back(x: Array, y: Array, nodes: Array, near_kernel: Array) -> tuple[Array, Array]:
    """Return phi and its slope at each point.

    The point's own contribution is subtracted. Otherwise the point would push itself, and stick to the grid.
    """
    phi, slope = np.empty(len(x)), np.empty((len(x), 2), np.float32)
    for i in range(len(x)):
        (row, down, down_slopes), (column, across, across_slopes) = _spline(x[i]), _spline(y[i])
        own_down, own_down_slopes = _overlaps(down, down), _overlaps(down, down_slopes)
        own_across, own_across_slopes = _overlaps(across, across), _overlaps(across, across_slopes)
        value = along_x = along_y = 0.0
        for a in range(4):
            row_value = row_slope = own_value = own_slope = 0.0
            for b in range(4):
                node = nodes[np.uint64(row + a), np.uint64(column + b)]
                row_value += across[b] * node
                row_slope += across_slopes[b] * node
                own_value += own_across[b] * near_kernel[a, b]
                own_slope += own_across_slopes[b] * near_kernel[a, b]
            value += down[a] * row_value - own_down[a] * own_value
            along_x += down_slopes[a] * row_value - own_down_slopes[a] * own_value
            along_y += down[a] * row_slope - own_down[a] * own_slope
        phi[i], slope[i, 0], slope[i, 1] = value, along_x, along_y
    return phi, slope


@njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
def _attract(
    first: int, last: int, Y: Array, starts: Array, others: Array, p: Array, attraction: Array
) -> None:
    """Fill in the sum of p t (yi - yj) over each point's edges, for the points from `first` up to `last`."""
    # Reading scattered points from memory is the slow part. So we read a point's two float32 as one 64-bit
    # word, gather all the neighbours into one array, and only then do the arithmetic.
    words, fetched = Y.reshape(-1).view(np.uint64), np.empty(len(Y), np.uint64)
    fetched_xy, two = fetched.view(np.float32), np.uint64(2)
    for i in range(first, last):
        start, n_edges = np.uint64(starts[i]), np.uint64(starts[i + 1] - starts[i])
        for edge in range(n_edges):
            fetched[edge] = words[others[start + edge]]
        x, y = Y[i, 0], Y[i, 1]
        along_x = along_y = np.float32(0)
        for edge in range(n_edges):
            dx, dy = x - fetched_xy[two * edge], y - fetched_xy[two * edge + np.uint64(1)]
            pull = p[start + edge] / (np.float32(1) + dx * dx + dy * dy)
            along_x, along_y = along_x + pull * dx, along_y + pull * dy
        attraction[i, 0], attraction[i, 1] = along_x, along_y
