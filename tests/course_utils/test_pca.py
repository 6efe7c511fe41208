import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from samples import cloud, noise
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

from course_utils import DataWarning, pca

tables = st.builds(noise, st.integers(12, 40), st.integers(2, 8), st.integers(0, 1000))


@given(tables)
def test_covariance_and_correlation_agree_with_numpy(X):
    assert_allclose(pca.covariance(X + 5), np.cov(X, rowvar=False), atol=1e-9, rtol=0)
    assert_allclose(pca.correlation(X * 7), np.corrcoef(X, rowvar=False), atol=1e-9, rtol=0)


@pytest.mark.parametrize("standardize", [False, True])
def test_fit_agrees_with_scikit_learn(standardize):
    X = load_wine().data
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1) if standardize else X
    ours, theirs = pca.fit(X, 4, standardize=standardize), PCA(4, svd_solver="full").fit(Z)
    for name in "components", "explained_variance", "explained_variance_ratio":
        assert_allclose(getattr(ours, name), getattr(theirs, name + "_"), atol=1e-9, rtol=0)
    assert_allclose(ours.transform(X[:5]), ours.embedding[:5], atol=1e-9)
    assert_allclose(ours.embedding, theirs.transform(Z), atol=1e-9, rtol=0)


@given(tables, st.booleans())
def test_all_components_rebuild_the_data(X, standardize):
    result = pca.fit(3 * X + 5, standardize=standardize)
    assert_allclose(result.inverse_transform(result.transform(3 * X + 5)), 3 * X + 5, atol=1e-9)


@given(tables)
def test_the_reconstruction_error_is_the_dropped_variance(X):
    one = pca.fit(X, 1)
    error = ((X - one.inverse_transform(one.embedding)) ** 2).sum() / (len(X) - 1)
    assert error == pytest.approx(pca.fit(X).explained_variance[1:].sum())


def test_variances_far_from_the_origin():
    assert_allclose(pca.fit(cloud() + 1e9).explained_variance, [9.3057, 4.0083, 0.9443], atol=1e-4)


def test_more_columns_than_rows():
    variances = pca.fit(noise(8, 40, 3)).explained_variance
    assert variances.min() >= 0 and (variances > 1e-12).sum() == 7


def total_of_shares(dtype):
    parts = np.random.default_rng(0).uniform(size=(200, 300)).astype(dtype)
    return (parts / parts.sum(axis=1, keepdims=True)).cumsum(axis=1)[:, -1]


TOTALS = [total_of_shares(dtype) * unit - zero for dtype in "df" for unit, zero in [(1, 0), (100, 0), (1, 1)]]


@pytest.mark.parametrize(
    "column",
    [1e-19 * noise(200, 1), 1e9 + noise(200, 1), 2e6 + np.arange(200) % 3, np.arange(200) % 2 / 2],
    ids=["tiny units", "far from 0", "whole numbers", "halves"],
)
def test_standardizing_keeps_a_column_that_really_varies(column, recwarn):
    assert_allclose(pca.standardize(np.c_[1e13 * cloud(), column]).std(axis=0, ddof=1), 1)
    assert not recwarn


def test_a_column_that_loses_its_weight_to_rounding_is_named():
    with pytest.warns(DataWarning, match="column total"):
        pca.standardize(pd.DataFrame(cloud()).assign(total=TOTALS[0]))


@pytest.mark.parametrize("constant", [np.full(200, 0.1), np.tile([0.3, 0.1 + 0.2], 100), *TOTALS])
def test_standardizing_gives_a_constant_column_no_weight(constant):
    result = pca.fit(np.c_[cloud(), constant], 3, standardize=True)
    assert_allclose(result.components[:, 3], 0, atol=1e-12)
    assert_allclose(result.transform(np.c_[cloud(), constant + 1]), result.embedding, atol=1e-9)
    assert_allclose(result.embedding, pca.fit(cloud(), standardize=True).embedding, atol=1e-9)


@pytest.mark.parametrize("X, standardize", [(noise(520, 80, 7), False), (cloud()[:, :2], True)])
@pytest.mark.parametrize("seed", range(3))
def test_axes_and_signs_are_exact_in_any_row_order(X, standardize, seed):
    components = pca.fit(np.random.default_rng(seed).permutation(X), 2, standardize=standardize).components
    assert_allclose(components, pca.fit(X, 2, standardize=standardize).components, atol=1e-9)
    top = np.linalg.eigh((np.corrcoef if standardize else np.cov)(X.T))[1][:, -1]
    assert abs(components[0] @ top) == pytest.approx(1, abs=1e-12)


def test_too_many_components_are_refused():
    with pytest.raises(ValueError, match="from 1 to 3"):
        pca.fit(cloud(), 4)


# Large and sparse tables, for which only the first axes are computed


def counts(n, d, seed=0):
    rng = np.random.default_rng(seed)
    return rng.poisson(rng.lognormal(-2.5, 1, (5, d))[np.arange(n) % 5]).astype(float)


def assert_is_the_svd(result, X):
    """Compare with the plain function, which takes the SVD of the whole centred table."""
    axes, variances = pca.principal_axes(pca.center(X))
    d = len(result.components)
    assert_allclose(result.components, axes[:d], atol=1e-7)
    assert_allclose(result.explained_variance, variances[:d], rtol=1e-8)
    assert_allclose(result.explained_variance_ratio, variances[:d] / variances.sum(), rtol=1e-8)
    assert_allclose(result.embedding, pca.center(X) @ axes[:d].T, atol=1e-6 * variances[0] ** 0.5)


@pytest.mark.parametrize("shape", [(3000, 100), (100, 3000), (900, 400), (400, 900)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("unit", [1, 1e-100])
def test_the_first_axes_of_a_large_table_are_those_of_the_svd(shape, form, unit):
    X = unit * counts(*shape)
    assert_is_the_svd(pca.fit(form(X), 8), X)


@pytest.mark.parametrize("shape", [(700, 300), (300, 700)])
def test_the_lanczos_method_for_a_large_product_gives_the_same(shape, monkeypatch):
    monkeypatch.setattr("course_utils._fast.leading_axes.MAX_SIZE_FOR_FULL_SOLVER", 10)
    assert_is_the_svd(pca.fit(counts(*shape), 8), counts(*shape))


@pytest.mark.parametrize("shape", [(3000, 40), (40, 3000)])
def test_a_large_table_far_from_the_origin_loses_no_digits(shape):
    X = counts(*shape)
    assert_is_the_svd(pca.fit(X + 1e15, 5), X)


def test_a_sparse_table_may_have_a_column_far_from_the_origin():
    X = counts(900, 400)
    assert_is_the_svd(pca.fit(sparse.csr_array(X + 1e7 * np.eye(400)[3]), 5), X)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_tiny_variance_beside_a_huge_one_is_exact_in_a_large_table(form):
    X = noise(2000, 30) @ noise(30, 30, 1) + 1e8 * noise(2000, 1, 2)
    assert_allclose(pca.fit(form(X), 3).explained_variance, pca.fit(X).explained_variance[:3], rtol=1e-6)


@pytest.mark.parametrize("shape", [(900, 400), (400, 900)])
def test_more_components_than_the_rank_are_still_orthogonal(shape, monkeypatch):
    monkeypatch.setattr(pca, "MAX_SPARSE_CELLS_FOR_SVD", 0)
    X = sparse.csr_array(counts(3, shape[1])[np.arange(shape[0]) % 3])
    result = pca.fit(X, 6)
    assert_allclose(result.components @ result.components.T, np.eye(6), atol=1e-9)
    assert_allclose(result.explained_variance_ratio.cumsum()[1:], 1)


@pytest.mark.parametrize("n_blocks", [3, 6, 12])
def test_equal_variances_are_all_found(n_blocks):
    X = sparse.block_diag([counts(150, 110)] * n_blocks)
    expected = np.linalg.eigvalsh(np.cov(X.toarray().T))[::-1]
    for d in 2, 5, 10:
        assert_allclose(pca.fit(X, d).explained_variance, expected[:d], rtol=1e-8)


def sparse_frame(X):
    return pd.DataFrame(X).astype(pd.SparseDtype(float, 0))


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array, sparse.lil_array, sparse_frame])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("shape, d", [((30, 8), None), ((700, 320), 6)])
def test_a_sparse_table_gives_what_its_dense_form_gives(form, standardize, shape, d):
    X = np.c_[counts(*shape), np.zeros(shape[0]), np.full(shape[0], 0.1)]
    table, dense = form(X), pca.fit(X, d, standardize=standardize)
    result = pca.fit(table, d, standardize=standardize)
    for name in "embedding", "explained_variance", "explained_variance_ratio", "mean", "scale":
        assert_allclose(getattr(result, name), getattr(dense, name), atol=1e-7)
    assert_allclose(result.transform(table), result.embedding, atol=1e-9)
    assert_allclose(table.to_numpy() if form is sparse_frame else table.toarray(), X)


def test_a_sparse_table_is_never_made_dense():
    X = sparse.random_array((20_000, 30_000), density=1e-4, rng=0)
    tracemalloc.start()
    pca.fit(X, 3, standardize=True).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6  # the dense table has 4,800 MB


@pytest.mark.parametrize(
    "X, message",
    [
        (sparse.csr_array([[0, 1], [0, 0], [2, np.nan]]), "missing value in row 2, column 1"),
        (sparse_frame({"a": [1, 2], "b": [0, np.inf]}), "infinite.* row 1, column 'b'"),
        (sparse.csr_array((5, 3)), "All 5 rows of X are the same"),
        (sparse.coo_array([1, 2, 3]), "2-D"),
        (1j * sparse.eye_array(3), "real numbers"),
        (1e-200 * sparse.eye_array(3), "Change the units"),
        (sparse.eye_array(20_000), "at most 10,000 components.*n_components"),
        (sparse.eye_array(5_000, 100_000), "at most .* cells.*n_components"),
    ],
)
def test_a_bad_sparse_table_is_refused(X, message):
    with pytest.raises(ValueError, match=message):
        pca.fit(X)


def test_new_sparse_rows_must_have_the_fitted_columns():
    with pytest.raises(ValueError, match="4 columns, but the fit had 3"):
        pca.fit(cloud()).transform(sparse.eye_array(4))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_distances_are_sent_to_mds(form):
    with pytest.warns(DataWarning, match="mds.fit"):
        pca.fit(form(cdist(cloud(), cloud())), 2)


@pytest.mark.parametrize("n_filled_columns", [0, 700])
def test_columns_that_are_mostly_zero_give_the_same_by_their_short_cut(n_filled_columns, monkeypatch):
    monkeypatch.setattr("course_utils._fast.leading_axes.MIN_WORK_FOR_SPARSE_COLUMNS", 0)
    X = noise(600, 1500) * (noise(600, 1500, 1) > 1.3) * 3
    X[:, : 2 * n_filled_columns : 2] = counts(600, 700)[:, :n_filled_columns]
    shifted = X + 1e15 * ((np.arange(1500) == 0) & (n_filled_columns > 0))
    assert_is_the_svd(pca.fit(shifted, 8), X)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_tall_table_gives_the_same_in_threads(form):
    X = counts(21_000, 30)
    assert_is_the_svd(pca.fit(form(X), 5), X)
