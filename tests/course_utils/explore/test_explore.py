"""What the explorers send to the browser. `browser/test_map.py` has what it does with that."""

import gc

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from samples import blobs, noise, sheet
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cdist, pdist

from course_utils import datasets, explore, isomap, lle, methods, quality, tsne, umap
from course_utils.explore import figure_explorer, live_map


def control(explorer, description):
    (found,) = (control for control in explorer.controls if control.description == description)
    return found


def words(explorer):
    parts = explorer.view.frame["panels"]
    return " ".join(" ".join([part["title"], part.get("problem", ""), *part["footer"]]) for part in parts)


def map_on_screen(explorer):
    panel = explorer.view.frame["panels"][-1]
    return np.frombuffer(panel["xyz"], "<f4").reshape(-1, 3)[:, : panel["dimensions"]]


def links_on_screen(explorer):
    links, count = explorer.view.frame["links"], explorer.view.points["count"]
    return (
        np.frombuffer(links[key], kind).reshape(count, -1)
        for key, kind in [("nearest", "<i4"), ("strengths", "<f4")]
    )


def assert_same_shape(shown, Y):
    np.testing.assert_allclose(pdist(shown) / pdist(shown).max(), pdist(Y) / pdist(Y).max(), atol=1e-5)


METHODS = [(explore.lle, lle.fit, "K"), (explore.tsne, tsne.fit, "perplexity")]
METHODS += [(explore.isomap, isomap.fit, "K"), (explore.umap, umap.fit, "K")]


@pytest.mark.parametrize("make, fit, name", METHODS)
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_the_picture_is_the_fit_with_its_measures(make, fit, name, metric):
    points = noise(80, 4)[[*range(80), 3]]  # the last row is a copy
    X = cdist(points, points, "cityblock") if metric == "precomputed" else points
    explorer = make(X, metric=metric)
    control(explorer, name).value = 17
    Y = fit(X, 17, metric=metric).embedding
    assert_same_shape(map_on_screen(explorer), Y)
    assert f"kNN recall {quality.neighbors_kept(X, Y, metric=metric):.2f}" in words(explorer)
    (called,) = (called for called, method in methods.METHODS.items() if method.fit is fit)
    others = [explore.compare(X, methods=["PCA", called], metric=metric)]
    for other in others + (
        [explore.tsne_gallery({"X": (X, None)}, metric=metric)] if fit is tsne.fit else []
    ):
        control(other, name).value = 17
        assert_same_shape(map_on_screen(other), Y)


def test_lles_map_does_not_flip_or_rotate():
    explorer = explore.lle(datasets.swiss_roll(300)[0])
    for _ in range(8):
        before = map_on_screen(explorer)
        control(explorer, "K").value += 1
        rotation, _ = orthogonal_procrustes(map_on_screen(explorer), before - before.mean(axis=0))
        np.testing.assert_allclose(rotation, np.eye(2), atol=1e-4)


def test_tsne_shows_whom_each_point_picks_and_can_replay_its_descent():
    X = blobs(n=90)
    explorer, fitted, conditional = explore.tsne(X), tsne.fit(X), tsne.conditional_probabilities(X, 30)
    picked, chances = links_on_screen(explorer)
    np.testing.assert_array_equal(picked, np.argsort(-conditional)[:, :30])
    np.testing.assert_allclose(chances, np.take_along_axis(conditional, picked, 1), rtol=1e-4)
    film = explorer.view.frame["panels"][0]["film"]
    at_step_50 = np.frombuffer(film["places"], "<i2").reshape(-1, 90, 2)[5] / 32767 * film["widths"][5] / 2
    np.testing.assert_allclose(pdist(at_step_50), pdist(fitted.snapshots[50]), atol=film["widths"][5] / 5000)
    np.testing.assert_allclose(explorer.view.frame["chart"]["y"], fitted.costs)


def test_a_split_graph_is_shown_and_explained():
    explorer = explore.lle(blobs(n=90, gap=30))
    assert "LLE, K = 30" in words(explorer)
    control(explorer, "K").value = 10
    assert "3 closed groups (sizes 30, 30, 30)" in words(explorer)
    assert len(explorer.view.frame["panels"][0]["coloring"]["groups"]) == 3


@pytest.mark.parametrize("make", [explore.lle, explore.tsne, explore.compare, explore.isomap, explore.umap])
@pytest.mark.parametrize("X", [noise(3, 2), noise(5, 1), np.repeat(noise(6, 4), 5, axis=0)])
def test_no_setting_raises_on_awkward_data(make, X):
    explorer = make(X)
    for slider in explorer.controls:
        for value in slider.min, slider.min + 3, slider.max:
            slider.value = value
            assert "No picture" in words(explorer) or "kNN recall" in words(explorer)


def test_a_selection_outlasts_a_slider_but_not_a_change_of_data():
    explorer = explore.tsne_gallery({"blobs": (blobs(n=60), None), "noise": (noise(40, 3), None)})
    explorer.view.lassoed = [50, 51]
    control(explorer, "perplexity").value = 5
    assert explorer.selection.tolist() == [50, 51]
    control(explorer, "data set").value = "noise"
    assert explorer.selection.tolist() == [] and explorer.view.points["count"] == 40


def test_only_so_many_scenes_are_cached(monkeypatch):
    monkeypatch.setattr(live_map, "MAX_CACHED_SCENES", 3)
    explorer = explore.lle(sheet()[0])
    for explorer.controls[0].value in 13, 14, 12, 15:
        pass
    assert list(explorer.cached_scenes) == [(14,), (12,), (15,)]


def test_a_figures_slider_leaves_nothing_behind_and_remembers_recent_pictures():
    def living_figures():
        gc.collect()
        return sum(type(thing) is Figure for thing in gc.get_objects())

    drawn, before = [], living_figures()
    explorer = explore.sliders(lambda _, x: drawn.append(x), x=(0, 150, 0), height=0.2)
    for explorer.controls[0].value in [*range(151), 149, 148]:
        pass
    assert drawn == list(range(151)) and living_figures() <= before
    assert explorer.cached_render.cache_info().currsize == figure_explorer.MAX_CACHED_PICTURES


@pytest.mark.parametrize("is_own", [False, True])
def test_tastes_are_mapped_by_the_papers_method_in_two_or_three_dimensions(is_own):
    films = datasets.films().top(60)
    explorer = explore.tastes(pd.DataFrame(films.counts, index=films.items) if is_own else films)
    control(explorer, "metric").value, control(explorer, "dimensions").value = "kl", 3
    fitted = lle.fit_matlab(films.counts, 12, 3, metric="kl")
    assert_same_shape(map_on_screen(explorer), fitted.embedding)
    np.testing.assert_array_equal(next(links_on_screen(explorer)), fitted.neighbors)
    assert explorer.view.points["names"] == list(films.items)
    control(explorer, "map of").value = "people"
    assert explorer.view.points["count"] == 68


def test_labels_of_the_wrong_length_are_refused():
    with pytest.raises(ValueError, match="3 entries for 150 points"):
        explore.tsne(blobs(), [1, 2, 3])
