"""Link the site's lectures to the glossary, and the glossary to the sections of the lectures."""

import html
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from nbformat.v4 import new_markdown_cell

ROW = re.compile(r"(?m)^\| \*\*(?P<name>.+?)\*\* \| (?P<meaning>.*?) \| (?P<places>.*) \|\r?\n?")
#: A place where a term is taught. If its lecture is not released, then the place has no link, and does not match.
PLACE = re.compile(r'\[(?P<label>[^\]]*)\]\(\.\./(?P<lecture>[^)]*)\), "(?P<heading>.*?)"(?=; |$)')
#: Only the last alternative is bold text that can become a link. The others are matched in order to skip them.
BOLD_TEXT = re.compile(
    r"```.*?```|`[^`]*`|\$\$.*?\$\$|^#[^\n]*|\[[^\]]*\]\([^)]*\)|<a .*?</a>|\*\*(?P<words>[^*]+)\*\*",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True, kw_only=True)
class Term:
    """A row of the glossary."""

    name: str
    meaning: str
    lectures: list[str]  # the paths of the released lectures that teach it

    @property
    def anchor(self) -> str:
        """The id of the term's row on the glossary's page."""
        return "term-" + re.sub(r"\W+", "-", self.name.lower()).strip("-")


def terms_in(glossary: str) -> list[Term]:
    """Return the terms that stay on the site. The glossary must have links only to released lectures."""
    return [_term(row) for row in ROW.finditer(glossary) if _is_released(row)]


def glossary_page(glossary: str) -> str:
    """Return the glossary without the terms of absent lectures, and with links that lead to sections."""

    def link_to_section(place: re.Match[str]) -> str:
        # `repair_links` replaces the heading by the id that Sphinx has given to its section.
        address = f"../{place['lecture']}#{quote(place['heading'])}"
        return f'<a href="{address}">{place["label"]}, "{place["heading"]}"</a>'

    def rewrite(row: re.Match[str]) -> str:
        if not _is_released(row):
            return ""
        places = "; ".join(map(link_to_section, PLACE.finditer(row["places"]))) or row["places"]
        return f'| <span id="{_term(row).anchor}">**{row["name"]}**</span> | {row["meaning"]} | {places} |\n'

    return ROW.sub(rewrite, glossary)


def link_terms(notebook: Any, name: str, terms: list[Term]) -> None:
    """Link each term that the lecture at the path `name` prints in bold, and list its own terms at its end."""
    own_terms = [term for term in terms if name in term.lectures]
    by_words = {term.name.lower(): term for term in terms}
    # The lecture on t-SNE calls the "cost (of t-SNE)" simply the cost.
    by_words |= {term.name.partition(" (")[0].lower(): term for term in own_terms}

    def link(term: Term, text: str) -> str:
        address = "../" * name.count("/") + f"docs/glossary.html#{term.anchor}"
        tooltip = html.escape(term.meaning.replace("\\|", "|")).replace("|", "&#124;")
        return f'<a class="term" href="{address}" title="{tooltip}">{text}</a>'

    def link_if_term(match: re.Match[str]) -> str:
        words = " ".join((match["words"] or "").lower().split())
        term = by_words.get(words) or by_words.get(words.removesuffix("s"))
        return link(term, match[0]) if term else match[0]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = BOLD_TEXT.sub(link_if_term, cell.source)
    if own_terms:
        links = ", ".join(link(term, term.name) for term in own_terms)
        text = f"## Terms in this lecture\n\nThe glossary explains each of these terms: {links}."
        notebook.cells.append(new_markdown_cell(text))


def _term(row: re.Match[str]) -> Term:
    lectures = [place["lecture"] for place in PLACE.finditer(row["places"])]
    return Term(name=row["name"], meaning=row["meaning"], lectures=lectures)


def _is_released(row: re.Match[str]) -> bool:
    """A term stays if one of its places has a link, or if it names no section of a lecture at all."""
    return bool(PLACE.search(row["places"])) or ', "' not in row["places"]
