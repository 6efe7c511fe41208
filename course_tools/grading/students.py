"""Whose is a file? A course site states it in the name. Otherwise one level of the path names the student."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

from course_utils._input import InputError

from .files import File

SITES = {
    "Moodle": r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_.*",
    "Blackboard": r".+?_(?P<name>.+)_attempt_(?P<attempt>\d{4}(?:-\d\d){5}).*",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+) - (?P<date>\w+ \d+, \d{4} \d+ [AP]M).*",
}
CANVAS = [  # ordinary names can look like these, so they are believed only at the students' level
    r"(?:LATE_)?(?P<name>anon_\w{5})_(?P<attempt>\d{3,})_.+",
    r"(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d{3,})_(?P<attempt>\d{3,})_.+",  # a group's name may end in digits
    r"(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d+)_(?P<attempt>\d{3,})_.+",
    r"(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d+)_(?:text|link)\.html",
]
COURSE_FOLDERS = {"exercises", "lectures"}


@dataclass(frozen=True, kw_only=True)
class Student:
    """What a file's path says about who handed it in."""

    name: str
    id: str = ""  # the site's; it tells namesakes apart
    named_by: str  # a site, "folder", "file", "lone file" or "nothing"
    attempt: int = 0  # the site's own order of hand-ins


@dataclass(frozen=True, kw_only=True)
class Download:
    """The files, with what their contents say. `holds` has each notebook's assignment, or ""."""

    files: list[File]
    holds: dict[File, str]
    work: dict[File, str]  # the digest of each notebook that is not blank
    assignment_names: Collection[str]

    def students(self, level: int) -> dict[File, Student]:
        """Take the part of each path at this level, from 1. Papers above that level are nobody's."""
        canvas_files = [_from_canvas(part) for part in {_part(file, level) for file in self.files}]
        numbers = [student.attempt for student in canvas_files if student and student.attempt]
        is_canvas = len(numbers) == len(set(numbers))  # Canvas numbers each file once
        found = {}
        for file in self.files:
            stated = next(filter(None, map(_from_site, file.parts)), None)
            is_papers = len(file.parts) < level or file.parts[level - 1 :] == ("index.html",)
            if stated or file.is_notebook or not is_papers:
                canvas = _from_canvas(_part(file, level)) if is_canvas else None
                found[file] = stated or canvas or self._from_path(file, level)
        return found

    def level_matching(self, is_listed: Callable[[Student], bool]) -> int | None:
        """The level at which a roster knows the most notebooks' students, if it knows any."""
        levels = range(1, max(len(file.parts) for file in self.files) + 1)
        known = [
            sum(is_listed(who) for file, who in self.students(n).items() if file in self.holds)
            for n in levels
        ]
        return levels[known.index(max(known))] if max(known) else None

    def level(self) -> int:
        """The first, below any folders that only wrap the download. It asks if the evidence is not plain."""
        stated = [[bool(_from_site(part)) for part in file.parts] for file in self.holds]
        if stated and all(map(any, stated)):
            return stated[0].index(True) + 1
        level = self._below_wrappers(1)
        students = self.students(level)
        files_of: dict[tuple[Student, str], dict[str, File]] = defaultdict(dict)
        for file, digest in self.work.items():
            files_of[students[file], self.holds[file]][digest] = file
        several = [[*files.values()] for (who, _), files in files_of.items() if len(files) > 1 and not who.id]
        if 2 * len(several) > len(files_of):
            first, second = several[0][:2]
            raise _question(f"Are {first.path} and {second.path} by one student or by two?", first)
        return level

    def _below_wrappers(self, level: int) -> int:
        notebooks = [*self.holds]
        tops = {_part(file, level) for file in notebooks}
        if len(tops) != 1 or any(len(file.parts) <= level for file in notebooks):
            return level
        top, inside = tops.pop(), {file.parts[level] for file in notebooks}
        if _from_site(top) or _from_canvas(top) and top.lower().endswith(".zip"):
            return level
        if not self._may_be_a_name(top) or all(_from_site(part) or _from_canvas(part) for part in inside):
            return self._below_wrappers(level + 1)
        nested = [
            file
            for file in notebooks
            if len(file.parts) > level + 1 and self._may_be_a_name(file.parts[level])
        ]
        folders = {file.parts[level] for file in nested}
        if not folders or (len(folders) == 1 and min(folders).lower().endswith(".zip")):
            return level
        if len(nested) == len(notebooks):
            deeper = self._below_wrappers(level + 1)
            held = Counter(
                held for _, held in {(_part(file, deeper), self.holds[file]) for file in notebooks}
            )
            if max(held.values()) > 1:  # several folders with one assignment: those are the students
                return deeper
        raise _question(f"Is the student {top} or {nested[0].parts[level]}?", nested[0])

    def _may_be_a_name(self, part: str) -> bool:
        return part.removesuffix(".zip") not in {*COURSE_FOLDERS, *self.assignment_names}

    def _from_path(self, file: File, level: int) -> Student:
        part = unicodedata.normalize("NFC", _part(file, level))
        is_folder = len(file.parts) > level and not part.lower().endswith(".zip")
        if is_folder:
            return Student(name=part, named_by="folder" if self._may_be_a_name(part) else "nothing")
        stem = re.sub(r"(?i)(\.ipynb.*|\.\w+)$", "", part)
        name = re.sub("|".join(map(re.escape, self.assignment_names)), "", stem).strip(" _-")
        if not re.search(r"\w", re.sub(r"\(\d+\)|(?i:copy)\d*", "", name)):
            return Student(name=stem, named_by="nothing")
        return Student(name=name, named_by="file" if len(self.holds) > 1 else "lone file")


def attempt_in(path: str, student_id: str) -> int:
    """Canvas's number for this file, if the path has that form and this student's id."""
    found = _from_canvas(path.rpartition("/")[2])
    return found.attempt if found and found.id == student_id else 0


def _part(file: File, level: int) -> str:
    return file.parts[:level][-1]


def _from_site(part: str) -> Student | None:
    return next(filter(None, (_read_name(site, form, part) for site, form in SITES.items())), None)


def _from_canvas(part: str) -> Student | None:
    has_ending = re.search(r"\.\w+$", part)  # Canvas makes no folders
    return next(filter(None, (_read_name("Canvas", form, part) for form in CANVAS if has_ending)), None)


def _read_name(site: str, form: str, part: str) -> Student | None:
    if not (found := re.fullmatch(form, unicodedata.normalize("NFC", part))):
        return None
    fields = found.groupdict("")
    attempt = re.sub(r"\D", "", fields.get("attempt", ""))
    if "date" in fields:
        attempt = _brightspace_time(fields["date"])
    return Student(name=fields["name"], id=fields.get("id", ""), named_by=site, attempt=int(attempt or 0))


def _brightspace_time(text: str) -> str:
    try:
        moment = datetime.strptime(f"{text[:-5]}:{text[-5:]}", "%b %d, %Y %I:%M %p")
        return f"{moment:%Y%m%d%H%M}"
    except ValueError:  # in another language: then the files' dates decide
        return ""


def _question(asked: str, example: File) -> InputError:
    levels = ", ".join(f"{level} for {part}" for level, part in enumerate(example.parts, start=1))
    return InputError(
        f"{asked} Nothing was graded. Say which part of the path names the student, with "
        f"--student-level ({levels}), or give a --roster."
    )
