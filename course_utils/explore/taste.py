"""The explorer for a table of tastes, mapped with the paper's method."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import pandas as pd

from .. import lle
from .._input import InputError, Table
from ..datasets import Tastes
from .alignment import MapAligner
from .controls import choice, slider
from .live import MapExplorer
from .methods import WEIGHTS
from .scene import Scene, Subject, links, no_map, subject_of


def tastes(table: Tastes | Table, n_items: int = 100, n_people: int = 68) -> MapExplorer:
    """Map the most popular items or a sample of the people; vary K and the metric; find a name.

    `table` is one of the course's, or your own counts: a row for each item, and a column for each person.
    """
    table = table if isinstance(table, Tastes) else Tastes.from_counts(table)
    top, sample = table.top(min(n_items, len(table.items))), table.sample_people(n_people)
    about_items = pd.DataFrame({"genre": top.genres, "year": top.years}).dropna(axis=1, how="all")
    about_people = pd.DataFrame({"favourite genre": sample.favorite_genres})
    views = {
        "items": (top.counts, top.items, table.people, about_items),
        "people": (sample.counts.T, sample.people, table.items, about_people),
    }
    aligners: dict[tuple[str, int], MapAligner] = defaultdict(MapAligner)

    @cache
    def subject_for(view: str) -> Subject:
        counts, names, columns, labels = views[view]
        shares = pd.DataFrame(lle.smooth(counts), columns=columns)
        return subject_of(shares, labels.loc[:, labels.nunique() > 1], names)

    def scenes(K: int, metric: str, view: str, dimensions: int) -> Iterator[Scene]:
        subject, title = subject_for(view), f"{table.name}: {view}, K = {K}"
        try:
            result = lle.fit_matlab(views[view][0], K, dimensions, metric=metric)
            fitted = subject.measured_panel(title, aligners[view, dimensions].turn(K, result.embedding))
        except InputError as problem:
            yield Scene(subject, [no_map(title, problem)])
        else:
            yield Scene(subject, [fitted], links(WEIGHTS, result.neighbors, result.weights))

    menus = [
        choice("metric", ["euclidean", "kl"]),
        choice("map of", list(views)),
        choice("dimensions", [2, 3]),
    ]
    return MapExplorer(
        scenes, [slider("K", 3, min(50, len(top.items) - 1), min(12, len(top.items) // 2)), *menus]
    )
