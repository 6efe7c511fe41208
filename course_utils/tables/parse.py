"""From text to a table: find its names and its foot, parse its rows, and say what was left out."""

import csv
import io
from collections.abc import Collection, Iterable
from itertools import compress, islice, starmap
from typing import Any

import numpy as np
import pandas as pd

from .._input import InputError
from .cells import CODE, MISSING, abridged, convert, decimal_mark
from .layout import Layout
from .rows import even_rows, parsed
from .text import Record, Text


def parse(
    source: Text,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    missing: Any = (),
    text: Collection[str] | bool = (),
) -> tuple[pd.DataFrame, str]:
    """The table, indexed by line; and what there is to say about it."""
    marks = MISSING | {*map(str, np.array(missing, dtype=object).flat)}
    labels = {text} if isinstance(text, str) else set() if isinstance(text, bool) else {*(text or ())}
    layout = Layout(source, marks, labels)
    heading, top = layout.find_names(header, has_titles=skip_rows is None)
    top = heading if heading and text is True else top
    rows = {line: cells for line, cells in layout.sample.items() if line > top and "".join(cells).strip("-=")}
    if not (first := min(rows, default=0)):
        raise InputError("there are names but no rows. If that line is data, pass header=False.")
    given = _aligned(layout.sample.get(heading, [""] * layout.width), layout)
    given[0] = given[0].removeprefix("# ") if source.sep == " " else given[0]  # as NumPy writes names
    names = distinct(name or f"column {n + 1}" for n, name in enumerate(given))
    labels = {*names} if text is True else labels
    if unknown := labels - set(names):
        raise InputError(f"text= names {sorted(unknown)}, but the columns are {names[:40]}.")
    are_codes = [any(map(CODE.fullmatch, column)) for column in layout.columns]
    numeric = {
        n: name
        for n, name in compress(enumerate(names), layout.numeric)
        if name not in labels and not are_codes[n]
    }
    cells = {(line, numeric[n]): c for line in rows for n, c in enumerate(rows[line][:300]) if n in numeric}
    decimal = decimal or decimal_mark(cells, source.sep)

    body, footer = _without_footer(source, first, layout, skip_footer)
    body, lines, comments = even_rows(body, first, len(names))
    table = parsed(body, names, {*names} - {*numeric.values()}, decimal, marks).set_axis(lines)
    notes = convert(table, labels, decimal, marks, source.sep)
    if skip_footer is None and _ends_in_sums(table.select_dtypes("number")):
        table, footer = table.iloc[:-1], [(lines[-1], ["the sums of the other rows"]), *footer]

    titles = [(line, cells) for line, cells in layout.sample.items() if heading != line < first]
    left_out = abridged([*starmap(_quoted, titles + comments + footer)]) or "nothing"
    named = f"names from line {heading}" if heading else "no line of names"
    table = _without_margins(table, given)
    n_empty = len(names) - table.shape[1]
    notes += [f"empty columns dropped at the edge: {n_empty}"] if n_empty else []
    return table, "; ".join([named, *notes, f"left out {left_out}"])


def distinct(names: Iterable[object]) -> list[str]:
    """As text; a name that has occurred before gets its place added."""
    seen: dict[str, None] = {}
    for place, name in enumerate(map(str, names), start=1):
        while name in seen:
            name += f" ({place})"
        seen[name] = None
    return list(seen)


def _aligned(names: list[str], layout: Layout) -> list[str]:
    """A name for each column. R writes none above its row names."""
    are_row_names = not layout.numeric[0] or len({*layout.columns[0]}) == len(layout.columns[0])
    if len(names) == layout.width - 1 and any(layout.columns[-1]) and are_row_names:
        return ["", *names]
    return names if any(names[layout.width :]) else names[: layout.width]


def _without_footer(text: Text, first: int, layout: Layout, skip: int | None) -> tuple[Text, list[Record]]:
    content, footer = text.content, list[Record]()
    start, end = sum(map(len, islice(io.BytesIO(content), first - 1))), len(content.rstrip(b"\n"))
    if (skip or 0) > len(lines := range(content.count(b"\n", 0, end) + 1, first, -1)):
        raise InputError(f"skip_footer={skip} would leave no row. Pass a smaller number.")
    for line in lines[:skip]:
        last = content[(cut := content.rfind(b"\n", 0, end)) + 1 : end].decode()
        if any(cells := next(csv.reader([last], delimiter=text.sep, skipinitialspace=True))):
            if skip is None and (last.count('"') % 2 or not layout.is_footer(cells)):
                break
            footer.insert(0, (line, cells))
        end = cut
    return text._replace(content=content[start : end + 1]), footer


def _ends_in_sums(numbers: pd.DataFrame) -> bool:
    last = numbers.iloc[-1].dropna()
    are_sums = (np.isclose(numbers[name].sum(), 2 * value, atol=0) for name, value in last.items())
    return len(numbers) > 3 and sum(last != 0) > 1 and all(are_sums)


def _without_margins(table: pd.DataFrame, given: list[str]) -> pd.DataFrame:
    """Columns at the edge with no name or value go. A first one of whole numbers without a name is row numbers."""
    used = [n for n, name in enumerate(given) if name or table.iloc[:, n].notna().any()] or [0]
    table = table.iloc[:, used[0] : used[-1] + 1]
    are_row_numbers = any(given) and not given[used[0]] and table.dtypes.iloc[0].kind == "i"
    return table.rename(columns={table.columns[0]: "Unnamed: 0"}) if are_row_numbers else table


def _quoted(line: int, cells: list[str]) -> str:
    text = " ".join(" ".join(cells).split())
    return f"line {line} ({text[:30]}{'…' * (len(text) > 30)})"
