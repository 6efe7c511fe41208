"""Pictures of points. Further keywords (`title`, `xlabel`, ...) go to `ax.set`."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.transforms import Bbox

from .._input import Array, Table, check_same_order, check_same_rows
from .labels import names, shorten
from .style import COLORS, GREY, MARKERS, plain

LEFT_OVER = "(others)"


def scatter(
    ax: Any,
    Y: Table,
    labels: Table = None,
    *,
    key: str | None = "",
    size: float | None = None,
    **settings: Any,
) -> Any:
    """Points in 2-D or 3-D. Labels may be groups (colour and marker), amounts (colour) or names.

    `key` is the title of the legend or colour bar; `None` leaves it out.
    """
    check_same_order("labels", labels, Y)
    Y = np.asarray(Y, dtype=float)
    size = size or float(np.clip(170 / np.sqrt(len(Y) + 400), 2.5, 8))
    if labels is not None:
        check_same_rows("labels", labels, len(Y))
        labels = pd.Series(labels).reset_index(drop=True)
    if labels is None:
        ax.plot(*Y.T, "o", color=COLORS[0], markersize=size, markeredgewidth=0, alpha=0.85)
    elif are_groups(labels):
        _groups(ax, Y, labels, key, size)
    elif labels.dtype.kind in "fiu":
        dots = ax.scatter(*Y.T, c=labels.astype(float), s=size**2, linewidths=0, zorder=2, plotnonfinite=True)
        dots.set_cmap(dots.get_cmap().with_extremes(bad=GREY))
        if key is not None:
            ax.figure.colorbar(dots, ax=ax, label=plain(key), shrink=0.85)
    else:
        scatter(ax, Y, size=size)
        names(ax, Y, labels)
    ax.set(**settings)
    return ax


def in_order(groups: Iterable[Any], are_numbers: bool) -> list[Any]:
    """As a legend lists them: "week 2" comes before "week 10"."""
    if are_numbers:
        return sorted(groups, key=float)
    return sorted(groups, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(name)))


def are_groups(labels: Table) -> bool:
    """Numbers are groups if there are few of them; text is, unless it is mostly distinct names."""
    labels = pd.Series(labels)
    return 0 < labels.nunique() <= max(len(COLORS), 0 if labels.dtype.kind in "fiu" else len(labels) // 2)


def _groups(ax: Any, Y: Array, labels: "pd.Series[Any]", key: str | None, size: float) -> None:
    common = labels.dropna().astype(object).value_counts().index[: len(COLORS)]
    numeric = labels.dtype.kind in "fiu"
    handles, texts = [], []
    for group, color, marker in zip(in_order(common, numeric), COLORS, MARKERS, strict=False):
        rows = labels.isin([group]).to_numpy()
        handles += ax.plot(*Y[rows].T, marker, color=color, markersize=size, markeredgewidth=0, alpha=0.85)
        texts.append(plain(shorten(str(group))))
    if (rest := ~labels.isin(common).to_numpy()).any():
        handles += ax.plot(*Y[rest].T, "o", color=GREY, markersize=size, markeredgewidth=0, zorder=1.5)
        texts.append(LEFT_OVER if labels[rest].notna().any() else "(missing)")
    if key is not None:
        beside = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "handlelength": 1, "labelspacing": 0.3}
        ax.legend(handles, texts, title=plain(key), markerscale=10 / size, **beside)


def draw_map(ax: Any, Y: Table, labels: Table = None, **settings: Any) -> Any:
    """Like `scatter`, for a map: equal scales, and no ticks, since its coordinates have no units."""
    check_same_order("labels", labels, Y)
    Y = np.asarray(Y, dtype=float)
    for number, axis in enumerate("xyz"[: Y.shape[1]], start=1):
        settings = {f"{axis}label": f"map axis {number}", f"{axis}ticks": []} | settings
    if Y.shape[1] == 1:  # a line
        Y, settings = np.c_[Y, np.zeros(len(Y))], {"yticks": []} | settings
    if ax.name == "3d":
        ax.xaxis.labelpad = ax.yaxis.labelpad = ax.zaxis.labelpad = -10
    else:
        ax.set_aspect("equal", adjustable="datalim")
    return scatter(ax, Y, labels, **settings)


def links(ax: Any, Y: Table, neighbors: Array, *, color: str = GREY, width: float = 0.6) -> Any:
    """A line from each point to each neighbour in its row of `neighbors`."""
    Y, (N, K) = np.asarray(Y, dtype=float), neighbors.shape
    i, j = np.repeat(np.arange(N), K), neighbors.ravel()
    i, j = np.divmod(np.unique(np.minimum(i, j) * len(Y) + np.maximum(i, j)), len(Y))  # each pair once
    path = np.stack([Y[i], Y[j], np.full_like(Y[i], np.nan)], axis=1).reshape(-1, Y.shape[1])
    for part in np.array_split(path.reshape(len(i), 3, -1), len(i) // 500 + 1):  # short paths draw faster
        ax.plot(
            *part.reshape(-1, Y.shape[1]).T, color=color, linewidth=width, zorder=1, solid_capstyle="butt"
        )
    return ax


def taste_map(
    ax: Any,
    result: Any,
    labels: Table,
    groups: Table = None,
    *,
    first: Any = (),
    most: int = 25,
    **settings: Any,
) -> Any:
    """An LLE result drawn as in Shaw (2004): named points, with lines to their five nearest neighbours."""
    links(ax, result.embedding, result.neighbors[:, :5], color="#D5D5D5")
    draw_map(ax, result.embedding, groups, **settings)
    ax.set_aspect("auto")  # each axis was scaled to unit length anyway, and names need the room
    ax.margins(0.1)
    names(ax, result.embedding, labels, first=first, most=most)
    return ax


def close_up(ax: Any, Y: Array, rows: Any, n_points: int = 15) -> Any:
    """Zoom a finished map in on `rows` and the `n_points` nearest to their centre."""
    rows = np.atleast_1d(rows)
    nearest = np.argsort(((Y - Y[rows].mean(axis=0)) ** 2).sum(axis=1))[:n_points]
    shown = Y[np.r_[rows, nearest]]
    ax.dataLim = Bbox([shown.min(axis=0), shown.max(axis=0)])
    ax.margins(0.25)
    return ax


def thumbnails(ax: Any, Y: Array, X: Array, *, spacing: float = 0.09, zoom: float = 0.7) -> Any:
    """Draw MNIST digits at their places, skipping any within `spacing` (of the map's size) of another."""
    spots, shown = Y / np.ptp(Y, axis=0).max(), [0]
    for row in range(1, len(Y)):
        if abs(spots[shown] - spots[row]).max(axis=1).min() > spacing:
            shown.append(row)
    for row in shown:
        image = OffsetImage(X[row].reshape(28, 28), zoom=zoom, cmap="gray_r")
        ax.add_artist(AnnotationBbox(image, tuple(Y[row]), pad=0.02, bboxprops={"edgecolor": GREY}))
    ax.margins(0.06)
    return ax
