"""Turn a student's Markdown, with its mathematics and pictures, into HTML that runs and fetches nothing."""

import base64
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import mistune

from ..excerpts import PICTURE_TYPES
from ..submission import read_cells
from .mathjax import Formula, typeset

# As in Jupyter, formulas are taken out before the Markdown is read. A dollar sign inside code starts none.
CODE_OR_FORMULA = re.compile(
    r"(?P<code>(?P<ticks>`+).+?(?P=ticks)|\\\$)"
    r"|\$\$(?P<dollars>.+?)\$\$|\\\\?\[(?P<brackets>.+?)\\\\?\]"
    r"|(?P<environment>\\begin\{(?P<name>[A-Za-z]+\*?)\}.+?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:(?!\n\s*\n)(?:\\[^\n]|[^$]))+?)\$|\\\\?\((?P<parentheses>.+?)\\\\?\)",
    re.DOTALL,
)
DEFINES_A_MACRO = re.compile(r"\\((re)?new(command|environment)|def|let|Declare\w+|definecolor)(?![A-Za-z])")
# Two characters from Unicode's private area enclose the number of a formula that was taken out.
OPEN, CLOSE = "\ue000", "\ue001"


class Renderer:
    """Renders the text of one notebook.

    `pictures` is the folder of stored pictures, or the pictures themselves by name. `notebook` is our copy of the
    notebook. It is read for the student's own macros, which may be defined in any cell.
    """

    def __init__(self, pictures: Path | Mapping[str, bytes], notebook: Path | None = None) -> None:
        self._markdown = mistune.create_markdown(
            renderer=_SafeHtml(pictures), plugins=["table", "strikethrough"]
        )
        self._notebook = notebook
        self._macros: list[Formula] | None = None

    def html(self, text: str) -> str:
        """HTML in the text stays text, a link shows its address, and only the stored pictures appear."""
        plain, formulas = _take_out_formulas(text.replace("\0", ""))
        macros = self._student_macros() if formulas else []
        drawings = typeset((*macros, *formulas))[len(macros) :]
        html = str(self._markdown(plain))
        html = html.replace("<table>", '<div class="wide"><table>').replace("</table>", "</table></div>")
        # Markdown can spell these two characters as entities, so a number may have no formula.
        by_number = {str(number): drawing for number, drawing in enumerate(drawings)}
        return re.sub(rf"{OPEN}(\d+){CLOSE}", lambda place: by_number.get(place[1], ""), html)

    def _student_macros(self) -> list[Formula]:
        if self._macros is None:
            cells = (
                read_cells(self._notebook.read_bytes()) if self._notebook and self._notebook.exists() else []
            )
            texts = [cell.source for cell in cells if cell.kind == "markdown"]
            formulas = [formula for text in texts for formula in _take_out_formulas(text)[1]]
            self._macros = [formula for formula in formulas if DEFINES_A_MACRO.search(formula.latex)]
        return self._macros


def _take_out_formulas(text: str) -> tuple[str, list[Formula]]:
    formulas: list[Formula] = []

    def take_out(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        display = match["dollars"] or match["brackets"] or match["environment"]
        formulas.append(Formula(display or match["inline"] or match["parentheses"], is_display=bool(display)))
        return f"{OPEN}{len(formulas) - 1}{CLOSE}"

    return CODE_OR_FORMULA.sub(take_out, text.replace(OPEN, "")), formulas


class _SafeHtml(mistune.HTMLRenderer):
    def __init__(self, pictures: Path | Mapping[str, bytes]) -> None:
        super().__init__(escape=True)
        self.pictures = pictures

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if text == escape(url) else f"{text} ({escape(url)})"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name = re.fullmatch(rf"[0-9a-f]{{16}}\.({'|'.join(PICTURE_TYPES)})", url)
        content = self._picture(url) if name else None
        if name is None or content is None:
            return f"<i>[A picture that is not inside the notebook: {escape(url[:80])}]</i>"
        address = f"data:{PICTURE_TYPES[name[1]]};base64,{base64.b64encode(content).decode()}"
        return f'<img alt="a picture from the notebook" src="{address}">'

    def heading(self, text: str, level: int, **_: Any) -> str:
        return f"<p><b>{text}</b></p>"

    def block_code(self, code: str, info: str | None = None) -> str:
        return f'<pre class="{"output" if info == "output" else "code"}">{escape(code)}</pre>'

    def _picture(self, name: str) -> bytes | None:
        if not isinstance(self.pictures, Path):
            return self.pictures.get(name)
        return (self.pictures / name).read_bytes() if (self.pictures / name).is_file() else None
