"""What is known about each file that was ever handed in."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from ..sites.file_names import Student

FORMAT = 3
PASSED = "passed"
TAMPERED = "disarmed"  # the test passed, but only after the notebook had changed how the tests work


def fingerprint(*parts: object) -> str:
    """Return a short name for these values. It starts with a letter, so no spreadsheet takes it for a number."""
    return "k" + hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


@dataclass(frozen=True, kw_only=True)
class Check:
    """The result of one test of a code question."""

    name: str
    title: str
    points: float
    outcome: str  # PASSED, TAMPERED, or the kind of failure, as in `sandbox.Reply`

    @property
    def points_earned(self) -> float:
        """All of the test's points, or none."""
        return self.points if self.outcome == PASSED else 0


@dataclass(frozen=True, kw_only=True)
class Question:
    """One student's answer to one question. Code questions are named q1, q2, and written ones w1, w2."""

    name: str
    max_points: float
    mark_key: str  # follows the answer's content, so a mark passes on to a later file with the same answer
    is_blank: bool
    answer: str = ""  # as the student typed it
    markdown: str = ""  # the answer with its pictures, ready to be shown
    checks: list[Check] = field(default_factory=list)
    concern: str = ""  # why a person must look at it; "" if there is no such reason

    @property
    def is_code(self) -> bool:
        """Return True if tests grade this question."""
        return self.name.startswith("q")

    @property
    def needs_marking(self) -> bool:
        """Return True if the question has no final score until a person gives it one."""
        return bool(self.concern) or not (self.is_code or self.is_blank)

    @property
    def points_from_tests(self) -> float:
        """The points that the tests gave, which is 0 for a written question."""
        return sum(check.points_earned for check in self.checks)


@dataclass(frozen=True, kw_only=True)
class Result:
    """What grading found in one notebook."""

    settings: str  # the assignment's version and the limits. If they change, the notebook is run again.
    history: str = ""  # a fingerprint of all the versions of the assignment that were known
    handed_out: str = ""  # the version that the student worked on
    graded_as: str = ""  # the version whose tests and points were used
    questions: list[Question] = field(default_factory=list)
    other_text: str = ""  # what the student wrote outside the answers, as Markdown
    notes: list[str] = field(default_factory=list)  # remarks for the student, which cost no points
    concern: str = ""  # why a person must look at the notebook as a whole
    failure: str = ""  # why the last attempt to run it failed

    def question(self, name: str) -> Question | None:
        """Return the question of this name, if the notebook has it."""
        return next((question for question in self.questions if question.name == name), None)


@dataclass(kw_only=True, eq=False)
class Record:
    """One submitted file. It holds all that the reports need, so the download itself may be deleted."""

    file: str  # its path in the download
    digest: str = ""  # the SHA-256 of its content
    assignment: str = ""
    max_score: float | None = None
    problem: str = ""  # why it cannot be graded
    misfiled_as: str = ""  # the assignment that it was handed in for, if it holds a different one
    is_untouched: bool = False  # the student changed no cell
    is_extra: bool = False  # it only came along with the notebook that was asked for
    attachments: list[str] = field(default_factory=list)  # documents that came with it, in `attachments/`

    student: str = ""
    student_id: str = ""
    named_by: str = ""  # as in `Student`
    student_level: int = 0  # the part of the path that names the student, if the instructor or a roster said

    attempt: int = 0  # as in `Student`
    modified: float = 0  # the file's date
    is_dated: bool = True  # if False, `modified` is only the time at which it was graded
    first_run: int = 0  # the number of the run of `course grade` that first saw it
    later_date: float = 0  # if the same file came again with a later date, that date
    later_run: int = 0  # and the run that saw it

    choice: str = ""  # "use" or "drop", if the instructor gave that command
    chosen_after_run: int = 0
    reopened: list[str] = field(default_factory=list)  # questions that the instructor asked to mark

    result: Result | None = None  # None until the notebook has been run
    stored_as: str = ""  # the name of its file in `records/`

    @property
    def key(self) -> str:
        """The name by which the instructor refers to this file. It does not depend on whose file it is."""
        return fingerprint(self.file, self.digest)

    @property
    def last_run(self) -> int:
        """The last run in which this file came with a new date."""
        return max(self.first_run, self.later_run)

    @property
    def owner(self) -> tuple[str, str]:
        """The student's name and id."""
        return self.student, self.student_id

    @property
    def sender(self) -> Student:
        """The student as the file's path named them, for looking them up in a roster."""
        return Student(name=self.student, id=self.student_id, named_by=self.named_by)

    @property
    def questions(self) -> list[Question]:
        """The questions as they were graded. There are none before the notebook has been run."""
        return self.result.questions if self.result else []

    @property
    def why_no_score(self) -> str:
        """Why this file has no score at all; "" if it has one."""
        if self.result is None:
            return self.problem or "it has not been run yet, so repeat course grade"
        return self.problem or self.result.failure


def record_from_json(fields: dict[str, Any]) -> Record:
    """Rebuild a record from what `dataclasses.asdict` made of it."""
    result = fields["result"]
    if result is not None:
        questions = [
            Question(**question | {"checks": [Check(**check) for check in question["checks"]]})
            for question in result["questions"]
        ]
        result = Result(**result | {"questions": questions})
    return Record(**fields | {"result": result})
