"""Find the people on a roster whom a submitted file belongs to. An id always beats a name."""

import re
import unicodedata
from functools import cache

from .file_names import Student
from .roster import Person, Roster


def people_for(student: Student, roster: Roster) -> list[Person]:
    """Return the one person who handed in the file, or all members of their group, or nobody."""
    # A record of format 1 does not say which site named the file.
    is_from_this_site = student.named_by == roster.site or (student.named_by == "" and student.id != "")
    if roster.site == "Canvas" and is_from_this_site:
        return _canvas_people(student, roster.people)
    if roster.site == "Moodle" and is_from_this_site:
        return _moodle_people(student, roster.people)
    for is_match in (_has_id, _has_login, _has_login_beside_name, _has_name):
        if matches := [person for person in roster.people if is_match(person, student)]:
            return matches if len(matches) == 1 else []
    return []


def same_name(first: str, second: str) -> bool:
    """Return True if two names agree apart from case, accents, punctuation and the order of their words."""
    return bool(spellings(first) & spellings(second))


def _canvas_people(student: Student, people: list[Person]) -> list[Person]:
    """Canvas names a group's file after the group, and gives it the id of just one member."""
    by_id = [person for person in people if person.site_id == student.id]
    members = _members_of(student.name, people)
    return members if by_id and by_id[0] in members else by_id


def _moodle_people(student: Student, people: list[Person]) -> list[Person]:
    """The number in the file's name may be a group's, so the name before it must agree with the row too."""
    for person in people:
        word_for_participant = re.sub(r"\d+$", "", person.logins[0])
        is_anonymous = same_name(student.name, word_for_participant)
        if person.site_id == student.id and (is_anonymous or _has_name(person, student)):
            return [person]
    return _members_of(student.name, people)


def _members_of(group: str, people: list[Person]) -> list[Person]:
    return [person for person in people if any(same_name(group, name) for name in person.groups)]


def _has_id(person: Person, student: Student) -> bool:
    # A Moodle participant number belongs to one assignment, and means nothing on another roster.
    return student.named_by != "Moodle" and student.id != "" and student.id in person.logins


def _has_login(person: Person, student: Student) -> bool:
    return any(same_name(student.name, login) for login in person.logins)


def _has_login_beside_name(person: Person, student: Student) -> bool:
    """Brightspace may put the login before the name. Blackboard puts it after the assignment's title."""
    if student.named_by == "Blackboard":
        return any(student.name.endswith(f"_{login}") for login in person.logins)
    first_word, _, rest = student.name.partition(" ")
    name_agrees = not person.full_name or same_name(rest, person.full_name)
    return student.named_by == "Brightspace" and first_word in person.logins and name_agrees


def _has_name(person: Person, student: Student) -> bool:
    return same_name(student.name, person.full_name)


@cache
def spellings(name: str) -> frozenset[str]:
    """Return the forms of a name that are compared. Two names agree if they share one."""
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    without_accents = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    words = re.findall(r"[^\W_]+", without_accents)
    return frozenset({"".join(words), " ".join(sorted(words))} - {""})
