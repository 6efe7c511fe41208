"""Recognise the same student in different assignments. An id always beats a name."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ..gradebook.book import Gradebook
from ..gradebook.standings import Standing
from ..sites.matching import spellings
from ..sites.roster import Person, Roster

#: A way to recognise a student: its kind, such as "Canvas", "login" or "name", and its value.
Identifier = tuple[str, str]


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One person on an assignment's roster, or the sender of a file that no roster accounts for."""

    assignment: str
    name: str
    ids: list[Identifier]  # only those that stay the same all term
    standings: list[Standing]  # none if nothing was handed in; two if there is work alone and with a group

    @property
    def names(self) -> set[Identifier]:
        """The spellings of the name and the logins, since a folder may be named after either."""
        logins = [value for kind, value in self.ids if kind == "login"]
        return {("name", spelling) for text in [self.name, *logins] for spelling in spellings(text)}


@dataclass(kw_only=True, eq=False)
class StudentInTerm:
    """One student's entries, by assignment."""

    entries: dict[str, Entry] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The name in the first entry, which comes from a roster if any has the student."""
        return next(iter(self.entries.values())).name

    @property
    def ids(self) -> list[Identifier]:
        """The ids in all the entries."""
        return [identifier for entry in self.entries.values() for identifier in entry.ids]

    def could_own(self, entry: Entry) -> bool:
        """Return False if the student already has this assignment, or has a different id of the same kind."""
        ours, theirs = set(self.ids), set(entry.ids)
        shared_kinds = {kind for kind, _ in ours} & {kind for kind, _ in theirs}
        agreeing_kinds = {kind for kind, _ in ours & theirs}
        # A site's own id settles the matter, even if the student's login has changed.
        ids_agree = shared_kinds == agreeing_kinds or bool(agreeing_kinds - {"login"})
        return ids_agree and entry.assignment not in self.entries


def students_of(book: Gradebook) -> list[StudentInTerm]:
    """Join the entries that belong to one student. An entry that could belong to two students stays apart."""
    entries = sorted(_entries(book), key=lambda entry: not entry.ids)
    uses = Counter((entry.assignment, key) for entry in entries for key in {*entry.ids, *entry.names})
    ambiguous = {key for (_, key), count in uses.items() if count > 1}
    students: list[StudentInTerm] = []
    known_by: dict[Identifier, set[StudentInTerm]] = defaultdict(set)
    for entry in entries:
        ids, names = set(entry.ids) - ambiguous, entry.names - ambiguous
        candidates = {one for key in ids for one in known_by[key] if one.could_own(entry)}
        candidates = candidates or {one for key in names for one in known_by[key] if one.could_own(entry)}
        if len(candidates) == 1:
            (student,) = candidates
        else:
            students.append(student := StudentInTerm())
        student.entries[entry.assignment] = entry
        for key in ids | names:
            known_by[key].add(student)
    return sorted(students, key=lambda student: (student.name.casefold(), student.ids))


def _entries(book: Gradebook) -> list[Entry]:
    """Return the entries from the rosters first, because they have the best names and ids."""
    standings_of: dict[tuple[str, Person], list[Standing]] = defaultdict(list)
    for standing in book.standings:
        for person in standing.people or []:
            standings_of[standing.assignment, person].append(standing)
    on_rosters = [
        Entry(
            assignment=name, name=one.name, ids=_ids_on_roster(one, roster), standings=standings_of[name, one]
        )
        for name, roster in sorted(book.rosters.items())
        for one in roster.people
    ]
    return on_rosters + [
        Entry(assignment=one.assignment, name=one.student, ids=_ids_in_file_names(one), standings=[one])
        for one in book.standings
        if not one.people
    ]


def _ids_on_roster(person: Person, roster: Roster) -> list[Identifier]:
    # Moodle's participant number, which is also its first login, belongs to one assignment.
    logins = person.logins[1:] if roster.site == "Moodle" else person.logins
    site_ids = [("Canvas", person.site_id)] if roster.site == "Canvas" else []
    return site_ids + [("login", login.casefold()) for login in logins if login != person.site_id]


def _ids_in_file_names(standing: Standing) -> list[Identifier]:
    named = [record for record in standing.files if record.student_id]
    return [(record.named_by, record.student_id) for record in named if record.named_by not in ("Moodle", "")]
