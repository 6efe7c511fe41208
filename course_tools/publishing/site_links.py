"""Check every link of the finished site.

A link that works in Jupyter may not work here, because a notebook has become a page, and its sections have other
ids. Such a link is corrected. A link to something that is not on the site becomes plain text.
"""

import html
import os
import re
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote, unquote

from docutils.nodes import make_id

LOCAL_LINK = re.compile(
    r"""<a\b(?P<before>[^<>]*?) href=(?P<mark>["'])(?![\w+]+:|//)(?P<address>.*?)(?P=mark)"""
    r"(?P<after>[^<>]*)>(?P<words>.*?)</a>",
    re.DOTALL,
)


def repair_links(site: Path, pages: list[Path]) -> list[str]:
    """Correct the links in these pages of the site. Return a sentence for each link that leads nowhere."""
    files = {os.path.normpath(path) for path in site.rglob("*") if path.is_file()}
    notes = []

    @cache
    def ids_in(page: Path) -> set[str]:
        return set(re.findall(r' (?:id|name)="([^"]*)"', page.read_text("utf-8", "replace")))

    def working_address(page: Path, address: str) -> str | None:
        file, _, section = address.partition("#")
        file = re.sub(r"\.(ipynb|md)$", ".html", file)
        target = Path(os.path.normpath(page.parent / unquote(file.partition("?")[0]))) if file else page
        if str(target) not in files:
            return None
        if not section or target.suffix != ".html" or unquote(section) in ids_in(target):
            return address if file == address.partition("#")[0] else f"{file}#{section}".rstrip("#")
        if (sphinx_id := make_id(unquote(section))) in ids_in(target):
            return f"{file}#{quote(sphinx_id)}"
        return file or None  # The section is missing, so the link leads to the top of the other page.

    def repaired(page: Path, link: re.Match[str]) -> str:
        address = html.unescape(link["address"])
        working = working_address(page, address)
        if working is not None:
            return f'<a{link["before"]} href="{html.escape(working)}"{link["after"]}>{link["words"]}</a>'
        notes.append(
            f"{page.relative_to(site).as_posix()} has a link to {unquote(address).lstrip('#')}, which is not on "
            "the site. The link is shown as plain text."
        )
        return link["words"]

    for page in pages:
        text = page.read_text("utf-8")
        page.write_text(LOCAL_LINK.sub(partial(repaired, page), text), "utf-8")
    return notes
