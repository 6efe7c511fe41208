"""From text to a table: find its names and its foot, parse its rows, and say what was left out."""

import csv
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..validation import InputError
from . import cells
from .layout import Layout
from .rows import parsed_rows
from .text import Record, Text


def parse(
    lines: Text,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    missing: Any = (),
    drop_flags: bool = False,
    text: Collection[str] | bool = (),
) -> tuple[pd.DataFrame, str]:
    """The table, indexed by line; and what there is to say about it."""
    marks = cells.MISSING | {str(mark) for mark in np.array(missing, dtype=object).flat}
    lines = lines.without_flags() if drop_flags else lines
    layout = Layout(lines, marks, has_numbers=text is not True)
    heading, end_of_top = layout.find_names(header, has_titles=skip_rows is None)
    rows = (line for line, row in layout.sample if line > end_of_top and "".join(row).strip("-="))
    if not (first := next(rows, None)):
        raise InputError("there are names but no rows. If that line is data, pass header=False.")
    given = layout.aligned(heading[1]) if heading else [""] * layout.width
    names = distinct(name or f"column {n + 1}" for n, name in enumerate(given))
    labels = set(names if text is True else [text] if isinstance(text, str) else text or ())
    if unknown := labels - set(names):
        raise InputError(f"text= names {sorted(unknown)}, but the columns are {names[:40]}.")
    numeric = [n for n in layout.numeric if n < len(names) and names[n] not in labels]
    decimal = decimal or cells.shown_mark((row[n] for row in layout.rows for n in numeric[:300]), lines.sep)

    body, footer = _without_footer(lines.from_line(first), layout, skip_footer)
    table, comments = parsed_rows(body, len(names), {*numeric}, decimal, marks)
    notes = cells.type_columns(table := table.set_axis(names, axis=1), labels, decimal, marks, lines.sep)
    if skip_footer is None and _ends_in_sums(table):
        table, footer = table.iloc[:-1], [(table.index[-1], ["the sums of the other rows"]), *footer]

    titles = [record for record in layout.sample if record[0] < first and record != heading]
    left_out = cells.abridged([_quoted(*record) for record in titles + comments + footer]) or "nothing"
    named = f"names from line {heading[0]}" if heading else "no line of names"
    return _without_margins(table, given), "; ".join([named, *notes, f"left out {left_out}"])


def distinct(names: Iterable[object]) -> list[str]:
    """As text; a name that has occurred before gets its place added."""
    seen: dict[str, None] = {}
    for place, name in enumerate(map(str, names), start=1):
        while name in seen:
            name += f" ({place})"
        seen[name] = None
    return list(seen)


def _without_footer(body: Text, layout: Layout, skip: int | None) -> tuple[Text, list[Record]]:
    end, footer = len(body.content) - body.content.endswith(b"\n"), list[Record]()
    for line in range(body.first_line + body.content.count(b"\n", 0, end), body.first_line, -1)[:skip]:
        text = body.content[(cut := body.content.rfind(b"\n", 0, end)) + 1 : end]
        if skip is None and text.count(b'"') % 2:  # the end of a cell of several lines
            break
        found = [*Text(text, line, body.sep, csv.QUOTE_NONE if skip else body.quoting).records()]
        if skip is None and found and not layout.is_footer(found[0][1]):
            break
        end, footer = cut, found + footer
    return body._replace(content=body.content[:end]), footer


def _ends_in_sums(table: pd.DataFrame) -> bool:
    last = table.iloc[-1:].select_dtypes("number").iloc[0].dropna()
    are_sums = (np.isclose(table[name].sum(), 2 * value, rtol=1e-6, atol=0) for name, value in last.items())
    return len(table) > 3 and len(last[last != 0]) > 1 and all(are_sums)


def _without_margins(table: pd.DataFrame, given: list[str]) -> pd.DataFrame:
    """A column with neither a name nor a value goes. A first one of whole numbers without a name is row numbers."""
    unnamed = table.loc[:, [not name for name in given]]
    table = table.drop(columns=unnamed.columns[unnamed.isna().all()])
    are_row_numbers = any(given) and table.columns[0] in unnamed and table.dtypes.iloc[0].kind == "i"
    return table.rename(columns={table.columns[0]: "Unnamed: 0"}) if are_row_numbers else table


def _quoted(line: int, row: list[str]) -> str:
    text = " ".join(" ".join(row).split())
    return f"line {line} ({text[:30]}{'…' * (len(text) > 30)})"
