"""An assignment's source in `solutions/`, and the students' version that nbgrader makes from it."""

import copy
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import nbformat
from nbgrader import preprocessors, utils

from course_utils.paths import COURSE
from course_utils.validation import InputError

SOLUTIONS = COURSE / "solutions"
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError"
TEXT_STUB = "*Double-click here, and replace this line with your answer.*"


def grade_id(cell: Any) -> str:
    """nbgrader's name for a cell: `q2_wide` is a test of question q2, and `w1` a written answer."""
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_setup(cell: Any) -> bool:
    """Is this given code that the tests rely on?"""
    return "setup" in cell.metadata.get("tags", [])


def points(cell: Any) -> float:
    """What a test or a written answer is worth."""
    return cell.metadata.nbgrader.points


@dataclass(frozen=True)
class Assignment:
    """One notebook of `solutions/`."""

    name: str
    solution: Any

    @cached_property
    def exercise(self) -> Any:
        """The notebook without answers, hidden tests or outputs. Given cells cannot be deleted."""
        notebook = copy.deepcopy(self.solution)
        for cell in notebook.cells:
            if "HIDDEN TESTS" in cell.source and not utils.is_grade(cell):
                raise InputError(
                    f"{self.name}: hidden tests in cell {cell.id}, which is not marked as a test."
                )
        steps = [
            preprocessors.CheckCellMetadata(),
            preprocessors.LockCells(),
            preprocessors.ClearSolutions(code_stub={"python": CODE_STUB}, text_stub=TEXT_STUB),
            preprocessors.ClearHiddenTests(),
            preprocessors.ClearOutput(),
        ]
        for step in steps:
            notebook, _ = step.preprocess(notebook, {})
        for cell in notebook.cells:
            if re.search(r"(?i)(BEGIN|END)\W*(SOLUTION|HIDDEN)", cell.source):
                raise InputError(
                    f"{self.name}: a marker in cell {cell.id} is mistyped, so an answer would leak."
                )
        return notebook

    @cached_property
    def setup(self) -> list[str]:
        """The given code that tests rely on: the cells tagged `setup`."""
        return [cell.source for cell in self.solution.cells if is_setup(cell)]

    @cached_property
    def tests(self) -> list[Any]:
        """The cells that a machine marks."""
        return [cell for cell in self.solution.cells if utils.is_grade(cell) and not utils.is_solution(cell)]

    @cached_property
    def written(self) -> list[Any]:
        """The cells that a person marks."""
        return [cell for cell in self.solution.cells if utils.is_grade(cell) and utils.is_solution(cell)]

    @cached_property
    def max_score(self) -> float:
        """All its points."""
        return sum(map(points, self.tests + self.written))

    @cached_property
    def version(self) -> str:
        """Changes whenever a test or its points do."""
        cells = [(cell.source, cell.metadata) for cell in self.solution.cells]
        return hashlib.sha256(repr(cells).encode()).hexdigest()


def load_assignments() -> dict[str, Assignment]:
    """The numbered notebooks in `solutions/`. Any other file there is for the instructor alone."""
    paths = sorted(SOLUTIONS.glob("[0-9][0-9]_*.ipynb"))
    if not paths:
        raise InputError(
            "This copy of the course has no solutions/. Run the command in the instructor's clone."
        )
    return {path.stem: Assignment(path.stem, nbformat.read(path, 4)) for path in paths}
