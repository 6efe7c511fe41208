"""A notebook as it was handed in: which assignment it is, and which of its cells are the student's own."""

import ast
import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..assignments import TEXT_STUB, Assignment, grade_id, question_of, statements_in
from ..upgrading.notes import is_note
from .files import UngradableError


@dataclass(frozen=True, kw_only=True, eq=False)
class Cell:
    """What grading needs of a submitted cell."""

    number: int  # from 1
    kind: str  # "code", "markdown" or "raw"
    source: str
    id: str
    grade_id: str
    shows_a_pass: bool  # its saved output has the tick of a visible check
    attached: dict[str, dict[str, Any]]  # pasted pictures, by name
    displayed: list[dict[str, Any]]  # its saved outputs, by media type
    printed: str  # those that are only text


@dataclass(frozen=True, kw_only=True, eq=False)
class Notebook:
    """The student's cells, beside the version of the assignment that they were given."""

    cells: list[Cell]
    versions: list[Assignment]  # of its assignment, newest first
    handed_out: Assignment

    @cached_property
    def graded_as(self) -> Assignment:
        """The newest version that asks for the same things under the same rules, so that a mended test counts."""
        asked, rules = self.handed_out.asked_for, calls_allowed(self.handed_out)
        return next(v for v in self.versions if v.asked_for == asked and calls_allowed(v) == rules)

    def origin(self, cell: Cell) -> Any:
        """The exercise's cell that this one began as, known by its text or else by its id; or None."""
        known = self._origins
        return known.get(_squeezed(cell.source)) or known.get(cell.grade_id) or known.get(cell.id)

    def is_own(self, cell: Cell) -> bool:
        """Did the student write or change it?"""
        return bool(cell.source.strip()) and _squeezed(cell.source) not in self._given_texts

    @cached_property
    def own(self) -> list[Cell]:
        """All such cells."""
        return [cell for cell in self.cells if self.is_own(cell)]

    @cached_property
    def _given_texts(self) -> set[str]:
        return {_squeezed(cell.source) for version in self.versions for cell in version.exercise.cells}

    @cached_property
    def _origins(self) -> dict[str, Any]:
        cells = self.handed_out.exercise.cells
        known = {name: cell for cell in cells for name in (_squeezed(cell.source), cell.id, grade_id(cell))}
        return {name: cell for name, cell in known.items() if name not in ("", TEXT_STUB)}  # stubs look alike


def calls_allowed(assignment: Assignment) -> dict[str, set[str]]:
    """What each question may call, by its tests' `@own_work`. One that may call anything is left out."""
    rules: dict[str, set[str]] = {}
    for test in assignment.tests:
        for node in (node for statement in statements_in(test.source) or [] for node in ast.walk(statement)):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "own_work":
                listed = " ".join(ast.unparse(option.value) for option in node.keywords)
                rules.setdefault(question_of(grade_id(test)), set()).update(re.findall(r"[\w.]+", listed))
    return rules


def read_notebook(content: bytes, course: dict[str, list[Assignment]]) -> Notebook | None:
    """`course` has the versions of each assignment. None if it is a notebook, but none of those."""
    cells = _read_cells(content)
    texts = {_squeezed(cell.source) for cell in cells}
    defined = set(re.findall(r"(?m)^def (\w+)", "\n".join(cell.source for cell in cells)))

    def likeness(version: Assignment) -> float:
        """The share of its cells that the notebook holds, plus the share of its graded functions."""
        given = version.exercise.cells
        graded = {head.partition("/")[0] for head in version.asked_for if "/" in head}
        shared = sum(_squeezed(cell.source) in texts for cell in given) / len(given)
        return shared + len(graded & defined) / max(1, len(graded))

    best = max((version for versions in course.values() for version in versions), key=likeness)
    return (
        Notebook(cells=cells, versions=course[best.name], handed_out=best) if likeness(best) >= 0.24 else None
    )


def _read_cells(content: bytes) -> list[Cell]:
    try:
        cells = enumerate(json.loads(content)["cells"], start=1)
        return [_read_cell(number, cell) for number, cell in cells if not is_note(cell)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UngradableError("the file is cut short, damaged or not a notebook") from error


def _read_cell(number: int, cell: dict[str, Any]) -> Cell:
    displayed = [dict(output.get("data", {})) for output in cell.get("outputs") or []]
    return Cell(
        number=number,
        kind=str(cell["cell_type"]),
        source="".join(cell["source"]).encode(errors="replace").decode(),
        id=str(cell.get("id", "")),
        grade_id=str(((cell.get("metadata") or {}).get("nbgrader") or {}).get("grade_id", "")),
        shows_a_pass=any("".join(data.get("text/plain", "")).startswith("✓") for data in displayed),
        attached={str(name): dict(data) for name, data in (cell.get("attachments") or {}).items()},
        displayed=displayed,
        printed="".join(map(_printed, cell.get("outputs") or [])).encode(errors="replace").decode(),
    )


def _printed(output: dict[str, Any]) -> str:
    data = output.get("data", {})
    is_picture = any(kind.startswith("image/") for kind in data)
    return "" if is_picture else "".join(output.get("text") or data.get("text/plain", ""))


def _squeezed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.strip().splitlines())
