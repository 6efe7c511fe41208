"""Explorers for any table: LLE, t-SNE, and the three methods side by side."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import ipywidgets as widgets
import numpy as np

from .. import lle as lle_method
from .. import pca, plots, quality
from .. import tsne as tsne_method
from ..descent import EARLY_STEPS
from ..distances import Data, distinct_rows
from ..neighbors import SplitGraphError
from ..plots.labels import shorten
from ..plots.maps import are_groups
from ..validation import Array, InputError, Table, check_same_order, check_same_rows
from .alignment import MapAligner
from .frame import Explorer, choice, explain, slider
from .reused_figure import ReusedFigure

REMEMBERED_FITS = 16
N_STEPS = 750
MOST_LINKS_DRAWN = 3_000


def lle(X: Table, labels: Table = None, *, metric: str = "euclidean") -> Explorer:
    """Slide K, and see the neighbour graph, the map and M's eigenvalues."""
    data = _checked(X, labels, metric)
    X = _coordinates(data)
    score, view, aligner = quality.scorer(data), _flat_view(X), MapAligner()
    key, width = ("", 0.24) if are_groups(labels) else (None, 0.3)  # a legend needs room

    def draw(figure: ReusedFigure, K: int) -> None:
        left = figure.panel((0.03, 0.17, width, 0.7))
        try:
            result = lle_method.fit(data, K)
        except SplitGraphError as split:
            pieces = np.where(split.groups < 0, np.nan, split.groups % len(plots.COLORS))
            _draw_graph(left, X, view, split.neighbors, pieces, "Closed groups", size=5)
            explain(figure, (0.66, 0.52), f"{split} Grey points lead into more than one group.", 52)
            return
        _draw_graph(left, X, view, result.neighbors, labels, "Graph", size=2.2 if len(X) > 500 else 4)
        middle = figure.panel((0.07 + width, 0.17, width, 0.7))
        plots.draw_map(middle, aligner.turn(K, result.embedding), labels, key=key, title=f"Map, K = {K}")
        _narrow_legend(middle, 12)
        right = figure.panel((0.81, 0.24, 0.17, 0.63))
        title = f"Eigengap {result.eigengap:.1e}"
        plots.eigenvalue_bars(
            right, result.eigenvalues, log=True, title=title, xticks=[], xlabel="blue: used"
        )
        write_scores(figure, score(result.embedding))

    return Explorer(draw, [_k_slider(data)])


def tsne(X: Table, labels: Table = None, *, metric: str = "euclidean") -> Explorer:
    """Slide the perplexity, or play the descent step by step beside its cost curve."""
    data = _checked(X, labels, metric)
    score, aligner = quality.scorer(data), MapAligner()

    @lru_cache(REMEMBERED_FITS)
    def run(perplexity: int) -> tuple[dict[int, Array], Any]:
        result = tsne_method.fit(data, perplexity, n_iter=N_STEPS)
        R = aligner.rotation(perplexity, result.embedding)
        return {step: Y @ R for step, Y in result.snapshots.items()}, result.costs

    def draw(figure: ReusedFigure, perplexity: int, step: int) -> None:
        maps, costs = run(perplexity)
        step -= step % tsne_method.SNAPSHOT_EVERY  # a number can be typed into the slider
        title = f"Perplexity {perplexity}, step {step}"
        plots.draw_map(figure.panel((0.03, 0.16, 0.46, 0.76)), maps[step], labels, title=title)
        _narrow_legend(figure.axes[0], 13)
        right = figure.panel((0.72, 0.23, 0.26, 0.69))
        right.set_xticks([0, EARLY_STEPS, N_STEPS])
        right.locator_params(axis="y", nbins=4)
        plots.curves(right, costs.index, {"": costs}, xlabel="step", ylabel="cost, KL(P‖Q)", ylim=(0, None))
        right.axvspan(0, EARLY_STEPS, color="#EEEEEE", zorder=0)
        right.text(EARLY_STEPS / 2, 0, " exaggerated", rotation=90, ha="center", va="bottom", size=12)
        right.plot(step, costs[step], "o", color=plots.COLORS[1], markersize=11)
        right.set_title(f"Cost {costs[step]:.2f}")
        write_scores(figure, score(maps[step]))

    scrubber = slider("step", 0, N_STEPS, N_STEPS, tsne_method.SNAPSHOT_EVERY)
    play = widgets.Play(value=N_STEPS, max=N_STEPS, step=scrubber.step, interval=150, show_repeat=False)
    widgets.jslink((play, "value"), (scrubber, "value"))
    return Explorer(draw, [_perplexity_slider(len(data.points)), scrubber], beside=[play], height=4.4)


def tsne_gallery(data_sets: Mapping[str, tuple[Table, Table]], *, metric: str = "euclidean") -> Explorer:
    """Choose among `{name: (X, labels)}`, and vary the perplexity, the start and the seed."""
    tables = {name: _checked(X, labels, metric) for name, (X, labels) in data_sets.items()}
    scorers = {name: quality.scorer(data) for name, data in tables.items()}
    aligners: dict[str, MapAligner] = defaultdict(MapAligner)

    def draw(figure: ReusedFigure, name: str, perplexity: int, start: str, seed: int) -> None:
        X, labels = _coordinates(tables[name]), data_sets[name][1]
        Y = tsne_method.fit(tables[name], perplexity, init=start, random_state=seed).embedding
        left, right = figure.panel((0.03, 0.17, 0.44, 0.74)), figure.panel((0.53, 0.17, 0.44, 0.74))
        plots.draw_map(left, _flat_view(X), labels, key=None, title="The data", **_view_axes(X))
        title = f"t-SNE: perplexity {perplexity}, {start} start, seed {seed}"
        plots.draw_map(right, aligners[name].turn(perplexity, Y), labels, key=None, title=title)
        write_scores(figure, scorers[name](Y))

    perplexity = _perplexity_slider(max(len(data.points) for data in tables.values()))
    controls = [choice("data set", list(tables)), perplexity, choice("start", ["pca", "random"])]
    return Explorer(draw, [*controls, slider("seed", 0, 9, 0)])


def compare(X: Table, labels: Table = None, *, metric: str = "euclidean") -> Explorer:
    """PCA, LLE and t-SNE of one table, each with its scores. Slide K and the perplexity."""
    data = _checked(X, labels, metric)
    X, score = _coordinates(data), quality.scorer(data)

    def remembered(fit: Callable[[int], Any]) -> Callable[[int], tuple[Array, dict[str, float]]]:
        aligner = MapAligner()

        @lru_cache(REMEMBERED_FITS)
        def scored_map(setting: int) -> tuple[Array, dict[str, float]]:
            Y = aligner.turn(setting, fit(setting).embedding)
            return Y, score(Y)

        return scored_map

    methods = [
        remembered(fit)
        for fit in (partial(pca.fit, X), partial(lle_method.fit, data), partial(tsne_method.fit, data))
    ]

    def draw(figure: ReusedFigure, K: int, perplexity: int) -> None:
        titles = (
            "Classical MDS" if metric == "precomputed" else "PCA",
            f"LLE, K = {K}",
            f"t-SNE, perplexity {perplexity}",
        )
        for column, setting in enumerate([min(2, X.shape[1]), K, perplexity]):
            try:
                Y, scores = methods[column](setting)
            except InputError as problem:
                explain(figure, (0.15 + 0.275 * column, 0.5), f"{titles[column]}: {problem}", 25)
                continue
            ax = figure.panel((0.03 + 0.275 * column, 0.28, 0.24, 0.64))
            plots.draw_map(ax, Y, labels, key="" if column == 2 else None, title=titles[column])
            _narrow_legend(ax, 16)
            lines = "\n".join(f"{name} {value:.2f}" for name, value in scores.items())
            figure.text(0.27 + 0.275 * column, 0.02, lines, ha="right")

    return Explorer(draw, [_k_slider(data), _perplexity_slider(len(data.points))], height=4.6)


def write_scores(figure: ReusedFigure, scores: Mapping[str, float]) -> None:
    """The quality of the map on screen, along the bottom."""
    figure.text(
        0.5, 0.02, "      ".join(f"{name} {value:.2f}" for name, value in scores.items()), ha="center"
    )


def _narrow_legend(ax: Any, characters: int) -> None:
    """An explorer's panels stay in their places, so a long label has to give way."""
    for text in ax.get_legend().get_texts() if ax.get_legend() else []:
        text.set(text=shorten(text.get_text().replace(r"\$", "$"), characters), parse_math=False, size=12)


def _checked(X: Table, labels: Table, metric: str) -> Data:
    data = distinct_rows(X, metric)
    if labels is not None:
        check_same_rows("labels", labels, len(data.copy_of))
        check_same_order("labels", labels, X)
    return data


def _coordinates(data: Data) -> Array:
    """Every row as the metric sees it: what PCA maps, and what is drawn as the data."""
    return data.coordinates()[data.copy_of]


def _k_slider(data: Data) -> Any:
    """Starts at the K that `lle.fit` would choose, so that the first picture is a map."""
    try:
        start = lle_method.fit(data).n_neighbors
    except InputError:  # the picture will say why
        start = 12
    return slider("K", 3, min(max(50, start + 20), len(data.points) - 1), start)


def _perplexity_slider(n_points: int) -> Any:
    return slider("perplexity", 2, min(100, n_points - 2), min(30, n_points // 3))


def _flat_view(X: Array) -> Array:
    """The data on a page: as it is, seen at a slant, or along its first two principal components."""
    if X.shape[1] == 3:
        return X @ np.array([[1, 0], [0.12, 0.2], [0, 1]])
    return pca.fit(X, 2).embedding if X.shape[1] > 3 else np.c_[X, np.zeros(len(X))][:, :2]


def _view_axes(X: Array) -> dict[str, str]:
    if X.shape[1] > 3:
        return {"xlabel": "PC1", "ylabel": "PC2"}
    if X.shape[1] == 3:
        return {"xlabel": "feature 1 (2 is depth)", "ylabel": "feature 3"}
    return {"xlabel": "feature 1", "ylabel": "feature 2" if X.shape[1] == 2 else ""}


def _draw_graph(
    ax: Any, X: Array, view: Array, neighbors: Array, labels: Table, title: str, size: float
) -> None:
    # In a crowd keep the links to each point's farthest neighbours: those are the short cuts.
    drawn = neighbors[:, -max(1, MOST_LINKS_DRAWN // len(X)) :]
    plots.links(ax, view, drawn, color="#999999", width=0.5)
    title += f"\n({drawn.shape[1]} longest links a point)" if drawn.size < neighbors.size else ""
    plots.draw_map(ax, view, labels, key=None, size=size, title=title, **_view_axes(X))
