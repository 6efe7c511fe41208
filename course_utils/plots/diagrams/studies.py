"""Drawings for the studies of cells and of words. Each function returns the axes that it drew on."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.patches import Circle

from ..._input import Array
from ..charts import arrows
from ..maps import draw_map
from ..style import COLORS, GREY, MARKERS
from ._common import BLUE, ORANGE

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))  # Turning by this angle spreads points evenly over a disc.


def draw_molecules(ax: Any, genes: Array, is_present: Array, title: str) -> Any:
    """Draw a cell with a symbol for each RNA molecule, and write the count of each gene beside it.

    :param genes: the number of the gene that each molecule was copied from, starting at 0.
    :param is_present: whether each molecule is counted. The others are drawn as faint outlines.
    """
    numbers = np.arange(len(genes))
    radii = 0.88 * np.sqrt((numbers + 0.5) / len(genes))
    positions = radii[:, None] * np.c_[np.cos(GOLDEN_ANGLE * numbers), np.sin(GOLDEN_ANGLE * numbers)]
    ax.add_patch(Circle((0, 0), 1, facecolor="#F7F7F7", edgecolor="#777777", linewidth=2))
    for gene in np.unique(genes):
        present, absent = positions[(genes == gene) & is_present], positions[(genes == gene) & ~is_present]
        ax.plot(*present.T, MARKERS[gene], color=COLORS[gene], markersize=11)
        ax.plot(*absent.T, MARKERS[gene], color="#D5D5D5", markerfacecolor="none", markersize=11)
        ax.text(1.12, 0.4 - 0.4 * gene, f"gene {gene + 1}: {len(present)}", color=COLORS[gene], va="center")
    ax.set(xlim=(-1.05, 2.3), ylim=(-1.05, 1.05), aspect="equal", title=title)
    ax.set_axis_off()
    return ax


def draw_gene(ax: Any, Y: Array, values: Array, title: str) -> Any:
    """Draw a map of cells in which a cell is grey if it has none of a gene, and darker red the more it has."""
    draw_map(ax, Y[:1], size=0.1, title=title)  # This sets up the axes of a map.
    ax.plot(*Y[values == 0].T, "o", color="#D5D5D5", markersize=4, zorder=1)
    detected = np.argsort(values)[np.count_nonzero(values == 0) :]  # The largest values are drawn on top.
    ax.scatter(*Y[detected].T, c=values[detected], s=12, cmap="YlOrRd", vmin=0, vmax=3, zorder=2)
    return ax


def draw_some_groups(ax: Any, Y: Array, labels: Array, groups: Sequence[str], **settings: Any) -> Any:
    """Draw a map in which only the given groups have a colour. The settings are those of `draw_map`."""
    is_chosen = np.isin(labels, groups)
    ax.plot(*Y[~is_chosen].T, "o", color="#DDDDDD", markersize=3)
    return draw_map(ax, Y[is_chosen], labels[is_chosen], size=5, **settings)


def draw_directions(ax: Any, rows: Array, names: Sequence[str]) -> Any:
    """Draw each row of two counts as a vector from the origin, with its name at the tip."""
    for row, name, color in zip(rows, names, COLORS, strict=False):
        arrows(ax, [0, 0], [row], color=color)
        ax.annotate(name, row, xytext=(-12, 8), textcoords="offset points", color=color)
    ax.set_aspect("equal")
    return ax


def draw_distances(ax: Any, rows: Array, names: Sequence[str]) -> Any:
    """Draw a few named points, and write the distance on the line between each pair."""
    for start, end in combinations(rows, 2):
        ax.plot(*np.transpose([start, end]), color=GREY)
        background = {"facecolor": "white", "linewidth": 0, "pad": 2}
        distance = f"{np.linalg.norm(end - start):.1f}"
        ax.text(*(start + end) / 2, distance, ha="center", va="center", bbox=background)
    shortest = np.linalg.norm(rows, axis=1).argmin()
    for number, (row, name) in enumerate(zip(rows, names, strict=True)):
        color = ORANGE if number == shortest else BLUE
        ax.plot(*row, "o", color=color, markersize=12)
        offset = (0, -22) if number == shortest else (10, 6)
        ax.annotate(name, row, xytext=offset, textcoords="offset points", color=color)
    ax.set_aspect("equal")
    return ax


def draw_random_direction(ax: Any, v: Array, signs: Array) -> Any:
    """Draw the vector v, the line in the direction of `signs`, and the projection of v onto that line."""
    direction = signs / np.linalg.norm(signs)
    projection = (v @ direction) * direction
    reach = 1.2 * np.linalg.norm(v)
    ax.plot(*np.outer([-reach, reach], direction).T, color=GREY, zorder=0)
    ax.plot(*np.transpose([v, projection]), ":", color="black")
    ax.plot(*np.transpose([[0, 0], projection]), color=ORANGE, linewidth=7, solid_capstyle="butt")
    arrows(ax, [0, 0], [v], ["v"], color=BLUE)
    ax.set(xlabel="feature 1", ylabel="feature 2", aspect="equal", xlim=(-2.5, 5.5), ylim=(-1.5, 5))
    ax.set_title(f"r = ({signs[0]}, {signs[1]}) gives r · v = {signs @ v}".replace("-", "−"))
    return ax
