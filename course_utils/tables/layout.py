"""Which line has the names, and which lines are no part of the table."""

import re
from collections.abc import Iterator
from itertools import compress, islice
from statistics import mode

import numpy as np

from .._input import Array, InputError
from .cells import fitting_marks, holds_numbers, to_number
from .text import COMMENT, Text

SOURCE = r"(?i)(source|note)s? ?:"
TOTAL = r"(?i)((grand )?totals?|sum|mean|average|median|std\.? ?dev)\W*(\(.*\))?"
PHRASE = r".* .+ |.*[:*©].* "  # three words, or two with a sign; "Ed Wood" may be a row


class Layout:
    """What the rows are like, by the lower half of a sample, which is clear of any titles."""

    def __init__(self, text: Text, missing: set[str], labels: set[str]) -> None:
        n_comments = len(re.findall(rb"\n[#!]", text.content[:1_000_000]))
        self.sample, self.missing = dict(islice(text.records(), 60 + n_comments)), missing
        if not self.sample:
            raise InputError("there is no table in it. Check that it was saved.")
        for cells in self.sample.values() if text.sep == " " else []:
            if cells[0] == "#" and cells[1:] and not fitting_marks(cells[1]):
                cells[:2] = [f"# {cells[1]}"]  # the mark of a comment is no cell
        lines = [*self.sample.values()]
        rows = [cells for cells in lines if any(cells[1:]) and not cells[0].startswith(COMMENT)] or lines
        lower = rows[len(rows) // 2 :]
        self.width = mode(map(len, 2 * lower + rows))
        self.columns = [*zip(*(cells for cells in lower if len(cells) == self.width), strict=True)]
        named = {n for cells in self.sample.values() for n, cell in enumerate(cells) if cell in labels}
        self.numeric = [
            n not in named and holds_numbers(column, missing) for n, column in enumerate(self.columns)
        ]

    def numbers(self, cells: list[str]) -> list[str]:
        """Those that a line has in the columns of numbers."""
        return [*filter(fitting_marks, compress(cells, self.numeric))]

    def words(self, cells: list[str]) -> list[str]:
        """The other filled cells that it has there."""
        return [c for c in compress(cells, self.numeric) if c not in self.missing and not fitting_marks(c)]

    def is_title(self, cells: list[str]) -> bool:
        """Too short for the table; a comment that does not fit it; or words that leave most of the line empty."""
        is_lone = not any(cells[1:]) and any(map(any, self.columns[1:]))
        is_sparse = is_lone or 2 * sum(map(bool, cells)) < self.width
        is_comment = cells[0].startswith(COMMENT) and len(cells) != self.width
        return len(cells) < self.width - 1 or is_comment or (is_sparse and not self.numbers(cells))

    def is_footer(self, cells: list[str]) -> bool:
        """A source or a total; or a phrase or comment with no number beside it."""
        first = next(filter(None, cells))
        is_phrase = len(cells) < self.width or (re.match(PHRASE, first) and not any(cells[1:]))
        is_note = (is_phrase or first.startswith(COMMENT)) and not self.numbers(cells)
        is_total = re.fullmatch(TOTAL, first)
        return bool(re.match(SOURCE, first) or (any(self.numeric) and (is_note or is_total)))

    def is_heading(self, cells: list[str]) -> bool:
        """Over most columns of numbers stand words; or years and the like, beside a word or an empty corner."""
        numbers, words = self.numbers(cells), self.words(cells)
        has_corner = words or (not cells[0] and all(self.columns[0]))
        fits = 2 * len(numbers + words) >= sum(self.numeric) > 0 and not any(cells[self.width :])
        return fits and (not numbers or bool(has_corner and _is_scale(numbers)))

    def headings(self, lines: list[int]) -> Iterator[int]:
        """Those above the first line that is mostly numbers."""
        for line in lines:
            if self.is_heading(self.sample[line]):
                yield line
            elif 2 * len(self.numbers(self.sample[line])) > sum(self.numeric):
                return

    def find_names(self, header: bool | None, has_titles: bool) -> tuple[int, int]:
        """The line of names, or 0; and the last line that is not data."""
        lines = [line for line, cells in self.sample.items() if not (has_titles and self.is_title(cells))]
        first, *below = lines or self.sample
        plain = [line for line in lines if not self.sample[line][0].startswith(COMMENT)]
        headings = [] if header is False else [*self.headings(plain)] or [*self.headings(lines)]
        if has_titles and len(headings) > 1 and (self.width > 2 or headings[-1] - 1 in headings):
            choices = ", or ".join(f"skip_rows={line - 1} for line {line}" for line in headings)
            raise InputError(
                f"there are several header rows. To take the names from one, pass {choices}. If one is data, "
                "list its words in missing=, or their columns in text=."
            )
        if headings:
            return headings[-1] if has_titles else first, headings[-1]
        if self._is_names(first, below) if header is None else header:
            return first, first
        if len(self.sample.get(first - 1, ())) == self.width and not self.numeric[0]:
            raise InputError(
                f"line {first - 1} could be a title (pass skip_rows={first - 1}) or a row (skip_rows={first - 2})."
            )
        return 0, first - 1

    def _is_names(self, line: int, below: list[int]) -> bool:
        """Over text alone, names do not recur. A line with numbers is data if it is like those below."""
        first, rows = self.sample[line], [self.sample[number] for number in below]
        columns = zip(zip(first, *rows, strict=False), self.numeric, strict=False)
        labels = [cells for cells, is_numeric in columns if cells[0] and not is_numeric]
        recurs, numbers = any(cells[0] in cells[1:] for cells in labels), self.numbers(first)
        if not (numbers or recurs) or first == ["", "0"]:  # as pandas saves a Series
            return True
        has_word = any(word[0].isalpha() for word in self.words(first))
        heads_groups = any(4 * len({*cells}) < len(cells) for cells in labels)
        is_unlike = numbers and _stands_out(numbers, [*map(self.numbers, rows)], bool(labels))
        if numbers and (recurs or not (has_word or heads_groups or is_unlike)):
            return False
        raise InputError(f"line {line} could be names or a row of data. Pass header=True or header=False.")


def _stands_out(first: list[str], rows: list[list[str]], has_labels: bool) -> bool:
    """Unlike the rows, its numbers are a scale, run up or down, or are whole; or they lie far outside."""
    if _is_scale(first):
        return not any(map(_is_scale, rows[:1]))
    numbers = np.array([_sizes(row) for row in [first, *rows] if len(row) == len(first)])
    top, below = numbers[0], numbers[1:]
    if len(below) < 3:
        return False
    runs = abs(np.sign(np.diff(numbers)).sum(axis=1)) == len(top) - 1
    is_run = len(top) >= (3 if has_labels else 4) and runs[0] and runs.mean() < 0.5
    is_whole = has_labels and not any(top % 1) and np.mean(below % 1 > 0) > 0.8
    return is_run or is_whole or np.mean(abs(top - below.mean(0)) > 3 * np.ptp(below, 0)) > 0.5


def _is_scale(cells: list[str]) -> bool:
    """Years; or equal steps, as in 0, 1 or 400, 410, 420."""
    steps = np.diff(numbers := _sizes(cells))
    is_even = np.allclose(steps, steps[:1]) and (len(steps) > 1 or cells == ["0", "1"])
    return len(steps) > 0 and all(steps) and (is_even or all(abs(numbers - 2000) <= 100))


def _sizes(cells: list[str]) -> Array:
    return np.array([to_number(cell, fitting_marks(cell)[0]) for cell in cells])
