"""The project's plain figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import plots
from .._input import Array, Table
from ..neighbors import nearest_neighbors
from ..plots.point_names import shorten

SHOWN_FEATURES = 6


def legend_text(labels: "pd.Series[Any]") -> "pd.Series[Any]":
    """Labels to draw: long text is cut, unless that would merge two groups. Numbers stay as they are."""
    if labels.dtype.kind in "iuf":
        return labels
    full = labels.astype(object).where(labels.notna(), "(missing)").map(str)
    return full.map(shorten) if full.map(shorten).nunique() == full.nunique() else full


def side_by_side(maps: Mapping[str, tuple[Array, Table]], key: str | None, alt: str) -> None:
    """`{title: (Y, colours)}`, three to a row. The last has the legend, if `key` titles one."""
    n_columns, n_rows = min(len(maps), 3), -(-len(maps) // 3)
    axes = np.ravel(plots.panels(n_columns, n_rows, height=0.4 + 3.6 * n_rows))
    for number, (title, (Y, colors)) in enumerate(maps.items()):
        plots.draw_map(axes[number], Y, colors, key=key if number == len(maps) - 1 else None, title=title)
    for ax in axes[len(maps) :]:
        ax.remove()
    plots.show(alt)


def best_explained(scaled: pd.DataFrame, Y: Array) -> list[str]:
    """The features whose variance falls most when the mean over each point's neighbours in the map is subtracted."""
    in_map, values = nearest_neighbors(Y, min(10, len(Y) // 3)), scaled.to_numpy()
    rest = values - sum(values[column] for column in in_map.T) / in_map.shape[1]
    explained = pd.Series(values.var(axis=0) - rest.var(axis=0), scaled.columns)[values.var(axis=0) > 0]
    return list(scaled.columns[scaled.columns.isin(explained.nlargest(SHOWN_FEATURES).index)])


def by_feature(Y: Array, features: pd.DataFrame) -> None:
    """The map, coloured by each feature in turn."""
    axes, size = plots.panels(3, 2, height=6.4).ravel(), np.clip(6000 / len(Y), 0.5, 14)
    for ax, name in zip(axes, features, strict=False):
        dots = ax.scatter(*Y.T, c=features[name], s=size, linewidths=0)
        ax.figure.colorbar(dots, ax=ax, ticks=[]).set_label("low  →  high")
        ax.set(xlabel="map axis 1", ylabel="map axis 2", xticks=[], yticks=[])
        ax.set_aspect("equal", adjustable="datalim")
        ax.set_title(shorten(name), parse_math=False)
    for ax in axes[features.shape[1] :]:
        ax.remove()
    plots.show("The chosen map, coloured in turn by each of up to six prepared features.")


def final(Y: Array, colors: Table, key: str | None, names: Table, title: str) -> Any:
    """Up to 25 points are named, the first of `names` first. Returns the figure, for saving."""
    ax = plots.panels(width=9, height=6.5)
    plots.draw_map(ax, Y, colors, key=key, size=None if len(Y) < 5_000 else 170 / len(Y) ** 0.5 + 0.6)
    if names is not None:
        plots.names(ax, Y[names.index], names.fillna("").tolist(), most=25)
    ax.set_title(title, parse_math=False)
    for line in ax.lines:
        line.set_rasterized(len(Y) > 5_000)  # or the PDF would take minutes to open
    plots.show("The final map, with its method, hyperparameter and number of rows in the title.")
    return ax.figure
