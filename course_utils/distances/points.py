"""Prepare a user's table once, at the start of a fit. The steps after that need no further checks.

`distinct_rows(X, metric)` and `every_row(X, metric)` return a `PreparedData`, which has two main parts:

- `.points` is what the steps of a method receive. It gives distances and neighbours, in any metric.
- `.copies` knows which rows of X were left out as copies. It gives them their results at the end.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from .._fast import search
from .._fast.eigen import MAX_ROWS_IN_CACHE
from .._fast.in_place import fill_in_threads
from .._fast.pairwise import Blocks
from .._input import Array, Columns, InputError, Table, as_new_points, as_table, column_names, isolated_rows
from .._input.arrays import check_not_tiny
from .._input.copies import Copies, find_copies, no_copies
from .._input.distance_tables import as_distances, as_features_unless_distances, as_new_distances
from .metrics import METRICS, check_metric

MAX_ROWS_FOR_EXACT_SEARCH = 10_000  # in `approximate_nearest_others`


@dataclass(frozen=True, eq=False)
class Points:
    """Prepared rows, and the name of the metric that gives their distances."""

    rows: Array = field(repr=False)  #: N x D features; with "precomputed", N x N distances
    metric: str = "euclidean"

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def has_features(self) -> bool:
        """False if only the distances between the points are known."""
        return self.metric != "precomputed"

    def are_isolated(self) -> Array:
        """For each point, return True if it has nothing in common with any other point."""
        if self.has_features:
            return isolated_rows.isolated_among_features(self.rows)
        return isolated_rows.isolated_among_distances(self.rows)

    def subset(self, chosen: Array) -> "Points":
        """Keep only the points with these row numbers."""
        return Points(self.rows[chosen if self.has_features else np.ix_(chosen, chosen)], self.metric)

    def squared_distances(self) -> Array:
        """The N x N squared distances between the points, to about ten digits."""
        blocks = self.squared_distance_blocks(self.rows)
        return fill_in_threads(blocks, len(self)) if len(self) > MAX_ROWS_IN_CACHE else blocks(slice(None))

    def exact_squared_distances(self) -> Array:
        """Like `squared_distances`, but by the metric's plain formula, which is slower and more precise."""
        return self._by_plain_formula(self.rows)

    def squared_distance_blocks(self, queries: Array) -> Blocks:
        """Return a function that gives the squared distances from a slice of `queries` to all the points.

        Taking one block of rows at a time needs far less memory than the whole matrix does.
        """
        metric = METRICS[self.metric]
        if metric.fast_blocks:
            return metric.fast_blocks(queries, self.rows)
        return lambda block: self._by_plain_formula(queries[block])

    def _by_plain_formula(self, queries: Array) -> Array:
        """Call the metric's `squared_distances`. A user may have written it, so check what it returns."""
        squared = np.asarray(METRICS[self.metric].squared_distances(queries, self.rows), float)
        if squared.shape != (len(queries), len(self)):
            raise InputError(
                f"The metric {self.metric!r} returned the shape {squared.shape} for {len(queries)} rows in A and "
                f"{len(self)} in B. Its squared_distances(A, B) must return a number for each pair of rows."
            )
        if not np.isfinite(squared).all():
            raise InputError(
                f"The metric {self.metric!r} gave NaN or infinity as the distance between two rows. A common "
                "cause is a division by 0 for a row that is constant or all zeros. Drop such rows, or make the "
                "metric's squared_distances return a finite number for them."
            )
        return squared

    def nearest(self, queries: Array, k: int) -> tuple[Array, Array]:
        """For each row of `queries`, return the k nearest points (nearest first) and their squared distances."""
        metric = METRICS[self.metric]
        if metric.fast_search:
            return metric.fast_search(queries, self.rows, k)
        return search.smallest_in_each_row(self.squared_distance_blocks(queries), len(queries), len(self), k)

    def nearest_others(self, k: int) -> tuple[Array, Array]:
        """Like `nearest` for the points themselves, but no point is its own neighbour."""
        return _without_self(*self.nearest(self.rows, k + 1))

    def approximate_nearest_others(self, k: int) -> tuple[Array, Array]:
        """Like `nearest_others`, but for a large, wide table it is faster and misses about 1% of the neighbours."""
        multiple = METRICS[self.metric].multiple_of_euclidean
        is_wide = self.rows.shape[1] > search.MAX_COLUMNS_FOR_A_TREE
        if not (multiple and is_wide and len(self) > MAX_ROWS_FOR_EXACT_SEARCH):
            return self.nearest_others(k)
        from .._fast.approximate import approximate_nearest  # loading the compiler takes time

        nearest, squared = approximate_nearest(self.rows, k + 1)
        return _without_self(nearest, multiple * squared)


def _as_prepared_rows(rows: Array, metric: str) -> Array:
    """Return the result of a metric's `prepare_rows` as floats. A user may have written it, so check it."""
    rows = np.ascontiguousarray(rows, float)
    if not np.isfinite(rows).all():
        raise InputError(
            f"The metric {metric!r} turned row {np.argwhere(~np.isfinite(rows))[0, 0]} of X into NaN or "
            "infinity. Drop such rows, or make the metric's prepare_rows return finite numbers for them."
        )
    return rows


def _without_self(nearest: Array, squared: Array) -> tuple[Array, Array]:
    """Remove each point from its own list of neighbours."""
    is_other = nearest != np.arange(len(nearest))[:, None]
    # A point with many copies may be missing from its own list. Then the last entry is dropped instead.
    is_other[is_other.all(axis=1), -1] = False
    return nearest[is_other].reshape(len(nearest), -1), squared[is_other].reshape(len(nearest), -1)


@dataclass(frozen=True, eq=False, kw_only=True)
class PreparedData:
    """A table that has been checked. A function that takes a table also takes this, and skips its checks."""

    points: Points
    copies: Copies
    n_columns: int  #: in the table, before the metric prepared its rows
    columns: Columns = field(repr=False)  #: the table's column names, which new rows must have too
    prepare_rows: Callable[[Array], Array] = field(repr=False)  #: the metric's preparation, for new rows too

    def prepare_new_rows(self, X: Table) -> Array:
        """Check the input of a `transform`, and prepare it just as the fitted table was prepared."""
        if self.points.has_features:
            values = as_new_points(X, self.n_columns, self.columns)
            new_rows = _as_prepared_rows(self.prepare_rows(values), self.points.metric)
        else:
            distances = as_new_distances(X, self.copies.n_rows, self.columns)
            new_rows = self.copies.distinct(distances.T).T  # keep one column for each distinct point
        isolated_rows.warn_about_isolated_new_rows(new_rows, self.points.rows, self.points.has_features)
        return new_rows

    def squared_distances_from(self, new_rows: Array) -> Array:
        """Return the squared distances from each prepared new row to each row of the table, copies included."""
        return self.copies.expand(self.points.squared_distance_blocks(new_rows)(slice(None)).T).T

    def place_known_rows(self, placed: Array, new_rows: Array, nearest: Array, embedding: Array) -> Array:
        """Finish a `transform`: a new row that is a copy of a fitted point gets exactly that point's place.

        `nearest` holds each new row's nearest point, and `embedding` has a row for each of the points.
        """
        fitted_rows, tolerance = self.points.rows, self.copies.tolerance
        if self.points.has_features:
            new, fitted = np.arange(len(new_rows)), nearest
            distances = np.linalg.norm(fitted_rows[fitted] - new_rows, axis=1)
        else:  # a table can give the distance 0 to several different points, so we try each of them
            new, fitted = np.nonzero(new_rows <= tolerance.distance)
            distances = new_rows[new, fitted]
        is_copy = tolerance.accepts(distances, fitted_rows[fitted] - new_rows[new])
        placed = placed.astype(float)
        placed[new[is_copy]] = embedding[fitted[is_copy]]
        return placed

    def warn_about_isolated_rows(self) -> None:
        """Name the rows of the table that have no true neighbours."""
        isolated_rows.warn_about_isolated_rows(self.copies.expand(self.points.are_isolated()))


def every_row(X: Table, metric: str | None = None, *, allow_asymmetric: bool = False) -> PreparedData:
    """Check a table, and prepare its rows for the metric. Copies of a row are kept as separate points.

    No metric means "euclidean", but a table that looks like distances is then refused.
    """
    if isinstance(X, PreparedData):
        return X
    name = "euclidean" if metric is None else metric
    check_metric("metric", name, allow_asymmetric=allow_asymmetric)
    if metric is None:
        values = as_features_unless_distances(X)
    else:
        values = as_distances(X) if metric == "precomputed" else as_table(X)
    chosen = METRICS[name]
    prepare_rows = chosen.choose_preparation(X, values) if chosen.choose_preparation else chosen.prepare_rows
    rows = _as_prepared_rows(prepare_rows(values), name)
    check_not_tiny(rows)
    return PreparedData(
        points=Points(rows, name),
        copies=no_copies(len(rows)),
        n_columns=values.shape[1],
        columns=column_names(X),
        prepare_rows=prepare_rows,
    )


def distinct_rows(X: Table, metric: str | None = None, *, allow_asymmetric: bool = False) -> PreparedData:
    """Like `every_row`, but keep each row only once.

    Otherwise, all the nearest neighbours of a row could be its own copies.
    """
    if isinstance(X, PreparedData):
        return X
    data = every_row(X, metric, allow_asymmetric=allow_asymmetric)
    points = data.points
    copies = find_copies(points.rows, points.metric)
    if len(copies.first_rows) < len(points):
        points = points.subset(copies.first_rows)
    data = replace(data, points=points, copies=copies)
    data.warn_about_isolated_rows()
    return data
