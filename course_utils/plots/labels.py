"""Names on a map: as many as fit, never overlapping and never outside the axes."""

from typing import Any

import numpy as np
import textalloc
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from mpl_toolkits.mplot3d.proj3d import proj_transform

from .._input import Array, Table, check_same_order, check_same_rows

LONGEST_NAME = 26


def names(ax: Any, Y: Table, labels: Table, *, first: Any = (), most: int = 30, size: float = 12) -> None:
    """Name at most `most` of the visible points. The rows in `first` go first, highlighted."""
    check_same_rows("labels", labels, len(Y))
    check_same_order("labels", labels, Y)
    ax.add_artist(_Names(np.asarray(Y, dtype=float), list(labels), list(first), most, size))


class _Names(Artist):
    """Places its names while the figure is drawn: only then is the size of the axes final."""

    zorder = 5

    def __init__(self, Y: Array, labels: list[Any], first: list[int], most: int, size: float) -> None:
        super().__init__()
        self.Y, self.labels, self.first, self.most, self.size = Y, labels, first, most, size
        self.placed: list[Artist] = []
        self.set_in_layout(False)

    def get_children(self) -> list[Artist]:
        return self.placed

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        flat = np.transpose(proj_transform(*self.Y.T, ax.get_proj())[:2]) if ax.name == "3d" else self.Y
        spots = ax.transAxes.inverted().transform(ax.transData.transform(flat[:, :2]))
        visible = ((spots >= 0) & (spots <= 1)).all(axis=1)
        rows = [row for row in dict.fromkeys([*self.first, *range(len(spots))]) if visible[row]]
        inches = ax.bbox.size / ax.figure.dpi
        rows = rows[: 2 * self.most]
        self.placed = self._place(rows, spots, spots[visible][:300], inches) if rows else []
        for artist in self.placed:
            artist.set(figure=ax.figure, transform=ax.transAxes)
            artist.draw(renderer)

    def _place(self, rows: list[int], spots: Array, obstacles: Array, inches: Array) -> list[Artist]:
        """Let textalloc find room on an empty figure of the same size, in fractions of the axes."""
        scratch = Figure(tuple(inches)).add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(0, 1))
        scratch.set_axis_off()
        _, leaders, texts, _ = textalloc.allocate(
            scratch,
            spots[rows, 0],
            spots[rows, 1],
            [shorten(str(self.labels[row])) for row in rows],
            x_scatter=obstacles[:, 0],
            y_scatter=obstacles[:, 1],
            textsize=self.size,
            draw_all=False,
            draw_lines=False,
            margin=0.03 / inches[0],
            min_distance=0.06 / inches[0],
            max_distance=0.8 / inches[0],
            nbr_candidates=120,
            auto_ha=False,
            parse_math=False,
            va="bottom",
        )
        fitted = [n for n, text in enumerate(texts) if text][: self.most]
        lines = [Line2D(*leaders[n][:2], color="#444444", linewidth=0.8) for n in fitted if leaders[n]]
        return [*lines, *(_backed(texts[n], "#FFE680" if rows[n] in self.first else "white") for n in fitted)]


def _backed(text: Any, color: str) -> Text:
    backing = {"facecolor": color, "alpha": 0.8, "linewidth": 0, "pad": 0}
    (x, y), font = text.get_position(), text.get_fontproperties()
    return Text(x, y, text.get_text(), va="bottom", font=font, bbox=backing, parse_math=False)


def shorten(name: str, length: int = LONGEST_NAME) -> str:
    """Cut the middle, since sequels and second spellings differ at the end."""
    tail = 2 * length // 5
    return name if len(name) <= length else f"{name[: length - tail - 1]}…{name[-tail:]}"
