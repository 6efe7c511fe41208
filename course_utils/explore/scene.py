"""From arrays to what the browser needs in order to draw a map, and to answer the pointer without Python."""

import base64
import io
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex
from PIL import Image

from ..distances import Data
from ..neighbors import nearest_neighbors
from ..plots.maps import are_groups
from ..plots.style import COLORS
from ..validation import Array, InputError, Table, check_size

N_NEIGHBORS = 10
THUMBNAIL = 48  # pixels, at most
MOST_IMAGE_PIXELS = 64_000_000


def scene(
    Y: Array, labels: pd.DataFrame, names: Table, images: Array | None, data: Data | None
) -> dict[str, Any]:
    """Plain JSON, so that a notebook and a saved page get the same. `view/types.d.ts` describes it."""
    centered = Y - (Y.max(axis=0) + Y.min(axis=0)) / 2
    xyz = np.pad(centered / abs(centered).max(), [(0, 0), (0, 3 - Y.shape[1])])
    nearest = np.empty((len(Y), 0))
    colorings = [_coloring(str(title), column) for title, column in labels.items()]
    if data is not None:
        nearest, kept = _neighbors(data, Y)
        colorings.append(_amounts("neighbours kept", kept, 0, 1))
    return {
        "dimensions": Y.shape[1],
        "xyz": _packed(xyz, "<f4"),
        "nearest": _packed(nearest, "<i4"),
        "names": None if names is None else [str(name) for name in names],
        "colorings": colorings,
        "sheet": None if images is None else _contact_sheet(images),
        "palette": COLORS,
        "scale": [to_hex(color) for color in colormaps["viridis"](np.linspace(0, 1, 32))],
    }


def set_apart(features: pd.DataFrame, rows: Array, most: int = 8) -> "pd.Series[float]":
    """The features whose mean in these rows differs most from the rest's, in standard deviations of all rows."""
    inside = np.isin(np.arange(len(features)), rows)
    varying = features.loc[:, features.max() > features.min()]
    gaps = ((varying[inside].mean() - varying[~inside].mean()) / varying.std()).dropna()
    return gaps.iloc[np.argsort(-gaps.abs().to_numpy(), kind="stable")[:most]]


def _neighbors(data: Data, Y: Array) -> tuple[Array, Array]:
    """Each row's nearest in the data, and the share of them that are its nearest in the map too."""
    K = max(1, min(N_NEIGHBORS, (len(data.points) - 1) // 2))
    in_data, in_map = nearest_neighbors(data, K), nearest_neighbors(Y[data.first_rows], K)
    kept = (in_data[:, :, None] == in_map[:, None, :]).any(axis=2).mean(axis=1)
    return data.first_rows[in_data][data.copy_of], kept[data.copy_of]


def _coloring(title: str, column: "pd.Series[Any]") -> dict[str, Any]:
    if column.dtype.kind in "fiu" and not are_groups(column) and column.notna().any():
        values = column.astype(float).replace([np.inf, -np.inf], np.nan).to_numpy()
        return _amounts(title, values, float(np.nanmin(values)), float(np.nanmax(values)))
    by_size = list(column.dropna().astype(object).value_counts().index)  # the commonest get the colours
    groups = sorted(by_size[: len(COLORS)], key=float if column.dtype.kind in "fiu" else str)
    groups += by_size[len(COLORS) :]
    codes = pd.Index(groups, dtype=object).get_indexer(column.astype(object))
    return {"title": title, "groups": [*map(str, groups)], "values": _packed(codes, "<f4")}


def _amounts(title: str, values: Array, low: float, high: float) -> dict[str, Any]:
    shares = (values - low) / (high - low or 1)
    return {"title": title, "range": [low, high], "values": _packed(shares, "<f4")}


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


def _packed(values: Array, dtype: str) -> str:
    return base64.b64encode(np.ascontiguousarray(values, dtype).tobytes()).decode()
