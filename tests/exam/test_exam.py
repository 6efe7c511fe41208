"""The printed test. Each oracle reads the numbers off the question, and the bold results off the key."""

import re
from dataclasses import FrozenInstanceError
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import entropy

from course_tools.cli import main
from course_tools.publishing.exam import exam_source
from course_utils import lle, neighbors, pca, tsne
from course_utils.paths import COURSE

SOURCE = COURSE / "solutions" / "exam"
SEEDS = range(300)

pytestmark = pytest.mark.skipif(not SOURCE.exists(), reason="this copy of the course has no solutions/")


@pytest.fixture(scope="module")
def source():
    return exam_source()


@pytest.fixture(scope="module")
def papers(source):
    return [source.questions(seed) for seed in SEEDS]


def fractions(text):
    return [Fraction(number) for number in re.findall(r"-?\d+(?:/\d+)?", text.replace("−", "-"))]


def numbers(text):
    return np.array(fractions(text), dtype=float)


def table(text):
    """The numbers in the only table, without its header and first column."""
    rows = [line for line in text.splitlines() if line.startswith("|")][2:]
    return np.array([numbers(row.split("|", 2)[2]) for row in rows])


def parts(text):
    """What comes before part (a), and then each part without its label."""
    return re.split(r"^\([a-h]\) \*\[.*?\]\*", text, flags=re.MULTILINE)


def results(text):
    return re.findall(r"\*\*(.+?)\*\*", text)


def versions(papers, number):
    """For each seed, that question's parts and its key's bold results, with part (a) at index 1."""
    for paper in papers:
        question = paper[number - 1]
        yield parts(question.text), [results(part) for part in parts(question.answer)]


def agree(printed, *expected):
    found = numbers(" ".join(printed))
    assert found.tolist() == pytest.approx(np.concatenate([np.ravel(each) for each in expected]), abs=1e-7)


def test_covariance(papers):
    for asked, key in versions(papers, 1):
        x, y = table(asked[0])
        r = np.corrcoef(x, y)[0, 1]
        agree(key[1], x.mean(), y.mean(), np.cov(x, y))
        agree(key[2], r)
        assert 0.01 < abs(r) < 0.99
        scale, shift = numbers(asked[3])
        x, y = (scale * x, y + shift) if "Every x" in asked[3] else (x + shift, scale * y)
        agree(key[3], np.cov(x, y)[0, 1], np.corrcoef(x, y)[0, 1])


def test_zero_covariance(papers):
    for asked, key in versions(papers, 2):
        x, y = table(asked[0])
        agree(key[1], x.mean(), y.mean(), (x - x.mean()) * (y - y.mean()), 0)
        assert np.cov(x, y)[0, 1] == pytest.approx(0)
        assert len(set(x)) == 5 and len(set(y)) == 3  # x decides y, which is not constant


def test_smoothing(papers):
    for asked, key in versions(papers, 3):
        counts = table(asked[0])
        shares, smoothed = counts / counts.sum(axis=1, keepdims=True), lle.smooth(counts)
        assert np.allclose(*shares)
        agree(key[1], smoothed)
        assert key[2] == ["AB"[np.linalg.norm(smoothed - shares, axis=1).argmax()], "1/4"]


def test_pca(papers):
    for asked, key in versions(papers, 4):
        mean, C, point = numbers(asked[0])[:2], table(asked[0]), numbers(asked[4])
        root = np.linalg.cholesky(C).T * np.sqrt(3 / 2)
        fitted = pca.fit(mean + np.vstack([root, -root]), 1)  # four points with that mean and covariance
        sign, score = np.sign(fitted.components[0, 0]), fitted.transform([point])
        rebuilt = fitted.inverse_transform(score)
        agree(key[1], np.linalg.eigvalsh(C)[::-1])
        a, b, n = numbers(key[2][0])
        assert np.allclose([a, b] / np.sqrt(n), sign * fitted.components[0])
        agree(key[3], fitted.explained_variance_ratio[0])
        multiple, n = numbers(key[4][0])
        assert multiple * np.sqrt(n) == pytest.approx(sign * score.item())
        agree(key[4][1:], rebuilt, ((point - rebuilt) ** 2).sum())
        assert not np.allclose(point, rebuilt) and not np.allclose(mean, rebuilt)


def test_lle_weights(papers):
    for asked, key in versions(papers, 5):
        point, *nearest = np.delete(numbers(asked[0]), 2).reshape(3, 2)  # without K
        grams = lle.local_grams(point[None], np.array([nearest]))
        weights = lle.solve_weights(grams, reg=0)[0]
        agree(key[1], nearest - point, grams)
        agree(key[2], weights)
        agree(key[3], weights @ numbers(asked[3])[1:])
        assert np.linalg.det(grams[0]) > 0.5 and not np.isclose(weights[0], [0, 0.5, 1]).any()


def test_closed_groups(papers):
    names, counts = np.array(list("ABCDEFGHIJ")), set()
    for asked, key in versions(papers, 6):
        X = table(asked[0]).T
        assert (np.diff(np.sort(abs(X - X.T))[:, :4]) > 0).all()  # no ties
        nearest = neighbors.nearest_neighbors(X, 2)
        assert key[1] == ["".join(row) for row in names[nearest]]
        groups = neighbors.closed_groups(nearest)
        assert key[2][:-1] == sorted("".join(names[groups == group]) for group in range(groups.max() + 1))
        residual = (
            np.eye(10) - neighbors.graph(nearest, lle.reconstruction_weights(X, nearest, None)).toarray()
        )
        agree(key[2][-1:], 10 - np.linalg.matrix_rank(residual))
        counts.add(key[2][-1])
    assert counts == {"2", "3"}


def test_eigengap(papers):
    for asked, key in versions(papers, 6):
        d, spectra = int(re.search(r"d = (\d)", asked[3])[1]), table(asked[3])
        agree(
            key[3],
            [
                lle.LLEMap(
                    embedding=np.empty((0, d)), neighbors=None, weights=None, eigenvalues=values
                ).eigengap
                for values in spectra
            ],
        )
        ks = np.array(re.findall(r"^\| (\d+)", asked[3], re.MULTILINE))
        assert key[4] == ks[(spectra == 0).sum(axis=1) == 1].tolist()


def test_perplexity(papers):
    for asked, key in versions(papers, 7):
        N, *p, target = numbers(asked[1].replace("power of 2", ""))
        assert len(p) == N - 1 and sum(p) == 1 and p.count(max(p)) < target < N - 1
        bits = entropy(p, base=2)
        agree(key[1][:1], bits)
        agree(key[1][1:2], [2, bits] if "^" in key[1][1] else 2**bits)
        assert abs(2**bits - target) > 0.1
        assert key[1][2] == ("grow" if target > 2**bits else "shrink")


def test_tsne_step(papers):
    pairs = np.triu_indices(3, 1)
    for asked, key in versions(papers, 7):
        conditional, Y = np.hsplit(table(asked[2]), [3])
        assert np.allclose(conditional.sum(axis=1), 1) and np.ptp(entropy(conditional, axis=1)) < 1e-12
        P, T, Q = tsne.joint_probabilities(conditional), tsne.student_t_kernel(Y), tsne.map_affinities(Y)
        agree(key[2], P[pairs])
        agree(key[3], T[pairs], Q[pairs], T.sum())
        i = "ABC".index(re.search(r"attract (\w)", asked[4])[1])
        excess, gradient = np.delete((P - Q)[i], i), tsne.kl_gradient(P, Y)[i]
        assert abs(np.r_[excess, gradient]).min() > 1e-3
        assert key[4] == ["attracts" if value > 0 else "repels" for value in excess]
        assert f"Find it for {'ABC'[i]}." in asked[5]
        agree(key[5][:1], gradient)
        for word in key[5][1:]:  # a small move that way lowers the cost
            moved = Y.copy()
            moved[i] += 1e-5 * np.array(
                {"left": (-1, 0), "right": (1, 0), "down": (0, -1), "up": (0, 1)}[word]
            )
            assert tsne.kl_divergence(P, tsne.map_affinities(moved)) < tsne.kl_divergence(P, Q)


def test_claims_are_distinct_and_have_both_verdicts(papers):
    for asked, key in versions(papers, 8):
        assert len(set(asked[1:])) == 4
        assert {verdict for (verdict,) in key[1:]} == {"True.", "False."}


def test_the_points_add_up(papers):
    for paper in papers:
        assert sum(question.points for question in paper) == 60
        for question in paper:
            asked = [int(points) for points in re.findall(r"\[(\d+) points?\]", question.text)]
            schemes = re.findall(r"\[(\d+) points?: (.*?)\]", question.answer)
            assert sum(asked) == question.points
            assert [(int(points), marks.count("1 for ")) for points, marks in schemes] == [
                (n, n) for n in asked
            ]


def test_the_text_is_plain_and_the_numbers_are_small(source, papers):
    texts = [text for paper in papers for question in paper for text in (question.text, question.answer)]
    for text in [source.INSTRUCTIONS.format(points=60), *texts]:
        assert not re.search(r"[$\\<>{}]|\d\.\d|-\d|Fraction\(", text)
        assert all(
            abs(x.numerator) <= 200 and x.denominator <= 100 for x in fractions(" ".join(results(text)))
        )


def test_a_seed_repeats(papers):
    again = exam_source().questions(7)
    assert list(map(vars, again)) == list(map(vars, papers[7]))
    with pytest.raises(FrozenInstanceError):
        again[0].points = 0


def test_seeds_differ_in_every_question(papers):
    for same_number in zip(*papers, strict=True):
        assert len({question.text for question in same_number}) > 0.8 * len(SEEDS)


def test_the_command_keeps_the_answers_off_the_paper(papers, tmp_path):
    mistune = pytest.importorskip("mistune")
    pytest.importorskip("nbgrader")
    assert main(["exam", "--seed", "7", "--out", str(tmp_path)]) == 0
    paper, key = ((tmp_path / name).read_text("utf-8") for name in ["paper.html", "key.html"])
    render = mistune.create_markdown(plugins=["table"])
    for question in papers[7]:
        assert render(question.text) in paper and render(question.answer) in key
        assert not any(render(answer).strip() in paper for answer in parts(question.answer)[1:])
    assert "<strong>" not in paper.split("<section>", 1)[1] and "1 for " not in paper and "Seed" not in paper
    assert "*" not in key.split("<body>")[1] and "|-" not in key  # no Markdown is left unrendered


def test_the_command_keeps_another_seeds_paper(tmp_path, capsys):
    pytest.importorskip("nbgrader")
    command = ["exam", "--out", str(tmp_path), "--seed"]
    assert main([*command, "7"]) == 0
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert main([*command, "7"]) == 0
    assert main([*command, "8"]) == 1
    assert "belongs to another paper" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before
