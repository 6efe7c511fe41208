from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from samples import assert_same_up_to_sign, blobs, noise, r_squared, sheet
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.manifold._locally_linear import barycenter_weights

from course_utils import DataWarning, datasets, lle, neighbors
from course_utils._fast import eigen

CASES = sorted((Path(__file__).parent / "matlab_cases").glob("*.npz"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_listing_matches_octave(path):
    case = np.load(path)
    K, d, metric = int(case["K"]), int(case["d"]), str(case["metric"])
    P = lle.smooth(case["counts"])
    distances = lle.listing_distances(P, metric)
    nearest = lle.listing_neighbors(distances, K)
    weights = lle.reconstruction_weights(P, nearest, reg=None)
    steps = [(distances, nearest, weights, lle.embed(nearest, weights, d)[1])]
    if case["n_closed_classes"] > 1:
        with pytest.raises(ValueError, match="split into 3"):
            lle.fit_matlab(case["counts"], K, d, metric=metric)
    else:
        result = lle.fit_matlab(case["counts"], K, d, metric=metric)
        steps.append((result.distances, result.neighbors, result.weights, result.eigenvalues))
        assert_same_up_to_sign(result.embedding, case["Y"], 1e-9)
        assert result.eigengap == pytest.approx(case["eig_strength"], abs=1e-9)
    for values in steps:
        for value, key in zip(values, ["distance", "neighbors", "W", "eigenvalues"], strict=True):
            assert_allclose(value, case[key], atol=1e-9, rtol=0)


@pytest.mark.parametrize("metric", ["euclidean", "kl"])
def test_the_sweep_equals_refitting(metric):
    counts = datasets.listening().top(40).counts
    for K, gap, groups in lle.sweep(counts, range(1, 40), metric=metric).itertuples():
        if K > 2 and groups == 1:
            assert gap == pytest.approx(lle.fit_matlab(counts, K, metric=metric).eigengap, abs=1e-10)


def test_the_sweep_marks_split_graphs():
    counts = np.load(CASES[0].with_name("islands_euclid_k5.npz"))["counts"]
    assert lle.sweep(counts, [5, 12])["groups"].tolist() == [3, 1]


@pytest.mark.parametrize("n", [250, 1000])  # the dense solver, and the sparse one
def test_fit_and_transform_agree_with_scikit_learn(n):
    X, new = datasets.swiss_roll(n)[0], datasets.swiss_roll(50, random_state=1)[0]
    ours, theirs = lle.fit(X, 10), LocallyLinearEmbedding(n_neighbors=10, eigen_solver="dense").fit(X)
    both = np.vstack([ours.embedding, ours.transform(new)])
    assert_same_up_to_sign(both, np.vstack([theirs.embedding_, theirs.transform(new)]), 1e-6)


@pytest.mark.parametrize("reg", [1e-6, 0.3])
@pytest.mark.parametrize("D", [3, 20])  # K > D is solved in D
def test_reg_is_scikit_learns_in_the_fit_and_in_transform(reg, D):
    X, new = noise(80, D), noise(5, D, 1)
    ours = lle.fit(X, 10, reg=reg)
    assert_allclose(ours.weights, barycenter_weights(X, X, ours.neighbors, reg), atol=1e-8)
    nearest = np.argsort(cdist(new, X))[:, :10]
    expected = np.einsum("nk,nkd->nd", barycenter_weights(new, X, nearest, reg), ours.embedding[nearest])
    assert_allclose(ours.transform(new), expected, atol=1e-8)


@pytest.mark.parametrize("K", [4, 5, 6, 12])  # from split, through nearly split, to sound
@pytest.mark.parametrize("seed", range(3))
def test_the_sparse_solvers_give_the_eigenvalues_of_the_dense_one(K, seed):
    X = datasets.swiss_roll(500, random_state=seed)[0]
    nearest = neighbors.nearest_neighbors(X, K)
    weights = lle.reconstruction_weights(X, nearest)
    residual = np.eye(500) - neighbors.graph(nearest, weights).toarray()
    assert_allclose(lle.cost_matrix(nearest, weights).toarray(), residual.T @ residual, atol=1e-9)
    expected = np.linalg.svd(residual, compute_uv=False)[::-1][:6] ** 2
    assert_allclose(lle.embed(nearest, weights)[1], expected, rtol=1e-4, atol=1e-14)


def test_the_quick_solvers_answer_is_not_taken_on_trust(monkeypatch):
    X = datasets.swiss_roll(500)[0]
    expected = lle.fit(X).embedding
    monkeypatch.setattr(
        eigen, "_by_inverting_residual_matrix", lambda A, count: np.linalg.qr(noise(500, count))[0]
    )
    assert_allclose(lle.fit(X).embedding, expected, atol=1e-6)


def test_the_quick_solver_needs_no_second_try_on_a_sound_graph(monkeypatch):
    monkeypatch.delattr(eigen, "_by_inverting")
    assert lle.fit(datasets.swiss_roll(1000)[0]).eigengap > 0


def test_the_axes_are_centred_units_whose_largest_entry_is_positive():
    Y = lle.fit(noise(100, 4), 8, 3).embedding
    assert_allclose(np.c_[Y, np.full(100, 0.1)].T @ Y, np.eye(4, 3), atol=1e-12)
    assert_array_equal(Y.max(axis=0), abs(Y).max(axis=0))


@pytest.mark.filterwarnings("error::course_utils.DataWarning")
def test_raising_k_gives_a_warning_with_the_reason():
    X = noise(600, 5) + 40 * (np.arange(600) % 2)[:, None]
    with pytest.warns(DataWarning, match="K = 12 .*sizes 300, 300.* raised to 300"):
        assert lle.fit(X).n_neighbors == 300
    assert lle.fit(X[::2]).n_neighbors == 12


@given(st.integers(0, 1000))
def test_the_k_that_is_offered_works_even_among_ties(seed):
    X = np.random.default_rng(seed).integers(0, 6, (120, 3)) + 7 * (np.arange(120) % 3 == 0)[:, None]
    try:
        lle.fit(X, 3)
    except neighbors.SplitGraphError as split:
        assert lle.fit(X, split.joining_k).n_neighbors == split.joining_k
        with pytest.raises(ValueError, match="split"):
            lle.fit(X, split.joining_k - 1)


def test_the_solver_without_factors_gives_the_same_map(monkeypatch):
    X = noise(500, 30)
    expected = lle.fit(X)
    monkeypatch.setattr(eigen, "MAX_FACTOR_CELLS", 0)
    assert_allclose(lle.fit(X).embedding, expected.embedding, atol=1e-7)
    assert_allclose(lle.fit(X).eigenvalues, expected.eigenvalues, atol=1e-10)


def test_copies_share_a_position_and_do_no_harm():
    X, along = sheet()
    rows = np.r_[np.tile(np.arange(30), 11), np.arange(300)]
    result = lle.fit(X[rows], 10)
    assert r_squared(result.embedding, along[rows]) > 0.99
    assert_array_equal(result.embedding, result.embedding[-300:][rows])
    assert_array_equal(result.transform(X), result.embedding[-300:])
    assert_allclose(np.einsum("nk,nkd->nd", result.weights, X[rows][result.neighbors]), X[rows], atol=0.05)


def test_islands_are_refused_with_their_sizes_and_the_k_that_works():
    X = blobs(n=240, dimensions=5, gap=30)
    with pytest.raises(ValueError, match=r"sizes 80, 80, 80.*smallest K that works is 80"):
        lle.fit(X, 10)
    with pytest.raises(ValueError, match="split"):
        lle.fit(X, 79)
    assert lle.fit(X).n_neighbors == 80


def test_the_default_does_not_collapse_iris():
    X = load_iris().data
    result = lle.fit(X)
    assert result.eigenvalues[1] > 1e-10
    with pytest.raises(ValueError, match="split"):
        lle.fit(X, result.n_neighbors - 1)


def test_a_point_between_two_groups_does_not_join_them():
    X = np.r_[np.arange(6), 52.5, 100 + np.arange(6)][:, None]
    with pytest.raises(ValueError, match="split into 2") as split:
        lle.fit(X, 4, 1)
    assert split.value.groups[6] == -1 and (np.delete(split.value.groups, 6) >= 0).all()


def test_tiny_data_gets_a_smaller_k():
    assert lle.fit(noise(6, 3)).n_neighbors == 5


@given(st.integers(0, 1000), st.integers(2, 4))
def test_m_has_a_zero_eigenvalue_per_closed_group(seed, K):
    X = noise(25, 2, seed)
    nearest = neighbors.nearest_neighbors(X, K)
    residual = np.eye(25) - neighbors.graph(nearest, np.full(nearest.shape, 1 / K)).toarray()
    assert 25 - np.linalg.matrix_rank(residual) == neighbors.closed_groups(nearest).max() + 1


@given(st.integers(0, 1000))
def test_weights_sum_to_one_and_survive_turning_scaling_and_moving(seed):
    X, rotation = noise(20, 3, seed), np.linalg.qr(noise(3, 3, seed))[0]
    nearest = neighbors.nearest_neighbors(X, 6)
    weights = lle.reconstruction_weights(X, nearest)
    assert_allclose(weights.sum(axis=1), 1)
    assert_allclose(lle.reconstruction_weights(1e4 * X @ rotation + 7, nearest), weights, atol=1e-9)


def test_fit_with_kl_picks_the_listings_neighbors():
    counts = datasets.listening().top(60).counts
    expected = lle.fit_matlab(counts, 10, metric="kl").neighbors
    assert_array_equal(lle.fit(counts, 10, metric="kl").neighbors, expected)
    assert_array_equal(lle.fit(lle.smooth(counts), 10, metric="kl").neighbors, expected)


def test_smoothing_refuses_what_is_not_counts():
    with pytest.raises(ValueError, match="negative value in row 0, column 1.*lle.fit"):
        lle.fit_matlab(noise(30, 3), 5)


@pytest.mark.parametrize("dimensions", [3, 40])
def test_neighbors_are_exact_in_clusters_far_apart(dimensions):
    X = blobs(dimensions=dimensions, gap=1e9)
    assert_array_equal(neighbors.nearest_neighbors(X, 7), np.argsort(cdist(X, X))[:, 1:8])


@pytest.mark.parametrize("dimensions", [3, 40])
def test_no_point_is_its_own_neighbor_among_copies(dimensions):
    nearest = neighbors.nearest_neighbors(np.repeat(noise(4, dimensions), 10, axis=0), 5)
    assert (nearest != np.arange(40)[:, None]).all() and (nearest // 10 == np.arange(40)[:, None] // 10).all()
