import gc

import numpy as np
import pytest
from matplotlib.axes import Axes
from matplotlib.text import Text
from samples import blobs, noise, sheet
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cdist

from course_utils import datasets, explore, lle, quality, tsne
from course_utils.explore import frame


def control(explorer, description):
    (found,) = (control for control in explorer.controls if control.description == description)
    return found


def words(explorer):
    return " ".join(" ".join(text.get_text() for text in explorer.figure.findobj(Text)).split())


def map_on_screen(explorer):
    (ax,) = (ax for ax in explorer.figure.axes if ax.get_xlabel() == "map axis 1")
    return ax.lines[0].get_xydata()


METHODS = [(explore.lle, lle.fit, "K"), (explore.tsne, tsne.fit, "perplexity")]


@pytest.mark.parametrize("make, fit, name", METHODS)
def test_the_picture_is_the_fit_with_its_scores(make, fit, name):
    X = sheet()[0]
    explorer = make(X)
    control(explorer, name).value = 17
    Y, shown = fit(X, 17).embedding, map_on_screen(explorer)
    np.testing.assert_allclose(Y @ orthogonal_procrustes(Y, shown)[0], shown, atol=1e-9)
    assert f"neighbours kept {quality.neighbors_kept(X, Y):.2f}" in words(explorer)


@pytest.mark.parametrize("make, _fit, name", METHODS)
def test_the_map_does_not_flip_or_spin(make, _fit, name):
    explorer = make(datasets.swiss_roll(300)[0])
    for _ in range(8):
        before = map_on_screen(explorer)
        control(explorer, name).value += 1
        turn, _ = orthogonal_procrustes(map_on_screen(explorer), before - before.mean(axis=0))
        np.testing.assert_allclose(turn, np.eye(2), atol=1e-6)


@pytest.mark.parametrize("make, fit, name", METHODS)
@pytest.mark.parametrize("metric", ["cosine", "precomputed"])
def test_the_metric_reaches_the_fit_and_the_scores(make, fit, name, metric):
    X = noise(80, 4) if metric == "cosine" else cdist(noise(80, 4), noise(80, 4), "cityblock")
    explorer = make(X, metric=metric)
    Y = fit(X, control(explorer, name).value, metric=metric).embedding
    np.testing.assert_allclose(map_on_screen(explorer), Y, atol=1e-9)
    assert f"neighbours kept {quality.neighbors_kept(X, Y, metric=metric):.2f}" in words(explorer)
    for other in explore.compare(X, metric=metric), explore.tsne_gallery({"X": (X, None)}, metric=metric):
        assert "neighbours kept" in words(other) and "No picture" not in words(other)


def test_a_split_graph_is_shown_and_explained():
    explorer = explore.lle(blobs(n=90, gap=30))
    assert "Map, K = 30" in words(explorer)
    control(explorer, "K").value = 10
    assert "3 closed groups (sizes 30, 30, 30)" in words(explorer) and "Closed groups" in words(explorer)


@pytest.mark.parametrize("make", [explore.lle, explore.tsne, explore.compare])
@pytest.mark.parametrize("X", [noise(3, 2), noise(5, 1), np.repeat(noise(6, 4), 5, axis=0)])
def test_no_setting_raises_on_awkward_data(make, X):
    explorer = make(X)
    for slider in explorer.controls:
        for value in slider.min, slider.min + 3, slider.max:
            slider.value = value
            explorer.refresh()
            assert "No picture" in words(explorer) or "neighbours kept" in words(explorer)


def test_the_scrubber_goes_back_to_the_start():
    explorer = explore.tsne(blobs())
    control(explorer, "step").value = 0
    assert map_on_screen(explorer).std() < 0.02 and "step 0" in words(explorer)


@pytest.mark.parametrize("make", [explore.lle, explore.tsne, explore.compare])
@pytest.mark.parametrize("labels", [np.arange(90) % 3, np.arange(90.0), [f"p{row}" for row in range(90)]])
def test_a_picture_keeps_no_trace_of_those_before(make, labels):
    explorer = make(blobs(n=90, gap=4), labels)
    start, first, n_artists = (
        explorer.controls[0].value,
        bytes(explorer.image.value),
        len(explorer.figure.findobj()),
    )
    for value in 3, 40:
        explorer.controls[0].value = value
    explorer.picture.cache_clear()
    explorer.controls[0].value = start
    assert (
        bytes(explorer.image.value) == first and len(explorer.figure.findobj()) <= n_artists + 30
    )  # spare ticks


def test_two_explorers_do_not_disturb_each_other():
    one, other = explore.lle(sheet()[0]), explore.lle(sheet()[0])
    before = bytes(other.image.value)
    control(one, "K").value = 20
    assert bytes(other.image.value) == before != bytes(one.image.value)


def test_500_moves_leave_nothing_behind_and_recent_pictures_are_remembered():
    drawn = []

    def draw(figure, x):
        drawn.append(x)
        figure.add_axes((0, 0, 1, 1)).set_axis_off()

    def living_axes():
        gc.collect()
        return sum(type(thing) is Axes for thing in gc.get_objects())

    explorer = frame.Explorer(draw, [frame.slider("x", 0, 500, 0)], height=0.2)
    before = living_axes()
    for explorer.controls[0].value in [*range(501), 499, 498]:
        pass
    assert drawn == list(range(501)) and living_axes() <= before + 1
    assert explorer.picture.cache_info().currsize == frame.REMEMBERED_PICTURES


def test_finding_a_name_lists_its_neighbors():
    films = datasets.films().top(100)
    explorer = explore.tastes(films)
    nearest = lle.fit_matlab(films.counts, 12).neighbors[films.items == "Toy Story"][0, 0]
    control(explorer, "find").value = " toy stroy"
    assert f"Toy Story 1. {films.items[nearest][:12]}" in words(explorer)
    control(explorer, "find").value = "$x^$"
    assert "No such name" in words(explorer)
    control(explorer, "map of").value = "people"
    assert control(explorer, "find").options[0].startswith("viewer")


def test_labels_of_the_wrong_length_are_refused():
    with pytest.raises(ValueError, match="3 entries for 150 points"):
        explore.tsne(blobs(), [1, 2, 3])
