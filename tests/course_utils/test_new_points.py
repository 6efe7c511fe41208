"""`transform` for MDS, Isomap, eigenmaps, UMAP and kernel PCA, and kernel PCA itself."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import assert_same_up_to_sign, noise, r_squared, sheet
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA, KernelPCA
from sklearn.manifold import Isomap
from sklearn.preprocessing import scale

from course_utils import DataWarning, eigenmaps, isomap, kernel_pca, mds, pca, umap

SHEET, ALONG = sheet()
OLD, NEW = SHEET[:240], SHEET[240:]
FITS = [mds.fit, isomap.fit, eigenmaps.fit, umap.fit, umap.fit_simple, kernel_pca.fit]
every_fit = pytest.mark.parametrize("fit", FITS, ids=lambda fit: f"{fit.__module__}.{fit.__name__}")


def assert_same_as(result, peer, X, new):
    """The fitted and the new points are compared together, so that they must agree on the signs."""
    theirs = np.vstack([peer.fit_transform(X), peer.transform(new)])
    assert_same_up_to_sign(np.vstack([result.embedding, result.transform(new)]), theirs, atol=1e-7)


def test_mds_projects_as_pca_does_also_with_copies_and_in_many_blocks():
    X, new = (noise(600, 5) * [5, 4, 3, 2, 1])[[*range(600), 0, 0, 0]], noise(1100, 5, 1) + 2
    assert_same_as(mds.fit(X, 3), PCA(3), X, new)


@pytest.mark.parametrize("K", [6, 15])
def test_isomap_places_points_as_scikit_learn_does(K):
    assert_same_as(isomap.fit(OLD, K), Isomap(n_neighbors=K), OLD, NEW)


@pytest.mark.parametrize("n, gamma", [(80, 0.05), (80, 2.0), (500, 0.5)])
def test_kernel_pca_is_scikit_learns(n, gamma):
    X, peer = noise(n, 3) * [2, 1.5, 1], KernelPCA(3, kernel="rbf", gamma=gamma, eigen_solver="dense")
    result = kernel_pca.fit(X, 3, gamma=gamma)
    assert_same_as(result, peer, X, noise(20, 3, 1))
    assert_allclose(result.eigenvalues[:3], peer.eigenvalues_)


def test_the_default_gamma_ignores_the_units_and_is_scikit_learns_on_standardised_data():
    assert_same_as(kernel_pca.fit(scale(OLD)), KernelPCA(2, kernel="rbf"), scale(OLD), NEW)
    assert_allclose(kernel_pca.fit(1e5 * OLD + 1e9).embedding, kernel_pca.fit(OLD).embedding, atol=1e-8)


def test_a_wide_kernel_gives_pca_and_a_narrow_one_separates_circles():
    wide = kernel_pca.fit(OLD, gamma=1e-7).embedding / np.sqrt(2e-7)
    assert_same_up_to_sign(wide, pca.fit(OLD, 2).embedding, atol=1e-4)
    X, is_inner = make_circles(200, factor=0.3, noise=0.03, random_state=0)
    assert r_squared(kernel_pca.fit(X, gamma=5).embedding, is_inner) > 0.9
    assert r_squared(pca.fit(X).embedding, is_inner) < 0.1


@pytest.mark.parametrize("n", [50, 400])
def test_a_kernel_that_is_too_narrow_is_pointed_out(n):
    with pytest.warns(DataWarning, match="so large"):
        assert np.isfinite(kernel_pca.fit(noise(n, 3), gamma=1e6).embedding).all()


@pytest.mark.parametrize(
    "X, options, message",
    [
        (OLD, {"gamma": 0}, "gamma must be a number above 0"),
        (OLD, {"gamma": 1e-30}, "so small"),
        (OLD, {"n_components": 240}, "from 1 to 239"),
        (noise(6001, 2), {}, "at most 6,000 rows.*transform"),
        (np.ones((9, 2)), {}, "the same"),
        (cdist(OLD, OLD), {}, "precomputed"),
    ],
)
def test_kernel_pca_refuses_bad_input(X, options, message):
    with pytest.raises(ValueError, match=message):
        kernel_pca.fit(X, **options)


def test_nystroms_formula_gives_back_the_eigenvectors_where_the_graph_is_symmetric():
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    circle = np.c_[np.cos(angles), np.sin(angles)]
    result, neighbors = eigenmaps.fit(circle, 4), np.argsort(cdist(circle, circle))[:, 1:5]
    placed = eigenmaps.place(neighbors, result.embedding, result.eigenvalues[1:3])
    assert_allclose(placed, result.embedding, atol=1e-12)


def test_eigenmaps_places_new_points_where_a_fit_to_all_the_points_has_them():
    result = eigenmaps.fit(OLD)
    together = np.vstack([result.embedding, result.transform(NEW)])
    assert abs(np.corrcoef(together[240:, 0], eigenmaps.fit(SHEET).embedding[240:, 0])[0, 1]) > 0.995
    assert together[240:, 0].std() == pytest.approx(together[:240, 0].std(), rel=0.15)


@every_fit
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_a_fitted_row_is_placed_where_it_already_is(fit, metric):
    X = OLD[[3, 3, *range(100)]]
    table = cdist(X, X, "cityblock") if metric == "precomputed" else X
    result = fit(table, metric=metric)
    assert_allclose(result.transform(table), result.embedding, atol=1e-9)


@every_fit
def test_new_rows_do_not_affect_each_other_or_the_map_and_may_be_given_as_distances(fit):
    result = fit(OLD)
    before, placed = result.embedding.copy(), result.transform(NEW)
    assert_allclose(result.transform(NEW[7:8]), placed[7:8], atol=1e-9)
    assert_array_equal(pickle.loads(pickle.dumps(result)).transform(NEW), placed)
    assert_array_equal(result.embedding, before)
    by_distances = fit(cdist(OLD, OLD), metric="precomputed")
    nearest_in_map = cdist(by_distances.transform(cdist(NEW, OLD)), by_distances.embedding).argmin(axis=1)
    assert np.median(abs(ALONG[nearest_in_map] - ALONG[240:])) < 0.15


@every_fit
def test_new_rows_are_checked_and_a_remote_one_still_gets_a_place(fit):
    table = pd.DataFrame(OLD[:60], columns=list("abc"))
    result = fit(table)
    assert np.isfinite(result.transform([[1e6, 0, 0]])).all()
    for bad, message in (
        (table[["b", "a", "c"]], "same order"),
        (OLD[:, :2], "2 columns"),
        (table / 0, "infinite"),
    ):
        with pytest.raises(ValueError, match=message):
            result.transform(bad)


def test_an_axis_of_zeros_is_zero_for_new_points_too():
    result = mds.fit(np.arange(10.0)[:, None] * [1, 1])
    assert_allclose(abs(result.transform([[5.5, 5.5], [9, 0]])), [[2**0.5, 0], [0, 0]], atol=1e-12)


def test_kernel_pca_finds_every_axis_of_a_repeated_eigenvalue():
    result = kernel_pca.fit(np.indices([3] * 6).reshape(6, -1).T, 5)  # a grid whose six axes are alike
    assert_allclose((result.embedding**2).sum(axis=0), result.eigenvalues[:5])
