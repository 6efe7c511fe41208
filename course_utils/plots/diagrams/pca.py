"""Drawings for lecture 2: projections, eigenvectors, reconstructions and the SVD.

In each function, `ax` is the matplotlib axes to draw on. Points and vectors have two coordinates.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._input import Array
from ..charts import arrows, heatmap
from ..maps import scatter
from ..style import GREY
from ._common import BLUE, GREEN, ORANGE


def write_beside(ax: Any, text: str, place: Array, offset: tuple[float, float], color: str = "black") -> None:
    """Write a text near a place. The offset is in points, and the text extends away from the place."""
    ax.annotate(
        text,
        place,
        xytext=offset,
        textcoords="offset points",
        color=color,
        size=15,
        ha=["right", "center", "left"][int(np.sign(offset[0])) + 1],
        va=["top", "center", "bottom"][int(np.sign(offset[1])) + 1],
        annotation_clip=False,
    )


def draw_segment(ax: Any, start: Array, end: Array, color: str, **style: Any) -> None:
    """Draw a straight line between two points. `style` is passed on to `ax.plot`."""
    ax.plot(*np.transpose([start, end]), color=color, **style)


def _draw_right_angle(ax: Any, corner: Array, first: Array, second: Array, size: float = 0.25) -> None:
    """Mark the right angle between the lines from `corner` to the points `first` and `second`."""
    a, b = (size * (end - corner) / np.linalg.norm(end - corner) for end in (first, second))
    ax.plot(*(corner + np.array([a, a + b, b])).T, color="black", linewidth=1)


def draw_projection(ax: Any, point: Array, u: Array) -> None:
    """Draw a centred point, its projection onto the axis along the unit vector u, and its residual."""
    origin, projection = np.zeros(2), (point @ u) * u
    ax.axline(origin, u, color=GREY, zorder=0)
    draw_segment(ax, origin, projection, ORANGE, linewidth=7, alpha=0.6, solid_capstyle="butt")
    draw_segment(ax, projection, point, GREEN, linestyle="--", linewidth=3)
    _draw_right_angle(ax, projection, origin, point)
    arrows(ax, origin, u)
    for place, color in (origin, "black"), (point, BLUE), (projection, ORANGE):
        ax.plot(*place, "o", color=color, markersize=10)

    write_beside(ax, "mean", origin, (-10, 4))
    write_beside(ax, r"$\mathbf{u}$", 0.7 * u, (-3, 9))
    write_beside(ax, r"point $\mathbf{x}$", point, (-10, 0), BLUE)
    write_beside(ax, "projection", projection, (12, -2), ORANGE)
    write_beside(ax, "score $y$ (this length)", projection / 2, (8, -6), ORANGE)
    write_beside(ax, "residual", (point + projection) / 2, (6, 6), GREEN)
    write_beside(ax, "axis", 1.55 * projection, (8, -4), "grey")
    ax.set(aspect="equal", xlabel="feature 1, centred", ylabel="feature 2, centred")


def draw_pythagoras(ax: Any, point: Array, u: Array) -> None:
    """Draw the triangle of the mean, a centred point and its projection, with each side's squared length."""
    origin, projection = np.zeros(2), (point @ u) * u
    ax.fill(*np.transpose([origin, projection, point]), color=GREY, alpha=0.2)
    sides = [
        ("distance from the mean", origin, point, BLUE, (-8, 4)),
        ("score", origin, projection, ORANGE, (8, -6)),
        ("length of the residual", projection, point, GREEN, (6, 8)),
    ]
    for name, start, end, color, offset in sides:
        draw_segment(ax, start, end, color, linewidth=4)
        squared_length = ((end - start) ** 2).sum()
        write_beside(ax, f"({name})² = {squared_length:.3g}", (start + end) / 2, offset, color)
    _draw_right_angle(ax, projection, origin, point)
    ax.plot(*np.transpose([origin, projection, point]), "o", color="black")
    write_beside(ax, "mean", origin, (-10, 4))
    write_beside(ax, "point", point, (-10, 0))
    write_beside(ax, "projection", projection, (12, -2))
    ax.set(aspect="equal", xlabel="feature 1, centred", ylabel="feature 2, centred")


def draw_axis(ax: Any, points: Array, u: Array, **settings: Any) -> None:
    """Draw centred points, the axis along the unit vector u, and the residual of each point.

    `settings` are passed on to `plots.scatter`.
    """
    projections = np.outer(points @ u, u)
    are_few = len(points) <= 20
    # One line with gaps in it is much quicker to draw than many separate lines.
    gaps = np.full(points.shape, np.nan)
    residuals = np.stack([points, projections, gaps], axis=1).reshape(-1, 2)
    ax.plot(*residuals.T, color=GREEN, linewidth=2 if are_few else 0.6, linestyle="--" if are_few else "-")
    ax.axline((0, 0), u, color=ORANGE)
    if are_few:
        ax.plot(*projections.T, "o", color=ORANGE, markerfacecolor="white", markersize=8)
    scatter(ax, points, aspect="equal", **settings)


def draw_matrix_times_vector(ax: Any, C: Array, u: Array, best_axis: Array) -> None:
    """Draw the unit vector u and the product Cu, with the best axis as a dotted line."""
    ax.axline((0, 0), best_axis, color="grey", linestyle=":", zorder=0)
    arrows(ax, [0, 0], C @ u, color=BLUE)
    arrows(ax, [0, 0], u)
    write_beside(ax, r"$\mathbf{u}$", u, (-4, 4) if u[1] > u[0] else (4, -4))
    write_beside(ax, r"$C\mathbf{u}$", C @ u, (0, 8) if u[1] > 0 else (0, -10), BLUE)
    ax.set(aspect="equal", xlabel="feature 1", ylabel="feature 2")


def draw_small_rotation(ax: Any, u: Array, w: Array, epsilon: float) -> None:
    """Draw the perpendicular unit vectors u and w, and the vector u after a small step towards w."""
    angles = np.linspace(-0.1, np.pi / 2 + 0.1)
    circle = np.outer(np.cos(angles), u) + np.outer(np.sin(angles), w)
    ax.plot(*circle.T, color=GREY, linestyle=":")
    arrows(ax, [0, 0], [u, w])
    arrows(ax, [0, 0], u + epsilon * w, color=ORANGE)
    draw_segment(ax, u, u + epsilon * w, GREEN, linewidth=4)
    _draw_right_angle(ax, np.zeros(2), u, w, size=0.08)
    write_beside(ax, r"$\mathbf{u}$", 0.6 * u, (4, -6))
    write_beside(ax, r"$\mathbf{w}$", 0.6 * w, (-8, 0))
    write_beside(ax, r"$\mathbf{u} + \varepsilon\mathbf{w}$", 0.7 * (u + epsilon * w), (-4, 4), ORANGE)
    write_beside(ax, r"a small step $\varepsilon\mathbf{w}$", u + epsilon * w / 2, (10, 0), GREEN)
    write_beside(ax, "vectors of length 1", circle[len(circle) // 2], (6, 6), "grey")
    ax.set(aspect="equal", xlabel="feature 1", ylabel="feature 2")


def draw_reconstruction(ax: Any, point: Array, mean: Array, components: Array) -> None:
    """Draw the path from the mean to a point, first along PC1 and then along PC2.

    :param components: the two components, as rows.
    """
    first_step = ((point - mean) @ components[0]) * components[0]
    reconstruction = mean + first_step
    ax.axline(mean, mean + components[0], color=GREY, zorder=0)
    arrows(ax, mean, first_step, color=ORANGE)
    arrows(ax, reconstruction, point - reconstruction, color=GREEN)
    for place, color in (mean, "black"), (reconstruction, ORANGE), (point, BLUE):
        ax.plot(*place, "o", color=color, markersize=9)

    write_beside(ax, "mean", mean, (-10, 4))
    write_beside(ax, r"kept: $y_1 \mathbf{v}_1$", mean + first_step / 2, (6, -6), ORANGE)
    write_beside(ax, r"dropped: $y_2 \mathbf{v}_2$", (reconstruction + point) / 2, (8, 6), GREEN)
    write_beside(ax, r"reconstruction $\hat{\mathbf{x}}$", reconstruction, (12, -2), ORANGE)
    write_beside(ax, r"point $\mathbf{x}$", point, (-10, 0), BLUE)
    ax.set(aspect="equal")


def draw_matrix_equation(axes: Any, matrices: Mapping[str, pd.DataFrame], signs: str) -> None:
    """Draw small matrices with their numbers, and with a sign such as = or + between each pair.

    :param axes: a row of panels. The matrices use every second panel, and the signs use those between.
    :param matrices: a dictionary from each matrix's title to its entries.
    :param signs: one character for each gap between two matrices.
    """
    for ax, (title, matrix) in zip(axes[::2], matrices.items(), strict=True):
        heatmap(ax, matrix.round(2) + 0, key=None, number="{:.3g}", title=title)  # adding 0 turns -0 into 0
        largest = 2 * abs(matrix.to_numpy()).max()  # pale colours keep the numbers easy to read
        ax.images[0].set(cmap="RdBu", clim=(-largest, largest))
        ax.set_xticks(range(matrix.shape[1]), matrix.columns, rotation=0, ha="center")
        ax.set_box_aspect(0.27 * len(matrix))
        for text in ax.texts:
            text.set(size=15, color="black")
    for ax, sign in zip(axes[1::2], signs, strict=True):
        ax.text(0.5, 0.5, sign, size=30, ha="center", va="center")
        ax.axis("off")


def draw_image_rows(ax: Any, rows: Mapping[str, Array]) -> None:
    """Draw rows of digits as one picture. `rows` maps the name of each row to its images of 784 pixels."""
    picture = np.block([list(images.reshape(-1, 28, 28)) for images in rows.values()])
    ax.imshow(picture, cmap="gray_r", vmin=0, vmax=1)
    ax.set_yticks(14 + 28 * np.arange(len(rows)), rows)
    ax.set_xticks([])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
