"""What is known of the points apart from their places. It goes to the browser once, as `PointsData`."""

import base64
import io
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex
from PIL import Image

from .._input import Array, InputError, Table, check_size
from ..plots.maps import are_groups, in_order
from ..plots.style import COLORS

THUMBNAIL = 48  # pixels, at most
MOST_IMAGE_PIXELS = 64_000_000


def describe(count: int, labels: Table, names: Table, images: Table) -> dict[str, Any]:
    """`view/types.d.ts` has the fields. As in `plots.scatter`, labels that are mostly distinct text are names."""
    table = pd.DataFrame(labels)
    if labels is not None and np.ndim(labels) == 1:
        table.columns = [getattr(labels, "name", None) or "label"]
        if names is None and table.dtypes.iloc[0].kind == "O" and not are_groups(labels):
            names, table = labels, pd.DataFrame()
    return {
        "count": count,
        "names": None if names is None else [str(name) for name in names],
        "colorings": [coloring(str(title), column) for title, column in table.items()],
        "sheet": None if images is None else _contact_sheet(np.asarray(images)),
        "palette": COLORS,
        "scale": [to_hex(color) for color in colormaps["viridis"](np.linspace(0.05, 0.95, 32))],
    }


def set_apart(features: pd.DataFrame, rows: Array, most: int = 8) -> "pd.Series[float]":
    """The features whose mean in these rows differs most from the rest's, in standard deviations of all rows."""
    inside = np.isin(np.arange(len(features)), rows)
    varying = features.loc[:, features.max() > features.min()]
    gaps = ((varying[inside].mean() - varying[~inside].mean()) / varying.std()).dropna()
    return gaps.iloc[np.argsort(-gaps.abs().to_numpy(), kind="stable")[:most]]


def packed(values: Array, dtype: str = "<f4") -> bytes:
    """As a typed array in the browser reads them."""
    return np.ascontiguousarray(values, dtype).tobytes()


def coloring(title: str, column: "pd.Series[Any]") -> dict[str, Any]:
    """Groups, or amounts if the column holds many different numbers."""
    if column.dtype.kind in "fiu" and not are_groups(column) and column.notna().any():
        values = column.astype(float).replace([np.inf, -np.inf], np.nan).to_numpy()
        return amounts(title, values, float(np.nanmin(values)), float(np.nanmax(values)))
    by_size = list(column.dropna().astype(object).value_counts().index)  # the commonest get the colours
    groups = in_order(by_size[: len(COLORS)], column.dtype.kind in "fiu")
    groups += by_size[len(COLORS) :]
    codes = pd.Index(groups, dtype=object).get_indexer(column.astype(object))
    return {"title": title, "groups": [*map(str, groups)], "values": packed(codes)}


def amounts(title: str, values: Array, low: float, high: float) -> dict[str, Any]:
    """A colouring along a scale from `low` to `high`."""
    shares = (values - low) / (high - low or 1)
    return {"title": title, "range": [low, high], "values": packed(shares)}


def _contact_sheet(images: Array) -> dict[str, Any]:
    """All the images as one PNG, row by row. Grey ones are drawn as ink on paper."""
    is_grey = images.ndim == 3
    if images.dtype.kind not in "biuf" or not (is_grey or (images.ndim == 4 and images.shape[3] == 3)):
        raise InputError(
            f"images must be numbers, N x height x width or N x height x width x 3, but its shape is "
            f"{images.shape}. For rows of 784 pixels, pass X.reshape(-1, 28, 28)."
        )
    shrink = min(1, THUMBNAIL / max(images.shape[1:3]))
    height, width = (max(1, round(side * shrink)) for side in images.shape[1:3])
    check_size("explore.map", len(images) * width * height, MOST_IMAGE_PIXELS, "Pass fewer images.", "pixels")
    low, high, columns = float(np.nanmin(images)), float(np.nanmax(images)), int(np.ceil(len(images) ** 0.5))
    sheet = Image.new("L" if is_grey else "RGB", (columns * width, columns * height))
    for number, image in enumerate(images):
        shades = np.nan_to_num((image - low) / (high - low or 1))
        picture = Image.fromarray((255 * (1 - shades if is_grey else shades)).round().astype(np.uint8))
        sheet.paste(picture.resize((width, height)), (number % columns * width, number // columns * height))
    sheet.save(content := io.BytesIO(), "png")
    address = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
    return {"address": address, "width": width, "height": height, "columns": columns}
