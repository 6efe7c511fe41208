"""The explorer for a table of tastes, mapped with the paper's method."""

import difflib
from collections import defaultdict
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from .. import lle, plots, quality
from ..datasets import Tastes
from ..plots.labels import shorten
from ..validation import Array
from .alignment import MapAligner
from .frame import Explorer, choice, search_box, slider
from .methods import REMEMBERED_FITS, write_scores
from .reused_figure import ReusedFigure

LISTED_NEIGHBORS = 8


def tastes(table: Tastes, n_items: int = 100, n_people: int = 68) -> Explorer:
    """Map the most popular items or a sample of the people; vary K and the metric; find a name."""
    top, sample = table.top(min(n_items, len(table.items))), table.sample_people(n_people)
    views = {
        "items": (top.counts, top.items, top.genres),
        "people": (sample.counts.T, sample.people, sample.favorite_genres),
    }
    aligners: dict[str, MapAligner] = defaultdict(MapAligner)
    scorer = cache(lambda view: quality.scorer(lle.smooth(views[view][0])))

    @lru_cache(REMEMBERED_FITS)
    def run(K: int, metric: str, view: str) -> lle.LLEMap:
        fitted = lle.fit_matlab(views[view][0], K, metric=metric)
        Y = aligners[view].turn(K, fitted.embedding)
        return replace(fitted, embedding=Y)

    def draw(figure: ReusedFigure, K: int, metric: str, view: str, query: str) -> None:
        result, (_, names, genres) = run(K, metric, view), views[view]
        row = _find(query, names)
        found = [] if row is None else [row, *result.neighbors[row, :LISTED_NEIGHBORS]]
        ax = figure.panel((0.03, 0.15, 0.68, 0.78))
        ax.set_title(f"{table.name}: {view}, K = {K}")
        plots.taste_map(ax, result, names, genres, first=found, most=len(found) or 18)
        if found:
            _highlight(ax, result.embedding, found, names)
        elif query.strip():
            figure.text(0.73, 0.93, f"No such name among\nthese {len(names)} {view}.", va="top")
        write_scores(figure, scorer(view)(result.embedding))

    menus = [choice("metric", ["euclidean", "kl"]), choice("map of", list(views))]
    box = search_box("find", top.items.tolist())
    menus[1].observe(lambda change: setattr(box, "options", views[change.new][1].tolist()), "value")
    return Explorer(draw, [slider("K", 3, 50, 12), *menus, box], height=4.6)


def _find(query: str, names: Array) -> int | None:
    """The row whose name equals the query, or else contains it, or else is spelt nearly like it."""
    query, folded = query.strip().casefold(), [name.casefold() for name in names]
    containing = [name for name in folded if query and query in name]
    matches = [query] if query in folded else containing or difflib.get_close_matches(query, folded, 1, 0.75)
    return folded.index(matches[0]) if matches else None


def _highlight(ax: Any, Y: Array, found: list[int], names: Array) -> None:
    plots.links(ax, Y[found], np.arange(1, len(found))[None], color="black", width=1.3)
    ax.plot(
        *Y[found[0]], "o", markersize=17, markerfacecolor="none", markeredgecolor="black", markeredgewidth=2
    )
    ranked = [f"{rank}. {shorten(names[row])}" for rank, row in enumerate(found[1:], start=1)]
    text = "\n".join(["Nearest in the data to", shorten(names[found[0]]), *ranked])
    ax.figure.text(0.72, 0.98, text, va="top", size=12, parse_math=False)
    legend = ax.get_legend()
    legend.set_loc("lower left")
    legend.set_bbox_to_anchor((1, -0.1))
    for label in legend.get_texts():
        label.set_fontsize(11)
