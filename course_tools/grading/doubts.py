"""The net under the tests. A loss that the student could not foresee, or a pass that proves nothing, is not final."""

import ast
import re

from ..assignments import functions_in, question_of, statements_in
from .autograde import FATAL, Result, Run, functions_tested
from .notebook import Cell, Notebook
from .program import cells_called

NOT_HERE = {  # what may well have worked on the student's own computer
    "ModuleNotFoundError": "imports a module that is not installed here",
    "ImportError": "imports something that is not installed here",
    "FileNotFoundError": "reads a file that is not here",
    "PermissionError": "opens a file that it may not open here",
    "OSError": "needs a file or the network, which it does not have here",
}


def disarmed(result: Result) -> str:
    """Why a pass proves nothing, if it does not."""
    if result.passed and result.reply.detail:
        return f"the tests may be disarmed: the notebook's code changes {result.reply.detail}"
    if result.passed and result.fails_when_spoiled is False:
        return "the tests may be disarmed: a wrong answer passes too, after the notebook's code has run"
    return ""


def doubts(run: Run) -> dict[str, str]:
    """For each question that a person should look at, the first cause."""
    found: dict[str, str] = {}
    for test, result in run.results.items():
        if cause := disarmed(result) or _unforeseen(run, test, result):
            found.setdefault(question_of(test), cause)
    return found


def notes(run: Run) -> list[str]:
    """What happened that a student would want to know, though it may have cost nothing."""
    broken = [cell for cell in run.notebook.own if _has_syntax_error(cell)]
    left_out = [(step, FATAL[way]) for step, way in run.failed.items() if way in FATAL and step.kind == "own"]
    late = {question_of(test) for test, result in run.results.items() if result.passed_late}
    return [
        *(f"cell {cell.number} has a syntax error" for cell in broken),
        *(f"a statement in cell {step.cell} {way} and was left out" for step, way in left_out),
        *(f"{name} passes only once the cells below its check have run" for name in sorted(late)),
    ]


def answer_cells(notebook: Notebook, question: str) -> list[Cell]:
    """The student's cells that began as this question's, or that define one of its functions."""
    names = [node.name for node in functions_in(notebook.graded_as.model_answer(question))]
    in_place = cells_called(notebook, question)
    return [
        cell
        for cell in notebook.own
        if cell in in_place or any(_defines(cell.source, name) for name in names)
    ]


def _unforeseen(run: Run, test: str, result: Result) -> str:
    outcome = result.reply.outcome
    if result.failed_once:
        return f"it {result.failed_once} once, but not on a second try"
    if result.passed:
        return ""
    if outcome in NOT_HERE:
        return f"it {NOT_HERE[outcome]}"
    if outcome == "NameError" and (cause := _why_undefined(run, result.reply.detail)):
        return cause
    if outcome == "NotImplementedError" and (cause := _why_not_attempted(run, test)):
        return cause
    return (
        "its visible check passed in the saved notebook, but fails here" if result.visible_part_fails else ""
    )


def _why_not_attempted(run: Run, test: str) -> str:
    notebook = run.notebook
    names = functions_tested(notebook.graded_as, test)
    if cause := next(filter(None, (_why_undefined(run, name) for name in names)), ""):
        return cause
    changed = [cell for cell in cells_called(notebook, question_of(test)) if notebook.is_own(cell)]
    if cause := next(filter(None, map(_why_not_run, changed)), ""):
        return cause
    stubs = {ast.dump(node) for cell in notebook.handed_out.stubs for node in functions_in(cell.source)}
    own = [node for cell in notebook.own for node in functions_in(cell.source)]
    for name in names:
        versions = [ast.dump(node) in stubs for node in own if node.name == name]
        if all(versions) and (versions or not changed):
            return ""  # this function is as we gave it
    return "the answer was changed, but reads as not attempted; a function may be renamed, or a raise left in"


def _why_undefined(run: Run, name: str) -> str:
    """Was this name meant to come from code that could not run here?"""
    for cell in run.notebook.own:
        if _defines(cell.source, name) and (cause := _why_not_run(cell)):
            return cause
    for step, outcome in run.failed.items():
        could_define = _defines(step.code, name) or re.search(r"import \*|run_line_magic\('run'", step.code)
        if step.kind == "own" and could_define and (way := (NOT_HERE | FATAL).get(outcome)):
            return f"it needs a statement in cell {step.cell}, which {way}"
    return ""


def _why_not_run(cell: Cell) -> str:
    if cell.kind != "code":
        return f"cell {cell.number} is a {cell.kind.capitalize()} cell, not a code cell"
    return f"cell {cell.number} has a syntax error" if _has_syntax_error(cell) else ""


def _has_syntax_error(cell: Cell) -> bool:
    return cell.kind == "code" and statements_in(cell.source) is None


def _defines(source: str, name: str) -> bool:
    """By the look of the text, since it may not parse."""
    word = rf"\b{re.escape(name)}\b"
    return bool(
        name and re.search(rf"(?m)(def|class) +{word}|import .*{word}|^[\w, ]*{word}[\w, ]*=", source)
    )
