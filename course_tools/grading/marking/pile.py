"""The answers that need a person, as piles of one question each, and what the marker sees of them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from course_utils._input import InputError

from ...assignments import Assignment, question_of
from ..answers import as_code
from ..counting import standings
from ..feedback import verdict
from ..folder import load_rosters
from ..grade import load_course
from ..marks import Mark, Marks, earlier_mark, mark_of, needs_a_person, save_mark
from ..records import Record, load_records
from ..rendering import render
from ..roster import as_number


@dataclass(frozen=True, kw_only=True)
class Paper:
    """One student's answer to one question."""

    record: Record
    question: str

    @property
    def item(self) -> dict[str, Any]:
        """Its entry in the record."""
        return self.record.to_mark[self.question]


class Piles:
    """`by_title` has each question's papers in the order of their keys, which has nothing to do with names."""

    def __init__(self, out: Path) -> None:
        self.out, self.course = out, load_course()
        piles = defaultdict(list)
        for record in (row.counted for row in standings(load_records(out), load_rosters(out))):
            for question, item in ({} if record.problem else record.to_mark).items():
                if needs_a_person(item):
                    piles[f"{record.assignment} {question.upper()}"].append(
                        Paper(record=record, question=question)
                    )
        self.by_title = {
            title: sorted(piles[title], key=lambda paper: paper.item["key"]) for title in sorted(piles)
        }

    def save(self, paper: Paper, points: str, comment: str) -> None:
        """No points at all take a mark back."""
        number = as_number(points.strip())
        if points.strip() and (number is None or number > paper.item["points"]):
            raise InputError(f"Not saved: enter a number from 0 to {paper.item['points']:g}.")
        save_mark(self.out, paper.item, Mark(points=number, comment=comment.strip()))

    def comments(self, title: str, marks: Marks) -> list[str]:
        """Those given for this question, in the order of the pile, so that their keys mostly stay."""
        return [
            *Counter(filter(None, (mark_of(paper.item, marks).comment for paper in self.by_title[title])))
        ]

    def answer(self, paper: Paper, marks: Marks) -> str:
        """The student's side, as HTML."""
        record, item, pictures = paper.record, paper.item, self.out / "pictures"
        warnings = filter(None, [item["doubt"], earlier_mark(item, marks)])
        html = "".join(f'<p class="doubt">To check: {escape(warning)}.</p>' for warning in warnings)
        html += render(item["shown"] or "*Nothing is in its cell.*", pictures)
        for name, test in (record.outcomes or {}).items():
            if question_of(name) == paper.question:
                result = f"{test['title']} ({test['points']:g} points): {verdict(test['outcome'])}."
                html += f"<p>{escape(result)}</p>"
        if record.elsewhere and paper.question.startswith("w"):
            summary = "<summary>Text elsewhere in the notebook</summary>"
            state = "open" if item["doubt"] else ""  # closed otherwise, since it may hold the student's name
            html += f"<details {state}>{summary}{render(record.elsewhere, pictures)}</details>"
        if "$" in item["answer"] or "\\" in item["answer"]:
            html += f"<details><summary>As typed</summary><pre>{escape(item['answer'])}</pre></details>"
        beside = f" A {' and a '.join(record.papers)} file came with it." if record.papers else ""
        kept = f" Its copy is {record.copy_in(self.out)}." if record.copy_in(self.out).exists() else ""
        html += f'<p class="aside">{escape(f"The notebook has the key {record.key}.{kept}{beside}")}</p>'
        return html

    def rubric(self, paper: Paper) -> str:
        """Our side: the rubric, the model answer, and the question as this student had it."""
        if paper.record.assignment not in self.course:
            return "<p>This assignment is no longer in solutions/.</p>"
        had, graded_as = (
            self._version(paper.record, v) for v in (paper.record.handed_out, paper.record.graded_as)
        )
        model, asked = graded_as.model_answer(paper.question), had.question_text(paper.question)
        if paper.question.startswith("q"):
            model = as_code(re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", model))
        model, _, rubric = model.partition("**Rubric.**")
        is_earlier = asked != graded_as.question_text(paper.question)
        parts = {
            "Rubric": rubric,
            "Model answer": model.removeprefix("**Model answer.**"),
            "The question" + is_earlier * ", in this student's earlier wording": re.sub(
                r"(?s)<details>.*?</details>", "", asked
            ),
        }
        return "".join(
            f"<details open><summary>{title}</summary>{render(text, self.out / 'pictures')}</details>"
            for title, text in parts.items()
            if text.strip()
        )

    def _version(self, record: Record, version: str) -> Assignment:
        versions = self.course[record.assignment]
        return next((found for found in versions if found.version == version), versions[0])
