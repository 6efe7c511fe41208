"""`report.html` shows what the class found hard. It names no student."""

from html import escape
from statistics import median

from ...assignments import Assignment
from ...assignments.pages import page
from ..gradebook.book import Gradebook
from ..gradebook.scores import Status
from .feedback import VERDICTS
from .question_results import FailedTest, Outcome, QuestionResults, question_results
from .report_plots import outcome_bar, outcome_legend, score_histogram
from .summary import status_counts

#: A question is worth explaining again if the class earned less than this fraction of its points.
HARD_BELOW = 0.7
MAX_TESTS_LISTED = 8
STYLE = """
body { max-width: 60em }
h2 { margin-top: 2em; border-bottom: 2px solid #0072b2 }
table { width: 100% }
th, td { border-width: 0 0 1px; overflow-wrap: break-word }
td svg { display: block }
small { color: #555 }
"""


def class_report(book: Gradebook, course: dict[str, list[Assignment]]) -> bytes:
    """Return the page, which has an overview and then a section for each assignment."""
    results = {name: question_results(book, name, course.get(name, [])) for name in book.assignments}
    overview = [
        [
            f'<a href="#{escape(name)}">{escape(name)}</a>',
            status_counts(book, name),
            _hard_questions(questions),
        ]
        for name, questions in results.items()
    ]
    body = [
        "<p>This report uses only the file that counts for each student. A group's file counts once. "
        f"A question is listed as worth explaining again if the class earned less than {HARD_BELOW:.0%} of its "
        "points.</p>",
        _table(["Assignment", "Submissions", "Worth explaining again"], overview),
        *(_section(book, name, questions) for name, questions in results.items()),
    ]
    return page("Class report", "\n".join(body), STYLE).encode(errors="replace")


def _hard_questions(questions: list[QuestionResults]) -> str:
    """List the hard questions, hardest first. Those of earlier versions come last, as few students had them."""
    means = [(one, one.mean_fraction) for one in questions if one.mean_fraction is not None]
    lines = [
        f"{mean:.0%} on {_title(one)}"
        for one, mean in sorted(means, key=lambda pair: (not pair[0].is_current, pair[1]))
        if mean < HARD_BELOW
    ]
    if waiting := [one for one in questions if one.mean_fraction is None and one.outcomes[Outcome.OPEN]]:
        names = ", ".join(dict.fromkeys(one.asked.name.upper() for one in waiting))
        lines.append(f"<small>Still waiting for marks: {escape(names)}.</small>")
    return "<br>".join(lines) or ("No question" if questions else "No file has been graded")


def _section(book: Gradebook, assignment: str, questions: list[QuestionResults]) -> str:
    parts = [f'<h2 id="{escape(assignment)}">{escape(assignment)}</h2>', _scores(book, assignment)]
    if questions:
        rows = [
            [_title(one), f"{one.asked.max_points:g}", _mean(one), outcome_bar(one.outcomes)]
            for one in questions
        ]
        parts.append(f"<h3>How the class did on each question</h3><p>{outcome_legend()}</p>")
        parts.append(_table(["Question", "Points", "Mean", "Number of answers"], rows))
    if any(one.asked.tests for one in questions):
        parts += ["<h3>The tests that failed most often</h3>", _failed_tests(questions)]
    return "\n".join(parts)


def _scores(book: Gradebook, assignment: str) -> str:
    scores = [(book.score(one), one.counted.max_score) for one in book.standings_in(assignment)]
    percentages = [
        100 * (score.total or 0) / maximum
        for score, maximum in scores
        if score.status == Status.GRADED and maximum
    ]
    progress = f"Submissions: {status_counts(book, assignment)}."
    if not percentages or 2 * len(percentages) < len(scores):
        return f"<p>{progress} The scores are plotted once at least half of them are final.</p>"
    summary = f"The median of the final scores is {median(percentages):.0f}%."
    return f'<p>{progress} {summary}</p><div class="wide">{score_histogram(percentages)}</div>'


def _failed_tests(questions: list[QuestionResults]) -> str:
    failed = [(question, test) for question in questions for test in question.failed_tests()]
    if not failed:
        return "<p>No attempt with a final score has failed a test.</p>"
    failed.sort(key=lambda pair: -pair[1].verdicts.total())
    rows = [_test_row(question, test) for question, test in failed[:MAX_TESTS_LISTED]]
    n_others = len(failed) - len(rows)
    return (
        "<p>These counts leave out blank answers, and answers whose tests a person had to check.</p>"
        + _table(["Test", "Attempts that failed", "Most common failure"], rows)
        + (f"<p>Further tests that failed no more often than these: {n_others}.</p>" if n_others else "")
    )


def _test_row(question: QuestionResults, test: FailedTest) -> list[str]:
    ((verdict, count),) = test.verdicts.most_common(1)
    if verdict == VERDICTS["AssertionError"]:
        verdict = "gave a wrong result"  # the rest of that sentence is advice for a student
    return [
        f"{escape(test.check.title or test.check.name)}<br>"
        f"<small>{escape(test.check.name)}, in {_title(question)}</small>",
        f"{test.verdicts.total()} of {test.n_tested}",
        f"{escape(verdict)} ({count})",
    ]


def _title(question: QuestionResults) -> str:
    return escape(question.asked.title) + ("" if question.is_current else " <em>(an earlier version)</em>")


def _mean(question: QuestionResults) -> str:
    if question.mean_fraction is None:
        return "–"
    return f"{question.mean_fraction:.0%}" + (" so&nbsp;far" if question.outcomes[Outcome.OPEN] else "")


def _table(header: list[str], rows: list[list[str]]) -> str:
    """The cells must already be safe HTML."""
    lines = ["".join(f"<th>{title}</th>" for title in header)]
    lines += ["".join(f"<td>{cell}</td>" for cell in row) for row in rows]
    return '<div class="wide"><table>' + "\n".join(f"<tr>{line}</tr>" for line in lines) + "</table></div>"
