"""The points that an assignment's text shows must be the points that its cells give."""

import re
from collections import defaultdict
from collections.abc import Iterator

from course_utils._input import InputError

from ..assignments import Assignment, grade_id, points, question_of

NUMBER = r"(\d+(?:\.\d+)?)"
Claim = tuple[str, list[str], float]  # where it stands, the questions that it is about, and their points


def check_points_shown(assignment: Assignment) -> None:
    """Look at the headings, the table of parts, and each written question's parts and rubric."""
    given: dict[str, float] = defaultdict(float)
    for cell in assignment.tests + assignment.written:
        given[question_of(grade_id(cell))] += points(cell)
    text = "\n\n".join(cell.source for cell in assignment.exercise.cells if cell.cell_type == "markdown")
    for place, questions, shown in [*_in_headings(text), *_in_table(text, [*given]), *_in_parts(assignment)]:
        if abs(shown - (total := sum(given[name] for name in questions))) > 1e-9:
            raise InputError(
                f"solutions/{assignment.name}.ipynb: {place} {shown:g} points, but the cells give {total:g}."
            )


def _in_headings(text: str) -> Iterator[Claim]:
    for name, shown in re.findall(rf"(?m)^#+ ([QW]\d+)\b.*[( ]{NUMBER} points?[,)]", text):
        yield f"the heading of {name} shows", [name.lower()], float(shown)


def _in_table(text: str, everything: list[str]) -> Iterator[Claim]:
    for table in re.findall(r"(?m)(?:^\|.*\n?)+", text):
        header, *rows = ([cell.strip(" *") for cell in line.split("|")] for line in table.splitlines())
        for row in rows if "Points" in header else []:
            names = everything if "Total" in row else re.findall(r"\b[qw]\d+\b", " ".join(row).lower())
            shown = dict(zip(header, row, strict=False)).get("Points", "")
            if names and re.fullmatch(NUMBER, shown):
                yield f"the table's row '{row[1]}' shows", names, float(shown)


def _in_parts(assignment: Assignment) -> Iterator[Claim]:
    for cell in assignment.written:
        name = grade_id(cell)
        asked = re.sub(r"(?m)^#.*", "", assignment.question_text(name))
        if parts := re.findall(rf"\({NUMBER} points?\)", asked):
            yield f"the parts of {name.upper()} add up to", [name], sum(map(float, parts))
        if parts := re.findall(rf"(?m)^- {NUMBER} points?\b", cell.source.partition("Rubric")[2]):
            yield f"the rubric of {name.upper()} adds up to", [name], sum(map(float, parts))
