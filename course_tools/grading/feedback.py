"""A student's page for one assignment. It is made from the one file that counts, and so holds no one else's work."""

import re
from html import escape
from pathlib import Path

from ..assignments import question_of
from ..assignments.pages import page
from .autograde import FATAL
from .counting import Standing
from .marks import Marks, mark_of
from .records import Record, fingerprint
from .rendering import render
from .runner import NOT_ALLOWED
from .scores import score

DISARMED = "disarmed"
VERDICTS = FATAL | {
    "passed": "passed",
    DISARMED: "passed, but after code that changes how the tests work",
    "NotImplementedError": "not attempted",
    "AssertionError": "gave a wrong result, on the visible input or on another of the same kind",
    NOT_ALLOWED: "called something from course_utils or scikit-learn that the question does not allow",
    "NameError": "used a name that is not defined: was a function renamed, or does its cell not run?",
}


def verdict(outcome: str) -> str:
    """An outcome in words."""
    return VERDICTS.get(outcome, f"raised {outcome}")


def page_name(standing: Standing) -> str:
    """Its path in the grading folder."""
    readable = re.sub(r"\W+", "_", f"{standing.student[:40]} {standing.assignment}").strip("_")
    return f"feedback/{readable}_{fingerprint(standing.student, standing.student_id)[:7]}.html"


def feedback_page(out: Path, standing: Standing, marks: Marks) -> str:
    """The whole page."""
    people = standing.people or []
    record, title = (
        standing.counted,
        f"Feedback for {people[0].name if len(people) == 1 else standing.student}",
    )
    result, body = score(record, marks), f"<h2>{escape(standing.assignment or 'Unknown assignment')}</h2>"
    if standing.doubt:
        return page(title, f"{body}<p>Your instructor has yet to settle which file counts.</p>")
    body += f"<p>File: {escape(record.file)}</p>"
    if result.problem:
        return page(
            title,
            f"{body}<p><b>This could not be graded:</b> {escape(result.problem)}. Talk to your instructor.</p>",
        )
    so_far = "" if result.status == "graded" else " so far: your instructor has yet to look at some answers"
    body += f"<p><b>{result.total:g} of {record.max_score:g} points</b>{so_far}.</p>"
    body += "".join(f"<p>Note: {escape(note)}.</p>" for note in record.notes)
    return page(title, body + _tests(record) + _marked(out, record, marks))


def _tests(record: Record) -> str:
    rows = ""
    for name, test in (record.outcomes or {}).items():
        points = f"{test['points'] * (test['outcome'] == 'passed'):g}&nbsp;/&nbsp;{test['points']:g}"
        what = f"<b>{question_of(name).upper()}.</b> {escape(test['title'])}"
        rows += f"<tr><td>{what}<br><i>{escape(verdict(test['outcome']))}</i></td><td>{points}</td></tr>"
    return f"<table><tr><th>What was tested</th><th>Points</th></tr>{rows}</table>" if rows else ""


def _marked(out: Path, record: Record, marks: Marks) -> str:
    html = ""
    for name, item in record.to_mark.items():
        mark = mark_of(item, marks)
        points = "not marked yet" if mark.points is None else f"{mark.points:g} / {item['points']:g}"
        html += f"<h3>{escape(name.upper())}: {points}</h3>"
        if name.startswith("q"):
            html += "<p>For this question your instructor's mark takes the place of the tests above.</p>"
        else:
            blank = "(not in its cell: see your notebook)" if item["doubt"] else "(not attempted)"
            html += f'<div class="answer">{render(item["shown"] or blank, out / "pictures")}</div>'
        if mark.comment:
            html += f"<p><b>Comment</b></p>{render(mark.comment, out / 'pictures')}"
    return html
