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

WIDEST_SPACING = 0.5  # t falls to a half within a distance of 1
FEWEST_NODES = 64  # along a side; a small map gets a finer grid, by up to 16 times
MARGIN = 32  # nodes, so that the kink where t wraps round is not felt
PAIRS_PER_NODE = 400  # the exact loop visits about so many pairs in the time that a node takes
MOST_NODES = 4_000_000


def is_cheaper(axes: tuple[Array, ...]) -> bool:
    """Is a grid quicker for this map than visiting every pair? Never, once the map has blown up."""
    n_nodes = np.prod(
        [(float(axis.max()) - float(axis.min())) / WIDEST_SPACING + MARGIN / 2 for axis in axes]
    )
    return len(axes) <= 2 and bool(n_nodes <= min(MOST_NODES, len(axes[0]) ** 2 / PAIRS_PER_NODE))


def forces(
    axes: tuple[Array, ...], links: tuple[Array, Array, Array], threads: Executor
) -> tuple[Array, Array, Array]:
    """Attraction, repulsion and sums of t. One thread works on the grid while others follow the links."""
    x, y = (*axes, np.zeros_like(axes[0]))[:2]
    on_grid, attraction = threads.submit(repulsion, x, y), np.empty((len(x), 2), np.float32)
    Y = np.column_stack([x, y])
    blocks = row_blocks(len(x), len(links[1]) // (2 * len(x)) + 1)
    list(threads.map(lambda rows: _attract(rows.start, rows.stop, Y, *links, attraction), blocks))
    return attraction, *on_grid.result()


def repulsion(x: Array, y: Array) -> tuple[Array, Array]:
    """Each point's sum of t^2 (yi - yj), and its sum of t, from the map's finite coordinates."""
    x, y = x - x.min(), y - y.min()
    spacing = WIDEST_SPACING
    while spacing > WIDEST_SPACING / 16 and max(x.max(), y.max()) < spacing * FEWEST_NODES / 2:
        spacing /= 2
    x, y = x / np.float32(spacing), y / np.float32(spacing)  # in nodes
    masses = np.zeros((int(x.max()) + 4, int(y.max()) + 4))
    _spread(x, y, masses)
    # Over a small map phi hardly varies, and float32 would lose its slope.
    precision = np.float32 if spacing == WIDEST_SPACING else np.float64
    shape = tuple(fft.next_fast_len(2 * n + MARGIN, real=True) for n in masses.shape)  # the FFT wraps round
    spectrum, near = _kernel(*shape, spacing, precision)
    t_sums, slope = _read_back(x, y, _convolve(masses.astype(precision), spectrum, *shape), near)
    return slope * np.float32(-0.5 / spacing), t_sums


def _convolve(masses: Array, kernel_spectrum: Array, height: int, width: int) -> Array:
    """Padded to the given size. Rows that are only padding need no transform."""
    n_rows, n_columns = masses.shape
    spectrum = fft.fft(fft.rfft(masses, width), height, axis=0, overwrite_x=True)
    spectrum *= kernel_spectrum
    rows = fft.irfft(fft.ifft(spectrum, axis=0, overwrite_x=True)[:n_rows], width)
    return rows[:, :n_columns].astype(float)


@lru_cache(4)
def _kernel(height: int, width: int, spacing: float, precision: type) -> tuple[Array, Array]:
    """t, sharpened by as much as spreading and reading back blur it: its spectrum, and its first 4 x 4 values."""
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
    """The first of a point's four nodes, their weights, and the slopes of those weights."""
    node = int(position)
    u = position - node
    v = 1 - u
    weights = v * v * v / 6, 2 / 3 - u * u * (1 - u / 2), 2 / 3 - v * v * (1 - v / 2), u * u * u / 6
    slopes = -v * v / 2, u * (1.5 * u - 2), v * (2 - 1.5 * v), u * u / 2
    return node, weights, slopes


@njit(cache=True, fastmath=True, nogil=True)
def _spread(x: Array, y: Array, masses: Array) -> None:
    for i in range(len(x)):
        (row, down, _), (column, across, _) = _spline(x[i]), _spline(y[i])
        for a in range(4):
            for b in range(4):
                masses[np.uint64(row + a), np.uint64(column + b)] += down[a] * across[b]


@njit(cache=True, fastmath=True)
def _overlaps(v: tuple[float, ...], w: tuple[float, ...]) -> tuple[float, ...]:
    """The sums of v[a] w[b] over the nodes a and b that lie 0, 1, 2 and 3 apart."""
    return (
        v[0] * w[0] + v[1] * w[1] + v[2] * w[2] + v[3] * w[3],
        v[0] * w[1] + v[1] * (w[0] + w[2]) + v[2] * (w[1] + w[3]) + v[3] * w[2],
        v[0] * w[2] + v[1] * w[3] + v[2] * w[0] + v[3] * w[1],
        v[0] * w[3] + v[3] * w[0],
    )


@njit(cache=True, fastmath=True, nogil=True)
def _read_back(x: Array, y: Array, nodes: Array, near: Array) -> tuple[Array, Array]:
    """phi and its slope at each point, less the point's own share. Left in, that would pin it to the grid."""
    phi, slope = np.empty(len(x)), np.empty((len(x), 2), np.float32)
    for i in range(len(x)):
        (row, down, down_slopes), (column, across, across_slopes) = _spline(x[i]), _spline(y[i])
        own_down, own_down_slopes = _overlaps(down, down), _overlaps(down, down_slopes)
        own_across, own_across_slopes = _overlaps(across, across), _overlaps(across, across_slopes)
        value = along_x = along_y = 0.0
        for a in range(4):
            level = tilt = own_level = own_tilt = 0.0
            for b in range(4):
                node = nodes[np.uint64(row + a), np.uint64(column + b)]
                level += across[b] * node
                tilt += across_slopes[b] * node
                own_level += own_across[b] * near[a, b]
                own_tilt += own_across_slopes[b] * near[a, b]
            value += down[a] * level - own_down[a] * own_level
            along_x += down_slopes[a] * level - own_down_slopes[a] * own_level
            along_y += down[a] * tilt - own_down[a] * own_tilt
        phi[i], slope[i, 0], slope[i, 1] = value, along_x, along_y
    return phi, slope


@njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
def _attract(
    first: int, last: int, Y: Array, starts: Array, others: Array, p: Array, attraction: Array
) -> None:
    """The sum of p t (yi - yj) over each point's links, for a block of the points."""
    # Fetching is the slow part. So fetch a point's two float32 as one word, and then do sums on a run of them.
    words, fetched = Y.reshape(-1).view(np.uint64), np.empty(len(Y), np.uint64)
    halves, two = fetched.view(np.float32), np.uint64(2)
    for i in range(first, last):
        start, n_links = np.uint64(starts[i]), np.uint64(starts[i + 1] - starts[i])
        for link in range(n_links):
            fetched[link] = words[others[start + link]]
        x, y = Y[i, 0], Y[i, 1]
        along_x = along_y = np.float32(0)
        for link in range(n_links):
            dx, dy = x - halves[two * link], y - halves[two * link + np.uint64(1)]
            pull = p[start + link] / (np.float32(1) + dx * dx + dy * dy)
            along_x, along_y = along_x + pull * dx, along_y + pull * dy
        attraction[i, 0], attraction[i, 1] = along_x, along_y
