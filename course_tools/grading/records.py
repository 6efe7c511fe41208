"""What is known of each file ever handed in, in a small file of its own, so that an interruption loses nothing."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course_utils._input import InputError
from course_utils.tables.export import write_whole

from .students import attempt_in

FORMAT = 2


def fingerprint(*parts: object) -> str:
    """A short name that a spreadsheet cannot mistake for a number or a date."""
    return "k" + hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


@dataclass(kw_only=True, eq=False)
class Record:
    """One submitted file. It holds all that the reports need, so the file itself may move away."""

    file: str  # its path in the download
    digest: str = ""
    student: str = ""
    student_id: str = ""
    named_by: str = ""  # as in `students.Student`
    level: int = 0  # of the path, if the instructor or a roster said which names the student
    assignment: str = ""
    misfiled_as: str = ""  # the assignment that it was handed in for, if it holds another
    is_blank: bool = False
    is_extra: bool = False  # it only came along with the notebook that was asked for
    papers: list[str] = field(default_factory=list)  # the endings of documents and scans that came with it

    attempt: int = 0  # the site's order of hand-ins
    modified: float = 0
    is_dated: bool = True  # else `modified` is only when it was graded
    seen: int = 0  # the number of the run that first saw it
    choice: str = ""  # the instructor's: "use" or "drop"
    chosen_after: int = 0  # the last run before that choice
    reopened: list[str] = field(default_factory=list)  # questions that the instructor wants to mark

    graded_with: str = ""
    handed_out: str = ""  # the version that the student had, and the one whose tests and rubric apply
    graded_as: str = ""
    max_score: float | None = None
    problem: str = ""  # why it could not be graded
    outcomes: dict[str, dict[str, Any]] | None = None  # by test: title, points, outcome
    to_mark: dict[str, dict[str, Any]] = field(
        default_factory=dict
    )  # by question: points, key, answer, shown, doubt
    elsewhere: str = ""  # the student's prose outside the answers
    notes: list[str] = field(default_factory=list)
    stored_as: str = ""
    format: int = FORMAT

    @property
    def owner(self) -> tuple[str, str]:
        """Tells namesakes apart."""
        return self.student, self.student_id

    @property
    def key(self) -> str:
        """The same file has the same key, whoever's it is taken to be."""
        return fingerprint(self.file, self.digest)

    def copy_in(self, out: Path) -> Path:
        """Where the notebook itself is kept."""
        return out / "notebooks" / f"{self.digest[:16]}.ipynb"


def save_record(out: Path, record: Record) -> None:
    """Store it."""
    record.stored_as = record.stored_as or f"{record.key}.json"
    write_whole(out / "records" / record.stored_as, json.dumps(asdict(record), indent=1).encode())


def load_records(out: Path) -> list[Record]:
    """Every record, from this run and earlier ones."""
    return sorted(
        map(_load, (out / "records").glob("k*.json")), key=lambda record: (record.seen, record.file)
    )


def find_record(out: Path, records: list[Record], name: str) -> Record:
    """By its key in `submissions.csv`, or by its path if only one file had that."""
    named = [record for record in records if name in (record.key, record.file)]
    if len({record.key for record in named}) != 1:
        found = "Several files had the path" if named else "No file has the key or path"
        raise InputError(f"{found} {name}. Give a key from the first column of {out / 'submissions.csv'}.")
    return min(named, key=lambda record: record.outcomes is None)


def _load(path: Path) -> Record:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise InputError(f"{path.parent} was written by a later release of the course. Upgrade this one.")
        return Record(**(_from_format_1(fields, path) if fields["format"] == 1 else fields))
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged. Restore it, or delete it and grade that file again.") from error


def _from_format_1(fields: dict[str, Any], path: Path) -> dict[str, Any]:
    """It did not date a file or keep a copy, and it worked out each mark's key afresh."""
    owner, to_mark = (fields["student"], fields["student_id"]), {}
    for question, written in fields.pop("written").items():
        answer = written["answer"]
        key = fingerprint(
            owner, fields["assignment"], question, fields["digest"] if answer is None else answer
        )
        doubt = "its cell was not found" if answer is None else ""
        to_mark[question] = written | {
            "key": key,
            "answer": answer or "",
            "shown": answer or "",
            "doubt": doubt,
        }
    outcomes = [test["outcome"] for test in (fields["outcomes"] or {}).values()]
    is_blank = set(outcomes) == {"NotImplementedError"} and not any(
        mark["answer"] for mark in to_mark.values()
    )
    dates = {"modified": path.stat().st_mtime, "is_dated": False}
    dates["attempt"] = attempt_in(fields["file"], fields["student_id"])
    return (
        fields | dates | {"to_mark": to_mark, "is_blank": is_blank, "stored_as": path.name, "format": FORMAT}
    )
