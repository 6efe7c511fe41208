"""A course site's export of its gradebook: the list of the class, and the column that takes the scores."""

import re
from dataclasses import dataclass
from functools import cached_property

from course_utils._input import InputError

from .sheet import as_number, read_sheet

# How Moodle, Canvas, Brightspace and Blackboard title a column of grades.
GRADE_TITLE = r"Grade|.+ \(\d+\)|.+ Points Grade( <.*>)?|.+ \|\d+"
NAME_TITLE = r"(?i)student|(full |student )?name"
NAME_PART_TITLE = r"(?i)(first|last|sur) ?name"
LOGIN_TITLE = (
    r"(?i)(sis |student |org ?defined ?)?(user |login )?id( number)?|user ?name|login|e-?mail( address)?"
)
PERSON_TITLES = [NAME_TITLE, NAME_PART_TITLE, LOGIN_TITLE]
GROUP_TITLE = r"(?i)group([ _]name)?"


@dataclass(frozen=True, kw_only=True)
class Person:
    """One student on the roster."""

    row: int  # the position in `Sheet.rows`
    name: str  # the name to show, which is a login or a number if the roster has no names
    site_id: str  # Canvas's user id or Moodle's participant number; otherwise ""
    full_name: str
    logins: tuple[str, ...]  # user names, student numbers and mail addresses
    groups: tuple[str, ...]  # the cells that may hold the name of the student's group

    @property
    def label(self) -> str:
        """The name with an id or a login, which tells apart two students of the same name."""
        identifier = self.site_id or next(iter(self.logins), self.name)
        return self.name if identifier == self.name else f"{self.name} ({identifier})"


class Roster:
    """The export `content`. `column` is the title of the column for the scores, if the instructor named one.

    `groups` is Canvas's export of a group set, which says who belongs to each group.
    """

    def __init__(self, content: bytes, column: str | None = None, groups: bytes | None = None) -> None:
        self.content, self.groups = content, groups
        self.sheet = read_sheet(content, "The roster")
        self.header = self.sheet.header
        self.site = self._recognise_site()
        # If no column identifies the students, asking for the column of scores would only confuse.
        names_students = self.site or any(
            re.fullmatch(one, title) for one in PERSON_TITLES for title in self.header
        )
        self.column = self._choose_column(column) if names_students else None
        if not self.people:
            raise InputError(
                f"The roster lists no students. Its first line is {self.header[:6]}, but it should hold the "
                "titles of the columns, such as Student and ID, Identifier and Full name, or Name."
            )

    @cached_property
    def people(self) -> list[Person]:
        """The students. Rows such as Canvas's "Points Possible" are left out."""
        people = [self._person_in(row) for row in range(len(self.sheet.rows)) if row != self.maximum_row]
        return [person for person in people if person.name and (person.site_id or not self.site)]

    @cached_property
    def maximum_row(self) -> int | None:
        """The position of the row "Points Possible", if there is one."""
        for position, row in enumerate(self.sheet.rows):
            if any(cell.casefold().split() == ["points", "possible"] for cell in row):
                return position
        return None

    @cached_property
    def maximum(self) -> str:
        """The most points that the grade column allows, as the sheet writes it; "" if it does not say."""
        if self.column is None:
            return ""
        if self.site == "Moodle":  # in every language, the maximum follows the grade
            stated = self.cell(self.people[0].row, self.grade_position + 1)
        elif self.maximum_row is not None:
            stated = self.cell(self.maximum_row, self.grade_position)
        else:
            in_title = re.search(r"(?:MaxPoints:|Total Pts: )([\d.,]+)", self.column)
            stated = in_title[1] if in_title else ""
        return stated if as_number(stated) is not None else ""

    @property
    def grade_position(self) -> int:
        """The position of the grade column."""
        return self.header.index(str(self.column))

    @cached_property
    def moodle_shows_names(self) -> bool:
        """Return False under anonymous marking, where the status takes the place of the name.

        The titles are in the site's language, so a status is also known by being the same in most rows.
        """
        values = [self.cell(row, 1) for row in range(len(self.sheet.rows))]
        is_status = self.header[1:2] == ["Status"] or 2 * len(set(values)) <= len(values)
        return self.header[1:2] == ["Full name"] or (self.grade_position > 2 and not is_status)

    def cell(self, row: int, position: int) -> str:
        """Return the text of one cell, or "" if the row is too short."""
        cells = self.sheet.rows[row]
        return cells[position].strip() if position < len(cells) else ""

    def grade_on_site(self, person: Person) -> str:
        """Return what the site had in the grade column when the roster was exported."""
        return self.cell(person.row, self.grade_position)

    def _recognise_site(self) -> str:
        if "ID" in self.header and ("Student" in self.header or {"LastName", "FirstName"} <= {*self.header}):
            return "Canvas"
        return "Moodle" if self.header[:1] == ["Identifier"] or self._is_translated_moodle() else ""

    def _is_translated_moodle(self) -> bool:
        """In every language, each row begins like "Participant 7", and one column repeats the maximum."""
        rows = range(len(self.sheet.rows))
        first_cells = [re.fullmatch(r"([^\W\d]{2}\D*)\d+", self.cell(row, 0)) for row in rows]
        words = {match[1] if match else "" for match in first_cells}
        columns = [{self.cell(row, position) for row in rows} for position in range(3, len(self.header))]
        has_maximum = any(len(values) == 1 and as_number(min(values)) for values in columns)
        return len(words) == 1 and "" not in words and has_maximum

    def _choose_column(self, wanted: str | None) -> str | None:
        candidates = [title for title in self.header if re.fullmatch(GRADE_TITLE, title)]
        if wanted is not None:
            # Canvas adds the assignment's id to the title, and the instructor need not type it.
            matches = [title for title in self.header if wanted in (title, re.sub(r" \(\d+\)$", "", title))]
            if len(matches) == 1:
                return matches[0]
        elif len(candidates) == 1:
            return candidates[0]
        elif not candidates and not self.site:
            return None  # a plain list of the class has no column for scores
        choices = ", ".join(map(repr, self.header if wanted or not candidates else candidates))
        raise InputError(
            f"Which column of the roster takes these scores? Name it with --column. It has {choices}."
        )

    def _person_in(self, row: int) -> Person:
        full_name = next(iter(self._cells_titled(row, NAME_TITLE)), "")
        full_name = full_name or " ".join(self._cells_titled(row, NAME_PART_TITLE))
        addresses = [cell.strip() for cell in self.sheet.rows[row] if re.fullmatch(r"\s*\S+@\S+\s*", cell)]
        logins = self._cells_titled(row, LOGIN_TITLE) + [address.partition("@")[0] for address in addresses]
        logins = [login.removeprefix("#") for login in logins]  # Brightspace puts # before each login
        groups, site_id = self._cells_titled(row, GROUP_TITLE), ""
        if self.site == "Canvas":
            site_id = self.cell(row, self.header.index("ID"))
            groups += self._canvas_groups.get(site_id, [])
        elif self.site == "Moodle":  # the titles are in the site's language, but the order is fixed
            site_id = re.sub(r"\D", "", self.cell(row, 0))
            full_name = self.cell(row, 1) if self.moodle_shows_names else ""
            logins.insert(0, self.cell(row, 0))
            # The group comes just before the grade, or before a column with the marker's name.
            before_grade = range(max(2, self.grade_position - 2), self.grade_position)
            groups = groups or [self.cell(row, position) for position in before_grade]
        return Person(
            row=row,
            name=full_name or next(iter(logins), ""),
            site_id=site_id,
            full_name=full_name,
            logins=tuple(logins),
            groups=tuple(groups),
        )

    def _cells_titled(self, row: int, pattern: str) -> list[str]:
        positions = [position for position, title in enumerate(self.header) if re.fullmatch(pattern, title)]
        return [self.cell(row, position) for position in positions if self.cell(row, position)]

    @cached_property
    def _canvas_groups(self) -> dict[str, list[str]]:
        """The names of the groups that each Canvas user id belongs to."""
        if self.groups is None:
            return {}
        sheet = read_sheet(self.groups, "The file given as --groups")
        if not {"canvas_user_id", "group_name"} <= {*sheet.header}:
            raise InputError(
                "The file given as --groups needs the columns canvas_user_id and group_name, but its first "
                f"line is {sheet.header[:6]}. Use the CSV file that Canvas exports for the group set."
            )
        groups: dict[str, list[str]] = {}
        for row in sheet.rows:
            cells = dict(zip(sheet.header, map(str.strip, row), strict=False))
            groups.setdefault(cells["canvas_user_id"], []).append(cells["group_name"])
        return groups
