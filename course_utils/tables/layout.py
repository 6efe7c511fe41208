"""Find the table in a file: the longest run of lines that have the same shape, and the header above that run.

Lines above and below the table are left out only if they cannot be rows. If they could be, the user is asked.
"""

import re
from dataclasses import dataclass

from .._input import InputError
from .columns import describe_bad_cell
from .header import Top, column_names, find_top, line_of_names
from .options import ReadOptions
from .shape import Shape, find_runs, most_common_shape, size
from .summaries import count_summary_lines, is_summary_name
from .text import Line, Text

#: A run of another shape competes with the table if it has at least this share of the table's size.
MIN_SHARE_TO_COMPETE = 0.25
SOURCE_OR_NOTE = re.compile(r"(?i)(source|note)s? ?:")
#: Three words, or two with a sign that names do not have. Two plain words could be a row's label.
SENTENCE = re.compile(r".* .+ |.*[:*©].* ")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Where the table is in a file."""

    shape: Shape
    header: Line | None
    rows: list[Line]  #: in a long file, only those near the top and the bottom
    left_out: list[Line]  #: the lines above and below the table


def find_layout(text: Text, options: ReadOptions, n_lines: int, sample_size: int) -> Layout:
    """Find the table by looking at both ends of the text. `n_lines` counts what `skip_footer=` has cut off, too."""
    top, bottom = text.top_and_bottom(sample_size)
    if not (lines := top + bottom):
        raise InputError("there is no table in it. Check that the file was saved, and check skip_rows=.")
    shape = most_common_shape(lines, options)
    runs = find_runs(lines, shape)
    is_one_long_run = bool(runs and top and bottom) and top[-1] in runs[0] and bottom[0] in runs[0]
    if bottom and not (is_one_long_run and sum(any(map(shape.is_clear_row, run)) for run in runs) <= 1):
        return find_layout(text, options, n_lines, 8 * sample_size)  # the two ends are not enough to tell
    if not runs:
        raise InputError("its lines do not form a table. Check the file, or name its separator with sep=.")

    above = find_top(lines, runs[0], shape, options)
    rows = _rows(lines, runs, above, shape, options)
    if not rows:
        raise InputError("there are column names but no rows. If that line is data, pass header=False.")
    left_out = [line for line in lines if not rows[0].number <= line.number <= rows[-1].number]
    layout = Layout(
        shape=shape,
        header=above.header,
        rows=rows,
        left_out=[line for line in left_out if line is not above.header],
    )
    _ask_if_runs_compete(layout, lines, runs, options, n_lines)
    if above.question:
        raise InputError(above.question)
    _ask_about_a_note_that_fits(layout, options, n_lines)
    return layout


def _rows(
    lines: list[Line], runs: list[list[Line]], top: Top, shape: Shape, options: ReadOptions
) -> list[Line]:
    """Return every line that may be a row, from the first to the last. These need not all fit the shape."""
    clear_rows = [line for run in runs[1:] for line in run if shape.is_clear_row(line)]
    first = top.first_row
    if options.skip_rows is None:
        first = min([first, *(line.number for line in clear_rows)])
    rows = [line for line in lines if line.number >= first and not shape.ignores(line)]
    if options.skip_footer is None:
        while len(rows) > 1 and _is_note(rows[-1], rows[-2], shape):
            rows.pop()
    return rows


def _is_note(line: Line, line_above: Line, shape: Shape) -> bool:
    """Return True if a line at the bottom cannot be a row, not even a faulty one."""
    is_marked = line.is_comment or SOURCE_OR_NOTE.match(line.first_text)
    if not shape.number_columns:  # then any text could be a row
        return bool(SOURCE_OR_NOTE.match(line.first_text))
    if shape.numbers(line):
        is_line_of_numbers = shape.fits(line) and len(shape.numbers(line)) > len(shape.words(line))
        return bool(is_marked or is_summary_name(line.first_text)) and not is_line_of_numbers
    is_sentence = len(line.filled_columns) == 1 and SENTENCE.match(line.first_text)
    stands_apart = not shape.fits(line) and not (
        line_above.is_directly_above(line) and shape.fits(line_above)
    )
    return bool(
        is_marked
        or is_sentence
        or stands_apart
        or is_summary_name(line.first_text)
        or not shape.has_width(line)
    )


def _ask_about_a_note_that_fits(layout: Layout, options: ReadOptions, n_lines: int) -> None:
    """A line such as "Source: our lab, 2020" can have the shape of a row. Its name alone must not remove it."""
    last = layout.rows[-1]
    if options.skip_footer is None and len(layout.rows) > 1 and SOURCE_OR_NOTE.match(last.first_text):
        raise InputError(
            f"line {last.number} could be a note or a row. Pass skip_footer={n_lines - last.number + 1} "
            f"to leave it out, or skip_footer={n_lines - last.last_number} to keep it."
        )


def _ask_if_runs_compete(
    layout: Layout, lines: list[Line], runs: list[list[Line]], options: ReadOptions, n_lines: int
) -> None:
    """Stop if a line of another shape interrupts the rows, or if a second table stands above or below them."""
    shape = layout.shape
    tables = [(run, shape) for run in runs if run is runs[0] or any(map(shape.is_clear_row, run))]
    others = [
        line for line in lines if not shape.fits(line) and not line.is_comment and line is not layout.header
    ]
    tables += _second_table(others, runs[0], options)
    tables = sorted(tables, key=lambda table: size(table[0]), reverse=True)[:2]

    belongs = shape.has_width if options.text is True else shape.fits
    if misfit := next((line for line in layout.rows if not belongs(line)), None):
        problem = _describe_misfit(misfit, layout)
    elif any(other_shape is not shape for _, other_shape in tables):
        problem = "it seems to hold more than one table."
    else:
        return
    choices = [
        _how_to_read(run, run_shape, lines, options, n_lines)
        for run, run_shape in sorted(tables, key=lambda table: table[0][0].number)
    ]
    raise InputError(f"{problem} To read only one part, pass {', or '.join(choices)}.")


def _second_table(
    others: list[Line], table: list[Line], options: ReadOptions
) -> list[tuple[list[Line], Shape]]:
    """Return the longest run of numbers among the other lines, with its shape, if it is large enough to compete."""
    if not any(line.n_numbers for line in others):
        return []
    shape = most_common_shape(others, options)
    above = [line for line in others if line.number < table[0].number]
    runs = find_runs(above, shape) + find_runs(others[len(above) :], shape)
    run = max(runs, key=size, default=[])
    competes = shape.number_columns and len(run) > 2 and size(run) >= MIN_SHARE_TO_COMPETE * size(table)
    return [(run, shape)] if competes else []


def _describe_misfit(line: Line, layout: Layout) -> str:
    shape = layout.shape
    if not shape.has_width(line):
        cells = "1 cell" if len(line.cells) == 1 else f"{len(line.cells)} cells"
        return f"line {line.number} has {cells}, but the table has {shape.width} columns, so it may need correcting."
    follows_an_empty_line = (
        not any(row.is_directly_above(line) for row in layout.rows) and line is not layout.rows[0]
    )
    is_all_words = len(shape.words(line)) == len(shape.number_columns) > 1
    repeats_the_header = layout.header is not None and line.cells == layout.header.cells
    if repeats_the_header or (follows_an_empty_line and is_all_words):
        return f"line {line.number} seems to be the header of another table."
    word = shape.words(line)[0]
    column = next(column for column in shape.number_columns if line.cells[column] == word)
    return describe_bad_cell(line.number, column_names(layout.header, shape)[column], word)


def _how_to_read(run: list[Line], shape: Shape, lines: list[Line], options: ReadOptions, n_lines: int) -> str:
    """Return the arguments that select one run together with its header."""
    while len(run) > 1 and _is_note(run[-1], run[-2], shape):
        run = run[:-1]
    run = run[: len(run) - count_summary_lines(run, shape)]
    first = line_of_names(lines, run, shape) or run[0]
    arguments = [f"skip_rows={first.number - 1}"] if first is not lines[0] or options.skip_rows else []
    if run[-1] is not lines[-1] or options.skip_footer:
        arguments.append(f"skip_footer={n_lines - run[-1].last_number}")
    last = run[-1].last_number
    selected = f"line {last}" if first.number == last else f"lines {first.number} to {last}"
    return f"{', '.join(arguments)} for {selected}"
