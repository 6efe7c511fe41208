"""Drawings for the first notebook: how an image becomes a point, and what it means to keep neighbours."""

from typing import Any

import numpy as np
from matplotlib.patches import Circle, Rectangle

from ..._input import Array
from ..style import GREY
from ._common import BLUE, ORANGE


def draw_image_as_point(image_ax: Any, list_ax: Any, image: Array, row: int) -> None:
    """Draw an image, and beside it all its pixels in one long list. One `row` of pixels is orange in both."""
    height, width = image.shape
    image_ax.imshow(image, cmap="gray_r", vmin=0, vmax=1)
    image_ax.add_patch(Rectangle((-0.5, row - 0.5), width, 1, fill=False, edgecolor=ORANGE, linewidth=2))
    image_ax.set(title=f"{height} × {width} pixels", xlabel="column", ylabel="row")

    list_ax.stairs(image.ravel(), fill=True, color="black")
    list_ax.axvspan(row * width, (row + 1) * width, color=ORANGE, alpha=0.4, linewidth=0, zorder=0)
    list_ax.set(title=f"The same image as a list of {image.size} numbers", xlim=(0, image.size))
    list_ax.set(xlabel="position in the list", ylabel="darkness of the pixel")


def draw_nearest_neighbors(ax: Any, points: Array, neighbors: Array, **settings: Any) -> None:
    """Draw points named A, B, C and so on, with a circle around A that just holds its nearest neighbours.

    :param points: two coordinates for each point.
    :param neighbors: the row numbers of the nearest neighbours of the first point.
    :param settings: arguments for `ax.set`, such as `title`.
    """
    radius = np.linalg.norm(points[neighbors] - points[0], axis=1).max()
    ax.add_patch(Circle(points[0], 1.1 * radius, color=BLUE, alpha=0.12, linewidth=0))
    ax.plot(*points.T, "o", color=GREY, markersize=9)
    ax.plot(*points[neighbors].T, "s", color=BLUE, markersize=9)
    ax.plot(*points[0], "*", color=ORANGE, markersize=18)
    for row, point in enumerate(points):
        ax.annotate(chr(ord("A") + row), point, (0, 10), textcoords="offset points", ha="center")
    ax.set(aspect="equal", **settings)
