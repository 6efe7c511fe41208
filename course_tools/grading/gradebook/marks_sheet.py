"""`marks.csv`: a view of the marks that can also be filled in with a spreadsheet.

A spreadsheet saves every row, also the rows that someone else has marked since the file was opened. So each row
carries the revision of the mark that it showed, and we take over only what was changed from that revision.
"""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from course_utils._input import InputError
from course_utils.tables.export import csv_bytes

from ..sites.sheet import Sheet, as_number, read_sheet
from .folder import GradingFolder
from .marks import Mark, Marks, mark_id, mark_id_of
from .records import Question
from .standings import Standing

COLUMNS = ["student", "assignment", "question", "max_points", "points", "comment", "answer", "file", "key"]
COLUMNS += ["revision", "encoding_check"]
REQUIRED_COLUMNS = ["key", "max_points", "points", "comment"]
MAX_ANSWER_LENGTH = 30_000  # characters; a spreadsheet's cell holds little more

# Excel's plain "CSV" uses the old encoding of the computer's language, and the file does not say which that was.
# Of those encodings, only the Western European one has this letter. If it comes back, we read the file rightly.
ENCODING_CHECK = "þ"

Row = dict[str, str]


def read_edits(folder: GradingFolder, marks: Marks) -> list[str]:
    """Add what was typed into the sheet to `marks`, and save them. Returns remarks for the instructor.

    If any row cannot be read, this raises an InputError and saves nothing.
    """
    sheet, rows = _read(folder)
    edits, n_outdated = [], 0
    for row in filter(_is_a_mark, rows):
        name, typed = _id_of(row), _typed_mark(folder, row)
        revision = min(int(as_number(row.get("revision", "")) or 0), marks.revision(name))
        since_shown = marks.history(name)[revision:]
        if _only_lost_letters(since_shown[0].comment, typed.comment):
            typed = Mark(points=typed.points, comment=since_shown[0].comment)
        # Earlier releases kept the marks only in this sheet. Their sheet is read as they read it.
        if "encoding_check" in row or not marks.is_empty:
            _check_encoding(folder, sheet, row, all(typed.comment != mark.comment for mark in since_shown))
        if typed not in since_shown:
            edits.append((name, since_shown, typed))
        elif typed.points != since_shown[-1].points:
            n_outdated += 1
    for name, since_shown, typed in edits:
        _merge(marks, name, since_shown, typed)
    marks.save()

    remarks = []
    if n_outdated:
        remarks.append(f"This marks.csv was an old copy. The newer marks were kept ({n_outdated} in all).")
    accented = [typed.comment for _, _, typed in edits if not typed.comment.isascii()]
    if accented and not sheet.encoding.startswith("utf"):
        remarks.append(f"marks.csv was read as Western European text. Check this comment: {accented[0]}")
    return remarks


def write_sheet(folder: GradingFolder, marks: Marks, standings: list[Standing]) -> None:
    """Show the current marks, and add a row for each new answer. The sheet's order and form stay."""
    sheet, rows = _read(folder)
    listed = {_id_of(row) for row in rows if _is_a_mark(row)}
    descriptions = {}
    for standing in standings:
        for question in standing.questions:
            if question.needs_marking or marks.revision(mark_id_of(question)):
                descriptions[mark_id_of(question)] = _describe(standing, question, marks)
                _carry_comment_over(marks, question)
    marks.save()
    new_rows = [description for name, description in descriptions.items() if name not in listed]
    rows += sorted(new_rows, key=lambda row: (row["assignment"], row["question"]))
    for row in filter(_is_a_mark, rows):
        name = _id_of(row)
        row.update(descriptions.get(name, {}) | _show(marks.current(name), marks.revision(name)))
        if sheet.separator == ";":  # a spreadsheet that separates cells like this would read 1.5 as a date
            row.update({title: row[title].replace(".", ",") for title in ("points", "max_points")})
    if rows:
        columns = list(dict.fromkeys([*sheet.header, *COLUMNS]))
        table = read_sheet(csv_bytes(pd.DataFrame(rows, columns=columns)), "marks.csv")
        content = replace(table, separator=sheet.separator).in_the_same_form([table.header, *table.rows])
        path = folder.path / "marks.csv"
        if not path.exists() or path.read_bytes() != content:
            folder.write(path, content)


def _merge(marks: Marks, name: str, since_shown: list[Mark], typed: Mark) -> None:
    """Combine an edit with what has happened since. `since_shown` begins with the mark that the sheet showed."""
    shown, current = since_shown[0], marks.current(name)
    points = current.points if typed.points == shown.points else typed.points
    comment = current.comment if typed.comment == shown.comment else typed.comment
    if len({shown.comment, current.comment, typed.comment}) == 3:
        comment = f"{current.comment}\n{typed.comment}".strip()
    merged = Mark(points=points, comment=comment, conflict=current.conflict if points is None else "")
    if len({shown.points, current.points, typed.points}) == 3 and current.points is not None:
        both = " and ".join("none" if one is None else f"{one:g}" for one in (current.points, typed.points))
        merged = Mark(comment=comment, conflict=f"two different marks were entered: {both}")
    changes = [mark.new_evidence for mark in since_shown[1:] if mark.new_evidence]
    if changes and typed.points not in (None, shown.points):
        conflict = f"it got {typed.points:g} in an older copy of marks.csv, but {changes[-1]}"
        merged = Mark(comment=comment, conflict=conflict)
    marks.add(name, typed)  # so that the same edit is recognised if the old sheet is saved once more
    if merged != typed or merged.conflict:
        marks.add(name, merged)


def _carry_comment_over(marks: Marks, question: Question) -> None:
    """An answer whose maximum has changed must be marked again, but its comment probably still holds."""
    if not marks.revision(mark_id_of(question)) and (earlier := marks.under_other_maximum(question)):
        marks.add(mark_id_of(question), Mark(comment=earlier[0].comment))


def _describe(standing: Standing, question: Question, marks: Marks) -> Row:
    causes = "; ".join(filter(None, [question.concern, marks.of(question).conflict]))
    text = f"TO CHECK: {causes}. {question.markdown}" if causes else question.markdown
    unwanted = r"[\x00-\x08\x0b-\x1f]+" if question.is_code else r"[\s\x00-\x1f]+"  # code needs its lines
    printable = re.sub(unwanted, " ", text).strip()
    return {
        "student": standing.student,
        "assignment": standing.assignment,
        "question": question.name,
        "max_points": f"{question.max_points:g}",
        "answer": printable[:MAX_ANSWER_LENGTH],
        "file": standing.counted.file,
        "key": question.mark_key,
    }


def _show(mark: Mark, revision: int) -> dict[str, Any]:
    return {
        "points": "" if mark.points is None else f"{mark.points:g}",
        # One leading apostrophe is removed on reading, because `csv_bytes` puts one before a formula.
        "comment": f"'{mark.comment}" if mark.comment.startswith("'") else mark.comment,
        "revision": str(revision),
        "encoding_check": ENCODING_CHECK,
    }


def _read(folder: GradingFolder) -> tuple[Sheet, list[Row]]:
    path = folder.path / "marks.csv"
    sheet = read_sheet(path.read_bytes() if path.exists() else ",".join(COLUMNS).encode(), str(path))
    for title in REQUIRED_COLUMNS:
        if sheet.header.count(title) != 1:
            raise InputError(
                f"The first line of {path} must have one column called {title}, but it has "
                f"{sheet.header.count(title)}. Undo that change in your spreadsheet, and save the file again."
            )
    return sheet, [dict(zip(sheet.header, row, strict=False)) for row in sheet.rows]


def _is_a_mark(row: Row) -> bool:
    """A row with no key and no points is the instructor's own, and is left as it is."""
    return bool(row["key"].strip() or row["points"].strip())


def _id_of(row: Row) -> str:
    return mark_id(row["key"].strip(), as_number(row["max_points"]) or 0)


def _place(folder: GradingFolder, row: Row) -> str:
    names = ", ".join(row.get(title, "") for title in ("student", "assignment", "question"))
    return f"In {folder.path / 'marks.csv'}, the row for {names}"


def _typed_mark(folder: GradingFolder, row: Row) -> Mark:
    points, max_points = as_number(row["points"]), as_number(row["max_points"])
    if max_points is None or not re.fullmatch(r"k[0-9a-f]{12}", row["key"].strip()):
        raise InputError(
            f"{_place(folder, row)} has lost its key or max_points. Undo that, or delete the row."
        )
    if row["points"].strip() and (points is None or points > max_points):
        raise InputError(
            f"{_place(folder, row)} has {row['points']!r} as its points. Enter a number from 0 to {max_points:g}."
        )
    return Mark(points=points, comment=re.sub(r"\r\n?", "\n", row["comment"]).strip().removeprefix("'"))


def _only_lost_letters(saved: str, typed: str) -> bool:
    """Excel writes a question mark for each letter that its encoding lacks. That is not an edit."""
    pattern = "".join(re.escape(letter) if letter.isascii() else f"({letter}|\\?\\??)" for letter in saved)
    return "?" in typed and re.fullmatch(pattern, typed) is not None


def _check_encoding(folder: GradingFolder, sheet: Sheet, row: Row, comment_is_new: bool) -> None:
    """Refuse text that an old encoding may have garbled."""
    check = row.get("encoding_check", "").strip()
    if sheet.encoding.startswith("utf") and check in (ENCODING_CHECK, ""):
        return
    comment = row["comment"] if comment_is_new else ""
    own_text = "".join(text for title, text in row.items() if title not in COLUMNS)
    may_be_misread = check != ENCODING_CHECK and not (comment + own_text).isascii()
    if may_be_misread or "?" in comment:
        raise InputError(
            f"{_place(folder, row)} may have garbled letters, because the file was not saved as UTF-8. Open it "
            'in the program that saved it, correct any wrong letters, and save it with the type "CSV UTF-8".'
        )
