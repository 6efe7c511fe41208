"""What the methods accept, and how they refuse the rest."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from samples import blobs, cloud, noise
from scipy import sparse
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

import course_utils
from course_utils import (
    affinities,
    distances,
    eigenmaps,
    explore,
    isomap,
    lle,
    mds,
    neighbors,
    pca,
    plots,
    quality,
    tsne,
    umap,
)
from course_utils._input import check_size
from course_utils.checks.calls import recording

every_fit = pytest.mark.parametrize("fit", [pca.fit, lle.fit, tsne.fit], ids=["pca", "lle", "tsne"])
every_entry = pytest.mark.parametrize(
    "fit", [pca.fit, lle.fit, tsne.fit, tsne.fit_simple, lambda X: lle.fit_matlab(X, 8)]
)


@every_fit
def test_lists_frames_and_bytes_give_the_same_map_and_are_not_modified(fit):
    pixels = np.clip(blobs(dimensions=16) * 18 + 70, 0, 255).astype(np.uint8)
    floats = pixels.astype(float)
    expected = fit(floats).embedding
    for table in pixels, pixels.tolist(), pd.DataFrame(pixels).convert_dtypes(), np.asfortranarray(floats):
        np.testing.assert_array_equal(fit(table).embedding, expected)
    np.testing.assert_array_equal(floats, pixels)


@pytest.mark.parametrize("offset, unit", [(1e9, 1), (0, 1e-20), (0, 1e20)])
@pytest.mark.parametrize("X", [cloud(), blobs(dimensions=30, gap=3)], ids=["narrow", "wide"])
def test_origin_and_units_do_not_matter(X, offset, unit):
    moved = X * unit + offset
    np.testing.assert_allclose(pca.fit(moved, 2).embedding / unit, pca.fit(X, 2).embedding, atol=1e-5)
    np.testing.assert_allclose(lle.fit(moved).embedding, lle.fit(X).embedding, atol=1e-4)
    here, there = tsne.fit(X), tsne.fit(moved)  # chaotic: the same problem, and as good an answer
    np.testing.assert_allclose(there.affinities.toarray(), here.affinities.toarray(), atol=1e-8)
    trust = [quality.trustworthiness(X, result.embedding) for result in (here, there)]
    assert trust[0] == pytest.approx(trust[1], abs=0.02)


MAPS = [pca.fit, mds.fit, isomap.fit, eigenmaps.fit, lle.fit, tsne.fit, tsne.fit_simple, umap.fit]


@pytest.mark.parametrize(
    "call",
    [*MAPS, lambda X: quality.neighbors_kept(X, cloud()), lambda Y: quality.trustworthiness(cloud(), Y)],
)
def test_values_whose_squares_vanish_are_refused_with_a_factor_that_works(call):
    with pytest.raises(ValueError, match=r"Change the units first: pass . / 1.\de-199"):
        call(1e-200 * cloud())


@pytest.mark.parametrize("unit", [2.0**-465, 2.0**490])  # just inside the limits
@pytest.mark.parametrize("fit", MAPS)
def test_the_most_extreme_units_that_are_accepted_give_a_good_map(fit, unit):
    X = cloud()[:100]
    kept = [quality.neighbors_kept(table, fit(table).embedding[:, :2]) for table in (X, unit * X)]
    assert kept[1] == pytest.approx(kept[0], abs=0.04)


def test_tiny_values_do_not_matter_to_the_cosine_or_in_one_standardised_column():
    np.testing.assert_allclose(pca.standardize(cloud() * [1, 1, 1e-200]), pca.standardize(cloud()))
    tiny, plain = (mds.fit(unit * cloud(), metric="cosine").embedding for unit in (1e-200, 1))
    np.testing.assert_allclose(tiny, plain, atol=1e-9)


def test_no_learning_rate_means_a_quarter_of_the_rows_in_the_simple_t_sne_too():
    chosen, given = (tsne.fit_simple(cloud(), n_iter=5, learning_rate=rate) for rate in (None, 50))
    np.testing.assert_array_equal(chosen.embedding, given.embedding)


@every_entry
def test_identical_rows_are_refused(fit):
    with pytest.raises(ValueError, match="All 60 rows .* are the same"):
        fit(np.full((60, 4), 0.1))


@every_entry
@pytest.mark.parametrize(
    "cell, cause",
    [(np.nan, "missing"), (None, "missing"), (pd.NA, "missing"), (-np.inf, "infinite"), ("n/a", "text")],
)
def test_a_bad_cell_is_named(fit, cell, cause):
    X = abs(cloud()).astype(object)
    X[17, 1] = cell
    for table, column in (X, "1"), (X.tolist(), "1"), (pd.DataFrame(X, columns=list("abc")), "'b'"):
        with pytest.raises(ValueError, match=f"{cause}.* row 17, column {column}"):
            fit(table)


@every_entry
@pytest.mark.parametrize(
    "X, message",
    [
        (np.arange(50), "must be 2-D"),
        (np.ones((50, 3, 3)), "must be 2-D"),
        ([[1, 2], [3]], "equal length"),
        ([], "empty"),
        (np.empty((50, 0)), "empty"),
        ([[1, 2]], "only one row"),
        (cloud() * 1j, "non-number"),
        (np.arange(100).reshape(50, 2).astype("datetime64[ns]"), "non-number"),
        (np.ma.masked_greater(abs(cloud()), 5), "missing"),
    ],
)
def test_what_is_no_table_of_numbers_is_refused(fit, X, message):
    with pytest.raises(ValueError, match=message):
        fit(X)


@pytest.mark.parametrize("fit", MAPS[1:])
def test_sparse_features_are_sent_to_pca_first(fit):
    with pytest.raises(ValueError, match=r"sparse matrix.*pca.fit\(X, 50\).embedding, or pass X.toarray"):
        fit(sparse.eye_array(50))


@pytest.mark.parametrize("fit", [lle.fit, lle.fit_matlab])
@pytest.mark.parametrize("K", [0, 2, 10, 4.5, True, "5"])
def test_k_out_of_range_is_refused_with_the_range(fit, K):
    with pytest.raises(ValueError, match="from 3 to 9"):
        fit(abs(noise(10, 4)), K)


@pytest.mark.parametrize("fit", [tsne.fit, tsne.fit_simple, tsne.conditional_probabilities])
@pytest.mark.parametrize("perplexity", [1, 9, 30, np.nan, "5"])
def test_perplexity_out_of_range_is_refused_with_the_range(fit, perplexity):
    with pytest.raises(ValueError, match="between 1 and N - 1 = 9"):
        fit(noise(10, 4), perplexity)


@pytest.mark.parametrize(
    "fit, rows, instead",
    [
        (lle.fit, 50_100, "sample"),
        (tsne.fit, 150_500, "openTSNE"),
        (lambda X: tsne.fit(X, n_components=3), 30_100, "openTSNE"),
        (lambda X: tsne.fit(X, 500), 20_000, "Lower the perplexity"),
        (tsne.fit_simple, 3_001, "tsne.fit"),
        (umap.fit_simple, 3_100, "umap.fit"),
        (lambda X: tsne.conditional_probabilities(X, 30), 6_001, "tsne.fit"),
        (lambda X: lle.fit_matlab(X, 8), 3_001, "lle.fit"),
        (lambda X: lle.sweep(X, [400]), 1_000, "smaller K"),
        (distances.squared_distances, 15_001, "search_others"),
        (lle.listing_distances, 15_001, "search_others"),
        (lambda X: distances.kl_divergences(X, X), 15_001, "neighbors.search"),
        (tsne.map_affinities, 15_001, "tsne.fit"),
        (lambda X: pca.covariance(X.T), 15_001, "pca.fit"),
        (lambda X: pca.correlation(X.T), 15_001, "pca.fit"),
        (lambda X: neighbors.nearest_neighbors(X, 10_000), 20_000, "fewer neighbours"),
        (lambda X: neighbors.search(X, X, 10_000), 20_000, "fewer neighbours"),
        (lambda X: neighbors.nearest_neighbors(np.tile(X, 6), 3), 200_001, "sample"),
        (lambda X: affinities.sparse_joint_probabilities(X, 5000), 20_000, "fewer neighbours"),
        (lambda X: quality.trustworthiness(X, X), 150_001, "scorer"),
        (lambda X: quality.neighbors_kept(X, X, 10_000), 20_000, "fewer neighbours"),
        (lambda X: isomap.geodesic_distances(X.astype(int), X), 15_001, "sample"),
        (lambda X: lle.reconstruction_weights(X, np.zeros((len(X), 700), int)), 3_000, "Lower K"),
        (lambda X: lle.local_grams(X, np.zeros((len(X), 900, 2))), 300, "fewer points"),
        (lambda X: pca.center(np.broadcast_to(X[:, :1], (len(X), 10**7))), 100, "sample"),
        (lambda X: plots.arrows(None, [0, 0], X), 5_001, "longest"),
        (lambda X: plots.bars(None, X[:, 0]), 5_001, "largest"),
        (lambda X: plots.heatmap(None, X, number="{}"), 5_001, "number="),
        (lambda X: plots.links(None, X, np.zeros((len(X), 700), int)), 3_000, "fewer neighbours"),
    ],
)
def test_too_much_is_refused_naming_the_alternative(fit, rows, instead):
    with pytest.raises(ValueError, match=f"at most .*{instead}"):
        fit(abs(noise(rows, 2)))


@every_fit
def test_new_rows_must_have_the_fitted_columns(fit):
    table = pd.DataFrame(cloud(), columns=list("abc"))
    result = fit(table)
    np.testing.assert_allclose(result.transform(table[:1]), result.embedding[:1])
    with pytest.raises(ValueError, match="same order"):
        result.transform(table[["b", "a", "c"]])
    with pytest.raises(ValueError, match="2 columns"):
        result.transform(cloud()[:, :2])


def test_the_mathematics_imports_no_plotting_widgets_compiler_or_oracle():
    program = "import sys; from course_utils import lle, pca, quality, tsne; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"matplotlib", "ipywidgets", "numba", "sklearn", "nbgrader"} & set(loaded)


@every_fit
@pytest.mark.parametrize("as_row", [pd.Series, dict])
def test_labelled_rows_are_matched_by_label_or_refused(fit, as_row):
    table = pd.DataFrame(cloud(), columns=list("abc"))
    rows = [as_row(row[["c", "a", "b"]] if number % 2 else row) for number, row in table.iterrows()]
    result = fit(table)
    np.testing.assert_array_equal(fit(rows).embedding, result.embedding)
    np.testing.assert_allclose(result.transform(rows[:4]), result.embedding[:4])
    with pytest.raises(ValueError, match="same order"):
        result.transform(rows[1:4])


def test_a_map_or_labels_indexed_in_another_order_are_refused():
    table = pd.DataFrame(cloud(), columns=list("abc"))
    shuffled = table.sample(frac=1, random_state=0)
    for call in [
        lambda: quality.neighbors_kept(table, shuffled),
        lambda: quality.scorer(table)(shuffled),
        lambda: explore.lle(table, shuffled["a"]),
        lambda: plots.draw_map(Figure().add_subplot(), table[["a", "b"]], shuffled["c"]),
    ]:
        with pytest.raises(ValueError, match=r"not in the same order.*\.loc.*to_numpy"):
            call()
    assert quality.neighbors_kept(table, shuffled.loc[table.index]) == 1


def test_a_size_just_over_the_limit_is_not_shown_as_the_limit():
    with pytest.raises(ValueError, match="at most 200 MB, but got 201"):
        check_size("The reader", 200.2, 200, "Split the file.", "MB")


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
@pytest.mark.parametrize(
    "fit", [lle.fit, tsne.fit, tsne.fit_simple, mds.fit, isomap.fit, eigenmaps.fit, umap.fit, umap.fit_simple]
)
def test_a_fit_validates_its_table_once(fit, metric):
    X = cloud()[:50] if metric == "euclidean" else cdist(cloud()[:50], cloud()[:50])
    with recording(lambda name: name.endswith(".as_table")) as calls:
        fit(X, metric=metric)
    assert len(calls) == 1


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "kl"])
def test_a_result_can_be_pickled_and_still_place_new_rows(metric):
    counts = np.random.default_rng(0).poisson(20, (70, 6))
    result = lle.fit(counts[:60], metric=metric)
    restored = pickle.loads(pickle.dumps(result))
    np.testing.assert_array_equal(restored.transform(counts[60:]), result.transform(counts[60:]))


SPLIT_GRAPH_TWICE = """
import numpy as np
from course_utils import isomap
for _ in range(2):
    isomap.fit(np.r_[0:20, 100:120][:, None])
"""


@pytest.mark.parametrize("options, times_shown", [([], 2), (["-W", "ignore"], 0)])
def test_a_warning_names_the_users_line_every_time_unless_it_is_turned_off(options, times_shown):
    run = subprocess.run([sys.executable, *options, "-c", SPLIT_GRAPH_TWICE], capture_output=True, text=True)
    assert run.returncode == 0 and run.stdout == ""
    assert run.stderr.count("<string>:5: DataWarning: With K = 12") == times_shown


def test_a_fit_gives_the_threads_back():
    with threadpool_limits(3, "blas"):
        before = threadpool_info()
        lle.fit(noise(700, 60))
        assert threadpool_info()[:2] == before[:2]


def test_tab_completion_lists_what_to_read():
    assert all(name in course_utils.__doc__ and getattr(course_utils, name) for name in dir(course_utils))
