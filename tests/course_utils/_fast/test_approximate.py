"""The approximate search for neighbours, against the exact one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import noise

from course_utils import datasets, distances, pca
from course_utils._fast import approximate
from course_utils._fast.search import nearest_euclidean

DIGITS = pca.fit(datasets.mnist(4000)[0], 16).embedding
SHEET = noise(3000, 3) @ noise(3, 20, 1)


def recall(found, true):
    return (found[:, :, None] == true[:, None]).sum() / true.size


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("X", [DIGITS, SHEET, 1e100 * SHEET + 1e108], ids=["digits", "sheet", "remote"])
def test_it_finds_nearly_all_the_neighbours_and_gives_their_true_distances(X, metric, monkeypatch):
    monkeypatch.setattr(distances.points, "MAX_ROWS_FOR_EXACT_SEARCH", 0)
    points = distances.every_row(X, metric).points
    found, squared = points.approximate_nearest_others(10)
    assert 0.98 < recall(found, points.nearest_others(10)[0]) < 1  # 1 would mean that the exact search ran
    assert_allclose(squared[:200], np.take_along_axis(points.exact_squared_distances()[:200], found[:200], 1))
    assert (np.diff(squared) >= 0).all() and (np.diff(np.sort(found)) > 0).all()
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    assert_array_equal(points.approximate_nearest_others(10)[0], found)


@pytest.mark.parametrize(
    "X",
    [noise(2000, 40), SHEET + 1e9 * (np.arange(3000) % 4)[:, None], np.vstack([SHEET, np.full(20, 1e30)])],
    ids=["noise", "groups too far apart for float32", "a wild outlier"],
)
def test_it_is_exact_where_the_cells_do_not_help(X):
    assert_array_equal(approximate.approximate_nearest(X, 10)[0], nearest_euclidean(X, X, 10)[0])


def test_a_row_whose_cells_hold_too_few_rows_still_gets_all_its_neighbours(monkeypatch):
    monkeypatch.setattr(approximate, "TARGET_RECALL", 0)  # each row searches only its own cell
    monkeypatch.setattr(approximate, "MIN_RECALL", 0)
    monkeypatch.setattr(approximate, "ROWS_PER_BLOCK", 700)
    found, squared = approximate.approximate_nearest(SHEET, 50)
    assert_allclose(squared, ((SHEET[found] - SHEET[:, None]) ** 2).sum(axis=2))
    assert (np.diff(np.sort(found)) > 0).all() and found.min() >= 0
