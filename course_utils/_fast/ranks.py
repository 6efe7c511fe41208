"""Rank points by their distance, when some of the distances tie.

Two distances tie if they agree to nine digits. If three points tie for ranks 4, 5 and 6, then each of them
has each of those ranks with equal probability. This stops a map from gaining credit by chance.

There is one exception, so that a perfect map scores 1. Suppose that the map keeps a whole tie in its place:
behind every point that is nearer in the data, and before every point that is farther. Then the map has made
no mistake, and the tied points are ranked in the map's own order.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .._input import Array

TIE_TOLERANCE = 1e-9  # distances tie if they differ by less than this share


@dataclass(frozen=True, kw_only=True)
class Ranks:
    """For each point's neighbours in the map, the range of ranks that they have in the data."""

    best: Array  #: N x K
    worst: Array  #: N x K; equal to `best` where there is no tie

    def chance_within(self, K: int) -> Array:
        """For each point's first K neighbours, return the probability that the rank is K or better."""
        best, worst = self.best[:, :K], self.worst[:, :K]
        return np.clip((K + 1 - best) / (worst + 1 - best), 0, 1)

    def mean_excess(self, K: int) -> Array:
        """For each point's first K neighbours, return the expected value of max(rank - K, 0).

        Lecture 6 charges each intruder a whole number of ranks, so the middle of a tie is rounded down here.
        """
        best, worst = self.best[:, :K], self.worst[:, :K]
        return (1 - self.chance_within(K)) * ((np.maximum(best, K + 1) + worst) // 2 - K)


def ranks_in_data(in_data: Array, ascending: Array, chosen: Array, rows: Array, Y: Array) -> Ranks:
    """Return the ranks in the data of some points' neighbours in the map.

    :param in_data: a row of distances in the data for each of the points. Its distance to itself is infinite.
    :param ascending: `in_data`, sorted along each row.
    :param chosen: each of the points' neighbours in the map.
    :param rows: the points' row numbers in the map Y.
    """
    distances = np.take_along_axis(in_data, chosen, axis=1)
    limits = np.hstack(
        [distances * (1 - TIE_TOLERANCE), np.nextafter(distances * (1 + TIE_TOLERANCE), np.inf)]
    )
    counts = np.array([row.searchsorted(limit) for row, limit in zip(ascending, limits, strict=True)])
    n_nearer, worst = np.hsplit(counts, 2)
    best = n_nearer + 1
    for i in np.flatnonzero((best < worst).any(axis=1)):
        in_map = ((Y[np.argsort(in_data[i])[:-1]] - Y[rows[i]]) ** 2).sum(axis=1)
        is_kept = _tie_keeps_its_place(in_map, n_nearer[i], worst[i])
        earlier_in_tie = np.tril(n_nearer[i] == n_nearer[i][:, None], -1).sum(axis=1)
        best[i, is_kept] = worst[i, is_kept] = (best[i] + earlier_in_tie)[is_kept]
    return Ranks(best=best, worst=worst)


def precompute_ranks(in_data: Array, rows: Array) -> Callable[[Array, Array], Ranks]:
    """Return `ranks_in_data` as a function of `chosen` and Y, for scoring many maps of the same data.

    The ranks without a tie do not depend on the map, so they are computed once and then looked up.
    """
    order = np.argsort(in_data)
    ascending = np.take_along_axis(in_data, order, axis=1)
    is_apart = np.pad(
        ascending[:, 1:] > ascending[:, :-1] * (1 + 2 * TIE_TOLERANCE), [(0, 0), (1, 1)], constant_values=True
    )
    untied = np.empty(in_data.shape, np.int32)  # 0 stands for a tie
    ranks = np.arange(1, in_data.shape[1] + 1, dtype=np.int32)
    np.put_along_axis(untied, order, ranks * (is_apart[:, :-1] & is_apart[:, 1:]), axis=1)

    def ranks_of(chosen: Array, Y: Array) -> Ranks:
        best = np.take_along_axis(untied, chosen, axis=1)
        worst, tied = best.copy(), (best == 0).any(axis=1)
        if tied.any():
            in_ties = ranks_in_data(in_data[tied], ascending[tied], chosen[tied], rows[tied], Y)
            best[tied], worst[tied] = in_ties.best, in_ties.worst
        return Ranks(best=best, worst=worst)

    return ranks_of


def _tie_keeps_its_place(in_map: Array, starts: Array, ends: Array) -> Array:
    """For each tie in_map[start:end], return True if it lies strictly between the points before and after it.

    `in_map` holds one point's distances in the map, in the order of its distances in the data.
    """
    farthest_before = np.r_[-np.inf, np.maximum.accumulate(in_map)]
    nearest_from = np.r_[np.minimum.accumulate(in_map[::-1])[::-1], np.inf]
    is_boundary = farthest_before * (1 + TIE_TOLERANCE) < nearest_from
    # If all the points tie, there is nothing before or after them. Then they must tie in the map too.
    is_everything = ends - starts == len(in_map)
    return np.where(
        is_everything, np.ptp(in_map) <= TIE_TOLERANCE * in_map.max(), is_boundary[starts] & is_boundary[ends]
    )


def mean_ranks(distances: Array) -> Array:
    """Return the rank of each distance, from 1. Distances that tie share the mean of their ranks."""
    order = np.argsort(distances)
    ascending = distances[order]
    starts = np.flatnonzero(np.r_[True, ascending[1:] > ascending[:-1] * (1 + TIE_TOLERANCE)])
    sizes = np.diff(starts, append=len(order))
    ranks = np.empty(len(order))
    ranks[order] = np.repeat(starts + (sizes + 1) / 2, sizes)
    return ranks
