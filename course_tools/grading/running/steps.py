"""Turn a notebook into steps to run: its code in its own order, with our tests in their places."""

import ast
from dataclasses import dataclass
from typing import Literal

from ...assignments import grade_id, is_setup, question_of, statements_in
from ..submission import Cell, Submission

StepKind = Literal["own", "setup", "demonstration", "test", "retest"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """One statement or one test. Because statements run separately, a failing line does not cost its whole cell."""

    kind: StepKind  # a "demonstration" is one of the figures or experiments that the exercise gives
    cell_number: int = 0
    code: str = ""  # of a statement
    test: str = ""  # the name of a test


def steps_of(submission: Submission) -> list[Step]:
    """Return all the steps. A test that fails in its place gets a second try at the end of the notebook."""
    steps = _deleted_setup(submission)
    places = {grade_id(test): _place_of(submission, grade_id(test)) for test in submission.graded_as.tests}
    for cell in submission.cells:
        if kind := _kind_of(submission, cell):
            steps += _statements(kind, cell.number, cell.source)
        steps += [
            Step(kind="test", cell_number=cell.number, test=test) for test in places if places[test] is cell
        ]
    last_code = max((step.cell_number for step in steps if step.code), default=0)
    return steps + [Step(kind="retest", test=test) for test in places if places[test].number < last_code]


def _deleted_setup(submission: Submission) -> list[Step]:
    origins = [submission.origin(cell) for cell in submission.cells]
    deleted = [
        cell for cell in submission.handed_out.exercise.cells if is_setup(cell) and cell not in origins
    ]
    return [step for cell in deleted for step in _statements("setup", 0, cell.source)]


def _kind_of(submission: Submission, cell: Cell) -> StepKind | None:
    """Return None for a cell that is not run: text, an untouched answer, or a visible check."""
    if cell.kind != "code":
        return None
    if submission.is_own(cell):
        return "own"
    origin = submission.origin(cell)
    if origin is None or is_setup(origin):
        return "setup"
    return None if grade_id(origin) else "demonstration"


def _place_of(submission: Submission, test: str) -> Cell:
    """A test runs at its own cell. If that was deleted, it runs after the answer, or else at the end."""
    return (submission.cells_named(test) or submission.cells_named(question_of(test)) or submission.cells)[-1]


def _statements(kind: StepKind, cell_number: int, source: str) -> list[Step]:
    try:
        statements = [ast.unparse(node) for node in statements_in(source) or []]
    except RecursionError:
        statements = [source]
    return [Step(kind=kind, cell_number=cell_number, code=code) for code in statements]
