"""Find the rows that are copies of an earlier row, so that a method can work on distinct rows only.

Copies would fill each other's neighbourhoods, and leave no room for true neighbours. Rows also count
as copies if they differ only by rounding. That needs all three of these:

1. They are closer than 1/10,000 of the typical spacing between rows.
2. In every column, they agree to five digits of the column's largest value.
3. They are far closer than any two different rows are. Among many points on a curve, some are very close by
   chance, but such distances come in all sizes. Rounding errors are separated from true distances by a gap.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.random import default_rng
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from .arrays import check_rows_differ
from .errors import warn
from .settings import check_size
from .types import Array

COPY_TOLERANCE = 1e-4  # as a share of the typical spacing between rows
CELL_TOLERANCE = 1e-5  # as a share of a column's largest value
MIN_GAP = 10  # different rows are at least this many times as far apart as copies are
MAX_CHANCE_OF_GAP = 1e-5  # how often points at random on a line may have a gap that we take for real
MAX_ROWS = 2_000_000  # copies included; every method takes far fewer distinct rows than this
SAMPLE_ROWS = 128  # the spacing is measured on this many rows
PROJECTED_CELLS = 250_000  # the table is projected in blocks of this size, to save memory

Comparison = Callable[[np.integer], tuple[Array, Array, Array]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Tolerance:
    """How much two rows may differ, and still be copies."""

    distance: float = 0
    cells: Array | float = 0  #: the largest difference in each column

    def accepts(self, distances: Array, differences: Array) -> Array:
        """For pairs of rows, given by their distances and a row of differences each, return True for copies."""
        return (distances <= self.distance) & (abs(differences) <= self.cells).all(axis=1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Copies:
    """Translates between all the rows of the user's table and its distinct rows."""

    first_rows: Array = field(repr=False)  #: for each distinct row, where it first occurs in the table
    copy_of: Array = field(repr=False)  #: for each row of the table, the number of its distinct row
    tolerance: Tolerance = Tolerance()

    @property
    def n_rows(self) -> int:
        """The number of rows in the table, copies included."""
        return len(self.copy_of)

    def expand(self, values: Array) -> Array:
        """Turn a result for the distinct rows into a result for all rows. Copies share their values."""
        return values[self.copy_of]

    def expand_neighbors(self, neighbors: Array) -> Array:
        """Like `expand`, for lists of neighbours. Their entries become row numbers of the table too."""
        return self.expand(self.first_rows[neighbors])

    def expand_pairs(self, matrix: Array) -> Array:
        """Like `expand`, for a matrix that has both a row and a column for each distinct row."""
        if len(self.first_rows) == self.n_rows:  # there are no copies, so save the time to copy the matrix
            return matrix
        return matrix[np.ix_(self.copy_of, self.copy_of)]

    def distinct(self, values: Array) -> Array:
        """The reverse of `expand`: from values for all rows, keep those of each row's first occurrence."""
        return values[self.first_rows]

    def distinct_at_random(self, values: Array) -> Array:
        """Like `distinct`, but a random one of a row's copies stands for the row. The choice is repeatable."""
        shuffled = default_rng(0).permutation(self.n_rows)
        return values[shuffled[np.unique(self.copy_of[shuffled], return_index=True)[1]]]


def no_copies(n_rows: int) -> Copies:
    """Treat every row of a table as distinct."""
    return Copies(first_rows=np.arange(n_rows), copy_of=np.arange(n_rows))


def find_copies(rows: Array, metric: str) -> Copies:
    """Find the copies in a table. Refuse it if all rows are copies, and warn if unequal rows are merged."""
    check_size("The search for copies", len(rows), MAX_ROWS, "Use a random sample of the rows.")
    find_originals = _originals_among_distances if metric == "precomputed" else _originals_among_features
    original, tolerance = find_originals(rows)
    first_rows, copy_of = np.unique(original, return_inverse=True)
    check_rows_differ(len(rows), len(first_rows) > 1, "X", metric)
    if len(first_rows) < len(rows):
        rounded = np.flatnonzero((rows != rows[original]).any(axis=1))
        if len(rounded):
            warn(
                f"Some rows ({len(rounded):,} in all) differ from an earlier row only by rounding, so they "
                f"count as copies of it. For example, row {rounded[0]} is a copy of row {original[rounded[0]]}."
            )
    return Copies(first_rows=first_rows, copy_of=copy_of, tolerance=tolerance)


def _originals_among_features(X: Array) -> tuple[Array, Tolerance]:
    """Return each row's original (the first row that it is a copy of), and the tolerance that was used."""
    exact_copy_of = pd.factorize(np.array([hash(row.tobytes()) for row in X]))[0]
    unique_rows = np.unique(exact_copy_of, return_index=True)[1]
    X = X[unique_rows] if len(unique_rows) < len(X) else X

    projected = _project_to_3d(X)
    sample = X[_evenly_spaced_sample(np.argsort(projected[:, 0]))]
    last_digits = 16 * np.finfo(np.float64).eps * float(np.median(np.linalg.norm(sample, axis=1)))
    widest = Tolerance(
        distance=max(COPY_TOLERANCE * _typical_spacing(pdist(sample)), last_digits),
        cells=np.maximum(CELL_TOLERANCE * np.maximum(X.max(axis=0), -X.min(axis=0)), last_digits),
    )

    # Projecting never moves two rows apart, so a quick search in 3-D finds every candidate.
    tree = KDTree(projected, balanced_tree=False)
    has_candidates = np.isfinite(tree.query(projected, [2], distance_upper_bound=2 * widest.distance)[0])

    def compare(row: np.integer) -> tuple[Array, Array, Array]:
        candidates = np.array(tree.query_ball_point(projected[row], 2 * widest.distance))
        differences = X[candidates] - X[row]
        return candidates, np.linalg.norm(differences, axis=1), differences

    original, tolerance = _originals(has_candidates[:, 0], compare, widest, last_digits)
    return unique_rows[original][exact_copy_of], tolerance


def _originals_among_distances(distances: Array) -> tuple[Array, Tolerance]:
    """The same as `_originals_among_features`, for N x N distances."""
    # Exact copies have equal row sums, so this sample holds none of them twice.
    sample = _evenly_spaced_sample(np.unique(distances.sum(axis=1), return_index=True)[1])
    if len(sample) == 1:
        sample = _evenly_spaced_sample(np.arange(len(distances)))
    spacing = _typical_spacing(squareform(distances[np.ix_(sample, sample)], checks=False))
    # The cells are the distances to the other points. A true copy has the same ones as its original.
    widest = Tolerance(distance=COPY_TOLERANCE * spacing, cells=10 * COPY_TOLERANCE * spacing)
    is_near = distances <= widest.distance

    def compare(row: np.integer) -> tuple[Array, Array, Array]:
        candidates = np.flatnonzero(is_near[row])
        return candidates, distances[row, candidates], distances[candidates] - distances[row]

    last_digits = 16 * np.finfo(np.float64).eps * spacing
    return _originals(is_near.sum(axis=1) > 1, compare, widest, last_digits)


def _originals(
    has_candidates: Array, compare: Comparison, widest: Tolerance, last_digits: float
) -> tuple[Array, Tolerance]:
    """Find the copies with the widest tolerance. If some are only close by chance, repeat with a narrower one.

    :param compare: gives the rows that may be copies of a row, with their distances and differences from it.
    :param last_digits: a distance that float64 cannot tell from 0. Rows as close as this are always copies.
    """

    def merge(tolerance: Tolerance) -> tuple[Array, Array]:
        original, to_original = np.arange(len(has_candidates)), np.zeros(len(has_candidates))
        for row in np.flatnonzero(has_candidates):
            if original[row] == row:  # a copy gets no copies, so a chain of close rows cannot merge its ends
                near, distances, differences = compare(row)
                is_copy = tolerance.accepts(distances, differences) & (near > row) & (original[near] == near)
                original[near[is_copy]], to_original[near[is_copy]] = row, distances[is_copy]
        return original, to_original

    original, to_original = merge(widest)
    below_gap = _distance_below_gap(to_original[to_original > last_digits], widest.distance)
    tolerance = replace(widest, distance=max(below_gap, last_digits))
    if to_original.max() > tolerance.distance:
        original, _ = merge(tolerance)
    return original, tolerance


def _distance_below_gap(close_distances: Array, limit: float) -> float:
    """Given the distances of the closest pairs, all below `limit`, return a tolerance that only copies meet.

    We look for a gap in their sizes. For points at random on a line, the chance that the k-th smallest
    distance is followed by one that is r times as large is 1 / r^k. In more dimensions it is smaller still.
    """
    if not len(close_distances):
        return limit
    ascending = np.append(np.sort(close_distances), limit)
    log_ratios, k = np.diff(np.log(ascending)), np.arange(1, len(ascending))
    is_gap = (log_ratios >= np.log(MIN_GAP)) & (-k * log_ratios <= np.log(MAX_CHANCE_OF_GAP))
    n_copies = k[is_gap].max(initial=0)
    return float(ascending[n_copies] / 2)


def _project_to_3d(X: Array) -> Array:
    """Project the rows onto three random orthogonal directions."""
    directions = np.linalg.qr(default_rng(0).normal(size=(X.shape[1], 3)))[0]
    origin = np.median(X[:: len(X) // 9 + 1], axis=0)  # an origin inside the data keeps more digits
    size = max(1, PROJECTED_CELLS // X.shape[1])
    return np.vstack([(X[start : start + size] - origin) @ directions for start in range(0, len(X), size)])


def _evenly_spaced_sample(rows: Array) -> Array:
    return rows[:: int(np.ceil(len(rows) / SAMPLE_ROWS))]


def _typical_spacing(pair_distances: Array) -> float:
    """Return the upper quartile of the edge lengths in the rows' minimum spanning tree.

    Copies make the shortest edges, and outliers and the gaps between clusters make the few longest.
    Neither moves the upper quartile, whereas they would move the range or the standard deviation.
    """
    if not len(pair_distances):
        return 0.0
    return float(np.quantile(linkage(pair_distances, "single")[:, 2], 0.75, method="lower"))
