"""`grades.csv` for the instructor, and a feedback page for each student."""

import re
from collections import Counter, defaultdict
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from course_utils.tables.export import write_table, write_whole

from ..publishing.pages import page
from .autograde import FATAL
from .marks import add_unmarked, mark_key, read_marks
from .records import Record, fingerprint

Marks = dict[str, tuple[float | None, str]]

VERDICTS = FATAL | {
    "passed": "passed",
    "NotImplementedError": "not attempted",
    "AssertionError": "gave a wrong result, on the visible input or on another of the same kind",
    "NameError": "used a name that is not defined: was a function renamed, or does its cell not run?",
}


def write_reports(out: Path, records: list[Record]) -> str:
    """Write them all afresh from the records and the marks, and return a summary."""
    add_unmarked(out, records)
    marks = read_marks(out)
    files = Counter((record.owner, record.assignment) for record in records)
    table = pd.DataFrame([_row(record, marks, files[record.owner, record.assignment]) for record in records])
    last = ["notes", "student_id", "file", "feedback"]
    questions = sorted(name for name in table if re.fullmatch(r"[qw]\d+", name))
    write_table(
        table[["student", "assignment", "score", "max_score", "status", *questions, *last]],
        out / "grades.csv",
    )

    (out / "feedback").mkdir(exist_ok=True)
    by_student = defaultdict(list)
    for record in records:
        by_student[record.owner].append(record)
    for own in by_student.values():
        body = "".join(_section(record, marks) for record in own)
        write_whole(
            out / _page_name(own[0]), page(f"Feedback for {own[0].student}", body).encode(errors="replace")
        )
    statuses = Counter(status.partition(":")[0] for status in table["status"])
    counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
    advice = f"\nEnter points in {out / 'marks.csv'}, and run this again." if "to mark" in statuses else ""
    return f"{out / 'grades.csv'}: {counts}.{advice}"


def _points(record: Record, marks: Marks) -> dict[str, float | None]:
    """By question; None where a written answer is still to be marked."""
    earned: dict[str, Any] = defaultdict(float)
    for name, test in (record.outcomes or {}).items():
        earned[name.partition("_")[0]] += test["points"] * (test["outcome"] == "passed")
    for name, written in record.written.items():
        earned[name] = 0.0 if written["answer"] == "" else marks[mark_key(record, name)][0]
    return dict(earned)


def _row(record: Record, marks: Marks, n_files: int) -> dict[str, Any]:
    earned = _points(record, marks)
    unmarked = [name for name, points in earned.items() if points is None]
    status = f"to mark: {', '.join(unmarked)}" if unmarked else "graded"
    several = [f"one of this student's {n_files} files for this assignment"] if n_files > 1 else []
    return earned | {
        "student": record.student,
        "assignment": record.assignment,
        "score": None if record.problem else sum(filter(None, earned.values())),
        "max_score": record.max_score,
        "status": f"could not be graded: {record.problem}" if record.problem else status,
        "notes": "; ".join(record.notes + several),
        "student_id": record.student_id,
        "file": record.file,
        "feedback": _page_name(record),
    }


def _page_name(record: Record) -> str:
    readable = re.sub(r"\W+", "_", record.student).strip("_")[:40]
    return f"feedback/{readable}_{fingerprint(record.owner)[:7]}.html"


def _section(record: Record, marks: Marks) -> str:
    html = f"<h2>{escape(record.assignment or 'Unknown assignment')}</h2><p>File: {escape(record.file)}</p>"
    if record.problem:
        return f"{html}<p><b>This could not be graded:</b> {escape(record.problem)}. Talk to your instructor.</p>"
    earned = _points(record, marks)
    so_far = " so far: some written answers are not marked yet" if None in earned.values() else ""
    html += f"<p><b>{sum(filter(None, earned.values())):g} of {record.max_score:g} points</b>{so_far}.</p>"
    html += "".join(f"<p>Note: {escape(note)}.</p>" for note in record.notes)
    rows = ""
    for name, test in (record.outcomes or {}).items():
        verdict = VERDICTS.get(test["outcome"], f"raised {test['outcome']}")
        points = f"{test['points'] * (test['outcome'] == 'passed'):g} / {test['points']:g}"
        cells = name.partition("_")[0].upper(), test["title"], points, verdict
        rows += "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"
    if rows:
        html += f"<table><tr><th>Question</th><th>What was tested</th><th>Points</th><th>Result</th></tr>{rows}</table>"
    for name, written in record.written.items():
        points = "not marked yet" if earned[name] is None else f"{earned[name]:g} / {written['points']:g}"
        comment = marks.get(mark_key(record, name), (None, ""))[1]
        answer = {"": "(not attempted)", None: "(see your notebook)"}.get(
            written["answer"], written["answer"]
        )
        html += (
            f"<h3>{escape(name.upper())}: {points}</h3><pre>{escape(answer)}</pre><p>{escape(comment)}</p>"
        )
    return html
