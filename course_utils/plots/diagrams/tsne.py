"""Drawings for the two lectures on t-SNE: kernels, bandwidths, the crowding problem, and the descent."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Circle

from ..._input import Array
from ..charts import arrows, curves, heatmap
from ..maps import scatter
from ..style import COLORS, GREY
from ._common import BLUE, ORANGE


def draw_named_points(ax: Any, points: Array, names: Sequence[str], **settings: Any) -> Any:
    """Draw a few points with their names. Points with one coordinate are drawn on a horizontal line."""
    if points.shape[1] == 1:
        points = np.column_stack([points, np.zeros(len(points))])
        ax.axhline(0, color=GREY, zorder=0)
        ax.spines["left"].set_visible(False)
        ax.set_yticks([])
    else:
        ax.set_aspect("equal", adjustable="datalim")
    for name, point in zip(names, points, strict=True):
        ax.annotate(name, point, (0, 8), textcoords="offset points", ha="center")
    ax.margins(0.15)
    return scatter(ax, points, size=10, **settings)


def draw_plan(axes: Any, X: Array, P: Array, Q: Array, Y: Array, names: Sequence[str]) -> Any:
    """Draw t-SNE's plan on four axes: the data X, its matrix P, the matrix Q, and the embedding Y behind Q."""
    data_ax, p_ax, q_ax, embedding_ax = axes
    draw_named_points(data_ax, X, names, title="The data  →", xlabel="feature 1", ylabel="feature 2")
    for ax, matrix, title in [(p_ax, P, "P, which is fixed"), (q_ax, Q, "Q, which changes")]:
        heatmap(ax, matrix, key=None, title=title, aspect="equal")
        ax.images[0].set_clim(0, max(P.max(), Q.max()))
        ax.set_xticks(range(len(names)), names)
        ax.set_yticks(range(len(names)), names)
    draw_named_points(embedding_ax, Y, names, title="←  An embedding", xlabel="position on the line")
    return axes


def draw_kernel_heights(ax: Any, distances: Array, names: Sequence[str], sigma: float) -> Any:
    """Draw the Gaussian kernel of bandwidth `sigma`, and mark its height at the distance of each named point."""
    grid = np.linspace(0, 1.1 * distances.max(), 200)
    curve, heights = (np.exp(-(r**2) / (2 * sigma**2)) for r in [grid, distances])
    ax.fill_between(grid, curve, color=ORANGE, alpha=0.12)
    ax.plot(grid, curve, color=ORANGE)
    ax.vlines(distances, 0, heights, color=BLUE)
    ax.plot(distances, heights, "o", color=BLUE, markersize=9, clip_on=False, zorder=3)
    for name, distance, height in zip(names, distances, heights, strict=True):
        ax.annotate(f"{name}\n{height:.2f}", (distance, height), (2, 8), textcoords="offset points")
    ax.set(xlim=(0, grid[-1]), ylim=(0, 1.25), yticks=[0, 0.5, 1], ylabel="similarity")
    return ax


def draw_bandwidths(ax: Any, X: Array, rows: Sequence[int], sigmas: Array, texts: Sequence[str]) -> Any:
    """Draw the 2-D points X, with a circle of radius 2 sigma around each of `rows`, and a text above each circle."""
    ax.plot(*X.T, "o", color=BLUE, markersize=4, markeredgewidth=0)
    for row, sigma, text in zip(rows, sigmas, texts, strict=True):
        ax.add_patch(Circle(tuple(X[row]), 2 * sigma, facecolor=(ORANGE, 0.15), edgecolor=ORANGE, lw=2))
        ax.plot(*X[row], "X", color="black", markersize=7, markeredgewidth=0)
        ax.text(X[row, 0], 0.99, text, ha="center", va="top", transform=ax.get_xaxis_transform())
    low, high = ax.dataLim.intervaly
    ax.update_datalim([(X[0, 0], high + 0.3 * (high - low))])  # This makes room for the texts.
    ax.margins(x=0.15)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set(xticks=[], yticks=[], xlabel="feature 1", ylabel="feature 2")
    return ax


def draw_ring_of_discs(ax: Any, n_discs: int, distance: float, **settings: Any) -> Any:
    """Draw a disc of diameter 1, with `n_discs` more spread evenly around it at this distance from its centre.

    Two discs overlap if their centres are less than 1 apart. In that case the ring is orange.
    """
    angles = np.linspace(0, 2 * np.pi, n_discs, endpoint=False)
    centres = distance * np.column_stack([np.cos(angles), np.sin(angles)])
    is_crowded = np.linalg.norm(centres[1] - centres[0]) < 1 - 1e-9
    color = ORANGE if is_crowded else BLUE
    ax.add_patch(Circle((0, 0), 0.5, facecolor=GREY, edgecolor="black"))
    for centre in centres:
        ax.add_patch(Circle(tuple(centre), 0.5, facecolor=(color, 0.25), edgecolor=color, linewidth=1.5))
    ax.plot(*centres.T, "o", color=color, markersize=5)
    ax.plot([0, distance], [0, 0], "o-", color="black", markersize=5)
    ax.spines[:].set_visible(False)
    ax.set(aspect="equal", xticks=[], yticks=[], xlabel=f"distance from the centre: {distance:.1f}")
    ax.set(**settings)
    return ax


def draw_heavy_tail(ax: Any, distances: Sequence[float]) -> Any:
    """Draw both kernels. An arrow leads from each distance to where the Student-t kernel has the same height."""
    r = np.linspace(0, 9, 300)
    kernels = {"Gaussian, exp(−r²)": np.exp(-(r**2)), "Student-t, 1 / (1 + r²)": 1 / (1 + r**2)}
    curves(ax, r, kernels, xlabel="distance r", ylabel="similarity (log scale)", yscale="log")
    ax.set_ylim(0.005, 1.3)
    ax.set_yticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    for distance in distances:
        similarity = np.exp(-(distance**2))
        stretched = np.sqrt(1 / similarity - 1)
        style = {"arrowstyle": "->", "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (stretched, similarity), (distance, similarity), arrowprops=style)
        ax.text(stretched + 0.1, 1.15 * similarity, f"{distance:g} becomes {stretched:.1f}")
    return ax


def draw_descent(ax: Any, curve: Array, path: Array, **settings: Any) -> Any:
    """Draw a cost curve, and the steps of a descent along it. Each row of both arrays is (position, cost)."""
    ax.plot(*curve.T, color=GREY, linewidth=4)
    ax.plot(*path.T, "o", color=ORANGE, markersize=8)
    arrows(ax, path[:-1], np.diff(path, axis=0), color=ORANGE)
    for text, point in [("start", path[0]), (f"after {len(path) - 1} steps", path[-1])]:
        ax.annotate(text, point, (0, 16), textcoords="offset points", ha="center")
    ax.margins(y=0.2)
    ax.set(**settings)
    return ax


def draw_forces(ax: Any, positions: Array, names: Sequence[str], moved: int, forces: Array) -> Any:
    """Draw points on a line, and under them an arrow for the force of each other point on the point `moved`.

    :param positions: one coordinate for each point.
    :param forces: the force of each point on the point `moved`. A positive force points to the right.
    """
    here, others = positions[moved], np.delete(np.arange(len(names)), moved)
    arrow_scale = 0.9 / abs(forces).max()
    draw_named_points(ax, positions[:, None], names, xlabel="position on the line", xticks=positions)
    for row, j in enumerate(others.tolist(), start=1):
        attracts = forces[j] * (positions[j] - here) > 0
        verb, color = ("attracts", BLUE) if attracts else ("repels", ORANGE)
        arrows(ax, [here, -row], [arrow_scale * forces[j], 0], color=color)
        text = f"{names[j]} {verb} {names[moved]}: {forces[j]:+.3f}"
        ax.text(positions.max() + 0.2, -row, text, color=color, va="center")
    ax.plot([here, here], [0, -len(others)], ":", color=GREY, zorder=0)
    ax.set(xlim=(positions.min() - 0.3, positions.max() + 1.6), ylim=(-len(others) - 0.5, 1))
    ax.set_title(f"The total force on {names[moved]} is {forces.sum():+.2f}")
    return ax


def draw_kernel_over_clusters(
    ax: Any, positions: Array, labels: Array, row: int, sigma: float, **settings: Any
) -> Any:
    """Draw clusters along one axis, and above them the Gaussian kernel of the point `row`."""
    grid = np.linspace(positions.min() - 5, positions.max() + 5, 1000)
    kernel = np.exp(-((grid - positions[row]) ** 2) / (2 * sigma**2))
    ax.fill_between(grid, kernel, facecolor="#E4E4E4", edgecolor="black")
    scatter(ax, np.column_stack([positions, np.full(len(positions), -0.15)]), labels, key=None, size=8)
    ax.set(ylim=(-0.35, 1.1), yticks=[0, 1], ylabel="similarity", **settings)
    return ax


def draw_rings(ax: Any, X: Array, labels: Array) -> Any:
    """Draw 3-D points on 3-D axes, with nearer points in front of farther ones, so that a link can be seen."""
    ax.scatter(*X.T, c=np.take(COLORS, labels), s=45, edgecolors="white", linewidths=0.4, depthshade=False)
    ax.view_init(elev=28, azim=-68)
    ax.set_box_aspect(np.ptp(X, axis=0), zoom=1.05)
    for number, axis in enumerate([ax.xaxis, ax.yaxis, ax.zaxis], start=1):
        axis.set_ticks([])
        axis.set_label_text(f"feature {number}")
        axis.labelpad = -8
    return ax
