"""The figure that an explorer draws on again and again."""

import io
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

Place = tuple[float, float, float, float]  # left, bottom, width and height, as fractions of the figure


class ReusedFigure(Figure):
    """Keeps its panels between pictures: making new axes takes longer than fitting LLE."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.agg = FigureCanvasAgg(self)
        self.panels: dict[Place, Any] = {}

    def panel(self, place: Place) -> Any:
        """Empty axes at this place. Each place should hold the same kind of plot every time."""
        if place not in self.panels:
            self.panels[place] = self.add_axes(place)
        ax = self.add_axes(self.panels[place])
        ax.set(position=place, title="", autoscale_on=True, prop_cycle=None)
        ax.relim()
        return ax

    def wipe(self) -> None:
        """Take everything off the figure."""
        for ax in self.panels.values():
            for bar in filter(None, (dots.colorbar for dots in ax.collections)):
                bar.remove()
            for artist in [*ax.lines, *ax.collections, *ax.patches, *ax.texts, *ax.artists]:
                artist.remove()
            ax.containers.clear()
            ax.legend_ = None
        for ax in self.axes:
            self.delaxes(ax)  # or `clear` would rebuild each one before dropping it
        self.clear()

    def png(self) -> bytes:
        """Draw it. The picture is only going to the browser, so compress it lightly."""
        self.agg.draw()
        content = io.BytesIO()
        Image.fromarray(np.asarray(self.agg.buffer_rgba())).convert("RGB").save(
            content, "png", compress_level=1
        )
        return content.getvalue()
