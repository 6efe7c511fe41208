"""From text to a table: find the layout, parse the rows, and describe what was left out."""

from dataclasses import replace
from itertools import islice

import pandas as pd

from .._input import InputError
from .cells import CODE, abridged, find_decimal_mark, to_number
from .columns import Conversion, as_whole_numbers, convert_columns
from .layout import Layout, find_layout, how_to_select, sample_lines
from .names import column_names, given_names
from .options import ReadOptions
from .rows import parse_rows, select_rows
from .summaries import MAX_SUMMARY_ROWS, Summary, compared_columns, find_summary
from .text import BadLine, Line, Text
from .triangle import complete_triangle, find_triangle

#: The name that pandas gives to a first column of row numbers. That column becomes the index.
ROW_NUMBERS = "Unnamed: 0"
MAX_CHARACTERS_QUOTED = 30


def parse(text: Text, options: ReadOptions) -> tuple[pd.DataFrame, list[str]]:
    """Return the table, with the line numbers as its index, and the remarks on how it was read."""
    n_lines = text.n_lines
    text, skipped = _without_footer(text, options.skip_footer or 0)
    remarks = []
    if triangle := find_triangle(text):
        skipped = [line for line in islice(text.lines(), 1) if line.number < triangle[0].number] + skipped
        text, options = complete_triangle(triangle), replace(options, header=False, skip_footer=0)
        remarks.append("completed a triangle of distances to a square")
    lines = sample_lines(text, options)
    layout = find_layout(lines, options, n_lines)
    try:
        table, more_remarks, left_out = _read_rows(text, layout, options, n_lines)
    except BadLine as error:
        raise InputError(_describe_bad_line(error, text, lines, layout, options, n_lines)) from None

    names = f"names from line {layout.header.number}" if layout.header else "no line of names"
    left_out = sorted(layout.left_out + left_out + skipped, key=lambda line: line.number)
    quoted = [_quote(line) for line in left_out]
    if options.skip_rows:
        quoted.insert(0, "line 1" if options.skip_rows == 1 else f"lines 1 to {options.skip_rows}")
    return table, [names, *remarks, *more_remarks, f"left out {abridged(quoted) or 'nothing'}"]


def _without_footer(text: Text, count: int) -> tuple[Text, list[Line]]:
    """Cut off the last `count` lines, and return those of them that are not empty."""
    if not count:
        return text, []
    n_kept = text.n_lines - count
    if n_kept < 1 or len(text.between(1, n_kept).content.strip().split(b"\n", 1)) < 2:
        raise InputError(f"skip_footer={count} would leave no row. Pass a smaller number.")
    footer = text.between(n_kept + 1, text.n_lines).content.decode().split("\n")
    lines = text.split(footer, n_kept + 1, strict=False)
    return text.between(1, n_kept), [line for line in lines if any(line.cells)]


def _read_rows(
    text: Text, layout: Layout, options: ReadOptions, n_lines: int
) -> tuple[pd.DataFrame, list[str], list[Line]]:
    """Return the table, the remarks on it, and the lines within it that were left out."""
    shape, header = layout.shape, layout.header
    if header and text.sep == " ":  # NumPy writes the header as a comment
        header = replace(header, cells=[header.cells[0].removeprefix("# "), *header.cells[1:]])
    names = column_names(header, shape)
    stated_as_text = set(names if options.text is True else options.text_columns)
    if unknown := stated_as_text - set(names):
        raise InputError(f"text= names {sorted(unknown)}, but the columns are {names[:40]}.")
    rows = select_rows(text, layout.rows[0].number, layout.rows[-1].last_number, shape)
    text_columns = stated_as_text | {names[column] for column in _labels_and_codes(layout)}
    decimal = options.decimal or _decimal_mark(layout, names, text_columns, text.sep)

    table = parse_rows(rows.text, names, text_columns, decimal, options.missing_marks)
    table.index = pd.Index(rows.line_numbers)
    conversion = convert_columns(table, stated_as_text, decimal, options.missing_marks, text.sep)
    remarks = _describe_conversion(conversion)

    summary = _find_summary(table, layout, options)
    # A word such as "Total" may stand in a column of numbers, so faulty cells count only above the statistics.
    end = table.index[summary.position] if summary and options.skip_footer is None else n_lines + 1
    if problems := [problem for problem in conversion.problems if problem[0] < end]:
        raise BadLine(*min(problems))
    if layout.question:
        raise InputError(layout.question)
    summary_lines: list[Line] = []
    if summary and options.skip_footer is None:
        table, summary_lines = _without_summary(table, summary, layout, n_lines)
    elif summary:
        remarks.append(f"kept every row, although line {table.index[summary.position]} {summary.reason}")

    table = _without_empty_edges(table, given_names(header, shape))
    if n_dropped := len(names) - table.shape[1]:
        remarks.append(f"empty columns dropped at the edge: {n_dropped}")
    if rows.n_empty_lines:
        remarks.append(f"empty lines skipped between the rows: {rows.n_empty_lines}")
    return table, remarks, rows.comments + summary_lines


def _labels_and_codes(layout: Layout) -> list[int]:
    """Return the columns that pandas must not parse as numbers."""
    shape = layout.shape
    with_codes = [
        column
        for column in shape.number_columns
        if any(CODE.fullmatch(row.cells[column]) for row in layout.rows[:30])
    ]
    return [*shape.label_columns, *with_codes]


def _decimal_mark(layout: Layout, names: list[str], text_columns: set[str], sep: str) -> str:
    columns = [column for column in layout.shape.number_columns if names[column] not in text_columns]
    cells = {
        (row.number, names[column]): row.cells[column] for row in layout.rows[:100] for column in columns
    }
    return find_decimal_mark(cells, sep)


def _describe_conversion(conversion: Conversion) -> list[str]:
    remarks = ["decimal comma"] if conversion.decimal == "," else []
    if conversion.kept_as_text:
        remarks.append(f"kept {abridged([repr(name) for name in conversion.kept_as_text])} as text")
    if conversion.with_brackets:
        remarks.append(
            f"read brackets as minus signs in {abridged(list(map(repr, conversion.with_brackets)))}"
        )
    return remarks


def _describe_bad_line(
    error: BadLine, text: Text, sample: list[Line], layout: Layout, options: ReadOptions, n_lines: int
) -> str:
    """Say what is wrong with the line. Unless it is a row with a mistyped cell, say how to select a run, too."""
    shape, line = layout.shape, next(text.lines(error.number))
    fitting_rows = [row.number for row in layout.rows if shape.fits(row)]
    if shape.nearly_fits(line) and fitting_rows and fitting_rows[0] <= line.number <= fitting_rows[-1]:
        return str(error)
    by_number = {line.number: line for line in text.lines_around(line.number) + sample}
    advice = how_to_select([by_number[number] for number in sorted(by_number)], options, n_lines)
    if layout.header and line.cells == layout.header.cells:
        return (
            f"line {line.number} repeats the header. Delete that line if the rows belong together. {advice}"
        )
    return f"{error} {advice}".strip()


def _find_summary(table: pd.DataFrame, layout: Layout, options: ReadOptions) -> Summary | None:
    if options.text is True:  # a total is not a row, even if the user wants the numbers as text
        values = table.iloc[:, compared_columns(layout.shape.number_columns)].fillna("").map(to_number)
    else:
        values = table.iloc[
            :, compared_columns([i for i, dtype in enumerate(table.dtypes) if dtype.kind in "if"])
        ]
    return find_summary(values.to_numpy(float), [row.first_text for row in layout.rows[-MAX_SUMMARY_ROWS:]])


def _without_summary(
    table: pd.DataFrame, summary: Summary, layout: Layout, n_lines: int
) -> tuple[pd.DataFrame, list[Line]]:
    """Leave out the rows of statistics at the bottom, or ask if they could be data."""
    line = table.index[summary.position]
    if not summary.is_certain:
        raise InputError(
            f"line {line} {summary.reason}. Pass skip_footer={n_lines - line + 1} to end the table above line "
            f"{line}, or skip_footer={n_lines - layout.rows[-1].last_number} to keep every row."
        )
    data, statistics = table.iloc[: summary.position].copy(), table.iloc[summary.position :]
    for name, column in statistics.select_dtypes(float).items():
        if (column % 1 != 0).any():  # a mean may be all that made this column floats
            data[name] = as_whole_numbers(data[name])
    return data, [row for row in layout.rows if row.number >= line]


def _without_empty_edges(table: pd.DataFrame, given: list[str]) -> pd.DataFrame:
    """Drop the outer columns that have neither a name nor a value, and mark a first column of row numbers."""

    def is_used(position: int) -> bool:
        return bool(given[position] or table.iloc[:, position].notna().any())

    first = next(filter(is_used, range(len(given))), 0)
    last = next(filter(is_used, reversed(range(len(given)))), 0)
    table = table.iloc[:, first : last + 1]
    are_row_numbers = any(given) and not given[first] and table.dtypes.iloc[0].kind == "i"
    return table.rename(columns={table.columns[0]: ROW_NUMBERS}) if are_row_numbers else table


def _quote(line: Line) -> str:
    words = " ".join(" ".join(line.cells).split())
    if len(words) > MAX_CHARACTERS_QUOTED:
        words = words[:MAX_CHARACTERS_QUOTED] + "…"
    return f"line {line.number} ({words})"
