import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from samples import cloud, noise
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
