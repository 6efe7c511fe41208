"""Course sites put the student's name and id into the name of each file or folder that they export."""

import re
import unicodedata
from dataclasses import dataclass

from dateutil import parser as date_parser

PATTERNS = {
    "Moodle": r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_.*",
    "Blackboard": r".+?_(?P<name>.+)_attempt_(?P<attempt>\d{4}(?:-\d\d){5}).*",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<date>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)*)(?: - .*)?",
}
# An ordinary file name can look like one of these, so the caller decides whether to believe them.
CANVAS_PATTERNS = [
    r"(?:LATE_)?(?P<name>anon_\w{5})_(?P<attempt>\d{3,})_.+",
    # A group's name may end in digits, as in team_3, so first look for an id of at least three digits.
    r"(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d{3,})_(?P<attempt>\d{3,})_.+",
    r"(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d+)_(?P<attempt>\d{3,})_.+",
    r"(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d+)_(?:text|link)\.html",
]


@dataclass(frozen=True, kw_only=True)
class Student:
    """What the path of a file says about who handed it in."""

    name: str
    id: str = ""  # the course site's number, which tells apart two students of the same name
    named_by: str  # the name of a course site, or "folder", "file", "lone file" or "nothing"
    attempt: int = 0  # larger for a later hand-in; 0 if the site does not say


def student_in(name: str) -> Student | None:
    """Return the student in a file or folder name from Moodle, Blackboard or Brightspace, or None."""
    for site, pattern in PATTERNS.items():
        if student := _match(site, pattern, name):
            return student
    return None


def canvas_student_in(name: str) -> Student | None:
    """Return the student in a file name from Canvas, or None. The attempt is Canvas's id for the file."""
    if not re.search(r"\.\w+$", name):  # Canvas makes no folders, so the name must have an extension
        return None
    for pattern in CANVAS_PATTERNS:
        if student := _match("Canvas", pattern, name):
            return student
    return None


def feedback_file_name(path: str, named_by: str) -> str | None:
    """Return the name that a feedback page needs in a zip, for the site to attach it to this file.

    Returns None if the file came from neither Moodle nor Canvas.
    """
    for part in path.split("/"):
        if moodle := re.fullmatch(r"(.+_\d+)_assignsubmission_[a-z]+(_?).*", part):
            # Moodle before 4.1 ends the folder's name with an underscore, and expects it back.
            return f"{moodle[1]}_assignsubmission_file{moodle[2]}/feedback.html"
        student = canvas_student_in(part) if named_by == "Canvas" else None
        if student and student.attempt and student.id:
            # Canvas takes the first two numbers between underscores as the ids, so the name may hold none.
            name = student.name.replace("_", "")
            name = f"group{name}" if name.isdigit() else name
            return f"{name}_{student.id}_{student.attempt}_feedback.html"
        if student and student.attempt:
            return f"{student.name}_{student.attempt}_feedback.html"
    return None


def _match(site: str, pattern: str, name: str) -> Student | None:
    match = re.fullmatch(pattern, unicodedata.normalize("NFC", name))
    if match is None:
        return None
    fields = match.groupdict("")
    if "date" in fields:
        attempt = _brightspace_attempt(fields["date"])
    else:
        attempt = int(re.sub(r"\D", "", fields.get("attempt", "")) or 0)
    return Student(name=fields["name"], id=fields.get("id", ""), named_by=site, attempt=attempt)


def _brightspace_attempt(text: str) -> int:
    """Turn a date such as "Oct 1, 2026 130 PM" or "1 October 2026 1330" into the number 202610011330.

    Returns 0 for a date such as 01-10-2026, which has two readings, and for a month that is not in English.
    """
    if not re.search(r"[A-Za-z]{3}|^\d{4}-", text):
        return 0
    # A folder's name cannot hold a colon, so Brightspace leaves it out of the time.
    with_colon = re.sub(r"(\d{1,2})[_.]?(\d\d)(\s*[AaPp]\.?[Mm]\.?)?$", r"\1:\2\3", text)
    try:
        return int(f"{date_parser.parse(with_colon):%Y%m%d%H%M}")
    except (ValueError, OverflowError):
        return 0
