"""From a file, a DataFrame or an array to one plain table, each of whose rows knows where it came from."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._input import InputError, Table
from ..tables import read_with_lines
from ..tables.parse import distinct
from .columns import as_list, check_columns, is_named_like_a_code
from .preparing import tell


@dataclass(frozen=True, eq=False, kw_only=True)
class Loaded:
    """A table whose rows are numbered from 0, whose names are distinct text, and whose cells are numbers or text."""

    name: str  #: of the file, without its ending
    table: pd.DataFrame
    origin: "pd.Series[Any]"  #: for each row, its place in the file
    given_labels: tuple[str, ...] = ()  #: the columns that came from a file of labels


def load(source: Table, **options: Any) -> Loaded:
    """`options` are those of `read_table`."""
    if isinstance(source, str | Path):
        table, lines, summary = read_with_lines(source, **options)
        print(summary)
        name = Path(Path(source).name.removesuffix(".gz")).stem
        return Loaded(name=name, table=_plain(table), origin=pd.Series(lines))
    text = as_list(options.pop("text", ()))
    if options:
        raise InputError(
            f"The options {list(options)} are for reading a file, but this is a table. Leave them out."
        )
    if not isinstance(source, pd.DataFrame | pd.Series):
        cells = source.toarray() if sparse.issparse(source) else np.asarray(source)
        if not cells.ndim or not cells.size:
            raise InputError(f"Give a file's name in quotes, a DataFrame or an array, and not {source!r}.")
        source = pd.DataFrame(cells.reshape(len(cells), -1)).rename(columns=lambda n: f"column {n + 1}")
    table = _plain(pd.DataFrame(source))
    check_columns(table, *map(str, text))
    table = table.astype(dict.fromkeys(map(str, text), str))
    print(f"Your table: {len(table):,} rows, {table.shape[1]:,} columns.")
    return Loaded(name="table", table=table, origin=pd.Series(table.index, name="row, from 0"))


def ask_about_ids(table: pd.DataFrame) -> None:
    """Before a table is turned over: a column of different whole numbers may number the features, and be no point."""
    numbers = table.select_dtypes("integer").drop(columns="row name", errors="ignore")
    different = [name for name in numbers if numbers[name].is_unique]
    for name in different:
        if is_named_like_a_code(name) or (name == table.columns[0] and table.columns[-1] not in different):
            raise InputError(
                f"Column {name!r} may hold the features' ids. If so, add text=[{name!r}] to READ_OPTIONS; if it is "
                "a point, add text=[]."
            )


def transposed(loaded: Loaded) -> Loaded:
    """For a file with a row for each feature: its columns of numbers become the points."""
    numbers, words = loaded.table.select_dtypes("number"), loaded.table.select_dtypes(exclude="number")
    if "row name" in numbers:
        numbers, words = numbers.drop(columns="row name"), numbers[["row name"]].astype(str)
    best = most_readable(words, 0.5) or next(iter(words), None)
    names = words[best] if best else [f"feature {n + 1}" for n in range(len(numbers))]
    table = pd.DataFrame(numbers.to_numpy().T, columns=distinct(["name", *names])[1:])
    if not numbers.columns.str.fullmatch(r"column \d+").all():
        table.insert(0, "name", numbers.columns)
    print(f"Turned over: {len(table):,} points" + (f", with features named by '{best}'." if best else "."))
    tell("Columns of text left out", words.columns.drop(best, errors="ignore"))
    places = loaded.table.columns.get_indexer(numbers.columns) + 1
    return Loaded(name=loaded.name, table=table, origin=pd.Series(places, name="column in file"))


def with_feature_names(loaded: Loaded, source: Table) -> Loaded:
    """Name the columns of numbers, in order. The count says whether a file of names has a header."""
    numeric, is_file = loaded.table.select_dtypes("number").columns, isinstance(source, str | Path)
    names = load(
        source, **{"header": False, "text": True, "skip_rows": 0, "skip_footer": 0} if is_file else {}
    ).table
    names = names.iloc[1:] if is_file and len(names) == len(numeric) + 1 else names
    _check_count("names of features", len(names), len(numeric), "columns of numbers")
    best = most_readable(names, 0.5) or names.columns[0]
    print(f"The features are now called {', '.join(map(str, names[best].iloc[:3]))}, ...")
    new = dict(zip(numeric, names[best], strict=True))
    return replace(loaded, table=loaded.table.set_axis(distinct(new.get(n, n) for n in loaded.table), axis=1))


def most_readable(table: pd.DataFrame, share: float) -> str | None:
    """Of the columns of text with over this share of different values, the one with the fewest digits and letters."""
    words = table.select_dtypes(exclude="number")
    texts = words.loc[:, (words.nunique() > share * words.count()) & (words.count() > len(words) / 2)].head(
        200
    )
    effort = {
        name: sum(len(cell) + 10 * sum(map(str.isdigit, cell)) for cell in map(str, texts[name]))
        for name in texts
    }
    return min(effort, key=effort.__getitem__, default=None)


def joined(loaded: Loaded, labels: pd.DataFrame, on: Any) -> Loaded:
    """Add columns from a second table. `on` is "order", a column of both, or a pair of columns."""
    choices = f"a column of {list(loaded.table)[:8]} with one of {list(labels)[:8]}, as a pair"
    if on is None:
        raise InputError(f"How do the two files' rows match? Set JOIN_ON to 'order', or to {choices}.")
    if on == "order":
        _check_count("labels", len(labels), len(loaded.table), "rows")
    else:
        ours, theirs = map(str, on if isinstance(on, list | tuple) else (on, on))
        for which, table, name in ("Your table", loaded.table, ours), ("The file of labels", labels, theirs):
            if name not in table:
                raise InputError(f"{which} has no column {name!r}. Set JOIN_ON to {choices}.")
        keys, labels = _as_keys(loaded.table[ours]), labels.dropna(subset=theirs).drop_duplicates()
        known = pd.Index(_as_keys(labels[theirs]))
        if not known.is_unique:
            raise InputError(
                f"The labels have two different rows for {known[known.duplicated()][0]!r}. Keep one."
            )
        if not (n_found := keys.isin(known).sum()):
            raise InputError(f"No key is in both files: {[*keys[:3]]} against {[*known[:3]]}. Check JOIN_ON.")
        print(f"Labels were found for {n_found:,} of {len(keys):,} rows.")
        tell("Keys without labels", pd.Index(keys[~keys.isin(known)].unique()))
        labels = labels.drop(columns=theirs).set_axis(known).reindex(keys)
    labels = labels.rename(columns=lambda name: re.sub(r"^column (\d+)$", r"label \1", name))
    table = pd.concat([loaded.table, labels.reset_index(drop=True)], axis=1)
    table.columns = distinct(table.columns)
    return replace(
        loaded, table=table, given_labels=(*loaded.given_labels, *table.columns[loaded.table.shape[1] :])
    )


def without_codes(loaded: Loaded, codes: Any) -> Loaded:
    """Each of these numbers becomes an empty cell: in every column, or by column as `{name: codes}`."""
    table = loaded.table
    if isinstance(codes, dict):
        check_columns(table, *map(str, codes))
        is_code = table.isin({str(name): _as_codes(each) for name, each in codes.items()})
    else:
        is_code = table.isin(_as_codes(codes))
    if not is_code.any(axis=None):
        return loaded
    counts = is_code.sum().loc[is_code.any()]
    tell("Columns with a code, now empty there", pd.Index([f"{n:,} in {name}" for name, n in counts.items()]))
    return replace(loaded, table=table.mask(is_code))


def _as_codes(codes: Any) -> list[float]:
    if (numbers := pd.to_numeric(pd.Series(as_list(codes), dtype=object), errors="coerce")).isna().any():
        raise InputError(
            f"MISSING_CODES must be numbers, but has {codes!r}. Words go into READ_OPTIONS, as missing=."
        )
    return numbers.tolist()


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    names = table.columns
    if not isinstance(table.index, pd.RangeIndex) or table.index.name:
        names = [table.index.name or "row name", *names]
        table = pd.concat([pd.Series(table.index.to_flat_index()), table.reset_index(drop=True)], axis=1)
    table = table.set_axis(distinct(names), axis=1).reset_index(drop=True).infer_objects()
    for name, kind in table.dtypes.items():
        if kind.kind not in "iuf":  # categories, dates, and yes or no are labels
            table[name] = table[name].astype(object).map(str, na_action="ignore").astype(object)
        elif not isinstance(kind, np.dtype):
            table[name] = table[name].to_numpy(float, na_value=np.nan)
    return table


def _as_keys(column: "pd.Series[Any]") -> "pd.Series[str]":
    """So that 7, 7.0 and "7" match."""
    return column.map(lambda key: str(int(key)) if isinstance(key, float) and key.is_integer() else str(key))


def _check_count(what: str, found: int, wanted: int, of: str) -> None:
    if found != wanted:
        hint = " If its first line is data, add header=False to its options." * (found == wanted - 1)
        raise InputError(f"The file of {what} has {found:,} rows, but your table has {wanted:,} {of}.{hint}")
