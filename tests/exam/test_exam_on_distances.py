"""The printed question on lecture 11, against SciPy and plain geometry."""

import re
from random import Random

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra, laplacian
from test_exam import SEEDS, SOURCE, agree, numbers, parts, results, table

from course_tools.publishing.exam import exam_source

pytestmark = pytest.mark.skipif(not SOURCE.exists(), reason="this copy of the course has no solutions/")


@pytest.fixture(scope="module")
def questions():
    question = exam_source().OPTIONAL_QUESTIONS[11]
    return [question(Random(seed)) for seed in SEEDS]


@pytest.fixture(scope="module")
def versions(questions):
    return [(parts(each.text), [results(part) for part in parts(each.answer)]) for each in questions]


def link_lengths(text):
    lengths = np.zeros((5, 5))
    for (a, b), length in zip(re.findall(r"\| ([A-E])([A-E])\b", text), table(text)[0], strict=True):
        lengths["ABCDE".index(a), "ABCDE".index(b)] = length
    return lengths + lengths.T


def test_each_version_is_worth_ten_points_and_they_differ(questions):
    assert {each.points for each in questions} == {10}
    assert len({each.text for each in questions}) == len(questions)


def test_row_of_dot_products(versions):
    for asked, key in versions:
        squared = table(asked[1])
        base = np.sqrt(squared[0, 1])  # draw the triangle with P at the origin and Q on an axis
        x = (squared[0, 1] + squared[0, 2] - squared[1, 2]) / (2 * base)
        corners = np.array([[0, 0], [base, 0], [x, np.sqrt(squared[0, 2] - x**2)]])
        centred = corners - corners.mean(axis=0)
        agree(key[1], squared.mean(axis=1), squared.mean(), centred @ centred[0])
        assert "/" not in "".join(key[1])


def test_coordinates(versions):
    for asked, key in versions:
        values, vector = numbers(asked[2])[:4], numbers(asked[2])[4:8]
        assert vector @ vector == 1 and vector.sum() == 0
        agree(key[2][:1], vector * np.sqrt(values.max()))
        assert key[2][1] == "No" and values.min() < 0


def test_shortest_path(versions):
    for asked, key in versions:
        lengths = link_lengths(asked[3])
        distances, before = dijkstra(lengths, return_predecessors=True)
        path = [4]
        while path[0]:
            path.insert(0, before[0, path[0]])
        assert key[3][0] == "".join("ABCDE"[i] for i in path)
        agree(key[3][1:], distances[0, 4])
        assert (distances == lengths)[lengths > 0].all()  # no detour beats a link
        assert dijkstra(lengths, unweighted=True)[0, 4] < len(path) - 1  # counting links misleads


def test_laplacian(versions):
    for asked, key in versions:
        L, y = laplacian(np.sign(link_lengths(asked[3]))), numbers(asked[4])[1:]
        agree(key[4], L[2], y @ L @ y)
