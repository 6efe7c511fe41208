"""A student's text, with its maths and pictures, as HTML that does nothing."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from course_tools import assignments
from course_tools.grading.rendering import render


def parsed(text, folder=Path()):
    return BeautifulSoup(render(text, folder), "html.parser")


@pytest.mark.parametrize(
    "text, tag",
    [
        (r"So $a_1 * b_1 < \frac{c_1 * d}{2}$.", "mfrac"),
        ("So $$\\sum_k\n\\lambda_k^t$$ is it.", "math[display=block]"),
        (r"\begin{align} a &= b \\ &\le c \end{align}", "mtable"),
        (r"$$\begin{aligned} a &= b \\ &\le c \end{aligned}$$", "mtable"),
        (r"$$a = b \\ c \not= d \tag{1}$$", "mtr + mtr mtext"),
        (r"\(\sqrt{2}\) and \[x^2\]", "msqrt"),
        (r"$\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$", "mtd"),
        ("| a | b |\n|-|-|\n| $|x|$ | 2 |", "td math"),
    ],
)
def test_maths_is_typeset(text, tag):
    html = parsed(text)
    assert html.select(tag) and not set(html.text) & set("$\\&")


@pytest.mark.parametrize("text", ["`$x$`", r"\$5 and \$6", r"$\frac{1$", "a <b> c", "x < y & z"])
def test_what_is_not_maths_is_still_there(text):
    assert not parsed(text).select("math, b") and parsed(text).text.strip(" $\n") in text.replace("\\$", "$")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script><img src=x onerror=alert(1)><style>*{}</style>",
        "[x](javascript:alert(1)) <https://example.invalid> ![x](https://example.invalid/x.png)",
        "![x](../marks.csv) ![x](data:text/html,x) ![$a$](x '$b$')",
        r"$\href{javascript:alert(1)}{x} \text{</math><img src=x>} \style{background:url(x)}{y}$",
        '$\\color{x" onload="alert(1)}{y}$ \ue0009\ue001 ```a"onload="x\nb\n```',
    ],
)
def test_nothing_runs_or_is_fetched(text):
    for tag in parsed(text).find_all():
        assert tag.name not in ("script", "img", "a", "style") and not {"href", "src", "style", "onload"} & {
            *tag.attrs
        }


def test_every_question_and_model_answer_of_the_course_is_typeset():
    for assignment in assignments.load_assignments().values():
        for name in map(assignments.grade_id, assignment.written):
            html = parsed(f"{assignment.question_text(name)}\n\n{assignment.model_answer(name)}")
            assert not re.findall(r".{9}[$\\].{9}", html.text), (assignment.name, name)
