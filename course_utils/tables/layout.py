"""Find the table in a file: the run of lines that have the most common shape, and the header above that run.

Lines above and below the table are left out only if they cannot be rows. Every other line has to fit. If a line
does not fit, or if a second run competes with the table, the user is told how to select one of the longest runs.
"""

import re
from dataclasses import dataclass
from itertools import dropwhile

from .._input import InputError
from .header import could_be_header, find_top
from .options import ReadOptions
from .shape import Shape, longest_run, most_common_shape, size
from .summaries import count_summary_lines, is_summary_name
from .text import Line, Text, are_adjacent

#: A second run competes with the table if it has at least this many lines, and this share of the table's size.
MIN_LINES_TO_COMPETE = 3
MIN_SHARE_TO_COMPETE = 0.25
SOURCE_OR_NOTE = re.compile(r"(?i)(source|note)s? ?:")
#: Text counts as a sentence if it has at least three words, or two words and one of the signs : * ©.
#: Two plain words are not enough, because they could be the label of a row.
SENTENCE = re.compile(r".* .+ |.*[:*©].* ")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Where the table is in a file. Of a long file, the lists have only the lines near its two ends."""

    shape: Shape
    header: Line | None
    rows: list[Line]
    left_out: list[Line]  #: the lines above and below the table
    question: str  #: what to ask the user, if the file can also be read in another way


def sample_lines(text: Text, options: ReadOptions) -> list[Line]:
    """Return the lines at both ends of the text, and enough of them to reach the table from both sides."""
    count = text.sample_size
    while True:
        top, bottom = text.top_and_bottom(count)
        if not bottom:
            return top
        shape = most_common_shape(top + bottom, options)
        if top and shape.nearly_fits(top[-1]) and shape.nearly_fits(bottom[0]):
            return top + bottom
        count *= 8


def find_layout(lines: list[Line], options: ReadOptions, n_lines: int) -> Layout:
    """Find the table among the lines. `n_lines` is the length of the whole file."""
    if not lines:
        raise InputError("there is no table in it. Check that the file was saved, and check skip_rows=.")
    shape = most_common_shape(lines, options)
    clear_rows = [line for line in lines if shape.is_clear_row(line)] or longest_run(lines, shape)
    if not clear_rows:
        raise InputError("its lines do not form a table. Check the file, or name its separator with sep=.")
    top = find_top(lines, clear_rows, shape, options)
    rows = top.rows if options.skip_footer is not None else _without_notes(top.rows, shape)
    if not rows:
        raise InputError("there are column names but no rows. If that line is data, pass header=False.")
    above = [line for line in lines if line.number < rows[0].number and line is not top.header]
    below = [line for line in lines if line.number > rows[-1].number]
    if _competing_run(rows, above, below, options):
        raise InputError(f"it seems to hold more than one table. {how_to_select(lines, options, n_lines)}")
    question = top.question or _ask_about_last_row(rows, options, n_lines)
    return Layout(shape=shape, header=top.header, rows=rows, left_out=above + below, question=question)


def _without_notes(lines: list[Line], shape: Shape) -> list[Line]:
    """Return the lines without the notes at their end."""
    end = len(lines)
    last_with_numbers = next((i for i in reversed(range(end)) if shape.numbers(lines[i])), 0)
    while end > 1 and _is_note(lines[end - 1], shape, not are_adjacent(lines[last_with_numbers:end])):
        end -= 1
    return lines[:end]


def _is_note(line: Line, shape: Shape, stands_apart: bool) -> bool:
    """Return True if a line at the bottom cannot be a row, not even one with missing or mistyped cells."""
    is_source = bool(SOURCE_OR_NOTE.match(line.first_text))
    if not shape.number_columns:  # then any other text could be a row
        return is_source
    is_marked = is_source or line.is_comment or is_summary_name(line.first_text)
    if shape.numbers(line):
        return is_marked and not shape.nearly_fits(line)
    is_sentence = len(line.filled_columns) == 1 and bool(SENTENCE.match(line.first_text))
    is_unlike_a_row = shape.looks_like_title(line) or not shape.fits(line)
    return is_marked or is_sentence or not shape.has_width(line) or (stands_apart and is_unlike_a_row)


def _ask_about_last_row(rows: list[Line], options: ReadOptions, n_lines: int) -> str:
    """A line such as "Source: our lab, 2020" can have the shape of a row. Its name alone must not remove it."""
    last = rows[-1]
    if options.skip_footer is not None or not SOURCE_OR_NOTE.match(last.first_text):
        return ""
    return (
        f"line {last.number} could be a note or a row. Pass skip_footer={n_lines - last.number + 1} "
        f"to leave it out, or skip_footer={n_lines - last.last_number} to keep it."
    )


def _competing_run(
    table: list[Line], above: list[Line], below: list[Line], options: ReadOptions
) -> list[Line]:
    """Return the longest run of numbers above or below the table, if it is long enough to be a table too."""
    runs = []
    for part in above, below:
        if lines := [line for line in part if not line.is_comment]:
            shape = most_common_shape(lines, options)
            run = longest_run(lines, shape)
            if shape.number_columns and len(run) >= MIN_LINES_TO_COMPETE:
                runs.append(run)
    run = max(runs, key=size, default=[])
    return run if size(run) >= MIN_SHARE_TO_COMPETE * size(table) else []


def how_to_select(lines: list[Line], options: ReadOptions, n_lines: int) -> str:
    """Return a sentence with the arguments that select the longest run, or the run that competes with it."""
    if not (run := longest_run(lines, most_common_shape(lines, options))):
        return ""
    rival = _competing_run(run, lines[: lines.index(run[0])], lines[lines.index(run[-1]) + 1 :], options)
    runs = sorted(filter(None, [run, rival]), key=lambda run: run[0].number)
    choices = [_arguments_for(run, lines, options, n_lines) for run in runs]
    return f"To read only one part of the file, pass {', or '.join(choices)}."


def _arguments_for(run: list[Line], lines: list[Line], options: ReadOptions, n_lines: int) -> str:
    """Return the arguments that select one run with its header, and without its notes and totals."""
    shape = most_common_shape(run, options)
    run = _without_notes(list(dropwhile(shape.looks_like_title, run)) or run, shape)
    last = run[-1 - count_summary_lines(run, shape)].last_number
    above = [line for line in lines[: lines.index(run[0])] if not line.is_horizontal_rule]
    first = above[-1].number if above and could_be_header(above[-1], run, shape) else run[0].number
    selected = f"line {last}" if first == last else f"lines {first} to {last}"
    return f"skip_rows={first - 1}, skip_footer={n_lines - last} for {selected}"
