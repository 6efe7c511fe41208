"""Turn a finished run into the result that is stored for a notebook."""

import re
from dataclasses import replace
from typing import Any

from ...assignments import Assignment, grade_id, points, question_of
from ..excerpts import Excerpt, as_code
from ..gradebook.records import TAMPERED, Check, Question, Record, Result, fingerprint
from ..submission import Submission
from . import evidence
from .code_answers import CodeAnswer
from .execution import Run
from .sandbox import Limits
from .written import WrittenAnswers


def settings_of(versions: list[Assignment], limits: Limits) -> str:
    """Describe what a result depends on. A notebook is run again when this changes."""
    return f"{versions[0].version} {limits.seconds:g} {limits.megabytes}"


def history_of(versions: list[Assignment]) -> str:
    """Return a fingerprint that changes when a lost version is put back into the history."""
    return fingerprint(*sorted(version.version for version in versions))


def result_of(record: Record, run: Run) -> tuple[Result, dict[str, bytes]]:
    """Return the result, and the pictures that its answers refer to."""
    submission, written = run.submission, WrittenAnswers(run.submission)
    code_questions = dict.fromkeys(question_of(grade_id(test)) for test in submission.graded_as.tests)
    questions = [_code_question(record, run, name) for name in code_questions]
    questions += [
        _written_question(record, submission, written, cell) for cell in submission.graded_as.written
    ]
    result = Result(
        settings=settings_of(submission.versions, run.conditions.limits),
        history=history_of(submission.versions),
        handed_out=submission.handed_out.version,
        graded_as=submission.graded_as.version,
        questions=[_with_earlier_key(record, question) for question in questions],
        other_text=written.other_text.markdown,
        notes=evidence.notes_for_student(run),
        concern=_concern_about_version(submission),
    )
    pictures: dict[str, bytes] = {}
    for excerpt in [*written.answers.values(), written.other_text]:
        pictures |= excerpt.pictures
    return result, pictures


def code_as_markdown(answer: CodeAnswer) -> str:
    """Show all the cells of a code answer."""
    return "\n\n".join(as_code(cell.source) for cell in answer.cells)


def _code_question(record: Record, run: Run, name: str) -> Question:
    answer = CodeAnswer(run.submission, name)
    tests = [test for test in run.submission.graded_as.tests if question_of(grade_id(test)) == name]
    checks = [_check(run, test) for test in tests]
    is_blank = answer.is_blank and not any(check.points_earned for check in checks)
    code = "" if is_blank else "\n\n".join(cell.source for cell in answer.cells)
    outcomes = [check.outcome for check in checks]
    return Question(
        name=name,
        max_points=sum(check.points for check in checks),
        mark_key=fingerprint(record.owner, record.assignment, name, code or record.digest, outcomes),
        is_blank=is_blank,
        answer=code,
        markdown=code_as_markdown(answer),
        checks=checks,
        concern=evidence.concern_about(run, answer),
    )


def _check(run: Run, test: Any) -> Check:
    trial = run.trials[grade_id(test)]
    docstring = re.search(r'"""(.+?)"""', test.source.partition("BEGIN HIDDEN")[0], re.DOTALL)
    return Check(
        name=grade_id(test),
        title=docstring[1] if docstring else "",
        points=points(test),
        outcome=TAMPERED if evidence.sign_of_tampering(trial) else trial.reply.outcome,
    )


def _written_question(record: Record, submission: Submission, written: WrittenAnswers, cell: Any) -> Question:
    name = grade_id(cell)
    answer, markdown = written.answers[name], written.answers[name].markdown
    content = [answer.text or record.digest, *answer.pictures]
    if not submission.graded_as.tests:  # in a project, the answers are about the student's own figures
        content += _figure_names(submission)
    if not answer.text and (other := written.answer_that_names(name)):
        markdown = written.answers[other].markdown
    return Question(
        name=name,
        max_points=points(cell),
        mark_key=fingerprint(record.owner, record.assignment, name, *content),
        is_blank=not answer.text,
        answer=answer.text,
        markdown=markdown,
        concern=written.concern_about(name),
    )


def _figure_names(submission: Submission) -> list[str]:
    figures = Excerpt()
    for cell in submission.cells:
        figures.add_outputs(cell, only_figures=True)
    return list(figures.pictures)


def _with_earlier_key(record: Record, question: Question) -> Question:
    """A file that is graded again keeps its marks, even if its student's name or its tests have been corrected."""
    earlier = record.result.question(question.name) if record.result else None
    answer_has_appeared = earlier is not None and earlier.is_blank and not question.is_blank
    if earlier is None or (answer_has_appeared and not earlier.concern):
        return question
    return replace(question, mark_key=earlier.mark_key)


def _concern_about_version(submission: Submission) -> str:
    if submission.made_optional and not submission.version_before_upgrade:
        return (
            f"the student began {', '.join(submission.made_optional)} before an upgrade changed the questions. "
            "To grade the work as it was asked, ask for the copy in the student's folder course-backups"
        )
    if not submission.unknown_questions:
        return ""
    return (
        f"the notebook has {', '.join(submission.unknown_questions)}, which could not be graded because its "
        "version of the assignment is missing from solutions/history"
    )
