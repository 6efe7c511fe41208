"""Find the header: it is the line above the rows, if that line has a name for each column."""

from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from .first_line import differs_from_rows, has_repeated_label, names_an_axis
from .names import given_names, is_one_name_short
from .options import ReadOptions
from .shape import Shape
from .text import Line, are_adjacent


@dataclass(frozen=True)
class Top:
    """The upper end of a table."""

    header: Line | None
    rows: list[Line]  #: all the lines from the first row on
    question: str = ""  #: what to ask the user, if the file can also be read in another way


def find_top(lines: list[Line], clear_rows: list[Line], shape: Shape, options: ReadOptions) -> Top:
    """Decide which line holds the column names, and where the rows begin."""
    headers = _possible_headers(lines, clear_rows, shape)
    if options.header is False:
        headers = [line for line in headers if not line.is_comment]
    if options.skip_rows is not None:  # the user has said where the table begins
        first = next(line for line in lines if line in headers or not shape.ignores(line))
    elif headers:
        headers = [line for line in headers if not _is_title_above(headers[-1], line, lines, shape)]
        first = headers[0]
    else:
        first = _first_row(lines, clear_rows[0], shape)
        if options.header and (line := _line_above(first, lines)) and _lacks_one_cell(line, shape):
            first = line
    below = [line for line in lines if line.number > first.number and not shape.ignores(line)]

    is_header = options.header
    if is_header is None:
        is_header = _is_header(first, [row for row in clear_rows if row is not first], shape)
    if is_header is False:
        question = _ask_about_line_above(first, lines, shape) if options.skip_rows is None else ""
        return Top(None, [first, *below], question)
    if options.text is not True or options.skip_rows is None:
        below = _below_header_rows(below, headers, shape, options)
    rows = list(dropwhile(lambda line: line.is_horizontal_rule, below))
    if is_header is None:
        question = f"line {first.number} could be column names or a row of data."
        return Top(first, rows, f"{question} Pass header=True or header=False.")
    return Top(first, rows, _ask_about_header(first, rows, lines, shape, options))


def could_be_header(line: Line, rows: list[Line], shape: Shape) -> bool:
    """Return True if the line has about one cell per column, with words where the rows have numbers."""
    min_cells = shape.width if line.is_comment else min(shape.width - 1, len(shape.used_columns))
    is_as_wide = len(line.cells) >= min_cells and not any(line.cells[shape.width :])
    if not is_as_wide or shape.looks_like_title(line) or line.is_horizontal_rule:
        return False
    if not shape.number_columns:  # then a header of the full width cannot be told from a row by its shape
        return is_one_name_short(line, shape) and are_adjacent([line, rows[0]])
    names = _aligned(line, shape)
    return len(shape.words(names)) > len(shape.numbers(names)) or names_an_axis(names, rows, shape)


def _aligned(header: Line, shape: Shape) -> Line:
    """Return the header with exactly one cell above each column."""
    return replace(header, cells=given_names(header, shape))


def _possible_headers(lines: list[Line], clear_rows: list[Line], shape: Shape) -> list[Line]:
    """Return the lines that could hold the names. A comment is considered only if no other line can."""
    *above, first_row = lines[: lines.index(clear_rows[0]) + 1]
    headers = [line for line in above if could_be_header(line, clear_rows, shape)]
    if names_an_axis(first_row, clear_rows[1:], shape):
        headers.append(first_row)
    return [line for line in headers if not line.is_comment] or headers


def _is_title_above(header: Line, line: Line, lines: list[Line], shape: Shape) -> bool:
    """Return True if the upper one of two possible headers is a title.

    It is a title if the lines from it down to the header differ in width, or if an empty line follows and it names
    only a few columns.
    """
    block = lines[lines.index(line) : lines.index(header) + 1]
    differ_in_width = any(
        len(other.cells) != len(header.cells) and not shape.has_width(other) for other in block
    )
    names_few_columns = len(line.filled_columns) < max(3, len(header.filled_columns))
    return differ_in_width or (names_few_columns and not are_adjacent(block))


def _first_row(lines: list[Line], first_clear_row: Line, shape: Shape) -> Line:
    """Go up from the first clear row, as long as the lines could be rows with missing or mistyped cells."""
    first = first_clear_row
    for line in reversed(lines[: lines.index(first)]):
        is_remark = (line.is_comment or line.is_horizontal_rule) and not shape.numbers(line)
        if not shape.has_width(line) or is_remark:
            break
        if not shape.looks_like_title(line):
            first = line
    return first


def _is_header(first: Line, rows: list[Line], shape: Shape) -> bool | None:
    """Return whether the table's first line holds the names, or None if the file does not show it."""
    names = _aligned(first, shape)
    if not shape.numbers(names):
        return True if shape.words(names) or not has_repeated_label(names, rows, shape) else None
    if names_an_axis(names, rows, shape):
        return True
    return None if differs_from_rows(names, rows, shape) else False


def _below_header_rows(
    lines: list[Line], headers: list[Line], shape: Shape, options: ReadOptions
) -> list[Line]:
    """Return the lines without those at the top that continue the header, such as a row of units."""
    lines = [line for line in lines if not headers or line.number > headers[-1].number]
    header_rows = takewhile(lambda line: shape.has_width(line) and not shape.nearly_fits(line), lines)
    return lines if options.text is True else lines[len(list(header_rows)) :]


def _ask_about_header(
    header: Line, rows: list[Line], lines: list[Line], shape: Shape, options: ReadOptions
) -> str:
    """Return a question if the names could be on another line, and otherwise ""."""
    if not rows:
        return ""
    leave_out = f"skip_rows={rows[0].number - 1}"
    if is_one_name_short(header, shape) and not _could_be_row_names(rows, shape):
        return (
            f"line {rows[0].number} has {shape.width} cells, but line {header.number} has {len(header.cells)}. "
            f"Correct line {header.number}, or pass {leave_out} to leave it out."
        )
    if options.skip_rows is not None:
        return ""
    header_rows = [
        line
        for line in lines[lines.index(header) : lines.index(rows[0])]
        if len(line.cells) >= len(header.cells) and line.is_comment == header.is_comment
        if not line.is_horizontal_rule
    ]
    if len(header_rows) > 1:
        choices = ", or ".join(f"skip_rows={line.number - 1} for line {line.number}" for line in header_rows)
        return (
            f"there are several header rows, so choose the line with the column names: pass {choices}. "
            "If one of these lines is data, list its words in missing=, or their columns in text=."
        )
    lacks_names = not set(shape.used_columns[1:]) <= set(_aligned(header, shape).filled_columns)
    if lacks_names and not are_adjacent([header, lines[lines.index(header) + 1]]):
        return (
            f"line {header.number} could be a title or the column names. "
            f"Pass {leave_out} if it is a title, or skip_rows={header.number - 1} if it holds the names."
        )
    return ""


def _could_be_row_names(rows: list[Line], shape: Shape) -> bool:
    """Return True if the first column holds labels, or numbers that are all different."""
    first_cells = [row.cells[0] for row in rows if shape.fits(row)]
    return 0 not in shape.number_columns or len(set(first_cells)) == len(first_cells)


def _line_above(line: Line, lines: list[Line]) -> Line | None:
    """Return the line directly above, unless it is empty, a comment or a horizontal rule."""
    above = next((other for other in lines if are_adjacent([other, line])), None)
    return None if above is None or above.is_comment or above.is_horizontal_rule else above


def _lacks_one_cell(line: Line, shape: Shape) -> bool:
    return len(line.cells) == shape.width - 1 and not shape.looks_like_title(line)


def _ask_about_line_above(first_row: Line, lines: list[Line], shape: Shape) -> str:
    """In a table without a header, return a question if the line above could belong to the table."""
    line = _line_above(first_row, lines)
    if line is None or not (shape.fits(line) or _lacks_one_cell(line, shape)):
        return ""
    keep = f"skip_rows={line.number - 1}, header=False if it is a row"
    if _lacks_one_cell(line, shape):
        keep = "header=True if it holds the column names. If it is a row, add its missing cell"
    return f"line {line.number} may be a title. Pass skip_rows={line.last_number} if it is, or {keep}."
