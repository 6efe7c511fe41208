"""The sheets and pages of a grading folder, all made afresh from its records and marks."""

import re
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from course_utils.tables.export import csv_bytes, write_whole

from .counting import HOW_TO_CHOOSE, Standing, standings
from .feedback import feedback_page, page_name
from .folder import check_folder, load_rosters, write_sheet
from .marks import Marks, add_unmarked, read_marks
from .records import Record, load_records
from .roster import Person, Roster, as_number
from .scores import score

FIRST_COLUMNS = ["student", "assignment", "score", "max_score", "status"]
LAST_COLUMNS = ["notes", "student_id", "file", "feedback"]
FILE_COLUMNS = ["key", "student", "assignment", "counts", "score", "status", "file", "dated", "copy"]


def write_reports(out: Path, only_page_of: str | None = None) -> str:
    """Write them, or all but the pages of other files than this one. Returns a summary."""
    check_folder(out)
    records, rosters = load_records(out), load_rosters(out)
    rows = standings(records, rosters)
    add_unmarked(out, rows)
    marks = read_marks(out)
    missing = {name: _missing(roster, name, rows) for name, roster in rosters.items()}
    grades = [_grade_row(row, marks) for row in rows] + [
        {"student": person.name, "assignment": name, "status": "missing", "student_id": person.site_id}
        for name, people in missing.items()
        for person in people
    ]
    questions = {name for row in grades for name in row if re.fullmatch(r"[qw]\d+", name)}
    columns = [*FIRST_COLUMNS, *sorted(questions, key=lambda name: (name[0], int(name[1:]))), *LAST_COLUMNS]
    write_sheet(out, "grades.csv", csv_bytes(pd.DataFrame(grades, columns=columns)))
    files = [_file_row(out, record, rows, marks) for record in records]
    write_sheet(out, "submissions.csv", csv_bytes(pd.DataFrame(files, columns=FILE_COLUMNS)))
    _write_pages(out, rows, marks, only_page_of)

    lines = _summary(out, grades, rows)
    for name in [*rosters][-1:]:
        own = [row for row in rows if row.assignment == name]
        lines += _listed(f"On the roster, with no file for {name}", [person.name for person in missing[name]])
        lines += _listed("Matching nobody on the roster", [row.counted.file for row in own if not row.people])
        lines += _write_upload(out, rosters[name], name, own, marks)
    return "\n".join(lines)


def _missing(roster: Roster, assignment: str, rows: list[Standing]) -> list[Person]:
    present = {person for row in rows if row.assignment == assignment for person in row.people or []}
    return [person for person in roster.people if person not in present]


def _lost_by_replacing(row: Standing) -> bool:
    def from_tests(record: Record) -> float:
        return sum(test["points"] for test in (record.outcomes or {}).values() if test["outcome"] == "passed")

    return not (row.doubt or row.counted.choice) and max(map(from_tests, row.files)) > from_tests(row.counted)


def _grade_row(row: Standing, marks: Marks) -> dict[str, Any]:
    record, result = row.counted, score(row.counted, marks, row.doubt)
    n_files, notes = len({file.digest for file in row.files}), list(record.notes)
    if n_files > 1 and not row.doubt and not record.problem:
        notes.append(
            f"of {n_files} files, {'the one you chose' if record.choice else 'the newest with work'} counts"
        )
    if _lost_by_replacing(row):
        notes.append("another of them earned more from the tests")
    if record.named_by == "Canvas" and "_LATE_" in record.file:
        notes.append("Canvas marks it late")
    if row.people == []:
        notes.append("matches nobody on the roster")
    return result.by_question | {
        "student": row.student,
        "assignment": row.assignment,
        "score": result.total,
        "max_score": record.max_score,
        "status": result.status,
        "notes": "; ".join(notes),
        "student_id": row.student_id,
        "file": record.file,
        "feedback": page_name(row),
    }


def _file_row(out: Path, record: Record, rows: list[Standing], marks: Marks) -> dict[str, Any]:
    counts = any(row.counted is record for row in rows)
    result, copy = score(record, marks), record.copy_in(out)
    unasked = f"handed in for {record.misfiled_as}" if record.misfiled_as else "only came along"
    return {
        "key": record.key,
        "student": record.student,
        "assignment": record.assignment,
        "counts": "dropped" if record.choice == "drop" else "yes" if counts else "no",
        "score": result.total,
        "status": unasked
        if record.is_extra or (record.misfiled_as and record.outcomes is None)
        else result.status,
        "file": record.file,
        "dated": f"{datetime.fromtimestamp(record.modified):%Y-%m-%d %H:%M}"
        if record.is_dated and record.modified > 0
        else "",
        "copy": copy.relative_to(out).as_posix() if copy.exists() else "",
    }


def _write_pages(out: Path, rows: list[Standing], marks: Marks, only_page_of: str | None) -> None:
    (out / "feedback").mkdir(exist_ok=True)
    for row in rows:
        if only_page_of in (None, row.counted.key):
            write_whole(out / page_name(row), feedback_page(out, row, marks).encode(errors="replace"))
    current = {out / page_name(row) for row in rows}
    for path in (out / "feedback").glob(f"*_k{'[0-9a-f]' * 6}.html"):
        if path not in current:  # or an outdated page would be sent
            path.unlink()


def _summary(out: Path, grades: list[dict[str, Any]], rows: list[Standing]) -> list[str]:
    statuses = Counter(row["status"].partition(":")[0] for row in grades)
    lines = [
        f"{out / 'grades.csv'}: {', '.join(f'{n} {status}' for status, n in statuses.items()) or 'no rows'}."
    ]
    lines += _listed(
        f"Which file counts is in doubt ({HOW_TO_CHOOSE})", [row.student for row in rows if row.doubt]
    )
    worse = [row.student for row in rows if _lost_by_replacing(row)]
    lines += _listed("The newest file earns less than another (see its date in submissions.csv)", worse)
    if any(re.search(r"(check: |mark: |; )[qw]\d", row["status"]) for row in grades):
        lines.append(f"Mark what is left with `course mark {out}`, or in {out / 'marks.csv'}.")
    return lines


def _write_upload(out: Path, roster: Roster, name: str, rows: list[Standing], marks: Marks) -> list[str]:
    """Only final scores go in, and only where they are out of the column's maximum and displace no remark."""
    if roster.column is None:
        (out / "upload.csv").unlink(missing_ok=True)
        return ["The roster has no column for scores, so there is no upload.csv. To name one, use --column."]
    scores, left_out, replaced = {}, [], []
    n_rows = Counter(person for row in rows for person in row.people or [])
    for row in rows:
        result = score(row.counted, marks, row.doubt)
        for person in row.people or [] if result.status == "graded" else []:
            entry = roster.entry(person)
            if as_number(roster.out_of) not in (None, row.counted.max_score):
                left_out.append(f"{person.name} (out of {row.counted.max_score:g}, not {roster.out_of})")
            elif n_rows[person] > 1:
                left_out.append(f"{person.name} (has a grade alone and one with a group)")
            elif entry not in ("", "-") and as_number(entry) is None:
                left_out.append(f"{person.name} (the site has {entry!r})")
            else:
                scores[person] = float(result.total or 0)
                replaced += (
                    [f"{person.name} ({entry})"] if as_number(entry) not in (None, scores[person]) else []
                )
    write_sheet(out, "upload.csv", roster.filled(scores))
    return [
        f"{out / 'upload.csv'}: {len(scores)} of {len(roster.people)} scores for {name}, in {roster.column!r}.",
        *_listed("Final, but left out of it", left_out),
        *_listed("It replaces another score that the site has", replaced),
    ]


def _listed(what: str, names: list[str]) -> list[str]:
    return [f"{what}: {'; '.join(names)}."] if names else []
