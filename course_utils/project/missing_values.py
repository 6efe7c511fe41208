"""Handle missing values: empty cells, and numbers such as -999 that stand for "not measured"."""

from typing import Any

import pandas as pd

from .._input import InputError
from .._input.sparse_tables import is_sparse_column
from .columns import as_list, check_columns
from .printing import print_names


def without_missing_codes(table: pd.DataFrame, codes: Any) -> pd.DataFrame:
    """Replace the numbers that mean "not measured" by empty cells, and print how many there were.

    `codes` is a number or a list of numbers for all columns, or a dictionary `{column: numbers}`.
    """
    if not as_list(codes):
        return table
    if any(map(is_sparse_column, table.dtypes)):
        raise InputError("A large sparse table cannot have MISSING_CODES. Replace them before you save it.")
    if isinstance(codes, dict):
        check_columns(table, *map(str, codes))
        is_code = table.isin({str(name): _as_numbers(values) for name, values in codes.items()})
    else:
        is_code = table.isin(_as_numbers(codes))
    if not is_code.any(axis=None):
        return table
    counts = is_code.sum().loc[is_code.any()]
    descriptions = pd.Index([f"{count:,} in {name}" for name, count in counts.items()])
    print_names("Columns in which missing-value codes were replaced by empty cells", descriptions)
    return table.mask(is_code)


def fill_missing(features: pd.DataFrame, max_share_missing: float) -> pd.DataFrame:
    """Return the features without empty cells, and print what was changed.

    First, columns that are more than half empty are dropped. Then rows are dropped if their share of empty cells
    is above `max_share_missing`. Each remaining empty cell gets the median of its column.
    """
    if not 0 <= max_share_missing < 1:
        raise InputError(
            f"MOST_MISSING is a share of the cells, so it must be at least 0 and less than 1, but it is "
            f"{max_share_missing}. For 30%, write 0.3."
        )
    keep_column = features.isna().mean() <= 0.5
    keep_row = features.loc[:, keep_column].isna().mean(axis=1) <= max_share_missing
    print_names("Columns left out because they are more than half empty", features.columns[~keep_column])
    print_names("Rows left out because they have too many empty cells", features.index[~keep_row])

    kept = features.loc[keep_row, keep_column].astype(float)
    n_empty = kept.isna().sum().sum()
    print(f"Cells filled with their column's median: {n_empty:,} of {kept.size:,}.")
    if n_empty == 0:  # Computing the medians of a large table takes a while.
        return kept
    return kept.fillna(kept.median())


def _as_numbers(codes: Any) -> list[float]:
    numbers = pd.to_numeric(pd.Series(as_list(codes), dtype=object), errors="coerce")
    if numbers.isna().any():
        raise InputError(
            f"MISSING_CODES must hold only numbers, but it has {codes!r}. If your file marks missing values with "
            "a word, add missing=['that word'] to READ_OPTIONS instead."
        )
    return numbers.tolist()
