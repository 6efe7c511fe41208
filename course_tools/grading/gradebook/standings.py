"""Which of a student's files counts for an assignment: the newest one with work in it, or the one chosen."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from ..sites.matching import people_for
from ..sites.roster import Person, Roster
from .records import Question, Record


@dataclass(frozen=True, kw_only=True, eq=False)
class Standing:
    """One student, or one group, in one assignment. It becomes a row of `grades.csv`."""

    student: str
    student_id: str
    assignment: str
    files: list[Record]  # newest first
    counted: Record
    concern: str  # why the instructor must confirm which file counts; "" if that is clear
    people: list[Person] | None  # the matching rows of the roster; None if there is no roster

    @cached_property
    def questions(self) -> list[Question]:
        """The counted file's questions, with the concerns that only the student's other files reveal."""
        if self.counted.why_no_score:
            return []
        concerns = [(question, self._concern_about(question)) for question in self.counted.questions]
        return [replace(question, concern=concern) if concern else question for question, concern in concerns]

    @cached_property
    def attachments(self) -> list[str]:
        """The documents that came with any of the student's files, newest first."""
        return list(dict.fromkeys(name for record in self.files for name in record.attachments))

    def answer_in_other_file(self, question: Question) -> Question | None:
        """If this question is blank, return the newest answer to it in the student's other files."""
        if not question.is_blank:
            return None
        answers = [
            other for record in self.files for other in record.questions if other.name == question.name
        ]
        return next((answer for answer in answers if not answer.is_blank), None)

    def _concern_about(self, question: Question) -> str:
        if question.concern:
            return question.concern
        if self.answer_in_other_file(question) and self.counted.choice != "use":
            return "it is blank, but the student answered it in another file"
        if question.is_blank and not question.is_code and self.attachments:
            extensions = sorted({PurePath(f"file{name}").suffix for name in self.attachments})
            return f"it is blank, but may be in the {' or '.join(extensions)} file that came with it"
        return "you reopened it" if question.name in self.counted.reopened else ""


def standings_of(records: list[Record], rosters: dict[str, Roster]) -> list[Standing]:
    """Group the files by assignment and student. Files that a roster gives to one person belong together."""
    groups: dict[tuple[str, tuple[Person, ...], tuple[str, str] | None], list[Record]] = defaultdict(list)
    for record in records:
        for entry in _entries_for(record):
            roster = rosters.get(entry.assignment)
            people = tuple(people_for(entry.sender, roster)) if roster else ()
            groups[entry.assignment, people, None if people else entry.owner].append(entry)
    standings = [
        _standing(assignment, files, list(people) if assignment in rosters else None)
        for (assignment, people, _), files in groups.items()
    ]
    return sorted(
        standings, key=lambda one: (one.assignment, one.student.casefold(), one.student, one.student_id)
    )


def _entries_for(record: Record) -> list[Record]:
    """A misfiled notebook is a problem where it was handed in, and keeps any grade that it has elsewhere."""
    if record.is_extra or record.choice == "drop":
        return []
    if not record.misfiled_as:
        return [record]
    problem = f"wrong assignment: it holds {record.assignment}, not {record.misfiled_as}"
    misfiled = replace(
        record, assignment=record.misfiled_as, problem=problem, max_score=None, choice="", result=None
    )
    return [misfiled] if record.result is None else [misfiled, record]


def _standing(assignment: str, files: list[Record], people: list[Person] | None) -> Standing:
    site_gives_order = all(record.attempt for record in files)
    newest_first = sorted(
        files,
        key=lambda record: (record.attempt if site_gives_order else 0, record.modified, record.last_run),
        reverse=True,
    )
    counted = min(newest_first, key=_rank)
    named = next((record for record in files if record.student_id), counted)
    is_group = len(people or []) > 1
    return Standing(
        student=named.student,
        student_id=named.student_id,
        assignment=assignment,
        files=newest_first,
        counted=counted,
        concern=_concern_about_files(counted, newest_first, site_gives_order, is_group),
        people=people,
    )


def _rank(record: Record) -> int:
    """The newest file of the lowest rank counts.

    An unreadable file comes before an untouched one, because it may be the student's real work.
    """
    if record.choice == "use":
        return 0
    if record.problem:
        return 2
    return 3 if record.is_untouched else 1


def _concern_about_files(counted: Record, files: list[Record], site_gives_order: bool, is_group: bool) -> str:
    rivals = [record for record in files if record.digest != counted.digest and not record.is_untouched]
    if counted.choice == "use":
        runs = [rival.first_run if site_gives_order else rival.last_run for rival in rivals]
        has_newer_file = any(run > counted.chosen_after_run for run in runs)
        return "another file has come since you chose one" if has_newer_file else ""
    if counted.named_by == "nothing":
        return "its path names no student"
    ids_on_this_site = {record.student_id for record in files if record.named_by == counted.named_by}
    if len(ids_on_this_site) > 1 and not is_group:
        return "files with different ids match the same person on the roster"
    for rival in rivals:
        is_newer = files.index(rival) < files.index(counted)
        if concern := _concern_about_rival(counted, rival, is_newer, site_gives_order):
            return concern
    if counted.result is None or counted.why_no_score:
        return ""
    if counted.questions and all(
        question.is_blank and not question.concern for question in counted.questions
    ):
        return "no question is answered, so this may be the wrong copy of the notebook"
    return counted.result.concern


def _concern_about_rival(counted: Record, rival: Record, is_newer: bool, site_gives_order: bool) -> str:
    came_together = _came_together(counted, rival, site_gives_order)
    if rival.problem and (came_together or is_newer):
        return f"another file, which may be the newer one, could not be graded ({rival.problem})"
    if came_together:
        return "different notebooks came together. If they are from two students, give each a folder of another name"
    if not site_gives_order and rival.later_date > max(counted.modified, counted.later_date):
        return "an earlier file has come again with a newer date, so the student may have gone back to it"
    if rival.first_run > counted.first_run and not (counted.is_dated or site_gives_order):
        return "another file has come, and the date of the one that was graded before is not known"
    if rival.named_by == counted.named_by == "lone file":
        return "two files of this name each came alone, and may not be from the same student"
    return ""


def _came_together(first: Record, second: Record, site_gives_order: bool) -> bool:
    """Return True if two files may be parts of one hand-in, so that neither replaces the other."""
    in_same_download = first.first_run == second.first_run
    if first.named_by == second.named_by == "Canvas":
        # Canvas numbers each file, not each hand-in, and a download has only a student's last hand-in.
        # Format 1 did not note which download a file came in.
        is_known = first.first_run > 0
        return is_known and in_same_download and ("LATE_" in first.file) == ("LATE_" in second.file)
    return first.attempt == second.attempt if site_gives_order else in_same_download
