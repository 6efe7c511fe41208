"""A mark is given for an answer together with its evidence: the results of the tests, or the student's documents.

A changed answer has a new key, so it needs a new mark anyway. This module deals with changed evidence.
"""

from typing import Any

from .book import Gradebook
from .marks import Mark, mark_id_of
from .records import Question
from .standings import Standing


def reopen_outdated_marks(book: Gradebook) -> None:
    """If a marked answer's evidence has changed since the last call, give the answer back to the marker."""
    earlier = book.folder.load_state("evidence")
    evidence = {}
    for standing in book.standings:
        for question in standing.questions:
            name, mark = mark_id_of(question), book.marks.of(question)
            evidence[name] = question.points_from_tests if question.is_code else standing.attachments
            if mark.points is not None and name in earlier:
                if change := _change(standing, question, mark, earlier[name]):
                    remark = f"its mark was {mark.points:g}, but {change}"
                    book.marks.add(name, Mark(comment=mark.comment, conflict=remark))
    book.marks.save()
    if earlier | evidence != earlier:
        book.folder.save_state("evidence", earlier | evidence)


def _change(standing: Standing, question: Question, mark: Mark, earlier: Any) -> str:
    if question.is_code:
        now = question.points_from_tests
        return "" if now in (earlier, mark.points) else f"the tests now give {now:g} instead of {earlier:g}"
    # Format 2 knew a document only by its extension, which is the end of its name now.
    is_known = [name.endswith(tuple(earlier)) for name in standing.attachments]
    return "" if all(is_known) else "the student has sent a new document since then"
