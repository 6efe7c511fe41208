"""`marks.csv`: the sheet in which a person marks the written answers. Its rows are never removed."""

from pathlib import Path

import pandas as pd

from course_utils.tables import read_table, write_table
from course_utils.validation import InputError

from .records import Record, fingerprint

COLUMNS = ["student", "assignment", "question", "max_points", "points", "comment", "answer", "file", "key"]
LONGEST_ANSWER = 30_000  # characters; a spreadsheet's cell holds little more
NOT_FOUND = "(The answer was not found in its place: open the notebook.)"


def mark_key(record: Record, question: str) -> str:
    """A mark belongs to an answer's text, so it outlives regrading, but does not pass to a new answer."""
    answer = record.written[question]["answer"]
    return fingerprint(record.owner, record.assignment, question, record.digest if answer is None else answer)


def read_marks(out: Path) -> dict[str, tuple[float | None, str]]:
    """The points (None if not yet given) and the comment, by key."""
    marks: dict[str, tuple[float | None, str]] = {}
    for row in _read_sheet(out).to_dict("records"):
        where = f"{out / 'marks.csv'}: {row['student']}, {row['assignment']}, {row['question']}"
        points, most = (
            pd.to_numeric(row[name].replace(",", "."), errors="coerce") for name in ("points", "max_points")
        )
        if row["points"] and not 0 <= points <= most:
            raise InputError(
                f"{where} has {row['points']!r} points. Enter a number from 0 to {row['max_points']}."
            )
        if row["key"] in marks:
            raise InputError(f"{where} is in two rows. Delete one of them.")
        marks[row["key"]] = float(points) if row["points"] else None, row["comment"].removeprefix("'")
    return marks


def add_unmarked(out: Path, records: list[Record]) -> None:
    """Append a row for each answer that the sheet does not have. A blank answer needs no marking."""
    sheet = _read_sheet(out)
    known, rows = set(sheet["key"]), []
    for record in records:
        for question, written in record.written.items():
            if (key := mark_key(record, question)) not in known and written["answer"] != "":
                answer = " ".join((written["answer"] or NOT_FOUND).split())[:LONGEST_ANSWER]
                rows.append(
                    [
                        record.student,
                        record.assignment,
                        question,
                        written["points"],
                        "",
                        "",
                        answer,
                        record.file,
                        key,
                    ]
                )
                known.add(key)
    if rows:
        new = pd.DataFrame(rows, columns=COLUMNS).sort_values(["assignment", "question"], kind="stable")
        write_table(pd.concat([sheet, new], ignore_index=True), out / "marks.csv")


def _read_sheet(out: Path) -> pd.DataFrame:
    path = out / "marks.csv"
    sheet = (
        read_table(path, header=True, skip_rows=0, text=True)
        if path.exists()
        else pd.DataFrame(columns=COLUMNS)
    )
    if missing := [name for name in COLUMNS if name not in sheet]:
        raise InputError(
            f"{path} has lost its column {missing[0]}. Put it back (undo, or a backup), and run this again."
        )
    return sheet.fillna("")
