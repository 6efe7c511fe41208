"""A notebook as steps to run: its code in its own order, with our tests in their places."""

import ast
from dataclasses import dataclass

from ..assignments import grade_id, is_setup, question_of, statements_in
from .notebook import Cell, Notebook


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """One statement, so that a function survives a failing line in its cell; or the place of one test."""

    kind: str  # "own", "given" (imports and data), "demonstration", "test" or "retest"
    cell: int = 0
    code: str = ""
    test: str = ""


def program(notebook: Notebook) -> list[Step]:
    """Setup cells that were deleted come first. A test that fails in its place has one more try at the end."""
    origins = [notebook.origin(cell) for cell in notebook.cells]
    deleted = [cell for cell in notebook.handed_out.exercise.cells if is_setup(cell) and cell not in origins]
    steps = [step for cell in deleted for step in _statements("given", 0, cell.source)]
    places = {grade_id(test): _place(notebook, grade_id(test)) for test in notebook.graded_as.tests}
    for cell, origin in zip(notebook.cells, origins, strict=True):
        if cell.kind == "code" and notebook.is_own(cell):
            steps += _statements("own", cell.number, cell.source)
        elif cell.kind == "code" and (
            origin is None or not grade_id(origin)
        ):  # no stub, and no visible check
            kind = "given" if origin is None or is_setup(origin) else "demonstration"
            steps += _statements(kind, cell.number, cell.source)
        steps += [Step(kind="test", cell=cell.number, test=name) for name in places if places[name] is cell]
    last_code = max((step.cell for step in steps if step.code), default=0)
    return steps + [Step(kind="retest", test=name) for name in places if places[name].number < last_code]


def saw_it_pass(notebook: Notebook, test: str) -> bool:
    """Does the saved output of this visible check, as we gave it, show a pass?"""
    return any(cell.shows_a_pass and not notebook.is_own(cell) for cell in cells_called(notebook, test))


def cells_called(notebook: Notebook, name: str) -> list[Cell]:
    """The cells that began as the exercise's cell of this name."""
    return [cell for cell in notebook.cells if (origin := notebook.origin(cell)) and grade_id(origin) == name]


def _place(notebook: Notebook, test: str) -> Cell:
    """Its own cell; or if that is gone, its question's answer; or else the end."""
    return (cells_called(notebook, test) or cells_called(notebook, question_of(test)) or notebook.cells)[-1]


def _statements(kind: str, cell: int, source: str) -> list[Step]:
    try:
        return [Step(kind=kind, cell=cell, code=ast.unparse(node)) for node in statements_in(source) or []]
    except RecursionError:
        return [Step(kind=kind, cell=cell, code=source)]
