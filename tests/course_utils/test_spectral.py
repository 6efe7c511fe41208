"""MDS, Isomap and Laplacian eigenmaps, against scikit-learn and against what they must equal."""

import numpy as np
import pytest
import scipy.linalg
from samples import blobs, noise
from scipy.spatial.distance import cdist, pdist
from sklearn.manifold import Isomap, SpectralEmbedding
from sklearn.neighbors import kneighbors_graph

from course_utils import DataWarning, datasets, eigenmaps, isomap, mds, neighbors, pca, umap
from course_utils._fast.shortest_paths import compiled_geodesic_distances
from course_utils.neighbors import SplitGraphError

ROLL = datasets.swiss_roll(500)[0]
FITS = [mds.fit, isomap.fit, eigenmaps.fit]


def assert_same_up_to_signs(Y, expected):
    np.testing.assert_allclose(
        Y * np.sign((Y * expected).sum(axis=0)), expected, atol=1e-6 * abs(expected).max()
    )


@pytest.mark.parametrize(
    "X", [noise(40, 5), noise(400, 8) * np.arange(1, 9) + 1e6, noise(30, 4)[[*range(30), 2, 2]]]
)
def test_classical_mds_is_pca(X):
    fitted, linear = mds.fit(X, 3), pca.fit(X, 3)
    assert_same_up_to_signs(fitted.embedding, linear.embedding)
    np.testing.assert_allclose(fitted.eigenvalues[:3], (len(X) - 1) * linear.explained_variance, rtol=1e-7)


def test_europes_roads_give_rs_coordinates_and_negative_eigenvalues():
    fitted = mds.fit(datasets.europe()[0], 20, metric="precomputed")
    np.testing.assert_allclose(
        abs(fitted.embedding[0, :2]), [2290.27, 1798.80], atol=0.01
    )  # Athens, by cmdscale
    assert (fitted.eigenvalues < -1).sum() == 9 and not fitted.embedding[:, 11:].any()


@pytest.mark.parametrize("X, K", [(ROLL, 8), (noise(90, 6), 3), (noise(600, 6), 8)])
def test_isomap_is_scikit_learns(X, K):
    assert_same_up_to_signs(isomap.fit(X, K).embedding, Isomap(n_neighbors=K).fit_transform(X))


@pytest.mark.parametrize("X, K", [(ROLL, 8), (noise(90, 6), 3), (noise(900, 30), 10)])
def test_eigenmaps_is_scikit_learns_on_the_same_graph(X, K):
    chosen, fitted = kneighbors_graph(X, K).toarray(), eigenmaps.fit(X, K)
    W = (chosen + chosen.T) / 2
    assert_same_up_to_signs(
        fitted.embedding, SpectralEmbedding(affinity="precomputed", random_state=0).fit_transform(W)
    )
    D = np.diag(W.sum(axis=1))
    np.testing.assert_allclose(fitted.eigenvalues, scipy.linalg.eigvalsh(D - W, D)[:6], atol=1e-9)


@pytest.mark.parametrize("fit", [isomap.fit, eigenmaps.fit])
def test_a_split_graph_is_refused_unless_k_was_left_to_us(fit):
    X = blobs(n=60, gap=30)
    with pytest.raises(
        SplitGraphError, match="3 connected components .sizes 20, 20, 20.*smallest K that works is 20"
    ):
        fit(X, 19)
    with pytest.warns(DataWarning, match="K = 12 .* raised to 20"):
        assert fit(X).n_neighbors == 20


@pytest.mark.parametrize("fit", FITS)
def test_units_offsets_and_the_form_of_the_input_change_nothing(fit):
    X = ROLL[:200]
    shape = pdist(fit(X).embedding)
    for Y in (
        fit(1e-9 * X).embedding,
        fit(X + 1e6).embedding,
        fit(cdist(X, X), metric="precomputed").embedding,
    ):
        np.testing.assert_allclose(pdist(Y) / pdist(Y).max(), shape / shape.max(), atol=1e-6)
    lengths = np.arange(1, 201)[:, None]
    np.testing.assert_allclose(
        fit(X * lengths, metric="cosine").embedding, fit(X, metric="cosine").embedding, atol=1e-8
    )


@pytest.mark.parametrize("fit", [*FITS, umap.fit, umap.fit_simple])
def test_copies_share_a_place_and_bad_input_is_named(fit):
    Y = fit(np.repeat(ROLL[:60], 20, axis=0)).embedding
    assert np.allclose(Y[0], Y[19]) and len(np.unique(Y.round(6), axis=0)) == 60
    for X, options, message in (
        (np.ones((30, 3)), {}, "same|identical|differ"),
        (ROLL, {"n_components": 0}, "n_components"),
    ):
        with pytest.raises(ValueError, match=message):
            fit(X, **options)


@pytest.mark.parametrize("n", [100, 900])  # the dense solver, and the iterative one
def test_mds_keeps_an_axis_that_is_a_million_times_shorter(n):
    X = noise(n, 2) * [3e6, 1]
    short, expected = mds.fit(X).embedding[:, 1], pca.fit(X).embedding[:, 1]
    np.testing.assert_allclose(short * np.sign(short @ expected), expected, atol=0.02)


@pytest.mark.parametrize("n", [100, 900])
def test_an_axis_that_is_lost_in_rounding_is_reported_but_one_that_is_really_0_is_not(n, recwarn):
    assert not mds.fit(noise(n, 1) * [1, 2, 3]).embedding[:, 1].any()
    assert not recwarn
    for fit in mds.fit, lambda X: isomap.fit(X, 30):
        with pytest.warns(DataWarning, match="millionfold.*standardize"):
            assert not fit(noise(n, 2) * [1e10, 1]).embedding[:, 1].any()


def test_an_edge_of_length_0_stays_in_isomaps_graph():
    nearest, lengths = np.array([[1], [0], [1], [2]]), np.array([[2.0], [2], [0], [3]])
    np.testing.assert_array_equal(isomap.geodesic_distances(nearest, lengths)[0], [0, 2, 2, 5])


@pytest.mark.parametrize("X, K", [(ROLL, 6), (noise(203, 20), 2), (blobs(gap=30), 4), (noise(70, 1), 69)])
def test_the_compiled_shortest_paths_are_exactly_dijkstras(X, K):
    nearest, squared = neighbors.search_others(X, K)
    lengths = np.sqrt(squared) * np.random.default_rng(0).choice([0, 1, 1, 1, 5], squared.shape)
    expected = isomap.geodesic_distances(nearest, lengths)
    np.testing.assert_array_equal(compiled_geodesic_distances(nearest, lengths), expected)
