"""Which of a student's files for an assignment counts: the newest with work in it, unless the instructor chose."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from course_utils._input import InputError

from .folder import load_rosters
from .records import Record, find_record, load_records, save_record
from .roster import Person, Roster

HOW_TO_CHOOSE = "see submissions.csv, and settle it with `course use` or `course drop`"


@dataclass(frozen=True, kw_only=True, eq=False)
class Standing:
    """One student in one assignment: a row of `grades.csv`."""

    student: str
    student_id: str
    assignment: str
    counted: Record
    files: list[Record]
    doubt: str  # why another file may be the one
    people: list[Person] | None  # on the roster: a group has several; None if there is no roster


def standings(records: list[Record], rosters: dict[str, Roster]) -> list[Standing]:
    """Files that a roster gives to one person are one student's, however they were named."""
    groups: dict[tuple[str, object], list[Record]] = defaultdict(list)
    listed: dict[tuple[str, object], list[Person] | None] = {}
    for record in chain.from_iterable(map(_entries, records)):
        roster = rosters.get(record.assignment)
        people = roster.find(record.student, record.student_id, record.named_by) if roster else None
        group: tuple[str, object] = record.assignment, tuple(people or ()) or record.owner
        groups[group].append(record)
        listed[group] = people
    found = []
    for group, files in groups.items():
        counted, doubt = _counted(files)
        who = next((record for record in files if record.student_id), counted)
        found.append(
            Standing(
                student=who.student,
                student_id=who.student_id,
                assignment=group[0],
                counted=counted,
                files=files,
                doubt=doubt,
                people=listed[group],
            )
        )
    return sorted(
        found, key=lambda row: (row.assignment, row.student.casefold(), row.student, row.student_id)
    )


def _entries(record: Record) -> list[Record]:
    """A misfiled notebook is a problem where it was handed in, and keeps any grade that it has elsewhere."""
    if record.is_extra or record.choice == "drop":
        return []
    if not record.misfiled_as:
        return [record]
    problem = f"wrong assignment: it holds {record.assignment}, not {record.misfiled_as}"
    misfiled = replace(record, assignment=record.misfiled_as, problem=problem, max_score=None, choice="")
    return [misfiled] if record.outcomes is None else [misfiled, record]


def _counted(files: list[Record]) -> tuple[Record, str]:
    by_attempt = all(record.attempt for record in files)
    newest_first = sorted(
        files, key=lambda record: (by_attempt * record.attempt, record.modified, record.seen), reverse=True
    )
    counted = min(newest_first, key=_precedence)
    rivals = [record for record in newest_first if record.digest != counted.digest]
    rivals = [record for record in rivals if record.problem or not record.is_blank]
    if counted.choice == "use":
        has_newer = any(record.seen > counted.chosen_after for record in rivals)
        return counted, "another file has come since you chose one" if has_newer else ""
    if counted.named_by == "nothing":
        return counted, "its path names no student"
    for rival in rivals:
        came_together = rival.seen == counted.seen and not by_attempt
        if rival.problem and (came_together or newest_first.index(rival) < newest_first.index(counted)):
            return counted, f"another file, which may be the newer, could not be graded ({rival.problem})"
        if not rival.problem and (came_together or (by_attempt and rival.attempt == counted.attempt)):
            return counted, "different notebooks came together, by one student or perhaps by several"
        if rival.seen > counted.seen and not (counted.is_dated or by_attempt):
            return counted, "another file has come, and the date of the one graded before is not known"
        if _has_code(rival) and counted.outcomes and not _has_code(counted):
            return counted, "the newest file has no code, but an earlier one has"
        if rival.named_by == counted.named_by == "lone file":
            return counted, "two files of this name each came alone, and may not be one student's"
    return counted, ""


def _precedence(record: Record) -> int:
    """Better no score than the zero of a blank notebook, if the real one may be one that we cannot read."""
    return 0 if record.choice == "use" else 2 if record.problem else 3 if record.is_blank else 1


def _has_code(record: Record) -> bool:
    return any(test["outcome"] != "NotImplementedError" for test in (record.outcomes or {}).values())


def choose(out: Path, name: str, choice: str) -> None:
    """`course use` and `course drop`."""
    records = load_records(out)
    named = find_record(out, records, name)
    if choice == "use" and (named.is_extra or named.misfiled_as):
        raise InputError(f"{name} is not what was asked for. Grade it with --assignment {named.assignment}.")
    rows = standings([replace(record, choice="") for record in records], load_rosters(out))
    groups = [{file.key for file in row.files} for row in rows]
    together = {key for keys in groups if named.key in keys for key in keys}
    for record in records:
        if record.key == named.key:
            record.choice, record.chosen_after = choice, max(record.seen for record in records)
            save_record(out, record)
        elif choice == record.choice == "use" and record.key in together:
            save_record(out, replace(record, choice=""))
