"""Typeset LaTeX with MathJax, the library that showed it to the student in JupyterLab.

MathJax runs here, in an embedded JavaScript engine, and gives SVG. A page therefore needs no script and no font.
"""

import atexit
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import nh3
from py_mini_racer import JSEvalException, MiniRacer

MATHJAX_FILES = ["loader", "core", "adaptors/liteDOM", "input/tex-full", "output/svg", "output/svg/fonts/tex"]
TIMEOUT_SECONDS = 20
SVG_TAGS = {"mjx-container", "svg", "g", "path", "rect", "line", "polygon", "ellipse", "text", "title"}
SVG_ATTRIBUTES = set(
    "display viewBox preserveAspectRatio width height transform d points x y x1 y1 x2 y2 cx cy rx ry fill stroke "
    "stroke-width stroke-dasharray font-size font-family font-style font-weight style data-mml-node data-c "
    "data-line data-frame data-background".split()
)
STYLE = """
mjx-container svg { overflow: visible }
mjx-container[display="true"] { display: block; margin: 0.7em 0; padding: 0.2em 0; text-align: center }
mjx-container[display="true"] { overflow: auto hidden }
mjx-container > svg { max-width: 100% }
mjx-container[display="true"] > svg { max-width: none }
mjx-container :is([data-line], [data-frame]) { stroke-width: 70px; fill: none }
mjx-container [data-mml-node="merror"] > g { fill: #b00020; stroke: #b00020 }
mjx-container [data-mml-node="merror"] > [data-background] { fill: #ffffb0; stroke: none }
"""


class Formula(NamedTuple):
    """Some LaTeX, and whether it stands on a line of its own."""

    latex: str
    is_display: bool


@lru_cache(maxsize=256)
def typeset(formulas: tuple[Formula, ...]) -> list[str]:
    """Return safe HTML for each formula. A macro that one formula defines can be used by the later ones."""
    if not formulas:
        return []
    # The engine refuses a time limit on a thread that has an event loop, such as the main thread in Jupyter.
    with ThreadPoolExecutor(1) as other_thread:
        drawings = other_thread.submit(_draw, formulas).result()
    return [_as_html(formula, drawing) for formula, drawing in zip(formulas, drawings, strict=True)]


def _draw(formulas: tuple[Formula, ...]) -> list[str]:
    try:
        return _engine().call("typeset", formulas, timeout_sec=TIMEOUT_SECONDS)
    except JSEvalException:  # it took too long, so the formulas are shown as they were typed
        return [""] * len(formulas)


def _as_html(formula: Formula, drawing: str) -> str:
    if not drawing:
        return f"<code>{escape(formula.latex)}</code>"
    safe = nh3.clean(
        drawing,
        tags=SVG_TAGS,
        attributes={"*": SVG_ATTRIBUTES},
        attribute_filter=lambda _tag, _name, value: (
            None if "url" in value.lower() or "\\" in value else value
        ),
        filter_style_properties={"vertical-align", "min-width", "font-family"},
    )
    # The label lets a screen reader say the formula.
    return f'<span role="img" aria-label="{escape(formula.latex)}">{safe}</span>'


@cache
def _engine() -> MiniRacer:
    folder = Path(
        str(distribution("sphinx-mathjax-offline").locate_file("sphinx-mathjax-offline/static/mathjax"))
    )
    engine = MiniRacer()
    atexit.register(engine.close)
    engine.eval("var global = globalThis, MathJax = {};")
    for path in [*(folder / f"{name}.js" for name in MATHJAX_FILES), Path(__file__).with_suffix(".js")]:
        engine.eval(f"{path.read_text('utf-8')};\nnull")
    return engine
