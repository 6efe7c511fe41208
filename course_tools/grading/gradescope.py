"""The program that runs on Gradescope. It grades one submission as `course grade` would."""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from ..assignments.history import load_course
from .collecting.intake import Intake
from .gradebook.book import Gradebook
from .gradebook.folder import GradingFolder
from .gradebook.records import TAMPERED, Check, Question
from .gradebook.standings import Standing
from .reporting.feedback import verdict
from .running.batch import run_outdated
from .running.sandbox import Limits

# By default Gradescope gives half a CPU, and stops a run after ten minutes. A statement gets twice the usual time.
# The notebook's total leaves enough for running the solution first, and for one last statement that times out.
LIMITS = Limits(sandbox="user", seconds=40, total_seconds=300)


def results(name: str, submission: Path, limits: Limits) -> dict[str, Any]:
    """Return the content of results.json. Students see at once whether their file was read, and the tests later."""
    standing = _grade(name, submission, limits)
    record = standing.counted
    if record.result is None or record.why_no_score or (standing.concern and not record.result.concern):
        problem = record.why_no_score or standing.concern
        return {
            "score": 0,
            "output": f"This could not be graded: {problem}. Hand in your one notebook again.",
        }

    messages = [f"Your notebook was read as {name}.", *(f"Note: {note}." for note in record.result.notes)]
    concerns = {question.name: question.concern for question in standing.questions if question.concern}
    if standing.concern:
        concerns["notebook"] = standing.concern
        messages.append(f"Your score is not final: {standing.concern}. Tell your instructor.")
    for question in standing.questions:
        # The details of tampering come from the student's process, which has seen the hidden tests.
        if question.concern and all(check.outcome != TAMPERED for check in question.checks):
            messages.append(
                f"{question.name.upper()} is not final: {question.concern}. "
                "Fix that and hand it in again, or tell your instructor."
            )
    for subject, concern in concerns.items():
        print(f"TO CHECK {subject}: {concern}")  # only instructors see what is printed
    tests = [_test_entry(question, check) for question in standing.questions for check in question.checks]
    return {"tests": tests, "output": "\n".join(messages), "extra_data": {"to_check": concerns}}


def _grade(name: str, submission: Path, limits: Limits) -> Standing:
    course = load_course()
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(submission, Path(scratch, "in/student"), symlinks=True)
        folder, intake = GradingFolder(Path(scratch, "out")), Intake(Path(scratch, "in"), course, name)
        intake.name_students(stored=[], level=1, roster=None)
        intake.store(folder)
        run_outdated(folder, {name: course[name]}, limits)
        return Gradebook(folder).standings_in(name)[0]


def _test_entry(question: Question, check: Check) -> dict[str, Any]:
    flag = " (TO CHECK)" if question.concern else ""
    return {
        "name": f"{question.name.upper()}: {check.title}{flag}",
        "score": check.points_earned,
        "max_score": check.points,
        "output": verdict(question, check),
        "visibility": "after_published",
    }


if __name__ == "__main__":
    assignment, top = sys.argv[1], Path(sys.argv[2])
    content = json.dumps(results(assignment, top / "submission", LIMITS), indent=1)
    (top / "results/results.json").write_text(content, "utf-8")
