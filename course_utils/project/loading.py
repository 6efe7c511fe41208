"""Load a file, a DataFrame or an array as one simple table, and record where each row came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._input import InputError, Table
from .._input.sparse_tables import (
    MAX_CELLS_OF_A_SMALL_TABLE,
    is_sparse,
    is_sparse_column,
    matrix_of,
    table_of,
)
from ..tables import read_with_lines
from ..tables.names import distinct
from .columns import as_list, best_column_of_names, check_columns, is_named_like_an_id_or_code
from .printing import print_names


@dataclass(frozen=True, eq=False, kw_only=True)
class LoadedTable:
    """The student's data, before any column has been chosen as a feature."""

    name: str  #: the name of the file without its extension, or "table" if there was no file
    table: (
        pd.DataFrame
    )  #: Its rows are numbered from 0, its column names are unique, and it holds numbers or text.
    origin: "pd.Series[Any]"  #: where each row came from, such as its line in the file
    added_labels: tuple[str, ...] = ()  #: the columns that came from a separate file of labels


def is_path(source: Table) -> bool:
    """Return True if `source` is the path of a file, and False if it is a table in memory."""
    return isinstance(source, str | Path)


def load(source: Table, **options: Any) -> LoadedTable:
    """Load a file, a DataFrame or an array, and print its size. `options` are passed on to `read_table`."""
    if is_path(source):
        table, line_numbers, summary = read_with_lines(source, **options)
        print(summary)
        name = Path(Path(source).name.removesuffix(".gz")).stem
        return LoadedTable(name=name, table=_simplified(table), origin=pd.Series(line_numbers))

    text_columns = [str(name) for name in as_list(options.pop("text", ()))]
    if options:
        raise InputError(
            f"The options {list(options)} are for reading a file, but your data is already a table. Remove them."
        )
    table = _simplified(_as_data_frame(source))
    check_columns(table, *text_columns)
    table = table.astype(dict.fromkeys(text_columns, str))
    print(f"Your table has {len(table):,} rows and {table.shape[1]:,} columns.")
    return LoadedTable(name="table", table=table, origin=pd.Series(table.index, name="row, from 0"))


def check_no_column_of_ids(table: pd.DataFrame) -> None:
    """Raise an error if a column may hold the ids of the features, because transposing would make it a point."""
    if is_sparse(table):  # A sparse matrix holds only features.
        return
    integers = table.select_dtypes("integer").drop(columns="row name", errors="ignore")
    unique_columns = [name for name in integers if integers[name].is_unique]
    for name in unique_columns:
        # If the last column has no repeated value either, then that is normal for this table.
        is_unusual_first_column = name == table.columns[0] and table.columns[-1] not in unique_columns
        if is_named_like_an_id_or_code(name) or is_unusual_first_column:
            raise InputError(
                f"Column {name!r} may hold the ids of the features. Add text=[{name!r}] to READ_OPTIONS if it "
                "does, or add text=[] if that column is one of your points."
            )


def transposed(loaded: LoadedTable) -> LoadedTable:
    """Transpose a table that has a row for each feature, so that each column of numbers becomes a point.

    One column of text gives the features their names. Any other columns of text are left out.
    """
    numbers = loaded.table.select_dtypes("number")
    text = loaded.table.select_dtypes(exclude="number")
    if "row name" in numbers:
        text = numbers[["row name"]].astype(str)
        numbers = numbers.drop(columns="row name")

    name_column = best_column_of_names(text, 0.5) or next(iter(text), None)
    if name_column:
        feature_names = list(text[name_column])
    else:
        feature_names = [f"feature {n + 1}" for n in range(len(numbers))]
    # The column called "name" will hold the names of the points, so no feature may have that name.
    table = table_of(matrix_of(numbers).T) if is_sparse(numbers) else pd.DataFrame(numbers.to_numpy().T)
    table.columns = pd.Index(distinct(["name", *feature_names])[1:])
    points_have_names = not numbers.columns.str.fullmatch(r"column \d+").all()
    if points_have_names:
        table = pd.concat([pd.Series(numbers.columns, name="name"), table], axis=1)

    print(f"The table was transposed, and now has {len(table):,} points.")
    if name_column:
        print(f"The names of the features come from the column '{name_column}'.")
    print_names("Columns of text that were left out", text.columns.drop(name_column, errors="ignore"))
    column_numbers = loaded.table.columns.get_indexer(numbers.columns) + 1
    return LoadedTable(name=loaded.name, table=table, origin=pd.Series(column_numbers, name="column in file"))


def _as_data_frame(source: Table) -> pd.DataFrame:
    """Convert a table in memory to a DataFrame. An array with more than two axes is flattened row by row."""
    if isinstance(source, pd.DataFrame | pd.Series):
        return pd.DataFrame(source)
    cells = source if sparse.issparse(source) else np.asarray(source)
    if cells.ndim == 0 or 0 in cells.shape:
        raise InputError(f"{source!r} is not a table. Give a file name in quotes, a DataFrame or an array.")
    rows = cells.reshape(cells.shape[0], -1)
    table = table_of(rows) if sparse.issparse(rows) else pd.DataFrame(rows)
    return table.rename(columns=lambda n: f"column {n + 1}")


def _simplified(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table in the form that `LoadedTable` describes. A meaningful index becomes the first column."""
    names = table.columns
    if not isinstance(table.index, pd.RangeIndex) or table.index.name:
        names = [table.index.name or "row name", *names]
        table = pd.concat([pd.Series(table.index.to_flat_index()), table.reset_index(drop=True)], axis=1)
    table = table.set_axis(distinct(names), axis=1).reset_index(drop=True).infer_objects()
    for name, dtype in table.dtypes.items():
        if is_sparse_column(dtype) and table.size > MAX_CELLS_OF_A_SMALL_TABLE:
            continue
        if dtype.kind not in "iuf":  # Categories, dates and booleans become text, so that they are labels.
            table[name] = table[name].astype(object).map(str, na_action="ignore").astype(object)
        elif not isinstance(dtype, np.dtype):  # Pandas' own numeric types, such as Int64, become floats.
            table[name] = table[name].to_numpy(float, na_value=np.nan)
    return table
