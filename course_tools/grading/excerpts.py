"""Parts of a submitted notebook as Markdown, with the pictures in them."""

import base64
import hashlib
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from .submission import Cell

MAX_OUTPUT_LENGTH = 5_000  # characters
PICTURE_TYPES = {"png": "image/png", "jpg": "image/jpeg", "gif": "image/gif", "webp": "image/webp"}
PICTURE_TYPES |= {"svg": "image/svg+xml", "bmp": "image/bmp"}
# A picture in Markdown, whose file name may contain brackets, or a picture in HTML.
PICTURE_LINK = re.compile(
    r"""!\[[^\]]*\]\(<?([^\n]*?)>?(?: "[^"]*")?\)(?![^\s)]*\.\w{3,4}\))|<img\b[^>]*?src=["']([^"']*)[^>]*>"""
)


@dataclass(kw_only=True)
class Excerpt:
    """Text from one or more cells. `markdown` refers to each of the `pictures` by its name."""

    text: str = ""  # as the student typed it
    markdown: str = ""
    pictures: dict[str, bytes] = field(default_factory=dict)

    def add(self, cell: Cell, text: str) -> None:
        """Append this text from that cell, with the cell's pictures and saved outputs."""
        self.text = f"{self.text}\n{text}".strip()
        if cell.kind == "code":
            self._append(as_code(text))
            self.add_outputs(cell)
        else:
            self._append(PICTURE_LINK.sub(lambda link: self._keep_linked(cell, link), text))

    def add_outputs(self, cell: Cell, only_figures: bool = False) -> None:
        """Append the figures and the text that were saved as the output of a code cell."""
        for output in cell.outputs:
            if picture := self._keep(output.data):
                self._append(picture)
            elif output.text.strip() and not only_figures:
                self._append(as_code(output.text[:MAX_OUTPUT_LENGTH].rstrip(), "output"))

    def _append(self, markdown: str) -> None:
        self.markdown = f"{self.markdown}\n\n{markdown}".strip()

    def _keep_linked(self, cell: Cell, link: re.Match[str]) -> str:
        address = link[1] or link[2] or ""
        if inline := re.fullmatch(r"(?s)data:([\w/+]+);base64,(.*)", address):
            return self._keep({inline[1]: inline[2]}) or link[0]
        name = address.removeprefix("attachment:")
        return self._keep(cell.attachments.get(name) or cell.attachments.get(unquote(name), {})) or link[0]

    def _keep(self, data: dict[str, Any]) -> str:
        """Keep the picture in an output or an attachment, and return a link to it. Return "" if there is none."""
        for extension, media_type in PICTURE_TYPES.items():
            try:
                text = "".join(data[media_type])
                content = text.encode() if text.lstrip().startswith("<") else base64.b64decode(text)
            except (KeyError, TypeError, ValueError):
                continue
            name = f"{hashlib.sha256(content).hexdigest()[:16]}.{extension}"
            self.pictures[name] = content
            return f"![picture]({name})"
        return ""


def as_code(source: str, language: str = "") -> str:
    """Return Markdown that shows this text exactly as it is."""
    longest_run = max(map(len, re.findall("`+", source)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{source}\n{fence}"
