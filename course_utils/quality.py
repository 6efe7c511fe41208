"""Scores for a map Y of data X. For the three that compare Y with X, 1 is perfect.

Two judge the small scale (who is next to whom) and one the large scale (what is far from what).
Each distinct row counts once, and a tie earns only what a draw of lots would: so a random map scores
as chance does, on any data. `metric` is the data's (see `distances`); a map is always Euclidean.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ._fast.blocks import in_threads, one_blas_thread, row_blocks
from ._fast.ranks import Ranks, mean_ranks, neighbors_in_map, ranker, ranks_in_data
from ._input import Array, InputError, Table, as_points, check_same_order, check_same_rows, check_whole
from .distances import Data, distinct_rows, every_row

MOST_ROWS_IN_PAIRS = 2_000
MOST_REMEMBERED_DISTANCES = 4_000_000
MOST_QUICK_PAIRS = 20_000


def neighbors_kept(X: Table, Y: Table, n_neighbors: int | None = None, *, metric: str = "euclidean") -> float:
    """The share of each point's K nearest in the map that are among its K nearest in the data.

    A random map scores K / (N - 1). So the default K is 10, but fewer than half the points.
    """
    data = distinct_rows(X, metric)
    K = _usual_k(len(data.points)) if n_neighbors is None else n_neighbors
    return _share_kept(_ranks(data, _distinct_map(Y, X, data), K), K)


def trustworthiness(X: Table, Y: Table, n_neighbors: int = 5, *, metric: str = "euclidean") -> float:
    """1 minus a penalty for false neighbours, by how far down the data's ranking they belong.

    After Venna and Kaski (2001). A random map scores about 0.5.
    """
    data = distinct_rows(X, metric)
    N = len(data.points)
    check_whole("n_neighbors", n_neighbors, 1, (N - 1) // 2, " (fewer than half the distinct rows)")
    return _trust(_ranks(data, _distinct_map(Y, X, data), n_neighbors), n_neighbors, N)


@one_blas_thread
def rank_correlation(X: Table, Y: Table, *, metric: str = "euclidean") -> float:
    """Spearman's correlation of distances in the data and in the map (above 2,000 rows, in a sample)."""
    data = distinct_rows(X, metric)
    Y = _distinct_map(Y, X, data)
    rows = _sample(len(Y), MOST_ROWS_IN_PAIRS)
    pairs = np.triu_indices(len(rows), 1)
    tables = data.subset(rows), every_row(Y[rows])
    return _correlation(*(mean_ranks(Z.measure_from(Z.points)(slice(None))[pairs]) for Z in tables))


def neighbor_ranks(X: Table, Y: Table, n_neighbors: int, *, metric: str = "euclidean") -> Array:
    """N x K: where each of a point's neighbours in the map ranks in the data. The nearest is 1.

    Tied points share the middle of their ranks, rounded down.
    """
    data = distinct_rows(X, metric)
    ranks = _ranks(data, _distinct_map(Y, X, data), n_neighbors)
    return ((ranks.best + ranks.worst) // 2)[data.copy_of]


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
    """What `label_agreement` comes to if neighbours are drawn at random: the share of pairs that agree."""
    sizes, N = np.bincount(_groups(labels)), len(labels)
    return float((sizes * (sizes - 1)).sum() / (N * (N - 1)))


@one_blas_thread
def scorer(X: Table, *, metric: str = "euclidean") -> Callable[..., dict[str, float]]:
    """A quick function that gives all three scores for any map of X; the work on X is done once.

    It counts 10 neighbours (5 for trustworthiness), for a sample of the points above 2,000 rows.
    Above 200 rows the rank correlation is over 20,000 random pairs, and so is good to about 0.01.
    """
    data = distinct_rows(X, metric)
    N = len(data.points)
    check_whole("The number of distinct rows", N, 3)
    K, trust_K = _usual_k(N), min(5, _usual_k(N))
    rows = _sample(N, MOST_REMEMBERED_DISTANCES // N)
    in_data = _without_self(data.measure_from(data.points[rows])(slice(None)), rows)
    ranks_of, (i, j) = ranker(in_data, rows), _quick_pairs(rows, N)
    pair_ranks, i = mean_ranks(in_data[i, j]), rows[i]

    def scores(Y: Table, in_map: Array | None = None) -> dict[str, float]:
        """`in_map` is the distinct rows' K nearest in the map, if the caller has found them already."""
        Y = _distinct_map(Y, X, data)
        chosen = neighbors_in_map(Y, K) if in_map is None else in_map
        ranks = ranks_of(chosen[rows], Y)
        squared = np.sum([(axis.take(i) - axis.take(j)) ** 2 for axis in Y.T], axis=0)
        return {
            "neighbours kept": _share_kept(ranks, K),
            "trustworthiness": _trust(ranks, trust_K, N),
            "rank correlation": _correlation(pair_ranks, mean_ranks(squared)),
        }

    return scores


def _usual_k(N: int) -> int:
    return max(1, min(10, (N - 1) // 2))


def _share_kept(ranks: Ranks, K: int) -> float:
    """The mean of (rank <= K), over each point's K nearest in the map."""
    return float(ranks.chance_within(K).mean())


def _trust(ranks: Ranks, K: int, N: int) -> float:
    """1 - the mean of max(rank - K, 0), as a share of its largest possible value."""
    worst = (2 * N - 3 * K - 1) / 2  # the mean penalty if the map's neighbours were the farthest points
    return float(1 - ranks.mean_excess(K).mean() / worst)


def _groups(labels: Table) -> Array:
    """A number for each label. Missing labels form one group."""
    return pd.factorize(pd.Series(labels), use_na_sentinel=False)[0]


def _correlation(a: Array, b: Array) -> float:
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else np.nan


@one_blas_thread
def _ranks(data: Data, Y: Array, K: int) -> Ranks:
    chosen, measure, N = neighbors_in_map(Y, K), data.measure_from(data.points), len(Y)

    def ranks_of(block: slice) -> Ranks:
        rows = np.arange(N)[block]
        in_data = _without_self(measure(block), rows)
        return ranks_in_data(in_data, np.sort(in_data), chosen[block], rows, Y)

    parts = list(in_threads("Ranks", ranks_of, row_blocks(N, N, 32)))
    return Ranks(
        best=np.vstack([part.best for part in parts]), worst=np.vstack([part.worst for part in parts])
    )


def _without_self(distances: Array, rows: Array) -> Array:
    distances[np.arange(len(rows)), rows] = np.inf
    return distances


def _sample(N: int, size: int) -> Array:
    return np.sort(np.random.default_rng(0).permutation(N)[:size])


def _quick_pairs(rows: Array, N: int) -> tuple[Array, ...]:
    """Pairs of a place in `rows` and any other point: all of them, or a random 20,000."""
    if N * (N - 1) // 2 <= MOST_QUICK_PAIRS:
        return np.triu_indices(N, 1)
    rng = np.random.default_rng(0)
    i = rng.integers(len(rows), size=MOST_QUICK_PAIRS)
    return i, (rows[i] + rng.integers(1, N, size=len(i))) % N


def _distinct_map(Y: Table, X: Table, data: Data) -> Array:
    values = as_points(Y, "Y")
    check_same_rows("Y", values, len(data.copy_of))
    check_same_order("Y", Y, X)
    # Where a map has scattered the copies of a row, any one of them may stand for it.
    shuffled = np.random.default_rng(0).permutation(len(values))
    return values[shuffled[np.unique(data.copy_of[shuffled], return_index=True)[1]]]
