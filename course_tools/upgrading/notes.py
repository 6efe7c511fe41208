"""The cells that an upgrade adds: the notice at the top of a notebook, and notes beside single cells."""

import re
from datetime import date
from typing import Any

from nbformat.v4 import new_markdown_cell

from .versions import text_digest

NOTE_TAG = "course-note"
NOTICE_KEY = "course_notice"  # in the metadata of the notice
MADE_OPTIONAL_KEY = "course_made_optional"  # in an answer's metadata: its function that has become optional
MAX_CHANGES_LISTED = 8

BOTH_CHANGED = (
    "You and the course have both changed the next cell. Your changes are still there. "
    "Compare them with the course's new version of the cell:"
)
ALREADY_DEFINED = (
    "You have already defined a function or setting of this cell further up, and your version is kept. "
    "Compare it with the course's new version of the cell:"
)
CHECK_REPLACED = "The course has corrected the check above. You had changed the old check to this:"
TEXT_REMOVED = "The course has removed a cell from here. You had written this:"
CODE_REMOVED = (
    "The course has removed the next cell. It is kept because you had changed it. "
    "Delete it if you no longer need it."
)
STILL_COUNTS = (
    "The function `{function}` has become an optional challenge. You had already begun it, so for you it still "
    "counts: this notebook is graded with the points that its questions had before the update. "
    "Your backup shows those points."
)
OTHER_COPY = "In another copy of this notebook, you wrote this:"


def is_note(cell: Any) -> bool:
    """Return True for a cell that an upgrade added. It may quote an answer, but it is never graded."""
    return cell["cell_type"] == "markdown" and NOTE_TAG in (cell.get("metadata") or {}).get("tags", [])


def note(remark: str, quoted_cell: Any = None) -> Any:
    """Return a note that makes a remark, and shows a cell's text and pictures below it."""
    cell = _new_note(f"> **Note from the course update (not graded).** {remark}")
    if quoted_cell is not None:
        cell.source += f"\n\n{_as_markdown(quoted_cell)}"
        if quoted_cell.get("attachments"):
            cell.attachments = quoted_cell.attachments
    return cell


def with_notice(cells: list[Any], changes: list[str], backup: str, gathered: list[str]) -> list[Any]:
    """Put a notice above the cells. It replaces the previous notice, unless the student wrote in that."""
    previous = [cell for cell in cells if _is_unedited_notice(cell)]
    earlier_changes = [change for cell in previous for change in cell.metadata[NOTICE_KEY]["changes"]]
    earlier_changes = [change for change in dict.fromkeys(earlier_changes) if change not in changes]

    paragraphs = [f"**This notebook was updated on {date.today()}.** Your work is still in it."]
    if changes:
        paragraphs += ["The course has changed these sections, so read them again:", _bullets(changes)]
    if earlier_changes:
        paragraphs += ["Earlier updates changed these sections:", _bullets(earlier_changes)]
    if gathered:
        paragraphs += ["Your work from these copies is now in this notebook too:", _bullets(gathered)]
    paragraphs += [
        "Choose *Kernel > Restart Kernel and Run All Cells*, because some outputs may be out of date.",
        f"A backup from before the update is in `{backup}`. You may delete this cell, which is not graded.",
    ]
    notice = _new_note("\n".join(f"> {line}".rstrip() for line in "\n\n".join(paragraphs).split("\n")))
    notice.metadata[NOTICE_KEY] = {"text": text_digest(notice), "changes": changes + earlier_changes}
    return [notice, *(cell for cell in cells if not _is_unedited_notice(cell))]


def _is_unedited_notice(cell: Any) -> bool:
    return cell.metadata.get(NOTICE_KEY, {}).get("text") == text_digest(cell)


def _new_note(text: str) -> Any:
    return new_markdown_cell(text, metadata={"tags": [NOTE_TAG], "slideshow": {"slide_type": "skip"}})


def _bullets(items: list[str]) -> str:
    n_left_out = len(items) - MAX_CHANGES_LISTED
    if n_left_out > 1:
        items = [*items[:MAX_CHANGES_LISTED], f"and {n_left_out} more"]
    return "\n".join(f"- {item}" for item in items)


def _as_markdown(cell: Any) -> str:
    if cell.cell_type == "markdown":
        return cell.source
    fence = "```" + max(re.findall("`+", cell.source), key=len, default="")
    return f"{fence}python\n{cell.source}\n{fence}"
