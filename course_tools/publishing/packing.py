"""Compress the arrays in an explorer's frames. `web/explorers.js` unpacks them.

An array is rounded to whole numbers, at a precision that the page cannot show. Each number is replaced by its
difference from a similar number before it, because small numbers compress well.
"""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_utils._input import Array
from course_utils.explore.scene import Scene, ViewData

POSITION_STEPS = 2**15  # between the centre of a map and its edge, which leaves room for zooming in
STRENGTH_STEPS = 1000  # the page prints a link's weight with three decimals
FILM_STEP = 32  # of the 32767 between the centre and the edge, which is about a fifth of a pixel


@dataclass(frozen=True, kw_only=True)
class PackedArray:
    """A compressed array. Equal arrays compare equal, so that several frames can share one."""

    type: str  # the name of the JavaScript array that the viewer expects
    step: float  # the value of one unit
    lag: int  # each number is stored as its difference from the number this many places before it, or 0
    deflated: bytes


def pack(values: Array, array_type: str, step: float = 1, lag: int = 0) -> PackedArray:
    """Round the values to multiples of `step`, and compress them."""
    numbers = np.round(values / step).astype("<i4")
    if lag:
        numbers[lag:] = numbers[lag:] - numbers[:-lag]
    # Renumber 0, -1, 1, -2, ... as 0, 1, 2, 3, ..., so that the high bytes of every small number are zero.
    unsigned = (numbers << 1) ^ (numbers >> 31)
    lowest_bytes_first = unsigned.view(np.uint8).reshape(-1, 4).T
    return PackedArray(
        type=array_type, step=step, lag=lag, deflated=zlib.compress(lowest_bytes_first.tobytes())
    )


def packed_frame(scene: Scene) -> ViewData:
    """Return the scene's frame, with its large arrays packed."""
    n_points = scene.points.description["count"]
    panels = [_packed_panel(panel, n_points) for panel in scene.panels]
    return scene.frame | {"panels": panels, "links": scene.links and _packed_links(scene.links)}


def _packed_panel(panel: ViewData, n_points: int) -> ViewData:
    packed = dict(panel)
    if "xyz" in panel:
        packed["xyz"] = pack(np.frombuffer(panel["xyz"], "<f4"), "Float32Array", 1 / POSITION_STEPS)
    if "film" in panel:
        # A point moves only a little from one snapshot to the next. Rounding must not leave the range of int16.
        places = np.frombuffer(panel["film"]["places"], "<i2").clip(None, 2**15 - FILM_STEP)
        packed["film"] = panel["film"] | {"places": pack(places, "Int16Array", FILM_STEP, lag=2 * n_points)}
    if panel.get("recall"):
        packed["recall"] = panel["recall"] | {"values": _exact(panel["recall"]["values"])}
    return packed


def _packed_links(links: ViewData) -> ViewData:
    packed: dict[str, Any] = {"nearest": pack(np.frombuffer(links["nearest"], "<i4"), "Int32Array")}
    if links.get("areRoads"):  # rounded lengths could give another shortest path
        packed["strengths"] = _exact(links["strengths"])
    elif links["strengths"]:
        strengths = np.frombuffer(links["strengths"], "<f4").astype(float)
        packed["strengths"] = pack(strengths, "Float32Array", 1 / STRENGTH_STEPS, lag=1)
    return links | packed


def _exact(floats: bytes) -> PackedArray:
    """Compress 32-bit floats without rounding them, by treating their bits as whole numbers."""
    return pack(np.frombuffer(floats, "<i4"), "Int32Array")
