"""The rule that finds the table in a file: a table is the longest run of lines that have the same shape.

The shape of a line is its number of cells, together with the places in which it has numbers.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from .options import ReadOptions
from .text import MAX_COLUMNS_EXAMINED, Line

#: A number counts as much as this many words, so that a long description loses to a short table.
WORDS_PER_NUMBER = 10


@dataclass(frozen=True, kw_only=True)
class Shape:
    """What the rows of a table look like."""

    width: int  #: the number of cells in a row
    number_columns: tuple[int, ...]
    label_columns: tuple[int, ...]  #: the other columns that are not empty
    missing_marks: frozenset[str]

    @property
    def used_columns(self) -> list[int]:
        """Return the positions of the columns that are not empty."""
        return sorted(self.number_columns + self.label_columns)

    def numbers(self, line: Line) -> list[str]:
        """Return the numbers that a line has in the columns of numbers."""
        return [line.cells[column] for column in self._number_columns_in(line) if line.are_numbers[column]]

    def words(self, line: Line) -> list[str]:
        """Return the cells in the columns of numbers that are neither numbers nor missing."""
        others = (line.cells[i] for i in self._number_columns_in(line) if not line.are_numbers[i])
        return [cell for cell in others if cell not in self.missing_marks]

    def _number_columns_in(self, line: Line) -> list[int]:
        return [column for column in self.number_columns if column < len(line.cells)]

    def has_width(self, line: Line) -> bool:
        """Return True if the line has a cell for each column. Further empty cells do not matter."""
        return len(line.cells) >= self.width and not any(line.cells[self.width :])

    def fits(self, line: Line) -> bool:
        """Return True if the line has this shape."""
        return self.has_width(line) and not self.words(line)

    def nearly_fits(self, line: Line) -> bool:
        """Return True if the line has this shape, except that some of its numbers may be mistyped."""
        return self.has_width(line) and len(self.words(line)) <= len(self.numbers(line))

    def ignores(self, line: Line) -> bool:
        """Return True for a comment or a horizontal rule that cannot be a row. It does not interrupt a run."""
        return (line.is_comment or line.is_horizontal_rule) and not self.has_width(line)

    def looks_like_title(self, line: Line) -> bool:
        """Return True if the line has no number, and has only its first cell or is mostly empty."""
        filled, used = line.filled_columns, self.used_columns
        has_only_first_cell = len(filled) == 1 < len(used) and filled[0] <= used[0]
        return (has_only_first_cell or 2 * len(filled) < len(used)) and not self.numbers(line)

    def is_clear_row(self, line: Line) -> bool:
        """Return True if the line could hardly be a title, a note or a comment."""
        if not self.number_columns:
            return self.fits(line) and not self.looks_like_title(line)
        has_most_numbers = 2 * len(self.numbers(line)) > len(self.number_columns)
        return self.has_width(line) and has_most_numbers and not line.is_comment


def longest_run(lines: Sequence[Line], shape: Shape) -> list[Line]:
    """Return the longest run of consecutive lines that fit the shape."""
    relevant = (line for line in lines if not shape.ignores(line))
    return max((list(run) for fits, run in groupby(relevant, shape.fits) if fits), key=size, default=[])


def size(lines: Sequence[Line]) -> int:
    """Measure lines by their filled cells, with the numbers counting most."""
    return sum(len(line.filled_columns) + (WORDS_PER_NUMBER - 1) * line.n_numbers for line in lines)


def most_common_shape(lines: Sequence[Line], options: ReadOptions) -> Shape:
    """Return the shape that most of the lines have."""
    width = most_common_width(without_comments(lines))
    rows = [line for line in without_comments(lines) if len(line.cells) == width]
    # A line with a single piece of text may be a title or a note, and the first line may be the header.
    if any(len(line.filled_columns) > 1 for line in rows):
        rows = [line for line in rows if len(line.filled_columns) > 1 or line.n_numbers]
    if len(rows) > (3 if rows[0].n_numbers else 1):
        rows = rows[1:]
    used = {column for line in rows for column in line.filled_columns}
    may_be_numbers = used - _columns_stated_as_text(lines, options)
    numbers = {column for column in may_be_numbers if _holds_numbers(rows, column, options.missing_marks)}
    return Shape(
        width=width,
        number_columns=tuple(sorted(numbers)),
        label_columns=tuple(sorted(used - numbers)),
        missing_marks=options.missing_marks,
    )


def without_comments(lines: Sequence[Line]) -> Sequence[Line]:
    """Return the lines that are not comments, unless the "comments" are the data, as colours like #ff0000 are."""
    plain = [line for line in lines if not line.is_comment and not line.is_horizontal_rule]
    return plain if len(plain) > 1 or any(line.n_numbers for line in plain) else lines


def most_common_width(lines: Sequence[Line]) -> int:
    """Return the number of cells per line that accounts for the largest part of the lines."""
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[len(line.cells)] += size([line])
    # Several lines that agree with each other count double, so that one long line does not easily outweigh them.
    counts = Counter(len(line.cells) for line in lines)
    return max(sizes, key=lambda width: sizes[width] * min(counts[width], 2))


def _holds_numbers(lines: Sequence[Line], column: int, missing_marks: frozenset[str]) -> bool:
    """Return True if at least half of the cells are numbers. Lines that have other numbers count most."""
    votes = {True: 0, False: 0}
    for line in lines:
        if line.cells[column] not in missing_marks:
            is_number = line.are_numbers[column]
            votes[is_number] += WORDS_PER_NUMBER if line.n_numbers > is_number else 1
    return votes[True] >= max(votes[False], 1)


def _columns_stated_as_text(lines: Sequence[Line], options: ReadOptions) -> set[int]:
    """Return the positions of the columns that `text=` names. The header is not known yet, so any line will do."""
    default_names = [default_name(column) for column in range(MAX_COLUMNS_EXAMINED)]
    headers = [default_names, *(line.cells for line in lines)] if options.text_columns else []
    return {column for names in headers for column, name in enumerate(names) if name in options.text_columns}


def default_name(column: int) -> str:
    """Return the name of a column that has none in the file."""
    return f"column {column + 1}"
