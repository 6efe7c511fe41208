"""Any finished map, drawn in the browser: point at it, zoom, find a name, lasso, and save it as a page."""

import json
import re
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import pandas as pd
import traitlets

from ..distances import distinct_rows
from ..plots.maps import are_groups
from ..tables.export import write_whole
from ..validation import (
    Array,
    InputError,
    Table,
    as_points,
    as_table,
    check_same_order,
    check_same_rows,
    check_whole,
    column_names,
)
from .scene import scene, set_apart

VIEW = Path(__file__).with_name("view")
MODULES = "points", "camera", "picture", "card", "gestures", "view"  # each imports only from those before it
STYLE = (VIEW / "view.css").read_text("utf-8")
SIGNATURE = "<!doctype html><!-- explore.map -->"
PAGE = """{signature}
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>A map</title><style>{style}</style></head>
<body><div id="map" style="--map-height: calc(100vh - 8em)"></div>
<script type="module">{script}
showMap(document.getElementById("map"), {scene});</script></body></html>
"""


def _script() -> str:
    """The modules as one, since a widget or a single page cannot import from files."""
    joined = "\n".join((VIEW / f"{name}.js").read_text("utf-8") for name in MODULES)
    return re.sub(r"(?m)^import .*\n", "", joined)


class LiveMap(anywidget.AnyWidget):
    """What `explore.map` gives."""

    _esm = _script()
    _css = STYLE
    scene = traitlets.Dict().tag(sync=True)
    lassoed = traitlets.List(traitlets.Int()).tag(sync=True)
    set_apart = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, drawn: dict[str, Any], features: pd.DataFrame | None) -> None:
        self.features = features
        super().__init__(scene=drawn)

    @property
    def selection(self) -> Array:
        """The row numbers of the points in the lasso."""
        return np.array(self.lassoed, dtype=int)

    @traitlets.observe("lassoed")
    def _describe_selection(self, _change: object) -> None:
        gaps = {} if self.features is None else set_apart(self.features, self.selection)
        self.set_apart = [f"{name}: {gap:+.1f}" for name, gap in gaps.items()]

    def save(self, path: str | Path) -> None:
        """Write one HTML file that needs nothing else. It holds the map, labels, names and images, but not X."""
        path = Path(path).expanduser()
        if path.exists() and not path.read_bytes().startswith(SIGNATURE.encode()):
            raise InputError(f"{path} is not a saved map, and would be overwritten. Choose another name.")
        drawn = json.dumps(self.scene).replace("<", r"\u003c")  # so that no name can end the script
        write_whole(
            path, PAGE.format(signature=SIGNATURE, style=STYLE, script=_script(), scene=drawn).encode()
        )

    def __repr__(self) -> str:
        return "[Run this cell in JupyterLab for the live map]"


def map(
    Y: Table,
    labels: Table = None,
    *,
    names: Table = None,
    images: Table = None,
    X: Table = None,
    metric: str = "euclidean",
) -> LiveMap:
    """Explore a finished map. The result has `.selection` and `.save(path)`.

    :param Y: N x 1, 2 or 3 coordinates.
    :param labels: groups or amounts to colour by: one column, or a DataFrame of several.
    :param names: a name for each point, to show and to find.
    :param images: N x height x width (x 3), shown for the point that you point at.
    :param X: the data. With it the map shows true neighbours, and the features that set a lasso apart.
    :param metric: the one in which X's neighbours are found.
    """
    places = as_points(Y, "Y")
    check_whole("The number of Y's columns", places.shape[1], 1, 3)
    for name, values in {"labels": labels, "names": names, "images": images, "X": X}.items():
        if values is not None:
            check_same_rows(name, range(len(values)), len(places))
            check_same_order(name, values, Y if isinstance(Y, pd.DataFrame) else X)
    table = pd.DataFrame(labels)
    if labels is not None and np.ndim(labels) == 1:
        table.columns = [getattr(labels, "name", None) or "label"]
        if (
            names is None and table.dtypes.iloc[0].kind == "O" and not are_groups(labels)
        ):  # as in `plots.scatter`
            names, table = labels, pd.DataFrame()
    data = None if X is None else distinct_rows(X, metric)
    drawn = scene(places, table, names, None if images is None else np.asarray(images), data)
    if X is None or metric == "precomputed":
        return LiveMap(drawn, None)
    values = as_table(X)
    return LiveMap(
        drawn,
        pd.DataFrame(values, columns=column_names(X) or [f"column {j}" for j in range(values.shape[1])]),
    )
