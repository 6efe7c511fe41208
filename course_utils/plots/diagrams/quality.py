"""Drawings for lecture 6: what the quality measures count, the eigengap, resampling, and hubs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Circle

from ..._input import Array
from ..style import GREY
from ._common import BLUE, DARK_GREY, GREEN, ORANGE, write_near

PALE_BLUE = "#DDEDF7"


def _draw_named_point(ax: Any, position: Any, name: str, color: str, size: float = 26) -> None:
    """Draw a disc with a name inside it."""
    ax.plot(*position, "o", color=color, markersize=size, zorder=3, clip_on=False)
    text_color = "black" if color == GREY else "white"
    ax.text(*position, name, color=text_color, ha="center", va="center_baseline", zorder=4)


def draw_neighborhoods(axes: Any, X: Array, Y: Array, names: Sequence[str], point: int, k: int) -> None:
    """Shade one point's k nearest neighbours in the data and in the embedding, and say what became of each.

    :param axes: two axes, one for the data and one for the embedding.
    :param X: the data, N x 2.
    :param Y: the embedding, N x 1.
    :param names: a letter for each point.
    :param point: the row number of the point whose neighbours are shown.
    :param k: the number of neighbours.
    """
    on_line = np.column_stack([Y, np.zeros(len(Y))])
    distances = [np.linalg.norm(points - points[point], axis=1) for points in (X, on_line)]
    in_data, in_embedding = (set(np.argsort(row)[1 : k + 1]) for row in distances)
    # The edge of the shaded area lies halfway between the last neighbour and the next point.
    data_radius, line_radius = (np.sort(row)[k : k + 2].mean() for row in distances)

    roles = dict.fromkeys(in_data & in_embedding, ("kept", BLUE))
    roles |= dict.fromkeys(in_data - in_embedding, ("lost", GREEN))
    roles |= dict.fromkeys(in_embedding - in_data, ("intruder", ORANGE))
    roles[point] = ("", "black")
    for ax, points in zip(axes, (X, on_line), strict=True):
        for row, position in enumerate(points):
            role, color = roles.get(row, ("", GREY))
            _draw_named_point(ax, position, names[row], color)
            write_near(ax, role, position, (0, 24), color=color)

    data_ax, line_ax = axes
    x_limits = X[:, 0].min() - 4, X[:, 0].max() + 1.5
    data_ax.add_patch(Circle(X[point], data_radius, color=PALE_BLUE))
    data_ax.set(xlim=x_limits, ylim=(X[:, 1].min() - 1.5, X[:, 1].max() + 2), aspect="equal")
    data_ax.set(title="The data", xlabel="feature 1", ylabel="feature 2")
    line_ax.fill_between(Y[point, 0] + np.array([-1, 1]) * line_radius, -0.5, 0.5, color=PALE_BLUE)
    line_ax.axhline(0, color=DARK_GREY, linewidth=1)
    line_ax.set(title="The embedding", xlabel="position on the line", ylim=(-1, 1), yticks=[], xticks=Y[:, 0])
    line_ax.spines["left"].set_visible(False)


def draw_rank_penalties(ax: Any, by_rank: Array, in_embedding: Array, names: Sequence[str]) -> None:
    """Draw a row for each point, with the others in order of distance, and the penalty for each intruder.

    :param by_rank: N x (N - 1). Row i lists all the other points, from the nearest to the farthest in the data.
    :param in_embedding: N x k. Row i lists the nearest neighbours of point i in the embedding.
    :param names: a letter for each point.
    """
    N, k = in_embedding.shape
    ax.axvspan(0.5, k + 0.5, color=PALE_BLUE)
    for row, others in enumerate(by_rank):
        for rank, other in enumerate(others, start=1):
            if other not in in_embedding[row]:
                ax.text(rank, row, names[other], color=DARK_GREY, ha="center", va="center_baseline")
            elif rank <= k:
                _draw_named_point(ax, (rank, row), names[other], BLUE)
            else:
                _draw_named_point(ax, (rank, row), names[other], ORANGE)
                write_near(ax, f"penalty {rank - k}", (rank, row), (54, 0), color=ORANGE)
    ax.set_yticks(range(N), [f"seen from {name}" for name in names])
    ax.set(xticks=range(1, N), xlim=(0.5, N - 0.3), ylim=(N - 0.4, -0.6))
    ax.set_xlabel("rank in the data (1 is the nearest)")


def draw_two_rankings(ax: Any, in_data: Array, in_embedding: Array, pair_names: Sequence[str]) -> None:
    """Sort the pairs by distance in the data and in the embedding, and join each pair's two positions.

    :param in_data: the distance of each pair in the data.
    :param in_embedding: the distance of each pair in the embedding.
    :param pair_names: a name for each pair, such as "AB".
    """
    top, bottom = (np.argsort(np.argsort(distances)) + 1 for distances in (in_data, in_embedding))
    for name, top_rank, bottom_rank in zip(pair_names, top, bottom, strict=True):
        ax.plot([top_rank, bottom_rank], [1, 0], color=DARK_GREY, linewidth=1.5)
        _draw_named_point(ax, (top_rank, 1), name, BLUE, size=32)
        _draw_named_point(ax, (bottom_rank, 0), name, BLUE, size=32)
    ax.set_yticks([1, 0], ["in the data", "in the embedding"])
    ax.set(xticks=sorted(top), ylim=(-0.3, 1.3), xlabel="rank of the pair's distance (1 is the shortest)")


def draw_eigengap(ax: Any, eigenvalues: Sequence[float], title: str) -> None:
    """Draw the smallest eigenvalues of LLE's matrix M, and mark the eigengap of a 2-D embedding.

    :param eigenvalues: at least four eigenvalues in increasing order, beginning with the 0.
    :param title: the title of the panel.
    """
    numbers = range(len(eigenvalues))
    last_used, first_unused = eigenvalues[2:4]
    ax.bar(numbers, eigenvalues, color=[BLUE if number in (1, 2) else GREY for number in numbers], width=0.7)
    ax.bar(2, first_unused - last_used, bottom=last_used, width=0.7, fill=False, hatch="//", edgecolor=ORANGE)
    ax.text(1.55, (last_used + first_unused) / 2, "eigengap", color=ORANGE, ha="right", va="bottom")
    ax.set_xticks(numbers, [rf"$\lambda_{number}$" for number in numbers])
    ax.set(title=title, xlabel="eigenvalues of M (blue: used in the map)", ylabel="cost")


def draw_samples(ax: Any, samples: Mapping[str, Array]) -> None:
    """Draw each sample as a row of numbered people. The people of the first sample are blue in every row.

    :param samples: a dictionary from the name of each sample to the numbers of the people in it.
    """
    first_sample = next(iter(samples.values()))
    for row, people in enumerate(samples.values()):
        for column, person in enumerate(people):
            _draw_named_point(ax, (column, row), str(person), BLUE if person in first_sample else ORANGE, 32)
    ax.set_yticks(range(len(samples)), list(samples))
    ax.set(xticks=[], ylim=(len(samples) - 0.5, -0.5), xlabel="each disc is one person")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


def draw_in_degrees(ax: Any, points: Array, neighbors: Array, names: Sequence[str], title: str) -> None:
    """Draw a small kNN graph, and write beside each point how many directed edges arrive at it.

    :param points: the coordinates, N x 2.
    :param neighbors: N x K. Row i lists the neighbours that point i chose.
    :param names: a letter for each point.
    :param title: the title of the panel.
    """
    edge_style = {"arrowstyle": "-|>", "color": DARK_GREY, "linewidth": 2, "shrinkA": 13, "shrinkB": 13}
    in_degrees = np.bincount(neighbors.ravel(), minlength=len(points))
    for row, position in enumerate(points):
        for neighbor in neighbors[row]:
            ax.annotate("", points[neighbor], position, arrowprops=edge_style)
        color = ORANGE if in_degrees[row] > 2 * neighbors.shape[1] else BLUE
        _draw_named_point(ax, position, names[row], color)
        write_near(ax, str(in_degrees[row]), position, (-19, 16), color=color)
    ax.set_aspect("equal", adjustable="datalim")
    ax.update_datalim([points.min(axis=0) - 1, points.max(axis=0) + 1.5])  # room for the discs and numbers
    ax.autoscale_view()
    ax.set(title=title, xlabel="feature 1", ylabel="feature 2")
