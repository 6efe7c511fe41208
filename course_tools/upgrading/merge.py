"""Merge a new version of a notebook into a student's notebook, cell by cell.

The student's notebook is the starting point, and only what the course has changed is applied to it. So
the cells that the student added, moved, deleted or ran stay as they are.
"""

import copy
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from . import notes
from .matching import match_cells
from .parts import definitions, join_parts, merge_parts, split_into_parts, without_definitions
from .versions import Fingerprint, Version, fingerprint, text_digest, version_of

METADATA_OF_THE_COURSE = ("nbgrader", "deletable", "editable")


@dataclass(kw_only=True, eq=False)
class Block:
    """One cell of the course in its three versions, and the cells that the student has added below it."""

    base: Fingerprint | None = None  # None if the course has just added the cell
    new: Any = None  # None if the course has removed the cell
    student: Any = None  # None if the student does not have the cell
    added_below: tuple[Any, ...] = ()

    @property
    def course_changed_it(self) -> bool:
        """True if the course has added, removed or edited the cell."""
        if self.base is None or self.new is None:
            return self.base is not self.new
        return not self.base.has_same_content(fingerprint(self.new))

    @property
    def student_changed_it(self) -> bool:
        """True if the student has the cell, and has edited its text."""
        return bool(self.student and self.base and text_digest(self.student) != self.base.text)

    def students_definitions(self) -> set[str]:
        """Return the functions and settings that the student has typed in this block."""
        in_cell = (
            definitions(self.student, self.base.parts) if self.base and self.student_changed_it else set()
        )
        return in_cell.union(*map(definitions, self.added_below))


def merge_cells(student_cells: list[Any], base: Version, new_notebook: Any) -> list[Any]:
    """Return the student's cells with the course's changes applied. The arguments are not modified."""
    student_cells, new_notebook = copy.deepcopy((student_cells, new_notebook))
    challenges = [cell for cell in new_notebook.cells if fingerprint(cell).grade_id.startswith("challenge_")]
    optional = {subject for cell in challenges for subject in definitions(cell)}
    cells: list[Any] = []
    defined_above: set[str] = set()  # the functions and settings that the student has typed so far
    for block in _in_merged_order(student_cells, base, new_notebook):
        typed_here = block.students_definitions()
        if block.new is None:
            cells += _without_removed_cell(block)
        else:
            cells += _keep_points(block, optional)
            cells += [*_merge_cell(block, defined_above), *block.added_below]
        defined_above |= typed_here
    return cells


def split_into_blocks(student_cells: list[Any], base: Version) -> tuple[list[Block], list[Block]]:
    """Return the blocks in the student's order, and one block for each cell of `base` in its order.

    The first list begins with an extra block for the cells above the course's first cell.
    """
    positions = [position for position, cell in enumerate(student_cells) if not notes.is_note(cell)]
    matches = match_cells(base, tuple(fingerprint(student_cells[position]) for position in positions))
    base_blocks = [Block(base=cell) for cell in base]
    block_at = {positions[student]: base_blocks[original] for student, original in matches.items()}
    student_blocks = [Block()]
    for position, cell in enumerate(student_cells):
        if position in block_at:
            block_at[position].student = cell
            student_blocks.append(block_at[position])
        else:
            student_blocks[-1].added_below += (cell,)
    return student_blocks, base_blocks


def changed_sections(base: Version, new_notebook: Any) -> list[str]:
    """Return the headings of the sections in which the course has changed, added, moved or removed a cell."""
    _, base_blocks = split_into_blocks([], base)
    new_blocks = _attach_new_cells(base_blocks, base, new_notebook)
    changed = {block for block in new_blocks if block.course_changed_it} | _moved(base_blocks, new_blocks)
    block_above = new_blocks[0]
    for block in base_blocks:
        if block.new is None:
            changed.add(block_above)
        else:
            block_above = block

    sections, heading = [], "The top of the notebook"
    for block in new_blocks:
        is_text = block.new.cell_type == "markdown"
        headings = re.findall(r"(?m)^#+ +(.*\S)", block.new.source) if is_text else []
        if block in changed:
            sections += headings or [heading]
        heading = headings[-1] if headings else heading
    return list(dict.fromkeys(sections))


def _attach_new_cells(base_blocks: list[Block], base: Version, new_notebook: Any) -> list[Block]:
    """Give each new cell to its block, and return the blocks in the order of the new version."""
    matches = match_cells(base, version_of(new_notebook))
    new_blocks = []
    for position, cell in enumerate(new_notebook.cells):
        block = base_blocks[matches[position]] if position in matches else Block()
        block.new = cell
        new_blocks.append(block)
    return new_blocks


def _moved(base_blocks: list[Block], new_blocks: list[Block]) -> set[Block]:
    """Return the blocks that the course has added or moved."""
    runs = SequenceMatcher(None, base_blocks, new_blocks, autojunk=False).get_matching_blocks()
    in_place = {block for run in runs for block in base_blocks[run.a : run.a + run.size]}
    return set(new_blocks) - in_place


def _in_merged_order(student_cells: list[Any], base: Version, new_notebook: Any) -> list[Block]:
    """Keep the student's order. A cell that the course added, moved or brings back follows its neighbour."""
    order, base_blocks = split_into_blocks(student_cells, base)
    new_blocks = _attach_new_cells(base_blocks, base, new_notebook)
    moved = _moved(base_blocks, new_blocks)
    order = [block for block in order if block not in moved]
    block_above = order[0]
    for block in new_blocks:
        if block.student is None and not block.course_changed_it:
            continue  # the student deleted the cell, or merged it into another one
        if block not in order:
            order.insert(order.index(block_above) + 1, block)
        block_above = block
    return order


def _without_removed_cell(block: Block) -> list[Any]:
    """Keep the student's work from a block whose cell is no longer in the course."""
    added_below = list(block.added_below)
    if block.base and block.base.grade_id and block.base.cell_type == "markdown":
        # The rest of a written answer would otherwise be read as part of the answer above it.
        added_below = [
            notes.note(notes.TEXT_REMOVED, cell) if _is_own_text(cell) else cell for cell in added_below
        ]
    if not block.student_changed_it:
        return added_below
    if block.student.cell_type != "code":
        return [notes.note(notes.TEXT_REMOVED, block.student), *added_below]
    # The student's other answers may call this code, so it stays a code cell.
    _remove_course_metadata(block.student)
    return [notes.note(notes.CODE_REMOVED), block.student, *added_below]


def _keep_points(block: Block, optional: set[str]) -> list[Any]:
    """If a graded function that the student has begun becomes optional, record that for the grader, and say so."""
    begun = block.students_definitions() & optional
    if not (begun and block.student and block.base and re.fullmatch(r"q\d+", block.base.grade_id)):
        return []
    function = block.student.metadata[notes.MADE_OPTIONAL_KEY] = min(begun).removeprefix("def ")
    return [notes.note(notes.STILL_COUNTS.format(function=function))]


def _merge_cell(block: Block, defined_above: set[str]) -> list[Any]:
    """Return what takes the place of one cell of the course: the cell itself, and perhaps a note."""
    student, new = block.student, block.new
    if student is None or block.base is None:
        return _added_cell(new, defined_above)
    if not block.course_changed_it:
        return [_with_identity_of(new, student)]
    if not block.student_changed_it or text_digest(student) == text_digest(new):
        return [_with_outputs_of(student, new)]
    if _is_check(new):
        return [new, notes.note(notes.CHECK_REPLACED, student)]

    is_written_answer = new.cell_type == "markdown" and new.metadata.get("nbgrader", {}).get("solution")
    if student.cell_type == new.cell_type and not is_written_answer:
        defined_elsewhere = defined_above - definitions(student)
        new_parts = without_definitions(split_into_parts(new), defined_elsewhere)
        student.source = join_parts(merge_parts(split_into_parts(student), block.base.parts, new_parts))
        if new.get("attachments"):
            student.attachments = new.attachments | student.get("attachments", {})
    return [notes.note(notes.BOTH_CHANGED, new), _with_identity_of(new, student)]


def _added_cell(new: Any, defined_above: set[str]) -> list[Any]:
    """Add a cell, but never a stub or a default value that would override what the student has defined."""
    if not definitions(new) & defined_above:
        return [new]
    explanation = notes.note(notes.ALREADY_DEFINED, new)
    new.source = join_parts(without_definitions(split_into_parts(new), defined_above))
    return [explanation, new]


def _with_identity_of(new: Any, student: Any) -> Any:
    """Give the student's cell the id and the metadata of the new cell, by which the grader knows it."""
    _remove_course_metadata(student)
    student.metadata.update(new.metadata)
    student.id = new.get("id", "")
    return student


def _with_outputs_of(student: Any, new: Any) -> Any:
    """Keep the student's figures, but not the verdict of a check that has since been corrected."""
    if student.cell_type == new.cell_type == "code" and not new.outputs and not _is_check(new):
        new.outputs, new.execution_count = student.get("outputs", []), student.get("execution_count")
    return new


def _remove_course_metadata(cell: Any) -> None:
    for key in METADATA_OF_THE_COURSE:
        cell.metadata.pop(key, None)


def _is_check(cell: Any) -> bool:
    marking = cell.metadata.get("nbgrader", {})
    return bool(marking.get("grade")) and not marking.get("solution")


def _is_own_text(cell: Any) -> bool:
    return cell.cell_type != "code" and not notes.is_note(cell)
