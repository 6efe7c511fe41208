"""Find the separator: it is the one that gives the longest run of lines with equally many cells.

`csv.Sniffer` is not used, because it splits numbers at their decimal commas.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, pairwise

from .._input import InputError
from .cells import possible_decimal_marks
from .shape import WORDS_PER_NUMBER, most_common_width, without_comments
from .text import Line, Text, are_adjacent, split_at

#: If two separators are equally good, the earlier one is taken.
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", "::": "colons", " ": "blanks"}


@dataclass(frozen=True, kw_only=True)
class Trial:
    """The result of splitting a sample of the file at one separator."""

    sep: str
    rows: list[Line]  #: the lines that have the most common width
    line_above: Line | None  #: the line above the first of the rows
    n_lines: int  #: the size of the sample

    @property
    def width(self) -> int:
        """Return the number of cells in a row."""
        return len(self.rows[0].cells)

    @property
    def length(self) -> float:
        """Count the rows and their header. R writes a header that is one cell short, which counts half."""
        width_above = len(self.line_above.cells) if self.line_above else 0
        return len(self.rows) + (width_above == self.width) + 0.5 * (1 < width_above == self.width - 1)

    @property
    def weight(self) -> float:
        """Return the length, with lines of numbers counting most, so that a description loses to a short table."""
        return self.length * (WORDS_PER_NUMBER if self.is_mostly_numbers else 1)

    @property
    def characters_in_numbers(self) -> int:
        """Measure how much of the text is numbers. The wrong separator cuts numbers apart, or joins them."""
        return sum(len(cell) for row in self.rows for cell in compress(row.cells, row.are_numbers))

    @property
    def is_mostly_numbers(self) -> bool:
        """Return True if more than half of the cells are numbers."""
        return 2 * sum(row.n_numbers for row in self.rows) > sum(len(row.are_numbers) for row in self.rows)


def find_separator(content: bytes) -> str:
    """Return the separator of a text. A file with a single column gets the tab, which splits nothing."""
    parts = _sample(content)
    sample = b"".join(parts)
    trials = [trial for sep in SEPARATOR_NAMES if (trial := _try_separator(parts, sep))]
    if trials and trials[-1].sep == " " and not _blanks_are_separators(trials[-1], trials[:-1], sample):
        trials.pop()
    if not trials:
        return "\t"
    best = max(trials, key=lambda trial: (trial.weight, trial.characters_in_numbers))
    if best.sep == ",":
        _ask_about_decimal_commas(sample)
    return best.sep


def _sample(content: bytes) -> list[bytes]:
    """Return parts from the top, the middle and the bottom, because the top alone may be a long description."""
    text = Text(content + b"\n")
    count = text.sample_size // 2
    if text.n_lines <= 3 * count:
        return [content]
    starts = text.n_lines // 2, text.n_lines - count // 2
    parts = [text.between(first, first + count // 2).content for first in starts]
    # A line with an odd number of quotation marks may be a fragment of a quoted cell.
    whole_parts = [part for part in parts if not any(line.count(b'"') % 2 for line in part.splitlines())]
    return [text.between(1, count).content, *whole_parts]


def _try_separator(parts: list[bytes], sep: str) -> Trial | None:
    """Split the parts of the sample at `sep`. Return None if that does not give a table of several columns."""
    if not any(sep.encode() in part for part in parts):
        return None
    lines: list[Line] = []
    for part in parts:
        with suppress(InputError):  # a wrong separator, or the end of the part, can break a quoted cell
            lines.extend(split_at(part, sep).lines())
    if not (lines := list(without_comments(lines))) or (width := most_common_width(lines)) == 1:
        return None
    rows = [line for line in lines if len(line.cells) == width]
    rows_with_numbers = [row for row in rows if row.n_numbers]
    if 2 * len(rows_with_numbers) >= len(rows):  # then the lines above and below the numbers are not rows
        rows = rows[rows.index(rows_with_numbers[0]) : rows.index(rows_with_numbers[-1]) + 1]
    ends_the_file = rows[-5:] == lines[-5:]
    if len(rows_with_numbers) < 2 and 2 * len(rows) < len(lines) - 2 and not ends_the_file:
        return None  # these are a few labels that happen to contain the separator
    line_above = next((above for above, below in pairwise(lines) if below is rows[0]), None)
    return Trial(sep=sep, rows=rows, line_above=line_above, n_lines=len(lines))


def _blanks_are_separators(blanks: Trial, others: list[Trial], sample: bytes) -> bool:
    """Labels and titles contain blanks too, so blanks need more evidence than the other separators."""
    rivals = [other for other in others if other.length >= blanks.length]
    if blanks.is_mostly_numbers:
        return not any(rival.sep == "\t" for rival in rivals)
    has_numbers = 2 * sum(row.n_numbers > 0 for row in blanks.rows) > len(blanks.rows)
    has_quoted_cells = b'" ' in sample or b' "' in sample
    # Labels such as "Cluster 1" are a single column if a single name stands directly above them.
    above = blanks.line_above
    is_one_column = (
        above is not None and are_adjacent([above, blanks.rows[0]]) and blanks.length == len(blanks.rows)
    )
    covers_the_file = len(blanks.rows) > max(1, 0.75 * (blanks.n_lines - 3))
    has_close_rival = any(other.length >= blanks.length - 1 > 1 for other in others)
    if rivals or has_close_rival or not covers_the_file:
        return False
    return has_quoted_cells or (has_numbers and not is_one_column)


def _ask_about_decimal_commas(sample: bytes) -> None:
    """Ask if the lines could be one column of numbers such as 1,5 under a name that has no comma."""
    lines = [line.strip() for line in sample.decode().splitlines() if line.strip()]
    are_numbers = [bool(possible_decimal_marks(line)) for line in lines]
    first = are_numbers.index(True) if True in are_numbers else 0
    if first > 0 and "," not in lines[first - 1] and 2 * sum(are_numbers) >= len(lines) - first:
        raise InputError(
            "its commas could be decimal marks in a single column, or could separate two columns. "
            "Pass sep=';' for a single column, or sep=',' for two."
        )
