"""The sheets for the instructor: `grades.csv`, `submissions.csv` and `identical_answers.csv`."""

import re
from datetime import datetime
from typing import Any

import pandas as pd

from course_utils.tables.export import csv_bytes

from ..gradebook.book import Gradebook
from ..gradebook.records import Record
from ..gradebook.scores import Status, score_of_file
from ..gradebook.standings import Standing
from ..sites.roster import Person
from .feedback import page_name
from .identical import IdenticalAnswers

COLUMNS_BEFORE_QUESTIONS = ["student", "assignment", "score", "max_score", "status"]
COLUMNS_AFTER_QUESTIONS = ["notes", "student_id", "file", "feedback", "key"]
SUBMISSION_COLUMNS = ["key", "student", "assignment", "counts", "score", "status", "file", "dated", "copy"]
IDENTICAL_COLUMNS = ["assignment", "question", "students", "same_as_model_answer", "answer"]
ANSWER_PREVIEW_LENGTH = 300  # characters


def grades_sheet(book: Gradebook) -> bytes:
    """Return a row for each student and assignment, including the students who handed in nothing."""
    rows = [_grade_row(book, standing) for standing in book.standings]
    for assignment in book.rosters:
        for person in missing_people(book, assignment):
            row = {"student": person.name, "student_id": person.site_id, "assignment": assignment}
            rows.append(row | {"status": Status.MISSING.value})
    names = {question.name for standing in book.standings for question in standing.questions}
    questions = sorted(names, key=lambda name: (name[0], int(name[1:])))
    return csv_bytes(
        pd.DataFrame(rows, columns=COLUMNS_BEFORE_QUESTIONS + questions + COLUMNS_AFTER_QUESTIONS)
    )


def submissions_sheet(book: Gradebook) -> bytes:
    """Return a row for each file that was ever seen."""
    counted = {standing.counted: standing for standing in book.standings}
    rows = [_submission_row(book, record, counted.get(record)) for record in book.records]
    return csv_bytes(pd.DataFrame(rows, columns=SUBMISSION_COLUMNS))


def identical_sheet(groups: list[IdenticalAnswers]) -> bytes:
    """Return a row for each answer that several students share, or that is the model answer."""
    rows = [
        {
            "assignment": group.assignment,
            "question": group.question.name,
            "students": "; ".join(map(label_of, group.standings)),
            "same_as_model_answer": "yes" if group.is_model_answer else "no",
            "answer": re.sub(r"[\s\x00-\x1f]+", " ", group.question.answer)[:ANSWER_PREVIEW_LENGTH],
        }
        for group in groups
    ]
    return csv_bytes(pd.DataFrame(rows, columns=IDENTICAL_COLUMNS))


def label_of(standing: Standing) -> str:
    """Name a student in a list. The id tells apart two students of the same name."""
    has_id = standing.student_id and standing.counted.named_by != "nothing"
    return f"{standing.student} ({standing.student_id})" if has_id else standing.student


def missing_people(book: Gradebook, assignment: str) -> list[Person]:
    """Return the people on the assignment's roster who have no file."""
    present = {person for standing in book.standings_in(assignment) for person in standing.people or []}
    return [person for person in book.rosters[assignment].people if person not in present]


def earlier_file_did_better(standing: Standing) -> bool:
    """Return True if the newest file counts, although the tests gave more points to another file."""

    def points_from_tests(record: Record) -> float:
        return sum(question.points_from_tests for question in record.questions)

    counts_by_default = not (standing.concern or standing.counted.choice)
    return counts_by_default and max(map(points_from_tests, standing.files)) > points_from_tests(
        standing.counted
    )


def _grade_row(book: Gradebook, standing: Standing) -> dict[str, Any]:
    record, score = standing.counted, book.score(standing)
    return score.points | {
        "student": standing.student,
        "assignment": standing.assignment,
        "score": score.total,
        "max_score": record.max_score,
        "status": score.description,
        "notes": "; ".join(_notes(standing)),
        "student_id": standing.student_id,
        "file": record.file,
        "feedback": page_name(standing),
        "key": record.key,
    }


def _notes(standing: Standing) -> list[str]:
    record = standing.counted
    notes = list(record.result.notes) if record.result else []
    n_files = len({file.digest for file in standing.files})
    if n_files > 1 and not standing.concern and not record.problem:
        which = "the one that you chose" if record.choice else "the newest one with answers"
        notes.append(f"the student sent {n_files} different files, and {which} counts")
    if earlier_file_did_better(standing):
        notes.append("another file earned more from the tests")
    if record.named_by == "Canvas" and "_LATE_" in record.file:
        notes.append("Canvas marks it late")
    if standing.people == []:
        notes.append("matches nobody on the roster")
    if standing.people and len(standing.people) > 1:
        notes.append(f"a group of {' + '.join(person.name for person in standing.people)}")
    return notes


def _submission_row(book: Gradebook, record: Record, counts_for: Standing | None) -> dict[str, Any]:
    score = book.score(counts_for) if counts_for else score_of_file(record, book.marks)
    status = score.description
    if record.misfiled_as and record.result is None:
        status = f"handed in for {record.misfiled_as}"
    elif record.is_extra:
        status = "only came along with another file"
    counts = "yes" if counts_for else "no"
    has_date = record.is_dated and record.modified > 0
    copy = book.folder.copy_of(record)
    return {
        "key": record.key,
        "student": record.student,
        "assignment": record.assignment,
        "counts": "dropped" if record.choice == "drop" else counts,
        "score": score.total,
        "status": status,
        "file": record.file,
        "dated": f"{datetime.fromtimestamp(record.modified):%Y-%m-%d %H:%M}" if has_date else "",
        "copy": copy.relative_to(book.folder.path).as_posix() if copy.exists() else "",
    }
