"""Decide whether the score of a code question is final.

A low score is final in only two cases: the student's function ran and gave a wrong result, or it was plainly left
blank. In every other case, a person looks at the answer, and is told the cause.
"""

import re

from ...assignments import question_of
from .code_answers import CodeAnswer, has_syntax_error
from .execution import FATAL_OUTCOMES, Run, Trial
from .runner import NOT_ALLOWED

# What the code did, in words. Any other exception is given by its name.
EXPLANATIONS = FATAL_OUTCOMES | {
    "ModuleNotFoundError": "imports a module that is not installed here",
    "ImportError": "imports something that is not installed here",
    "FileNotFoundError": "reads a file that is not here",
    "PermissionError": "opens a file that it may not open here",
    "OSError": "needs a file or the network, which it does not have here",
    NOT_ALLOWED: "calls something from course_utils or scikit-learn that the question does not allow",
}


def concern_about(run: Run, answer: CodeAnswer) -> str:
    """Return the first reason why a person should look at this answer, or "" if its score is final."""
    trials = {test: trial for test, trial in run.trials.items() if question_of(test) == answer.question}
    causes = [sign_of_tampering(trial) for trial in trials.values()]
    causes += [_why_not_final(run, answer, test) for test, trial in trials.items() if not trial.passed]
    return next(filter(None, causes), "")


def sign_of_tampering(trial: Trial) -> str:
    """Return the reason why a pass proves nothing, or "" if it can be trusted."""
    if trial.passed and trial.reply.detail:
        return f"the tests may have been tampered with: the notebook's code changes {trial.reply.detail}"
    if trial.passed and trial.rejects_wrong_result is False:
        return "the tests may have been tampered with: a wrong answer passes too, once this notebook has run"
    return ""


def notes_for_student(run: Run) -> list[str]:
    """Return what happened that the student would want to know, even if it cost no points."""
    notes = [
        f"cell {cell.number} has a syntax error"
        for cell in run.submission.own_cells
        if has_syntax_error(cell)
    ]
    for step, outcome in run.failed_statements.items():
        if step.kind == "own" and outcome in FATAL_OUTCOMES:
            notes.append(f"a statement in cell {step.cell_number} {FATAL_OUTCOMES[outcome]} and was left out")
    late = {question_of(test) for test, trial in run.trials.items() if trial.passed_only_at_end}
    return notes + [f"{name} passes only once the cells below its check have run" for name in sorted(late)]


def _why_not_final(run: Run, answer: CodeAnswer, test: str) -> str:
    reply = run.trials[test].reply
    if cause := _why_part_did_not_run(run, answer):
        return cause
    if answer.is_blank_for(test):
        return ""
    if _has_unknown_check(run, test):
        return "its visible check is from a version of the assignment that is not in solutions/history"
    if answer.missing_functions:
        return f"the function {answer.missing_functions[0]} is not in the notebook, and may have been renamed"
    if reply.outcome == "NotImplementedError":
        return (
            "the student worked on it, but it reads as not attempted: it may call a blank function, "
            "or have a raise left in"
        )
    gave_a_result = reply.answer_returned and reply.outcome not in EXPLANATIONS
    if run.trials[test].visible_part_fails and reply.outcome not in EXPLANATIONS:
        return "its visible check passed in the saved notebook, but fails here"
    return "" if gave_a_result else f"it {_explain(reply.outcome)}"


def _why_part_did_not_run(run: Run, answer: CodeAnswer) -> str:
    """If a part of the answer did not run here, then we have not tested what the student wrote."""
    for cell in answer.cells:
        is_answer = answer.is_needed(cell.source) or cell in run.submission.cells_named(answer.question)
        if is_answer and cell.kind != "code":
            return f"cell {cell.number} is a {cell.kind.capitalize()} cell, not a code cell"
        if is_answer and has_syntax_error(cell):
            return f"cell {cell.number} has a syntax error"
    for step, outcome in run.failed_statements.items():
        may_define_anything = re.search(r"import \*|run_line_magic\('run'", step.code)
        if step.kind == "own" and (answer.is_needed(step.code) or may_define_anything):
            return f"it needs a statement in cell {step.cell_number}, which {_explain(outcome)}"
    return ""


def _has_unknown_check(run: Run, test: str) -> bool:
    """The checks cannot be edited in JupyterLab, so a changed one has probably come from another version."""
    submission = run.submission
    return any(submission.is_own(cell) and "@graded" in cell.source for cell in submission.cells_named(test))


def _explain(outcome: str) -> str:
    return EXPLANATIONS.get(outcome, f"stopped with the error {outcome}")
