"""Describe a version of a notebook by fingerprints, so that we can tell later who has changed which cell."""

import json
from dataclasses import astuple, dataclass
from typing import Any

from .parts import digest, split_into_parts

STAMP_KEY = "course"  # in a notebook's metadata


@dataclass(frozen=True)
class Fingerprint:
    """What identifies a cell and its text."""

    id: str
    grade_id: str  # nbgrader's name for an answer or a test, such as "q1"; otherwise ""
    cell_type: str  # "" if it is not known
    text: str  # a hash of the whole cell
    parts: tuple[str, ...]  # the fingerprint of each statement or line; empty if they are not known

    def has_same_content(self, other: "Fingerprint") -> bool:
        """Return True if the text is the same, and the type too where it is known."""
        return self.text == other.text and self.cell_type in ("", other.cell_type)


Version = tuple[Fingerprint, ...]


def text_digest(cell: Any) -> str:
    """Return a hash of a cell's text and pasted pictures. Running the cell does not change it."""
    pictures = json.dumps(cell.attachments, sort_keys=True) if cell.get("attachments") else ""
    return digest(cell.source.strip() + pictures, 10)


def fingerprint(cell: Any) -> Fingerprint:
    """Return a cell's fingerprint. Colab moves the id into the metadata."""
    return Fingerprint(
        id=cell.get("id") or cell.metadata.get("id", ""),
        grade_id=cell.metadata.get("nbgrader", {}).get("grade_id", ""),
        cell_type=cell.cell_type,
        text=text_digest(cell),
        parts=tuple(part.fingerprint for part in split_into_parts(cell)),
    )


def version_of(notebook: Any) -> Version:
    """Return the fingerprints of all cells, in order."""
    return tuple(map(fingerprint, notebook.cells))


def version_to_text(version: Version) -> str:
    """Return the version as one line, so that it takes up little room in a notebook's file."""
    return ";".join(",".join([*astuple(cell)[:-1], *cell.parts]) for cell in version)


def version_from_text(text: str) -> Version:
    """The inverse of `version_to_text`."""
    rows = (row.split(",") for row in text.split(";") if row)
    return tuple(
        Fingerprint(cell_id, grade_id, cell_type, whole_text, tuple(parts))
        for cell_id, grade_id, cell_type, whole_text, *parts in rows
    )


def closest_version(notebook: Any, candidates: list[Version]) -> Version:
    """Return the candidate that has the most cells in common with the notebook.

    The candidates come oldest first, and the oldest wins a tie. If it is too old, a correction is merely
    applied again. A version that is too new would keep a correction from the student.
    """
    texts = set(map(text_digest, notebook.cells))
    return max(candidates, key=lambda version: len(texts & {cell.text for cell in version}))


@dataclass(frozen=True, kw_only=True)
class Stamp:
    """What a notebook's metadata says about where the notebook came from.

    The stamp travels with the notebook, so it is still right when an old browser tab is saved over an
    upgraded file. It can be missing, because releases before 0.3.0 wrote none and Colab may drop it.
    """

    name: str  # such as "exercises/02_pca.ipynb"
    version: Version
    release: str = ""
    written: str = ""  # when `course start` wrote the file

    def write_into(self, notebook: Any) -> None:
        """Store the stamp in the notebook's metadata."""
        notebook.metadata[STAMP_KEY] = vars(self) | {"version": version_to_text(self.version)}


def read_stamp(notebook: Any, name: str) -> Stamp | None:
    """Return the notebook's stamp, or None if it is missing, damaged or meant for another notebook."""
    try:
        stored = notebook.metadata[STAMP_KEY]
        stamp = Stamp(
            name=stored["name"],
            version=version_from_text(stored["version"]),
            release=str(stored["release"]),
            written=str(stored["written"]),
        )
    except (KeyError, TypeError, ValueError, AttributeError):
        return None
    return stamp if stamp.name == name else None
