"""Find the written answers in a notebook. An answer runs from its question to the next cell that we gave."""

import re
from itertools import pairwise
from typing import Any

from ...assignments import TEXT_STUB, grade_id
from ..excerpts import Excerpt
from ..submission import Cell, Submission


class WrittenAnswers:
    """`answers` has each written question's answer. `other_text` is the student's prose outside them."""

    def __init__(self, submission: Submission) -> None:
        self.answers = {grade_id(cell): Excerpt() for cell in submission.handed_out.written}
        self.other_text = Excerpt()
        self._found: set[str] = set()
        self._reworded: set[str] = set()
        question_at = _question_at_each_cell(submission)
        question = ""
        for cell in submission.cells:
            origin = submission.origin(cell)
            if origin is not None:
                question = question_at.get(origin.id, "")
                self._found.add(question)
            if not submission.is_own(cell):
                continue
            if question and (origin is None or grade_id(origin) == question):
                self.answers[question].add(cell, cell.source.replace(TEXT_STUB, ""))
            elif self._is_prose(cell, origin):
                self.other_text.add(cell, _added_lines(cell, origin))
                if question and not all(line.strip() in cell.source for line in origin.source.splitlines()):
                    self._reworded.add(question)

    def concern_about(self, question: str) -> str:
        """Return the reason why this answer needs more than ordinary marking, or ""."""
        if self.answers[question].text:
            if question in self._reworded:
                return "the question in this notebook differs from every version in solutions/history"
            return ""
        if other := self.answer_that_names(question):
            return f"it is blank, but may be in the cell of {other}, which names it"
        if self.other_text.text:
            return "it is blank, but may be in another cell: the student wrote text elsewhere"
        return "" if question in self._found else "its cell was not found"

    def answer_that_names(self, question: str) -> str:
        """Return the first question whose answer mentions this question, or ""."""
        mentions = re.compile(rf"(?i)\b{question}\b")
        return next((name for name, answer in self.answers.items() if mentions.search(answer.text)), "")

    def _is_prose(self, cell: Cell, origin: Any) -> bool:
        """Prose is a text cell, a text cell turned into code, or code whose comment names a written question."""
        was_text = origin is not None and origin.cell_type != "code"
        if cell.kind != "code":
            return origin is None or was_text
        in_comment = (
            re.search(rf"(?im)^\W*(#|\"\"\"|''').*\b{name}\b", cell.source) for name in self.answers
        )
        return was_text or any(in_comment)


def _question_at_each_cell(submission: Submission) -> dict[str, str]:
    """Map the id of each answer cell, and of the cell above it that asks the question, to that question."""
    answer_cells = {cell.id: grade_id(cell) for cell in submission.handed_out.written}
    pairs = pairwise(submission.handed_out.exercise.cells)
    asking_cells = {above.id: answer_cells[cell.id] for above, cell in pairs if cell.id in answer_cells}
    return asking_cells | answer_cells


def _added_lines(cell: Cell, origin: Any) -> str:
    given = set() if origin is None else {line.strip() for line in origin.source.splitlines()} - {""}
    return "\n".join(line for line in cell.source.splitlines() if line.strip() not in given).strip()
