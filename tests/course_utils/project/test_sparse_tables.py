"""A large sparse table stays sparse through the final project, and gives what its dense form gives."""

import tracemalloc

import matplotlib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from course_utils import project
from course_utils._input.sparse_tables import is_sparse, matrix_of, table_of
from course_utils.project import sparse_features

matplotlib.use("agg")
RNG = np.random.default_rng(0)
TYPES = np.arange(120) % 3
COUNTS = RNG.poisson(RNG.lognormal(-1, 1, (3, 60))[TYPES])
COUNTS[5] = 0
GENES = [f"gene {number}x" for number in range(60)]


@pytest.fixture(autouse=True)
def every_table_counts_as_large(monkeypatch):
    for module in "_input.sparse_tables", "project.loading":
        monkeypatch.setattr(f"course_utils.{module}.MAX_CELLS_OF_A_SMALL_TABLE", 0)


def prepared(data, *settings, features_are_rows=False, **columns):
    work = project.Project()
    work.read(data, features_are_rows)
    work.add_labels(pd.DataFrame({"type": np.array(list("abc"))[TYPES]}), "order", GENES)
    work.choose_columns(**columns)
    work.prepare(*settings)
    return work


def test_a_matrix_becomes_a_table_and_comes_back():
    matrix = sparse.csr_array(np.where(COUNTS == 3, np.nan, COUNTS))
    table = table_of(matrix)
    assert is_sparse(table)
    assert_array_equal(table.to_numpy(), matrix.toarray())
    assert_array_equal(matrix_of(table).toarray(), matrix.toarray())


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize(
    "scaling, pca_first",
    [("counts", 5), ("log-counts", 5), ("none", 5), ("counts", None), ("standardize", 5)],
)
def test_the_results_are_those_of_the_dense_table(scaling, metric, pca_first):
    results = []
    for data in COUNTS, sparse.coo_array(COUNTS):
        work = prepared(data, scaling, metric, pca_first)
        work.choose_look()
        work.fit("PCA")
        results.append([work.embedding, work.show_features(), work.label_agreement(), work.say()])
    assert is_sparse(work.features)
    for dense, from_sparse in zip(*results, strict=True):
        pd.testing.assert_frame_equal(from_sparse, dense, check_dtype=False, atol=1e-3)


def test_every_step_works_when_only_some_features_describe_the_map(tmp_path, monkeypatch):
    monkeypatch.setattr(sparse_features, "MAX_FEATURES_DESCRIBED", 10)
    work = prepared(
        sparse.csr_array(COUNTS.T), "log-counts", "euclidean", 5, features_are_rows=True, set_aside=GENES[0]
    )
    assert_array_equal(work.labels[GENES[0]], COUNTS[:, 0])
    work.choose_look(color_by=GENES[1])
    work.sliders(["PCA"])
    work.choose_look()
    work.fit("t-SNE", 10)
    means = work.show_features()
    expected = pd.DataFrame(COUNTS, columns=GENES).drop(5).groupby(np.delete(TYPES, 5)).mean()
    assert_allclose(means.sort_index(), expected[means.columns], atol=0.005)
    measures = work.stress_test()["centred rank correlation"]
    assert measures["your table"] > measures["null table"]
    work.draw()
    work.export(tmp_path)
    assert pd.read_excel(tmp_path / "table_map.xlsx")["map status"].eq("left out").tolist() == [
        row == 5 for row in range(120)
    ]
    with pytest.raises(ValueError, match="sparse table. Choose 'LLE'"):
        work.fit("paper", 8)


def test_shuffling_keeps_the_values_of_each_column():
    shuffled = sparse_features.shuffle_each_column(
        sparse.csr_array(COUNTS), np.random.default_rng(0)
    ).toarray()
    assert_array_equal(np.sort(shuffled, axis=0), np.sort(COUNTS, axis=0))
    assert (shuffled != COUNTS).mean() > 0.2


@pytest.mark.parametrize(
    "factor, settings, columns, message",
    [
        (1, ["log-tails"], {}, "120 x 60 cells. Set PCA_FIRST"),
        (1, ["none", "precomputed"], {}, '"far"'),
        (-1, ["counts", "euclidean", 5], {}, "Column 'gene .*negative count"),
        (np.nan, ["counts", "euclidean", 5], {}, "missing value in row 0, column 'gene"),
        (1, ["counts", "euclidean", 5], {"missing_codes": 99}, "MISSING_CODES"),
    ],
)
def test_what_a_sparse_table_cannot_do_is_explained(factor, settings, columns, message, monkeypatch):
    monkeypatch.setattr(sparse_features, "MAX_CELLS_MADE_DENSE", 1000)
    with pytest.raises(ValueError, match=message):
        prepared(factor * sparse.csr_array(COUNTS), *settings, **columns)


def test_the_table_is_never_made_dense(monkeypatch):
    monkeypatch.setattr(sparse_features, "MAX_FEATURES_DESCRIBED", 10)
    matrix, work = sparse.random_array((1000, 30_000), density=0.005, rng=0).T, project.Project()
    tracemalloc.start()
    work.read(matrix)
    work.add_labels()
    work.choose_columns()
    work.prepare("log-counts", pca_first=3)
    work.choose_look()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # the dense table has 240 MB
