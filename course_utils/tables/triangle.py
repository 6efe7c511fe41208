"""Complete a triangle of distances, in which each line is one cell longer than the line above it."""

import csv
import io
from itertools import islice, pairwise

from .._input import InputError
from .cells import to_number
from .text import Line, Text

MIN_LINES = 4  #: fewer lines could form a triangle by accident


def find_triangle(text: Text) -> list[Line]:
    """Return the lines of the triangle that the text holds, or no lines. One line, such as a count, may precede it."""
    if not any(_is_triangle(list(islice(text.lines(), start, MIN_LINES + 1))) for start in (0, 1)):
        return []
    lines = list(text.lines())
    begins_with_count = lines[0].cells == [str(len(lines) - 1)]
    if _is_triangle(lines) and not begins_with_count:
        return lines
    return lines[1:] if _is_triangle(lines[1:]) else []


def _cells(line: Line) -> list[str]:
    """Return the cells without an empty one after a final separator."""
    return line.cells if line.cells[-1] else line.cells[:-1]


def _is_triangle(lines: list[Line]) -> bool:
    steps = {len(_cells(below)) - len(_cells(above)) for above, below in pairwise(lines)}
    are_numbers = all(all(line.are_numbers[1 : len(_cells(line))]) for line in lines)
    return len(lines) >= MIN_LINES and steps in ({1}, {-1}) and are_numbers


def complete_triangle(lines: list[Line]) -> Text:
    """Return the full square of a lower triangle, with a row for each of its lines and no header."""
    rows = [_cells(line) for line in lines]
    has_labels = len(rows[0]) == 2 or not lines[0].are_numbers[0] or to_number(rows[0][0]) != 0
    distances = [row[has_labels:] for row in rows]
    has_zero_diagonal = len(distances[0]) == 1 and all(to_number(row[-1]) == 0 for row in distances)
    # Without a zero diagonal, the first row must be a name alone. Otherwise the first point could be missing.
    begins_with_name = not distances[0] and (not lines[0].n_numbers or rows[0][0] == "1")
    if len(rows[0]) > len(rows[1]) or not (has_zero_diagonal or begins_with_name):
        raise InputError(
            f"lines {lines[0].number} to {lines[-1].number} form a triangle, but not a lower triangle of distances "
            "that has a line for every point. Save the full square matrix instead."
        )
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    output.write("\n" * (lines[0].number - 1))  # so that the rows keep their line numbers
    for i, row in enumerate(rows):
        to_later_points = [later[i] for later in distances[i + 1 :]]
        writer.writerow([*row[:has_labels], *distances[i][:i], "0", *to_later_points])
    return Text(output.getvalue().encode())
