import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import blobs, noise
from scipy.spatial.distance import cdist, pdist
from scipy.stats import rankdata, spearmanr
from sklearn.datasets import load_iris
from sklearn.manifold import trustworthiness
from sklearn.neighbors import kneighbors_graph

from course_utils import pca, quality
from course_utils._fast.ranks import ranks_in_data


@given(st.integers(0, 1000), st.integers(1, 12))
def test_scores_agree_with_scikit_learn_and_scipy(seed, K):
    X = noise(40, 5, seed)
    Y = X[:, :2]
    shared = kneighbors_graph(X, K).multiply(kneighbors_graph(Y, K)).sum() / (40 * K)
    assert quality.neighbors_kept(X, Y, K) == pytest.approx(shared)
    assert quality.trustworthiness(X, Y, K) == pytest.approx(trustworthiness(X, Y, n_neighbors=K))
    assert quality.rank_correlation(X, Y) == pytest.approx(spearmanr(pdist(X), pdist(Y)).statistic)


def all_scores(X, Y):
    return [quality.neighbors_kept(X, Y), quality.trustworthiness(X, Y), quality.rank_correlation(X, Y)]


def yes_or_no(n, dimensions, share):
    return (np.random.default_rng(0).random((n, dimensions)) < share).astype(float)


TIED = {
    "a lattice": np.random.default_rng(0).integers(0, 9, (200, 2)).astype(float),
    "sparse answers": yes_or_no(400, 60, 0.02),
    "one answer each": np.eye(150),
    "many equal rows": noise(200, 3)[np.random.default_rng(0).zipf(1.3, 1500) % 200],
    "iris": load_iris().data,
}


@pytest.mark.parametrize("X", TIED.values(), ids=TIED)
def test_a_perfect_map_scores_one_despite_ties(X):
    Y = 0.3 * X @ np.linalg.qr(noise(X.shape[1], X.shape[1]))[0] + 7
    perfect = pytest.approx([1, 1, 1 if np.ptp(pdist(X)) else np.nan], nan_ok=True)  # no order to correlate
    assert all_scores(X, Y) == perfect and list(quality.scorer(X)(Y).values()) == perfect


@pytest.mark.parametrize("X", TIED.values(), ids=TIED)
def test_a_random_map_scores_as_chance_does(X):
    N = len(np.unique(X, axis=0))
    kept, trust, correlation = np.mean(
        [np.nan_to_num(all_scores(X, noise(len(X), 2, seed + 1))) for seed in range(5)], axis=0
    )
    assert kept == pytest.approx(10 / (N - 1), abs=0.015)
    assert trust == pytest.approx(0.5, abs=0.04) and abs(correlation) < 0.05


@pytest.mark.parametrize("X", TIED.values(), ids=TIED)
def test_the_quick_scorer_ranks_ties_as_the_full_scores_do(X):
    X = np.vstack([X, X[:20] + 0.1 * noise(20, X.shape[1])])  # some rows have no tie
    Y = pca.fit(X, 1).embedding + 0.01 * noise(len(X), 2)
    assert list(quality.scorer(X)(Y).values())[:2] == pytest.approx(all_scores(X, Y)[:2], abs=1e-12)


def test_a_collapsed_map_gets_no_credit_from_ties():
    X = TIED["sparse answers"]
    Y = np.arange(len(X))[:, None] % 2
    assert quality.trustworthiness(X, Y) < 0.6 and quality.neighbors_kept(X, Y) < 0.1


def test_a_tie_scores_the_mean_over_all_ways_to_break_it():
    X, Y = np.unique(yes_or_no(60, 7, 0.4), axis=0), noise(60, 2)
    Y = X[:, :2] + 0.3 * Y[: len(X)]
    broken = [X + 1e-6 * noise(*X.shape, seed) for seed in range(150)]
    expected = np.mean([trustworthiness(Z, Y) for Z in broken])
    half_a_rank = 1 / (2 * len(X) - 16)  # the most that rounding a charge down can add to the score
    assert 0 <= quality.trustworthiness(X, Y) - expected <= half_a_rank / 2
    kept = np.mean(
        [kneighbors_graph(Z, 10).multiply(kneighbors_graph(Y, 10)).sum() / len(X) / 10 for Z in broken]
    )
    assert quality.neighbors_kept(X, Y) == pytest.approx(kept, abs=0.003)
    assert quality.rank_correlation(X, Y) == pytest.approx(spearmanr(pdist(X), pdist(Y)).statistic)


def ranks_of_first(X, Y):
    in_data = np.r_[np.inf, pdist(X)[: len(X) - 1]][None]
    return ranks_in_data(in_data, np.sort(in_data), np.array([[1, 2]]), np.array([0]), Y)


def test_a_map_may_order_a_tie_that_it_keeps_whole_but_not_put_it_first():
    line = np.arange(30.0)[:, None]
    assert quality.neighbors_kept(line, line + 1e-3 * line**2, 1) == 1
    X = np.array([[0, 0], [1, 0], [0, 2], [0, -2], [9, 9]])
    swapped = np.array([[0, 0], [3, 0], [0, 2], [0, -2.1], [9, 9]])
    assert quality.neighbor_ranks(X, X * [1, 1.1], 3)[0].tolist() == [1, 2, 3]
    assert quality.neighbor_ranks(X, swapped, 3)[0].tolist() == [2.5, 2.5, 1]
    parted = np.array([[0, 0], [1, 0], [0, 2], [0, -9], [3, 3]])  # the farthest has come between the two
    assert quality.neighbors_kept(X, parted, 2) < quality.neighbors_kept(X, X, 2)
    assert ranks_of_first(X, parted).worst.tolist() == [[1, 3]]


def test_a_map_that_scatters_copies_is_not_judged_by_the_first_ones():
    A = noise(100, 2)
    assert quality.trustworthiness(np.tile(A, (10, 1)), np.vstack([A, noise(900, 2, 1)])) < 0.6


def test_a_random_map_of_a_tiny_table_keeps_under_half():
    assert np.mean([quality.neighbors_kept(noise(12, 3), noise(12, 2, seed + 1)) for seed in range(20)]) < 0.5


def test_copies_count_once():
    X, rows = noise(60, 4), np.r_[np.zeros(300, int), np.arange(60)]
    assert all_scores(X[rows], X[rows, :2]) == pytest.approx(all_scores(X, X[:, :2]))
    assert quality.neighbor_ranks(X[rows], X[rows, :2], 3).shape == (360, 3)


@pytest.mark.parametrize("n", [15, 150])
def test_each_score_of_iris_is_one_number(n):
    X = load_iris(as_frame=True).data[:n]
    Y = pd.DataFrame(pca.fit(X, 2).embedding)
    assert list(quality.scorer(X)(Y).values()) == pytest.approx(all_scores(X, Y), abs=1e-12)


def test_ranks_are_exact_in_clusters_far_apart():
    X = blobs(dimensions=30, gap=1e9)
    Y = noise(150, 2) + 1e3 * (np.arange(150) % 3)[:, None]
    ranks = rankdata(cdist(X, X), axis=1) - 1
    expected = np.take_along_axis(ranks, np.argsort(cdist(Y, Y))[:, 1:4], axis=1)
    np.testing.assert_array_equal(quality.neighbor_ranks(X, Y, 3), expected)


def test_label_agreement_and_its_chance_by_hand():
    labels = pd.Series(list("aabbb"), index=list("vwxyz"))
    assert quality.label_agreement(np.array([[1], [2], [3], [2], [3]]), labels) == 4 / 5
    assert (
        quality.chance_agreement(labels)
        == (1 + 3) / 10
        == quality.chance_agreement(labels.where(labels == "a"))
    )


@pytest.mark.parametrize("n, tolerance", [(300, 1e-12), (2500, 0.01)])
def test_the_quick_scorer_agrees_with_the_full_scores(n, tolerance):
    X = noise(n, 3)
    kept, trust, correlation = quality.scorer(X)(X[:, :2]).values()
    assert kept == pytest.approx(quality.neighbors_kept(X, X[:, :2]), abs=tolerance)
    assert trust == pytest.approx(quality.trustworthiness(X, X[:, :2]), abs=tolerance)
    assert correlation == pytest.approx(quality.rank_correlation(X, X[:, :2]), abs=0.02)


def test_a_map_of_other_points_is_refused():
    with pytest.raises(ValueError, match="29 entries for 30 points"):
        quality.neighbors_kept(noise(30, 3), noise(29, 2))
