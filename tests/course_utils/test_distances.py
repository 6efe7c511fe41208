"""The metrics, in everything that takes one; and what counts as a copy of a row."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import blobs, noise, r_squared, sheet
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness
from sklearn.metrics import pairwise_distances

from course_utils import DataWarning, datasets, distances, lle, neighbors, quality, tsne

SCORES = [quality.neighbors_kept, quality.trustworthiness, quality.rank_correlation]
TAKERS = [
    lle.fit,
    tsne.fit,
    tsne.fit_simple,
    quality.scorer,
    lambda X, metric: neighbors.nearest_neighbors(X, 3, metric=metric),
    lambda X, metric: neighbors.search(X, X, 3, metric),
]


def stretched(X):
    return X * np.random.default_rng(1).lognormal(0, 3, (len(X), 1))


def tables(metric, X, new):
    """The data and new rows under this metric, which should act as X and `new` do under Euclidean."""
    return (stretched(X), stretched(new)) if metric == "cosine" else (cdist(X, X), cdist(new, X))


@pytest.mark.parametrize("metric", ["cosine", "precomputed"])
@pytest.mark.parametrize("n", [120, 520])  # dense and sparse, in P and in the solvers
def test_each_metric_gives_the_euclidean_result_where_it_must(metric, n):
    rows = noise(n + 5, 6) * [4, 3, 1, 1, 1, 1] + 1
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    X, new = rows[np.r_[3, 3, 7, np.arange(n)]], np.vstack([rows[n:], rows[:1]])
    table, new_table = tables(metric, X, new)

    ours, plain = lle.fit(table, metric=metric), lle.fit(X)
    assert_allclose(ours.embedding, plain.embedding, atol=1e-6)
    assert_allclose(ours.transform(new_table), plain.transform(new), atol=1e-6)
    for score in SCORES:
        assert score(table, X[:, :2], metric=metric) == pytest.approx(score(X, X[:, :2]))
    assert quality.scorer(table, metric=metric)(X[:, :2]) == pytest.approx(quality.scorer(X)(X[:, :2]))
    for fit in tsne.fit, tsne.fit_simple:
        ours, plain = fit(table, metric=metric, n_iter=3), fit(X, n_iter=3)
        assert_allclose(ours.affinities.toarray(), plain.affinities.toarray(), atol=1e-9)
        assert_allclose(ours.embedding, plain.embedding, atol=1e-4)
        assert_allclose(ours.transform(new_table)[:5], plain.transform(new)[:5], atol=1e-2)


@pytest.mark.parametrize("dimensions", [4, 40])
def test_cosine_is_scipys_and_scikit_learns(dimensions):
    X, new = stretched(noise(90, dimensions)), noise(7, dimensions, 1)
    nearest, found = neighbors.search(new, X, 5, "cosine")
    expected = cdist(new, X, "cosine")
    assert_array_equal(nearest, np.argsort(expected)[:, :5])
    assert_allclose(found, np.sort(expected)[:, :5])
    assert_allclose(
        distances.every_row(X, "cosine").points.squared_distances(), cdist(X, X, "cosine"), atol=1e-12
    )
    ours = quality.trustworthiness(X, X[:, :2], metric="cosine")
    assert ours == pytest.approx(trustworthiness(X, X[:, :2], metric="cosine"))


def test_distances_that_no_flat_space_has_still_unroll_the_sheet():
    X, along = sheet()
    result = lle.fit(cdist(X, X, "cityblock"), 12, metric="precomputed")
    assert abs(result.weights).max() < 10 and r_squared(result.embedding, along) > 0.9


def test_city_block_distances_give_nearly_as_good_a_map_as_straight_ones():
    X = load_digits().data[:600]
    kept = [
        quality.neighbors_kept(D, lle.fit(D, metric="precomputed").embedding, metric="precomputed")
        for D in (cdist(X, X, "cityblock"), cdist(X, X))
    ]
    assert kept[0] > 0.8 * kept[1]


def test_a_distance_of_0_between_unlike_points_makes_no_copies():
    table = D.copy()
    table[0, 1:6] = table[1:6, 0] = 0
    assert len(distances.distinct_rows(table, "precomputed").points) == 40


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_distances_as_a_library_rounds_them_are_accepted(metric):
    X = np.repeat(noise(50, 8), 2, axis=0).astype(np.float32)
    Y = tsne.fit(pairwise_distances(X, X.copy(), metric), 10, metric="precomputed").embedding
    assert_array_equal(Y[::2], Y[1::2])


D = cdist(noise(40, 3), noise(40, 3))


@pytest.mark.parametrize("take", TAKERS)
@pytest.mark.parametrize(
    "X, metric, message",
    [
        (noise(40, 3), "manhattan", "metric must be 'euclidean' or 'cosine' or 'precomputed'"),
        (noise(40, 3) * (np.arange(40) != 6)[:, None], "cosine", "Row 6 of X is all zeros"),
        (noise(40, 3), "precomputed", "N x N"),
        (np.exp(-D), "precomputed", "other than 0 in row 0, column 0.*similarities"),
        (-D, "precomputed", "negative distance"),
        (D + np.triu(D), "precomputed", r"not symmetric.*\(X \+ X.T\) / 2"),
        (pd.DataFrame(D)[np.arange(40)[::-1]], "precomputed", "same order"),
    ],
)
def test_a_table_that_does_not_suit_the_metric_is_refused(take, X, metric, message):
    with pytest.raises(ValueError, match=message):
        take(X, metric=metric)


def test_rows_of_one_direction_and_distances_to_other_points_are_refused():
    with pytest.raises(ValueError, match="the same under metric='cosine'"):
        tsne.fit(np.outer(np.arange(1, 50), [0.1, 0.7, 0.3]), metric="cosine")
    with pytest.raises(ValueError, match="each of the 40 fitted points"):
        lle.fit(D, metric="precomputed").transform(D[:3, :3])


# KL


def shares(n=200):
    rng = np.random.default_rng(0)
    P = np.exp(rng.uniform(size=(n, 2)) @ (3 * rng.normal(size=(2, 12))))
    return 0.98 * P / P.sum(axis=1, keepdims=True) + 0.02 / 12


def kl_neighbors(P, K=12):
    return np.argsort(entropy(P[None, :], P[:, None], axis=2))[:, 1 : K + 1]


@pytest.mark.parametrize("saved", [shares().round(4), (100 * shares()).round(2), shares().astype("f")])
def test_rounded_shares_are_shares(saved):
    result = lle.fit(saved, 12, metric="kl")
    assert_array_equal(result.neighbors, kl_neighbors(saved.astype(float)))
    assert (result.neighbors[:, :, None] == kl_neighbors(shares())[:, None]).any(axis=2).mean() > 0.97


@pytest.mark.parametrize("step", [1, 0.5])  # plays, and ratings in half stars
def test_counts_are_smoothed(step, recwarn):
    counts = np.random.default_rng(0).poisson(4 * noise(60, 12) ** 2) * step
    result = lle.fit(counts, 12, metric="kl")
    assert_array_equal(result.neighbors, kl_neighbors(counts + 1))
    assert_array_equal(result.transform(counts), result.embedding)
    assert any("smooths" in str(warning.message) for warning in recwarn) == (step != 1)


def test_what_the_rows_are_is_decided_once_at_the_fit():
    P, counts = shares(), (500 * shares()).round()
    on_shares, on_counts = (lle.fit(table[:190], 12, metric="kl") for table in (P, counts))
    batch = np.vstack([P[190:], P[195].round(3)])
    assert_allclose(on_shares.transform(batch)[:10], on_shares.transform(P[190:]), atol=1e-12)
    with pytest.raises(ValueError, match="Row 10 of X sums to .* the fit had shares"):
        on_shares.transform(np.vstack([P[190:], counts[:1]]))
    with pytest.raises(ValueError, match="Row 10 of X adds up like shares, but the fit had counts"):
        on_counts.transform(np.vstack([counts[190:], P[:1]]))


@pytest.mark.parametrize(
    "X, message", [(shares()[:, 2:], "neither counts nor shares"), (shares().round(2), "a share of 0")]
)
def test_what_kl_cannot_read_is_refused(X, message):
    with pytest.raises(ValueError, match=message):
        lle.fit(X, metric="kl")


# Copies


@pytest.mark.parametrize(
    "rounded",
    [
        lambda X: X.round(12),
        lambda X: X.round(6),
        lambda X: X.astype(np.float32),
        lambda X: X * 3 / 3,
        lambda X: X + 1e-9 * noise(*X.shape),
    ],
)
@pytest.mark.parametrize("fit", [lle.fit, tsne.fit])
def test_rows_equal_up_to_rounding_are_mapped_as_if_exact(fit, rounded):
    X = datasets.swiss_roll(300)[0]
    exact = fit(X)
    with pytest.warns(DataWarning, match="only by rounding"):
        result = fit(np.vstack([X, rounded(X), rounded(X * (1 + 1e-11))]))
    assert_array_equal(result.embedding, np.vstack([exact.embedding] * 3))
    assert_array_equal(exact.transform(rounded(X)), exact.embedding)


@pytest.mark.parametrize(
    "X",
    [
        blobs(dimensions=3, gap=1e9),
        noise(400, 3) + 1e9 * noise(10, 3, 1)[np.arange(400) % 10],
        np.vstack([noise(100, 3), 1e12 * noise(10, 3, 1)]),
        np.arange(20_000.0)[:, None],
        np.exp(2 * noise(1000, 3)),
        1e-30 * noise(100, 40),
    ],
    ids=["3 clusters", "10 clusters", "outliers", "a fine line", "long tails", "tiny units"],
)
def test_rows_that_really_differ_are_no_copies(X):
    assert len(distances.distinct_rows(X).points) == len(X)


def test_a_chain_of_close_rows_does_not_merge_its_ends():
    X = noise(200, 2)
    step = 0.6 * distances.distinct_rows(X).copies.tolerance.distance
    chain = X[0] + np.outer(np.arange(1, 30), [step, 0])
    data = distances.distinct_rows(table := np.vstack([X, chain]))
    assert np.linalg.norm(table - data.copies.expand(data.points.rows), axis=1).max() <= step


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("n, metric", [(20_000, "euclidean"), (3000, "cosine"), (1000, "precomputed")])
def test_random_points_on_a_curve_are_no_copies_however_close_they_fall(n, metric, seed):
    t = np.random.default_rng(seed).uniform(0, 12, n)
    X = np.c_[np.cos(t), np.sin(t), t / 3]
    assert len(distances.distinct_rows(cdist(X, X) if metric == "precomputed" else X, metric).points) == n


def test_rounded_copies_are_still_found_among_close_rows():
    t = np.random.default_rng(0).uniform(0, 12, 3000)
    X = np.c_[np.cos(t), np.sin(t), t / 3]
    with pytest.warns(DataWarning, match="500 in all"):
        data = distances.distinct_rows(np.vstack([X, X[:500].round(11)]))
    assert_array_equal(data.points.rows, X)


def test_rows_that_differ_only_in_a_small_column_are_no_copies():
    X = np.c_[1e7 * (np.arange(600) // 2), noise(600, 1)]
    data = distances.distinct_rows(X)
    assert len(data.points) == 600
    placed = data.place_known_rows(np.zeros((1, 1)), X[:1] + [0, 0.5], np.array([0]), np.ones((600, 1)))
    assert placed == 0


def test_hundreds_of_copies_share_one_place_in_t_sne_and_move_nothing_else():
    X, rows = blobs(), np.r_[np.arange(150), np.zeros(400, int), np.full(200, 7)]
    result, alone = tsne.fit(X[rows]), tsne.fit(X)
    for step in 0, 750:
        assert_array_equal(result.snapshots[step], alone.snapshots[step][rows])
    assert result.kl_divergence == alone.kl_divergence


@pytest.mark.parametrize("n_distinct, lowered", [(27, 9), (3, 1.5), (2, 1)])
def test_a_perplexity_that_the_distinct_rows_cannot_reach_is_lowered_with_a_warning(n_distinct, lowered):
    with pytest.warns(DataWarning, match=f"lowered from 30 to {lowered}"):
        result = tsne.fit(np.repeat(noise(n_distinct, 3), 40, axis=0))
    assert result.perplexity == lowered and len(np.unique(result.embedding, axis=0)) == n_distinct
