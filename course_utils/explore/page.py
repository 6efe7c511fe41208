"""The view's script, and a page that holds it with one scene."""

import base64
import json
import re
from pathlib import Path
from typing import Any

from .._input import InputError
from ..tables.export import write_whole

VIEW = Path(__file__).with_name("view")
MODULES = (
    "points paths camera names dots picture card chart player panel gestures view".split()
)  # imports come first
STYLE = (VIEW / "view.css").read_text("utf-8")
SIGNATURE = "<!doctype html><!-- explore.map -->"
PAGE = """{signature}
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>A map</title><style>{style}</style></head>
<body><div id="map" style="--map-height: calc(100vh - 9em)"></div>
<script type="module">{script}
new View(document.getElementById("map"), {points}).show({frame});</script></body></html>
"""


def script(*more: Path) -> str:
    """The view's modules and these as one, since a widget or a single page cannot import from files."""
    joined = "\n".join(
        path.read_text("utf-8") for path in [*(VIEW / f"{name}.js" for name in MODULES), *more]
    )
    return re.sub(r"(?m)^import .*\n|^export (?!default)", "", joined)


def as_javascript(data: Any) -> str:
    """JSON with bytes in base64, in which no name can end a script."""
    return json.dumps(data, default=lambda packed: base64.b64encode(packed).decode()).replace("<", r"\u003c")


def save_page(path: str | Path, points: dict[str, Any], frame: dict[str, Any]) -> None:
    """It replaces no file but an earlier one of its own."""
    path = Path(path).expanduser()
    if path.exists() and not path.read_bytes().startswith(SIGNATURE.encode()):
        raise InputError(f"{path} is not a saved map, and would be overwritten. Choose another name.")
    parts = {"points": as_javascript(points), "frame": as_javascript(frame)}
    write_whole(path, PAGE.format(signature=SIGNATURE, style=STYLE, script=script(), **parts).encode())
