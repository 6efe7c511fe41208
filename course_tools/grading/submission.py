"""A notebook as it was handed in: which assignment it is, and which of its cells are the student's own."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..assignments import LINK_TO_FILE, TEXT_STUB, Assignment, grade_id
from ..upgrading.notes import MADE_OPTIONAL_KEY, is_note

# A notebook is one of our assignments if its similarity, on a scale from 0 to 2, is at least this.
MIN_SIMILARITY = 0.24


class UngradableError(Exception):
    """The reason why a file gets no score. That is not the same as a score of 0."""


@dataclass(frozen=True, kw_only=True)
class Output:
    """One saved output of a code cell."""

    data: dict[str, Any]  # its content by media type, such as "image/png"
    text: str  # its plain text; "" for a picture


@dataclass(frozen=True, kw_only=True, eq=False)
class Cell:
    """What grading needs to know about a submitted cell."""

    number: int  # counted from 1, as the student sees the notebook
    kind: str  # "code", "markdown" or "raw"
    source: str
    id: str
    grade_id: str
    made_optional: str  # a function that the student began here before an upgrade made it optional, or ""
    attachments: dict[str, dict[str, Any]]  # pasted pictures, by name
    outputs: list[Output]
    was_run: bool

    @property
    def shows_a_pass(self) -> bool:
        """Return True if the saved output has the tick of a visible check."""
        return any(output.data and output.text.startswith("✓") for output in self.outputs)


@dataclass(frozen=True, kw_only=True, eq=False)
class Submission:
    """The student's cells, together with the version of the assignment that the student was given."""

    cells: list[Cell]
    versions: list[Assignment]  # all the versions of this assignment, newest first
    handed_out: Assignment

    @cached_property
    def graded_as(self) -> Assignment:
        """The newest version that asks for the same work, so that a corrected test counts for everyone."""
        asked = self.version_before_upgrade or self.handed_out
        return next(version for version in self.versions if version.can_grade_work_on(asked))

    @cached_property
    def made_optional(self) -> list[str]:
        """The functions that the student began while they gave points, and that an upgrade has made optional."""
        return sorted({cell.made_optional for cell in self.cells if cell.made_optional})

    @cached_property
    def version_before_upgrade(self) -> Assignment | None:
        """The newest version in which those functions gave points, if it has the same written questions."""
        for version in self.versions if self.made_optional else []:
            if version.graded_functions.keys() >= set(self.made_optional):
                written = [list(map(grade_id, one.written)) for one in (version, self.handed_out)]
                return version if written[0] == written[1] else None
        return None

    def origin(self, cell: Cell) -> Any:
        """Return the exercise's cell that this cell began as, or None if the student added it."""
        origins = self._origins
        return origins.get(_trimmed(cell.source)) or origins.get(cell.grade_id) or origins.get(cell.id)

    def cells_named(self, name: str) -> list[Cell]:
        """Return the cells that began as the exercise's cell with this nbgrader id."""
        return [cell for cell in self.cells if (origin := self.origin(cell)) and grade_id(origin) == name]

    def is_own(self, cell: Cell) -> bool:
        """Return True if the student wrote or changed this cell."""
        return bool(cell.source.strip()) and _trimmed(cell.source) not in self._given_texts

    @cached_property
    def own_cells(self) -> list[Cell]:
        """The cells that the student wrote or changed."""
        return [cell for cell in self.cells if self.is_own(cell)]

    @cached_property
    def unknown_questions(self) -> list[str]:
        """The tests and written questions that this notebook has, but the closest known version lacks."""
        names = [cell.grade_id for cell in self.cells if re.fullmatch(r"q\d+_\w+|w\d+", cell.grade_id)]
        for cell in self.own_cells:  # some editors remove the ids, so look at the text too
            if "@graded" in cell.source:
                names += re.findall(r"(?m)^def (q\d+_\w+)\(", cell.source)
            names += [name.lower() for name in re.findall(r"(?m)^#+ (W\d+)\b.*\d points?\b", cell.source)]
        given = self.handed_out.exercise.cells
        known = {grade_id(cell) for cell in given}
        known |= {name for cell in given for name in re.findall(r"(?m)^def (\w+)\(", cell.source)}
        return sorted(set(names) - known)

    @cached_property
    def _given_texts(self) -> set[str]:
        return {text for version in self.versions for text in _texts_of(version)}

    @cached_property
    def _origins(self) -> dict[str, Any]:
        origins: dict[str, Any] = {}
        for cell in self.handed_out.exercise.cells:
            origins |= dict.fromkeys([_trimmed(cell.source), cell.id, grade_id(cell)], cell)
        # All the blank written answers have the same text, so that text identifies none of them.
        return {name: cell for name, cell in origins.items() if name not in ("", TEXT_STUB)}


def read_submission(content: bytes, course: dict[str, list[Assignment]]) -> Submission | None:
    """Read a notebook, and find the version that it is most like. `course` has each assignment's versions.

    Returns None if the file is a notebook, but none of the assignments.
    """
    cells = read_cells(content)
    texts = {_trimmed(cell.source) for cell in cells}
    defined = set(re.findall(r"(?m)^def (\w+)", "\n".join(cell.source for cell in cells)))

    def similarity(version: Assignment) -> float:
        """The share of the version's cells that the notebook has, plus the share of its graded functions."""
        given, functions = _texts_of(version), version.graded_functions.keys()
        return len(given & texts) / len(given) + len(functions & defined) / max(1, len(functions))

    def agreement(version: Assignment) -> tuple[int, int]:
        """How many of the version's cells and functions the notebook has, and then how few it lacks.

        A share would not do here, because it can fall when a version adds a question that the student answers.
        """
        given = _texts_of(version) | version.graded_functions.keys()
        found = given & (texts | defined)
        return len(found), -len(given - found)

    closest = max((version for versions in course.values() for version in versions), key=similarity)
    if similarity(closest) < MIN_SIMILARITY:
        return None
    versions = course[closest.name]
    return Submission(cells=cells, versions=versions, handed_out=max(versions, key=agreement))


def _texts_of(version: Assignment) -> frozenset[str]:
    return frozenset(_trimmed(cell.source) for cell in version.exercise.cells)


def read_cells(content: bytes) -> list[Cell]:
    """Return the cells of a notebook file, without the notes that an upgrade has added."""
    try:
        cells = enumerate(json.loads(content)["cells"], start=1)
        return [_read_cell(number, cell) for number, cell in cells if not is_note(cell)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UngradableError("the file is cut short, damaged or not a notebook") from error


def _read_cell(number: int, cell: dict[str, Any]) -> Cell:
    outputs = [_read_output(output) for output in cell.get("outputs") or []]
    metadata = cell.get("metadata") or {}
    nbgrader_settings = metadata.get("nbgrader") or {}
    return Cell(
        number=number,
        kind=str(cell["cell_type"]),
        source=_printable(cell["source"]),
        id=str(cell.get("id", "")),
        grade_id=str(nbgrader_settings.get("grade_id", "")),
        made_optional=str(metadata.get(MADE_OPTIONAL_KEY, "")),
        attachments={str(name): dict(data) for name, data in (cell.get("attachments") or {}).items()},
        outputs=outputs,
        was_run=bool(outputs or cell.get("execution_count")),
    )


def _read_output(output: dict[str, Any]) -> Output:
    data = dict(output.get("data", {}))
    if any(media_type.startswith("image/") for media_type in data):
        return Output(data=data, text="")
    if "ename" in output:
        return Output(data=data, text=_printable(f"{output['ename']}: {output.get('evalue', '')}"))
    return Output(data=data, text=_printable(output.get("text") or data.get("text/plain", "")))


def _printable(lines: str | list[str]) -> str:
    """Join a notebook's lines of text, without NUL and other characters that no page or sheet can hold."""
    return "".join(lines).replace("\0", "").encode(errors="replace").decode()


def _trimmed(text: str) -> str:
    """Leave out what may differ in an unchanged cell. A release turns a link to an absent lecture into text."""
    text = LINK_TO_FILE.sub(r"\g<words>", text) if "](" in text else text
    return "\n".join(line.rstrip() for line in text.strip().splitlines())
