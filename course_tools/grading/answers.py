"""The written answers in a notebook, with their pictures."""

import base64
import hashlib
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from ..assignments import TEXT_STUB, grade_id
from .notebook import Cell, Notebook

LONGEST_OUTPUT = 5_000  # characters
PICTURE_TYPES = {"png": "image/png", "jpg": "image/jpeg", "gif": "image/gif", "webp": "image/webp"}
PICTURE_TYPES |= {"svg": "image/svg+xml", "bmp": "image/bmp"}
PICTURE_LINK = re.compile(
    r"""!\[[^\]]*\]\(<?([^\n]*?)>?(?: "[^"]*")?\)(?![^\s)]*\.\w{3,4}\))|<img\b[^>]*?src=["']([^"']*)[^>]*>"""
)


@dataclass(kw_only=True)
class Answer:
    """`text` is "" if the question was left blank. `shown` is Markdown, with links to `pictures` by name."""

    text: str = ""
    shown: str = ""
    pictures: dict[str, bytes] = field(default_factory=dict)
    doubt: str = ""  # why a blank may not be one

    def add(self, cell: Cell, text: str) -> None:
        """Append this text from that cell."""
        if cell.kind == "code":
            links = "\n\n".join(filter(None, map(self._keep, cell.displayed)))
            printed = (
                f"Its output:\n\n{as_code(cell.printed[:LONGEST_OUTPUT])}" if cell.printed.strip() else ""
            )
            shown = f"{as_code(text)}\n\n{printed}\n\n{links}"
        else:
            shown = PICTURE_LINK.sub(lambda link: self._linked(cell, link[1] or link[2]) or link[0], text)
        self.text, self.shown = f"{self.text}\n{text}".strip(), f"{self.shown}\n\n{shown}".strip()

    def _linked(self, cell: Cell, address: str | None) -> str:
        if inline := re.fullmatch(r"(?s)data:([\w/+]+);base64,(.*)", address or ""):
            return self._keep({inline[1]: inline[2]})
        name = (address or "").removeprefix("attachment:")
        return self._keep(cell.attached.get(name) or cell.attached.get(unquote(name), {}))

    def _keep(self, data: dict[str, Any]) -> str:
        for ending, kind in PICTURE_TYPES.items():
            try:
                text = "".join(data[kind])
                content = text.encode() if text.lstrip().startswith("<") else base64.b64decode(text)
            except (KeyError, TypeError, ValueError):
                continue
            name = f"{hashlib.sha256(content).hexdigest()[:16]}.{ending}"
            self.pictures[name] = content
            return f"![picture]({name})"
        return ""


def as_code(source: str) -> str:
    """Markdown that shows it as it is."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`+", f"{source}`")))
    return f"{fence}\n{source}\n{fence}"


def written_answers(notebook: Notebook) -> tuple[dict[str, Answer], Answer]:
    """An answer runs from its question to the next cell that we gave. Also gives the prose that stands elsewhere."""
    answers, elsewhere = {grade_id(cell): Answer() for cell in notebook.handed_out.written}, Answer()
    given = notebook.handed_out.exercise.cells
    opens = {cell.id: grade_id(cell) for cell in notebook.handed_out.written}
    opens |= {
        question.id: opens[cell.id]
        for question, cell in pairwise(given)
        if cell.id in opens and question.id not in opens
    }
    open_question, found = None, set()
    for cell in notebook.cells:
        origin = notebook.origin(cell)
        if origin is not None:
            open_question = opens.get(origin.id)
            found.add(open_question)
        if not notebook.is_own(cell):
            continue
        if open_question and (origin is None or grade_id(origin) == open_question):
            answers[open_question].add(cell, cell.source.replace(TEXT_STUB, ""))
        elif _is_prose(cell, origin, answers):
            elsewhere.add(cell, _added_lines(cell, origin))
    for name, answer in answers.items():
        if not answer.text:
            answer.doubt = _doubt(name, name in found, answers, elsewhere)
    return answers, elsewhere


def _is_prose(cell: Cell, origin: Any, questions: dict[str, Answer]) -> bool:
    """Text, or code that was our text, or code that names a written question."""
    was_text = origin is not None and origin.cell_type != "code"
    if cell.kind != "code":
        return origin is None or was_text
    return was_text or any(
        re.search(rf"(?im)^\W*(#|\"\"\"|''').*\b{name}\b", cell.source) for name in questions
    )


def _added_lines(cell: Cell, origin: Any) -> str:
    given = (
        {line.strip() for line in origin.source.splitlines() if line.strip()} if origin is not None else set()
    )
    return "\n".join(line for line in cell.source.splitlines() if line.strip() not in given).strip()


def _doubt(name: str, is_found: bool, answers: dict[str, Answer], elsewhere: Answer) -> str:
    for other, answer in answers.items():
        if re.search(rf"(?i)\b{name}\b", answer.text):
            elsewhere.shown += f"\n\n{answer.shown}"
            return f"it is blank, but may be in the cell of {other}, which names it"
    if elsewhere.text:
        return "it is blank, but may be in another cell: the student wrote text elsewhere"
    return "" if is_found else "its cell was not found"
