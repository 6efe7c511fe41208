"""A file's points by question, from its tests and its marks, and what keeps them from being final."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ..assignments import question_of
from .marks import Marks, earlier_mark, mark_of
from .records import Record


@dataclass(frozen=True, kw_only=True)
class Score:
    """`by_question` has None for a written answer that is still to be marked."""

    by_question: dict[str, float | None]
    problem: str = ""
    to_check: list[str]
    to_mark: list[str]

    @property
    def total(self) -> float | None:
        """So far. What could not be graded has none, which is not 0."""
        return None if self.problem else round(sum(filter(None, self.by_question.values())), 6)

    @property
    def status(self) -> str:
        """ "graded" means final."""
        if self.problem:
            return f"could not be graded: {self.problem}"
        pending = {"to check": "; ".join(self.to_check), "to mark": ", ".join(self.to_mark)}
        return "; ".join(f"{word}: {what}" for word, what in pending.items() if what) or "graded"


def score(record: Record, marks: Marks, doubt: str = "") -> Score:
    """A person's mark for a question replaces what its tests gave. `doubt` is about the file as a whole."""
    if record.problem or record.outcomes is None:
        problem = record.problem or "it has not been run yet; repeat course grade"
        return Score(by_question={}, problem=problem, to_check=[], to_mark=[])
    earned: dict[str, Any] = defaultdict(float)
    for name, test in record.outcomes.items():
        earned[question_of(name)] += test["points"] * (test["outcome"] == "passed")
    causes, to_mark = defaultdict(list), []
    for name, item in record.to_mark.items():
        given = mark_of(item, marks).points
        earned[name] = earned.get(name) if given is None else given
        if given is None and item["doubt"]:
            causes[item["doubt"]].append(name)
        elif given is None:
            to_mark.append(f"{name} ({before})" if (before := earlier_mark(item, marks)) else name)
    to_check = [f"{', '.join(names)} ({cause})" for cause, names in causes.items()]
    return Score(
        by_question=dict(earned), to_check=[doubt, *to_check] if doubt else to_check, to_mark=to_mark
    )
