"""Find answers that are identical to each other or to the model answer. The instructor judges what that means."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ...assignments import Assignment
from ..gradebook.records import Question
from ..gradebook.standings import Standing


@dataclass(frozen=True, kw_only=True)
class IdenticalAnswers:
    """The students who gave one and the same answer to a question."""

    assignment: str
    question: Question  # as the first of them answered it
    standings: list[Standing]
    is_model_answer: bool


def identical_answers(
    standings: list[Standing], course: dict[str, list[Assignment]]
) -> list[IdenticalAnswers]:
    """Return each answer that two or more students gave, or that is the model answer. Spacing is ignored."""
    groups: dict[tuple[str, str, str], list[tuple[Standing, Question]]] = defaultdict(list)
    for standing in standings:
        for question in standing.questions:
            if question.answer:
                # A written answer's Markdown names its pictures by their content, which its text does not.
                content = question.answer if question.is_code else question.markdown
                groups[standing.assignment, question.name, _normalised(content)].append((standing, question))
    model_answers = {
        (assignment, name): _model_answers(course.get(assignment, []), name)
        for assignment, name in {key[:2] for key in groups}
    }
    found = []
    for (assignment, name, content), members in sorted(groups.items()):
        is_model_answer = content in model_answers[assignment, name]
        if len(members) > 1 or is_model_answer:
            found.append(
                IdenticalAnswers(
                    assignment=assignment,
                    question=members[0][1],
                    standings=[standing for standing, _ in members],
                    is_model_answer=is_model_answer,
                )
            )
    return found


def _model_answers(versions: list[Assignment], question: str) -> set[str]:
    """The model answer of each version, both with and without its rubric."""
    cells = {version.model_answer(question) for version in versions}
    return {_normalised(text) for cell in cells for text in (cell, cell.partition("**Rubric")[0])}


def _normalised(text: str) -> str:
    without_labels = re.sub(r"\*\*Model answer\.\*\*|### (BEGIN|END) SOLUTION|# YOUR CODE HERE", "", text)
    return " ".join(without_labels.split())
