"""The rows of a table, parsed by pandas."""

import csv
import io
import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from .._input import InputError
from .text import COMMENT, Record, Text


def even_rows(text: Text, first: int, width: int) -> tuple[Text, Any, list[Record]]:
    """The rows, their lines, and the comments among them. pandas would fill up a short line in silence."""
    if _is_even(text, width):
        return text, range(first, first + text.content.count(b"\n")), []
    writer, lines, comments = csv.writer(rows := io.StringIO(), delimiter="\t"), [], []
    for line, cells in text.records(first):
        if len(cells) >= width and not any(cells[width:]):
            writer.writerow(cells[:width])
            lines.append(line)
        elif cells[0].startswith(COMMENT):
            comments.append((line, cells))
        else:
            raise InputError(
                f"line {line} has {len(cells)} cells, but the table has {width} columns. Correct that line; or, "
                "if the table was misread, pass sep=, skip_rows= or skip_footer=."
            )
    return Text(rows.getvalue().encode()), lines, comments


def _is_even(text: Text, width: int) -> bool:
    """Quickly: no row is empty, and without its cells every line is the same run of separators."""
    if (sep := text.sep.encode()) == b" " and b"  " in text.content:  # a run of blanks is one separator
        return False
    outline = text.content.translate(None, bytes({*range(256)} - {*sep, *b'"\n'}))
    if text.quoting == csv.QUOTE_MINIMAL:
        outline = re.sub(rb'"[^"\n]*"', b"", outline.replace(b'""', b""))
    has_empty_row = re.search(rb'\n[\s"%b]*\n' % re.escape(sep), text.content)
    return not has_empty_row and outline == (sep * (width - 1) + b"\n") * outline.count(b"\n")


def parsed(text: Text, names: list[str], labels: set[str], decimal: str, missing: set[str]) -> pd.DataFrame:
    """The labels are left as text, and so is any column that is not plain numbers, or may be codes such as 007."""
    with warnings.catch_warnings(action="ignore"):  # of a column of mixed types, which is parsed again
        table = pd.read_csv(
            io.BytesIO(text.content),
            sep=text.sep,
            quoting=text.quoting,
            names=names,
            dtype=dict.fromkeys(labels, str) or None,
            na_values={name: [""] if name in labels else missing for name in names} if labels else missing,
            keep_default_na=False,
            skipinitialspace=True,
            decimal=decimal or ("." if text.sep == "," else "\a"),  # not known yet: fractions stay text
        )
    doubtful = _doubtful(table, labels, text)
    return parsed(text, names, labels | doubtful, decimal, missing) if doubtful else table


def _doubtful(table: pd.DataFrame, labels: set[str], text: Text) -> set[str]:
    columns = {name: table[name].to_numpy() for name in {*table} - labels}
    failed = {name for name, column in columns.items() if column.dtype.kind not in "if"}
    whole = {name for name in {*columns} - failed if not any(abs(np.modf(columns[name][:99])[0]) > 0)}
    has_codes = whole and _has_codes_among_numbers(text, table[[*labels]])
    return failed | {name for name in whole if has_codes or (columns[name] >= 1e15).any()}


def _has_codes_among_numbers(text: Text, labels: pd.DataFrame) -> bool:
    """Are there more cells like 007 in the text than in the columns of labels?"""
    edges = re.escape(text.sep.encode()) + rb'"\n '
    code = re.compile(rb"0(?<![^%b]0)\d+(?![^%b])" % (edges, edges))
    in_labels = (len(code.findall("\n".join(labels[name].dropna().tolist()).encode())) for name in labels)
    return (count := len(code.findall(text.content))) > 0 and count > sum(in_labels)
