"""Drawings for lecture 11: double centring, small graphs, kernels and new points."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Arc, Rectangle

from ..._input import Array
from ..style import COLORS, GREY
from ._common import BLUE, ORANGE

# Both ends are pale, so that a black number can be read on any entry.
NEGATIVE_TO_POSITIVE = LinearSegmentedColormap.from_list("signed", ["#E8873F", "white", "#4C9FD1"])
TITLE_PAD = 18  # This leaves room for the circle around the highest point of a graph.
WHITE_BOX = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}


def _format_number(value: float) -> str:
    """Round to two decimals, and write a real minus sign. Adding 0 turns -0 into 0."""
    return f"{round(float(value), 2) + 0:g}".replace("-", "−")


def draw_matrix(ax: Any, matrix: Array, largest: float) -> None:
    """Write out a small matrix. Positive entries are blue, negative ones orange, and `largest` is darkest."""
    ax.imshow(matrix, cmap=NEGATIVE_TO_POSITIVE, vmin=-largest, vmax=largest)
    for (row, column), value in np.ndenumerate(matrix):
        ax.text(column, row, _format_number(value), ha="center", va="center", size=14)
    ax.set(xticks=[], yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color=GREY)


def draw_matrix_equation(
    axes: Sequence[Any],
    matrices: Mapping[str, Array],
    symbols: Sequence[str],
    names: Sequence[str],
    largest: float | None = None,
) -> None:
    """Draw matrices side by side, on one colour scale, with a symbol such as "=" between each pair.

    :param axes: one axes for each matrix.
    :param matrices: a dictionary from each title to its matrix.
    :param symbols: the texts between the matrices, from left to right.
    :param names: the names of the points, which label the first matrix's rows and every matrix's columns.
    :param largest: the value that gets the darkest colour. By default, it is the largest absolute entry.
    """
    largest = largest or max(np.abs(matrix).max() for matrix in matrices.values())
    for ax, (title, matrix), symbol in zip(axes, matrices.items(), ["", *symbols], strict=True):
        draw_matrix(ax, matrix, largest)
        ax.set_title(title)
        ax.set_ylabel(symbol, rotation=0, size=24, ha="right", va="center", labelpad=8)
        n_columns = matrix.shape[1]
        if n_columns > 1:
            ax.set_xticks(range(n_columns), names[:n_columns])
    axes[0].set_yticks(range(len(names)), names)


def outline_row(ax: Any, matrix: Array, row: int) -> None:
    """Draw a frame around one row of a matrix that `draw_matrix` has drawn."""
    corner = (-0.5, row - 0.5)
    ax.add_patch(Rectangle(corner, matrix.shape[1], 1, fill=False, linewidth=3, clip_on=False, zorder=3))


def draw_distance_triangle(ax: Any, x_i: Array, x_j: Array) -> None:
    """Draw two points as vectors from the origin, and label each side of the triangle with its squared length."""
    for point, name, side in (x_i, "i", 1), (x_j, "j", -1):
        ax.annotate("", point, (0, 0), arrowprops={"arrowstyle": "-|>", "color": BLUE, "linewidth": 2.5})
        ax.annotate(rf"$\mathbf{{x}}_{name}$", point, (8, 0), textcoords="offset points", size=20)
        label = rf"squared length $b_{{{name}{name}}}$"
        position = {"ha": "right" if side > 0 else "left", "va": "center", "textcoords": "offset points"}
        ax.annotate(label, point / 2, (-14 * side, 14 * side), color=BLUE, size=17, **position)
    ax.plot(*np.transpose([x_i, x_j]), "o--", color=ORANGE, markerfacecolor="black", markeredgewidth=0)
    middle = (x_i + x_j) / 2
    ax.annotate(
        "squared distance $s_{ij}$", middle, (10, 10), textcoords="offset points", color=ORANGE, size=17
    )
    ax.plot(0, 0, "o", color="black")
    ax.annotate("the origin", (0, 0), (-10, -5), textcoords="offset points", ha="right", size=17)
    _show_only_the_drawing(ax, margin=0.12)


def draw_graph(ax: Any, points: Array, lengths: Array, names: Sequence[str], title: str) -> None:
    """Draw a small graph in the plane, and write each edge's length on it. In `lengths`, 0 means no edge."""
    for i, j in np.argwhere(np.triu(lengths)):
        ax.plot(*points[[i, j]].T, color=BLUE)
        middle = (points[i] + points[j]) / 2
        ax.text(*middle, _format_number(lengths[i, j]), color=BLUE, ha="center", va="center", bbox=WHITE_BOX)
    for point, name in zip(points, names, strict=True):
        _draw_named_point(ax, point, name)
    ax.set_title(title, pad=TITLE_PAD)
    _show_only_the_drawing(ax, margin=0.14)


def draw_midpoints(ax: Any, points: Array, names: Sequence[str], label: str, title: str) -> None:
    """Mark the point halfway between each pair of points, and write `label` in each mark."""
    for i, j in combinations(range(len(points)), 2):
        ax.plot(*points[[i, j]].T, color=GREY)
        _draw_named_point(ax, (points[i] + points[j]) / 2, label, ORANGE)
    for point, name in zip(points, names, strict=True):
        _draw_named_point(ax, point, name)
    ax.set_title(title, pad=TITLE_PAD)
    _show_only_the_drawing(ax, margin=0.14)


def draw_edges_on_axis(ax: Any, y: Array, W: Array, names: Sequence[str]) -> None:
    """Put the points on a line at the coordinates y. Draw each edge of W as an arc, with its squared length."""
    ax.axhline(0, color=GREY, zorder=0)
    for number, (i, j) in enumerate(np.argwhere(np.triu(W))):
        middle, length = (y[i] + y[j]) / 2, abs(y[i] - y[j])
        side = 1 if number % 2 == 0 else -1  # Arcs take turns above and below, so that fewer of them cross.
        height = 0.35 + 0.2 * length
        start, end = (0, 180) if side > 0 else (180, 360)
        ax.add_patch(Arc((middle, 0), length, 2 * height, theta1=start, theta2=end, color=BLUE, linewidth=2))
        label = _format_number(length**2)
        ax.text(middle, side * height, label, color=BLUE, ha="center", va="center", size=16, bbox=WHITE_BOX)
    for coordinate, name in zip(y, names, strict=True):
        _draw_named_point(ax, np.array([coordinate, 0]), name)
    ax.set(xlim=(y.min() - 0.4, y.max() + 0.4), ylim=(-1.5, 1.5), yticks=[], xlabel="coordinate y")
    ax.set_xticks(np.sort(y))
    ax.spines["left"].set_visible(False)


def draw_plane(ax: Any, points: Array, height: float) -> None:
    """Draw a horizontal plane at this height on 3-D axes, wide enough to lie under all the points."""
    first, second = np.meshgrid(*np.transpose([points.min(axis=0), points.max(axis=0)])[:2])
    ax.plot_surface(first, second, np.full((2, 2), height), color=GREY, alpha=0.35, shade=False)
    ax.view_init(elev=12, azim=-60)
    ax.set(xticks=[], yticks=[], zticks=[])
    ax.xaxis.labelpad = ax.yaxis.labelpad = ax.zaxis.labelpad = -10
    ax.set_box_aspect((1.4, 1.4, 1), zoom=1.25)


def draw_new_point(ax: Any, new_point: Array, points: Array, similarities: Array) -> None:
    """Draw a new point as a star, with a line to each fitted point. A higher similarity gives a darker line."""
    for point, similarity in zip(points, similarities / similarities.max(), strict=True):
        ax.plot(
            *np.transpose([new_point, point]), color="black", linewidth=1, alpha=0.5 * similarity, zorder=1
        )
    ax.plot(*new_point, "*", color=COLORS[4], markeredgecolor="black", markersize=22, zorder=4)


def name_cities(
    ax: Any, positions: Mapping[str, Array], on_left: Sequence[str], on_right: Sequence[str]
) -> None:
    """Write the names of some cities to the left of their positions, and the names of others to the right."""
    for cities, shift, alignment in (on_left, -6, "right"), (on_right, 6, "left"):
        for city in cities:
            ax.annotate(city, positions[city], (shift, -5), textcoords="offset points", ha=alignment, size=13)


def _draw_named_point(ax: Any, point: Array, name: str, color: str = "black") -> None:
    circle = {"markersize": 25, "markerfacecolor": "white", "markeredgewidth": 2, "clip_on": False}
    ax.plot(*point, "o", color=color, zorder=4, **circle)
    ax.text(*point, name, color=color, ha="center", va="center_baseline", size=15, zorder=5)


def _show_only_the_drawing(ax: Any, margin: float) -> None:
    """Hide the axes, whose coordinates mean nothing in a sketch, and give both directions the same scale."""
    ax.margins(margin)
    ax.set_aspect("equal", adjustable="datalim")
    ax.axis("off")
