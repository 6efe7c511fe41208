"""`marks.csv`: the points that a person gives, to written answers and wherever the tests leave a doubt.

Its rows are never removed. A mark belongs to one answer, and to the maximum that it was given out of.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from course_utils._input import InputError
from course_utils.tables import read_with_lines, write_table

from .counting import Standing
from .roster import as_number

COLUMNS = ["student", "assignment", "question", "max_points", "points", "comment", "answer", "file", "key"]
LONGEST_ANSWER = 30_000  # characters; a spreadsheet's cell holds little more


@dataclass(frozen=True, kw_only=True)
class Mark:
    """`points` is None until they are given."""

    points: float | None = None
    comment: str = ""


Marks = dict[tuple[str, float | None], Mark]  # by key and maximum


def needs_a_person(item: dict[str, Any]) -> bool:
    """A blank answer does not, unless there is a doubt about it."""
    return bool(item["answer"] or item["doubt"])


def mark_of(item: dict[str, Any], marks: Marks) -> Mark:
    """The mark of an entry of `Record.to_mark`."""
    return marks.get((item["key"], item["points"]), Mark()) if needs_a_person(item) else Mark(points=0)


def earlier_mark(item: dict[str, Any], marks: Marks) -> str:
    """Says so if this answer was marked out of another maximum."""
    for (key, most), mark in marks.items():
        if key == item["key"] and most != item["points"] and mark.points is not None:
            return f"it had {mark.points:g} of {most:g} points, but is now worth {item['points']:g}"
    return ""


def read_marks(out: Path) -> Marks:
    """All of them. A slip of the keyboard is refused by its row."""
    marks: Marks = {}
    for row in _read_sheet(out).to_dict("records"):
        where = f"{out / 'marks.csv'}: {row['student']}, {row['assignment']}, {row['question']}"
        name, points = (row["key"], as_number(row["max_points"])), as_number(row["points"])
        if row["points"] and (points is None or points > (name[1] or 0)):
            raise InputError(
                f"{where} has {row['points']!r} points. Enter a number from 0 to {row['max_points']}."
            )
        if name in marks:
            raise InputError(f"{where} is in two rows. Delete one of them.")
        marks[name] = Mark(points=points, comment=row["comment"].removeprefix("'"))
    return marks


def add_unmarked(out: Path, standings: list[Standing]) -> None:
    """Append a row for each answer that counts, needs a person, and is not in the sheet."""
    marks, rows = read_marks(out), {}
    comments = {key: mark.comment for (key, _), mark in marks.items()}
    for standing in standings:
        record = standing.counted
        for question, item in ({} if record.problem else record.to_mark).items():
            if needs_a_person(item) and (item["key"], item["points"]) not in marks:
                text = f"TO CHECK: {item['doubt']}. {item['shown']}" if item["doubt"] else item["shown"]
                rows[item["key"]] = {
                    "student": standing.student,
                    "assignment": standing.assignment,
                    "question": question,
                    "max_points": item["points"],
                    "points": "",
                    "comment": comments.get(item["key"], ""),
                    "answer": " ".join(text.split())[:LONGEST_ANSWER],
                    "file": record.file,
                    "key": item["key"],
                }
    if rows:
        new = pd.DataFrame(rows.values()).sort_values(["assignment", "question"], kind="stable")
        write_table(pd.concat([_read_sheet(out), new], ignore_index=True), out / "marks.csv")


def save_mark(out: Path, item: dict[str, Any], mark: Mark) -> None:
    """Change one row of the sheet as it is now, so that what was typed in a spreadsheet meanwhile stays."""
    sheet = _read_sheet(out).astype(object)
    row = (sheet["key"] == item["key"]) & (sheet["max_points"].map(as_number) == item["points"])
    if not row.any():
        raise InputError(f"{out / 'marks.csv'} has lost this answer's row. Run the first cell again.")
    sheet.loc[row, "points"] = "" if mark.points is None else f"{mark.points:g}"
    sheet.loc[row, "comment"] = f"'{mark.comment}" if mark.comment.startswith("'") else mark.comment
    write_table(sheet, out / "marks.csv")


def _read_sheet(out: Path) -> pd.DataFrame:
    path = out / "marks.csv"
    sheet = (
        read_with_lines(path, header=True, skip_rows=0, skip_footer=0, text=True)[0]
        if path.exists()
        else pd.DataFrame(columns=COLUMNS)
    )
    if missing := [name for name in COLUMNS if name not in sheet]:
        raise InputError(
            f"{path} has lost its column {missing[0]}. Put it back (undo, or a backup), and run this again."
        )
    return sheet.fillna("")
