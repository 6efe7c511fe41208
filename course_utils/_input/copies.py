"""Find the rows that are copies of an earlier row, so that a method can work on distinct rows only.

Copies would fill each other's neighbourhoods, and leave no room for true neighbours. Rows also count
as copies if they differ only by rounding: by less than 1/10,000 of the typical spacing between rows.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.random import default_rng
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from .arrays import check_rows_differ
from .errors import warn
from .types import Array

COPY_TOLERANCE = 1e-4  # as a share of the typical spacing between rows
SAMPLE_ROWS = 128  # the spacing is measured on this many rows
PROJECTED_CELLS = 250_000  # the table is projected in blocks of this size, to save memory


@dataclass(frozen=True, eq=False, kw_only=True)
class Copies:
    """Translates between all the rows of the user's table and its distinct rows."""

    first_rows: Array = field(repr=False)  #: for each distinct row, where it first occurs in the table
    copy_of: Array = field(repr=False)  #: for each row of the table, the number of its distinct row
    tolerance: float = 0  #: rows that are at most this far apart are copies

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


def _originals_among_features(X: Array) -> tuple[Array, float]:
    """Return each row's original (the first row that it is a copy of), and the tolerance that was used."""
    exact_copy_of = pd.factorize(np.array([hash(row.tobytes()) for row in X]))[0]
    unique_rows = np.unique(exact_copy_of, return_index=True)[1]
    X = X[unique_rows] if len(unique_rows) < len(X) else X

    projected = _project_to_3d(X)
    sample = X[_evenly_spaced_sample(np.argsort(projected[:, 0]))]
    last_digit = np.finfo(np.float64).eps * float(np.median(np.linalg.norm(sample, axis=1)))
    tolerance = max(COPY_TOLERANCE * _typical_spacing(pdist(sample)), 16 * last_digit)

    # Projecting never moves two rows apart, so a quick search in 3-D finds every candidate.
    tree, original = KDTree(projected, balanced_tree=False), np.arange(len(X))
    distance_to_nearest = tree.query(projected, [2], distance_upper_bound=2 * tolerance)[0]
    for row in np.flatnonzero(np.isfinite(distance_to_nearest)):
        if original[row] == row:
            candidates = np.array(tree.query_ball_point(projected[row], 2 * tolerance))
            is_copy = np.linalg.norm(X[candidates] - X[row], axis=1) <= tolerance
            _mark_as_copies(original, row, candidates[is_copy])
    return unique_rows[original][exact_copy_of], tolerance


def _originals_among_distances(distances: Array) -> tuple[Array, float]:
    """The same as `_originals_among_features`, for N x N distances."""
    # Exact copies have equal row sums, so this sample holds none of them twice.
    sample = _evenly_spaced_sample(np.unique(distances.sum(axis=1), return_index=True)[1])
    if len(sample) == 1:
        sample = _evenly_spaced_sample(np.arange(len(distances)))
    tolerance = COPY_TOLERANCE * _typical_spacing(squareform(distances[np.ix_(sample, sample)], checks=False))

    is_near, original = distances <= tolerance, np.arange(len(distances))
    for row in np.flatnonzero(is_near.sum(axis=1) > 1):
        if original[row] == row:
            candidates = np.flatnonzero(is_near[row])
            # A true copy also has the same distance to every other point.
            is_copy = abs(distances[candidates] - distances[row]).max(axis=1) <= 10 * tolerance
            _mark_as_copies(original, row, candidates[is_copy])
    return original, tolerance


def _mark_as_copies(original: Array, row: np.integer, near: Array) -> None:
    """Make `row` the original of the later rows in `near`, unless they are copies of another row already.

    The callers never pass a `row` that is itself a copy. So a chain of close rows cannot merge its ends.
    """
    original[near[(near > row) & (original[near] == near)]] = row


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
