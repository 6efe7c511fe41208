"""Read the records that earlier releases stored. Release 0.1.0 wrote format 1, and release 0.2.0 format 2."""

from pathlib import Path
from typing import Any

from ...assignments import question_of
from ..sites.file_names import canvas_student_in
from .records import Check, Question, Record, Result, fingerprint

RENAMED_IN_FORMAT_3 = {
    "is_blank": "is_untouched",
    "level": "student_level",
    "seen": "first_run",
    "chosen_after": "chosen_after_run",
    "papers": "attachments",  # format 2 kept only their extensions, such as ".pdf"
}


def format_1_to_2(fields: dict[str, Any], path: Path) -> dict[str, Any]:
    """Format 1 did not store a file's date, a copy of the notebook, or the keys of the marks."""
    fields = dict(fields)
    owner = fields["student"], fields["student_id"]
    to_mark = {}
    for name, written in fields.pop("written").items():
        was_found = written["answer"] is not None
        answer = written["answer"] or ""
        to_mark[name] = written | {
            "key": fingerprint(owner, fields["assignment"], name, answer if was_found else fields["digest"]),
            "answer": answer,
            "shown": answer,
            "doubt": "" if was_found else "its cell was not found",
        }
    outcomes = {test["outcome"] for test in (fields["outcomes"] or {}).values()}
    has_written_answer = any(item["answer"] for item in to_mark.values())
    fields["to_mark"] = to_mark
    fields["is_blank"] = outcomes == {"NotImplementedError"} and not has_written_answer
    fields |= {"modified": path.stat().st_mtime, "is_dated": False}
    student = canvas_student_in(fields["file"].rpartition("/")[2])
    if student and student.id == fields["student_id"]:
        fields |= {"attempt": student.attempt, "named_by": "Canvas"}
    return fields


def record_from_format_2(fields: dict[str, Any]) -> Record:
    """Format 2 kept the tests and the answers to mark in two separate tables."""
    fields = {RENAMED_IN_FORMAT_3.get(name, name): value for name, value in fields.items()}
    result = None
    if fields["outcomes"] is not None:
        result = Result(
            settings=fields.get("graded_with", ""),
            handed_out=fields.get("handed_out", ""),
            graded_as=fields.get("graded_as", ""),
            questions=_code_questions(fields) + _written_questions(fields),
            other_text=fields.get("elsewhere", ""),
            # Copied answers are now listed for the instructor, and no longer on the student's page.
            notes=[note for note in fields.get("notes", []) if "is the model answer" not in note],
        )
    kept = {name: value for name, value in fields.items() if name in Record.__dataclass_fields__}
    return Record(**kept, result=result)


def _code_questions(fields: dict[str, Any]) -> list[Question]:
    checks_of: dict[str, list[Check]] = {}
    for name, test in fields["outcomes"].items():
        check = Check(name=name, title=test["title"], points=test["points"], outcome=test["outcome"])
        checks_of.setdefault(question_of(name), []).append(check)
    owner = fields["student"], fields["student_id"]
    questions = []
    for name, checks in checks_of.items():
        item = fields["to_mark"].get(name, {})
        questions.append(
            Question(
                name=name,
                max_points=sum(check.points for check in checks),
                mark_key=item.get("key") or fingerprint(owner, fields["assignment"], name, fields["digest"]),
                is_blank=not item and all(check.outcome == "NotImplementedError" for check in checks),
                markdown=item.get("shown", ""),
                checks=checks,
                concern=item.get("doubt", ""),
            )
        )
    return questions


def _written_questions(fields: dict[str, Any]) -> list[Question]:
    return [
        Question(
            name=name,
            max_points=item["points"],
            mark_key=item["key"],
            is_blank=not item["answer"],
            answer=item["answer"],
            markdown=item["shown"],
            concern=item["doubt"],
        )
        for name, item in fields["to_mark"].items()
        if not name.startswith("q")
    ]
