"""The project's static figures."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import plots
from .._input import Array, Table
from ..plots.point_names import shorten

MAPS_PER_ROW = 3
MAX_NAMES_WRITTEN = 25
MANY_POINTS = 5_000


def show_side_by_side(maps: Mapping[str, tuple[Array, Table]], legend_title: str | None, alt: str) -> None:
    """Show several maps in one figure. `maps` is a dictionary `{title: (Y, labels that colour the points)}`.

    Only the last map gets a legend, and it gets none if `legend_title` is None. `alt` describes the figure.
    """
    n_rows = math.ceil(len(maps) / MAPS_PER_ROW)
    axes = np.ravel(plots.panels(min(len(maps), MAPS_PER_ROW), n_rows, height=0.4 + 3.6 * n_rows))
    for number, (title, (Y, labels)) in enumerate(maps.items()):
        is_last = number == len(maps) - 1
        plots.draw_map(axes[number], Y, labels, key=legend_title if is_last else None, title=title)
    for unused_ax in axes[len(maps) :]:
        unused_ax.remove()
    plots.show(alt)


def show_colored_by_features(Y: Array, features: pd.DataFrame) -> None:
    """Show the map Y once for each of up to six features, coloured by the values of that feature."""
    axes = plots.panels(3, 2, height=6.4).ravel()
    marker_area = np.clip(6000 / len(Y), 0.5, 14)
    for ax, name in zip(axes, features, strict=False):
        dots = ax.scatter(*Y.T, c=features[name], s=marker_area, linewidths=0)
        ax.figure.colorbar(dots, ax=ax, ticks=[]).set_label("low  →  high")
        ax.set(xlabel="map axis 1", ylabel="map axis 2", xticks=[], yticks=[])
        ax.set_aspect("equal", adjustable="datalim")
        ax.set_title(shorten(name), parse_math=False)
    for unused_ax in axes[features.shape[1] :]:
        unused_ax.remove()
    plots.show("The chosen map, coloured in turn by each of up to six prepared features.")


def show_final_map(Y: Array, labels: Table, legend_title: str | None, names: Table, title: str) -> Any:
    """Show the map that the student hands in, and return the matplotlib figure so that it can be saved.

    `labels` colour the points. `names` is None, or a Series whose index holds row numbers of Y. Its first names
    are written on the map.
    """
    ax = plots.panels(width=9, height=6.5)
    marker_size = None if len(Y) < MANY_POINTS else 170 / len(Y) ** 0.5 + 0.6
    plots.draw_map(ax, Y, labels, key=legend_title, size=marker_size)
    if names is not None:
        plots.names(ax, Y[names.index], names.fillna("").tolist(), most=MAX_NAMES_WRITTEN)
    ax.set_title(title, parse_math=False)
    for markers in ax.lines:
        # A PDF with very many separate markers would take minutes to open, so we store them as an image.
        markers.set_rasterized(len(Y) > MANY_POINTS)
    plots.show("The final map, with its method, hyperparameter and number of rows in the title.")
    return ax.figure
