"""Give each file of a download a record, which says what it holds, whose it is, and when it came."""

import hashlib
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...assignments import Assignment
from ..gradebook.folder import GradingFolder
from ..gradebook.records import Record
from ..sites.matching import people_for
from ..sites.roster import Roster
from ..submission import UngradableError, read_submission
from .files import MAX_FILE_BYTES, File, list_files
from .layout import Layout

DOCUMENT_TYPES = {".pdf", ".doc", ".docx", ".odt", ".png", ".jpg", ".jpeg", ".heic"}  # may hold an answer
# What a record keeps when its file is seen again in a later download.
LASTING_FIELDS = [
    "first_run",
    "later_date",
    "later_run",
    "choice",
    "chosen_after_run",
    "reopened",
    "stored_as",
]


class Intake:
    """One download. Only `store` writes anything, so every question to the instructor comes before that.

    `course` has the versions of each assignment, and `expected` is the assignment that the instructor named.
    """

    def __init__(self, source: Path, course: dict[str, list[Assignment]], expected: str | None) -> None:
        self.course, self.expected = course, expected
        self._unrelated: set[File] = set()  # files that are clearly not an assignment, such as a lecture
        self._documents_of: dict[File, list[File]] = {}
        self.records = {file: self._inspect(file) for file in list_files(source)}
        notebooks = {file: record for file, record in self.records.items() if file.is_notebook}
        self.layout = Layout(
            files=list(self.records),
            assignment_of={file: record.assignment for file, record in notebooks.items()},
            digest_of_work={file: record.digest for file, record in notebooks.items() if _has_work(record)},
            assignment_names=list(course),
        )
        worked_on = [record.assignment for record in notebooks.values() if _has_work(record)]
        recognised = [record.assignment for record in notebooks.values() if record.assignment]
        self.assignments = Counter(worked_on or recognised)  # how many notebooks of each assignment there are

    def name_students(self, stored: list[Record], level: int | None, roster: Roster | None) -> str:
        """Decide whose each file is, and return a sentence that lets the instructor check the decision.

        The level of the path comes from the argument, the roster, an earlier run, or the paths themselves.
        """
        if level is None and roster is not None:
            level = self.layout.level_known_to_roster(lambda student: bool(people_for(student, roster)))
        if level is None:
            keys = {record.key for record in self.records.values()}
            level = max((record.student_level for record in stored if record.key in keys), default=0)
        files_of: dict[tuple[str, str], list[File]] = defaultdict(list)
        for file, student in self.layout.students_at(level or self.layout.level_from_paths()).items():
            record = self.records[file]
            record.student, record.student_id, record.named_by = student.name, student.id, student.named_by
            record.attempt, record.student_level = student.attempt, level
            if student.named_by == "nothing":  # two such files need not be from the same student
                record.student_id = record.key
            files_of[student.name, student.id].append(file)
        for files in files_of.values():
            self._assign_to_assignments(files)
        kept = [file for files in files_of.values() for file in self._without_documents(files)]
        self.records = {file: self.records[file] for file in kept}
        return self._describe()

    def store(self, folder: GradingFolder) -> None:
        """Save the records and copies of the files. A file that was seen before keeps its date and its marks."""
        stored = folder.records()
        this_run = max((record.last_run for record in stored), default=0) + 1
        for file, record in self.records.items():
            record.first_run = this_run
            record.attachments = self._store_documents(folder, file)
            same_file = [old for old in stored if old.key == record.key]
            same_file.sort(key=lambda old: old.result is None)
            same_work = [old for old in stored if _is_same_work(old, record)]
            if same_file:
                record = _seen_again(same_file[0], record)
            elif same_work:  # the file has only been moved or renamed
                record = _seen_again(same_work[0], record)
                record.stored_as, record.choice = "", "drop" if record.choice == "drop" else ""
            if record.digest and not record.is_extra and not folder.copy_of(record).exists():
                folder.write(folder.copy_of(record), file.read(MAX_FILE_BYTES))
            folder.save_record(record)
            for old in same_file[1:]:  # format 1 had a second record of a file graded as another assignment
                folder.delete_record(old)

    def _inspect(self, file: File) -> Record:
        record = Record(file=file.path, modified=file.modified // 2 * 2)  # a zip's dates are in even seconds
        if file.is_archive:
            return replace(record, problem="the archive cannot be opened here, so unpack it or ask for a zip")
        if not file.is_notebook:
            self._unrelated.add(file)
            return replace(record, problem="no .ipynb file was handed in")
        try:
            content = file.read(MAX_FILE_BYTES)
            record.digest = hashlib.sha256(content).hexdigest()
            submission = read_submission(content, self.course)
        except UngradableError as error:
            return replace(record, problem=str(error))
        if submission is None:
            self._unrelated.add(file)
            return replace(record, problem="it is none of the course's assignments (a lecture, perhaps)")
        return replace(record, assignment=submission.handed_out.name, is_untouched=not submission.own_cells)

    def _assign_to_assignments(self, files: list[File]) -> None:
        """Decide which assignment each of one student's files is for, and which files only came along."""
        records = [self.records[file] for file in files]
        has_work = any(map(_has_work, records))
        has_expected = any(record.assignment == self.expected for record in records)
        most_common = self.expected or max(self.assignments, key=self.assignments.__getitem__, default="")
        for file, record in zip(files, records, strict=True):
            in_file_name = next((name for name in self.course if name in file.parts[-1]), "")
            handed_in_for = self.expected or in_file_name
            if record.problem:
                is_among_lectures = "lectures" in file.parts[:-1] and len(files) > 1
                record.is_extra = (file in self._unrelated and has_work) or is_among_lectures
                may_be_another = has_expected or not self.expected
                record.assignment = in_file_name if in_file_name and may_be_another else most_common
                record.max_score = self.course[record.assignment][0].max_score if record.assignment else None
            elif handed_in_for not in ("", record.assignment):
                record.is_extra = has_expected
                record.misfiled_as = "" if has_expected else handed_in_for

    def _without_documents(self, files: list[File]) -> list[File]:
        """Attach one student's other files to their notebooks, and return the files that get a record."""
        others = [file for file in files if not (file.is_notebook or file.is_archive)]
        documents = [file for file in others if _extension(file) in DOCUMENT_TYPES]
        self._documents_of |= dict.fromkeys(files, documents)
        kept = [file for file in files if file not in others]
        has_work = any(_has_work(self.records[file]) for file in files)
        return kept if has_work else kept + others[-1:]  # a student who sent only a PDF still needs a row

    def _store_documents(self, folder: GradingFolder, file: File) -> list[str]:
        """Copy the documents under names that do not reveal the student, and return those names."""
        names = []
        for document in self._documents_of[file]:
            name = _extension(document)  # if the document is too large to keep, only its kind is noted
            with suppress(UngradableError):
                content = document.read(MAX_FILE_BYTES)
                name = hashlib.sha256(content).hexdigest()[:16] + name
                if not (folder.attachments / name).exists():
                    folder.write(folder.attachments / name, content)
            names.append(name)
        return names

    def _describe(self) -> str:
        n_students = len({record.owner for record in self.records.values()})
        sentence = f"Found files from {n_students} {'student' if n_students == 1 else 'students'}."
        example = next(filter(_has_work, self.records.values()), None)
        return f"{sentence} For example, {example.file} is from {example.student}." if example else sentence


def _extension(file: File) -> str:
    return Path(file.parts[-1]).suffix.lower()


def _has_work(record: Record) -> bool:
    return not record.problem and not record.is_untouched


def _is_same_work(old: Record, new: Record) -> bool:
    """A new attempt on the course site is a new hand-in, even if the file is the same."""
    return bool(new.digest) and (old.digest, old.owner, old.attempt) == (new.digest, new.owner, new.attempt)


def _seen_again(old: Record, new: Record) -> Record:
    record = replace(new, **{name: getattr(old, name) for name in LASTING_FIELDS})
    record.modified = old.modified if old.is_dated else new.modified
    if new.modified > max(record.modified, record.later_date):
        record.later_date, record.later_run = new.modified, new.first_run
    # A name such as ".pdf" stands for a document that was not kept, and a real copy takes its place.
    placeholders = {Path(name).suffix for name in new.attachments}
    old_names = [name for name in old.attachments if name not in placeholders]
    record.attachments = [name for name in new.attachments if name not in old.attachments] + old_names
    if old.result is not None and not new.problem:  # work that was graded keeps its grade
        record.result, record.max_score = old.result, old.max_score
        record.is_extra = new.is_extra and new.is_untouched
    return record
