"""Read a student's work out of a notebook, however its cells were copied, edited or stripped.

No answer is looked up by its metadata alone. All the code that the student wrote is run, in order,
and the instructor's own tests are then run on what it defined.
"""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbgrader import utils

from ..publishing.assignments import TEXT_STUB, Assignment, grade_id, is_setup
from .submissions import UngradableError


@dataclass(frozen=True)
class Cell:
    """What grading needs of a submitted cell. Stored outputs count for nothing."""

    is_code: bool
    source: str
    id: str
    grade_id: str


@dataclass
class Work:
    """What the student added to the exercise."""

    statements: list[tuple[int, str]] = field(default_factory=list)  # with the number of their cell
    written: dict[str, str] = field(default_factory=dict)  # "" if left blank; absent if not found
    notes: list[str] = field(default_factory=list)


def read_cells(content: bytes) -> list[Cell]:
    """The cells of an .ipynb file."""
    try:
        return [
            Cell(
                cell["cell_type"] == "code",
                "".join(cell["source"]).encode(errors="replace").decode(),
                str(cell.get("id", "")),
                str(((cell.get("metadata") or {}).get("nbgrader") or {}).get("grade_id", "")),
            )
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UngradableError("the file is cut short, damaged or not a notebook") from error


def identify(cells: list[Cell], assignments: list[Assignment]) -> Assignment:
    """The assignment whose text the notebook holds, or whose graded functions it defines."""
    texts = {_squeezed(cell.source) for cell in cells}
    defined = _functions(cell.source for cell in cells)

    def likeness(assignment: Assignment) -> float:
        given = assignment.exercise.cells
        graded = _functions(cell.source for cell in given if re.fullmatch(r"q\d+", grade_id(cell)))
        shared = sum(_squeezed(cell.source) in texts for cell in given) / len(given)
        return shared + len(graded & defined) / max(1, len(graded))

    best = max(assignments, key=likeness)
    if likeness(best) < 0.3:
        raise UngradableError("it is none of the course's assignments (a lecture, perhaps)")
    return best


def extract_work(cells: list[Cell], assignment: Assignment) -> Work:
    """Keep the cells that differ from the exercise's."""
    given = assignment.exercise.cells
    by_text = {_squeezed(cell.source): number for number, cell in enumerate(given)}
    by_text.pop(_squeezed(TEXT_STUB), None)  # all blank answers look alike
    by_id = {name: number for number, cell in enumerate(given) for name in (cell.id, grade_id(cell)) if name}
    tests, written = ({grade_id(cell) for cell in group} for group in (assignment.tests, assignment.written))
    work, open_question = Work(), None
    for stub in given:  # whatever the student does not replace is "not attempted"
        if stub.cell_type == "code" and utils.is_solution(stub):
            _add_statements(work, 0, stub.source)
    for number, cell in enumerate(cells, start=1):
        is_unchanged = _squeezed(cell.source) in by_text
        place = by_text.get(_squeezed(cell.source), by_id.get(cell.grade_id, by_id.get(cell.id)))
        if place is not None:  # a written answer runs from its question to the next cell that we gave
            open_question = next((q for q in map(grade_id, given[place : place + 2]) if q in written), None)
        if is_unchanged:
            continue
        if open_question and (place is None or grade_id(given[place]) == open_question):
            text = cell.source.replace(TEXT_STUB, "")
            work.written[open_question] = f"{work.written.get(open_question, '')}\n{text}".strip()
        elif open_question and not cell.is_code:  # typed into the question's own cell
            work.written[open_question] = cell.source.replace(given[place or 0].source, "").strip()
        if cell.is_code:
            if cell.grade_id in tests:
                work.notes.append(f"cell {number} is an edited test; the original was used")
            _add_statements(work, number, cell.source)
    work.statements[:0] = _borrowed(given, work)
    names = [cell.grade_id for cell in cells if cell.grade_id and cell.is_code and cell.grade_id not in tests]
    work.notes += [
        f"{name} is in several cells; the last counts" for name in sorted(set(names)) if names.count(name) > 1
    ]
    return work


def _borrowed(given: list[Any], work: Work) -> list[tuple[int, str]]:
    """Demonstration cells are not run, but an answer may use a function or an import from one."""
    used = set(re.findall(r"\w+", " ".join(code for _, code in work.statements)))
    shown = [cell for cell in given if cell.cell_type == "code" and not grade_id(cell) and not is_setup(cell)]
    borrowed = []
    for node in (node for cell in shown for node in ast.parse(cell.source).body):
        aliases = node.names if isinstance(node, ast.Import | ast.ImportFrom) else []
        if used & {
            getattr(node, "name", ""),
            *((alias.asname or alias.name).split(".")[0] for alias in aliases),
        }:
            borrowed.append((0, ast.unparse(node)))
    return borrowed


def _add_statements(work: Work, number: int, source: str) -> None:
    """One statement at a time, so that a function survives a failing line in the same cell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TransformerManager().transform_cell(source))
        work.statements += [(number, ast.unparse(node)) for node in tree.body]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        work.notes.append(f"cell {number} has a syntax error")


def _functions(sources: Any) -> set[str]:
    return set(re.findall(r"^def (\w+)", "\n".join(sources), re.MULTILINE))


def _squeezed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.strip().splitlines())
