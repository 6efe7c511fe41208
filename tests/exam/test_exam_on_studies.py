"""The printed question on cells and words. Each oracle reads its numbers off the question."""

import re
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from test_exam import SEEDS, SOURCE, agree, fractions, numbers, results, table, versions

from course_tools.publishing.exam import exam_source

pytestmark = pytest.mark.skipif(not SOURCE.exists(), reason="this copy of the course has no solutions/")


@pytest.fixture(scope="module")
def papers():
    make = exam_source().OPTIONAL_QUESTIONS[13]
    return [[make(Random(seed))] for seed in SEEDS]


def nearer(distances):
    assert abs(distances[0] - distances[1]) > 1e-6
    return "BC"[np.argmin(distances)]


def test_normalised_logarithms(papers):
    for asked, key in versions(papers, 1):
        counts, totals = np.hsplit(table(asked[1]), [2])
        assert (counts.sum(axis=1, keepdims=True) < totals).all()
        scaled = 100 * counts / totals
        logs = np.log2(1 + scaled)
        agree(key[1][:-1], scaled, logs)
        assert key[1][-1] == nearer(cdist(logs[:1], logs[1:])[0])


def test_the_two_metrics_disagree(papers):
    for asked, key in versions(papers, 1):
        X = table(asked[2])
        squared, cosine = (cdist(X[:1], X[1:], metric)[0] for metric in ["sqeuclidean", "cosine"])
        agree(key[2][:4], squared, cosine)
        assert key[2][4:] == [nearer(squared), nearer(cosine)] and key[2][4] != key[2][5]


def test_random_projection(papers):
    every_choice = np.reshape(list(product([-1, 1], repeat=8)), (-1, 2, 4)) / np.sqrt(2)
    for asked, key in versions(papers, 1):
        v, *signs = numbers(asked[3])[:12].reshape(3, 4)
        agree(key[3], np.sum((signs @ v / np.sqrt(2)) ** 2), ((every_choice @ v) ** 2).sum(axis=1).mean())


def test_ten_points_in_plain_text_with_small_numbers(papers):
    for (question,) in papers:
        assert question.points == 10
        assert not re.search(r"[$\\<>{}]|\d\.\d|-\d|Fraction\(", question.text + question.answer)
        assert all(
            x.numerator <= 200 and x.denominator <= 36 for x in fractions(" ".join(results(question.answer)))
        )
    assert len({question.text for (question,) in papers}) == len(SEEDS)
    assert {key[4][0] for _, key in versions(papers, 1)} == {"True.", "False."}
