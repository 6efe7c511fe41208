"""`totals.csv` has a row for each student, with the score on each assignment and the total."""

from collections import Counter, defaultdict
from typing import Any

import pandas as pd

from course_utils.tables.export import csv_bytes

from ..gradebook.book import Gradebook
from ..gradebook.scores import Status
from .students import Entry, StudentInTerm, students_of

COLUMNS_AFTER_ASSIGNMENTS = ["total", "max_total", "status", "points_so_far", "notes"]


def totals_sheet(book: Gradebook) -> bytes:
    """Return the sheet. A cell holds a number only if that score is final, and otherwise says why it is not."""
    students = students_of(book)
    rows_with_name = Counter(student.name.casefold() for student in students)
    rows = [
        _row(book, student, has_namesake=rows_with_name[student.name.casefold()] > 1) for student in students
    ]
    columns = ["student", "student_id", *book.assignments, *COLUMNS_AFTER_ASSIGNMENTS]
    return csv_bytes(pd.DataFrame(rows, columns=columns))


def _row(book: Gradebook, student: StudentInTerm, has_namesake: bool) -> list[Any]:
    cells: list[str] = []
    points = max_points = 0.0
    not_final: dict[Status, list[str]] = defaultdict(list)
    for assignment in book.assignments:
        entry = student.entries.get(assignment)
        status = _status(book, entry)
        if entry and status == Status.GRADED:
            (standing,) = entry.standings
            score = book.score(standing).total or 0
            cells.append(f"{score:.15g}")
            points, max_points = round(points + score, 6), max_points + (standing.counted.max_score or 0)
        else:
            cells.append(status.value)
            not_final[status].append(assignment)
    details = "; ".join(f"{status}: {', '.join(names)}" for status, names in not_final.items())
    is_final = bool(cells) and not not_final
    total = (
        [points, max_points, "final"]
        if is_final
        else [None, None, f"not final ({details or 'no assignment'})"]
    )
    points_so_far = points if max_points else None
    student_id = next((value for _, value in student.ids), "")
    return [student.name, student_id, *cells, *total, points_so_far, "; ".join(_notes(student, has_namesake))]


def _status(book: Gradebook, entry: Entry | None) -> Status:
    if entry is None or not entry.standings:
        return Status.MISSING
    return Status.TO_CHECK if len(entry.standings) > 1 else book.score(entry.standings[0]).status


def _notes(student: StudentInTerm, has_namesake: bool) -> list[str]:
    notes = ["another row has the same name, and may be the same student"] if has_namesake else []
    for assignment, entry in sorted(student.entries.items()):
        if not assignment:
            notes.append("a file could not be matched to any assignment")
        elif len(entry.standings) > 1:
            notes.append(f"{assignment} has one score alone and one with a group, so drop one of the files")
        elif entry.standings and entry.standings[0].people == []:
            notes.append(f"the file for {assignment} matches nobody on the roster")
    return notes
