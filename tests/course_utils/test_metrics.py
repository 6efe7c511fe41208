"""One entry in `METRICS` is enough to add a metric, and every entry's fast functions match its plain one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import noise
from scipy.spatial.distance import cdist

from course_utils import (
    eigenmaps,
    explore,
    isomap,
    kernel_pca,
    lle,
    mds,
    methods,
    neighbors,
    quality,
    tsne,
    umap,
)
from course_utils.distances import METRICS, Metric, every_row
from course_utils.project.scaling import Preprocessing

X = noise(80, 4)[[*range(80), 3, 3]]  # with two copies of a row
DISTANCES = cdist(X, X, "cityblock")


@pytest.fixture
def manhattan(monkeypatch):
    """Add the metric that the docstring of `distances.metrics` gives as its example."""
    metric = Metric(squared_distances=lambda A, B: cdist(A, B, "cityblock") ** 2)
    monkeypatch.setitem(METRICS, "manhattan", metric)


@pytest.mark.parametrize("metric", [name for name in METRICS if name != "precomputed"])
@pytest.mark.parametrize("n_features", [4, 40])
def test_the_fast_functions_agree_with_the_plain_formula(metric, n_features):
    counts = np.random.default_rng(0).integers(1, 10**6, (90, n_features))
    points = every_row(counts, metric, allow_asymmetric=True).points
    plain = points.exact_squared_distances()
    assert_allclose(points.squared_distances(), plain, atol=1e-9 * plain.max())
    nearest, squared = points.nearest_others(5)
    assert_allclose(squared, np.sort(plain)[:, 1:6], rtol=1e-8)
    assert_allclose(squared, np.take_along_axis(plain, nearest, axis=1), rtol=1e-8)
    if METRICS[metric].is_symmetric:
        assert_allclose(plain, plain.T)


@pytest.mark.parametrize(
    "compute",
    [
        lambda X, metric: mds.fit(X, metric=metric).embedding,
        lambda X, metric: isomap.fit(X, metric=metric).embedding,
        lambda X, metric: eigenmaps.fit(X, metric=metric).embedding,
        lambda X, metric: lle.fit(X, metric=metric).neighbors,
        lambda X, metric: tsne.fit(X, metric=metric, init="random", n_iter=10).embedding,
        lambda X, metric: tsne.fit_simple(X, metric=metric, n_iter=10).embedding,
        lambda X, metric: umap.fit(X, metric=metric).embedding,
        lambda X, metric: umap.fit_simple(X, metric=metric).embedding,
        lambda X, metric: neighbors.nearest_neighbors(X, 5, metric=metric),
        lambda X, metric: quality.neighbors_kept(X, noise(82, 2), metric=metric),
        lambda X, metric: quality.trustworthiness(X, noise(82, 2), metric=metric),
        lambda X, metric: quality.rank_correlation(X, noise(82, 2), metric=metric),
        lambda X, metric: [*quality.scorer(X, metric=metric)(noise(82, 2)).values()],
    ],
)
def test_a_new_metric_gives_the_same_as_its_table_of_distances(manhattan, compute):
    result = compute(X, "manhattan")
    assert_allclose(result, compute(DISTANCES, "precomputed"), atol=1e-9)
    assert not np.allclose(result, compute(X, "euclidean"))


def test_new_rows_are_placed_by_a_new_metric(manhattan):
    new = noise(5, 4, seed=1)
    nearest = np.argsort(cdist(new, X[:80], "cityblock"))[:, :12]
    result = lle.fit(X, 12, metric="manhattan")
    weights = lle.solve_weights(lle.local_grams(new, X[nearest]), 1e-3)
    assert_allclose(result.transform(new), (weights[:, :, None] * result.embedding[nearest]).sum(axis=1))

    by_name = tsne.fit(X, metric="manhattan", init="random")
    by_table = tsne.fit(DISTANCES, metric="precomputed", init="random")
    assert_allclose(by_name.transform(new), by_table.transform(cdist(new, X, "cityblock")))


@pytest.mark.parametrize(
    "explorer",
    [
        explore.lle,
        explore.tsne,
        explore.isomap,
        explore.umap,
        explore.exaggeration,
        lambda X, metric: explore.compare(X, methods=[*methods.METHODS], metric=metric),
        lambda X, metric: explore.tsne_gallery({"noise": (X, None)}, metric=metric),
    ],
)
def test_the_explorers_show_the_neighbors_of_a_new_metric(manhattan, explorer):
    frame = explorer(X[:80], metric="manhattan").view.frame
    assert not [panel for panel in frame["panels"] if "problem" in panel]
    shown = np.frombuffer(frame["links"]["nearest"], "<i4").reshape(80, -1)
    assert_array_equal(shown[:, :5], np.argsort(DISTANCES[:80, :80])[:, 1:6])


def test_the_project_takes_a_new_metric_but_not_after_pca(manhattan):
    assert Preprocessing(scaling="none", metric="manhattan", pca_first=None).final_metric == "manhattan"
    with pytest.raises(ValueError, match="PCA does not keep manhattan distances"):
        Preprocessing(scaling="none", metric="manhattan", pca_first=5)


FITS = [mds.fit, kernel_pca.fit, isomap.fit, eigenmaps.fit, tsne.fit, tsne.fit_simple, umap.fit]


@pytest.mark.parametrize("function", [*FITS, quality.scorer])
def test_a_metric_that_is_not_symmetric_is_refused_for_that_reason(function):
    with pytest.raises(
        ValueError, match="metric='kl' cannot be used here, because it is not symmetric.*lle.fit"
    ):
        function(abs(X), metric="kl")


@pytest.mark.parametrize("function", [*FITS, lle.fit, lambda X, metric: quality.scorer(X, metric=metric)(X)])
@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (Metric(squared_distances=lambda A, B: cdist(A, B, "correlation")), "gave NaN or infinity"),
        (Metric(squared_distances=lambda A, B: cdist(A, B)[0]), "returned the shape"),
        (Metric(squared_distances=cdist, prepare_rows=lambda A: np.where(A, A, np.nan)), "turned row 82"),
    ],
)
def test_a_faulty_metric_is_named(monkeypatch, function, metric, message):
    monkeypatch.setitem(METRICS, "mine", metric)
    with pytest.raises(ValueError, match=f"The metric 'mine' {message}"):
        function(np.vstack([X, np.zeros(4)]), metric="mine")


@pytest.mark.parametrize("fit", [mds.fit, isomap.fit, eigenmaps.fit, lle.fit, umap.fit])
def test_a_metric_may_prepare_rows_as_booleans_and_drop_columns(monkeypatch, fit):
    metric = Metric(
        squared_distances=lambda A, B: cdist(A, B, "sqeuclidean"), prepare_rows=lambda A: A[:, 1:] > 0
    )
    monkeypatch.setitem(METRICS, "signs", metric)
    table, new = noise(60, 30), noise(5, 30, seed=1)
    result, expected = fit(table, metric="signs"), fit(table[:, 1:] > 0)
    assert_allclose(result.embedding, expected.embedding, atol=1e-8)
    assert_allclose(result.transform(new), expected.transform(new[:, 1:] > 0), atol=1e-8)
