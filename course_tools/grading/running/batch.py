"""Run all the notebooks in a grading folder that have no up-to-date result, several at a time."""

import json
import os
import re
import tempfile
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from course_utils._input import InputError

from ...assignments import Assignment, grade_id
from ..gradebook.folder import GradingFolder
from ..gradebook.records import Record, Result
from ..submission import Submission, UngradableError, read_submission
from . import execution
from .execution import SETUP_SECONDS, Conditions
from .results import history_of, result_of, settings_of
from .sandbox import Limits

MAX_PARALLEL_NOTEBOOKS = 8


def run_outdated(folder: GradingFolder, course: dict[str, list[Assignment]], limits: Limits) -> None:
    """Run the notebooks of these assignments. Files from earlier downloads are run from our copies of them."""
    with folder.locked():
        records = [record for record in folder.records() if record.assignment in course]
    records = [record for record in records if _needs_running(record, course[record.assignment], limits)]
    records = [record for record in records if folder.copy_of(record).exists()]

    def load(record: Record) -> Submission:
        """Read the notebook when it is needed, so that a whole class is never in memory at once."""
        versions = {record.assignment: course[record.assignment]}
        submission = read_submission(folder.copy_of(record).read_bytes(), versions)
        if submission is None:
            raise InputError(
                f"{record.file} was graded as {record.assignment}, but it is like no version in solutions/history. "
                "Restore that folder from git, and grade again."
            )
        return submission

    with tempfile.TemporaryDirectory() as cache:
        conditions = Conditions(limits=limits, cache=Path(cache))
        versions_in_use = dict.fromkeys(load(record).graded_as for record in records)
        tamper_checked = {version: _run_solution(version, conditions) for version in versions_in_use}

        def run(record: Record) -> None:
            submission = load(record)
            _run_and_store(folder, record, submission, conditions, tamper_checked[submission.graded_as])

        pool = ThreadPoolExecutor(min(MAX_PARALLEL_NOTEBOOKS, os.cpu_count() or 1))
        try:
            for _ in tqdm(pool.map(run, records), "Grading", len(records), unit="notebook", disable=None):
                pass
        finally:
            conditions.stop.set()
            pool.shutdown(cancel_futures=True)


def _needs_running(record: Record, versions: list[Assignment], limits: Limits) -> bool:
    if record.problem or record.is_extra or record.misfiled_as:
        return False
    result = record.result
    if result is None or result.failure or result.settings != settings_of(versions, limits):
        return True
    has_concern = bool(result.concern) or any(question.concern for question in result.questions)
    return has_concern and result.history != history_of(versions)


def _run_and_store(
    folder: GradingFolder,
    record: Record,
    submission: Submission,
    conditions: Conditions,
    tamper_checked_tests: Collection[str],
) -> None:
    pictures: dict[str, bytes] = {}
    try:
        result, pictures = result_of(
            record, execution.run_tests(submission, conditions, tamper_checked_tests)
        )
    except OSError:
        raise  # a full disk or the like, which is no fault of this notebook
    except Exception as error:  # whatever is wrong with one notebook, the rest of the class must be graded
        reason = str(error) if isinstance(error, UngradableError) else f"the grader failed on it ({error!r})"
        result = replace(record.result or Result(settings=""), failure=reason)
    with folder.locked():
        for name, content in pictures.items():
            folder.write(folder.pictures / name, content)
        # Another command may have changed the record while the notebook was running, so read it again.
        current = folder.load_record(record.stored_as)
        current.result, current.max_score = result, submission.graded_as.max_score
        folder.save_record(current)


def _run_solution(assignment: Assignment, conditions: Conditions) -> set[str]:
    """Grade the solution first. If it loses a point, the fault is ours, and no student may be graded.

    Returns the tests that fail when the solution's results are made wrong. Only those can reveal tampering.
    """
    solution = read_submission(json.dumps(assignment.solution).encode(), {assignment.name: [assignment]})
    assert solution is not None
    # With their hidden parts, the tests would look like code that a student had written.
    solution = replace(
        solution, cells=[cell for cell in solution.cells if not re.match(r"q\d+_", cell.grade_id)]
    )
    # This run also compiles the course's code, so it gets more time.
    limits = replace(
        conditions.limits, seconds=max(conditions.limits.seconds, SETUP_SECONDS), total_seconds=None
    )
    try:
        tests = [grade_id(test) for test in assignment.tests]
        trials = execution.run_tests(
            solution, replace(conditions, limits=limits, fills_cache=True), tests
        ).trials
        failures = [
            f"{test} ({trial.reply.detail or trial.reply.outcome})"
            for test, trial in trials.items()
            if not trial.passed or trial.reply.detail
        ]
    except UngradableError as error:
        failures = [str(error)]
    if failures:
        raise InputError(
            f"Nothing was graded, because the solution of {assignment.name} itself fails here: "
            f"{', '.join(failures)}. Run solutions/{assignment.name}.ipynb in JupyterLab, which shows whether "
            "the solution and its tests disagree. If it passes there, check that --memory is large enough, and "
            "that course_utils is installed in this Python and readable by all users."
        )
    return {test for test, trial in trials.items() if trial.rejects_wrong_result}
