"""Split the text of a file into lines, and the lines into cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from .._input import InputError
from .cells import FLAGGED_VALUE, possible_decimal_marks

COMMENT_MARKS = ("#", "!")
#: Printed tables number their columns (1), (2) and so on. Such a cell is no evidence that its line is a row.
COLUMN_NUMBER = re.compile(r"\(\d\d?\)")
#: The first columns are enough to tell a row from a title, and looking at all of them would be slow.
MAX_COLUMNS_EXAMINED = 300


class BadLine(Exception):
    """A line between the header and the last row does not fit the table."""

    def __init__(self, number: int, message: str) -> None:
        super().__init__(message)
        self.number = number


@dataclass(frozen=True, eq=False)
class Line:
    """One line of a file. If a quoted cell holds line breaks, `last_number` is larger than `number`."""

    number: int
    last_number: int
    cells: list[str]

    @cached_property
    def are_numbers(self) -> list[bool]:
        """Return, for each of the first cells, whether it is a number."""
        cells = self.cells[:MAX_COLUMNS_EXAMINED]
        return [bool(possible_decimal_marks(cell)) and not COLUMN_NUMBER.fullmatch(cell) for cell in cells]

    @cached_property
    def n_numbers(self) -> int:
        """Return how many of the first cells are numbers."""
        return sum(self.are_numbers)

    @cached_property
    def filled_columns(self) -> list[int]:
        """Return the positions of the cells that are not empty, among the first cells."""
        return [column for column, cell in enumerate(self.cells[:MAX_COLUMNS_EXAMINED]) if cell]

    @property
    def first_text(self) -> str:
        """Return the first cell that is not empty."""
        return next(filter(None, self.cells), "")

    @property
    def is_comment(self) -> bool:
        """Return True if the line begins with a comment mark."""
        return self.cells[0].startswith(COMMENT_MARKS)

    @property
    def is_horizontal_rule(self) -> bool:
        """Return True if the line is drawn from dashes or equals signs."""
        return not any(cell.strip("-=") for cell in self.cells)


def are_adjacent(lines: Iterable[Line]) -> bool:
    """Return True if nothing stands between the lines, not even an empty line."""
    return all(above.last_number + 1 == below.number for above, below in pairwise(lines))


@dataclass(frozen=True)
class Text:
    """Whole lines in UTF-8, each with its line break, and the way that they split into cells."""

    content: bytes
    sep: str = "\t"
    quoting: Any = csv.QUOTE_MINIMAL

    @cached_property
    def line_starts(self) -> Any:
        """Return the position at which each line begins, followed by the length of the text."""
        return np.r_[0, np.flatnonzero(np.frombuffer(self.content, np.uint8) == ord("\n")) + 1]

    @property
    def n_lines(self) -> int:
        """Return the number of lines, including the empty ones."""
        return len(self.line_starts) - 1

    def between(self, first: int, last: int) -> "Text":
        """Return the text from line `first` to line `last`, both included. Lines are counted from 1."""
        if first == 1 and last >= self.n_lines:
            return self
        start, end = self.line_starts[np.minimum([first - 1, last], self.n_lines)]
        return replace(self, content=self.content[start:end])

    def lines(self, first: int = 1) -> Iterator[Line]:
        """Yield the lines that are not empty, beginning with the line that has the number `first`."""
        return (line for line in self.all_lines(first) if any(line.cells))

    def all_lines(self, first: int = 1) -> Iterator[Line]:
        """Yield the lines, including the empty ones."""
        stream = io.BytesIO(self.content)
        stream.seek(self.line_starts[min(first - 1, self.n_lines)])
        return self.split(map(bytes.decode, stream), first)

    def split(self, raw_lines: Iterable[str], first: int, strict: bool = True) -> Iterator[Line]:
        """Split lines into cells. If `strict`, a quotation mark that is never closed is an error."""
        reader = csv.reader(
            raw_lines, delimiter=self.sep, quoting=self.quoting, skipinitialspace=True, strict=strict
        )
        number = first
        try:
            for raw_cells in reader:
                cells = [cell.strip() for cell in raw_cells] or [""]
                if self.sep == " " and cells[0] == "#" and cells[1:] and not possible_decimal_marks(cells[1]):
                    cells[:2] = [f"# {cells[1]}"]  # the mark of a comment is not a cell of its own
                yield Line(number, first + reader.line_num - 1, cells)
                number = first + reader.line_num
        except csv.Error:
            raise InputError(
                f"line {number} has a stray quotation mark. Correct that line, or leave it out with skip_rows= "
                "if it stands above the table."
            ) from None

    def top_and_bottom(self, count: int) -> tuple[list[Line], list[Line]]:
        """Return about `count` lines from each end. If the text is short, the first list has all its lines."""
        if self.n_lines <= 3 * count:
            return list(self.lines()), []
        top = list(takewhile(lambda line: line.number <= count, self.lines()))
        start = max([self.n_lines - count, *(line.last_number for line in top)]) + 1
        # An odd number of quotation marks below a line means that the line begins inside a quoted cell.
        while self.quoting != csv.QUOTE_NONE and self.content.count(b'"', self.line_starts[start - 1]) % 2:
            start += 1
        bottom = list(self.lines(start))
        return (top, bottom) if bottom else self.top_and_bottom(4 * count)

    def lines_around(self, number: int) -> list[Line]:
        """Return a sample of the lines above and below the line that has this number."""
        first = max(1, number - self.sample_size)
        raw_lines = self.between(first, number + self.sample_size).content.decode().split("\n")
        return [line for line in self.split(raw_lines, first, strict=False) if any(line.cells)]

    @property
    def sample_size(self) -> int:
        """Return how many lines to examine at each end: 100, or fewer if the lines are very long."""
        return int(np.clip(100_000 * self.n_lines / (len(self.content) + 1), 12, 100))


def split_at(content: bytes, sep: str) -> Text:
    """Prepare a text whose cells are separated by `sep`, where " " stands for any run of blanks."""
    if sep == " ":
        content = _without_padding(content)
    elif len(sep.encode()) > 1:  # pandas is quick only with a separator of one byte
        content, sep = content.replace(sep.encode(), b"\x1f"), "\x1f"
    if not content.endswith(b"\n"):
        content += b"\n"
    # Programs that separate by tabs or blanks often quote nothing, so there a quotation mark may be plain text.
    has_plain_quotes = sep in "\t " and _has_unclosed_quote(content, sep)
    return Text(content, sep, csv.QUOTE_NONE if has_plain_quotes else csv.QUOTE_MINIMAL)


def _without_padding(content: bytes) -> bytes:
    """Leave one blank between two cells, and none at the ends of a line. Quoted cells keep their blanks."""
    content = content.replace(b"\t", b" ")
    if b'"' in content:
        return b"\n".join(line.strip() for line in content.split(b"\n"))
    characters = np.frombuffer(b"\n" + content + b"\n", np.uint8)
    is_padding = (characters[1:] == ord(" ")) & (characters[:-1] <= ord(" "))
    return characters[1:][~is_padding].tobytes().replace(b" \n", b"\n")[:-1]


def _has_unclosed_quote(content: bytes, sep: str) -> bool:
    """Return True if a quotation mark opens a cell and no second one closes it."""
    if b'"' not in content:
        return False
    opening = rf'"(?<![^{sep}\n]")'
    rest_of_cell = rf'(?:[^"\n]*|[^"{sep}]*)"(?![^{sep}\n])'
    return not all(re.findall(f"{opening}({rest_of_cell})?".encode(), content.replace(b'""', b"")))


def without_flags(content: bytes) -> bytes:
    """Remove the letters that Eurostat puts after a value, so that "6.0 b" becomes "6.0"."""
    return re.sub(rf"(?m)(?<=[\t,;|]){FLAGGED_VALUE}(?=[\t,;|]|$)".encode(), rb"\1", content)
