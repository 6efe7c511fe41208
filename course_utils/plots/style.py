"""The style of every figure. Text is large enough for a lecture hall, and the colours suit colour-blind readers."""

import io
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib import font_manager
from PIL import Image

# The first seven colours are from Okabe and Ito's palette, and the last four are from Paul Tol's.
# Each group of points also gets its own marker, so that colour is never the only difference.
COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
COLORS += ["#882255", "#999933", "#332288", "#44AA99"]
MARKERS = "o^sDvPX<>*p"
GREY = "#BBBBBB"
WIDTH = 11  # The default width of a figure in inches. This is 1,100 pixels, which is the width of a slide.

# Matplotlib's own font has no Chinese, Japanese or Korean (CJK) characters. These fonts from Linux, macOS and
# Windows have them, and are used if they are installed.
_CJK_FONTS = ["Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback", "Arial Unicode MS"]
_CJK_FONTS += ["Microsoft YaHei", "Yu Gothic", "Malgun Gothic"]
STYLE: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", *sorted(set(_CJK_FONTS) & set(font_manager.get_font_names()))],
    "font.size": 14,
    "axes.titlesize": 15,
    "axes.prop_cycle": plt.cycler(color=COLORS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 13,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 2.2,
    "figure.dpi": 100,
}


def panels(
    n_columns: int = 1, n_rows: int = 1, *, height: float = 4.2, width: float = WIDTH, **options: Any
) -> Any:
    """Start a figure in the course's style, and return its axes, or an array of axes if there are several.

    :param n_columns: the number of panels from left to right.
    :param n_rows: the number of panels from top to bottom.
    :param height: the height of the whole figure, in inches.
    :param width: the width of the whole figure, in inches.
    :param options: further arguments for `plt.subplots`, such as `sharey=True`.
    """
    plt.rcParams.update(STYLE)
    _, axes = plt.subplots(n_rows, n_columns, figsize=(width, height), layout="constrained", **options)
    return axes


def show(alt: str) -> None:
    """Display the current figure and close it. `alt` describes the figure for readers who cannot see it."""
    figure = plt.gcf()
    full_png = io.BytesIO()
    figure.savefig(full_png, format="png")
    plt.close(figure)

    # With only 256 colours the figure looks the same, and the notebook is a third of the size.
    image = Image.open(full_png).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    small_png = io.BytesIO()
    image.save(small_png, "png", optimize=True)
    output = {"image/png": small_png.getvalue(), "text/plain": alt}
    display(output, raw=True, metadata={"image/png": {"alt": alt}})


def escape_math(text: object) -> str:
    """Escape the dollar signs in a text such as "A$AP $", so that matplotlib does not read it as a formula."""
    return str(text).replace("$", r"\$")
