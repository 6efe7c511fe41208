"""The live view as a widget: for one finished map, or under controls that choose among many."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import pandas as pd
import traitlets

from .._fast.blocks import one_blas_thread
from .._input import Array, Table, as_points, check_whole
from . import page
from .controls import Explorer
from .points import describe, set_apart
from .scene import Scene, Subject, check_rows_match, panel, subject_of

REMEMBERED_SCENES = 50
PAUSE = 0.002  # seconds between two stretches of work, in which the kernel can hear of a further move


class LiveMap(anywidget.AnyWidget):
    """What `explore.map` gives."""

    _esm = page.script(page.VIEW / "widget.js")
    _css = page.STYLE
    points = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)
    lassoed = traitlets.List(traitlets.Int()).tag(sync=True)
    set_apart = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        super().__init__(points=scene.subject.points, frame=scene.frame)

    def show(self, scene: Scene) -> None:
        """The selection stays, unless these are other points."""
        before, self.scene = self.scene, scene
        with self.hold_sync():
            if scene.subject is not before.subject:
                self.points, self.lassoed = scene.subject.points, []
            self.frame = scene.frame

    @property
    def selection(self) -> Array:
        """The row numbers of the points in the lasso."""
        return np.array(self.lassoed, dtype=int)

    @traitlets.observe("lassoed")
    def _describe_selection(self, _change: object) -> None:
        features = self.scene.subject.features
        gaps = {} if features is None else set_apart(features, self.selection)
        self.set_apart = [f"{name}: {gap:+.1f}" for name, gap in gaps.items()]

    def save(self, path: str | Path) -> None:
        """Write one HTML file that needs nothing else. It holds the map, labels, names and images, but not X."""
        page.save_page(path, self.points, self.frame)

    def __repr__(self) -> str:
        return "[Run this cell in JupyterLab for the live map]"


class MapExplorer(Explorer):
    """`scenes(*values of the controls)` yields a finished scene; slow work yields unfinished ones before it."""

    def __init__(self, scenes: Callable[..., Iterator[Scene]], controls: Sequence[Any]) -> None:
        self.scenes = scenes
        self.remembered: dict[tuple[Any, ...], Scene] = {}
        self.under_way: Iterator[Scene] = iter([])
        super().__init__(controls, LiveMap(self.picture(*(control.value for control in controls))))

    @property
    def selection(self) -> Array:
        """The row numbers of the points in the lasso."""
        return self.view.selection

    def save(self, path: str | Path) -> None:
        """Write the maps of the present setting as one HTML file that needs nothing else."""
        scene = self.picture(*self.values)
        page.save_page(path, scene.subject.points, scene.frame)

    @one_blas_thread
    def picture(self, *values: Any) -> Scene:
        """The finished scene."""
        return next(scene for scene in self._scenes(values) if scene.is_finished)

    def refresh(self) -> None:
        self.under_way = self._scenes(self.values)  # which abandons any work on an earlier setting
        self._advance(self.under_way)

    def _scenes(self, values: tuple[Any, ...]) -> Iterator[Scene]:
        for scene in [self.remembered.pop(values)] if values in self.remembered else self.scenes(*values):
            if scene.is_finished:
                self.remembered = dict([*self.remembered.items(), (values, scene)][-REMEMBERED_SCENES:])
            yield scene

    @one_blas_thread
    def _advance(self, scenes: Iterator[Scene]) -> None:
        """Show the next scene, and come back for the one after it once the kernel has read its messages."""
        if scenes is not self.under_way:
            return
        self.view.show(scene := next(scenes))
        if scene.is_finished:
            return
        try:
            asyncio.get_running_loop().call_later(PAUSE, self._advance, scenes)
        except RuntimeError:  # no kernel, and so no one to watch
            self.view.show(self.picture(*self.values))


def map(
    Y: Table,
    labels: Table = None,
    *,
    names: Table = None,
    images: Table = None,
    X: Table = None,
    features: Table = None,
    metric: str = "euclidean",
) -> LiveMap:
    """Explore a finished map. The result has `.selection` and `.save(path)`.

    :param Y: N x 1, 2 or 3 coordinates.
    :param labels: groups or amounts to colour by: one column, or a DataFrame of several.
    :param names: a name for each point, to show and to find.
    :param images: N x height x width (x 3), shown for the point that you point at.
    :param X: the data. With it the map shows true neighbours, and the features that set a lasso apart.
    :param features: the columns that set a lasso apart, if not X's: the genes, say, when X is their PCA.
    :param metric: the one in which X's neighbours are found.
    """
    places = as_points(Y, "Y")
    check_whole("The number of Y's columns", places.shape[1], 1, 3)
    check_rows_match(
        Y if isinstance(Y, pd.DataFrame) else X,
        len(places),
        labels=labels,
        names=names,
        images=images,
        X=X,
        features=features,
    )
    if X is None:
        return LiveMap(
            Scene(Subject(describe(len(places), labels, names, images), X=features), [panel("", places)])
        )
    subject = subject_of(X, labels, names, images, metric)
    subject = subject if features is None else replace(subject, X=features)
    recall = subject.recall(subject.nearest_in(places))
    return LiveMap(Scene(subject, [panel("", places, recall=recall)], subject.true_links()))
