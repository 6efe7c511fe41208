"""Charts of numbers: curves, bars, heat maps, images of digits, and vectors.

In each function, `ax` is the matplotlib axes to draw on, and it is also the return value. Extra keyword arguments
(`**settings`), such as `title` and `xlabel`, are passed on to `ax.set`. Those may hold a formula between dollar
signs. All other texts are names, which may come from a user's table, and they are drawn exactly as they are.
"""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from .._input import Array, Table, check_size
from .style import COLORS, GREY, escape_math

MAX_SEPARATE_SHAPES = 5_000  # Matplotlib needs a few milliseconds for each bar, arrow or text.


def curves(ax: Any, x: Table, lines: Mapping[str, Table], *, marker: str = "", **settings: Any) -> Any:
    """Draw several curves over the same x values. Each curve gets its own colour and its own dash pattern.

    :param x: the x values.
    :param lines: a dictionary from each curve's name, which is shown in the legend, to its y values.
    :param marker: a matplotlib marker, such as "o", to draw at each value.
    """
    x = [escape_math(value) if isinstance(value, str) else value for value in x]
    handles = []
    for (name, y), line_style in zip(lines.items(), cycle(["-", "--", "-.", ":"])):
        handles.append(ax.plot(x, y, linestyle=line_style, marker=marker, label=escape_math(name))[0])
    if len(lines) > 1:
        # Matplotlib leaves out a name that starts with "_", unless we pass its curve to the legend.
        handles = list(dict.fromkeys([*ax.get_legend_handles_labels()[0], *handles]))
        ax.legend(handles, [handle.get_label() for handle in handles])
    ax.set(**settings)
    return ax


def bars(ax: Any, values: Table, *, sideways: bool = False, number: str = "", **settings: Any) -> Any:
    """Draw a bar chart.

    :param values: a dictionary or Series, which gives one bar for each entry, or a DataFrame, which gives a
        group of bars for each row.
    :param sideways: if True, the bars are horizontal.
    :param number: a format, such as "{:.2f}", in which each bar's value is written next to it.
    """
    table = values if isinstance(values, pd.DataFrame) else pd.DataFrame(pd.Series(values))
    table = table.rename(index=escape_math, columns=escape_math)
    table = table.rename_axis(index=lambda name: name and escape_math(name), columns=None)
    check_size("plots.bars", table.size, MAX_SEPARATE_SHAPES, "Draw only the largest values.", "bars")
    needs_legend = table.shape[1] > 1
    kind = "barh" if sideways else "bar"
    table.plot(kind=kind, ax=ax, rot=0, width=0.8, legend=False, color=COLORS, edgecolor="white")
    for bars_of_column, hatch in zip(ax.containers, cycle(["", "//", "..", "\\\\"])):
        for bar in bars_of_column:
            bar.set_hatch(hatch)
        if number:
            ax.bar_label(bars_of_column, fmt=number, padding=2, fontsize=13)
    if needs_legend:
        ax.legend(ax.containers, list(table.columns), loc="center left", bbox_to_anchor=(1, 0.5))
    if sideways:
        ax.invert_yaxis()
        ax.margins(x=0.15)
    else:
        ax.margins(y=0.15)
    ax.set(**settings)
    return ax


def eigenvalue_bars(
    ax: Any, eigenvalues: Array, n_components: int = 2, *, log: bool = False, **settings: Any
) -> Any:
    """Draw the smallest eigenvalues of LLE's matrix M as bars.

    :param eigenvalues: the eigenvalues in increasing order. The first one is always 0, and is not drawn.
    :param n_components: how many eigenvectors make the map. Their bars are blue, and the others are grey.
    :param log: if True, the vertical axis is logarithmic.
    """
    numbers = np.arange(1, len(eigenvalues))
    colors = np.where(numbers <= n_components, COLORS[0], GREY)
    if log:
        heights = np.log10(np.maximum(eigenvalues[1:], 1e-16))
        bottom = int(np.floor(heights.min() - 0.3))
        ax.bar(numbers, heights - bottom, bottom=bottom, color=colors)
        # The ticks are plain text, because typesetting powers of ten would double the time that a slider takes.
        powers = range(bottom, int(np.ceil(heights.max())) + 1, 1 + int(np.ptp(heights) // 3))
        ax.set_yticks(powers, [f"1e{power}" for power in powers])
    else:
        ax.bar(numbers, eigenvalues[1:], color=colors)
    defaults = {"xticks": numbers, "xlabel": "number (blue: used)", "ylabel": "eigenvalue of M"}
    ax.set(**(defaults | settings))
    return ax


def heatmap(ax: Any, matrix: Table, *, key: str | None = "", number: str = "", **settings: Any) -> Any:
    """Draw a matrix as coloured cells. Positive entries are blue, and negative entries are red.

    :param matrix: the matrix. If it is a DataFrame, its rows and columns are labelled with their names.
    :param key: the title of the colour bar, or None for no colour bar.
    :param number: a format, such as "{:.2f}", in which each entry is written in its cell.
    """
    values = np.asarray(matrix, dtype=float)
    if number:
        check_size("plots.heatmap", values.size, MAX_SEPARATE_SHAPES, "Leave out number=.", "written numbers")
    largest = np.nanmax(abs(values))
    if np.nanmin(values) < 0:
        image = ax.imshow(values, cmap="RdBu", vmin=-largest, vmax=largest, aspect="auto")
    else:
        image = ax.imshow(values, cmap="Blues", vmin=0, vmax=largest, aspect="auto")
    if isinstance(matrix, pd.DataFrame):
        has_long_names = max(len(str(name)) for name in matrix.columns) > 4
        text_options = {"rotation": 30, "ha": "right"} if has_long_names else {}
        ax.set_xticks(range(values.shape[1]), map(escape_math, matrix.columns), **text_options)
        ax.set_yticks(range(values.shape[0]), map(escape_math, matrix.index))
    if number:
        for (row, column), value in np.ndenumerate(values):
            color = "white" if abs(value) > 0.6 * largest else "black"
            ax.text(column, row, number.format(value), ha="center", va="center", color=color, fontsize=13)
    if key is not None:
        ax.figure.colorbar(image, ax=ax, label=escape_math(key))
    ax.set(**settings)
    return ax


def digits(axes: Any, X: Array, titles: Any = None, *, signed: bool = False) -> Any:
    """Draw each row of X as an image of 28 x 28 pixels, and return `axes`.

    :param axes: an array of axes, with one for each image.
    :param X: rows of 784 pixel values, from 0 (white) to 1 (black).
    :param titles: a title for each image.
    :param signed: if True, the values may have any size. Negative values are red, and positive values are blue.
    """
    for row, (ax, pixels) in enumerate(zip(np.ravel(axes), X, strict=False)):
        image = pixels.reshape(28, 28)
        if signed:
            largest = abs(pixels).max()
            ax.imshow(image, cmap="RdBu", vmin=-largest, vmax=largest)
        else:
            ax.imshow(image, cmap="gray_r", vmin=0, vmax=1)
        ax.set(xticks=[], yticks=[], title="" if titles is None else escape_math(titles[row]))
        ax.spines[:].set(visible=True, color=GREY)
    return axes


def arrows(ax: Any, origins: Table, vectors: Table, texts: Any = None, *, color: str = "black") -> Any:
    """Draw each row of `vectors` as an arrow.

    :param origins: the point where all the arrows start, or one starting point for each arrow.
    :param vectors: the two components of each arrow.
    :param texts: a text for each arrow, which is written just beyond its tip.
    :param color: the colour of the arrows and of their texts.
    """
    vectors = np.atleast_2d(vectors)
    check_size("plots.arrows", len(vectors), MAX_SEPARATE_SHAPES, "Draw only the longest ones.", "arrows")
    origins = np.broadcast_to(origins, vectors.shape)
    arrow_style = {"arrowstyle": "-|>", "color": color, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    background = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
    for row, (origin, vector) in enumerate(zip(origins, vectors, strict=True)):
        tip = origin + vector
        ax.annotate("", tip, origin, arrowprops=arrow_style)
        if texts is not None:
            horizontal = "left" if vector[0] >= 0 else "right"
            vertical = "bottom" if vector[1] >= 0 else "top"
            ax.annotate(
                escape_math(texts[row]), tip, color=color, bbox=background, ha=horizontal, va=vertical
            )
    # Matplotlib ignores annotations when it chooses the limits of the axes, so we make room for them ourselves.
    ax.update_datalim(np.vstack([origins, origins + 1.15 * vectors]))
    ax.autoscale_view()
    return ax
