"""What every explorer is made of: controls, one figure that is reused, and an image of it.

Drawing happens in the control's own callback. The browser sends no new value until that returns,
and then only the latest, so dragging builds no queue.
"""

import textwrap
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Literal

import ipywidgets as widgets
import matplotlib
import numpy as np

from ..plots.style import STYLE, WIDTH
from ..validation import InputError
from .reused_figure import ReusedFigure

REMEMBERED_PICTURES = 100
QUICK: dict[Any, Any] = {"text.hinting": "no_hinting", "axes.titley": 1.0, "path.simplify": False}


class Explorer(widgets.VBox):
    """Calls `draw(figure, *values of the controls)` on an empty figure whenever a control changes."""

    def __init__(
        self,
        draw: Callable[..., object],
        controls: Sequence[Any],
        *,
        height: float = 4.2,
        layout: Literal["constrained"] | None = None,
        beside: Sequence[Any] = (),
    ) -> None:
        self.draw, self.controls = draw, list(controls)
        self.figure = ReusedFigure((WIDTH, height), dpi=100, layout=layout)
        self.picture = lru_cache(REMEMBERED_PICTURES)(self._render)
        shape = widgets.Layout(width="100%", max_width=f"{100 * WIDTH}px")
        self.image = widgets.Image(format="png", layout=shape)
        row = widgets.HBox(
            [*controls, *beside], layout=widgets.Layout(flex_flow="row wrap", grid_gap="0 2em")
        )
        super().__init__([row, self.image])
        for control in controls:
            control.observe(self.refresh, "value")
        self.refresh()

    def refresh(self, _change: object = None) -> None:
        """Show the picture for the current settings."""
        self.image.value = self.picture(*(control.value for control in self.controls))

    def _render(self, *values: Any) -> bytes:
        with matplotlib.rc_context(STYLE | QUICK):
            self.figure.wipe()
            try:
                self.draw(self.figure, *values)
            except InputError as problem:
                self.figure.wipe()
                explain(self.figure, (0.5, 0.5), problem, 70)
            return self.figure.png()

    def __repr__(self) -> str:
        described = ", ".join(control.description for control in self.controls)
        return f"[Run this cell in JupyterLab for live controls: {described}]"


def explain(figure: ReusedFigure, center: tuple[float, float], problem: object, characters: int) -> None:
    """Say why there is no picture, in its place."""
    text = textwrap.fill(f"No picture. {problem}", characters)
    figure.text(*center, text, ha="center", va="center", parse_math=False)


def slider(description: str, low: float, high: float, value: float, step: float = 1) -> Any:
    """A slider of whole numbers if all the numbers given are whole, otherwise of decimals."""
    whole = all(isinstance(number, int | np.integer) for number in (low, high, value, step))
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    return kind(value=value, min=low, max=max(low, high), step=step, **_described(description, "420px"))


def choice(description: str, options: Sequence[Any]) -> Any:
    """A drop-down list that starts at its first option."""
    return widgets.Dropdown(options=options, **_described(description, "auto"))


def search_box(description: str, options: Sequence[str]) -> Any:
    """A text box that suggests completions."""
    return widgets.Combobox(options=options, placeholder="type a name", **_described(description, "420px"))


def _described(description: str, width: str) -> dict[str, Any]:
    return {"description": description, "style": {"description_width": "initial"}, "layout": {"width": width}}


def sliders(
    draw: Callable[..., object], *, height: float = 4.2, **settings: tuple[float, ...] | list[Any]
) -> Explorer:
    """Your own explorer: `draw(figure, **values)` is called with a value for each further keyword.

    A tuple `(low, high, start)` or `(low, high, start, step)` makes a slider; a list makes a menu.
    """
    controls = [
        choice(name.replace("_", " "), spec)
        if isinstance(spec, list)
        else slider(name.replace("_", " "), *spec)
        for name, spec in settings.items()
    ]

    def draw_by_name(figure: ReusedFigure, *values: Any) -> None:
        draw(figure, **dict(zip(settings, values, strict=True)))

    return Explorer(draw_by_name, controls, height=height, layout="constrained")
