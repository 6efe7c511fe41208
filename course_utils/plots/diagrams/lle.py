"""Drawings of the ideas behind locally linear embedding, for lecture 4. All the points are two-dimensional."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._input import Array
from ..style import GREY
from ._common import BLUE, DARK_GREY, ORANGE, write_near


def _arrow(ax: Any, start: Array, end: Array, color: str) -> None:
    """Draw an arrow that stops just short of the dots at its two ends."""
    style = {"arrowstyle": "-|>", "color": color, "linewidth": 2, "shrinkA": 8, "shrinkB": 8}
    ax.annotate("", end, xytext=start, arrowprops=style | {"mutation_scale": 20})


def _named_points(ax: Any, points: Array, names: Sequence[str], color: str = BLUE) -> None:
    """Draw the points, and write each name on the side that faces away from the centre of all the points."""
    ax.plot(*points.T, "o", color=color, markersize=11, zorder=3)
    outwards = points - points.mean(axis=0)
    for name, point, (x, y) in zip(names, points, outwards, strict=True):
        angle = np.arctan2(y, x)
        write_near(ax, name, point, (18 * np.cos(angle), 18 * np.sin(angle)), fontsize=16)


def _feature_axes(ax: Any, margin: float = 0.13) -> None:
    """Name the axes as features, and give them equal scales so that angles look right."""
    ax.set(xlabel="feature 1", ylabel="feature 2")
    ax.set_aspect("equal", adjustable="datalim")
    # With equal scales, matplotlib may shrink `ax.margins`, so the room for the texts is added to the data limits.
    ax.update_datalim(ax.dataLim.expanded(1 + 2 * margin, 1 + 2 * margin).get_points())


def draw_flat_patch(whole: Any, close_up: Any, curve: Array, in_patch: Array) -> None:
    """Draw a curve on the axes `whole`, and an enlarged patch of it on the axes `close_up`.

    :param curve: the points, in their order along the curve.
    :param in_patch: a boolean for each point, which is True if the point belongs to the patch.
    """
    patch = curve[in_patch]
    whole.plot(*curve.T, "o", color=GREY, markersize=4)
    whole.plot(*patch.T, "o", color=ORANGE, markersize=6)
    whole.plot(*patch.mean(axis=0), "o", color="black", markersize=36, fillstyle="none")
    write_near(whole, "one patch", patch.mean(axis=0), (-64, 28))
    whole.set_title("The whole roll is curved")

    close_up.axline(patch[0], patch[-1], color=DARK_GREY, linewidth=1.2, label="a straight line")
    close_up.plot(*patch.T, "o", color=ORANGE, markersize=11, label="the patch")
    close_up.legend(loc="upper right")
    close_up.set_title("The enlarged patch is nearly straight")
    for ax in whole, close_up:
        _feature_axes(ax, 0.05)
        ax.set(ylabel="feature 3", xticks=[], yticks=[])


def draw_three_steps(
    axes: Any, points: Array, embedding: Array, row: int, neighbors: Array, weights: Array
) -> None:
    """Follow one point through the three steps of LLE, on three axes.

    :param embedding: the N x 1 embedding of the points.
    :param row: the row number of the point to follow.
    :param neighbors: the row numbers of its neighbours.
    :param weights: its weight for each of those neighbours.
    """
    on_a_line = np.column_stack([embedding, np.zeros(len(embedding))])
    titles = [
        "1. Find the neighbours",
        "2. Find the weights",
        "3. Place the points so that\nthe same weights work",
    ]
    for ax, positions, title in zip(axes, [points, points, on_a_line], titles, strict=True):
        ax.plot(*positions.T, "o", color=GREY, markersize=9)
        ax.plot(*positions[neighbors].T, "s", color=BLUE, markersize=11, zorder=3)
        ax.plot(*positions[row], "o", color="black", markersize=12, zorder=3)
        ax.set(title=title, xticks=[], yticks=[])
        _feature_axes(ax, 0.03)
    axes[2].set(xlabel="map axis 1", ylabel="")
    axes[2].spines["left"].set_visible(False)

    write_near(axes[0], "a point", points[row], (0, 22))
    for neighbor, weight in zip(neighbors, weights, strict=True):
        _arrow(axes[0], points[row], points[neighbor], DARK_GREY)
        for ax, positions in (axes[1], points), (axes[2], on_a_line):
            ax.plot(*positions[[row, neighbor]].T, color=BLUE, linewidth=8 * abs(weight))
            write_near(ax, f"{weight:.1f}", positions[neighbor], (0, 22), color=BLUE, fontsize=16)


def draw_knn_graph(ax: Any, points: Array, neighbors: Array, names: Sequence[str] | None = None) -> None:
    """Draw a directed edge from each point to each of its neighbours. An edge that goes only one way is orange.

    :param neighbors: an N x K array, in which row i holds the row numbers of the neighbours of point i.
    :param names: a name for each point.
    """
    for i, its_neighbors in enumerate(neighbors):
        for j in its_neighbors:
            _arrow(ax, points[i], points[j], DARK_GREY if i in neighbors[j] else ORANGE)
    _named_points(ax, points, [""] * len(points) if names is None else names)
    _feature_axes(ax)


def draw_closed_groups(ax: Any, points: Array, neighbors: Array, groups: Array) -> None:
    """Draw the kNN graph, with a shaded box behind each closed group.

    :param groups: the number of each point's closed group, or -1 for a point that is in no group.
    """
    draw_knn_graph(ax, points, neighbors)
    for group in range(groups.max() + 1):
        members = points[groups == group]
        (left, bottom), (right, top) = members.min(axis=0) - 0.35, members.max(axis=0) + 0.35
        ax.fill_between([left, right], bottom, top, color=BLUE, alpha=0.12, linewidth=0)
        write_near(ax, "a closed group", np.array([(left + right) / 2, top]), (0, 12))
    for point in points[groups < 0]:
        write_near(ax, "in neither group", point, (0, 24))
    ax.set(xticks=[], yticks=[])


def draw_reconstruction(ax: Any, point: Array, neighbors: Array, weights: Array) -> None:
    """Draw a point, its neighbours, and the weighted average of the neighbours that should reconstruct the point.

    :param neighbors: the K x 2 coordinates of the neighbours.
    :param weights: the weight of each neighbour. A larger weight gets a thicker line.
    """
    reconstruction = weights @ neighbors
    for j, (neighbor, weight) in enumerate(zip(neighbors, weights, strict=True), start=1):
        ax.plot(*np.transpose([neighbor, reconstruction]), color=BLUE, alpha=0.4, linewidth=14 * abs(weight))
        side = 1 if neighbor[1] > point[1] else -1
        write_near(ax, f"$w_{j}$ = {weight:.2f}", neighbor, (0, 20 * side), color=BLUE)
    ax.plot(*np.transpose([point, reconstruction]), ":", color=ORANGE)
    ax.plot(*neighbors.T, "s", color=BLUE, markersize=11, label="its neighbours")
    ax.plot(*point, "o", color="black", markersize=19, fillstyle="none", markeredgewidth=2, label="the point")
    ax.plot(*reconstruction, "X", color=ORANGE, markersize=13, label="weighted average")
    _feature_axes(ax, 0.2)


def draw_line_of_averages(ax: Any, points: Array, names: Sequence[str], weights: Array) -> None:
    """Draw the line that weighted averages of two neighbours can reach, with a cross at one of those averages.

    :param points: three rows, which are a point and then its two neighbours.
    :param names: the names of the three points.
    :param weights: the weights of the two neighbours.
    """
    point, neighbors = points[0], points[1:]
    reconstruction = weights @ neighbors
    ax.axline(*neighbors, color=GREY, zorder=0)
    ax.plot(*np.transpose([point, reconstruction]), ":", color=ORANGE)
    ax.plot(*reconstruction, "X", color=ORANGE, markersize=13)
    ax.plot(*neighbors.T, "s", color=BLUE, markersize=11)
    ax.plot(*point, "o", color="black", markersize=11)
    for name, position in zip(names, points, strict=True):
        write_near(ax, name, position, (-17, 10), fontsize=16)
    ax.set_title(f"Reconstructing {names[0]} from {names[1]} and {names[2]}")
    _feature_axes(ax)


def draw_offsets(ax: Any, points: Array, names: Sequence[str], row: int, neighbors: Array) -> None:
    """Draw the offsets from point number `row` to the points whose row numbers are in `neighbors`."""
    _named_points(ax, points, names)
    for j, neighbor in enumerate(neighbors, start=1):
        x, y = points[neighbor] - points[row]
        _arrow(ax, points[row], points[neighbor], ORANGE)
        side = (-1) ** j  # The texts go on opposite sides, so that they do not overlap.
        middle = (points[row] + points[neighbor]) / 2
        write_near(ax, rf"$\mathbf{{z}}_{j}$ = ({x:g}, {y:g})", middle, (58 * side, -6 * side), color=ORANGE)
    _feature_axes(ax)


def draw_changed_patch(ax: Any, before: Array, after: Array, names: Sequence[str]) -> None:
    """Draw a patch as a grey polygon, and the same patch after a transformation as a blue one."""
    ax.fill(*before.T, color=GREY)
    ax.fill(*after.T, color=BLUE, alpha=0.3)
    _named_points(ax, after, names)
    ax.set(xlabel="feature 1", ylabel="feature 2", aspect="equal", anchor="S", xticks=[], yticks=[])
    ax.margins(0.22)
    ax.label_outer()


def draw_embedding_errors(ax: Any, coordinates: Array, reconstructions: Array, names: Sequence[str]) -> None:
    """Compare each point's coordinate on one map axis with its reconstruction. Each point has its own row."""
    rows = np.arange(len(coordinates))
    ax.hlines(rows, coordinates, reconstructions, color=ORANGE, linestyle=":")
    ring = {"markersize": 17, "fillstyle": "none", "markeredgewidth": 2}
    ax.plot(coordinates, rows, "o", color="black", label="coordinate", **ring)
    ax.plot(reconstructions, rows, "X", color=ORANGE, markersize=11, label="reconstruction")
    ax.set_yticks(rows, names)
    ax.set(xlabel="map axis 1", ylabel="point", ylim=(len(rows) - 0.4, -0.6))


def draw_two_distances(ax: Any, curve: Array, start: int, end: int) -> None:
    """Draw the straight distance and the geodesic distance between two points of a curve, and give their lengths.

    :param curve: the points, in their order along the curve.
    :param start: the row number of the first point.
    :param end: the row number of the second point, which is larger.
    """
    path, ends = curve[start : end + 1], curve[[start, end]]
    geodesic = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    straight = np.linalg.norm(ends[1] - ends[0])
    ax.plot(*curve.T, color=GREY, linewidth=5)
    ax.plot(*ends.T, ":", color=ORANGE, linewidth=3.5, label=f"Euclidean distance: {straight:.0f}")
    ax.plot(*path.T, color=BLUE, linewidth=3.5, label=f"geodesic distance: {geodesic:.0f}")
    ax.plot(*ends.T, "o", color="black", markersize=10)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=15)
    ax.set(xlabel="feature 1", ylabel="feature 3", aspect="equal")
