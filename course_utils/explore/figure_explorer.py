"""Sliders for a matplotlib figure that you draw yourself."""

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
from .controls import Explorer, menu, slider

MAX_CACHED_PICTURES = 100
DOTS_PER_INCH = 100


class FigureExplorer(Explorer):
    """Calls `draw(figure, *values)` with an empty figure and the controls' values whenever a control changes."""

    def __init__(self, draw: Callable[..., object], controls: Sequence[Any], height: float) -> None:
        self.draw = draw
        self.height = height
        self.cached_render = lru_cache(MAX_CACHED_PICTURES)(self._render)
        layout = widgets.Layout(width="100%", max_width=f"{DOTS_PER_INCH * WIDTH}px")
        super().__init__(controls, widgets.Image(format="png", layout=layout))
        self.refresh()

    def picture(self, *values: Any) -> bytes:
        """Return the figure for these values of the controls, as the bytes of a PNG image."""
        return self.cached_render(*values)

    def refresh(self) -> None:
        self.view.value = self.picture(*self.values)

    def _render(self, *values: Any) -> bytes:
        png = io.BytesIO()
        with matplotlib.rc_context(STYLE):
            figure = Figure((WIDTH, self.height), layout="constrained")
            try:
                self.draw(figure, *values)
            except InputError as error:
                figure.clear()
                message = textwrap.fill(f"No picture. {error}", 70)
                figure.text(0.5, 0.5, message, ha="center", va="center", parse_math=False)
            # The image is only sent to the browser, so speed matters more than size.
            figure.savefig(png, format="png", dpi=DOTS_PER_INCH, pil_kwargs={"compress_level": 1})
        return png.getvalue()


def sliders(
    draw: Callable[..., object], *, height: float = 4.2, **settings: tuple[Any, ...] | list[Any]
) -> FigureExplorer:
    """Put sliders and menus above a matplotlib figure, and redraw the figure when one of them changes.

    For example, `explore.sliders(draw, angle=(0, 180, 45))` calls `draw(figure, angle=45)` at first.

    :param draw: a function that draws on an empty matplotlib figure. It receives the figure, and then the value
        of each control as a keyword argument.
    :param height: the height of the figure, in inches.
    :param settings: one keyword argument for each control. A tuple `(low, high, start)` or
        `(low, high, start, step)` makes a slider. A list of options makes a menu.
    """
    controls = []
    for name, setting in settings.items():
        description = name.replace("_", " ")
        if isinstance(setting, list):
            controls.append(menu(description, setting))
        else:
            controls.append(slider(description, *setting))

    def draw_with_keywords(figure: Figure, *values: Any) -> None:
        draw(figure, **dict(zip(settings, values, strict=True)))

    return FigureExplorer(draw_with_keywords, controls, height)
