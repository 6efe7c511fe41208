"""Drawings for lecture 12: UMAP's graph, the cost of one pair, and negative sampling.

In each function, `ax` is the matplotlib axes to draw on. Attraction is always blue, and repulsion is always orange.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, Rectangle
from numpy.typing import NDArray

from ..style import COLORS, GREY
from ._common import BLUE, GREEN, ORANGE, write_near

Array = NDArray[Any]


def _arrow(ax: Any, start: Any, end: Any, color: str, width: float = 2.5, **style: Any) -> None:
    style = {"arrowstyle": "-|>", "mutation_scale": 22, "shrinkA": 8, "shrinkB": 8} | style
    ax.annotate("", end, start, arrowprops={"color": color, "linewidth": width, **style})


def _named_point(ax: Any, point: Any, name: str) -> None:
    ax.plot(*point, "o", markersize=24, color="white", markeredgecolor="black", markeredgewidth=1.5, zorder=4)
    ax.text(*point, name, ha="center", va="center_baseline", zorder=5)


def _hide_axes(ax: Any) -> None:
    ax.set_aspect("equal")
    ax.set_axis_off()


def draw_weighted_edges(ax: Any, points: Array, W: Array) -> None:
    """Draw each edge of the symmetric graph W between its two points. A larger weight gives a thicker line."""
    edges = np.argwhere(np.triu(W) > 0)
    ax.add_collection(LineCollection(list(points[edges]), linewidths=3 * W[*edges.T], color=GREY, zorder=1))
    _hide_axes(ax)


def draw_neighborhoods(ax: Any, points: Array, centers: Sequence[int], radii: Sequence[float]) -> None:
    """Draw a circle around each of the rows `centers`, and write how many other points lie inside it."""
    ax.plot(*points.T, "o", color="grey", markersize=5)
    bottom = points[:, 1].min() - 0.2 * np.ptp(points[:, 1])  # leaves room for the counts
    for center, radius, color in zip(points[list(centers)], radii, [BLUE, GREEN], strict=True):
        inside = np.linalg.norm(points - center, axis=1) <= radius
        ax.add_patch(Circle(center, radius, facecolor=(color, 0.15), edgecolor=color, linewidth=2))
        ax.plot(*points[inside].T, "o", color=color, markersize=5)
        ax.plot(*center, "*", color="black", markersize=11)
        count = inside.sum() - 1
        text = f"{count} neighbour{'' if count == 1 else 's'}"
        ax.text(center[0], bottom, text, color=color, ha="center", va="bottom")
    ax.set_ylim(bottom=bottom)
    _hide_axes(ax)


def draw_membership_curve(ax: Any, distances: Array, sigma: float, names: Sequence[str]) -> None:
    """Draw one point's membership weight against the distance, and mark its neighbours, rho and sigma.

    :param distances: the distances to the point's neighbours, nearest first.
    :param names: a name for each neighbour.
    """
    rho = distances[0]

    def weight(distance: Any) -> Any:
        return np.exp(-np.maximum(distance - rho, 0) / sigma)

    along = np.linspace(rho, 1.25 * distances[-1], 100)
    ax.plot(along, weight(along), color=BLUE)
    for distance, name in zip(distances, names, strict=True):
        _named_point(ax, (distance, weight(distance)), name)
    spans = [
        (0, rho, "ρ: distance\nto the nearest"),
        (rho, rho + sigma, "σ: the bandwidth.\nOver this distance, the weight falls to 1/e."),
    ]
    for start, end, text in spans:
        ax.plot([end, end], [0, weight(end)], ":", color="grey", linewidth=1.5)
        _arrow(ax, (start, 0.07), (end, 0.07), "black", 1.5, arrowstyle="<->", shrinkA=0, shrinkB=0)
        write_near(ax, text, ((start + end) / 2, 0.07), (0, 8), va="bottom", fontsize=13)
    ax.set(xlim=(0, along[-1]), ylim=(0, 1.15), ylabel="weight of the edge")


def draw_directed_edges(ax: Any, points: Array, source: int, weights: Array, names: Sequence[str]) -> None:
    """Draw the directed edges from the row `source`. `weights` has an entry for each point, with 0 for no edge."""
    for point, weight, name in zip(points, weights, names, strict=True):
        _named_point(ax, point, name)
        if weight > 0:
            _arrow(ax, points[source], point, BLUE, 4 * weight, shrinkA=12, shrinkB=11, mutation_scale=14)
            x, y = point - points[source]
            sideways = np.sign(x - y) * np.array([y, -x]) / np.hypot(x, y)
            write_near(ax, f"{weight:.2f}", (points[source] + point) / 2, tuple(24 * sideways), color=BLUE)
    ax.margins(0.22)
    ax.set_aspect("equal")


def draw_two_directed_edges(ax: Any, forward: float, backward: float) -> None:
    """Draw the two directed edges between the points i and j, and the single edge that must replace them."""
    for x, name in zip([0, 3, 6, 9], "ijij", strict=True):
        _named_point(ax, (x, 0), name)
    for start, end, weight, color, y in [(0, 3, forward, BLUE, 0.8), (3, 0, backward, GREEN, -0.8)]:
        _arrow(ax, (start, 0), (end, 0), color, connectionstyle="arc3,rad=-0.3", shrinkA=14, shrinkB=14)
        ax.text(1.5, y, f"weight {weight:g}", color=color, ha="center", va="center")
    ax.text(4.5, 0, "become", ha="center", va="center")
    ax.plot([6, 9], [0, 0], color="black", linewidth=4)
    ax.text(7.5, 0.35, "weight ?", ha="center", va="center")
    ax.set(xlim=(-0.5, 9.5), ylim=(-1.1, 1.1))
    _hide_axes(ax)


def draw_union_square(ax: Any, forward: float, backward: float) -> None:
    """Draw the four cases for two independent directed edges. The area of each case is its probability."""
    cases = [
        ("both", (0, 0), forward, backward),
        ("only i → j", (0, backward), forward, 1 - backward),
        ("only j → i", (forward, 0), 1 - forward, backward),
        ("neither", (forward, backward), 1 - forward, 1 - backward),
    ]
    for name, (x, y), width, height in cases:
        color = "white" if name == "neither" else (BLUE, 0.3)
        ax.add_patch(Rectangle((x, y), width, height, facecolor=color, edgecolor="black", clip_on=False))
        ax.text(x + width / 2, y + height / 2, f"{name}\n{width * height:.2f}", ha="center", va="center")
    ax.set_xticks([forward / 2, (1 + forward) / 2], ["yes", "no"])
    ax.set_yticks([backward / 2, (1 + backward) / 2], ["yes", "no"])
    ax.set(xlabel="Does i → j exist?", ylabel="Does j → i exist?")
    ax.tick_params(length=0)


def draw_pair_cost(ax: Any, distances: Array, attraction: Array, repulsion: Array) -> None:
    """Draw the two terms of one pair's cost and their sum against the distance, and mark where the sum is lowest."""
    total = attraction + repulsion
    ax.plot(distances, attraction, "--", color=BLUE, label="cost of being far apart")
    ax.plot(distances, repulsion, "-.", color=ORANGE, label="cost of being close")
    ax.plot(distances, total, color="black", linewidth=3, label="their sum", zorder=1.5)
    best = distances[total.argmin()], total.min()
    ax.plot(*best, "o", color="black", markersize=10)
    pointer = {"arrowstyle": "-", "color": "grey"}
    write_near(ax, f"lowest at {best[0]:.2g}", best, (45, 55), arrowprops=pointer)
    ax.set(xlim=(0, distances[-1]), xlabel="distance in the embedding")


def draw_repelling_points(ax: Any, points: Array, i: int, repelling: Array) -> None:
    """Draw a line from point i to each of the rows `repelling`. The other points are grey."""
    size = 7 if len(points) < 100 else 3.5
    lines = [(points[i], points[j]) for j in repelling]
    opacity = 0.5 if len(lines) < 100 else 0.1
    ax.add_collection(LineCollection(lines, color=ORANGE, linewidths=1, alpha=opacity, zorder=1))
    ax.plot(*points.T, "o", color=GREY, markersize=size, markeredgewidth=0)
    ax.plot(*points[repelling].T, "o", color=ORANGE, markersize=size + 1, markeredgewidth=0)
    _named_point(ax, points[i], "i")
    _hide_axes(ax)


def draw_sampled_edge(ax: Any, points: Array, i: int, j: int) -> None:
    """Draw the edge between the points i and j, with two arrows that pull its ends together."""
    middle = (points[i] + points[j]) / 2
    for end, name in [(i, "i"), (j, "j")]:
        _arrow(ax, points[end], middle, BLUE, 3, shrinkA=12, shrinkB=1)
        _named_point(ax, points[end], name)


def draw_spectrum(ax: Any, places: Mapping[str, float], height: float) -> None:
    """Draw a double arrow at this height on a chart against the exaggeration, and name some places along it."""
    ends = min(places.values()), max(places.values())
    _arrow(ax, (ends[0], height), (ends[1], height), "black", 1.5, arrowstyle="<->", shrinkA=0, shrinkB=0)
    for name, place in places.items():
        write_near(ax, name, (place, height), (0, 17), fontsize=16)
    write_near(ax, "more repulsion", (ends[0], height), (0, -16), ha="left", color=ORANGE)
    write_near(ax, "more attraction", (ends[1], height), (0, -16), ha="right", color=BLUE)


def draw_scores_of_runs(ax: Any, scores: Mapping[tuple[str, str], Array]) -> None:
    """Draw a row of dots for each pair (initialisation, method), with one dot for each run."""
    methods = list(dict.fromkeys(method for _, method in scores))
    for row, ((_, method), values) in enumerate(scores.items()):
        number = methods.index(method)
        heights = row + np.linspace(-0.18, 0.18, len(values))  # so that equal scores do not hide each other
        ax.plot(values, heights, "oD"[number], color=COLORS[2 + number], markersize=8, alpha=0.85)
    ax.set_yticks(range(len(scores)), [f"{method}, {init} initialisation" for init, method in scores])
    ax.set(xlim=(0, 1.03), ylim=(len(scores) - 0.5, -0.5))
    ax.grid(axis="y", color="#E5E5E5")
