"""From lines to cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import multimode
from typing import Any, NamedTuple

from ..validation import InputError
from .cells import FLAGGED, is_number

Record = tuple[int, list[str]]  # a line's number, and its cells
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", "::": "colons", " ": "blanks"}


class Text(NamedTuple):
    """Lines in UTF-8, and how they split into cells."""

    content: bytes
    first_line: int = 1
    sep: str = "\t"
    quoting: Any = csv.QUOTE_MINIMAL

    def from_line(self, line: int) -> "Text":
        """Without the lines above it."""
        start = sum(map(len, islice(io.BytesIO(self.content), line - self.first_line)))
        return self._replace(content=self.content[start:], first_line=line)

    def split_at(self, sep: str) -> "Text":
        """Tabs and blanks need no quotation marks. There, they are all plain characters if one is stray."""
        content = self.content
        if sep == " ":
            content = b"\n".join(line.strip() for line in content.replace(b"\t", b" ").split(b"\n"))
        elif len(sep.encode()) > 1:  # pandas is quick only with one character
            content, sep = content.replace(sep.encode(), b"\x1f"), "\x1f"
        is_stray = sep in "\t " and _has_stray_quote(content, sep)
        return Text(content, self.first_line, sep, csv.QUOTE_NONE if is_stray else csv.QUOTE_MINIMAL)

    def without_flags(self) -> "Text":
        """Without the letters after a number, or after the colon that stands for none."""
        flagged = rf"(?m)(?<=[{re.escape(self.sep)}]){FLAGGED}(?=[{re.escape(self.sep)}]|$)"
        return self._replace(content=re.sub(flagged.encode(), rb"\1", self.content))

    def is_empty(self, line: int) -> bool:
        """But for separators."""
        text = io.BytesIO(self.from_line(line).content).readline()
        return not text.replace(b'""', b"").strip(f" \n{self.sep}".encode())

    def records(self) -> Iterator[Record]:
        """Those that are not empty."""
        lines, line = map(bytes.decode, io.BytesIO(self.content)), self.first_line
        rows = csv.reader(lines, delimiter=self.sep, quoting=self.quoting, skipinitialspace=True, strict=True)
        try:
            for cells in rows:
                if any(cells := [cell.strip() for cell in cells]):
                    yield line, cells
                line = self.first_line + rows.line_num
        except csv.Error as error:
            raise InputError(f"line {line} has a stray quotation mark ({error}). Correct it.") from None


def _has_stray_quote(content: bytes, sep: str) -> bool:
    """One that opens a cell and does not close it. A cell may hold separators or line breaks, but not both."""
    opening, closing = rf'"(?<![^{sep}\n]")', rf'(?:[^"\n]*|[^"{sep}]*)"(?![^{sep}\n])'
    return not all(re.findall(f"{opening}({closing})?".encode(), content.replace(b'""', b"")))


def separator(content: bytes) -> str:
    """The one that gives even rows and leaves most numbers whole. (csv.Sniffer would split decimal commas.)"""
    top = [*islice((line for line in io.BytesIO(content) if line.strip()[:1] not in b"#!"), 30)]
    scores, most_digits = {}, 0
    for sep in SEPARATORS:
        rows: list[list[str]] = []
        with suppress(InputError):
            rows.extend(cells for _, cells in Text(b"".join(top)).split_at(sep).records())
        width = max(multimode(map(len, rows)), default=0)
        cells = [cell for row in rows if len(row) == width for cell in row[:200]]
        digits = sum(map(len, numbers := [*filter(is_number, cells)]))
        is_even = {*map(len, rows[1:])} == {width} and len(rows[0]) in (width, max(width - 1, 2))  # R's names
        is_plausible = digits > most_digits and (is_even or 2 * len(numbers) > len(cells))
        if width > 1 and (sep != " " or is_plausible):  # labels and titles have blanks too
            scores[sep], most_digits = (is_even and digits > 0, digits, is_even), max(digits, most_digits)
    lines = [line.decode().strip() for line in top]
    n_above = next((n for n, line in enumerate(lines) if is_number(line)), 0)
    if "," in scores and n_above and "," not in lines[n_above - 1] and all(map(is_number, lines[n_above:])):
        raise InputError("a comma in it may be part of a number (pass sep=';'), or not (pass sep=',').")
    return max(scores, key=scores.__getitem__, default="\t")
