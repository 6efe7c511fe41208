"""Drawings for the maths refresher: vectors, matrix products, contour lines and probabilities."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from ..._input import Array
from ..charts import arrows
from ..style import GREY
from ._common import BLUE, GREEN, ORANGE

PALE_BLUE, PALE_ORANGE, PALE_GREEN = "#BFDCEC", "#F7D3B8", "#B8E4D8"
ORIGIN = np.zeros(2)


def _draw_plane(ax: Any, xlim: tuple[float, float], ylim: tuple[float, float]) -> None:
    """Draw the two coordinate axes, with equal scales so that a right angle looks like one."""
    ax.axhline(0, color=GREY, linewidth=1, zorder=0)
    ax.axvline(0, color=GREY, linewidth=1, zorder=0)
    ax.set(xlim=xlim, ylim=ylim, aspect="equal", xlabel="first entry", ylabel="second entry")
    ax.locator_params(integer=True, nbins=5)


def draw_dot_product(ax: Any, a: Array, b: Array) -> None:
    """Draw two vectors, and write their dot product and the angle between them in the title."""
    arrows(ax, ORIGIN, a, ["a"], color=BLUE)
    arrows(ax, ORIGIN, b, ["b"], color=ORANGE)
    angle = np.degrees(np.arccos(a @ b / (np.linalg.norm(a) * np.linalg.norm(b))))
    ax.set_title(f"angle {angle:.0f}°,  a · b = {a @ b:g}")
    _draw_plane(ax, (-4, 4), (-0.7, 4))


def draw_projection(ax: Any, x: Array, u: Array) -> None:
    """Draw the projection of the vector `x` onto the line through the unit vector `u`, and the residual."""
    projection = (x @ u) * u
    residual = x - projection
    ax.axline(ORIGIN, u, color=GREY, linewidth=1.5, zorder=0)
    ax.plot(*np.transpose([ORIGIN, projection]), color=PALE_BLUE, linewidth=9, solid_capstyle="butt")
    ax.plot(*projection, "o", color=BLUE, markersize=10)
    ax.plot(*np.transpose([projection, x]), "--", color=ORANGE)

    along, across = -0.25 * u, 0.25 * residual / np.linalg.norm(residual)
    right_angle = projection + np.array([along, along + across, across])
    ax.plot(*right_angle.T, color="black", linewidth=1)

    arrows(ax, ORIGIN, x, ["x"])
    arrows(ax, ORIGIN, u, color=GREEN)
    offset = {"textcoords": "offset points"}
    ax.annotate("u", u, (0, -18), color=GREEN, **offset)
    ax.annotate("projection", projection, (10, -14), color=BLUE, **offset)
    ax.annotate("residual", (x + projection) / 2, (8, 4), color=ORANGE, **offset)
    _draw_plane(ax, (-1, 7), (-0.4, x[1] + 0.7))


def _draw_grid(ax: Any, matrix: Array, colors: Array, left: float = 0) -> None:
    """Draw each entry of a matrix in a square of its own colour. The grid is centred on the height 0."""
    for (row, column), value in np.ndenumerate(matrix):
        x, y = left + column, len(matrix) / 2 - row - 1
        ax.add_patch(Rectangle((x, y), 1, 1, facecolor=colors[row, column], edgecolor="grey"))
        ax.text(x + 0.5, y + 0.5, f"{value:g}".replace("-", "−"), ha="center", va="center", size=16)


def draw_matrix_product(ax: Any, A: Array, B: Array, entry: tuple[int, int], names: Sequence[str]) -> None:
    """Draw A @ B, and colour the row of A and the column of B that give one entry of the product.

    :param entry: the row and the column of that entry, counted from 0.
    :param names: the names of A, of B and of their product.
    """
    row, column = entry
    parts: list[tuple[Array, Any, str, str]] = [
        (A, np.s_[row, :], PALE_BLUE, "×"),
        (B, np.s_[:, column], PALE_ORANGE, "="),
        (A @ B, np.s_[row, column], PALE_GREEN, ""),
    ]
    left = 0.0
    for name, (matrix, highlighted, color, sign_after) in zip(names, parts, strict=True):
        n_rows, n_columns = matrix.shape
        colors = np.full(matrix.shape, "#FFFFFF")
        colors[highlighted] = color
        _draw_grid(ax, matrix, colors, left)
        ax.text(left + n_columns / 2, n_rows / 2 + 0.2, f"{name}  ({n_rows} × {n_columns})", ha="center")
        ax.text(left + n_columns + 1, 0, sign_after, ha="center", va="center", size=22)
        left += n_columns + 2
    half_height = max(len(A), len(B)) / 2
    ax.set(xlim=(-0.5, left - 1), ylim=(-half_height - 0.1, half_height + 0.8), aspect="equal")
    ax.set_axis_off()


def draw_matrix_times_vector(ax: Any, A: Array, v: Array) -> None:
    """Draw the unit vector `v`, the line through it, and the vector A v."""
    ax.axline(ORIGIN, v, color=GREY, linestyle="--", linewidth=1.5, zorder=0)
    arrows(ax, ORIGIN, A @ v, color=ORANGE)
    arrows(ax, ORIGIN, v, color=BLUE)
    # The two names go on opposite sides, so that they stay apart when the vectors coincide.
    sideways = 0.45 * np.array([-v[1], v[0]])
    if sideways @ A @ v > 0:
        sideways = -sideways
    ax.text(*(v + sideways), "v", color=BLUE, ha="center", va="center")
    ax.text(*(A @ v + 0.3 * v - sideways), "Av", color=ORANGE, ha="center", va="center")
    _draw_plane(ax, (-3, 3), (-1.6, 3))


def draw_contours(ax: Any, f: Callable[[Array, Array], Array], levels: Sequence[float]) -> None:
    """Draw the contour lines on which `f(x1, x2)` equals each of the `levels`, near the origin."""
    x1, x2 = np.meshgrid(np.linspace(-5, 5, 150), np.linspace(-3, 3, 150))
    ax.contour(x1, x2, f(x1, x2), levels, colors="grey", linewidths=1)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal", xlim=(-5, 5), ylim=(-3, 3))


def draw_constraint(ax: Any, normal: Array, best: Array, other: Array) -> None:
    """Draw a straight constraint, and the gradient of the squared length at two points on it.

    :param normal: the gradient of the constraint, which is perpendicular to its line.
    :param best: the point of the line that is closest to the origin.
    :param other: any other point of the line.
    """
    ax.axline(best, other, color=GREEN)
    for name, point in {"best point": best, "another point": other}.items():
        ax.plot(*point, "o", color="black", markersize=9, zorder=4)
        box = {"facecolor": "white", "linewidth": 0, "pad": 1}
        ax.annotate(name, point, (-8, -18), textcoords="offset points", ha="right", bbox=box)
        # The arrows are shortened by the same factor. Only their directions matter.
        arrows(ax, point, 0.45 * 2 * point, ["∇f"], color=ORANGE)
        arrows(ax, point, 0.45 * normal, color=GREEN)
        ax.annotate("∇g", point + 0.45 * normal, (-24, 5), textcoords="offset points", color=GREEN, bbox=box)
    ax.set(xlim=(-2.5, 5), ylim=(-1.2, 2.6))


def draw_two_dice(ax: Any, event: Array, possible: Array) -> None:
    """Draw the totals of two dice in a 6 x 6 grid, with a row for each value of the first die.

    :param event: a 6 x 6 mask of the outcomes that we are interested in. They are drawn in orange.
    :param possible: a 6 x 6 mask of the outcomes that are still possible. The others are drawn in grey.
    """
    faces = np.arange(1, 7)
    colors = np.where(possible, np.where(event, PALE_ORANGE, "white"), GREY)
    _draw_grid(ax, np.add.outer(faces, faces), colors)
    ax.set_xticks(faces - 0.5, faces)
    ax.set_yticks(3.5 - faces, faces)
    ax.set(xlim=(0, 6), ylim=(-3, 3), xlabel="second die", ylabel="first die")
