"""What "near" means. This is the one place that knows the metrics.

euclidean
    The straight line between two rows.
cosine
    The angle between them, whatever their lengths. Between rows scaled to length 1,
    `|a - b|^2 = 2 (1 - cos)`: so we scale the rows, and go on as for the straight line.
precomputed
    X is not a table of features, but the N x N distances themselves: plain, not squared.
kl
    KL(x || point) between rows of shares, as in Shaw (2004). For LLE and `neighbors` only.

At a first reading, stop at `Data`. It is how the methods ask for distances without knowing the metric,
and its last few functions make sense once you have met LLE.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from . import _input as valid
from ._fast import eigen, rounding, search
from ._fast.blocks import row_blocks
from ._input import Array, Columns, InputError, Table

METRICS = "euclidean", "cosine", "precomputed"
WITH_KL = *METRICS, "kl"


def squared_distances(X: Table) -> Array:
    """The N x N matrix of `|xi - xj|^2`."""
    X = valid.as_table(X)
    return cdist(X, X, "sqeuclidean")


def kl_divergences(P: Array, Q: Array) -> Array:
    """Entry [i, j] is KL(P[i] || Q[j]) in nats. Summed term by term, equal rows give exactly 0."""
    return np.array([rel_entr(p, Q).sum(axis=1) for p in P])


def smooth(counts: Table) -> Array:
    """Add-one smoothing turns each row of counts into probabilities: (count + 1) / (row sum + D)."""
    counts = valid.as_counts(counts)
    return (counts + 1) / (counts.sum(axis=1, keepdims=True) + counts.shape[1])


def unit_rows(X: Array) -> Array:
    """Each row divided by its length."""
    largest = abs(X).max(axis=1, keepdims=True)
    if not largest.all():
        raise InputError(
            f"Row {largest.argmin()} of X is all zeros, so it has no direction and no cosine. "
            "Drop such rows, or use metric='euclidean'."
        )
    X = X / largest  # first, so that no square underflows
    return X / np.linalg.norm(X, axis=1, keepdims=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Data:
    """A table, checked and ready for measuring. Whatever was decided about it holds for new rows too."""

    points: Array = field(repr=False)  #: the distinct rows, as the metric reads them
    first_rows: Array = field(repr=False)  #: where in the table each of them first occurs
    copy_of: Array = field(repr=False)  #: for each row of the table, which of them it is
    metric: str
    holds: str  #: for KL, "counts", "amounts" (counts that are not whole, like ratings) or "shares"
    columns: Columns = field(repr=False)
    copy_distance: float = 0  #: rows this close are copies

    def subset(self, rows: Array) -> "Data":
        """Only these of the points."""
        points = self.points[np.ix_(rows, rows) if self.metric == "precomputed" else rows]
        return replace(self, points=points, first_rows=self.first_rows[rows], copy_of=np.arange(len(rows)))

    def new_points(self, X: Table) -> Array:
        """New rows, read as the table's were. If precomputed, their distances to each of its rows."""
        if self.metric == "precomputed":
            return valid.as_new_distances(X, len(self.copy_of), self.columns)[:, self.first_rows]
        return _read(valid.as_new_points(X, self.points.shape[1], self.columns), self.metric, self.holds)

    def nearest(self, points: Array, k: int) -> tuple[Array, Array]:
        """Each point's k nearest, nearest first, and their squared distances (or 1 - cos, or KL)."""
        if self.metric in ("precomputed", "kl"):
            return search.smallest(self.measure_from(points), len(points), len(self.points), k)
        found, squared = search.nearest_euclidean(points, self.points, k)
        return found, squared / 2 if self.metric == "cosine" else squared

    def measure_from(self, points: Array) -> Callable[[slice], Array]:
        """A function that gives the squared distances (or 1 - cos, or KL) from a block of the points."""
        if self.metric == "precomputed":
            return lambda rows: points[rows] ** 2
        if self.metric == "kl":
            negative_entropy = (self.points * np.log(self.points)).sum(axis=1)
            return lambda rows: negative_entropy - np.log(points[rows]) @ self.points.T
        squared = search.squared_distances_by_block(points, self.points)
        return (lambda rows: squared(rows) / 2) if self.metric == "cosine" else squared

    def all_pairs(self) -> Array:
        """N x N squared distances (or 1 - cos), each one summed term by term."""
        if self.metric == "precomputed":
            return self.points**2
        return squared_distances(self.points) / (2 if self.metric == "cosine" else 1)

    def offsets(self, points: Array, neighbors: Array) -> Array:
        """For each point, the K arrows from it to its neighbours, as rows. LLE's weights need nothing else."""
        if self.metric != "precomputed":
            return self.points[neighbors] - points[:, None, :]
        to_each = np.take_along_axis(points, neighbors, axis=1) ** 2
        between = self.points[neighbors[:, :, None], neighbors[:, None, :]] ** 2
        # The law of cosines gives the arrows' dot products, and the eigenvectors give arrows that have them.
        values, vectors = np.linalg.eigh((to_each[:, :, None] + to_each[:, None, :] - between) / 2)
        # No flat space has a negative eigenvalue. Its size says how far these distances can be trusted,
        # and is added to every direction, like a ridge.
        unflatness = np.maximum(-values[:, :1], 0)
        return vectors * np.sqrt(np.maximum(values, 0) + unflatness)[:, None, :]

    def offset_columns(self, K: int) -> int:
        """How many coordinates each of K arrows has."""
        return K if self.metric == "precomputed" else self.points.shape[1]

    def are_copies(self, points: Array, rows: Array) -> Array:
        """Is each point a copy of its row of ours?"""
        return np.linalg.norm(self.offsets(points, rows[:, None])[:, 0], axis=1) <= self.copy_distance

    def coordinates(self) -> Array:
        """The points; if precomputed, the three coordinates that best give those distances (classical MDS)."""
        if self.metric != "precomputed":
            return self.points
        products = -(self.points**2) / 2
        products -= products.mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        values, vectors = eigen.top_eigenpairs(products, min(3, len(products)))
        return vectors * np.sqrt(np.maximum(values, 0))


def every_row(X: Table, metric: str = "euclidean", allowed: tuple[str, ...] = METRICS) -> Data:
    """Check a table, and read it as the metric needs. What is already read passes through."""
    if isinstance(X, Data):
        return X
    valid.check_choice("metric", metric, *allowed)
    values = valid.as_distances(X) if metric == "precomputed" else valid.as_table(X)
    holds = valid.counts_or_shares(valid.as_counts(X, "X")) if metric == "kl" else ""
    rows, points = np.arange(len(values)), _read(values, metric, holds)
    return Data(
        points=points,
        first_rows=rows,
        copy_of=rows,
        metric=metric,
        holds=holds,
        columns=valid.column_names(X),
    )


def distinct_rows(X: Table, metric: str = "euclidean", allowed: tuple[str, ...] = METRICS) -> Data:
    """Like `every_row`, but with each row once. Its copies would fill a row's whole neighbourhood."""
    if isinstance(X, Data):
        return X
    data = every_row(X, metric, allowed)
    if metric != "precomputed" and valid.looks_like_distances(data.points):
        print(
            "X looks like a table of distances, but is read as features. If it is one, pass metric='precomputed'."
        )
    find_copies = rounding.copies_among_distances if metric == "precomputed" else rounding.copies_among_rows
    original, copy_distance = find_copies(data.points)
    first_rows, copy_of = np.unique(original, return_inverse=True)
    valid.check_rows_differ(len(original), len(first_rows) > 1, "X", metric)
    if len(first_rows) == len(original):
        return replace(data, copy_distance=copy_distance)
    if len(rounded := np.flatnonzero((data.points != data.points[original]).any(axis=1))):
        print(
            f"{len(rounded):,} rows differ from an earlier one only by rounding, as row {rounded[0]} does "
            f"from row {original[rounded[0]]}. They count as its copies."
        )
    return replace(data.subset(first_rows), copy_of=copy_of, copy_distance=copy_distance)


def distance_blocks(points: Table, X: Table, metric: str = "euclidean") -> Iterator[tuple[slice, Array]]:
    """Yield (rows, squared distances from points[rows] to all of X), with no N x N array."""
    data = every_row(X, metric, WITH_KL)
    block_of = data.measure_from(data.new_points(points))
    return ((rows, block_of(rows)) for rows in row_blocks(len(points), len(data.points), 32))


def _read(values: Array, metric: str, holds: str) -> Array:
    if metric == "kl":
        valid.check_still_holds(values, holds)
        return values / values.sum(axis=1, keepdims=True) if holds == "shares" else smooth(values)
    return unit_rows(values) if metric == "cosine" else values
