"""Which columns are features. Numbers are, unless the student says otherwise; what may be an id or a code is asked."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from .._input import InputError

CODE_NAME = re.compile(
    r"(?i)(^|[^a-z])(id|code|key|nr|no|zip|postcode|row( names?| number)?|rownames|index|year|date|timestamp"
    r"|class|label|target|cluster|group|batch|sex|gender)\W*$"
)
MOST_CODES = 12


def check_columns(table: pd.DataFrame, *names: Hashable | None) -> None:
    """Refuse a name that is not a column."""
    if unknown := [name for name in names if name is not None and name not in table]:
        raise InputError(f"There is no column {unknown[0]!r}. Choose from {list(table)[:40]}.")


def as_list(names: Any) -> list[Any]:
    """One name may be given without brackets."""
    return [] if names is None else [names] if isinstance(names, str) or np.isscalar(names) else list(names)


def column_roles(table: pd.DataFrame, use: Any = (), set_aside: Any = ()) -> pd.DataFrame:
    """Each column's role, and why: "feature", "label", or "question" until it is named in `use` or `set_aside`."""
    use, set_aside, numbers = as_list(use), as_list(set_aside), table.select_dtypes("number", "timedelta")
    check_columns(table, *use, *set_aside)
    if text := [name for name in use if name not in numbers]:
        raise InputError(f"Column {text[0]!r} holds text, so it cannot be a feature.")
    if both := [name for name in use if name in set_aside]:
        raise InputError(f"Column {both[0]!r} is both to be used and set aside. Choose one.")
    chosen = dict.fromkeys(use, ("feature", "your choice")) | dict.fromkeys(
        set_aside, ("label", "your choice")
    )
    doubts = _doubts(numbers)

    def role(name: Hashable) -> tuple[str, str]:
        if name in chosen:
            return chosen[name]
        if name not in numbers:
            return "label", "text"
        return ("question", doubts[name]) if name in doubts else ("feature", "numbers")

    roles = pd.DataFrame(map(role, table), table.columns, ["role", "why"])
    return roles.assign(distinct=table.nunique(), missing=table.isna().sum())


def is_named_like_a_code(name: Hashable) -> bool:
    """By its last word, as in "customer id" or "GeneID"."""
    return bool(CODE_NAME.search(re.sub("([a-z])([A-Z])", r"\1 \2", str(name))))


def _doubts(numbers: pd.DataFrame) -> dict[Hashable, str]:
    """Only whole numbers can be ids or codes."""
    whole = {}
    for name, column in numbers.items():
        values = column.dropna().to_numpy(float)
        if len(values) and np.isfinite(values).all() and not (values % 1).any() and np.ptp(values):
            whole[name] = values
    ranges = pd.Series(
        [(values.min(), values.max()) for values in whole.values()], dtype=object
    ).value_counts()
    are_counts = (numbers.min() == 0).sum() > 20  # such as pixels, or genes

    def doubt(name: Hashable, values: np.ndarray) -> str:
        if is_named_like_a_code(name):
            return "named like an id or a code"
        if are_counts and values.min() == 0 and (values == 0).sum() > 1:
            return ""
        if (np.diff(values) >= 0).all():
            return "rises from row to row: an id?"
        n_distinct = len(np.unique(values))
        if n_distinct == len(values) > MOST_CODES and (
            np.ptp(values) < 2 * len(values) or np.ptp(values) < values.min() / 10
        ):
            return "all different, and close together: an id?"
        is_a_scale = ranges[(values.min(), values.max())] >= 3  # several questions of a survey share it
        return (
            "a few whole values: a code?"
            if n_distinct <= min(MOST_CODES, len(values) / 3) and not is_a_scale
            else ""
        )

    return {name: why for name, values in whole.items() if (why := doubt(name, values))}
