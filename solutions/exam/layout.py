"""How a question and its key are printed."""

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
    """A lettered part. Each entry of `marks` says what earns one point."""

    text: str
    answer: str
    marks: tuple[str, ...]


def question(title: str, introduction: str, *parts: Part) -> Question:
    texts, answers = [introduction], []
    for letter, each in zip("abcdefgh", parts, strict=False):
        worth = "1 point" if len(each.marks) == 1 else f"{len(each.marks)} points"
        scheme = "; ".join(f"1 for {mark}" for mark in each.marks)
        texts.append(f"({letter}) *[{worth}]* {each.text}")
        answers.append(f"({letter}) *[{worth}: {scheme}]*\n\n{each.answer}")
    return Question(title, sum(len(each.marks) for each in parts), "\n\n".join(texts), "\n\n".join(answers))


def part(text: str, answer: str, *marks: str) -> Part:
    return Part(text, answer, marks)


def claim(statement: str, holds: bool, reason: str) -> Part:
    verdict = f"**{holds}.** {reason}"
    return part(f"True or false, and why? “{statement}”", verdict, "the verdict", "any sound reason")


def show(value: Number | Vector | str) -> str:
    """A number or a vector, with a real minus sign."""
    if isinstance(value, str):
        return value
    if isinstance(value, Sequence):
        return f"({', '.join(map(show, value))})"
    return str(value).replace("-", "−")


def bold(value: Number | Vector | str) -> str:
    return f"**{show(value)}**"


def factor(value: Number) -> str:
    """A number that can safely follow an operator."""
    return f"({show(value)})" if value < 0 or value.denominator > 1 else show(value)


def linear(coefficients: Vector, names: Iterable[str]) -> str:
    """A sum such as 2a − b."""
    terms = [
        f"{'−' if c < 0 else '+'} {'' if abs(c) == 1 else factor(abs(c))}{name}"
        for c, name in zip(coefficients, names, strict=True)
        if c
    ]
    text = " ".join(terms)
    return text[2:] if text[0] == "+" else f"−{text[2:]}"


def table(*rows: Sequence[Number | Vector | str]) -> str:
    header, *body = (f"| {' | '.join(map(show, row))} |" for row in rows)
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body])
