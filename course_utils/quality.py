"""Quality measures for a map Y of data X. For the three that compare Y with X, 1 is perfect.

`neighbors_kept` and `trustworthiness` judge the small scale: which points are next to each other.
`rank_correlation` judges the large scale: which points are far from each other.

Each distinct row counts once, and tied distances are treated as if their order were random. So a random map
gets the score of pure chance, on any data. `metric` is how the data is measured. A map is always Euclidean.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ._fast.blocks import in_threads, one_blas_thread, row_blocks
from ._fast.ranks import TIE_TOLERANCE, Ranks, mean_ranks, precompute_ranks, ranks_in_data
from ._input import (
    Array,
    InputError,
    Table,
    as_points,
    check_same_order,
    check_same_rows,
    check_size,
    check_whole,
)
from .distances import Points, PreparedData, distinct_rows
from .neighbors import check_search_size, graph

MAX_ROWS = 150_000  # for the measures that compare every pair
MAX_ROWS_FOR_CORRELATION = 2_000
MAX_SCORER_DISTANCES = 4_000_000  # how many distances in the data `scorer` keeps in memory
MAX_SCORER_PAIRS = 20_000  # how many pairs its rank correlation uses


def neighbors_kept(X: Table, Y: Table, n_neighbors: int | None = None, *, metric: str | None = None) -> float:
    """The share of each point's K nearest in the map that are among its K nearest in the data.

    A random map scores K / (N - 1). So the default K is 10, but fewer than half the points.
    """
    data = distinct_rows(X, metric)
    K = _default_k(len(data.points)) if n_neighbors is None else n_neighbors
    Y = _distinct_map(Y, X, data)
    in_map = _neighbors_to_rank(Y, K)
    in_data, squared = data.points.nearest_others(min(K + 1, len(Y) - 1))
    n_kept = (graph(in_map) * graph(in_data[:, :K])).sum(axis=1)
    # Where the K-th neighbour in the data ties with the next one, the tied points share the credit.
    tied = np.flatnonzero(squared[:, -1] <= squared[:, K - 1] * (1 + 2 * TIE_TOLERANCE))
    if len(tied):
        n_kept[tied] = _ranks_of_rows(data.points, Y, in_map, tied).chance_within(K).sum(axis=1)
    return float(n_kept.sum() / in_map.size)


def trustworthiness(X: Table, Y: Table, n_neighbors: int = 5, *, metric: str | None = None) -> float:
    """1 minus a penalty for false neighbours. The farther one is in the data's ranking, the more it costs.

    The measure is from Venna and Kaski (2001). A random map scores about 0.5.
    """
    data = distinct_rows(X, metric)
    N = len(data.points)
    check_whole("n_neighbors", n_neighbors, 1, (N - 1) // 2, " (fewer than half the distinct rows)")
    return _trustworthiness(_ranks(data.points, _distinct_map(Y, X, data), n_neighbors), n_neighbors, N)


@one_blas_thread
def rank_correlation(X: Table, Y: Table, *, metric: str | None = None) -> float:
    """Spearman's correlation of distances in the data and in the map (above 2,000 rows, in a sample)."""
    data = distinct_rows(X, metric)
    Y = _distinct_map(Y, X, data)
    rows = _sample(len(Y), MAX_ROWS_FOR_CORRELATION)
    pairs = np.triu_indices(len(rows), 1)
    ranks_in_X = mean_ranks(data.points.subset(rows).squared_distances()[pairs])
    ranks_in_Y = mean_ranks(Points(Y[rows]).squared_distances()[pairs])
    return _correlation(ranks_in_X, ranks_in_Y)


def neighbor_ranks(X: Table, Y: Table, n_neighbors: int, *, metric: str | None = None) -> Array:
    """N x K: the rank in the data of each of a point's neighbours in the map. The nearest has rank 1.

    Tied points share the mean of their ranks, such as 2.5.
    """
    data = distinct_rows(X, metric)
    ranks = _ranks(data.points, _distinct_map(Y, X, data), n_neighbors)
    return data.copies.expand((ranks.best + ranks.worst) / 2)


def neighbors_in_map(Y: Array, K: int) -> Array:
    """Return each point's K nearest neighbours in a map, with ties broken at random (but repeatably).

    If ties went to the earlier row, every point of a collapsed map would get the same few neighbours.
    """
    check_whole("n_neighbors", K, 1, len(Y) - 1, " (fewer than the distinct rows)")
    points = Points(np.ascontiguousarray(Y, float))
    check_search_size(len(Y), points, K)
    nearest, squared = points.nearest_others(min(K + 1, len(Y) - 1))
    for i in np.flatnonzero((np.diff(squared) == 0).any(axis=1)):
        shuffled = np.random.default_rng(i).permutation(np.delete(np.arange(len(Y)), i))
        nearest[i, :K] = shuffled[np.argsort(((Y[shuffled] - Y[i]) ** 2).sum(axis=1), kind="stable")[:K]]
    return nearest[:, :K]


def label_agreement(nearest: Array, labels: Table) -> float:
    """The share of the N x K neighbours that have their own point's label. Lecture 5 derives it."""
    check_same_rows("labels", labels, len(nearest))
    if (nearest := np.asarray(nearest)).dtype.kind not in "iu":
        raise InputError(
            "nearest must hold row numbers. For a map Y, pass neighbors.nearest_neighbors(Y, K)."
        )
    groups = _groups(labels)
    return float((groups[nearest] == groups[:, None]).mean())


def chance_agreement(labels: Table) -> float:
    """The expected `label_agreement` of random neighbours: the share of all pairs that have the same label."""
    sizes, N = np.bincount(_groups(labels)), len(labels)
    return float((sizes * (sizes - 1)).sum() / (N * (N - 1)))


@one_blas_thread
def scorer(X: Table, *, metric: str | None = None) -> Callable[..., dict[str, float]]:
    """Return a quick function that gives all three measures for any map of X. The work on X is done once.

    It uses 10 neighbours, or 5 for trustworthiness. Above 2,000 rows, it scores a sample of the points.
    Above 200 rows, the rank correlation uses 20,000 random pairs, so it is correct to about 0.01.
    """
    data = distinct_rows(X, metric)
    points, N = data.points, len(data.points)
    check_whole("The number of distinct rows", N, 3)
    K, trustworthiness_K = _default_k(N), min(5, _default_k(N))
    rows = _sample(N, MAX_SCORER_DISTANCES // N)
    in_data = _without_self(points.squared_distance_blocks(points.rows[rows])(slice(None)), rows)
    ranks_of = precompute_ranks(in_data, rows)
    position_in_rows, j = _sample_pairs(rows, N)
    i, pair_ranks = rows[position_in_rows], mean_ranks(in_data[position_in_rows, j])

    def scores(Y: Table, in_map: Array | None = None) -> dict[str, float]:
        """Score a map. A caller that already has the result of `neighbors_in_map` can pass it as `in_map`."""
        Y = _distinct_map(Y, X, data)
        chosen = neighbors_in_map(Y, K) if in_map is None else in_map
        ranks = ranks_of(chosen[rows], Y)
        squared = np.sum([(axis.take(i) - axis.take(j)) ** 2 for axis in Y.T], axis=0)
        return {
            "neighbours kept": _share_kept(ranks, K),
            "trustworthiness": _trustworthiness(ranks, trustworthiness_K, N),
            "rank correlation": _correlation(pair_ranks, mean_ranks(squared)),
        }

    return scores


def _default_k(N: int) -> int:
    return max(1, min(10, (N - 1) // 2))


def _share_kept(ranks: Ranks, K: int) -> float:
    """The mean of (rank <= K), over each point's K nearest in the map."""
    return float(ranks.chance_within(K).mean())


def _trustworthiness(ranks: Ranks, K: int, N: int) -> float:
    """1 - the mean of max(rank - K, 0), as a share of its largest possible value."""
    worst = (2 * N - 3 * K - 1) / 2  # the mean penalty if the map's neighbours were the farthest points
    return float(1 - ranks.mean_excess(K).mean() / worst)


def _groups(labels: Table) -> Array:
    """Return a group number for each label. Missing labels form one group."""
    return pd.factorize(pd.Series(labels), use_na_sentinel=False)[0]


def _correlation(a: Array, b: Array) -> float:
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else np.nan


def _neighbors_to_rank(Y: Array, K: int) -> Array:
    """Return the neighbours in the map, unless there are too many points to compare each with all the others."""
    advice = "Use quality.scorer, which scores a sample of the points."
    check_size("This quality measure", len(Y), MAX_ROWS, advice, "distinct rows")
    return neighbors_in_map(Y, K)


def _ranks(points: Points, Y: Array, K: int) -> Ranks:
    """Return the ranks in the data of each point's K nearest neighbours in the map."""
    return _ranks_of_rows(points, Y, _neighbors_to_rank(Y, K), np.arange(len(Y)))


@one_blas_thread
def _ranks_of_rows(points: Points, Y: Array, in_map: Array, rows: Array) -> Ranks:
    """The same for only some of the points. `in_map` holds the neighbours of all of them."""
    squared_distances = points.squared_distance_blocks(
        points.rows if len(rows) == len(Y) else points.rows[rows]
    )

    def ranks_of(block: slice) -> Ranks:
        in_data = _without_self(squared_distances(block), rows[block])
        return ranks_in_data(in_data, np.sort(in_data), in_map[rows[block]], rows[block], Y)

    parts = list(in_threads("Ranks", ranks_of, row_blocks(len(rows), len(Y), min_rows=32)))
    return Ranks(
        best=np.vstack([part.best for part in parts]), worst=np.vstack([part.worst for part in parts])
    )


def _without_self(distances: Array, rows: Array) -> Array:
    """Make each point's distance to itself infinite, so that it ranks last."""
    distances[np.arange(len(rows)), rows] = np.inf
    return distances


def _sample(N: int, size: int) -> Array:
    return np.sort(np.random.default_rng(0).permutation(N)[:size])


def _sample_pairs(rows: Array, N: int) -> tuple[Array, ...]:
    """Return all pairs, or 20,000 random pairs. Each is a position in `rows`, and the number of another point."""
    if N * (N - 1) // 2 <= MAX_SCORER_PAIRS:
        return np.triu_indices(N, 1)
    rng = np.random.default_rng(0)
    i = rng.integers(len(rows), size=MAX_SCORER_PAIRS)
    return i, (rows[i] + rng.integers(1, N, size=len(i))) % N


def _distinct_map(Y: Table, X: Table, data: PreparedData) -> Array:
    """Check that the map belongs to the data, and keep one place for each distinct row of the data."""
    values = as_points(Y, "Y")
    check_same_rows("Y", values, data.copies.n_rows)
    check_same_order("Y", Y, X)
    return data.copies.distinct_at_random(values)  # a map from another library may have scattered the copies
