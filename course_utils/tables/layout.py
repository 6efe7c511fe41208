"""Which line has the names, and which lines are no part of the table."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from statistics import multimode

from ..validation import InputError
from .cells import holds_numbers, is_number
from .first_line import is_names, is_scale
from .text import Record, Text

COMMENT = "#", "!"
SOURCE = re.compile(r"(?i)(sources?|notes?) ?:")
PHRASE = re.compile(r" .+ |[:*©].* ")  # three words, or two with a sign; "Ed Wood" may be a row
TOTAL = re.compile(r"(?i)((grand )?totals?|sum|mean|average|median|std\.? ?dev)\W*(\(.*\))?")


class Layout:
    """What the rows are like, by the lower half of a sample, which is clear of any titles."""

    def __init__(self, text: Text, missing: Collection[str], has_numbers: bool) -> None:
        n_comments = len(re.findall(rb"\n[#!]", text.content[:1_000_000]))
        self.text, sample = text, [*islice(text.records(), 60 + 2 * n_comments)]
        if not sample:
            raise InputError("there is no table in it. Check that it was saved.")
        rows = [cells for _, cells in sample if any(cells[1:])] or [cells for _, cells in sample]
        lower = rows[len(rows) // 2 :]
        self.sample, self.missing, self.width = sample, missing, max(multimode(map(len, rows + 2 * lower)))
        self.rows = [cells for cells in lower if len(cells) == self.width]
        columns = enumerate(zip(*self.rows, strict=True))
        self.numeric = [n for n, column in columns if has_numbers and holds_numbers(column, missing)]

    def over_numbers(self, cells: list[str]) -> tuple[list[str], list[str]]:
        """The numbers and the words that a line has in the columns of numbers."""
        filled = [cells[n] for n in self.numeric if n < len(cells) and cells[n] not in self.missing]
        return [*filter(is_number, filled)], [cell for cell in filled if not is_number(cell)]

    def lacks_numbers(self, cells: list[str]) -> bool:
        """Though the table has some."""
        return bool(self.numeric) and not self.over_numbers(cells)[0]

    def is_lone(self, cells: list[str]) -> bool:
        """Only its first cell is filled, unlike the rows'."""
        return not any(cells[1:]) and any(any(row[1:]) for row in self.rows)

    def is_title(self, cells: list[str]) -> bool:
        """Too short for the table; a comment that does not fit it; or words that leave most of the line empty."""
        if cells[0].startswith(COMMENT):
            return len(cells) != self.width or self.lacks_numbers(cells)
        is_sparse = 2 * sum(map(bool, cells)) < self.width or self.is_lone(cells)
        return len(cells) < self.width - 1 or (is_sparse and not self.over_numbers(cells)[0])

    def is_footer(self, cells: list[str]) -> bool:
        """A comment; a phrase with no number beside it; a source; or a total."""
        first = next(filter(None, cells))
        if cells[0].startswith(COMMENT):
            return self.is_title(cells)
        is_phrase = len(cells) < self.width or (self.is_lone(cells) and PHRASE.search(first))
        if is_phrase and self.lacks_numbers(cells):
            return True
        return bool(SOURCE.match(first) or (self.numeric and TOTAL.fullmatch(first)))

    def is_heading(self, cells: list[str]) -> bool:
        """Over most columns of numbers stand words; or years and the like, beside a word or an empty corner."""
        (numbers, words), (usual, _) = self.over_numbers(cells), self.over_numbers(self.rows[-1])
        has_corner = bool(words) or (not cells[0] and all(row[0] for row in self.rows))
        if numbers and not (has_corner and is_scale(numbers) and not is_scale(usual)):
            return False
        fits = abs(len(cells) - self.width) <= 1 + cells.count("") and not self.is_lone(cells)
        return fits and 2 * len(numbers + words) >= len(self.numeric) > 0

    def headings(self, records: list[Record]) -> Iterator[Record]:
        """Those above the first line that is mostly numbers."""
        for line, cells in records:
            if self.is_heading(cells):
                yield line, cells
            elif len(cells) >= self.width and 2 * len(self.over_numbers(cells)[0]) > len(self.numeric):
                return

    def find_names(self, header: bool | None, has_titles: bool) -> tuple[Record | None, int]:
        """The line of names, if there is one; and the last line that is not data."""
        uncommented = [record for record in self.sample if not record[1][0].startswith(COMMENT)]
        fitting = [record for record in self.sample if len(self.aligned(record[1])) == self.width]
        headings = [*self.headings(uncommented)] or [*self.headings(fitting)]
        if header is False or not headings:
            return self._first_line(header, has_titles)
        lines = [line for line, _ in headings]
        adjoins = self.sample[self.sample.index(headings[-1]) - 1] in headings + fitting
        if has_titles and len(lines) > 1 and adjoins and not self.text.is_empty(lines[-1] - 1):
            choices = ", or ".join(f"skip_rows={line - 1} for line {line}" for line in lines)
            raise InputError(
                f"there are several header rows. To take the names from one, pass {choices}. If one is data, "
                "list its words in missing=."
            )
        return headings[-1] if has_titles else self.sample[0], lines[-1]

    def _first_line(self, header: bool | None, has_titles: bool) -> tuple[Record | None, int]:
        are_titles = [has_titles and self.is_title(cells) for _, cells in self.sample]
        top = 0 if all(are_titles) else are_titles.index(False)
        (line_above, above), (line, first) = self.sample[top - 1], self.sample[top]
        if header is None:
            rows = [cells for _, cells in self.sample[top + 1 :] if len(cells) == self.width]
            header = is_names(line, [self.aligned(first), *rows], self.numeric, self.missing)
        if header:
            return (line, first), line
        if top and len(above) == self.width and 0 not in self.numeric and not above[0].startswith(COMMENT):
            title, row = f"a title (pass skip_rows={line_above})", f"a row (pass skip_rows={line_above - 1})"
            raise InputError(f"line {line_above} could be {title}, or {row}.")
        return None, line - 1

    def aligned(self, names: list[str]) -> list[str]:
        """A name for each column. R writes none above its row names, and NumPy puts "# " before the first."""
        names = names[1:] if names[0] == "#" and self.text.sep == " " else names
        while len(names) > self.width and not names[-1]:
            names = names[:-1]
        firsts = [cells[0] for cells in self.rows]
        are_row_names = 0 not in self.numeric or len({*firsts}) == len(firsts)
        is_short = len(names) == self.width - 1 and any(cells[-1] for cells in self.rows)
        return ["", *names] if is_short and are_row_names else names
