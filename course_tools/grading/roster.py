"""A course site's export of its gradebook: the class list, and the sheet that goes back with the scores in it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from bs4.dammit import UnicodeDammit

from course_utils._input import InputError

GRADE_HEADER = r"Grade|.+ \(\d+\)|.+ Points Grade( <.*>)?|.+ \|\d+"  # Moodle, Canvas, Brightspace, Blackboard
NAME_HEADER = r"(?i)student|(full |student )?name"
LOGIN_HEADER = (
    r"(?i)(sis |student |org ?defined ?)?(user |login )?id( number)?|user ?name|login|e-?mail( address)?"
)


@dataclass(frozen=True, kw_only=True)
class Field:
    """A cell of the sheet, and where it stands in the text."""

    value: str
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Person:
    """A row of the class list."""

    row: int
    name: str
    site_id: str
    spellings: frozenset[str]  # of their name, logins and numbers
    group: str


class Roster:
    """Keeps the text as it is, so that nothing but the scores can change."""

    def __init__(self, content: bytes, column: str | None = None) -> None:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        self.content, self.text, self.encoding = (
            content,
            decoded.unicode_markup or "",
            decoded.original_encoding,
        )
        if "\0" in self.text:
            raise InputError("The roster is not a text file. Give the CSV file that the course site exports.")
        self.rows = [row for row in _rows(self.text) if any(field.value for field in row)]
        self.header = [field.value for field in self.rows[0]] if self.rows else []
        self.site = "Canvas" if {"Student", "ID"} <= {*self.header} else "Moodle" if self._is_moodle() else ""
        if not self.people:
            raise InputError(
                f"The roster lists nobody. Its first line is {self.header[:6]}: it should name the columns, "
                "such as Student and ID, Identifier and Full name, or Name."
            )
        self.column = self._grade_column(column)

    def _is_moodle(self) -> bool:
        """In any language, each row begins like "Participant 7", and has the maximum in one and the same column."""
        rows = range(1, len(self.rows))
        words = {
            re.sub(r"\d+$", "", self._value(row, 0)) for row in rows if self._value(row, 0)[-1:].isdigit()
        }
        is_numbered = len(words) == 1 and re.fullmatch(r"[^\W\d]{2}\D*", min(words))
        columns = [{self._value(row, place) for row in rows} for place in range(3, len(self.header))]
        has_maximum = any(len(values) == 1 and as_number(min(values)) for values in columns)
        return self.header[:1] == ["Identifier"] or bool(is_numbered and has_maximum)

    @cached_property
    def people(self) -> list[Person]:
        """Canvas's rows without an id, such as Points Possible, are nobody."""
        found = []
        for number in range(1, len(self.rows)):
            cells = dict(zip(self.header, (field.value for field in self.rows[number]), strict=False))
            names = [cells[title] for title in cells if re.fullmatch(NAME_HEADER, title)]
            names += [
                " ".join(
                    cells[title] for title in cells if re.fullmatch(r"(?i)(first|last|sur) ?name", title)
                )
            ]
            logins = [cells[title] for title in cells if re.fullmatch(LOGIN_HEADER, title)]
            site_id = cells.get("ID", "") if self.site == "Canvas" else ""
            if self.site == "Moodle":  # its headers are in the site's language, but these two come first
                identifier, name = [*cells.values(), ""][:2]
                names, site_id = [name, identifier], re.sub(r"\D", "", identifier)
            logins += [value.partition("@")[0] for value in cells.values() if "@" in value]
            spellings = frozenset(form for text in names + logins for form in _spellings(text))
            if spellings and (site_id or not self.site) and not _states_maxima(self.rows[number]):
                name = next(filter(None, names + logins))
                found.append(
                    Person(
                        row=number,
                        name=name,
                        site_id=site_id,
                        spellings=spellings,
                        group=cells.get("Group", ""),
                    )
                )
        return found

    def find(self, name: str, site_id: str, named_by: str) -> list[Person]:
        """By the site's id if the file has one, or else by a name or login that is one person's alone."""
        forms = _spellings(name)
        by_name = [person for person in self.people if forms & person.spellings]
        by_id = [person for person in self.people if site_id and person.site_id == site_id]
        if self.site == "Canvas" and named_by in ("Canvas", "") and site_id:
            return by_id
        if self.site == "Moodle" and named_by in ("Moodle", "") and (site_id or named_by):
            # The number may be a group's, or from another assignment: so the name must agree too.
            members = [person for person in self.people if forms & _spellings(person.group)]
            return [person for person in by_id if person in by_name] or members
        return by_name if len(by_name) == 1 else []

    def _grade_column(self, column: str | None) -> str | None:
        candidates = [title for title in self.header if re.fullmatch(GRADE_HEADER, title)]
        if column is not None:
            titled = [title for title in self.header if column in (title, re.sub(r" \(\d+\)$", "", title))]
            if len(titled) == 1:
                return titled[0]
        elif len(candidates) == 1 or not (candidates or self.site):
            return next(iter(candidates), None)  # a plain class list has none
        choices = ", ".join(map(repr, self.header if column or not candidates else candidates))
        raise InputError(
            f"Which column of the roster takes these scores? Name it with --column. It has {choices}."
        )

    @cached_property
    def out_of(self) -> str:
        """The column's maximum, as the sheet writes it; "" if it does not say."""
        if self.column is None:
            return ""
        place = self.header.index(self.column)
        if self.site == "Moodle":
            shown = self._value(self.people[0].row, place + 1)  # Maximum Grade, in any language
        else:
            rows = [n for n, row in enumerate(self.rows) if _states_maxima(row)]
            in_title = re.search(r"(?:MaxPoints:|Total Pts: )([\d.,]+)", self.column)
            shown = self._value(rows[0], place) if rows else in_title[1] if in_title else ""
        return shown if as_number(shown) is not None else ""

    def entry(self, person: Person) -> str:
        """What the site already has for this person."""
        return self._value(person.row, self.header.index(str(self.column)))

    def filled(self, scores: dict[Person, float]) -> bytes:
        """The export with these scores in it, and every other byte as it was."""
        text, place = self.text, self.header.index(str(self.column))
        for person in sorted(scores, key=lambda person: -person.row):
            row, score = self.rows[person.row], f"{scores[person]:g}"
            if place >= len(row):
                raise InputError(f"The roster's row for {person.name} is too short. Export it again.")
            score = score.replace(".", ",") if "," in self.out_of else score
            is_quoted = "," in score or text[row[place].start : row[place].end].startswith('"')
            text = text[: row[place].start] + (f'"{score}"' if is_quoted else score) + text[row[place].end :]
        order_mark = self.content.removesuffix(self.text.encode(str(self.encoding)))
        return order_mark + text.encode(str(self.encoding))

    def _value(self, row: int, place: int) -> str:
        return self.rows[row][place].value if place < len(self.rows[row]) else ""


def _states_maxima(row: list[Field]) -> bool:
    return any(field.value.casefold().split() == ["points", "possible"] for field in row)


def as_number(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text) else None


def _rows(text: str) -> Iterator[list[Field]]:
    """The csv module would lose the places of the cells, and with them the quotes and line ends."""
    first_line = re.sub(r'"[^"]*"', "", text.lstrip().partition("\n")[0])
    separator, row = max(",;\t", key=first_line.count), []
    for found in re.finditer(rf'("(?:[^"]|"")*"|[^{separator}\r\n]*)({separator}|\r\n?|\n|\Z)', text):
        value = found[1][1:-1].replace('""', '"') if found[1].startswith('"') else found[1]
        row.append(Field(value=value.strip(), start=found.start(1), end=found.end(1)))
        if found[2] != separator:
            yield row
            row = []


def _spellings(name: str) -> set[str]:
    """Without case, accents or punctuation; and with the words in any order, as in "Surname, Name"."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c)
    )
    words = re.findall(r"[^\W_]+", letters)
    return {"".join(words), " ".join(sorted(words))} - {""}
