"""Save an explorer's pictures as files, so that its sliders work on a static site without Python.

This code runs in the lecture's kernel. A *frame* is the picture for one setting of the controls. A control's
*stops* are the values for which frames are saved.

Each file of a map is a small script that passes its data to the page. JSON files would not work, because a page that is
opened from a disk may load scripts but may not fetch other files.
"""

import io
import itertools
import math
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from course_utils.explore.controls import Explorer
from course_utils.explore.html_page import as_javascript
from course_utils.explore.live_map import LiveMap
from course_utils.explore.scene import PointSet, Scene

from .packing import PackedArray, pack, packed_frame

COLOR_STEP = 17  # This leaves 16 levels each of red, green and blue, and keeps black and white exact.


def write_frames(widget: Explorer | LiveMap, folder: Path, max_frames: int) -> None:
    """Write about `max_frames` frames of the widget, or fewer, into a new folder.

    `index.js` lists the stops of each control. The frame with the first control at stop 2 and the second at
    stop 0 is `2-0.js` for a map, and `2-0.webp` for a figure. A live map has no controls, and only `only.js`.
    """
    folder.mkdir(parents=True)
    controls = widget.controls if isinstance(widget, Explorer) else []
    stops = choose_stops(controls, max_frames)
    point_sets: list[PointSet] = []
    maps = {}
    for stop_numbers in itertools.product(*(range(len(values)) for values in stops)):
        setting = [values[number] for values, number in zip(stops, stop_numbers, strict=True)]
        picture = widget.picture(*setting) if isinstance(widget, Explorer) else widget.scene
        name = "-".join(map(str, stop_numbers)) if controls else "only"
        if isinstance(picture, Scene):
            if picture.points not in point_sets:
                _write_point_set(folder, len(point_sets), picture.points)
                point_sets.append(picture.points)
            maps[name] = {"subject": point_sets.index(picture.points), "frame": packed_frame(picture)}
        else:
            _write_figure(folder / f"{name}.webp", picture)
    _write_maps(folder, maps)
    described = [_describe(control, values) for control, values in zip(controls, stops, strict=True)]
    _write_script(folder / "index.js", {"controls": described, "isMap": bool(maps)})


def _describe(control: Any, stops: list[Any]) -> dict[str, Any]:
    return {
        "description": control.description,
        "isMenu": _is_menu(control),
        "stops": [str(value) for value in stops],
        "start": stops.index(control.value),
    }


def _write_maps(folder: Path, maps: dict[str, Any]) -> None:
    """Write a file for each map. An array that several maps have is written only once, into a file of its own."""
    arrays: list[PackedArray] = []
    _replace_arrays(maps, arrays.append)
    repeated = [array for array, count in Counter(arrays).items() if count > 1]
    shared = {array: f"shared-{number}" for number, array in enumerate(repeated)}
    for array, name in shared.items():
        _write_script(folder / f"{name}.js", vars(array))
    for name, content in maps.items():
        stored = _replace_arrays(
            content, lambda array: {"shared": shared[array]} if array in shared else vars(array)
        )
        _write_script(folder / f"{name}.js", stored)


def _replace_arrays(data: Any, replace: Callable[[PackedArray], Any]) -> Any:
    """Return a copy of nested lists and dictionaries, with `replace(array)` in place of each packed array."""
    if isinstance(data, dict):
        return {key: _replace_arrays(value, replace) for key, value in data.items()}
    if isinstance(data, list):
        return [_replace_arrays(value, replace) for value in data]
    return replace(data) if isinstance(data, PackedArray) else data


def choose_stops(controls: list[Any], max_frames: int) -> list[list[Any]]:
    """Return the stops of each control, chosen so that there are at most about `max_frames` combinations.

    A menu keeps all its options. If there are too many combinations, a slider with n values keeps n ** exponent
    of them, with the same exponent for every slider.
    """
    all_values = [_all_values(control) for control in controls]
    n_combinations = math.prod(len(values) for values in all_values)
    if n_combinations <= max_frames:
        return all_values

    n_menu_combinations = math.prod(len(control.options) for control in controls if _is_menu(control))
    slider_combinations_wanted = max(max_frames / n_menu_combinations, 1)
    slider_combinations = max(n_combinations / n_menu_combinations, 2)
    exponent = math.log(slider_combinations_wanted) / math.log(slider_combinations)
    stops = []
    for control, values in zip(controls, all_values, strict=True):
        if _is_menu(control):
            stops.append(values)
        else:
            stops.append(_subsample(values, round(len(values) ** exponent), control.value))
    return stops


def _is_menu(control: Any) -> bool:
    return hasattr(control, "options")


def _all_values(control: Any) -> list[Any]:
    """Return every value that a menu or a slider can take."""
    if _is_menu(control):
        return list(control.options)
    n_values = int((control.max - control.min) / control.step + 1e-9) + 1
    values = {round(control.min + n * control.step, 10) for n in range(n_values)}
    return sorted({control.value} | values)


def _subsample(values: list[Any], count: int, start: Any) -> list[Any]:
    """Return about `count` of a slider's values, always including both ends and the value `start`.

    Positive values are spaced by equal ratios, because ratios are what matters for K and the perplexity.
    """
    spacing = np.geomspace if values[0] > 0 else np.linspace
    targets = spacing(values[0], values[-1], max(count, 2))
    closest_values = {values[abs(np.array(values) - target).argmin()] for target in targets}
    return sorted({start} | closest_values)


def _write_point_set(folder: Path, number: int, points: PointSet) -> None:
    """Write the data that all the frames of the same points share."""
    _write_script(folder / f"points-{number}.js", points.description)
    _write_script(folder / f"features-{number}.js", _quantized_features(points.features))


def _quantized_features(features: pd.DataFrame | None) -> dict[str, Any]:
    """Round each feature to one of 256 levels, so that the page can describe a selection from a small file.

    "steps" gives the size of one level of each feature, in standard deviations of that feature.
    """
    varying = pd.DataFrame() if features is None else features.loc[:, features.max() > features.min()]
    level_size = (varying.max() - varying.min()) / 255
    levels = ((varying - varying.min()) / level_size).round()
    return {
        "names": [str(name) for name in varying],
        "steps": (level_size / varying.std()).tolist(),
        "levels": vars(pack(levels.to_numpy(float).T.ravel(), "Uint8Array")),
    }


def _write_figure(path: Path, png: bytes) -> None:
    """Rounding the colours nearly halves the file. Lossy WebP would blur the lines, and would be no smaller."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    rounded = image.point(lambda level: COLOR_STEP * round(level / COLOR_STEP))
    rounded.save(path, lossless=True, quality=20, method=1)


def _write_script(path: Path, data: Any) -> None:
    path.write_text(f"document.currentScript.deliver({as_javascript(data)})", "ascii")
