"""A mark is given for an answer together with its evidence: the results of the tests, or the student's documents.

A changed answer has a new key, so it needs a new mark anyway. This module deals with changed evidence.
"""

from dataclasses import replace
from typing import Any

from .book import Gradebook
from .marks import Mark, Marks, mark_id_of
from .records import Question


def reopen_outdated_marks(book: Gradebook) -> None:
    """If a marked answer's evidence has changed since the last call, give the answer back to the marker."""
    stored = book.folder.load_state("evidence")
    evidence = {}
    for standing in book.standings:
        for question in standing.questions:
            name = mark_id_of(question)
            evidence[name] = {
                "points": question.points_from_tests,
                "documents": [] if question.is_code else standing.attachments,
                "needs_marking": question.needs_marking,
            }
            if name in stored and (change := _change(stored[name], evidence[name])):
                _note_change(book.marks, question, change, stored[name]["needs_marking"])
    book.marks.save()
    if stored | evidence != stored:
        book.folder.save_state("evidence", stored | evidence)


def _change(earlier: dict[str, Any], now: dict[str, Any]) -> str:
    if now["points"] != earlier["points"]:
        return f"the tests now give {now['points']:g} instead of {earlier['points']:g}"
    # Format 2 knew a document only by its extension, which is the end of its name now.
    is_known = [name.endswith(tuple(earlier["documents"])) for name in now["documents"]]
    return "" if all(is_known) else "the student has sent a new document since then"


def _note_change(marks: Marks, question: Question, change: str, needed_marking: bool) -> None:
    mark = marks.of(question)
    if mark.points is None:
        if needed_marking:  # someone may be marking it at this moment, from the old evidence
            marks.add(mark_id_of(question), replace(mark, new_evidence=change))
    elif not (question.is_code and mark.points == question.points_from_tests):
        remark = f"its mark was {mark.points:g}, but {change}"
        marks.add(mark_id_of(question), Mark(comment=mark.comment, conflict=remark, new_evidence=change))
