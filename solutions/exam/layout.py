"""Build the Markdown text of a question and of its answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .arithmetic import Number, Vector


@dataclass(frozen=True)
class Question:
    """A question as it is printed. `text` and `answer` are Markdown."""

    title: str
    points: int
    text: str
    answer: str


@dataclass(frozen=True)
class Part:
    """One part of a question, such as (a). Each entry of `marks` says what earns one point."""

    text: str
    answer: str
    marks: tuple[str, ...]


def question(title: str, introduction: str, *parts: Part) -> Question:
    """Join an introduction and its parts into a question. Each part gets a letter, and shows its points."""
    texts, answers = [introduction], []
    for letter, this_part in zip("abcdefgh", parts, strict=False):
        n_points = len(this_part.marks)
        worth = "1 point" if n_points == 1 else f"{n_points} points"
        marking_scheme = "; ".join(f"1 for {mark}" for mark in this_part.marks)
        texts.append(f"({letter}) *[{worth}]* {this_part.text}")
        answers.append(f"({letter}) *[{worth}: {marking_scheme}]*\n\n{this_part.answer}")
    total_points = sum(len(this_part.marks) for this_part in parts)
    return Question(title=title, points=total_points, text="\n\n".join(texts), answer="\n\n".join(answers))


def part(text: str, answer: str, *marks: str) -> Part:
    """Return a part of a question. Each further argument says what earns one point."""
    return Part(text=text, answer=answer, marks=marks)


def true_or_false(statement: str, is_true: bool, reason: str) -> Part:
    """Return a part that asks whether the statement is true, and why. It is worth two points."""
    answer = f"**{is_true}.** {reason}"
    return part(f"True or false, and why? “{statement}”", answer, "the verdict", "any sound reason")


def as_text(value: Number | Vector | str) -> str:
    """Write a number or a vector, with a typographic minus sign. A string is returned unchanged."""
    if isinstance(value, str):
        return value
    if isinstance(value, Sequence):
        return f"({', '.join(map(as_text, value))})"
    return str(value).replace("-", "−")


def bold(value: Number | Vector | str) -> str:
    """Write a result in bold."""
    return f"**{as_text(value)}**"


def as_operand(value: Number) -> str:
    """Write a number so that it can follow an operator. A negative number or a fraction gets brackets."""
    if value < 0 or value.denominator > 1:
        return f"({as_text(value)})"
    return as_text(value)


def linear_combination(coefficients: Vector, names: Iterable[str]) -> str:
    """Write a sum such as 2a − b, for the coefficients [2, -1] and the names "a" and "b"."""
    terms = []
    for coefficient, name in zip(coefficients, names, strict=True):
        if coefficient == 0:
            continue
        size = "" if abs(coefficient) == 1 else as_operand(abs(coefficient))
        if terms:
            sign = " − " if coefficient < 0 else " + "
        else:
            sign = "−" if coefficient < 0 else ""
        terms.append(f"{sign}{size}{name}")
    return "".join(terms)


def table(*rows: Sequence[Number | Vector | str]) -> str:
    """Write the rows as a Markdown table. The first row is the header."""
    header, *body = (f"| {' | '.join(map(as_text, row))} |" for row in rows)
    separator = "|---" * len(rows[0]) + "|"
    return "\n".join([header, separator, *body])
