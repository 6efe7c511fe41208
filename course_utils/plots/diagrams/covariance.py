"""Drawings that explain reconstruction errors, variance and covariance."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from ..._input import Array
from ..charts import arrows
from ..style import GREY
from ._common import BLUE, ORANGE


def _signed(value: float) -> str:
    """Write a number with its sign, such as "+3" or "−1". Zero has no sign."""
    return f"{value:+g}".replace("-", "−") if value else "0"


def draw_reconstructions(ax: Any, points: Array, reconstructions: Array, **settings: Any) -> None:
    """Draw 2-D points, the straight line on which their reconstructions lie, and each point's error.

    :param settings: arguments for `ax.set`, such as `title`.
    """
    ends = reconstructions[[reconstructions[:, 0].argmin(), reconstructions[:, 0].argmax()]]
    ax.axline(*ends, color=ORANGE, linewidth=1.5)
    ax.add_collection(LineCollection(list(np.stack([points, reconstructions], axis=1)), colors="black"))
    ax.plot(*points.T, "o", color=BLUE, markersize=4)
    ax.set(aspect="equal", **settings)


def draw_reconstruction_idea(ax: Any, points: Array, reconstructions: Array, example: int) -> None:
    """Draw a few points with their reconstructions, and name the parts for the point in row `example`."""
    draw_reconstructions(ax, points, reconstructions)
    ax.plot(*points.T, "o", color=BLUE, markersize=10)
    ax.plot(*reconstructions.T, "s", color=ORANGE, markersize=8)
    point, reconstruction = points[example], reconstructions[example]
    offset = {"textcoords": "offset points", "va": "center"}
    ax.annotate("a customer", point, (10, 0), color=BLUE, **offset)
    ax.annotate("its reconstruction", reconstruction, (10, -12), color=ORANGE, **offset)
    ax.annotate("error", (point + reconstruction) / 2, (-6, 0), ha="right", **offset)


def draw_deviations(ax: Any, values: Array, names: Sequence[str]) -> None:
    """Draw each value on a line of its own, with an arrow that leads to it from the mean."""
    mean, rows = values.mean(), np.arange(len(values))
    ax.axvline(mean, color=GREY, linestyle="--", zorder=0)
    for row, value in enumerate(values):
        if value != mean:
            arrows(ax, [mean, row], [value - mean, 0], color=BLUE if value > mean else ORANGE)
        side = 1 if value >= mean else -1
        offset = {"textcoords": "offset points", "ha": "center", "va": "center"}
        ax.annotate(_signed(value - mean), (value, row), (22 * side, 0), **offset)
    ax.plot(values, rows, "o", color="black", markersize=8)
    ax.set_yticks(rows, names)
    ax.set(
        title=f"mean = {mean:g}", ylim=(len(values) - 0.5, -0.5), xlim=(values.min() - 1, values.max() + 1)
    )


def draw_products_as_rectangles(ax: Any, points: Array, names: Sequence[str]) -> None:
    """Draw a rectangle from the mean to each 2-D point, and write the product of the point's deviations in it."""
    mean = points.mean(axis=0)
    ax.axvline(mean[0], color=GREY, linestyle="--", zorder=0)
    ax.axhline(mean[1], color=GREY, linestyle="--", zorder=0)
    for name, point in zip(names, points, strict=True):
        product = np.prod(point - mean)
        color = BLUE if product > 0 else ORANGE
        ax.fill_between([mean[0], point[0]], mean[1], point[1], color=color, alpha=0.25, linewidth=0)
        if product:
            ax.text(*(point + mean) / 2, _signed(product), ha="center", va="center", size=18)
        outwards = np.where(point >= mean, 11, -11)
        ax.annotate(name, point, outwards, textcoords="offset points", ha="center", va="center")
    ax.plot(*points.T, "o", color="black", markersize=8)
    ax.margins(0.15)
    ax.set(aspect="equal")


def draw_signs_of_products(ax: Any, points: Array, **settings: Any) -> None:
    """Draw 2-D points as blue circles if the product of their deviations is positive, and else as orange triangles.

    :param settings: arguments for `ax.set`, such as `title`.
    """
    mean = points.mean(axis=0)
    is_positive = np.prod(points - mean, axis=1) > 0
    ax.axvline(mean[0], color=GREY, linewidth=1, zorder=0)
    ax.axhline(mean[1], color=GREY, linewidth=1, zorder=0)
    ax.plot(*points[is_positive].T, "o", color=BLUE, markersize=4, label="positive product")
    ax.plot(*points[~is_positive].T, "^", color=ORANGE, markersize=4, label="negative product")
    ax.set(xlabel="x", ylabel="y", **settings)
