"""From lines to cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from statistics import multimode
from typing import Any, NamedTuple

from .._input import InputError
from .cells import FLAGGED, fitting_marks, holds_numbers

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", "::": "colons", " ": "blanks"}
COMMENT = "#", "!"
Record = tuple[int, list[str]]  # a line's number, and its cells


class Text(NamedTuple):
    """Whole lines in UTF-8, and how they split into cells."""

    content: bytes
    sep: str = "\t"
    quoting: Any = csv.QUOTE_MINIMAL

    def records(self, line: int = 1) -> Iterator[Record]:
        """Those that are not empty, counted from this line."""
        lines, first = map(bytes.decode, io.BytesIO(self.content)), line
        rows = csv.reader(lines, delimiter=self.sep, quoting=self.quoting, skipinitialspace=True, strict=True)
        try:
            for cells in rows:
                if any(cells := [*map(str.strip, cells)]):
                    yield line, cells
                line = first + rows.line_num
        except csv.Error:
            raise InputError(f"line {line} has a stray quotation mark. Correct it.") from None


def split_at(content: bytes, sep: str) -> Text:
    """Between tabs or blanks, quotation marks are plain characters if one opens a cell and does not close it."""
    if sep == " ":
        content = b"\n".join(map(bytes.strip, content.replace(b"\t", b" ").split(b"\n")))
    elif len(sep.encode()) > 1:  # pandas is quick only with one byte
        content, sep = content.replace(sep.encode(), b"\x1f"), "\x1f"
    content += b"" if content.endswith(b"\n") else b"\n"
    quoted = (
        rf'"(?<![^{sep}\n]")((?:[^"\n]*|[^"{sep}]*)"(?![^{sep}\n]))?'  # its group is empty if it is unclosed
    )
    is_stray = sep in "\t " and not all(re.findall(quoted.encode(), content.replace(b'""', b"")))
    return Text(content, sep, csv.QUOTE_NONE if is_stray else csv.QUOTE_MINIMAL)


def without_flags(content: bytes) -> bytes:
    """Without the letters after a number, or after the colon that stands for none."""
    return re.sub(rf"(?m)(?<=[\t,;|]){FLAGGED}(?=[\t,;|]|$)".encode(), rb"\1", content)


def _evenness(widths: list[int]) -> int:
    """2 if all lines have as many cells, 1 if only the names are one short, as R writes them, and else 0."""
    if len({*widths[1:]}) != 1:
        return 0
    return 2 if widths[0] == widths[1] else int(widths[0] == widths[1] - 1 > 1)


def separator(content: bytes) -> str:
    """The one that gives even rows and leaves most numbers whole. (csv.Sniffer would split decimal commas.)"""
    top = [*islice((line for line in io.BytesIO(content) if line.strip()[:1] not in b"#!"), 30)]
    scores: dict[str, tuple[int, int, int]] = {}
    for sep in SEPARATORS:
        rows: list[list[str]] = []
        with suppress(InputError):
            rows.extend(cells for _, cells in split_at(b"".join(top), sep).records())
        width = max(multimode(map(len, rows)), default=0)
        cells = [cell for row in rows if len(row) == width for cell in row[:200]]
        digits = sum(map(len, numbers := [*filter(fitting_marks, cells)]))
        evenness = _evenness([*map(len, rows)])
        _, most_digits, most_even = max(scores.values(), default=(0, 0, 0))
        is_numeric = 2 * len(numbers) > len(cells) and "\t" not in scores
        is_better = digits > most_digits and (is_numeric or evenness > most_even)
        has_quoted_cells = not scores and any(re.search(rb'" | "', line) for line in top)
        is_better = is_better or (has_quoted_cells and _evenness([*map(len, rows[len(rows) // 2 :])]) == 2)
        if width > 1 and (sep != " " or is_better):  # labels and titles have blanks too
            scores[sep] = evenness if digits else 0, digits, evenness
    lines = [line.decode().strip() for line in top]
    words = [*takewhile(lambda line: not fitting_marks(line), lines)]
    if "," in scores and words and "," not in words[-1] and holds_numbers(lines[len(words) :], set()):
        raise InputError("a comma in it may be part of a number (pass sep=';'), or not (pass sep=',').")
    return max(scores, key=scores.__getitem__, default="\t")
