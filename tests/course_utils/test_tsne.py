import os
import subprocess
import sys
from functools import partial
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from samples import blobs, noise
from scipy import sparse
from scipy.optimize import approx_fprime, brentq
from scipy.spatial.distance import cdist, squareform
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, _t_sne, trustworthiness
from sklearn.neighbors import kneighbors_graph

from course_utils import datasets, descent, forces, neighbors, quality, tsne
from course_utils._fast import tsne_forces


def joint(X, perplexity):
    return tsne.joint_probabilities(tsne.conditional_probabilities(X, perplexity))


def test_p_agrees_with_scikit_learn():
    X = blobs()
    theirs = squareform(_t_sne._joint_probabilities(cdist(X, X, "sqeuclidean"), 20, 0))
    assert_allclose(joint(X, 20), theirs, atol=1e-7)


@given(st.integers(-20, 20), st.floats(1.1, 148), st.sampled_from([1, 1e4, 1e10]))
def test_every_row_meets_its_perplexity_in_any_units_and_beside_outliers(power, perplexity, outlier):
    X = blobs() * 10.0**power
    X[:1] *= outlier
    conditional = tsne.conditional_probabilities(X, perplexity)
    assert_allclose(2 ** entropy(conditional, base=2, axis=1), perplexity, rtol=1e-3)
    assert_allclose(conditional.sum(axis=1), 1)
    assert not conditional.diagonal().any()


@given(st.integers(0, 1000), st.integers(1, 3))
def test_the_gradient_is_the_slope_of_the_cost(seed, d):
    P, Y = joint(noise(12, 4, seed), 4), noise(12, d, seed + 1)
    slope = approx_fprime(Y.ravel(), lambda y: tsne.kl_divergence(P, tsne.map_affinities(y.reshape(12, d))))
    assert_allclose(tsne.kl_gradient(P, Y).ravel(), slope, atol=1e-6)


@pytest.mark.parametrize("dense_up_to", [0, tsne_forces.MAX_DENSE_POINTS], ids=["by edges", "dense"])
@given(st.integers(0, 1000), st.integers(1, 3), st.integers(8, 70))
def test_the_compiled_gradient_and_cost_equal_numpys(dense_up_to, seed, d, n):
    P, Y = joint(noise(n, 4, seed), 4), 3 * noise(n, d, seed + 1)
    with mock.patch.object(tsne_forces, "MAX_DENSE_POINTS", dense_up_to):
        gradient, cost = forces.gradient_of(sparse.csr_array(P)), forces.cost_of(sparse.csr_array(P))
    assert_allclose(gradient(Y), tsne.kl_gradient(P, Y), atol=1e-6)
    assert cost(Y) == pytest.approx(tsne.kl_divergence(P, tsne.map_affinities(Y)), rel=1e-10)


def test_the_placement_gradient_is_the_slope_of_each_points_own_cost():
    fixed, Y, P = noise(20, 2), noise(3, 2, 1), np.random.default_rng(0).dirichlet(np.ones(20), 3)

    def cost(y):
        return entropy(P, 1 / (1 + cdist(y.reshape(3, 2), fixed, "sqeuclidean")), axis=1).sum()

    gradient = forces.placement_gradient_of(sparse.csr_array(P), fixed)(Y)
    assert_allclose(gradient.ravel(), approx_fprime(Y.ravel(), cost), atol=1e-5)


def test_fit_simple_is_algorithm_1_and_nothing_else():
    X = blobs(60)
    P, before = joint(X, 10), np.random.default_rng(4).normal(0, 0.01, (60, 2))
    Y = before
    for _ in range(12):
        Y, before = Y - 20 * tsne.kl_gradient(P, Y) + 0.5 * (Y - before), Y
    assert_allclose(
        tsne.fit_simple(X, 10, n_iter=12, learning_rate=20, random_state=4).embedding, Y, atol=1e-9
    )


def plain_steps(gradient, Y, n_steps, rate, momentum, gains):
    """Momentum and gains as Jacobs (1988) has them, one coordinate at a time."""
    Y, step, gain = Y.copy(), np.zeros(Y.shape), np.ones(Y.shape)
    for number in range(n_steps):
        slope = gradient(Y)
        for at in np.ndindex(Y.shape):
            if gains:
                gain[at] = gain[at] + 0.2 if slope[at] * step[at] < 0 else max(gain[at] * 0.8, 0.01)
            step[at] = momentum(number) * step[at] - rate * gain[at] * slope[at]
        Y += step
    return Y


def test_algorithm_1_raises_its_momentum_at_step_250():
    X = blobs(12)
    P, start = joint(X, 3), np.random.default_rng(0).normal(0, 0.01, (12, 2))
    Y = plain_steps(
        lambda Y: tsne.kl_gradient(P, Y), start, 260, 0.1, lambda t: 0.5 if t < 250 else 0.8, False
    )
    assert_allclose(tsne.fit_simple(X, 3, n_iter=260, learning_rate=0.1).embedding, Y, atol=1e-9)


def test_gains_have_a_floor():
    def always_overshoots():
        signs = iter((-1.0) ** np.arange(100))
        return lambda Y: np.full(Y.shape, next(signs))

    *_, got = tsne.descend(always_overshoots(), np.zeros((1, 1)), 60, 1, lambda _: 0, gains=True)
    assert_allclose(got, plain_steps(always_overshoots(), np.zeros((1, 1)), 60, 1, lambda _: 0, True))


@pytest.mark.parametrize(
    "settings",
    [{}, {"early_exaggeration": 2}, {"learning_rate": 3}, {"init": "random", "random_state": 5}],
    ids=str,
)
def test_fit_takes_the_steps_that_the_manual_lists(settings):
    """t-SNE is chaotic, so each phase is followed for ten steps, from where the fit began it."""
    X = blobs(60, gap=4)
    P, snapshots = joint(X, 10), tsne.fit(X, 10, n_iter=260, **settings).snapshots
    start = np.random.default_rng(settings.get("random_state", 0)).normal(0, 0.01, (60, 2))
    if "init" not in settings:
        scores = PCA(2).fit_transform(X)
        scores *= np.sign(scores[abs(scores).argmax(axis=0), [0, 1]])
        start = 0.01 * scores / scores[:, 0].std() + 0.01 * start
    assert_allclose(snapshots[0], start, atol=1e-6)
    assert list(snapshots) == list(range(0, 261, 10))
    for step, exaggeration in (0, settings.get("early_exaggeration", 4)), (250, 1):
        Y = snapshots[step] - (snapshots[step].mean(axis=0) if step else 0)
        rate = settings.get("learning_rate", 60 / 4 / exaggeration)
        Y = plain_steps(partial(tsne.kl_gradient, exaggeration * P), Y, 10, rate, lambda _: 0.8, True)
        assert_allclose(snapshots[step + 10], Y, atol=1e-4 * abs(Y).max())


def test_the_pca_start_finds_the_axes_of_a_wide_table():
    X = noise(300, 60) * np.r_[6, 3, np.ones(58)] + 50
    start, scores = tsne.pca_start(X), PCA(2).fit_transform(X)
    assert abs(np.corrcoef(start.T, scores.T)[[0, 1], [2, 3]]).min() > 0.999


def test_an_axis_that_has_shrunk_regains_the_spread_of_a_start():
    Y = noise(50, 2) * [1e-9, 5] + 3
    assert_allclose(descent.restore_spread(Y).std(axis=0), [0.01, Y[:, 1].std()], rtol=1e-5)


def test_above_500_rows_p_is_scikit_learns_over_three_times_the_perplexity():
    X = blobs(600)
    squared = kneighbors_graph(X, 30, mode="distance").power(2)
    theirs = _t_sne._joint_probabilities_nn(squared, 10, 0)
    assert_allclose(tsne.fit(X, 10, n_iter=1).affinities.toarray(), theirs.toarray(), atol=1e-8)


def test_transform_descends_each_points_own_cost_from_its_nearest_three(monkeypatch):
    X, new = blobs(90), blobs(93)[90:]
    result = tsne.fit(X, 20)
    Y = result.embedding
    descend, steps = tsne.descend, []
    monkeypatch.setattr(
        tsne, "descend", lambda *args, **options: steps.extend(descend(*args, **options)) or iter(steps)
    )
    for x, placed, fifth in zip(new, result.transform(new), steps[4], strict=True):
        squared = ((X - x) ** 2).sum(axis=1)
        nearest, p = np.argsort(squared)[:15], np.zeros(90)
        gaps = squared[nearest]
        p[nearest] = softmax(
            -brentq(lambda beta, g=gaps: np.exp(entropy(softmax(-beta * g))) - 5, 0, 50) * gaps
        )

        def gradient(y, p=p):
            t = 1 / (1 + ((y - Y) ** 2).sum(axis=1))
            return 2 * ((p - t / t.sum()) * t) @ (y - Y)

        start = np.median(Y[nearest[:3]], axis=0)
        assert_allclose(fifth, plain_steps(gradient, start, 5, 0.1, lambda _: 0.8, False), atol=1e-5)
        assert_allclose(placed, plain_steps(gradient, start, 250, 0.1, lambda _: 0.8, False), atol=1e-3)


def test_a_blown_up_map_is_refused_also_on_the_grid():
    for n in 100, 3100:
        with pytest.raises(ValueError, match="blew up.*learning_rate"), np.errstate(all="ignore"):
            tsne.fit(noise(n, 3), learning_rate=1e300, n_iter=20)


def test_trustworthiness_on_the_digits_is_scikit_learns():
    X = load_digits().data
    theirs = trustworthiness(X, TSNE(random_state=0).fit_transform(X))
    assert trustworthiness(X, tsne.fit(X).embedding) == pytest.approx(theirs, abs=0.01)


@pytest.mark.parametrize("fit", [tsne.fit, tsne.fit_simple])
@pytest.mark.parametrize("d", [1, 2, 3])
def test_clusters_stay_together_in_one_to_three_dimensions(fit, d):
    Y = fit(blobs(90), 15, d).embedding
    assert Y.shape == (90, d)
    assert (neighbors.nearest_neighbors(Y, 1)[:, 0] % 3 == np.arange(90) % 3).mean() > 0.9


@pytest.mark.parametrize("fit", [tsne.fit, tsne.fit_simple])
@pytest.mark.parametrize("perplexity", [5, 30])
def test_with_many_ties_the_reported_cost_is_that_of_the_map(fit, perplexity):
    X = np.random.default_rng(0).integers(1, 4, size=(300, 3))
    result = fit(X, perplexity, n_iter=300)
    assert result.kl_divergence >= 0
    rows = result.data.copies.first_rows
    assert len(rows) == (27 if fit is tsne.fit else 300)
    expected = tsne.kl_divergence(
        joint(X[rows], result.perplexity), tsne.map_affinities(result.embedding[rows])
    )
    assert result.kl_divergence == pytest.approx(expected, rel=1e-6)
    assert result.costs[300] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("columns", [[1], [1, 2]])
def test_data_with_one_direction_gets_a_faithful_map(columns):
    X = noise(120, 1, 6) * columns
    assert quality.trustworthiness(X, tsne.fit(X).embedding) > 0.99


def test_noise_does_not_collapse_under_strong_exaggeration():
    result = tsne.fit(noise(600, 50), early_exaggeration=12)
    assert result.embedding.std(axis=0).min() > 1 and result.kl_divergence < 0.9 * result.costs[0]


def test_the_seed_decides_a_random_start():
    first, again, other = (
        tsne.fit(blobs(), init="random", random_state=seed).embedding for seed in (1, 1, 2)
    )
    assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_the_number_of_threads_changes_nothing():
    program = """from course_utils import datasets, descent, lle, tsne
X = datasets.mnist(700)[0]
print(tsne.fit(X).embedding.tolist(), lle.fit(X).embedding.tolist())
print([tsne.fit(datasets.swiss_roll(n)[0], n_iter=30).embedding.tolist() for n in (1300, 3100)])"""
    names = "NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"
    runs = [os.environ | dict.fromkeys(names, count) for count in ("1", "3")]
    assert len({subprocess.check_output([sys.executable, "-c", program], env=run) for run in runs}) == 1


def test_new_digits_land_among_their_own_kind_whatever_comes_with_them():
    X, digit = datasets.mnist(1200)
    result = tsne.fit(X[:1000])
    placed = result.transform(X[1000:])
    in_map, in_data = cdist(placed, result.embedding), cdist(X[1000:], X[:1000])
    accuracy = [(digit[distances.argmin(axis=1)] == digit[1000:]).mean() for distances in (in_map, in_data)]
    assert accuracy[0] > accuracy[1] - 0.1
    assert_allclose(result.transform(X[1000:1003]), placed[:3], atol=1e-3)


@pytest.mark.parametrize(
    "setting",
    [{"n_components": 4}, {"init": "umap"}, {"n_iter": 0}, {"learning_rate": -1}, {"random_state": None}],
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        tsne.fit(blobs(), **setting)
