"""A student's text, with its mathematics and pictures, as HTML that does nothing."""

import re

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell
from tiny_course import work

from course_tools import assignments
from course_tools.grading.reporting.rendering import Renderer


def parsed(text):
    return BeautifulSoup(Renderer({}).html(text), "html.parser")


def symbols(html):
    """Return the characters that MathJax drew. It gives each one's code in an attribute."""
    return "".join(chr(int(path["data-c"], 16)) for path in html.select("path[data-c]"))


def node(kind):
    return f'[data-mml-node="{kind}"]'


@pytest.mark.parametrize(
    "text, selector",
    [
        (r"So $a_1 * b_1 < \frac{c_1 * d}{2}$.", node("mfrac")),
        ("So $$\\sum_k\n\\lambda_k^t$$ is it.", "mjx-container[display=true]"),
        (r"\begin{align} a &= b \\ &\le c \end{align}", node("mtable")),
        (r"\begin{eqnarray} a &=& b \\ &\le& c \end{eqnarray}", f"{node('mtr')} + {node('mtr')}"),
        (r"$$\begin{aligned} a &= b \\ &\le c \end{aligned}$$", node("mtable")),
        (r"$$a = b \tag{1}$$", node("mlabeledtr")),
        (r"$\overline{xy}$", node("mover")),
        (r"\(\sqrt{2}\) and \[x^2\]", node("msqrt")),
        (r"$\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$", node("mtd")),
        ("| a | b |\n|-|-|\n| $|x|$ | 2 |", "td svg"),
    ],
)
def test_mathematics_is_typeset(text, selector):
    html = parsed(text)
    assert html.select(selector) and not html.select(node("merror")) and not set(html.text) & set("$\\&")


@pytest.mark.parametrize(
    "text, drawn",
    [
        (r"$1 \not= 2 \not\le 0$", "1≠2≰0"),
        (r"$$\begin{aligned} 1 &< 2 \\[4pt] &< 3 \end{aligned}$$", "1<2<3"),
        (r"$\newcommand{\twice}[1]{#1+#1}$ So $\twice{7}$.", "7+7"),
    ],
)
def test_exactly_the_symbols_that_the_student_meant_are_drawn(text, drawn):
    assert symbols(parsed(text)) == drawn


def test_a_macro_from_another_cell_works_but_only_for_its_own_student(course):
    macro = new_markdown_cell(r"$\newcommand{\mine}{1+2}$")
    with_macro = work(written=r"$\mine$", change=lambda cells: cells.insert(0, macro))
    course.download({"a/x.ipynb": with_macro, "b/x.ipynb": work(written=r"$\mine$")})
    pages = [BeautifulSoup(course.page(row), "html.parser") for row in course.grades("--no-sandbox").values()]
    assert [symbols(page) for page in pages] == ["1+2", r"\mine"]


@pytest.mark.parametrize("text", ["`$x$`", r"\$5 and \$6", "a <b> c", "x < y & z"])
def test_what_is_not_mathematics_is_still_there(text):
    assert not parsed(text).select("svg, b") and parsed(text).text.strip(" $\n") in text.replace("\\$", "$")


@pytest.mark.parametrize("latex", [r"\frac{1", r"\def\a{\a\a}\a"])
def test_broken_mathematics_is_shown_as_an_error(latex):
    html = parsed(f"${latex}$")
    assert html.select(node("merror")) and html.span["aria-label"] == latex


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script><img src=x onerror=alert(1)><style>*{}</style>",
        "[x](javascript:alert(1)) <https://example.invalid> ![x](https://example.invalid/x.png)",
        "![x](../marks.csv) ![x](data:text/html,x) ![$a$](x '$b$')",
        r"$\href{javascript:alert(1)}{x} \text{</svg><img src=x>} \style{background:url(x)}{y}$",
        r"$\mmlToken{mi}[href='https://example.invalid', style='background:url(x)']{x} \color{url(x)}{y}$",
        '$\\color{x" onload="alert(1)}{y}$ \ue0009\ue001 ```a"onload="x\nb\n```',
    ],
)
def test_nothing_runs_or_is_fetched(text):
    for tag in parsed(text).find_all():
        assert tag.name not in ("script", "img", "a", "style")
        assert not {"href", "src", "onload"} & {*tag.attrs}
        assert not any("url" in str(value) for name, value in tag.attrs.items() if name != "aria-label")


def test_every_question_and_model_answer_of_the_course_is_typeset():
    for assignment in assignments.load_assignments().values():
        for name in map(assignments.grade_id, assignment.written):
            html = parsed(f"{assignment.question_text(name)}\n\n{assignment.model_answer(name)}")
            assert not re.findall(r".{9}[$\\].{9}", html.text), (assignment.name, name)
            assert not html.select(node("merror")), (assignment.name, name)
