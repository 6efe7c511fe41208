from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from samples import noise

from course_utils import datasets, lle, plots

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # such as a glyph that no font has


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def drawn_names(ax):
    ax.figure.canvas.draw()
    return [text for artist in ax.artists for text in artist.findobj(Text)]


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("table", [datasets.listening, datasets.films])
def test_names_neither_overlap_nor_leave_the_axes(table, d):
    top = table().top(100)
    axes = plots.panels(2, subplot_kw={"projection": "3d"} if d == 3 else {})
    for ax in axes:  # the second panel's legend moves the first
        plots.taste_map(ax, lle.fit_matlab(top.counts, 12, d), top.items, top.genres, most=100)
    for ax in axes:
        boxes = [text.get_window_extent() for text in drawn_names(ax)]
        assert len(boxes) >= 5
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
        assert all(ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max) for box in boxes)


def test_names_are_drawn_as_text():
    names = ["Ke$ha", "A$AP $", "Björk", "$\\frac$", "_under", "Кино"]
    if len(plots.style.STYLE["font.family"]) > 1:
        names.append("浜崎あゆみ")
    Y = np.c_[np.arange(len(names)), np.arange(len(names))]
    ax = plots.scatter(plots.panels(), Y, names)
    plots.names(ax, Y, names)
    assert sorted(text.get_text() for text in drawn_names(ax)) == sorted(names)
    assert len(ax.get_legend().get_texts()) == len(names)


def test_a_close_up_names_the_points_that_it_shows():
    Y, names = noise(100, 2), [f"p{row}" for row in range(100)]
    ax = plots.draw_map(plots.panels(), Y, names)
    plots.close_up(ax, Y, 99, n_points=5)
    shown = [text.get_text() for text in drawn_names(ax)]
    assert "p99" in shown and len(shown) < 30


@pytest.mark.parametrize(
    "labels",
    [
        np.arange(60) % 20 * 1.5,
        [f"group {row % 20}" for row in range(60)],
        pd.Series(["a", None, "b"] * 20, index=range(100, 160), dtype="category"),
        [np.nan, *range(59)],
        [True, False] * 30,
    ],
)
def test_every_point_is_drawn_whatever_the_labels(labels):
    ax = plots.draw_map(plots.panels(), noise(60, 2), labels)
    ax.figure.canvas.draw()
    dots = [line.get_xydata() for line in ax.lines] + [
        np.ma.compress_rows(dots.get_offsets()) for dots in ax.collections
    ]
    assert sum(map(len, dots)) == 60


NAMES = ["$x_$", "_under"]
NAMED_TABLE = pd.DataFrame([[1, 2], [3, 4]], pd.Index(NAMES, name="$y^$"), pd.Index(NAMES, name="$z^$"))


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: plots.curves(ax[0], [0, 1], NAMED_TABLE.to_dict("list")),
        lambda ax: plots.curves(ax[0], NAMED_TABLE.index, {"a": [1, 2]}),
        lambda ax: plots.arrows(ax[0], [0, 0], NAMED_TABLE, NAMES),
        lambda ax: plots.digits(ax, np.zeros((2, 784)), NAMES),
        lambda ax: plots.bars(ax[0], NAMED_TABLE.reset_index(drop=True)),
        lambda ax: plots.bars(ax[0], NAMED_TABLE["$x_$"], sideways=True),
        lambda ax: plots.heatmap(ax[0], NAMED_TABLE, key="$y^$"),
        lambda ax: plots.draw_map(ax[0], noise(2, 2), NAMES, key="$y^$"),
    ],
)
def test_every_plot_draws_the_names_from_a_table_as_text(draw):
    axes = plots.panels(2)
    draw(axes)
    axes[0].figure.canvas.draw()
    assert {r"\$x_\$", "_under"} <= {text.get_text() for text in axes[0].figure.findobj(Text)}
