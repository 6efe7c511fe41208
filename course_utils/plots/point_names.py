"""Write the names of points on a map, so that they neither overlap nor leave the axes."""

from typing import Any

import numpy as np
import textalloc
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from mpl_toolkits.mplot3d.proj3d import proj_transform

from .._input import Array, Table, check_same_order, check_same_rows

MAX_NAME_LENGTH = 26
MAX_POINTS_AVOIDED = 300  # Keeping the names clear of more points than this would be slow.
HIGHLIGHT_COLOR = "#FFE680"


def names(ax: Any, Y: Table, labels: Table, *, first: Any = (), most: int = 30, size: float = 12) -> None:
    """Write names next to the visible points, in the order of the rows, for as long as there is room.

    :param ax: the matplotlib axes on which the points are drawn.
    :param Y: the coordinates of the points.
    :param labels: a name for each point.
    :param first: the row numbers of points that are named before all others. Their names are highlighted.
    :param most: the largest number of names to write.
    :param size: the font size.
    """
    check_same_rows("labels", labels, len(Y))
    check_same_order("labels", labels, Y)
    ax.add_artist(_NamesArtist(np.asarray(Y, dtype=float), list(labels), list(first), most, size))


def shorten(name: str) -> str:
    """Shorten a long name by cutting out its middle. The end is kept, because sequels often differ only there."""
    if len(name) <= MAX_NAME_LENGTH:
        return name
    end_length = 2 * MAX_NAME_LENGTH // 5
    start_length = MAX_NAME_LENGTH - end_length - 1
    return f"{name[:start_length]}…{name[-end_length:]}"


class _NamesArtist(Artist):
    """Places the names while the figure is being drawn, because the size of the axes is not final before that."""

    zorder = 5

    def __init__(
        self, Y: Array, labels: list[Any], highlighted_rows: list[int], max_names: int, font_size: float
    ) -> None:
        super().__init__()
        self.Y = Y
        self.labels = labels
        self.highlighted_rows = highlighted_rows
        self.max_names = max_names
        self.font_size = font_size
        self.placed_artists: list[Artist] = []
        self.set_in_layout(False)

    def get_children(self) -> list[Artist]:
        return self.placed_artists

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        positions = self._positions_in_axes(ax)
        is_visible: Any = ((positions >= 0) & (positions <= 1)).all(axis=1)
        rows_by_priority = dict.fromkeys([*self.highlighted_rows, *range(len(positions))])
        # Some names will find no room, so we try twice as many as we want.
        rows = [row for row in rows_by_priority if is_visible[row]][: 2 * self.max_names]
        self.placed_artists = []
        if rows:
            points_to_avoid = positions[is_visible][:MAX_POINTS_AVOIDED]
            self.placed_artists = self._place(rows, positions, points_to_avoid, ax.bbox.size / ax.figure.dpi)
        for artist in self.placed_artists:
            artist.set(figure=ax.figure, transform=ax.transAxes)
            artist.draw(renderer)

    def _positions_in_axes(self, ax: Any) -> Array:
        """Return where the points are drawn, from (0, 0) at the axes' lower left to (1, 1) at their upper right."""
        xy = self.Y[:, :2]
        if ax.name == "3d":
            x, y, _ = proj_transform(*self.Y.T, ax.get_proj())
            xy = np.column_stack([x, y])
        return ax.transAxes.inverted().transform(ax.transData.transform(xy))

    def _place(
        self, rows: list[int], positions: Array, points_to_avoid: Array, size_in_inches: Array
    ) -> list[Artist]:
        """Return the names of these rows that fit, and the lines that connect the names to their points."""
        # textalloc draws its results, so we give it a temporary figure of the same size as our axes.
        temporary_ax = Figure(tuple(size_in_inches)).add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(0, 1))
        temporary_ax.set_axis_off()
        width_in_inches = size_in_inches[0]
        _, line_ends, texts, _ = textalloc.allocate(
            temporary_ax,
            positions[rows, 0],
            positions[rows, 1],
            [shorten(str(self.labels[row])) for row in rows],
            x_scatter=points_to_avoid[:, 0],
            y_scatter=points_to_avoid[:, 1],
            textsize=self.font_size,
            draw_all=False,
            draw_lines=False,
            margin=0.03 / width_in_inches,
            min_distance=0.06 / width_in_inches,
            max_distance=0.8 / width_in_inches,
            nbr_candidates=120,
            auto_ha=False,
            parse_math=False,
            va="bottom",
        )
        placed = [n for n, text in enumerate(texts) if text][: self.max_names]
        artists: list[Artist] = [
            Line2D(*line_ends[n][:2], color="#444444", linewidth=0.8) for n in placed if line_ends[n]
        ]
        for n in placed:
            color = HIGHLIGHT_COLOR if rows[n] in self.highlighted_rows else "white"
            artists.append(_with_background(texts[n], color))
        return artists


def _with_background(text: Any, color: str) -> Text:
    """Return a copy of a matplotlib text on a background of this colour."""
    background = {"facecolor": color, "alpha": 0.8, "linewidth": 0, "pad": 0}
    x, y = text.get_position()
    font = text.get_fontproperties()
    return Text(x, y, text.get_text(), va="bottom", font=font, bbox=background, parse_math=False)
