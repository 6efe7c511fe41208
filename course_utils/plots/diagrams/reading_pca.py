"""Drawings for lecture 3: loadings, biplots, shuffled and resampled tables, and training and test rows.

In each function, `ax` is the matplotlib axes to draw on.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle

from ..._input import Array
from ..charts import arrows, heatmap
from ..style import COLORS, GREY
from ._common import BLUE, GREEN, ORANGE
from .pca import draw_segment, write_beside


def draw_loadings_of_axis(ax: Any, component: Array, features: Sequence[str]) -> None:
    """Draw a component of two features as an arrow, and mark its two coordinates, which are the loadings."""
    corner = np.array([component[0], 0])
    arrows(ax, [0, 0], component, color=ORANGE)
    draw_segment(ax, np.zeros(2), corner, BLUE, linewidth=4)
    draw_segment(ax, corner, component, GREEN, linewidth=4, linestyle="--")
    write_beside(ax, "PC1", 0.55 * component, (-6, 6), ORANGE)
    write_beside(ax, f"loading of {features[0]}: {component[0]:.2f}", corner / 2, (0, -8), BLUE)
    write_beside(
        ax, f"loading of\n{features[1]}: {component[1]:.2f}", (corner + component) / 2, (10, 0), GREEN
    )
    ax.set(aspect="equal", xlabel=features[0], ylabel=features[1])


def draw_loadings_table(ax: Any, loadings: pd.DataFrame, title: str) -> None:
    """Draw loadings, with a row for each feature, on a colour scale that always runs from -1 to 1."""
    heatmap(ax, loadings, key=None, number="{:.2f}", title=title)
    ax.images[0].set(cmap="RdBu", clim=(-1, 1))
    for text, loading in zip(ax.texts, loadings.to_numpy().ravel(), strict=True):
        text.set_color("white" if abs(loading) > 0.65 else "black")
    ax.set_xticks(range(loadings.shape[1]), loadings.columns, rotation=0, ha="center")


def draw_biplot_reading(ax: Any, arrow: Array, feature: str, points: Mapping[str, Array]) -> None:
    """Draw one arrow of a biplot, and project some points onto its line.

    :param arrow: the feature's two loadings.
    :param points: a dictionary from the text beside each point to the point's two scores.
    """
    unit = arrow / np.linalg.norm(arrow)
    ax.axline((0, 0), unit, color=GREY, zorder=0)
    arrows(ax, [0, 0], arrow, color=ORANGE)
    write_beside(ax, feature, arrow, (4, -8), ORANGE)
    for text, point in points.items():
        projection = (point @ unit) * unit
        draw_segment(ax, point, projection, GREEN, linestyle="--")
        ax.plot(*point, "o", color=BLUE, markersize=9)
        write_beside(ax, text, point, (0, 8 if point[1] > projection[1] else -8), BLUE)
    ax.plot(0, 0, "o", color="black")
    ax.set(aspect="equal", xlabel="score on PC1", ylabel="score on PC2")


def draw_biplot(ax: Any, scores: Array, tips: Array, names: Mapping[str, tuple[float, float]]) -> None:
    """Draw the points in grey, and an arrow for each feature.

    :param tips: the tip of each feature's arrow, with a row for each feature.
    :param names: each feature's name, and its offset from the tip in points, in the same order as `tips`.
    """
    ax.plot(*scores.T, "o", color=GREY, markersize=3)
    arrows(ax, [0, 0], tips, color=BLUE)
    for tip, (name, offset) in zip(tips, names.items(), strict=True):
        write_beside(ax, name, tip, offset, BLUE)
    ax.set(aspect="equal", xlabel="score on PC1", ylabel="score on PC2")


def draw_rearranged_table(ax: Any, table: pd.DataFrame, source_rows: Array, title: str) -> None:
    """Draw a table whose entries were moved between rows. Each entry keeps the colour and name of its old row.

    :param source_rows: for each cell, the number of the row of `table` that its entry comes from.
    """
    for (row, column), source in np.ndenumerate(source_rows):
        ax.add_patch(
            Rectangle((column - 0.48, row - 0.46), 0.96, 0.92, color=COLORS[source], alpha=0.3, lw=0)
        )
        text = f"{table.index[source]}: {table.iat[source, column]}"
        ax.text(column, row, text, ha="center", va="center", size=15)
    n_rows, n_columns = source_rows.shape
    ax.set(xlim=(-0.6, n_columns - 0.4), ylim=(n_rows - 0.5, -0.5), yticks=[], title=title)
    ax.set_xticks(range(n_columns), table.columns)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def draw_many_axes(ax: Any, points: Array, directions: Array, **settings: Any) -> None:
    """Draw centred points in grey, and a faint line through the origin for each row of `directions`."""
    ax.plot(*points.T, "o", color=GREY, markersize=3)
    for direction in directions:
        ax.axline((0, 0), direction, color=ORANGE, linewidth=1, alpha=0.4)
    ax.set(aspect="equal", **settings)


def draw_fit_and_transform(ax: Any) -> None:
    """Draw how the training rows give a fitted PCA, and how that PCA gives scores to the test rows."""

    def box(text: str, x: float, y: float, color: str) -> Any:
        frame = {"boxstyle": "round,pad=0.6", "facecolor": (color, 0.2), "edgecolor": color}
        return ax.text(x, y, text, ha="center", va="center", size=16, bbox=frame)

    def connect(start: Any, end: Any) -> None:
        style = {"arrowstyle": "-|>", "linewidth": 2, "color": "black", "shrinkA": 4, "shrinkB": 4}
        style |= {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
        ax.annotate("", end.get_position(), start.get_position(), arrowprops=style, zorder=4)

    training, fit = box("training rows", 0.1, 0.8, BLUE), box("fit", 0.32, 0.8, GREY)
    learned = box("mean, scales, components", 0.6, 0.8, BLUE)
    test, transform = box("test rows", 0.1, 0.2, ORANGE), box("transform", 0.6, 0.2, GREY)
    scores = box("test scores", 0.88, 0.2, ORANGE)
    for start, end in (
        (training, fit),
        (fit, learned),
        (learned, transform),
        (test, transform),
        (transform, scores),
    ):
        connect(start, end)
    ax.axis("off")
