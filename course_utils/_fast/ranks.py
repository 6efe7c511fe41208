"""Where points rank by distance, when some of them tie.

Distances tie if they agree to nine digits. A tie gets no free credit: a point in it may have any of
the tie's ranks, with equal chances. Only a map that keeps the whole tie in its place, behind all that
is nearer and before all that is farther, has earned the right to say in which order its points come.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .._input import Array, check_whole
from ..neighbors import search_others

TIE = 1e-9


@dataclass(frozen=True, kw_only=True)
class Ranks:
    """For each point's neighbours in the map, the range of ranks that they have in the data."""

    best: Array
    worst: Array

    def chance_within(self, K: int) -> Array:
        """For the first K of them, the chance that the rank is K or better."""
        best, worst = self.best[:, :K], self.worst[:, :K]
        return np.clip((K + 1 - best) / (worst + 1 - best), 0, 1)

    def mean_excess(self, K: int) -> Array:
        """For the first K of them, the mean of max(rank - K, 0). A middle rank is rounded down."""
        best, worst = self.best[:, :K], self.worst[:, :K]
        return (1 - self.chance_within(K)) * ((np.maximum(best, K + 1) + worst) // 2 - K)


def neighbors_in_map(Y: Array, K: int) -> Array:
    """Each point's K nearest. Ties are drawn by lot, or a collapsed map would always offer its first rows."""
    check_whole("n_neighbors", K, 1, len(Y) - 1, " (fewer than the distinct rows)")
    nearest, squared = search_others(Y, min(K + 1, len(Y) - 1))
    for i in np.flatnonzero((np.diff(squared) == 0).any(axis=1)):
        lots = np.random.default_rng(i).permutation(np.delete(np.arange(len(Y)), i))
        nearest[i, :K] = lots[np.argsort(((Y[lots] - Y[i]) ** 2).sum(axis=1), kind="stable")[:K]]
    return nearest[:, :K]


def ranks_in_data(in_data: Array, ascending: Array, chosen: Array, rows: Array, Y: Array) -> Ranks:
    """Rank the map's `chosen` neighbours of these rows. `ascending` is `in_data`, sorted along each row.

    A row's distance to itself must be infinite.
    """
    distances = np.take_along_axis(in_data, chosen, axis=1)
    limits = np.hstack([distances * (1 - TIE), np.nextafter(distances * (1 + TIE), np.inf)])
    counts = np.array([row.searchsorted(limit) for row, limit in zip(ascending, limits, strict=True)])
    n_nearer, worst = np.hsplit(counts, 2)
    best = n_nearer + 1
    for i in np.flatnonzero((best < worst).any(axis=1)):
        in_map = ((Y[np.argsort(in_data[i])[:-1]] - Y[rows[i]]) ** 2).sum(axis=1)
        earned = _keeps_place(in_map, n_nearer[i], worst[i])
        earlier_in_tie = np.tril(n_nearer[i] == n_nearer[i][:, None], -1).sum(axis=1)
        best[i, earned] = worst[i, earned] = (best[i] + earlier_in_tie)[earned]
    return Ranks(best=best, worst=worst)


def ranker(in_data: Array, rows: Array) -> Callable[[Array, Array], Ranks]:
    """`ranks_in_data` as a function of `chosen` and Y, for many maps. A rank that is in no tie is looked up."""
    order = np.argsort(in_data)
    ascending = np.take_along_axis(in_data, order, axis=1)
    is_apart = np.pad(
        ascending[:, 1:] > ascending[:, :-1] * (1 + 2 * TIE), [(0, 0), (1, 1)], constant_values=True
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


def _keeps_place(in_map: Array, starts: Array, ends: Array) -> Array:
    """Does each tie in_map[start:end] lie strictly between the points before it and those after it?"""
    farthest_before = np.r_[-np.inf, np.maximum.accumulate(in_map)]
    nearest_from = np.r_[np.minimum.accumulate(in_map[::-1])[::-1], np.inf]
    is_boundary = farthest_before * (1 + TIE) < nearest_from
    is_everything = ends - starts == len(in_map)  # then it has no place to keep, and must tie in the map too
    return np.where(
        is_everything, np.ptp(in_map) <= TIE * in_map.max(), is_boundary[starts] & is_boundary[ends]
    )


def mean_ranks(distances: Array) -> Array:
    """The rank of each distance, from 1. Those that tie share the mean of their ranks."""
    order = np.argsort(distances)
    ascending = distances[order]
    starts = np.flatnonzero(np.r_[True, ascending[1:] > ascending[:-1] * (1 + TIE)])
    sizes = np.diff(starts, append=len(order))
    ranks = np.empty(len(order))
    ranks[order] = np.repeat(starts + (sizes + 1) / 2, sizes)
    return ranks
