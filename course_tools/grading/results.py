"""Put what a run found, and the notebook's written answers, into the file's record."""

import re
from pathlib import Path
from typing import Any

from course_utils._input import InputError
from course_utils.tables.export import write_whole

from ..assignments import grade_id, points, question_of
from . import autograde, doubts
from .answers import as_code, written_answers
from .feedback import DISARMED
from .marks import needs_a_person
from .notebook import Cell, Notebook
from .records import Record, find_record, fingerprint, load_records, save_record


def enter_results(out: Path, record: Record, run: autograde.Run) -> None:
    """Each test's outcome, and an entry for each question that a person is to mark or check."""
    notebook, assignment = run.notebook, run.notebook.graded_as
    record.handed_out, record.graded_as = notebook.handed_out.version, assignment.version
    record.max_score, record.notes, record.outcomes = assignment.max_score, doubts.notes(run), {}
    for cell in assignment.tests:
        result = run.results[grade_id(cell)]
        outcome = DISARMED if doubts.disarmed(result) else result.reply.outcome
        record.outcomes[grade_id(cell)] = {"title": _title(cell), "points": points(cell), "outcome": outcome}
    to_mark = {
        question: _code_item(record, question, doubts.answer_cells(notebook, question), cause)
        for question, cause in doubts.doubts(run).items()
    }
    to_mark |= _written(out, record, notebook)
    for (
        question,
        item,
    ) in record.to_mark.items():  # the same file has the same answers, and so keeps its marks
        if question in to_mark and needs_a_person(item):
            to_mark[question]["key"] = item["key"]
            if not needs_a_person(to_mark[question]):
                to_mark[question] = item | {"points": to_mark[question]["points"]}
    record.to_mark = to_mark
    for question in record.reopened:
        _open_for_marking(record, question, doubts.answer_cells(notebook, question))


def reopen(out: Path, name: str, question: str) -> None:
    """`course reopen`: put a settled question before the marker, whose mark then replaces its points."""
    record = find_record(out, load_records(out), name)
    questions = [*dict.fromkeys([*map(question_of, record.outcomes or {}), *record.to_mark])]
    if question not in questions:
        raise InputError(
            f"{name} has no graded question {question}. It has: {', '.join(questions) or 'none'}."
        )
    record.reopened = [*{*record.reopened, question}]
    _open_for_marking(record, question, [])
    save_record(out, record)


def _open_for_marking(record: Record, question: str, cells: list[Cell]) -> None:
    if question in map(question_of, record.outcomes or {}):
        record.to_mark.setdefault(question, _code_item(record, question, cells, ""))
    if question in record.to_mark and not needs_a_person(record.to_mark[question]):
        key = fingerprint(record.owner, record.assignment, question, record.digest)
        record.to_mark[question] |= {"doubt": "you reopened it", "key": key}


def _code_item(record: Record, question: str, cells: list[Cell], doubt: str) -> dict[str, Any]:
    tests = [test for name, test in (record.outcomes or {}).items() if question_of(name) == question]
    return {
        "points": sum(test["points"] for test in tests),
        "key": fingerprint(record.owner, record.assignment, question, record.digest),
        "answer": "",
        "shown": "\n\n".join(as_code(cell.source) for cell in cells),
        "doubt": doubt,
    }


def _written(out: Path, record: Record, notebook: Notebook) -> dict[str, dict[str, Any]]:
    """An answer's key follows its text and pictures, so its mark passes to a later file with the same answer."""
    answers, elsewhere = written_answers(notebook)
    record.elsewhere, items = elsewhere.shown.strip(), {}
    for name, content in (
        picture for answer in [*answers.values(), elsewhere] for picture in answer.pictures.items()
    ):
        (out / "pictures").mkdir(exist_ok=True)
        write_whole(out / "pictures" / name, content)
    for cell in notebook.graded_as.written:
        name, answer = grade_id(cell), answers[grade_id(cell)]
        if record.papers and not (answer.text or answer.doubt):
            answer.doubt = (
                f"it is blank, but may be in the {' or '.join(record.papers)} file that came with it"
            )
        identity = [record.digest if answer.doubt else answer.text, *answer.pictures]
        key = fingerprint(record.owner, record.assignment, name, *identity)
        items[name] = {
            "points": points(cell),
            "key": key,
            "answer": answer.text,
            "shown": answer.shown,
            "doubt": answer.doubt,
        }
        if answer.text == cell.source.strip():
            record.notes.append(f"{name} is the model answer, word for word")
    return items


def _title(test: Any) -> str:
    """The docstring of a test's visible part."""
    found = re.search(r'"""(.+?)"""', test.source.partition("BEGIN HIDDEN")[0], re.DOTALL)
    return found[1] if found else ""
