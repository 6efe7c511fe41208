"""Find the header: it is the line above the run of rows, if that line has a name for each column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .first_line import differs_from_rows, has_repeated_label, is_surely_header
from .options import ReadOptions
from .shape import Shape, default_name
from .text import MAX_COLUMNS_EXAMINED, Line


@dataclass(frozen=True)
class Top:
    """The upper end of a table."""

    header: Line | None
    first_row: int  #: the number of the line at which the rows begin
    question: str = ""  #: what to ask the user, if the file can also be read in another way


def find_top(lines: list[Line], run: list[Line], shape: Shape, options: ReadOptions) -> Top:
    """Decide which line holds the column names, and where the rows begin."""
    if options.skip_rows is not None:
        return _top_after_skipped_rows(lines, run, shape, options)
    headers = _possible_headers(lines, run, shape)
    if options.header is False:
        plain_headers = [line for line in headers if shape.has_width(line) and not line.is_comment]
        if plain_headers:  # the user says that this line is a row
            return Top(None, _header_block(plain_headers, lines)[0].number)
    elif headers:
        return _top_with_header(headers, lines, run, shape, options)
    return _top_without_line_above(lines, run, shape, options)


def line_of_names(lines: list[Line], run: list[Line], shape: Shape) -> Line | None:
    """Return the line just above a run, if it can be that run's header."""
    above = [line for line in lines[: lines.index(run[0])] if not line.is_horizontal_rule]
    return above[-1] if above and _can_be_header(above[-1], run, shape) else None


def _can_be_header(line: Line, run: Sequence[Line], shape: Shape) -> bool:
    """Return True if the line has about one cell per column, with words where the rows have numbers."""
    if shape.is_single_text(line) or line.is_horizontal_rule or any(line.cells[shape.width :]):
        return False
    if not shape.number_columns:  # a header of the full width is part of the run
        return len(line.cells) == shape.width - 1 and line.is_directly_above(run[0])
    if shape.fits(line):
        return line in run[:3] and is_surely_header(line, run[run.index(line) + 1 :], shape)
    n_used_columns = len(shape.number_columns + shape.label_columns)
    is_wide_enough = len(line.cells) >= min(shape.width - 1, _last_used_column(shape) + 1)
    if _is_one_name_short(line, shape):
        line = Line(line.number, line.last_number, ["", *line.cells])
    is_half_filled = 2 * len(line.filled_columns) >= n_used_columns
    return is_wide_enough and is_half_filled and len(shape.words(line)) > len(shape.numbers(line))


def _last_used_column(shape: Shape) -> int:
    if shape.width > MAX_COLUMNS_EXAMINED:
        return shape.width - 1
    return max(shape.number_columns + shape.label_columns, default=0)


def _possible_headers(lines: list[Line], run: list[Line], shape: Shape) -> list[Line]:
    """Return the lines that could hold the names. A comment is considered only if no other line can."""
    first_with_numbers = next((line for line in run if shape.numbers(line)), run[0])
    candidates = lines[: lines.index(first_with_numbers) + 1]
    headers = [line for line in candidates if _can_be_header(line, run, shape)]
    return [line for line in headers if not line.is_comment] or headers


def _header_block(headers: list[Line], lines: list[Line]) -> list[Line]:
    """Return the last possible header, and those above it in the same block of equally wide lines."""
    start = lines.index(headers[-1])
    while start:
        above = lines[start - 1]
        is_as_wide = above in headers or len(above.cells) == len(headers[-1].cells)
        if not above.is_directly_above(lines[start]) or not is_as_wide or above.is_horizontal_rule:
            break
        start -= 1
    return [line for line in headers if line.number >= lines[start].number]


def _top_with_header(
    headers: list[Line], lines: list[Line], run: list[Line], shape: Shape, options: ReadOptions
) -> Top:
    header = headers[-1]
    below = [line for line in lines[lines.index(header) + 1 :] if not shape.ignores(line)]
    rivals = [line for line in _header_block(headers, lines)[:-1] if _competes(line, header, shape)]
    further_header_rows = _leading_header_rows(below, shape, options)
    first_row = _first_row_number(below[len(further_header_rows) :], header)
    if rivals or further_header_rows:
        return Top(header, first_row, _ask_which_header([*rivals, header]))
    return Top(header, first_row, _question_about_header(header, run, shape, options))


def _competes(line: Line, header: Line, shape: Shape) -> bool:
    """Return True if a line above the header names as many columns as a header would."""
    is_as_wide = len(line.cells) >= min(len(header.cells), shape.width)
    return is_as_wide and 2 * len(shape.words(line) + shape.numbers(line)) >= len(shape.number_columns)


def _ask_which_header(headers: list[Line]) -> str:
    choices = ", or ".join(f"skip_rows={line.number - 1} for line {line.number}" for line in headers)
    return (
        f"there are several header rows, so choose the line with the column names: pass {choices}. "
        "If one of these lines is data, list its words in missing=, or their columns in text=."
    )


def _question_about_header(header: Line, run: list[Line], shape: Shape, options: ReadOptions) -> str:
    """Return a question if the header could also be a title, and otherwise ""."""
    if _lacks_a_name(header, run, shape):
        return _ask_if_title(header, run[0], shape)
    has_numbers = shape.has_width(header) and shape.numbers(header) and not header.is_comment
    if has_numbers and not options.header and not is_surely_header(header, run[1:], shape):
        return (
            f"line {header.number} has numbers among its words, so it may not hold the column names. "
            f"Pass header=True if it does, or skip_rows={header.last_number} to leave it out."
        )
    stands_apart = header.last_number + 1 < run[0].number and not header.is_comment
    is_incomplete = len(shape.words(header)) < len(shape.number_columns)
    if stands_apart and is_incomplete and shape.numbers(run[0]) and differs_from_rows(run[0], run[1:], shape):
        return (
            f"the column names could be on two lines. Pass skip_rows={header.number - 1} for line {header.number}, "
            f"or skip_rows={run[0].number - 1}, header=True for line {run[0].number}."
        )
    return ""


def _ask_if_title(line: Line, first_row: Line, shape: Shape) -> str:
    return (
        f"line {first_row.number} has {shape.width} cells, but line {line.number} has {len(line.cells)}. "
        f"Correct line {line.number}, or pass skip_rows={first_row.number - 1} to leave it out."
    )


def _leading_header_rows(lines: list[Line], shape: Shape, options: ReadOptions) -> list[Line]:
    """Return the lines under a header that continue it, such as a row of units."""
    count = 0
    while count < len(lines) and options.text is not True and shape.has_width(line := lines[count]):
        if shape.fits(line) and not is_surely_header(line, lines[count + 1 :], shape):
            break
        count += 1
    return lines[:count]


def _first_row_number(lines: list[Line], header: Line) -> int:
    """Return the number of the first line that is not a rule under the header."""
    numbers = (line.number for line in lines if not line.is_horizontal_rule)
    return next(numbers, (lines[-1] if lines else header).last_number + 1)


def _top_without_line_above(lines: list[Line], run: list[Line], shape: Shape, options: ReadOptions) -> Top:
    """No line above the run can be its header. So the run's first line is the header, or there is none."""
    # A spreadsheet fills up a title with empty cells, so that the title joins the run.
    n_titles = next((count for count, line in enumerate(run) if not _could_be_title(line, shape)), 0)
    first, *rows = run[n_titles:]
    top = _names_or_row(first, rows, shape, options)
    if top.header and not shape.number_columns and (start := _line_after_a_title(run[n_titles:])):
        question = (
            f"line {first.number} could be a title or the column names. Pass skip_rows={start.number - 1} if the "
            f"table begins at line {start.number}, or skip_rows={first.number - 1} if it begins at line {first.number}."
        )
        return Top(first, top.first_row, question)
    above = [line for line in lines[: lines.index(first)] if line.is_directly_above(first)]
    if top.header or top.question or not above or above[0].is_comment or above[0].is_horizontal_rule:
        return top
    line = above[0]
    if shape.fits(line):
        question = (
            f"line {line.number} could be a title or a row. Pass skip_rows={line.last_number} to leave it out, "
            f"or skip_rows={line.number - 1}, header=False to keep it."
        )
        return Top(None, first.number, question)
    is_about_as_wide = len(line.cells) >= shape.width - 1 and not shape.is_single_text(line)
    if is_about_as_wide and shape.has_width(line):
        return Top(None, line.number)  # it is a faulty row
    return Top(None, first.number, _ask_if_title(line, first, shape) if is_about_as_wide else "")


def _line_after_a_title(lines: list[Line]) -> Line | None:
    """In a table without numbers, only an empty line near the top sets a title apart. Return the line after it."""
    after_gaps = [below for above, below in pairwise(lines[:8]) if not above.is_directly_above(below)]
    return after_gaps[0] if len(after_gaps) == 1 and after_gaps[0] in lines[1:3] and len(lines) > 3 else None


def _could_be_title(line: Line, shape: Shape) -> bool:
    is_mostly_empty = 2 * len(line.filled_columns) < len(shape.number_columns + shape.label_columns)
    is_remark = line.is_horizontal_rule or (line.is_comment and bool(shape.number_columns))
    return (shape.is_single_text(line) or is_mostly_empty or is_remark) and not shape.numbers(line)


def _names_or_row(first: Line, rows: list[Line], shape: Shape, options: ReadOptions) -> Top:
    """Decide whether the first line of the table holds the names, although it has the shape of a row."""
    is_header = options.header
    if is_header is None and shape.numbers(first):
        is_header = None if differs_from_rows(first, rows, shape) else False
    elif is_header is None and not has_repeated_label(first, rows[:60], shape):
        is_header = True
    if is_header is None:
        question = (
            f"line {first.number} could be column names or a row of data. Pass header=True or header=False."
        )
        return Top(None, first.number, question)
    return Top(first, _first_row_number(rows, first)) if is_header else Top(None, first.number)


def _top_after_skipped_rows(lines: list[Line], run: list[Line], shape: Shape, options: ReadOptions) -> Top:
    """The user has said where the table begins, so nothing that follows is a title."""
    first = next(line for line in lines if not shape.ignores(line) or _can_be_header(line, run, shape))
    below = [line for line in lines[lines.index(first) + 1 :] if not shape.ignores(line)]
    is_header = _can_be_header(first, run, shape) or (shape.has_width(first) and not shape.fits(first))
    if is_header and options.header is not False:
        further_header_rows = _leading_header_rows(below, shape, options)
        question = _ask_if_title(first, run[0], shape) if _lacks_a_name(first, run, shape) else ""
        return Top(first, _first_row_number(below[len(further_header_rows) :], first), question)
    if not shape.has_width(first):
        return Top(None, first.number)  # this line will be refused as a row
    return _names_or_row(first, [line for line in below if shape.has_width(line)], shape, options)


def _is_one_name_short(header: Line, shape: Shape) -> bool:
    """R writes no name above its column of row names."""
    return len(header.cells) == shape.width - 1 == _last_used_column(shape)


def _lacks_a_name(header: Line, rows: Sequence[Line], shape: Shape) -> bool:
    """Return True if the header is one name short, and the first column does not look like R's row names."""
    if not _is_one_name_short(header, shape) or 0 not in shape.number_columns:
        return False
    row_names = [row.cells[0] for row in rows]
    could_be_title = " " in header.cells[0] and row_names[0] != "1"
    return could_be_title or len(set(row_names)) < len(row_names)


def given_names(header: Line | None, shape: Shape) -> list[str]:
    """Return the header's cell for each column, or "" where the file gives no name."""
    cells = header.cells if header else []
    if header and _is_one_name_short(header, shape):
        cells = ["", *cells]
    return (cells + [""] * shape.width)[: shape.width]


def column_names(header: Line | None, shape: Shape) -> list[str]:
    """Return a different name for each column."""
    return distinct(name or default_name(column) for column, name in enumerate(given_names(header, shape)))


def distinct(names: Iterable[object]) -> list[str]:
    """Return the names as text. A name that has occurred before gets its position added, as in "mass (4)"."""
    seen: dict[str, None] = {}
    for position, name in enumerate(map(str, names), start=1):
        while name in seen:
            name += f" ({position})"
        seen[name] = None
    return list(seen)
