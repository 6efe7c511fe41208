"""Decide who handed in each file. Either a course site says so in the name, or one level of the path does.

Levels are counted from 1. In `monday/student/work.ipynb`, the student is at level 2.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from course_utils._input import InputError

from ..sites.file_names import Student, canvas_student_in, student_in
from .files import File

COURSE_FOLDERS = {"exercises", "lectures"}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The files of a download, with what their contents say about them."""

    files: list[File]
    assignment_of: dict[File, str]  # for each notebook; "" if it is none of the assignments
    digest_of_work: dict[File, str]  # for each notebook that the student has changed
    assignment_names: Collection[str]

    def students_at(self, level: int) -> dict[File, Student]:
        """Return each file's student, if this level names them. Other documents above it belong to nobody."""
        canvas_students = map(canvas_student_in, {_part_at(file, level) for file in self.files})
        file_ids = [student.attempt for student in canvas_students if student and student.attempt]
        is_canvas = len(file_ids) == len(set(file_ids))  # Canvas never gives two files the same id
        students = {}
        for file in self.files:
            student = next(filter(None, map(student_in, file.parts)), None)
            is_above_level = len(file.parts) < level or file.parts[level - 1 :] == ("index.html",)
            if student is None and is_above_level and not file.is_notebook:
                continue
            if student is None and is_canvas:
                student = canvas_student_in(_part_at(file, level))
            students[file] = student or self._student_from_path(file, level)
        return students

    def level_known_to_roster(self, is_on_roster: Callable[[Student], bool]) -> int | None:
        """Return the level at which the roster knows the most students, or None if it knows nobody."""
        n_known = {}
        for level in range(1, max(len(file.parts) for file in self.files) + 1):
            students = self.students_at(level)
            n_known[level] = sum(is_on_roster(students[file]) for file in self.assignment_of)
        best = max(n_known, key=n_known.__getitem__)
        return best if n_known[best] else None

    def level_from_paths(self) -> int:
        """Return the first level below any folders that hold the whole download.

        Raises an InputError if another level could name the students just as well.
        """
        named_by_site = [[bool(student_in(part)) for part in file.parts] for file in self.assignment_of]
        if named_by_site and all(map(any, named_by_site)):
            return named_by_site[0].index(True) + 1
        level = self._level_below_outer_folders(1)
        students = self.students_at(level)
        unnumbered = {file: students[file] for file in self.assignment_of if not students[file].id}
        self._check_for_deeper_folders(unnumbered, level)
        self._check_for_shared_folders(students)
        return level

    def _level_below_outer_folders(self, level: int) -> int:
        notebooks = list(self.assignment_of)
        tops = {_part_at(file, level) for file in notebooks}
        if len(tops) != 1 or any(len(file.parts) <= level for file in notebooks):
            return level
        top = tops.pop()
        if student_in(top) or (canvas_student_in(top) and _is_zip(top)):
            return level
        holds_site_files = all(
            student_in(file.parts[level]) or canvas_student_in(file.parts[level]) for file in notebooks
        )
        if holds_site_files or not self._may_be_a_name(top):
            return self._level_below_outer_folders(level + 1)
        folders = {self._folder_below(file, level) for file in notebooks}
        if "" not in folders:
            deeper = self._level_below_outer_folders(level + 1)
            hand_ins = {(_part_at(file, deeper), self.assignment_of[file]) for file in notebooks}
            assignments = [assignment for _, assignment in hand_ins]
            if len(assignments) > len(set(assignments)):  # several folders hold the same assignment
                return deeper
        return level

    def _check_for_deeper_folders(self, students: dict[File, Student], level: int) -> None:
        """In `monday/a/work.ipynb`, the first folder may be a section of the class, and the second a student."""
        folders_of: dict[Student, dict[str, File]] = defaultdict(dict)
        for file, student in students.items():
            if folder := self._folder_below(file, level):
                folders_of[student][folder] = file
        names = [name for folders in folders_of.values() for name in folders]
        all_have_folders = len(folders_of) == len(set(students.values()))
        for folders in folders_of.values():
            # One folder each, with names that all differ, may be a small download with one student per section.
            names_differ = len(names) == len(set(names)) and not all(map(_is_zip, names))
            if len(folders) > 1 or (all_have_folders and names_differ):
                folder, file = next(iter(folders.items()))
                raise _question(f"In {file.path}, is the student {_part_at(file, level)} or {folder}?", file)

    def _check_for_shared_folders(self, students: dict[File, Student]) -> None:
        """If most folders hold several different notebooks, then the files may name the students."""
        work_of: dict[tuple[Student, str], dict[str, File]] = defaultdict(dict)
        for file, digest in self.digest_of_work.items():
            work_of[students[file], self.assignment_of[file]][digest] = file
        shared = [list(work.values()) for (who, _), work in work_of.items() if len(work) > 1 and not who.id]
        if 2 * len(shared) > len(work_of):
            first, second = shared[0][:2]
            raise _question(f"Are {first.path} and {second.path} from one student or from two?", first)

    def _folder_below(self, file: File, level: int) -> str:
        """Return the first folder below this level that could be a student's name, or ""."""
        return next(filter(self._may_be_a_name, file.parts[level:-1]), "")

    def _may_be_a_name(self, part: str) -> bool:
        return part.removesuffix(".zip") not in {*COURSE_FOLDERS, *self.assignment_names}

    def _student_from_path(self, file: File, level: int) -> Student:
        part = unicodedata.normalize("NFC", _part_at(file, level))
        if len(file.parts) > level and not _is_zip(part):
            return Student(name=part, named_by="folder" if self._may_be_a_name(part) else "nothing")
        stem = re.sub(r"(?i)(\.ipynb.*|\.\w+)$", "", part)
        name = re.sub("|".join(map(re.escape, self.assignment_names)), "", stem).strip(" _-")
        without_copy_number = re.sub(r"\(\d+\)|(?i:copy)\d*|\(new \d+\)", "", name)
        if not re.search(r"\w", without_copy_number):
            return Student(name=stem, named_by="nothing")
        return Student(name=name, named_by="file" if len(self.assignment_of) > 1 else "lone file")


def _part_at(file: File, level: int) -> str:
    """Return the part of the path at this level, or the file's own name if the path is shorter."""
    return file.parts[:level][-1]


def _is_zip(part: str) -> bool:
    return part.lower().endswith(".zip")


def _question(text: str, example: File) -> InputError:
    levels = ", ".join(f"{level} for {part}" for level, part in enumerate(example.parts, start=1))
    return InputError(
        f"{text} Nothing was graded. Say which part of the path names the student, with "
        f"--student-level ({levels}), or give a --roster."
    )
