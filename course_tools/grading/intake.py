"""Give each file of a download a record: what it holds, whose it is, and when it came."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from course_utils.tables.export import write_whole

from ..assignments import Assignment
from .files import LARGEST_NOTEBOOK, File, UngradableError, list_files
from .notebook import read_notebook
from .records import Record, load_records, save_record
from .roster import Roster
from .students import Download

NO_NOTEBOOK = "no .ipynb file was handed in"
NO_ASSIGNMENT = "it is none of the course's assignments (a lecture, perhaps)"
CLOSED_ARCHIVE = "the archive cannot be opened here: unpack it, or ask for a plain zip"
DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".png", ".jpg", ".jpeg", ".heic"}  # may hold a written answer
# The fields of a record that seeing its file again does not change.
HISTORY = ["seen", "choice", "chosen_after", "reopened", "stored_as"]
RESULTS = ["graded_with", "handed_out", "graded_as", "max_score", "outcomes", "to_mark", "elsewhere", "notes"]


class Intake:
    """Looking changes nothing, so that every question is asked before anything is stored."""

    def __init__(self, source: Path, course: dict[str, list[Assignment]], expected: str | None) -> None:
        self.course, self.expected = course, expected
        self.records = {file: self._look_at(file) for file in list_files(source)}
        notebooks = {file: record for file, record in self.records.items() if file.is_notebook}
        self.download = Download(
            files=[*self.records],
            holds={file: record.assignment for file, record in notebooks.items()},
            work={file: record.digest for file, record in notebooks.items() if _has_work(record)},
            assignment_names=[*course],
        )
        self.assignments = Counter(self.download.holds[file] for file in self.download.work) or Counter(
            filter(None, self.download.holds.values())
        )

    def _look_at(self, file: File) -> Record:
        record = Record(file=file.path, modified=file.modified // 2 * 2)  # a zip's dates are in even seconds
        if not file.is_notebook:
            return replace(record, problem=CLOSED_ARCHIVE if file.is_archive else NO_NOTEBOOK)
        try:
            content = file.read(LARGEST_NOTEBOOK)
            record.digest = hashlib.sha256(content).hexdigest()
            notebook = read_notebook(content, self.course)
        except UngradableError as error:
            return replace(record, problem=str(error))
        if notebook is None:
            return replace(record, problem=NO_ASSIGNMENT)
        return replace(record, assignment=notebook.handed_out.name, is_blank=not notebook.own)

    def name_students(self, out: Path, level: int | None, roster: Roster | None) -> str:
        """Take the level from the argument, the roster, an earlier answer or the layout. Says how it read them."""
        keys = {record.key for record in self.records.values()}
        earlier = [record.level for record in load_records(out) if record.level and record.key in keys]
        listed = roster and self.download.level_matching(
            lambda who: bool(roster.find(who.name, who.id, who.named_by))
        )
        stated = level or listed or max(earlier, default=0)
        students = self.download.students(stated or self.download.level())
        by_student: dict[tuple[str, str], list[File]] = defaultdict(list)
        for file, who in students.items():
            record = self.records[file]
            record.student, record.student_id, record.named_by = who.name, who.id, who.named_by
            record.attempt, record.level = who.attempt, stated
            if who.named_by == "nothing":  # two such files need not be one student's
                record.student_id = record.key
            by_student[who.name, who.id].append(file)
        self.records = {
            file: self.records[file] for files in by_student.values() for file in self._file_away(files)
        }
        owners = {record.owner for record in self.records.values()}
        example = next((record for record in self.records.values() if _has_work(record)), None)
        such_as = f"; for instance, {example.file} is by {example.student}" if example else ""
        return f"Files from {len(owners)} student{'s' * (len(owners) != 1)}{such_as}."

    def _file_away(self, files: list[File]) -> list[File]:
        """Decide which assignment each of one student's files is for, and which only came along."""
        records = [self.records[file] for file in files]
        has_work = any(map(_has_work, records))
        has_expected = any(record.assignment == self.expected for record in records)
        usual = self.expected or max(self.assignments, key=self.assignments.__getitem__, default="")
        for file, record in zip(files, records, strict=True):
            named = next((name for name in self.course if name in file.parts[-1]), "")
            if record.problem:
                is_other = record.problem in (NO_NOTEBOOK, NO_ASSIGNMENT)
                record.is_extra = (is_other and has_work) or (
                    "lectures" in file.parts[:-1] and len(files) > 1
                )
                record.assignment = (named if has_expected or not self.expected else "") or usual
                record.max_score = self.course[record.assignment][0].max_score if record.assignment else None
            elif (wanted := self.expected or named) not in ("", record.assignment):
                record.is_extra = has_expected
                record.misfiled_as = "" if has_expected else wanted
        papers = [file for file in files if self.records[file].problem == NO_NOTEBOOK]
        endings = {Path(file.parts[-1]).suffix.lower() for file in papers} & DOCUMENTS
        for record in records:
            record.papers = sorted(endings)
        return [file for file in files if file not in papers] + ([] if has_work else papers[-1:])

    def store(self, out: Path) -> None:
        """A file that was seen before keeps its date, its marks and the instructor's choice."""
        stored = load_records(out)
        this_run = max((record.seen for record in stored), default=0) + 1
        for folder in "records", "notebooks":
            (out / folder).mkdir(parents=True, exist_ok=True)
        for file, record in self.records.items():
            same = [old for old in stored if old.key == record.key]
            same.sort(key=lambda old: old.outcomes is None)
            moved = [old for old in stored if _is_same_work(old, record)]
            record.seen = this_run
            if same:
                record = _seen_again(same[0], record)
            elif moved:
                record = _seen_again(moved[0], record)
                record.stored_as, record.choice = "", "drop" if record.choice == "drop" else ""
            if record.digest and not record.is_extra and not record.copy_in(out).exists():
                write_whole(record.copy_in(out), file.read(LARGEST_NOTEBOOK))
            save_record(out, record)
            # Format 1 had a second record of a file that was graded as another assignment.
            for old in same[1:]:
                (out / "records" / old.stored_as).unlink(missing_ok=True)


def _has_work(record: Record) -> bool:
    return not record.problem and not record.is_blank


def _is_same_work(old: Record, new: Record) -> bool:
    """A site's new attempt is a new hand-in, even of the same bytes."""
    return bool(new.digest) and (old.digest, old.owner, old.attempt) == (new.digest, new.owner, new.attempt)


def _seen_again(old: Record, new: Record) -> Record:
    kept = HISTORY + (["modified"] if old.is_dated else [])
    if old.outcomes is not None and not new.problem:
        kept += RESULTS
        new = replace(new, is_extra=new.is_extra and new.is_blank)  # work that was graded keeps its grade
    return replace(new, **{name: getattr(old, name) for name in kept})
