"""`course grade`: take in what is new, grade what is not finished, and rewrite the reports."""

import json
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from course_utils._input import InputError

from .. import assignments
from ..assignments import Assignment, grade_id, load_assignments
from ..assignments.history import versions_of
from . import autograde
from .files import UngradableError
from .folder import check_folder, save_roster
from .intake import Intake
from .marks import read_marks
from .notebook import read_notebook
from .records import Record, load_records, save_record
from .reports import write_reports
from .results import enter_results
from .roster import Roster, as_number
from .sandbox import Limits, require_sandbox

MOST_JOBS = 8
Course = dict[str, list[Assignment]]


def load_course() -> Course:
    """The versions of each assignment, newest first."""
    return {name: versions_of(current) for name, current in load_assignments().items()}


def grade(
    source: Path,
    out: Path,
    limits: Limits,
    *,
    expected: str | None = None,
    level: int | None = None,
    roster: Roster | None = None,
) -> str:
    """Grade the folder or zip `source` into the folder `out`, and return a summary."""
    course = load_course()
    if expected is not None and expected not in course:
        raise InputError(f"There is no assignment {expected}. Choose from {', '.join(course)}.")
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(
            "--out lies inside the submissions, which are never modified. Name a folder elsewhere."
        )
    check_folder(out)
    read_marks(out)  # a mistyped mark should stop us now, not after the grading
    intake = Intake(source, course, expected)
    how_read = intake.name_students(out, level, roster)
    names = [expected] if expected else [*intake.assignments]
    if roster:
        _check_roster(roster, [course[name][0] for name in names])
    if limits.sandbox == "bubblewrap":
        require_sandbox()

    intake.store(out)
    if roster:
        save_roster(out, names[0], roster)
    names = names if expected else [*intake.download.holds.values()]
    _grade_unfinished(out, course, names, replace(limits, private=(assignments.SOLUTIONS, source, out)))
    return f"{how_read}\n{write_reports(out)}"


def _check_roster(roster: Roster, held: list[Assignment]) -> None:
    if len(held) != 1:
        raise InputError("A roster is for one assignment. Say which, with --assignment.")
    if as_number(roster.out_of) not in (None, held[0].max_score):
        raise InputError(
            f"The roster's column {roster.column!r} is out of {roster.out_of}, but {held[0].name} is out of "
            f"{held[0].max_score:g}. Set that on the course site and export again, or name another --column."
        )


def _grade_unfinished(out: Path, course: Course, names: list[str], limits: Limits) -> None:
    """Also files of earlier runs, from their copies: a change to the assignment holds for the whole class."""

    def settings(record: Record) -> str:
        return f"{course[record.assignment][0].version} {limits.seconds:g} {limits.megabytes}"

    def notebook_of(record: Record) -> Any:
        return read_notebook(record.copy_in(out).read_bytes(), {record.assignment: course[record.assignment]})

    wanted = [record for record in load_records(out) if record.assignment in filter(None, names)]
    wanted = [record for record in wanted if not (record.problem or record.is_extra or record.misfiled_as)]
    to_run = [
        record for record in wanted if record.graded_with != settings(record) and record.copy_in(out).exists()
    ]
    with tempfile.TemporaryDirectory() as folder:
        cache, versions = Path(folder), {notebook_of(record).graded_as: None for record in to_run}
        spoilable = {version: _rehearse(version, limits, cache) for version in versions}

        def run(record: Record) -> None:
            notebook = notebook_of(record)  # read again: a notebook's text is held only while it is graded
            try:
                enter_results(
                    out, record, autograde.run_tests(notebook, limits, cache, spoilable[notebook.graded_as])
                )
                record.graded_with = settings(record)
            except UngradableError as error:
                record.problem = str(error)
            save_record(out, record)

        pool = ThreadPoolExecutor(min(MOST_JOBS, os.cpu_count() or 1))
        try:
            for _ in tqdm(pool.map(run, to_run), "Grading", len(to_run), unit="notebook", disable=None):
                pass
        finally:
            autograde.interrupted.set()
            pool.shutdown(cancel_futures=True)
            autograde.interrupted.clear()


def _rehearse(assignment: Assignment, limits: Limits, cache: Path) -> set[str]:
    """Grade the solution first. If that loses a point, the fault is ours, and nobody may be given a zero.

    Returns the tests that fail when its results are made wrong.
    """
    notebook: Any = read_notebook(json.dumps(assignment.solution).encode(), {assignment.name: [assignment]})
    notebook = replace(
        notebook, cells=[cell for cell in notebook.cells if not re.match(r"q\d+_", cell.grade_id)]
    )
    patient = replace(limits, seconds=max(limits.seconds, autograde.SETUP_SECONDS))  # it also compiles
    try:
        results = autograde.run_tests(
            notebook, patient, cache, [*map(grade_id, assignment.tests)], True
        ).results
        replies = {
            name: result.reply for name, result in results.items() if not result.passed or result.reply.detail
        }
        failed = ", ".join(f"{name} ({reply.detail or reply.outcome})" for name, reply in replies.items())
    except UngradableError as error:
        failed = str(error)
    if failed:
        raise InputError(
            f"Nothing was graded, because the solution of {assignment.name} itself fails here: {failed}. Check that "
            "course_utils is installed in this Python and readable by all, that the solution runs, and that "
            "--memory is enough."
        )
    return {name for name, result in results.items() if result.fails_when_spoiled}
