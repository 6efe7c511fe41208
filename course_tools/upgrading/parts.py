"""Merge the text of one cell that both the student and the course have changed.

The unit of the merge is a *part*: a whole statement in a code cell, or a line in a text cell. A merge by
lines, as git does it, would mix the lines of a corrected stub into the student's function.
"""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any

CONTINUES_A_STATEMENT = re.compile(r"[\s)\]}]|(else|elif|except|finally)\b")
FUNCTION_OR_SETTING = re.compile(r"def \w+|[A-Z][A-Z0-9_]{2,}")
SUBJECT_DIGITS = 4


def digest(text: str, digits: int) -> str:
    """Return a short hash of the text. Line endings and the white space around the text do not count."""
    normalized = "\n".join(text.strip().splitlines())
    return hashlib.sha256(normalized.encode(errors="surrogatepass")).hexdigest()[:digits]


@dataclass(frozen=True)
class Part:
    """A statement or a line. Two parts are equal if their fingerprints are."""

    text: str = field(compare=False)  # with the blank lines above it
    subject: str = field(compare=False)  # what it defines or calls: "def center", "DATA_FILE", "work.read"
    fingerprint: str  # a hash of the subject, followed by a hash of the text


def split_into_parts(cell: Any) -> list[Part]:
    """Split a cell by its indentation. Unlike a parser, this also works on code with a syntax error."""
    is_code = cell.cell_type == "code"
    texts: list[str] = []
    blank_lines, follows_decorator = "", False
    for line in cell.source.replace("\r\n", "\n").split("\n"):
        if not line.strip():
            blank_lines += f"{line}\n"
            continue
        if is_code and texts and (follows_decorator or CONTINUES_A_STATEMENT.match(line)):
            texts[-1] += f"\n{blank_lines}{line}"
        else:
            texts.append(blank_lines + line)
        blank_lines, follows_decorator = "", line.startswith("@")
    subjects = [_subject_of_statement(text) if is_code else text for text in texts]
    return [
        Part(text, subject, digest(subject, SUBJECT_DIGITS) + digest(text, 8))
        for text, subject in zip(texts, subjects, strict=True)
    ]


def _subject_of_statement(text: str) -> str:
    function = re.search(r"(?m)^def \w+", text)  # it may come after a decorator
    return function[0] if function else re.split(r"[=(\n]", text.strip())[0].strip()


def definitions(cell: Any, base: Collection[str] = ()) -> set[str]:
    """Return the functions and settings that a cell defines, apart from those that are as in `base`."""
    parts = split_into_parts(cell) if cell.cell_type == "code" else []
    typed = [part for part in parts if part.fingerprint not in base]
    return {part.subject for part in typed if FUNCTION_OR_SETTING.fullmatch(part.subject)}


def without_definitions(parts: list[Part], subjects: set[str]) -> list[Part]:
    """Leave out the parts that would define one of these functions or settings again."""
    return [part for part in parts if part.subject not in subjects]


def join_parts(parts: list[Part]) -> str:
    """Return the source of a cell that has these parts."""
    return "\n".join(part.text for part in parts).lstrip("\n")


def merge_parts(student: list[Part], base: Collection[str], new: list[Part]) -> list[Part]:
    """Return the new parts with the student's changes applied. `base` has the old parts' fingerprints."""
    updated = _with_students_versions(student, base, new)

    def is_added_by_student(part: Part) -> bool:
        return part.fingerprint not in base and part not in updated

    merged: list[Part] = []
    differences = SequenceMatcher(None, student, updated, autojunk=False).get_opcodes()
    for kind, start, end, new_start, new_end in differences:
        if kind == "equal":
            merged += student[start:end]
            continue
        added_above = list(takewhile(is_added_by_student, student[start:end]))
        added_below = list(filter(is_added_by_student, student[start + len(added_above) : end]))
        merged += added_above + updated[new_start:new_end] + added_below
    return merged


def _with_students_versions(student: list[Part], base: Collection[str], new: list[Part]) -> list[Part]:
    """Replace each new part that the student has rewritten, and drop each one that the student deleted."""
    missing = set(base) - {part.fingerprint for part in student}
    missing_subjects = {fingerprint[:SUBJECT_DIGITS] for fingerprint in missing}
    typed = [part for part in student if part.fingerprint not in base and part not in new]
    untouched_subjects = {part.subject for part in student if part.fingerprint in base}

    def replaces(typed_part: Part, new_part: Part) -> bool:
        if typed_part.subject != new_part.subject or new_part in student:
            return False
        original_is_gone = not base or typed_part.fingerprint[:SUBJECT_DIGITS] in missing_subjects
        is_definition = FUNCTION_OR_SETTING.fullmatch(typed_part.subject) is not None
        return original_is_gone or (is_definition and typed_part.subject not in untouched_subjects)

    updated = []
    for new_part in new:
        rewritten = next((part for part in typed if replaces(part, new_part)), None)
        if rewritten is not None:
            typed.remove(rewritten)
            updated.append(rewritten)
        elif new_part.fingerprint not in missing:
            updated.append(new_part)
    return updated
