"""The test's question on UMAP. Each oracle reads the numbers off the question, and the results off the key."""

from random import Random

import numpy as np
import pytest
from scipy.optimize import brentq
from test_exam import SOURCE, agree, numbers, parts, results

from course_tools.publishing.exam import exam_source
from course_utils import umap
from course_utils.neighbors import graph

pytestmark = pytest.mark.skipif(not SOURCE.exists(), reason="this copy of the course has no solutions/")


@pytest.fixture(scope="module")
def questions():
    make = exam_source().OPTIONAL_QUESTIONS[12]
    return [make(Random(seed)) for seed in range(200)]


@pytest.fixture(scope="module")
def versions(questions):
    return [(parts(each.text), [results(part) for part in parts(each.answer)]) for each in questions]


def balance(attracted, repelled):
    """The squared distance at which the slope of the pair's cost, measured numerically, is zero."""

    def cost(s):
        q = umap.kernel(s, 1, 1)
        return -attracted * np.log(q) - repelled * np.log(1 - q)

    return brentq(lambda s: cost(s * 1.00001) - cost(s / 1.00001), 1e-4, 100)


def test_it_is_worth_ten_points_and_varies(questions, versions):
    assert {each.points for each in questions} == {10}
    assert len({each.text for each in questions}) > 190
    assert {key[1][1] for _, key in versions} == {"grow", "shrink"}
    assert {key[5][0] for _, key in versions} == {"True.", "False."}


def test_the_weights_and_the_bandwidth(versions):
    for asked, key in versions:
        K, *distances, step, half = numbers(asked[1])
        distances = np.array(distances)
        tried = np.exp(-(distances - distances.min()) / (step / np.log(half)))
        assert K == len(distances) + 1
        agree(key[1][:1], tried)
        calibrated = umap.memberships(distances[None])[0]
        assert abs(calibrated[-1] - tried[-1]) > 1e-3
        assert key[1][1] == ("grow" if calibrated[-1] > tried[-1] else "shrink")


def test_the_link_and_its_best_distances(versions):
    for asked, key in versions:
        w = umap.fuzzy_union(graph(np.array([[1], [0]]), numbers(asked[2])[:, None]))[0, 1]
        agree(key[2], w)
        agree(key[3], balance(w, 1 - w))
        N, m, degree, _ = numbers(asked[4])
        agree(key[4], 2 * w, degree * m / N, balance(2 * w, degree * m / N))
        assert numbers(key[4][2]) < numbers(key[3][0])


def test_the_counts_are_those_of_simulated_epochs(versions):
    rng, epochs = np.random.default_rng(0), 400_000
    for asked, key in versions[:8]:
        (w,), (N, m, degree, _) = numbers(key[2][0]), numbers(asked[4])
        taken = rng.binomial(epochs, [w, *[(degree - w) / 10] * 10])  # from A: to B, and to ten others
        attracted = taken[0] + rng.binomial(epochs, w)
        repelled = rng.binomial(taken.sum() * int(m), 1 / N)
        assert numbers(" ".join(key[4][:2])) * epochs == pytest.approx([attracted, repelled], rel=0.06)
