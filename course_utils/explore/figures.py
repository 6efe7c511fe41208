"""Sliders for a matplotlib figure of your own."""

import io
import textwrap
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import ipywidgets as widgets
import matplotlib
from matplotlib.figure import Figure

from .._input import InputError
from ..plots.style import STYLE, WIDTH
from .controls import Explorer, choice, slider

REMEMBERED_PICTURES = 100


class FigureExplorer(Explorer):
    """Calls `draw(figure, *values of the controls)` on an empty figure whenever a control changes."""

    def __init__(self, draw: Callable[..., object], controls: Sequence[Any], height: float) -> None:
        self.draw, self.height, self.remembered = draw, height, lru_cache(REMEMBERED_PICTURES)(self._render)
        shape = widgets.Layout(width="100%", max_width=f"{100 * WIDTH}px")
        super().__init__(controls, widgets.Image(format="png", layout=shape))
        self.refresh()

    def picture(self, *values: Any) -> bytes:
        """A PNG."""
        return self.remembered(*values)

    def refresh(self) -> None:
        self.view.value = self.picture(*self.values)

    def _render(self, *values: Any) -> bytes:
        with matplotlib.rc_context(STYLE):
            figure = Figure((WIDTH, self.height), layout="constrained")
            try:
                self.draw(figure, *values)
            except InputError as problem:
                figure.clear()
                why = textwrap.fill(f"No picture. {problem}", 70)
                figure.text(0.5, 0.5, why, ha="center", va="center", parse_math=False)
            quickly = {"compress_level": 1}  # it is only going to the browser
            figure.savefig(content := io.BytesIO(), format="png", dpi=100, pil_kwargs=quickly)
        return content.getvalue()


def sliders(
    draw: Callable[..., object], *, height: float = 4.2, **settings: tuple[Any, ...] | list[Any]
) -> FigureExplorer:
    """Your own explorer: `draw(figure, **values)` is called with a value for each further keyword.

    A tuple `(low, high, start)` or `(low, high, start, step)` makes a slider; a list makes a menu.
    """
    controls = [
        choice(name.replace("_", " "), spec)
        if isinstance(spec, list)
        else slider(name.replace("_", " "), *spec)
        for name, spec in settings.items()
    ]

    def draw_by_name(figure: Figure, *values: Any) -> None:
        draw(figure, **dict(zip(settings, values, strict=True)))

    return FigureExplorer(draw_by_name, controls, height)
