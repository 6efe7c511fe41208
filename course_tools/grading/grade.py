"""`course grade`: grade what is new, keep what is finished, and rewrite the reports."""

import hashlib
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import nbformat
from tqdm import tqdm

from course_utils.validation import InputError

from ..publishing.assignments import SOLUTIONS, Assignment, grade_id, load_assignments
from . import autograde
from .answers import extract_work, identify, read_cells
from .marks import read_marks
from .records import Record, forget_superseded, load_record, load_records, save_record
from .reports import write_reports
from .sandbox import Limits, require_sandbox
from .submissions import Submission, UngradableError, find_submissions

MOST_JOBS = 8


def grade(source: Path, out: Path, limits: Limits, expected: str | None = None) -> str:
    """Grade the folder or zip `source` into the folder `out`, and return a summary."""
    assignments = load_assignments()
    if expected is not None and expected not in assignments:
        raise InputError(f"There is no assignment {expected}. Choose from {', '.join(assignments)}.")
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(
            "--out lies inside the submissions, which are never modified. Name a folder elsewhere."
        )
    submissions = find_submissions(source, assignments)
    if limits.sandbox:
        require_sandbox()
    read_marks(out)  # a mistyped mark should stop us now, not after the grading
    (out / "records").mkdir(parents=True, exist_ok=True)
    limits = replace(limits, private=(SOLUTIONS, source, out))

    # Reading comes first and keeps little: a notebook's text is held only while it is being graded.
    planned = [
        (submission, _plan(submission, assignments, expected, limits, out)) for submission in submissions
    ]
    if expected:  # whoever handed in the right notebook may have sent the rest of the folder with it
        complete = {record.owner for _, record in planned if not record.problem}
        planned = [job for job in planned if not (job[1].problem and job[1].owner in complete)]
    to_run = [
        (submission, record)
        for submission, record in planned
        if record.outcomes is None and not record.problem
    ]
    with tempfile.TemporaryDirectory() as cache:
        for name in sorted({record.assignment for _, record in to_run}):
            _rehearse(assignments[name], limits, Path(cache))

        def run(job: tuple[Submission, Record]) -> None:
            submission, record = job
            save_record(out, _graded(submission, record, assignments[record.assignment], limits, Path(cache)))

        autograde.interrupted.clear()
        pool = ThreadPoolExecutor(min(MOST_JOBS, os.cpu_count() or 1))
        try:
            for _ in tqdm(pool.map(run, to_run), "Grading", len(to_run), unit="notebook"):
                pass
        finally:
            autograde.interrupted.set()
            pool.shutdown(cancel_futures=True)
            autograde.interrupted.clear()
    for _, record in planned:
        if record.problem:
            save_record(out, record)
    forget_superseded(out, [record for _, record in planned])
    return write_reports(out, load_records(out))


def _plan(
    submission: Submission,
    assignments: dict[str, Assignment],
    expected: str | None,
    limits: Limits,
    out: Path,
) -> Record:
    """The finished record if there is one; otherwise a record to be graded, or one with its problem."""
    named = expected or next((name for name in assignments if name in Path(submission.file).name), "")
    record = Record(submission.student, submission.student_id, submission.file, named)
    try:
        content = submission.read()
        record.digest = hashlib.sha256(content).hexdigest()
        assignment = identify(read_cells(content), list(assignments.values()))
        if named not in ("", assignment.name):
            raise UngradableError(f"wrong assignment: it holds {assignment.name}, not {named}")
        record.assignment = assignment.name
        record.graded_with = f"{assignment.version} {limits.seconds:g} {limits.megabytes}"
    except UngradableError as error:
        record.problem = str(error)
    if record.assignment:
        record.max_score = assignments[record.assignment].max_score
    earlier = load_record(out, record)
    is_finished = earlier and not earlier.problem and earlier.graded_with == record.graded_with
    return replace(record, outcomes={}) if is_finished and not record.problem else record


def _rehearse(assignment: Assignment, limits: Limits, cache: Path) -> None:
    """Grade the solution first. If that loses a point, the fault is ours, and nobody may be given a zero."""
    work = extract_work(read_cells(nbformat.writes(assignment.solution).encode()), assignment)
    try:
        outcomes = autograde.run_tests(work, assignment, limits, cache, trusted=True)
        failed = ", ".join(f"{name} ({outcome})" for name, outcome in outcomes.items() if outcome != "passed")
    except UngradableError as error:
        failed = str(error)
    if failed:
        raise InputError(
            f"Nothing was graded, because the solution of {assignment.name} itself fails here: {failed}. "
            "Check that course_utils is installed in this Python, that the solution runs, and that --memory is enough."
        )


def _graded(
    submission: Submission, record: Record, assignment: Assignment, limits: Limits, cache: Path
) -> Record:
    try:
        work = extract_work(read_cells(submission.read()), assignment)
        outcomes = autograde.run_tests(work, assignment, limits, cache)
    except UngradableError as error:
        return replace(record, problem=str(error))
    copied = [
        grade_id(cell)
        for cell in assignment.written
        if work.written.get(grade_id(cell)) == cell.source.strip()
    ]
    notes = work.notes + [f"{name} is the model answer, word for word" for name in copied]
    return record.completed(assignment, outcomes, work.written, notes)
