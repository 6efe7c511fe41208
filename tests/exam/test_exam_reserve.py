"""The reserve questions. Each oracle reads the numbers off the question, and the bold results off the key."""

import re
from itertools import permutations
from random import Random

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.metrics import accuracy_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from test_exam import SOURCE, agree, fractions, numbers, results, table, versions

from course_tools.publishing.exam import exam_source

pytestmark = pytest.mark.skipif(not SOURCE.exists(), reason="this copy of the course has no solutions/")


@pytest.fixture(scope="module")
def papers():
    makers = exam_source().RESERVE_QUESTIONS
    return {make.__name__: [[make(Random(seed))] for seed in range(30)] for make in makers}


def test_selection_or_extraction(papers):
    for asked, key in versions(papers["selection_or_extraction"], 1):
        X = table(asked[0])
        selection, extraction = X[1].var(), ((X - X.mean(axis=0)) ** 2).sum() / 4
        agree(key[1], X[1].mean(), selection)
        agree(key[2], X.mean(axis=0), extraction)
        assert key[3] == ["selection" if selection < extraction else "extraction"]


def test_three_features(papers):
    for asked, key in versions(papers["three_features"], 1):
        C = table(asked[0])
        root = np.linalg.cholesky(C).T * np.sqrt(5 / 2)
        X = np.vstack([root, -root])  # six points with that covariance matrix
        r = np.corrcoef(X.T)[np.triu_indices(3, 1)]
        agree(key[1], X.std(axis=0, ddof=1), r)
        assert key[2] == [["x and y", "x and z", "y and z"][abs(r).argmax()]]
        assert abs(r).argmax() != abs(C[np.triu_indices(3, 1)]).argmax()
        agree(key[3], np.cov((X / X.std(axis=0, ddof=1)).T)[0])


def test_kept_variance(papers):
    for asked, key in versions(papers["kept_variance"], 1):
        C, (a, b, n) = table(asked[0]), numbers(asked[0])[:3]
        u, root = np.array([a, b]) / np.sqrt(n), np.linalg.cholesky(C).T * np.sqrt(3 / 2)
        X = np.vstack([root, -root])
        agree(key[1], C @ [a, b], (X @ u).var(ddof=1))
        agree(key[2], ((X - np.outer(X @ u, u)) ** 2).sum() / 3)
        assert abs(np.linalg.eigh(C)[1].T @ u).max() < 1 - 1e-9


def test_singular_values(papers):
    for asked, key in versions(papers["singular_values"], 1):
        N, *singular = numbers(asked[0])
        noise = np.random.default_rng(0).normal(size=(int(N), 4))
        X = np.linalg.qr(noise - noise.mean(axis=0))[0] * singular
        two = PCA(2).fit(X)
        error = ((X - two.inverse_transform(two.transform(X))) ** 2).sum() / (N - 1)
        agree(key[1], PCA().fit(X).explained_variance_)
        agree(key[2], two.explained_variance_ratio_.sum(), error)
        agree(key[3], PCA(numbers(asked[3])[0] / 100).fit(X).n_components_)


def test_loadings(papers):
    goods = np.array(["milk", "grocery", "frozen food"])
    for asked, key in versions(papers["loadings"], 1):
        V, (eigenvalues, limits) = table(asked[0]), table(asked[3])
        assert np.allclose(V @ V.T, np.eye(2)) and (V[0] > 0).all()
        agree(key[1], V @ numbers(asked[1]))
        assert key[2] == [" and ".join(goods[V[1] > 0]), " and ".join(goods[V[1] < 0])]
        agree(key[3], np.cumprod(eigenvalues > limits).sum())
        closest = np.diff(eigenvalues).argmax()
        assert closest == np.diff(np.log(eigenvalues)).argmax()
        assert key[4] == [f"PC{closest + 1}", f"PC{closest + 2}"]


def test_label_agreement(papers):
    for asked, key in versions(papers["label_agreement"], 1):
        positions, genres = numbers(asked[0]), np.array(re.findall("drama|comedy", asked[0]))
        nearest = NearestNeighbors(n_neighbors=1).fit(positions[:, None]).kneighbors()[1][:, 0]
        shuffles = np.array(list(permutations(genres)))
        a, c = (genres == genres[nearest]).mean(), (shuffles == shuffles[:, nearest]).mean()
        assert key[1][:6] == ["ABCDEF"[j] for j in nearest]
        agree(key[1][6:] + key[2] + key[3], a, c, (a - c) / (1 - c))
        n_shuffles, n_as_high = numbers(asked[4])
        agree(key[4], (n_as_high + 1) / (n_shuffles + 1))


def test_kept_neighbors(papers):
    for asked, key in versions(papers["kept_neighbors"], 1):
        squared, Y = np.hsplit(table(asked[0]), [5])
        in_data, in_map = (np.argsort(distances)[:, 1:3] for distances in (squared, cdist(Y, Y)))
        assert key[1][:10] == ["".join("ABCDE"[j] for j in row) for row in [*in_data, *in_map]]
        agree(key[1][10:], (in_data[:, :, None] == in_map[:, None, :]).sum() / 10)
        expected = trustworthiness(squared, Y, n_neighbors=2, metric="precomputed")
        agree(key[2], 15 * (1 - expected), expected)
        agree(key[3], np.mean([len({0, 1} & set(pick)) / 2 for pick in permutations(range(4), 2)]))


def test_picking_neighbors(papers):
    for asked, key in versions(papers["picking_neighbors"], 1):
        squared, variance = numbers(asked[0])[:3], -numbers(asked[1])[0] / (2 * np.log(2))
        agree(key[1], softmax(-squared / (2 * variance)))
        agree(key[2], softmax(-squared / variance))
        agree(key[3], np.exp(entropy(softmax(-squared / 1e9))))


def test_cluster_sizes(papers):
    distances = np.arange(1.0, 21)

    def picks(distances, bandwidth):
        return softmax(-(distances**2) / (2 * bandwidth**2))

    for asked, key in versions(papers["cluster_sizes"], 1):
        (factor,), (bandwidth, p) = numbers(asked[0]), numbers(asked[1])
        target, wide = entropy(picks(distances, bandwidth)), factor * distances
        found = brentq(lambda sigma, wide=wide, target=target: entropy(picks(wide, sigma)) - target, 1, 500)
        agree(key[1], found, p)
        assert np.allclose(picks(wide, found), picks(distances, bandwidth))


def test_held_out_points(papers):
    for asked, key in versions(papers["held_out_points"], 1):
        training, labels = numbers(asked[0])[:10].reshape(2, 5)
        held_out, true_labels, errors = table(asked[0])
        predicted = KNeighborsClassifier(3).fit(training[:, None], labels).predict(held_out[:, None])
        agree(key[1], predicted, accuracy_score(true_labels, predicted))
        assert key[2] == np.array(list("PQRS"))[errors > numbers(asked[2])[0]].tolist()


def test_the_text_is_plain_and_the_numbers_are_small_and_vary(papers):
    for drawn in papers.values():
        assert len({question.text for (question,) in drawn}) > 20
        for (question,) in drawn:
            assert not re.search(r"[$\\<>{}]|\d\.\d|-\d|Fraction\(", question.text + question.answer)
            printed = fractions(" ".join(results(question.answer)))
            assert all(abs(x.numerator) <= 200 and x.denominator <= 100 for x in printed)
            assert not results(question.text) and len(question.parts[-1].marks) == 1
