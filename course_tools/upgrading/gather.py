"""Combine the work from several copies of one notebook, which have all been merged with the same version."""

from math import inf
from typing import Any

from . import notes
from .merge import Block, split_into_blocks
from .parts import definitions
from .versions import Version, text_digest


def gather(
    main_cells: list[Any],
    other_cells: list[Any],
    version: Version,
    first_seen: dict[str, int],
    obsolete_texts: set[str],
) -> list[Any]:
    """Return the main copy's cells, with the work that only the other copy has.

    If both copies answer a question, the newer answer stays in the cell, and the older one goes into a note.
    `first_seen` orders the texts by their hashes. A text that it lacks is new, and in a tie the main copy
    wins. Cells whose hash is in `obsolete_texts` are not taken from the other copy.
    """
    main_order, main_blocks = split_into_blocks(main_cells, version)
    other_order, other_blocks = split_into_blocks(other_cells, version)
    counterpart = dict(zip([other_order[0], *other_blocks], [main_order[0], *main_blocks], strict=True))
    own_texts = {text_digest(cell) for block in main_order for cell in block.added_below}
    own_ids = {cell.get("id") for block in main_order for cell in block.added_below} - {None}
    defined = {subject for block in main_order for subject in block.students_definitions()}

    def as_added_cell(cell: Any) -> Any:
        is_another_version = cell.get("id") in own_ids or definitions(cell) & defined
        return notes.note(notes.OTHER_COPY, cell) if is_another_version and not notes.is_note(cell) else cell

    place = main_order[0]
    for other in other_order:
        main = counterpart[other]
        if main not in main_order and other.student_changed_it:
            main_order.insert(main_order.index(place) + 1, main)  # it was deleted only in the main copy
        place = main if main in main_order else place

        additions = []
        if other.student_changed_it and text_digest(other.student) not in obsolete_texts:
            additions += _take_answer(main, other.student, first_seen)
        elif main.student and other.student and not main.student_changed_it:
            _take_missing_outputs(main.student, other.student)
        known_texts = own_texts | obsolete_texts
        additions += [
            as_added_cell(cell)
            for cell in other.added_below
            if cell.source.strip() and text_digest(cell) not in known_texts
        ]
        place.added_below += tuple(cell for cell in additions if text_digest(cell) not in own_texts)
    return [cell for block in main_order for cell in (block.student, *block.added_below) if cell is not None]


def _take_answer(main: Block, answer: Any, first_seen: dict[str, int]) -> list[Any]:
    """Put the newer answer in the main copy's cell. Return a note with the older one, if it adds anything."""
    if not main.student_changed_it:
        main.student = answer
        return []
    older = answer
    if first_seen.get(text_digest(answer), inf) > first_seen.get(text_digest(main.student), inf):
        main.student, older = answer, main.student
    return [] if _contains(main.student, older) else [notes.note(notes.OTHER_COPY, older)]


def _contains(cell: Any, other: Any) -> bool:
    has_the_pictures = other.get("attachments", {}).items() <= cell.get("attachments", {}).items()
    return has_the_pictures and f"\n{other.source.strip()}\n" in f"\n{cell.source.strip()}\n"


def _take_missing_outputs(cell: Any, other: Any) -> None:
    """Release 0.2.0 cleared the outputs in its copies, so a figure may exist only in the older file."""
    if cell.cell_type == "code" and not cell.get("outputs") and other.get("outputs"):
        cell.outputs, cell.execution_count = other.outputs, other.get("execution_count")
