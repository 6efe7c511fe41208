"""Pictures of numbers. Further keywords (`title`, `xlabel`, ...) go to `ax.set`."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from .._input import Array, Table
from .style import COLORS, GREY, plain


def curves(ax: Any, x: Table, lines: Mapping[str, Table], *, marker: str = "", **settings: Any) -> Any:
    """Named curves over one x. They differ by dash as well as by colour."""
    for (name, y), dashes in zip(lines.items(), cycle(["-", "--", "-.", ":"])):
        ax.plot(x, y, linestyle=dashes, marker=marker, label=name)
    if len(lines) > 1:
        ax.legend()
    ax.set(**settings)
    return ax


def bars(ax: Any, values: Table, *, sideways: bool = False, number: str = "", **settings: Any) -> Any:
    """A bar for each entry of a dict or Series, or a group for each row of a DataFrame.

    `number` is a format, such as "{:.2f}", in which to write each bar's value.
    """
    table = pd.DataFrame(values if isinstance(values, pd.DataFrame) else pd.Series(values)).rename(
        index=plain
    )
    kind = "barh" if sideways else "bar"
    table.plot(kind=kind, ax=ax, rot=0, width=0.8, legend=table.shape[1] > 1, color=COLORS, edgecolor="white")
    for group, hatch in zip(ax.containers, cycle(["", "//", "..", "\\\\"])):
        for bar in group:
            bar.set_hatch(hatch)
        if number:
            ax.bar_label(group, fmt=number, padding=2, fontsize=13)
    if table.shape[1] > 1:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    if sideways:
        ax.invert_yaxis()
    ax.margins(**{"x" if sideways else "y": 0.15})
    ax.set(**settings)
    return ax


def eigenvalue_bars(
    ax: Any, eigenvalues: Array, n_components: int = 2, *, log: bool = False, **settings: Any
) -> Any:
    """M's smallest eigenvalues after the zero. Those whose eigenvectors make the map are blue."""
    numbers = np.arange(1, len(eigenvalues))
    heights = np.log10(np.maximum(eigenvalues[1:], 1e-16)) if log else eigenvalues[1:]
    floor = int(np.floor(heights.min() - 0.3)) if log else 0
    ax.bar(numbers, heights - floor, bottom=floor, color=np.where(numbers <= n_components, COLORS[0], GREY))
    if log:  # plain text: typesetting powers of ten would double the time that a slider takes
        powers = range(floor, int(np.ceil(heights.max())) + 1, 1 + int(np.ptp(heights) // 3))
        ax.set_yticks(powers, [f"1e{power}" for power in powers])
    ax.set(**({"xticks": numbers, "xlabel": "number (blue: used)", "ylabel": "eigenvalue of M"} | settings))
    return ax


def heatmap(ax: Any, matrix: Table, *, key: str | None = "", number: str = "", **settings: Any) -> Any:
    """A matrix as colours, with a DataFrame's names. `key` titles the colour bar; `None` omits it."""
    values = np.asarray(matrix, dtype=float)
    top, signed = np.nanmax(abs(values)), np.nanmin(values) < 0
    image = ax.imshow(
        values, cmap="RdBu" if signed else "Blues", vmin=-top if signed else 0, vmax=top, aspect="auto"
    )
    if isinstance(matrix, pd.DataFrame):
        slanted = (
            {"rotation": 30, "ha": "right"} if max(len(str(name)) for name in matrix.columns) > 4 else {}
        )
        ax.set_xticks(range(values.shape[1]), map(plain, matrix.columns), **slanted)
        ax.set_yticks(range(values.shape[0]), map(plain, matrix.index))
    if number:
        for (row, column), value in np.ndenumerate(values):
            color = "white" if abs(value) > 0.6 * top else "black"
            ax.text(column, row, number.format(value), ha="center", va="center", color=color, fontsize=13)
    if key is not None:
        ax.figure.colorbar(image, ax=ax, label=key)
    ax.set(**settings)
    return ax


def digits(axes: Any, X: Array, titles: Any = None, *, signed: bool = False) -> Any:
    """One 28 x 28 image per axes, from 0 (white) to 1 (black); if `signed`, red below 0 and blue above."""
    for number, (ax, pixels) in enumerate(zip(np.ravel(axes), X, strict=False)):
        top = abs(pixels).max() if signed else 1
        ax.imshow(pixels.reshape(28, 28), cmap="RdBu" if signed else "gray_r", vmin=-top * signed, vmax=top)
        ax.set(xticks=[], yticks=[], title="" if titles is None else titles[number])
        ax.spines[:].set(visible=True, color=GREY)
    return axes


def arrows(ax: Any, origins: Table, vectors: Table, texts: Any = None, *, color: str = "black") -> Any:
    """An arrow for each row of `vectors`, from one origin or one each, with a text beyond its tip."""
    vectors = np.atleast_2d(vectors)
    origins = np.broadcast_to(origins, vectors.shape)
    style = {"arrowstyle": "-|>", "color": color, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    for row, (origin, vector) in enumerate(zip(origins, vectors, strict=True)):
        ax.annotate("", origin + vector, origin, arrowprops=style)
        if texts is not None:
            side = {"ha": "left" if vector[0] >= 0 else "right", "va": "bottom" if vector[1] >= 0 else "top"}
            backing = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
            ax.annotate(texts[row], origin + vector, color=color, bbox=backing, **side)
    ax.update_datalim(np.vstack([origins, origins + 1.15 * vectors]))
    ax.autoscale_view()
    return ax
