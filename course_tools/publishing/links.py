"""Turn a link into plain text if it leads to a file that students do not get."""

import copy
import posixpath
import re
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote

from ..assignments import LINK_TO_FILE
from ..upgrading.files import notebook_bytes, parse_notebook


def without_dead_links(files: dict[str, bytes], present: Collection[str]) -> dict[str, bytes]:
    """Return the files, by their paths. In pages and notebooks, only links to the paths in `present` remain."""
    return {name: _file_without_dead_links(name, content, present) for name, content in files.items()}


def _file_without_dead_links(name: str, content: bytes, present: Collection[str]) -> bytes:
    if name.endswith(".md"):
        text = content.decode(errors="surrogateescape")
        return text_without_dead_links(text, name, present).encode(errors="surrogateescape")
    if not name.endswith(".ipynb"):
        return content
    notebook = parse_notebook(content)
    unlinked = unlink_notebook(notebook, name, present)
    return content if unlinked == notebook else notebook_bytes(unlinked)


def unlink_notebook(notebook: Any, path: str, present: Collection[str]) -> Any:
    """Return a copy of the notebook at `path`, in which only links to the paths in `present` remain."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = text_without_dead_links(cell.source, path, present)
    return notebook


def text_without_dead_links(text: str, path: str, present: Collection[str]) -> str:
    """Do the same for a text in Markdown, which stands in the file at `path`."""

    def link_or_its_words(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link["file"])))
        return link[0] if target in present else link["words"]

    return LINK_TO_FILE.sub(link_or_its_words, text)
