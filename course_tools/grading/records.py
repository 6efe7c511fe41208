"""What is known of each submission, in a small file of its own, so that an interruption loses nothing."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from course_utils.tables.export import write_whole

from ..publishing.assignments import Assignment, grade_id, points

FORMAT = 1


def fingerprint(*parts: object) -> str:
    """A short name that a spreadsheet cannot mistake for a number or a date."""
    return "k" + hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


@dataclass
class Record:
    """One submitted file. It holds all that the reports need, so the file itself may move away."""

    student: str
    student_id: str
    file: str
    assignment: str
    digest: str = ""
    graded_with: str = ""
    max_score: float | None = None
    problem: str = ""  # why it could not be graded
    outcomes: dict[str, dict[str, Any]] | None = None  # by test: title, points, outcome
    written: dict[str, dict[str, Any]] = field(default_factory=dict)  # by question: points, answer
    notes: list[str] = field(default_factory=list)
    format: int = FORMAT

    @property
    def owner(self) -> tuple[str, str]:
        """Tells namesakes apart."""
        return self.student, self.student_id

    @property
    def key(self) -> str:
        """Names its file."""
        return fingerprint(self.owner, self.assignment, self.file, self.digest)

    def completed(
        self, assignment: Assignment, outcomes: dict[str, str], answers: dict[str, str], notes: list[str]
    ) -> "Record":
        """With the results. A written answer that was not found is None, and a blank one is ""."""
        tests = {
            grade_id(cell): {
                "title": _title(cell),
                "points": points(cell),
                "outcome": outcomes[grade_id(cell)],
            }
            for cell in assignment.tests
        }
        written = {
            grade_id(cell): {"points": points(cell), "answer": answers.get(grade_id(cell))}
            for cell in assignment.written
        }
        return replace(self, outcomes=tests, written=written, notes=notes)


def save_record(out: Path, record: Record) -> None:
    """Store it."""
    write_whole(_path(out, record), json.dumps(asdict(record), indent=1).encode())


def load_record(out: Path, like: Record) -> Record | None:
    """What was stored for the same file of the same student, if anything."""
    return Record(**json.loads(_path(out, like).read_bytes())) if _path(out, like).exists() else None


def load_records(out: Path) -> list[Record]:
    """Every record, from this run and earlier ones."""
    records = [Record(**json.loads(path.read_bytes())) for path in (out / "records").glob("*.json")]
    return sorted(
        records, key=lambda record: (record.assignment, record.student.casefold(), record.owner, record.file)
    )


def forget_superseded(out: Path, planned: list[Record]) -> None:
    """A student's new file for an assignment replaces the earlier one, unless it could not be graded."""
    stored, keys = load_records(out), {record.key for record in planned}
    current = [record for record in stored if record.key in keys]
    for old in stored:
        newer = [new for new in current if new.owner == old.owner and old.assignment in ("", new.assignment)]
        if old.key not in keys and any(old.problem or not new.problem for new in newer):
            _path(out, old).unlink()


def _path(out: Path, record: Record) -> Path:
    return out / "records" / f"{record.key}.json"


def _title(test: Any) -> str:
    """The docstring of a test's visible part."""
    found = re.search(r'"""(.+?)"""', test.source.partition("BEGIN HIDDEN")[0], re.DOTALL)
    return found[1] if found else ""
