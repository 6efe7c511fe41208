"""Check that the points written in an assignment's text agree with the points that its graded cells give."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from course_utils._input import InputError

from ..assignments import Assignment, grade_id, points, question_of

NUMBER = r"(\d+(?:\.\d+)?)"


class StatedPoints(NamedTuple):
    """A number of points that the assignment's text gives for one or more questions."""

    #: the start of a sentence that says where the number is, such as "the heading of W1 shows"
    description: str
    questions: list[str]
    points: float


def check_points_shown(assignment: Assignment) -> None:
    """Raise an error if a heading, the table of parts, or a written question's parts or rubric has wrong points."""
    points_of_question: dict[str, float] = defaultdict(float)
    for cell in assignment.tests + assignment.written:
        points_of_question[question_of(grade_id(cell))] += points(cell)

    text = "\n\n".join(cell.source for cell in assignment.exercise.cells if cell.cell_type == "markdown")
    statements = [
        *_points_in_headings(text),
        *_points_in_tables(text, list(points_of_question)),
        *_points_in_written_questions(assignment),
    ]
    for stated in statements:
        actual = sum(points_of_question[name] for name in stated.questions)
        if abs(stated.points - actual) > 1e-9:
            raise InputError(
                f"In solutions/{assignment.name}.ipynb, {stated.description} {stated.points:g} points, but the "
                f"cells give {actual:g}. Change either the text or the points in the cells' metadata."
            )


def _points_in_headings(text: str) -> Iterator[StatedPoints]:
    """Find headings such as "### Q1. The mean (3 points)"."""
    for name, number in re.findall(rf"(?m)^#+ ([QW]\d+)\b.*[( ]{NUMBER} points?[,)]", text):
        yield StatedPoints(f"the heading of {name} shows", [name.lower()], float(number))


def _points_in_tables(text: str, all_questions: list[str]) -> Iterator[StatedPoints]:
    """Find Markdown tables with a column "Points". A row is about the questions that it names, or is the total."""
    for table in re.findall(r"(?m)(?:^\|.*\n?)+", text):
        header, *rows = [_table_cells(line) for line in table.splitlines()]
        if "Points" not in header:
            continue
        for row in rows:
            if "Total" in row:
                questions = all_questions
            else:
                questions = re.findall(r"\b[qw]\d+\b", " ".join(row).lower())
            number = dict(zip(header, row, strict=False)).get("Points", "")
            if questions and re.fullmatch(NUMBER, number):
                yield StatedPoints(f"the table's row '{row[1]}' shows", questions, float(number))


def _table_cells(line: str) -> list[str]:
    """Split a line of a Markdown table. The first entry is empty, because the line starts with a bar."""
    return [cell.strip(" *") for cell in line.split("|")]


def _points_in_written_questions(assignment: Assignment) -> Iterator[StatedPoints]:
    """Add up the points of each written question's parts, and the points of its rubric."""
    for cell in assignment.written:
        name = grade_id(cell)
        text_without_headings = re.sub(r"(?m)^#.*", "", assignment.question_text(name))
        part_points = re.findall(rf"\({NUMBER} points?\)", text_without_headings)
        if part_points:
            yield StatedPoints(f"the parts of {name.upper()} add up to", [name], sum(map(float, part_points)))

        _, _, rubric = cell.source.partition("Rubric")
        rubric_points = re.findall(rf"(?m)^- {NUMBER} points?\b", rubric)
        if rubric_points:
            yield StatedPoints(
                f"the rubric of {name.upper()} adds up to", [name], sum(map(float, rubric_points))
            )
