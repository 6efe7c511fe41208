"""UMAP against umap-learn, its forces against its costs, and t-SNE's exaggeration against its limit."""

from functools import partial

import numba
import numpy as np
import pytest
import scipy.linalg
from samples import blobs, noise
from scipy import sparse
from scipy.spatial.distance import cdist
from umap import UMAP
from umap.umap_ import find_ab_params

from course_utils import datasets, eigenmaps, neighbors, quality, tsne, umap
from course_utils._fast.umap_parallel import descend_in_parallel
from course_utils.distances import Points

DIGITS = datasets.mnist(1000)[0]
pytestmark = pytest.mark.filterwarnings("ignore:(n_jobs value|using precomputed)")


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_the_graph_is_umap_learns(metric):
    X = cdist(DIGITS[:300], DIGITS[:300], "minkowski", p=3) if metric == "precomputed" else DIGITS[:300]
    theirs = UMAP(n_neighbors=9, metric=metric, transform_mode="graph").fit(X).graph_
    assert abs(umap.fit(X, 9, metric=metric).graph - theirs).max() < 0.01


def mean_quality(embed):
    measure = quality.scorer(DIGITS)
    return np.mean([[*measure(embed(seed)).values()] for seed in range(12)], axis=0)


@pytest.fixture(scope="module")
def quality_of_umap_learn():
    return mean_quality(lambda seed: UMAP(random_state=seed).fit_transform(DIGITS))


def test_the_steps_for_a_large_table_keep_as_many_neighbours_as_umap_learn(
    quality_of_umap_learn, monkeypatch
):
    monkeypatch.setattr(umap, "MAX_SMALL_ROWS", 0)
    ours = mean_quality(lambda seed: umap.fit(DIGITS, random_state=seed).embedding)
    assert (ours > quality_of_umap_learn - [0.01, 0.01, 0.03]).all()


@pytest.mark.parametrize("fit", [umap.fit, umap.fit_simple])
def test_the_embedding_is_as_good_as_umap_learns(fit, quality_of_umap_learn):
    gaps = abs(mean_quality(lambda seed: fit(DIGITS, random_state=seed).embedding) - quality_of_umap_learn)
    assert gaps[:2].max() < 0.01 and gaps[2] < 0.03  # the rank correlation varies by 0.02 from seed to seed


def test_new_points_are_placed_at_least_as_well_as_umap_learn_places_them():
    old, new = DIGITS[:700], DIGITS[700:]
    in_data = np.argsort(cdist(new, old))[:, :10]

    def recall(placed, embedding):
        in_map = np.argsort(cdist(placed, embedding))[:, :10]
        return (in_data[:, :, None] == in_map[:, None]).sum() / in_data.size

    ours, theirs = umap.fit(old), UMAP(random_state=0).fit(old)
    assert (
        recall(ours.transform(new), ours.embedding) > recall(theirs.transform(new), theirs.embedding_) - 0.01
    )


def test_a_new_point_is_pulled_to_its_strong_edges_and_pushed_away_from_the_map():
    fixed, neighbors = np.array([[0.0, 0], [1, 0], [2, 0]]), np.array([[0, 1, 2]])
    pulled = umap.place(neighbors, np.array([[1.0, 0, 0]]), fixed, 1, 1, negative_sample_rate=0)
    np.testing.assert_allclose(pulled, [[0, 0]], atol=1e-3)
    assert umap.place(neighbors[:, :1], np.array([[1.0]]), fixed, 1, 1, negative_sample_rate=5)[0, 0] < -0.1


@pytest.mark.parametrize("min_dist", [0, 0.1, 0.8])
def test_the_forces_are_the_gradients_of_the_costs(min_dist):
    a, b = umap.kernel_shape(min_dist)
    assert (a, b) == pytest.approx(find_ab_params(1, min_dist), abs=1e-3)
    d = np.linspace(0.8, 5, 4000)
    q = umap.kernel(d**2, a, b)
    np.testing.assert_allclose(umap.attraction(d**2, a, b) * d, np.gradient(-np.log(q), d), rtol=0.004)
    np.testing.assert_allclose(umap.repulsion(d**2, a, b) * d, np.gradient(np.log(1 - q), d), rtol=0.004)


def test_one_epoch_by_hand():
    """With a = b = 1 and a squared distance s, the attraction is 2 / (1 + s), and the repulsion is that over s."""
    Y = np.array([[0.0, 0], [1, 0], [0, 2], [0, 0.1]])
    moved = umap.epoch(Y, np.array([[0, 1]]), np.array([[2, 3, 0]]), 0.5, a=1, b=1)
    push_from_2, push_from_3 = 2 / 5 / 4.001 * 2, 4  # the second is clipped, and point 0 does not push itself
    expected = [[0.5, -0.5 * (push_from_2 + push_from_3)], [0.5, 0], [0, 2], [0, 0.1]]
    np.testing.assert_allclose(moved, expected)


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("n_negative", [0, 5])
def test_the_compiled_epoch_moves_the_points_as_the_plain_one_does(d, n_negative):
    """The learning rate is small, so that it hardly matters whether the edges are taken in turn or at once."""
    random, (a, b) = np.random.default_rng(0), umap.kernel_shape(0.1)
    Y = (random.permuted(np.tile(np.linspace(-1, 1, 40), (d, 1)), axis=1).T).astype(np.float32).astype(float)
    edges = random.integers(40, size=(200, 2), dtype=np.uint32)
    negative_samples = random.integers(40, size=(200, n_negative), dtype=np.uint32)
    plain = umap.epoch(Y, edges, negative_samples, 1e-4, a, b) - Y
    compiled = umap.fast_epoch(a, b)(Y, edges, negative_samples, 1e-4) - Y
    assert np.linalg.norm(compiled - plain) < 0.01 * np.linalg.norm(plain)  # its table has steps of 1%


def graph_and_forces(n):
    a, b = umap.kernel_shape(0.1)
    W = umap.fuzzy_graph(Points(DIGITS[:n]), 8)
    return W, (partial(umap.attraction, a=a, b=b), partial(umap.repulsion, a=a, b=b))


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("number", [0, 6])
def test_the_parallel_descent_pulls_as_the_plain_epoch_does(d, number):
    (W, forces), Y = graph_and_forces(600), noise(600, d)
    rates = np.eye(number + 1)[-1] / 2  # only the epoch with this number moves the points
    due = umap.due_edges(np.column_stack(W.tocoo().coords), W.data, number)
    plain = umap.epoch(Y, due, np.empty((len(due), 0), int), 0.5, *umap.kernel_shape(0.1)) - Y
    parallel = descend_in_parallel(W, Y, forces, umap.MAX_STEP, rates, 0, 0) - Y
    assert np.linalg.norm(parallel - plain) < 0.01 * np.linalg.norm(plain)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_parallel_descent_pushes_as_the_plain_epoch_does_on_average(d):
    """If every point is a negative sample of every edge, the plain epoch gives the mean push exactly."""
    (W, forces), Y = graph_and_forces(300), noise(300, d)
    due = umap.due_edges(np.column_stack(W.tocoo().coords), W.data, 0)
    every_point = np.tile(np.arange(300), (len(due), 1))
    plain = umap.epoch(Y, due, every_point, 1, *umap.kernel_shape(0.1)) - Y
    maps = [descend_in_parallel(W, Y, forces, umap.MAX_STEP, np.ones(1), 300, seed) for seed in range(300)]
    assert np.linalg.norm(np.mean(maps, axis=0) - Y - plain) < 0.02 * np.linalg.norm(plain)


def test_the_parallel_descent_is_the_same_on_one_thread_and_leaves_its_start_unchanged():
    (W, forces), Y = graph_and_forces(1000), noise(1000, 1).astype(np.float32)
    descend = partial(descend_in_parallel, W, Y, forces, umap.MAX_STEP, np.ones(20), 5, 0)
    on_all_threads, n_threads = descend(), numba.get_num_threads()
    numba.set_num_threads(1)
    try:
        np.testing.assert_array_equal(descend(), on_all_threads)
    finally:
        numba.set_num_threads(n_threads)


def test_the_rough_initial_map_is_nearly_the_exact_one():
    W = umap.fuzzy_graph(Points(noise(2000, 8) * np.geomspace(2, 1, 8)), 15)
    rough, exact = eigenmaps.embed(W, 2, rough=True)[0], eigenmaps.embed(W, 2)[0]
    assert scipy.linalg.subspace_angles(rough, exact).max() < 0.01


def test_the_compiled_choice_of_edges_is_the_plain_one():
    random = np.random.default_rng(0)
    edges, weights = random.integers(40, size=(200, 2), dtype=np.uint32), random.uniform(size=200).round(1)
    for number in range(500):
        expected = umap.due_edges(edges, weights, number)
        np.testing.assert_array_equal(umap.fast_due_edges(edges, weights, number), expected)


def test_edges_are_used_in_proportion_to_their_weights_while_the_learning_rate_falls():
    W = sparse.csr_array([[0, 1, 0.25], [1, 0, 0.1], [0.25, 0.1, 0]])
    uses, rates = np.zeros((3, 3)), []

    def count(Y, edges, negative_samples, rate):
        uses[*edges.T] += 1
        rates.append(rate)
        assert negative_samples.shape == (len(edges), 7)
        return Y

    umap.descend_by_sampling(W, np.zeros((3, 2)), count, 7, 0)
    np.testing.assert_array_equal(uses, 500 * W.toarray())
    np.testing.assert_allclose(rates, np.linspace(1, 0, 501)[:-1])


@pytest.mark.parametrize("fit", [umap.fit, umap.fit_simple])
@pytest.mark.parametrize("d", [1, 2, 3])
def test_it_is_repeatable_and_keeps_split_groups_apart(fit, d):
    X = blobs(n=90, gap=30)
    Y = fit(X, 8, d).embedding
    assert Y.shape == (90, d) and (Y == fit(X, 8, d).embedding).all()
    assert (Y != fit(X, 8, d, random_state=1).embedding).any()
    assert (cdist(X, X)[np.arange(90), np.argsort(cdist(Y, Y))[:, 1]] < 15).mean() > 0.95


@pytest.mark.parametrize("options", [{"n_neighbors": 1}, {"n_neighbors": 41}, {"min_dist": 2}, {"init": "x"}])
def test_a_bad_setting_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        umap.fit(noise(40, 3), **options)


def test_strong_exaggeration_turns_tsne_into_the_laplacians_eigenvectors():
    fitted = tsne.fit(DIGITS[:400], exaggeration=30)
    P = fitted.affinities.toarray()
    bottom = np.linalg.eigh(np.diag(P.sum(axis=1)) - P)[1][:, 1:3]
    assert scipy.linalg.subspace_angles(fitted.embedding, bottom).max() < 0.05


def test_a_large_table_is_mapped_the_same_twice_and_keeps_its_groups_apart():
    group = np.arange(2000) % 3
    X = noise(2000, 12) + 30 * np.eye(12)[group]
    Y = umap.fit(X).embedding
    assert (Y == umap.fit(X).embedding).all()
    assert (group[neighbors.nearest_neighbors(Y, 1)[:, 0]] == group).all()
