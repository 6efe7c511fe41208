"""Drawings of the ideas behind testing a map against labels, for lecture 5."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._input import Array
from ..style import COLORS, GREY, MARKERS
from ._common import BLUE, DARK_GREY, ORANGE


def _labelled_points(ax: Any, points: Array, labels: Array) -> None:
    """Draw large points, with a colour and a marker for each label."""
    for label, color, marker in zip(np.unique(labels), COLORS, MARKERS, strict=False):
        ax.plot(*points[labels == label].T, marker, color=color, markersize=14, label=label, zorder=3)


def draw_agreement(ax: Any, Y: Array, labels: Array, row: int, nearest: Array) -> None:
    """Draw a map, and join one point to its nearest neighbours. A line is solid if the two labels are the same.

    :param row: the row number of the point.
    :param nearest: the row numbers of its nearest neighbours on the map.
    """
    agrees = labels[nearest] == labels[row]
    for neighbor, is_same in zip(nearest, agrees, strict=True):
        ax.plot(*Y[[row, neighbor]].T, "-" if is_same else ":", color="black" if is_same else DARK_GREY)
    _labelled_points(ax, Y, labels)
    ax.plot(*Y[row], "o", color="black", markersize=25, fillstyle="none", markeredgewidth=2)
    ax.set(title=f"{agrees.sum()} of its {len(nearest)} nearest neighbours agree")
    ax.set(xlabel="map axis 1", ylabel="map axis 2", xticks=[], yticks=[], aspect="equal")
    ax.margins(0.1)


def draw_map_on_a_line(
    ax: Any, positions: Array, labels: Array, nearest: Array, names: Sequence[str]
) -> None:
    """Draw a one-dimensional map, with a directed edge from each point to its nearest neighbour.

    :param positions: the coordinate of each point.
    :param nearest: the row number of each point's nearest neighbour.
    """
    points = np.column_stack([positions, np.zeros(len(positions))])
    ax.axhline(0, color=GREY, linewidth=1, zorder=0)
    _labelled_points(ax, points, labels)
    edge = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=-0.35", "shrinkA": 10, "shrinkB": 10}
    for name, point, neighbor in zip(names, points, points[nearest], strict=True):
        ax.annotate("", neighbor, xytext=point, arrowprops=edge | {"color": DARK_GREY, "linewidth": 2})
        ax.annotate(name, point, xytext=(0, 20), textcoords="offset points", ha="center", fontsize=16)
    ax.set(xlabel="map axis 1", xticks=positions, yticks=[], ylim=(-1, 1.2))
    ax.spines["left"].set_visible(False)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def draw_shuffles(ax: Any, shuffled: Array, observed: float, p_value: float) -> None:
    """Draw the agreements of the shuffled labels as a histogram, and that of the true labels as a line."""
    ax.hist(shuffled, bins=np.arange(0.001, 1, 0.01), color="#888888", label=f"{len(shuffled)} shuffles")
    ax.axvline(observed, ymax=0.7, color=ORANGE, label=f"true labels: {observed:.2f}")
    ax.set(title=f"p = {p_value:.3f}", xlabel="agreement", ylabel="number of shuffles")
    ax.set_xlim(0, max(0.5, observed + 0.1))
    ax.margins(y=0.5)
    ax.legend(loc="upper right")


def draw_gain(ax: Any, agreement: float, chance: float) -> None:
    """Draw the gain as the part of the way from chance agreement to perfect agreement that a map has covered."""
    ax.barh(0, 1 - chance, left=chance, height=0.6, color=GREY)
    ax.barh(0, agreement - chance, left=chance, height=0.6, color=BLUE)
    ax.text(chance - 0.01, 0, f"chance\n$c$ = {chance:.2f}", ha="right", va="center")
    ax.text(agreement, 0.38, f"our map, $a$ = {agreement:.2f}", ha="center", va="bottom", color=BLUE)
    ax.text(1, 0.38, "perfect", ha="center", va="bottom")
    ax.set(xlabel="agreement", xlim=(0, 1.05), ylim=(-0.45, 0.85), yticks=[])
    ax.spines["left"].set_visible(False)


def draw_confounder(ax: Any, cause: str, first: str, second: str) -> None:
    """Draw a diagram in which `cause` affects two other quantities, which therefore look related."""
    top, left, right = (0.5, 0.87), (0.14, 0.2), (0.86, 0.2)
    boxes = {}
    for text, position, color in (cause, top, ORANGE), (first, left, BLUE), (second, right, BLUE):
        box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": color, "linewidth": 2.5}
        boxes[position] = ax.text(*position, text, ha="center", va="center", fontsize=16, bbox=box)
    for start, end, head, line in (top, left, "-|>", "-"), (top, right, "-|>", "-"), (left, right, "-", ":"):
        style = {
            "arrowstyle": head,
            "linestyle": line,
            "color": DARK_GREY,
            "linewidth": 2,
            "mutation_scale": 22,
        }
        ends = {"patchA": boxes[start].get_bbox_patch(), "patchB": boxes[end].get_bbox_patch()}
        ax.annotate("", end, xytext=start, arrowprops=style | ends, zorder=4)
    ax.text(0.5, 0.24, "look related", ha="center", va="bottom")
    ax.axis("off")
