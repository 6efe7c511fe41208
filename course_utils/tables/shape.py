"""The idea on which the reader rests: a table is the longest run of lines that have the same shape.

The shape of a line is its number of cells, together with the places in which it has numbers.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from .options import ReadOptions
from .text import MAX_COLUMNS_EXAMINED, Line

#: When runs are measured, a number counts as much as this many words. So a long description loses to a short table.
WORDS_PER_NUMBER = 10


@dataclass(frozen=True, kw_only=True)
class Shape:
    """What the rows of a table look like."""

    width: int  #: the number of cells in a row
    number_columns: tuple[int, ...]
    label_columns: tuple[int, ...]  #: the other columns that are not empty
    missing_marks: frozenset[str]

    def numbers(self, line: Line) -> list[str]:
        """Return the numbers that a line has in the columns of numbers."""
        return [line.cells[column] for column in self._present(line) if line.are_numbers[column]]

    def words(self, line: Line) -> list[str]:
        """Return the cells in the columns of numbers that are neither numbers nor missing."""
        others = (line.cells[column] for column in self._present(line) if not line.are_numbers[column])
        return [cell for cell in others if cell not in self.missing_marks]

    def _present(self, line: Line) -> list[int]:
        return [column for column in self.number_columns if column < len(line.cells)]

    def has_width(self, line: Line) -> bool:
        """Return True if the line has a cell for each column. Further empty cells do not matter."""
        return len(line.cells) >= self.width and not any(line.cells[self.width :])

    def fits(self, line: Line) -> bool:
        """Return True if the line has this shape. A few words among its numbers are taken to be faulty cells."""
        return self.has_width(line) and len(self.words(line)) <= len(self.numbers(line))

    def ignores(self, line: Line) -> bool:
        """Return True for a comment or a horizontal rule that does not fit. It does not interrupt a run."""
        return (line.is_comment or line.is_horizontal_rule) and not self.fits(line)

    def is_single_text(self, line: Line) -> bool:
        """Return True if the line has one piece of text at its left end, and the rows have more cells."""
        used_columns = sorted(self.number_columns + self.label_columns)
        is_alone = len(line.filled_columns) == 1 and len(used_columns) > 1
        return is_alone and line.filled_columns[0] <= used_columns[0] and not line.n_numbers

    def is_clear_row(self, line: Line) -> bool:
        """Return True if the line fits and could hardly be a title, a note or a comment."""
        if not self.fits(line) or line.is_comment:
            return False
        if not self.number_columns:
            return not self.is_single_text(line)
        return 2 * len(self.numbers(line)) > len(self.number_columns)


def size(lines: Sequence[Line]) -> int:
    """Measure lines by their cells, with the numbers counting most."""
    return sum(len(line.filled_columns) + (WORDS_PER_NUMBER - 1) * line.n_numbers for line in lines)


def without_comments(lines: Sequence[Line]) -> Sequence[Line]:
    """Return the lines that are not comments, unless the "comments" are the data, as colours like #ff0000 are."""
    plain = [line for line in lines if not line.is_comment and not line.is_horizontal_rule]
    return plain if len(plain) > 1 or any(line.n_numbers for line in plain) else lines


def most_common_width(lines: Sequence[Line]) -> int:
    """Return the number of cells per line that accounts for the largest part of the lines."""
    sizes: Counter[int] = Counter()
    counts: Counter[int] = Counter()
    for line in lines:
        sizes[len(line.cells)] += size([line])
        counts[len(line.cells)] += 1
    # One line cannot outweigh several that agree with each other, however long it is.
    return max(
        sizes, key=lambda width: (counts[width] > 1 and sizes[width] * 2 > max(sizes.values()), sizes[width])
    )


def most_common_shape(lines: Sequence[Line], options: ReadOptions) -> Shape:
    """Return the shape that most of the lines have."""
    width = most_common_width(without_comments(lines))
    voters = [line for line in without_comments(lines) if len(line.cells) == width]
    # The first line may be the header, and a line with a single piece of text may be a title or a note.
    voters = [line for line in voters if len(line.filled_columns) > 1 or line.n_numbers] or voters
    voters = voters if voters[0].n_numbers else voters[1:] or voters
    used_columns = sorted({column for line in voters for column in line.filled_columns})
    stated_as_text = _columns_stated_as_text(lines, options)
    number_columns = tuple(
        column
        for column in used_columns
        if column not in stated_as_text and _holds_numbers(voters, column, options.missing_marks)
    )
    return Shape(
        width=width,
        number_columns=number_columns,
        label_columns=tuple(column for column in used_columns if column not in number_columns),
        missing_marks=options.missing_marks,
    )


def _columns_stated_as_text(lines: Sequence[Line], options: ReadOptions) -> set[int]:
    """Return the positions of the columns that `text=` names. The header is not known yet, so any line will do."""
    if not options.text_columns:
        return set()
    default_names = [default_name(column) for column in range(MAX_COLUMNS_EXAMINED)]
    possible_headers = [default_names, *(line.cells for line in lines)]
    return {
        column
        for names in possible_headers
        for column, name in enumerate(names)
        if name in options.text_columns
    }


def default_name(column: int) -> str:
    """Return the name of a column that has none in the file."""
    return f"column {column + 1}"


def _holds_numbers(lines: Sequence[Line], column: int, missing_marks: frozenset[str]) -> bool:
    """Let the lines vote. A line with many numbers is surely a row, so its vote counts more."""
    votes = {True: 0, False: 0}
    for line in lines:
        if line.cells[column] not in missing_marks:
            is_number = line.are_numbers[column]
            votes[is_number] += 1 + min(line.n_numbers - is_number, 10)
    return votes[True] >= votes[False] and votes[True] > 0


def find_runs(lines: Sequence[Line], shape: Shape) -> list[list[Line]]:
    """Return the runs of consecutive lines that fit the shape, with the longest run first."""
    relevant = (line for line in lines if not shape.ignores(line))
    runs = [list(run) for fits, run in groupby(relevant, shape.fits) if fits]
    return sorted(runs, key=size, reverse=True)
