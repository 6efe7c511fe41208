"""How the class did on each question of an assignment. Only the file that counts for a student is used."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean

from ...assignments import Assignment, grade_id, points, question_of
from ..gradebook.book import Gradebook
from ..gradebook.records import PASSED, Check, Question, Result
from ..gradebook.scores import Score
from .feedback import verdict


class Outcome(StrEnum):
    """What became of one answer."""

    FULL = "full points"
    SOME = "some points"
    NONE = "no points"
    BLANK = "left blank"
    OPEN = "not final yet"


@dataclass(frozen=True, kw_only=True)
class Asked:
    """A question as some students were asked it. The Q3 of two versions is only the same if all of this agrees."""

    name: str
    max_points: float
    tests: tuple[tuple[str, float], ...]  # the name and the points of each test
    wording: str  # "" if the version is not in the history
    unknown_version: str = ""  # in that case, what the record calls the version

    @property
    def title(self) -> str:
        """The question's heading, without its stars, points and minutes."""
        heading = re.search(rf"(?im)^#+ {self.name}\b(.*)", self.wording)
        words = re.sub(r"[★`]|\([^()]*\bpoints?\b[^()]*\)", "", heading[1] if heading else "").strip(" .:")
        return f"{self.name.upper()}. {words}" if words else self.name.upper()


@dataclass(frozen=True, kw_only=True)
class FailedTest:
    """One test, and how the answers that failed it did so."""

    check: Check
    n_tested: int
    verdicts: Counter[str]


@dataclass(kw_only=True)
class QuestionResults:
    """The answers of the whole class to one question."""

    asked: Asked
    is_current: bool  # False if the assignment no longer asks it in this form
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    final_points: list[float] = field(default_factory=list)
    tested: list[Question] = field(default_factory=list)  # the attempts whose test results can be trusted

    @property
    def mean_fraction(self) -> float | None:
        """The mean fraction of the points, or None while most answers are open.

        Blank answers are final at once, so before the marking they alone would make the mean.
        """
        if self.outcomes[Outcome.OPEN] > len(self.final_points) or not self.asked.max_points:
            return None
        return fmean(self.final_points) / self.asked.max_points

    def add(self, answer: Question, score: Score) -> None:
        """Count one student's answer."""
        is_open = bool(score.file_concern) or answer.name in score.to_check | score.to_mark
        earned = score.points[answer.name] or 0
        self.outcomes[Outcome.OPEN if is_open else _final_outcome(answer, earned)] += 1
        if not is_open:
            self.final_points.append(earned)
            if not (answer.is_blank or answer.concern):
                self.tested.append(answer)

    def failed_tests(self) -> list[FailedTest]:
        """Return the tests that at least one attempt failed."""
        verdicts: dict[str, Counter[str]] = defaultdict(Counter)
        checks = {}
        for answer in self.tested:
            for check in answer.checks:
                if check.outcome != PASSED:
                    verdicts[check.name][verdict(answer, check)] += 1
                    checks[check.name] = check
        return [
            FailedTest(check=checks[name], n_tested=len(self.tested), verdicts=verdicts[name])
            for name in checks
        ]


def question_results(book: Gradebook, assignment: str, versions: list[Assignment]) -> list[QuestionResults]:
    """Return the results of the questions as they are now, and then those of earlier versions."""
    by_version = {version.version: version for version in versions}
    asked_in: dict[tuple[object, ...], Asked] = {}  # finding a question's wording is slow, so it is done once
    results: dict[Asked, QuestionResults] = {}
    for standing in book.standings_in(assignment):
        result, score = standing.counted.result, book.score(standing)
        if result is None:
            continue
        for answer in standing.questions:
            key = (result.handed_out, result.graded_as, answer.name, answer.max_points, _tests_of(answer))
            if key not in asked_in:
                asked_in[key] = _as_asked(answer, result, by_version)
            asked = asked_in[key]
            if asked not in results:
                results[asked] = QuestionResults(
                    asked=asked, is_current=not versions or _asks(versions[0], asked)
                )
            results[asked].add(answer, score)
    return sorted(
        results.values(), key=lambda one: (not one.is_current, one.asked.name[0], int(one.asked.name[1:]))
    )


def _as_asked(answer: Question, result: Result, by_version: dict[str, Assignment]) -> Asked:
    """A code question is defined by the tests that graded it, and a written one by the words that the student read."""
    version = result.graded_as if answer.is_code else result.handed_out
    wording = _wording(by_version[version], answer.name) if version in by_version else ""
    return Asked(
        name=answer.name,
        max_points=answer.max_points,
        tests=_tests_of(answer),
        wording=wording,
        unknown_version="" if version in by_version else version,
    )


def _asks(version: Assignment, asked: Asked) -> bool:
    tests = [
        (grade_id(test), points(test)) for test in version.tests if question_of(grade_id(test)) == asked.name
    ]
    return (asked.wording, asked.tests) == (_wording(version, asked.name), tuple(tests))


def _wording(version: Assignment, name: str) -> str:
    """Correcting only the points of a question does not make it another question."""
    return re.sub(r"[\d.]+ points?", "points", version.question_text(name))


def _tests_of(answer: Question) -> tuple[tuple[str, float], ...]:
    return tuple((check.name, check.points) for check in answer.checks)


def _final_outcome(answer: Question, earned: float) -> Outcome:
    if earned == 0 and answer.is_blank:
        return Outcome.BLANK
    if round(earned - answer.max_points, 6) >= 0:
        return Outcome.FULL
    return Outcome.SOME if earned else Outcome.NONE
