"""An assignment: its source in `solutions/`, and the students' version that nbgrader makes from it.

Both grading and publishing use this package.
"""

import ast
import copy
import hashlib
import json
import re
import warnings
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from textwrap import shorten
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from course_utils._input import InputError
from course_utils.paths import COURSE

SOLUTIONS = COURSE / "solutions"
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError"
#: A Markdown link to another file of the course, such as [lecture 2](../lectures/02_pca.ipynb).
LINK_TO_FILE = re.compile(
    r"!?\[(?P<words>[^\[\]]*)\]\((?!\w+:|#)(?P<file>[^()#\s]+\.[A-Za-z]\w+)(#[^()\s]*)?\)"
)
#: What nbgrader's sidebar writes into a cell. An author who types the metadata may leave these out.
DEFAULT_MARKING = {"grade": False, "solution": False, "locked": False}
TEXT_STUB = "*Double-click here, and replace this line with your answer.*"


def grade_id(cell: Any) -> str:
    """Return nbgrader's name for a cell, or "".

    For example, `q2_wide` is a test of question q2, and `w1` is a written answer.
    """
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_setup(cell: Any) -> bool:
    """Return True if the cell holds given code that the tests rely on."""
    return "setup" in cell.metadata.get("tags", [])


def points(cell: Any) -> float:
    """Return the points that a test or a written answer is worth."""
    return cell.metadata.nbgrader.points


def question_of(name: str) -> str:
    """Return the question that a test belongs to. For example, the test q2_wide belongs to q2."""
    return name.partition("_")[0]


def statements_in(source: str) -> list[ast.stmt] | None:
    """Return a cell's statements, with its %magics as calls. Return None if it has a syntax error."""
    # These magics only run the rest of the cell, so its statements can be treated like any others.
    source = re.sub(r"\A\s*(%%(capture|time|prun)\b.*\n)+", "", source)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TransformerManager().transform_cell(source))
            # Some errors, such as a `return` outside a function, are only found by the compiler.
            compile(tree, "a cell", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            return tree.body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def functions_in(source: str) -> list[ast.FunctionDef]:
    """Return the functions that a cell defines."""
    return [node for node in statements_in(source) or [] if isinstance(node, ast.FunctionDef)]


@dataclass(frozen=True, eq=False)
class Assignment:
    """One notebook of `solutions/`."""

    name: str
    solution: Any

    @cached_property
    def exercise(self) -> Any:
        """The notebook without answers, hidden tests or outputs. Given cells cannot be deleted."""
        notebook = copy.deepcopy(self.solution)
        names = list(map(grade_id, notebook.cells))
        for number, cell in enumerate(notebook.cells):
            try:
                _check_marking(cell, names[:number])
                notebook.cells[number] = _stripped(cell, notebook.metadata)
            except (RuntimeError, ValueError, ValidationError) as error:
                mistake = " ".join(str(getattr(error, "message", error)).split())
                raise InputError(f"{describe_cell(self, number)}: {mistake}") from error
        notebook.metadata.pop("widgets", None)  # it can hold the outputs of the solution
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
    def stubs(self) -> list[Any]:
        """The exercise's code cells that students are to complete."""
        return [cell for cell in self.exercise.cells if cell.cell_type == "code" and utils.is_solution(cell)]

    @cached_property
    def graded_functions(self) -> dict[str, int]:
        """The name of each function that students write for points, and its number of parameters."""
        cells = [cell for cell in self.stubs if re.fullmatch(r"q\d+", grade_id(cell))]
        return {node.name: len(node.args.args) for cell in cells for node in functions_in(cell.source)}

    @cached_property
    def calls_allowed(self) -> dict[str, set[str]]:
        """What each question may call, by the `@own_work` of its tests. A question with no rule is left out."""
        allowed: dict[str, set[str]] = {}
        for test in self.tests:
            nodes = [node for statement in statements_in(test.source) or [] for node in ast.walk(statement)]
            for node in nodes:
                if isinstance(node, ast.Call) and ast.unparse(node.func) == "own_work":
                    listed = " ".join(ast.unparse(option.value) for option in node.keywords)
                    names = re.findall(r"[\w.]+", listed)
                    allowed.setdefault(question_of(grade_id(test)), set()).update(names)
        return allowed

    def can_grade_work_on(self, other: "Assignment") -> bool:
        """Return True if this version asks for the same work as the other version, under the same rules."""
        if (self.graded_functions, self.calls_allowed) != (other.graded_functions, other.calls_allowed):
            return False
        if list(map(grade_id, self.written)) != list(map(grade_id, other.written)):
            return False
        # A written question with both new words and new points is a different question.
        return all(
            points(ours) == points(theirs) or self.has_same_wording(other, grade_id(ours))
            for ours, theirs in zip(self.written, other.written, strict=True)
        )

    def has_same_wording(self, other: "Assignment", question: str) -> bool:
        """Return True if two versions ask this question in the same words, whatever points they give for it."""
        texts = [re.sub(r"[\d.]+ points?", "", version.question_text(question)) for version in (self, other)]
        return texts[0] == texts[1]

    def question_text(self, name: str) -> str:
        """Return the text above an answer cell, from the heading that names the question."""
        cells = self.solution.cells
        above = cells[: [*map(grade_id, cells)].index(name)] if name in map(grade_id, cells) else []
        texts = [cell.source for cell in above if cell.cell_type == "markdown" and not grade_id(cell)]
        headed = [n for n, text in enumerate(texts) if re.search(rf"(?im)^#+ {name}\b", text)]
        return "\n\n".join(texts[headed[-1] if headed else -1 :])

    def model_answer(self, name: str) -> str:
        """Return the solution's cell for a question. For a written question, it also holds the rubric."""
        return next((cell.source for cell in self.solution.cells if grade_id(cell) == name), "")

    @cached_property
    def max_score(self) -> float:
        """The sum of the points of all the questions."""
        return sum(map(points, self.tests + self.written))

    @cached_property
    def version(self) -> str:
        """A short name for this version, which changes whenever a cell or its points change."""
        cells = [(cell.id, cell.source, cell.metadata.get("nbgrader")) for cell in self.solution.cells]
        return hashlib.sha256(json.dumps([cells, self.setup], sort_keys=True).encode()).hexdigest()[:16]


def describe_cell(assignment: Assignment, position: int) -> str:
    """Say where a cell is, by its number and by its nbgrader id or its first words."""
    cell = assignment.solution.cells[position]
    name = grade_id(cell) or f'"{shorten(cell.source, 40, placeholder=" ...")}"'
    return f"solutions/{assignment.name}.ipynb, cell {position + 1} ({name})"


def _check_marking(cell: Any, earlier_names: list[str]) -> None:
    name, marking = grade_id(cell), cell.metadata.get("nbgrader", {})
    if "HIDDEN TESTS" in cell.source and not utils.is_grade(cell):
        raise ValueError("it has hidden tests, but is not marked as a test.")
    if "BEGIN SOLUTION" in cell.source and not utils.is_solution(cell):
        raise ValueError("it has a solution, but is not marked as an answer.")
    if re.fullmatch(r"[qw]\d+", name) and not utils.is_solution(cell):
        raise ValueError("it is called like an answer, but is not marked as one, so students would see it.")
    if re.fullmatch(r"q\d+_\w+", name) and not utils.is_grade(cell):
        raise ValueError("it is called like a test, but is not marked as one.")
    if name and name in earlier_names:
        raise ValueError(
            f"another cell is called {name} too, so reload the page and give this one a new id under "
            "Create Assignment."
        )
    if utils.is_grade(cell):
        worth = marking.get("points")
        if not isinstance(worth, int | float) or worth < 0:
            raise ValueError(f"its points must be a number from 0 up, but they are {worth!r}.")
        if not re.fullmatch(r"w\d+" if utils.is_solution(cell) else r"q\d+_\w+", name):
            raise ValueError("a written answer must be called like w1, and a test like q1_anything.")
    if cell.cell_type == "code" and statements_in(cell.source) is None:
        raise ValueError("it has a syntax error.")


def _stripped(cell: Any, metadata: Any) -> Any:
    if "nbgrader" in cell.metadata:
        cell.metadata.nbgrader = DEFAULT_MARKING | cell.metadata.nbgrader | {"schema_version": 3}
    MetadataValidator().validate_cell(cell)
    if utils.is_solution(cell):
        cell.pop("attachments", None)  # the pictures of a model answer
    notebook = nbformat.from_dict({"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})
    for step in _stripping_steps():
        notebook, _ = step.preprocess(notebook, {})
    if re.search(r"(?i)(BEGIN|END)\W*(SOLUTION|HIDDEN)", notebook.cells[0].source):
        raise ValueError(
            "a marker is mistyped, so write exactly ### BEGIN SOLUTION and ### END SOLUTION, or "
            "### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."
        )
    return notebook.cells[0]


@cache
def _stripping_steps() -> list[Any]:
    return [
        preprocessors.LockCells(),
        preprocessors.ClearSolutions(code_stub={"python": CODE_STUB}, text_stub=TEXT_STUB),
        preprocessors.ClearHiddenTests(),
        preprocessors.ClearOutput(),
    ]


def load_assignments() -> dict[str, Assignment]:
    """Read the notebooks in `solutions/` that are numbered or have a question. The rest are for the instructor."""
    found = [Assignment(path.stem, _read(path)) for path in sorted(SOLUTIONS.glob("[!.]*.ipynb"))]
    found = [one for one in found if re.match(r"\d\d_", one.name) or one.tests or one.written]
    if not found:
        raise InputError(
            "This copy of the course has no solutions/. Run the command in the instructor's clone."
        )
    return {one.name: one for one in found if not re.search(r"-Copy\d+$", one.name)}


def _read(path: Path) -> Any:
    try:
        notebook = nbformat.read(path, 4)
    except (ValueError, AttributeError, ValidationError) as error:
        raise InputError(f"solutions/{path.name} is not a whole notebook. Is a merge unfinished?") from error
    if notebook.nbformat_minor < 5:  # Colab saves this older format, whose cells have no id
        notebook.nbformat_minor = 5
        for number, cell in enumerate(notebook.cells):
            cell.id = cell.metadata.get("id", f"cell-{number}")
    return notebook
