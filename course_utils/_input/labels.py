"""The row and column labels of pandas objects. Where labels and positions disagree, we ask the user."""

from collections import Counter
from typing import Any

import pandas as pd

from .errors import InputError
from .types import Columns, Table


def align_labelled_rows(X: Table) -> Table:
    """Turn a list of Series or dicts into a DataFrame, which matches their cells by label.

    Any other table is returned as it is.
    """
    if isinstance(X, list | tuple) and X and all(isinstance(row, pd.Series | dict) for row in X):
        return pd.DataFrame([dict(row) for row in X])
    return X


def column_names(X: Table) -> Columns:
    """Return the names of the columns, or None if the table has no names."""
    X = align_labelled_rows(X)
    return tuple(X.columns) if hasattr(X, "columns") else None


def is_reordered(labels: pd.Index, others: pd.Index) -> bool:
    """Return True if both hold the same labels, but in a different order."""
    return list(labels) != list(others) and Counter(labels) == Counter(others)


def check_same_rows(name: str, values: Any, n_points: int) -> None:
    """Refuse labels, names or a map that do not have one entry per point."""
    if name == "labels" and getattr(values, "ndim", 1) != 1:
        raise InputError(f"labels must be one column, but its shape is {values.shape}. Choose one column.")
    if len(values) != n_points:
        raise InputError(f"{name} has {len(values)} entries for {n_points} points. Pass one per point.")


def check_same_order(name: str, values: Any, X: Table) -> None:
    """Refuse labels, names or a map whose pandas index lists the rows of X in another order."""
    labelled = pd.Series | pd.DataFrame
    if isinstance(values, labelled) and isinstance(X, labelled) and is_reordered(values.index, X.index):
        raise InputError(
            f"{name} has the table's row labels, but not in the same order. To match by label, pass "
            f"{name}.loc[table.index]; to match by position, pass {name}.to_numpy()."
        )
