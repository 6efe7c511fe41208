"""A row of numbers is never dropped for its name, and a row of statistics is never kept without asking."""

import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

STATISTICS = {
    "sum": lambda X: X.sum(axis=0),
    "mean": lambda X: X.mean(axis=0),
    "sample deviation": lambda X: X.std(axis=0, ddof=1),
    "population deviation": lambda X: X.std(axis=0),
}
NAMES = [
    "mean",
    "Total",
    "sum",
    "Average",
    "median",
    "Std. dev.",
    "SD",
    "Max",
    "count",
    "Note: x",
    "#1",
    "Summe",
]
many_tables = settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])


@st.composite
def measurements(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    size = draw(st.sampled_from([4, 9, 40, 350])), draw(st.integers(3, 6))
    return rng.normal(draw(st.sampled_from([0, 50, 5000])), 20, size).round(2)


def as_file(labels, rows, sep=","):
    lines = [["name", *(f"x{i}" for i in range(len(rows[0])))]]
    lines += [[label, *(f"{value:.2f}" for value in row)] for label, row in zip(labels, rows, strict=True)]
    text = "".join(sep.join(line) + "\n" for line in lines)
    return text.replace(".", ",").replace("Std, dev,", "Std. dev.") if sep == ";" else text


def pupils(count):
    return [f"pupil {i}" for i in range(count)]


@many_tables
@given(measurements(), st.sampled_from(NAMES), st.sampled_from([0, 2, -2, -1]), st.sampled_from(",;\t"))
def test_a_row_of_numbers_is_never_dropped_because_of_its_name(read, X, name, position, sep):
    labels = pupils(len(X))
    labels[position] = name
    try:
        table = read(as_file(labels, X, sep))
    except ValueError as question:
        assert position == -1 and "skip_footer=0 to keep" in str(question)
        table = read(as_file(labels, X, sep), skip_footer=0)
    assert table["name"].tolist() == labels
    np.testing.assert_allclose(table.iloc[:, 1:], X)


@many_tables
@given(
    measurements(),
    st.sampled_from(list(STATISTICS)),
    st.sampled_from([*NAMES, "", "pupil 999"]),
    st.sampled_from([0, 1, 30]),
    st.sampled_from(",;\t"),
)
def test_a_row_of_statistics_is_never_kept_without_asking(read, X, statistic, name, n_below, sep):
    below = np.random.default_rng(0).normal(X.mean(), 20, (n_below, X.shape[1]))
    content = as_file([*pupils(len(X)), name, *pupils(n_below)], [*X, STATISTICS[statistic](X), *below], sep)
    try:
        table = read(content)
    except ValueError as question:
        table = read(content, skip_footer=int(re.search(r"skip_footer=(\d+)", str(question))[1]))
    np.testing.assert_allclose(table.iloc[:, 1:], X)


X = np.random.default_rng(1).uniform(0, 100, (15, 3)).round(2)


def test_named_statistics_are_left_out_and_reported(read, capsys):
    block = [X.min(axis=0), X.max(axis=0), X.mean(axis=0), X.std(axis=0, ddof=1)]
    table = read(as_file([*pupils(15), "Min", "Max", "Average", "SD"], [*X, *block]))
    assert table["name"].tolist() == pupils(15) and "line 20 (SD" in capsys.readouterr().out


def test_a_block_of_statistics_in_another_language_is_a_question(read):
    block = [X.min(axis=0), X.max(axis=0), X.mean(axis=0)]
    with pytest.raises(ValueError, match="line 17 .*mean.*skip_footer=3 "):
        read(as_file([*pupils(15), "kleinster", "größter", "Mittelwert"], [*X, *block]))


def test_max_may_be_the_best_pupil(read):
    assert len(read(as_file([*pupils(15), "Max"], [*X, X.max(axis=0)]))) == 16


def test_a_total_of_terms_that_were_rounded_afterwards_is_left_out(read):
    assert len(read(as_file([*pupils(15), "Total"], [*X, X.sum(axis=0) + [0.02, -0.01, 0.03]]))) == 15


def test_a_total_that_the_user_keeps_is_pointed_out(read, capsys):
    assert len(read(as_file([*pupils(15), "all"], [*X, X.sum(axis=0)]), skip_footer=0)) == 16
    assert "line 17 equals the sum" in capsys.readouterr().out


@pytest.mark.parametrize("seed", range(10))
def test_answers_on_a_short_scale_are_not_taken_for_means(read, seed):
    answers = np.random.default_rng(seed).integers(1, 6, (200, 3))
    answers[[100, -1]] = 3
    assert len(read(as_file(pupils(200), answers))) == 200


def test_an_infinite_cell_matches_no_statistic(read):
    rows = "".join(f"{i % 4},{5 + i % 3},{'inf' if i % 5 == 4 else i}\n" for i in range(25))
    assert len(read(f"salt,ph,days\n{rows}")) == 25


def test_a_total_is_left_out_when_the_numbers_are_kept_as_text(read):
    assert len(read(as_file([*pupils(15), "Total"], [*X, X.sum(axis=0)]), text=True)) == 15
