"""The ways in which people write a table of distances, and the rows that have no neighbours."""

import io
import re
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import noise
from scipy import sparse
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, pdist
from sklearn.neighbors import kneighbors_graph

from course_utils import DataWarning, eigenmaps, explore, isomap, lle, mds, neighbors, quality, tsne, umap
from course_utils._input import as_distances

POINTS = noise(40, 3)
D = cdist(POINTS, POINTS)
IS_UPPER, IS_DIAGONAL = np.triu(D) > 0, np.eye(40, dtype=bool)
USE_NEIGHBORS = [
    isomap.fit,
    eigenmaps.fit,
    lle.fit,
    tsne.fit,
    lambda X, **options: tsne.fit_simple(X, n_iter=1, **options),
    lambda X, **options: tsne.conditional_probabilities(X, 5, **options),
    umap.fit,
    explore.lle,
    quality.scorer,
    lambda X, **options: quality.neighbors_kept(
        X, noise(len(D) if sparse.issparse(X) else len(X), 2), **options
    ),
    lambda X, **options: neighbors.nearest_neighbors(X, 3, **options),
]
every_function = pytest.mark.parametrize("function", [mds.fit, *USE_NEIGHBORS])


def in_float32(X):
    """Distances from dot products, as a program for a graphics card computes them."""
    X = X.astype(np.float32)
    squared_lengths = (X * X).sum(axis=1)
    return np.sqrt(abs(squared_lengths[:, None] - 2 * X @ X.T + squared_lengths))


@every_function
@pytest.mark.parametrize(
    "table",
    [
        pytest.param(D, id="full"),
        pytest.param(np.tril(D), id="half"),
        pytest.param(in_float32(POINTS + 3), id="float32"),
        pytest.param(np.where(IS_UPPER, np.nan, D), id="empty triangle"),
        pytest.param(pd.DataFrame(np.where(IS_UPPER, D.astype(str), "-")), id="dashes"),
    ],
)
def test_distances_without_a_metric_are_refused_with_both_choices(function, table):
    with pytest.raises(ValueError, match="metric='precomputed'.*metric='euclidean'"):
        function(table)


def test_a_missing_value_in_a_square_table_of_features_is_still_located():
    with pytest.raises(ValueError, match="missing value in row 0, column 0"):
        mds.fit(np.where(IS_DIAGONAL, np.nan, noise(40, 40)))


@pytest.mark.filterwarnings("error")
def test_a_square_table_is_mapped_as_features_on_request_or_if_it_is_no_table_of_distances():
    assert_allclose(pdist(mds.fit(D, 39, metric="euclidean").embedding), pdist(D))
    for table in noise(40, 40), D + np.eye(40), D * (1 + IS_UPPER), -D:
        assert_array_equal(mds.fit(table).embedding, mds.fit(table, metric="euclidean").embedding)


@pytest.mark.parametrize("empty", [0, np.nan, None, "", "-"])
@pytest.mark.parametrize("is_empty, name", [(IS_UPPER, "lower"), (~IS_UPPER, "upper")])
def test_one_triangle_is_enough(empty, is_empty, name):
    table = D.astype(object if empty is None or isinstance(empty, str) else float)
    table[is_empty] = empty
    with pytest.warns(DataWarning, match=f"Only the {name} triangle"):
        assert_array_equal(as_distances(table), D)


@pytest.mark.parametrize("dash", ["-", "–", "—", " -- ", ""])
def test_a_file_with_dashes_on_its_diagonal(dash):
    names = [f"town {number}" for number in range(40)]
    text = pd.DataFrame(np.where(IS_DIAGONAL, dash, D.astype(str)), names, names).to_csv(index_label="town")
    table = pd.read_csv(io.StringIO(text))
    with pytest.raises(ValueError, match=r"X.set_index\('town'\)"):
        as_distances(table)
    assert_allclose(as_distances(table.set_index("town")), D)


def test_a_gap_is_filled_from_the_other_direction_and_the_input_is_not_modified():
    table = D.copy()
    table[3, 5] = np.nan
    assert_array_equal(as_distances(table), D)
    assert np.isnan(table[3, 5])


@pytest.mark.parametrize(
    "one_way, other_way, message",
    [
        (np.nan, np.nan, "missing value in row 3, column 5.*other direction"),
        (np.inf, np.inf, 'infinite distance in row 3, column 5.*"far"'),
        ("far", 1.0, "text.* row 3, column 5: far"),
        (0.0, 1.0, r"X\[3, 5\] is 0, but X\[5, 3\] is 1.*NaN"),
        (1.01, 1.0, r"X\[3, 5\] is 1.01, but X\[5, 3\] is 1.*mean"),
    ],
)
def test_a_pair_with_no_clear_distance_is_named(one_way, other_way, message):
    table = D.astype(type(one_way) if isinstance(one_way, float) else object)
    table[3, 5], table[5, 3] = one_way, other_way
    with pytest.raises(ValueError, match=message):
        as_distances(table)


def test_a_remote_point_does_not_hide_an_error_elsewhere():
    points = np.vstack([POINTS, [1e6, 0, 0]])
    table = cdist(points, points)
    table[3, 5] *= 2
    with pytest.raises(ValueError, match="not symmetric"):
        as_distances(table)


def test_the_result_of_pdist_is_explained():
    with pytest.raises(ValueError, match="squareform"):
        as_distances(pdist(POINTS))


@pytest.mark.parametrize("seed", range(5))
def test_float32_rounding_is_accepted(seed):
    X = noise(200, 2, seed) @ np.linalg.qr(noise(50, 2, seed))[0].T + 1
    table = in_float32(X)
    assert table.diagonal().max() > 1e-3
    assert_allclose(pdist(mds.fit(table, metric="precomputed").embedding), pdist(X), atol=1e-4)


@every_function
@pytest.mark.parametrize("options", [{}, {"metric": "precomputed"}])
def test_a_sparse_table_of_distances_never_gets_the_advice_to_fill_it_with_zeros(function, options):
    with pytest.raises(ValueError, match="sparse.*distances") as refusal:
        function(kneighbors_graph(POINTS, 8, mode="distance"), **options)
    assert "toarray" not in str(refusal.value)


def test_the_advice_for_a_sparse_table_gives_the_map_of_the_features():
    table = kneighbors_graph(POINTS, 8, mode="distance")
    with pytest.raises(ValueError, match=r'"far".*shortest_path\(X, directed=False\)'):
        isomap.fit(table, 8, metric="precomputed")
    filled = isomap.fit(shortest_path(table, directed=False), 8, metric="precomputed")
    assert_allclose(filled.embedding, isomap.fit(POINTS, 8).embedding, atol=1e-9)
    with pytest.raises(ValueError, match='"far"'):
        lle.fit(D, metric="precomputed").transform(table)


def test_a_sparse_table_that_has_every_pair_is_accepted():
    assert_array_equal(as_distances(sparse.csr_array(D)), D)


def test_different_points_at_distance_0_each_keep_their_own_place():
    table = D.copy()
    table[0, 1] = table[1, 0] = 0
    result = lle.fit(table, metric="precomputed")
    assert (result.embedding[0] != result.embedding[1]).all()
    assert_array_equal(result.transform(table), result.embedding)


def documents():
    """Word counts. Rows 0 and 1 are copies, and rows 40 and 41 each have a word of their own, and no other."""
    counts = np.zeros((42, 12))
    counts[:40, :10] = np.random.default_rng(0).poisson(3, (40, 10))
    counts[1], counts[40:, 10:] = counts[0], np.eye(2)
    return counts


@pytest.mark.parametrize("function", USE_NEIGHBORS)
@pytest.mark.parametrize("metric", ["cosine", "euclidean", "precomputed"])
def test_rows_that_share_nothing_with_any_other_are_named_once(function, metric, recwarn):
    X = cdist(documents(), documents(), "cosine") if metric == "precomputed" else documents()
    function(X[:40, :40], metric=metric)
    assert not [warning for warning in recwarn if "in common" in str(warning.message)]
    function(X, metric=metric)
    assert sum("nothing in common with any other row (rows 40, 41)" in str(w.message) for w in recwarn) == 1


@pytest.mark.parametrize("metric", ["cosine", "precomputed"])
def test_new_rows_that_share_nothing_with_the_fitted_rows_are_named(metric):
    X = cdist(documents(), documents()[:38], "cosine") if metric == "precomputed" else documents()
    with pytest.warns(DataWarning, match=r"any fitted row \(rows 2, 3\)"):
        lle.fit(X[:38], metric=metric).transform(X[38:])


@pytest.mark.parametrize("is_lower", [True, False])
@pytest.mark.parametrize("has_names", [True, False])
def test_the_advice_for_a_triangle_without_its_diagonal_gives_the_whole_table(is_lower, has_names):
    names = [f"p{i:02}" for i in range(40)]
    triangle = pd.DataFrame(np.where(IS_UPPER.T, D, np.nan), names, names).iloc[1:, :-1]
    triangle = triangle if is_lower else triangle.T
    X = triangle if has_names else triangle.to_numpy()
    with pytest.raises(ValueError, match="looks like a table of distances"):
        mds.fit(X)
    with pytest.raises(ValueError, match="diagonal of zeros has been left out") as refusal:
        mds.fit(X, metric="precomputed")
    *setting, argument = re.findall(r"(?:set|pass) (.*?)(?:, and | with metric)", str(refusal.value))
    scope = {"X": X, "np": np}
    exec("".join(setting), scope)
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        assert_allclose(as_distances(eval(argument, scope)), D)


def test_distances_whose_rows_were_sorted_are_not_taken_for_features():
    with pytest.raises(ValueError, match="looks like a table of distances"):
        mds.fit(pd.DataFrame(D).sort_values(5))


def test_a_fit_in_place_of_its_map_and_a_sparse_matrix_for_a_live_map_get_advice():
    with pytest.raises(ValueError, match=r"result\.embedding"):
        quality.rank_correlation(POINTS, mds.fit(POINTS))
    with pytest.raises(ValueError, match=r"sparse matrix.*pca\.fit"):
        explore.map(POINTS[:, :2], X=sparse.csr_array(POINTS))
