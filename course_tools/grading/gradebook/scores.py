"""A student's points, from the tests and the marks, and whether they are final."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from .marks import Marks
from .records import Question, Record
from .standings import Standing


class Status(StrEnum):
    """The state of a student's score. Only GRADED is final."""

    GRADED = "graded"
    TO_MARK = "to mark"
    TO_CHECK = "to check"
    UNGRADABLE = "could not be graded"
    MISSING = "missing"


@dataclass(frozen=True, kw_only=True)
class Score:
    """The points so far, and what is left for a person to do."""

    points: dict[str, float | None] = field(default_factory=dict)  # None for an unmarked written answer
    problem: str = ""  # why there is no score
    file_concern: str = ""
    to_check: dict[str, str] = field(default_factory=dict)  # for each such question, the cause
    to_mark: dict[str, str] = field(default_factory=dict)  # for each such question, a remark or ""

    @property
    def total(self) -> float | None:
        """The sum so far. A file that could not be graded has None, which is not the same as 0."""
        return None if self.problem else round(sum(points or 0 for points in self.points.values()), 6)

    @property
    def status(self) -> Status:
        """The most serious thing that is left to do."""
        if self.problem:
            return Status.UNGRADABLE
        if self.file_concern or self.to_check:
            return Status.TO_CHECK
        return Status.TO_MARK if self.to_mark else Status.GRADED

    @property
    def description(self) -> str:
        """The status with its details, for people to read."""
        if self.problem:
            return f"{Status.UNGRADABLE}: {self.problem}"
        questions_by_cause = defaultdict(list)
        for name, cause in self.to_check.items():
            questions_by_cause[cause].append(name)
        to_check = [self.file_concern] if self.file_concern else []
        to_check += [f"{', '.join(names)} ({cause})" for cause, names in questions_by_cause.items()]
        to_mark = [f"{name} ({remark})" if remark else name for name, remark in self.to_mark.items()]
        parts = [f"{Status.TO_CHECK}: {'; '.join(to_check)}"] if to_check else []
        parts += [f"{Status.TO_MARK}: {', '.join(to_mark)}"] if to_mark else []
        return "; ".join(parts) or Status.GRADED


def score_of(standing: Standing, marks: Marks) -> Score:
    """Return the score that counts for a student."""
    return _score(standing.counted, standing.questions, marks, standing.concern)


def score_of_file(record: Record, marks: Marks) -> Score:
    """Return the score of one file on its own, whether or not it counts."""
    return _score(record, record.questions, marks, "")


def remark_on_earlier_mark(question: Question, marks: Marks) -> str:
    """Explain why an answer that was marked before has no points now. Return "" if it never had any."""
    mark = marks.of(question)
    if mark.conflict or mark.points is not None:
        return mark.conflict
    if earlier := marks.under_other_maximum(question):
        return (
            f"it had {earlier[0].points:g} of {earlier[1]:g} points, but is now worth {question.max_points:g}"
        )
    return ""


def _score(record: Record, questions: list[Question], marks: Marks, file_concern: str) -> Score:
    """A person's mark always replaces what the tests gave."""
    if record.why_no_score:
        return Score(problem=record.why_no_score)
    score = Score(file_concern=file_concern)
    for question in questions:
        mark = marks.of(question)
        if mark.points is not None:
            score.points[question.name] = mark.points
            continue
        remark = remark_on_earlier_mark(question, marks)
        is_open = question.needs_marking or bool(remark)
        score.points[question.name] = None if is_open and not question.is_code else question.points_from_tests
        if question.concern:
            score.to_check[question.name] = "; ".join(filter(None, [question.concern, remark]))
        elif is_open:
            score.to_mark[question.name] = remark
    return score
