"""Markdown with maths and pictures, as HTML that runs no script and fetches nothing."""

import base64
import re
from html import escape
from pathlib import Path
from typing import Any

import mistune
import nh3
from latex2mathml.converter import convert

from .answers import PICTURE_TYPES

# As in Jupyter, maths is set aside before the Markdown is read. Code comes first, so that it is passed over.
CODE_OR_MATHS = re.compile(
    r"(?P<code>(?P<ticks>`+).+?(?P=ticks)|\\\$)"
    r"|\$\$(?P<dollars>.+?)\$\$|\\\\?\[(?P<brackets>.+?)\\\\?\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:(?!\n\s*\n)[^$])+)\$|\\\\?\((?P<parentheses>.+?)\\\\?\)",
    re.DOTALL,
)
MATHML = set(
    "math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom menclose msub msup msubsup "
    "munder mover munderover mtable mtr mtd".split()
)
MATHML_SETTINGS = set(
    "display displaystyle scriptlevel mathvariant stretchy fence form accent largeop movablelimits minsize maxsize "
    "lspace rspace linethickness columnalign notation width".split()
)


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, pictures: Path) -> None:
        super().__init__(escape=True)
        self.pictures = pictures

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if text == escape(url) else f"{text} ({escape(url)})"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        kept = re.fullmatch(r"[0-9a-f]{16}\.(\w+)", url)
        if not kept or not (self.pictures / url).is_file():
            return f"<i>[A picture that is not inside the notebook: {escape(url[:80])}]</i>"
        content = base64.b64encode((self.pictures / url).read_bytes()).decode()
        return f'<img alt="a picture in the answer" src="data:{PICTURE_TYPES[kept[1]]};base64,{content}">'

    def heading(self, text: str, level: int, **_: Any) -> str:
        return f"<p><b>{text}</b></p>"


def render(text: str, pictures: Path) -> str:
    """HTML in the text stays text, a link shows its address, and only pictures kept in that folder appear."""
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        block = found["dollars"] or found["brackets"] or found["environment"]
        formulas.append(_mathml(block or found["inline"] or found["parentheses"], bool(block)))
        return f"\ue000{len(formulas) - 1}\ue001"

    plain = CODE_OR_MATHS.sub(set_aside, text.replace("\ue000", ""))
    html = str(mistune.create_markdown(renderer=_Renderer(pictures), plugins=["table"])(plain))
    html = html.replace("<table>", '<div class="wide"><table>').replace("</table>", "</table></div>")
    return re.sub("\ue000(\\d+)\ue001", lambda place: "".join(formulas[int(place[1]) :][:1]), html)


def _mathml(latex: str, is_block: bool) -> str:
    """Browsers draw MathML themselves. What cannot be converted is shown as it was typed."""
    unescaped = re.sub(r"\\.", "", latex)
    if unescaped.count("{") != unescaped.count("}"):  # the converter would close them as it saw fit
        return f"<code>{escape(latex)}</code>"
    simpler = re.sub(r"\\(begin|end)\{equation\*?\}", "", latex)
    simpler = re.sub(r"\\(begin|end)\{(aligned|align|gathered|gather\*?)\}", r"\\\1{align*}", simpler)
    simpler = re.sub(r"\\text\w*\{[^{}]*\}", lambda text: text[0].replace("<", "＜"), simpler)
    simpler = re.sub(r"(\\math(?:bf|bb|cal|rm)) +(\w)", r"\1{\2}", simpler)  # or Chromium loses the style
    simpler = re.sub(r"\\tag\*?\{([^{}]*)\}", r"\\qquad\\text{(\1)}", simpler)
    simpler = re.sub(r"\\not *=", r"\\neq ", simpler)
    if r"\\" in simpler and r"\begin" not in simpler:  # several lines
        simpler = rf"\begin{{matrix}}{simpler}\end{{matrix}}"
    try:
        converted = convert(simpler, display="block" if is_block else "inline")
    except Exception:  # the converter has an exception for each kind of slip
        return f"<code>{escape(latex)}</code>"
    return nh3.clean(converted, tags=MATHML, attributes={"*": MATHML_SETTINGS})
