"""From arrays to what the browser needs in order to draw maps, and to answer the pointer without Python."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .. import pca, quality
from .._fast.ranks import neighbors_in_map
from .._input import Array, Table, as_table, check_same_order, check_same_rows, column_names
from ..distances import Data, distinct_rows
from ..neighbors import nearest_neighbors
from .points import amounts, describe, packed

N_NEIGHBORS = 10
MEASURE_NAMES = {"neighbours kept": "kNN recall"}

Part = dict[str, Any]  # of a frame: `view/types.d.ts` lists the fields of each


@dataclass(frozen=True, eq=False, kw_only=True)
class SearchedOnce(Data):
    """Remembers its points' neighbours, since every move of a slider asks for them again."""

    found: list[Array] = field(default_factory=list, init=False, repr=False)

    def nearest(self, points: Array, k: int) -> tuple[Array, Array]:
        if points is not self.points:
            return super().nearest(points, k)
        if not self.found or self.found[0].shape[1] < k:
            self.found[:] = super().nearest(points, k)
        return self.found[0][:, :k], self.found[1][:, :k]


@dataclass(frozen=True, eq=False)
class Subject:
    """A table that is being explored, with what every map of it shares."""

    points: Part
    data: Data | None = None
    X: Table = None  #: as it was given, unless it holds distances

    @cached_property
    def features(self) -> pd.DataFrame | None:
        """The columns that can set a selection apart."""
        if self.X is None:
            return None
        values = as_table(self.X)
        return pd.DataFrame(
            values, columns=column_names(self.X) or [f"column {j}" for j in range(values.shape[1])]
        )

    @cached_property
    def coordinates(self) -> Array:
        """Every row as the metric sees it: what PCA maps, and what is drawn as the data."""
        return self.rows.coordinates()[self.rows.copy_of]

    @property
    def rows(self) -> Data:
        """The data, for the callers that need it."""
        assert self.data is not None
        return self.data

    @cached_property
    def nearest(self) -> Array:
        """The true neighbours of each distinct row."""
        return nearest_neighbors(self.rows, max(1, min(N_NEIGHBORS, (len(self.rows.points) - 1) // 2)))

    @cached_property
    def scorer(self) -> Callable[..., dict[str, float]]:
        """The work on the data is done once."""
        return quality.scorer(self.rows)

    def true_links(self) -> Part:
        """Each row's nearest in the data."""
        return links("Nearest in the data:", self.rows.first_rows[self.nearest][self.rows.copy_of])

    def nearest_in(self, Y: Array) -> Array:
        """As many neighbours of each distinct row, in a map."""
        return neighbors_in_map(Y[self.rows.first_rows], self.nearest.shape[1])

    def recall(self, in_map: Array) -> Part:
        """A colouring by the share of each row's true neighbours that are its nearest in the map too."""
        kept = (self.nearest[:, :, None] == in_map[:, None, :]).sum(axis=(1, 2)) / in_map.shape[1]
        return amounts("kNN recall", kept[self.rows.copy_of], 0, 1)

    def measured_panel(self, title: str, Y: Array) -> Part:
        """A map of this table, with its quality measures underneath."""
        in_map = self.nearest_in(Y)
        measures = self.scorer(Y, in_map)
        footer = [f"{MEASURE_NAMES.get(name, name)} {value:.2f}" for name, value in measures.items()]
        footer += ["3-D: drag to turn"] if Y.shape[1] == 3 else []
        return panel(title, Y, footer, recall=self.recall(in_map))

    @cached_property
    def data_panel(self) -> Part:
        """The data itself; with more than three features, its first two principal components."""
        X = self.coordinates
        if X.shape[1] > 3:
            return panel("The data", pca.fit(X, 2).embedding, ["PC1 across, PC2 up"])
        if X.shape[1] == 3:  # a Swiss roll is then seen nearly end on
            return panel("The data", X[:, [0, 2, 1]], ["3-D: drag to turn"])
        return panel("The data", X, [", ".join(["feature 1 across", "feature 2 up"][: X.shape[1]])])


def subject_of(
    X: Table, labels: Table = None, names: Table = None, images: Table = None, metric: str = "euclidean"
) -> Subject:
    """Refuses labels, names or images that do not go with X's rows."""
    data = SearchedOnce(**vars(distinct_rows(X, metric)))
    check_rows_match(X, len(data.copy_of), labels=labels, names=names, images=images)
    points = describe(len(data.copy_of), labels, names, images)
    if isinstance(X, pd.DataFrame) and not X.index.equals(pd.RangeIndex(len(X))):
        points["index"] = {"title": str(X.index.name or "index"), "values": [*map(str, X.index)]}
    return Subject(points, data, None if metric == "precomputed" else X)


def check_rows_match(table: Table, count: int, **others: Table) -> None:
    """Each of the others has an entry for each row of the table, in its order."""
    for name, values in others.items():
        if values is not None:
            check_same_rows(name, range(len(values)), count)
            check_same_order(name, values, table)


@dataclass(frozen=True, eq=False)
class Scene:
    """All that is on screen for one setting of the controls."""

    subject: Subject
    panels: Sequence[Part]
    links: Part | None = None
    chart: Part | None = None
    is_finished: bool = True

    @property
    def frame(self) -> Part:
        """The part that changes with the setting."""
        return {
            "panels": [*self.panels],
            "links": self.links,
            "chart": self.chart,
            "isFinished": self.is_finished,
        }


def in_unit_box(Y: Array) -> Array:
    """Centred, and scaled alike on all axes so as to reach from -1 to 1."""
    centered = Y - (Y.max(axis=0) + Y.min(axis=0)) / 2
    return centered / (abs(centered).max() or 1)


def panel(title: str, Y: Array, footer: Sequence[str] = (), **more: Any) -> Part:
    """A map in 1, 2 or 3 dimensions."""
    xyz = np.pad(in_unit_box(Y), [(0, 0), (0, 3 - Y.shape[1])])
    return {"title": title, "dimensions": Y.shape[1], "xyz": packed(xyz), "footer": [*footer], **more}


def no_map(title: str, problem: object) -> Part:
    """Says why there is no map, in its place."""
    return {"title": title, "problem": f"No picture. {problem}", "footer": []}


def links(title: str, nearest: Array, strengths: Array | None = None) -> Part:
    """What lights up when a point is pointed at: N x K neighbours, and perhaps a number for each."""
    return {
        "title": title,
        "nearest": packed(nearest, "<i4"),
        "strengths": None if strengths is None else packed(strengths),
    }
