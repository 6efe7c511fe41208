"""A log has a line for each event: who, what and how many. A map needs a row for each who."""

from collections.abc import Hashable

import pandas as pd

from .._input import InputError, check_size, check_whole
from .columns import check_columns

FEWEST_PARTNERS = 5
MOST_COLUMNS = 5_000


def from_log(
    log: pd.DataFrame, who: Hashable, what: Hashable, how_many: Hashable | None = None
) -> tuple[pd.DataFrame, ...]:
    """The totals, with a row per `who` and a column per `what`; and the columns that describe a `who`."""
    _check_names(log, who, what, how_many)
    lines = log.dropna(subset=[who, what, who if how_many is None else how_many])
    if len(lines) < len(log):
        print(f"Lines of the log left out for an empty cell: {len(log) - len(lines):,}.")
    check_size("A table", lines[who].nunique() * lines[what].nunique(), 30_000_000, "Cut the log.", "cells")
    pairs, people = lines.groupby([who, what], observed=True), lines.groupby(who, observed=True)
    totals = (pairs.size() if how_many is None else pairs[how_many].sum()).unstack(fill_value=0)
    fixed = [name for name in log if name not in (what, how_many) and people[name].nunique().max() == 1]
    return totals.rename(columns=str), people[fixed].first()


def most_popular(log: pd.DataFrame, who: Hashable, what: Hashable, most: int) -> pd.DataFrame:
    """The lines of the `most` who that occur with the most different what.

    One with only a few has no taste to compare: those with under 5 go too, unless fewer than 100 would be left.
    """
    _check_names(log, who, what, None)
    check_whole("MOST_POPULAR", most, 12)
    partners = log.groupby(who, observed=True)[what].nunique().sort_values(ascending=False, kind="stable")
    kept = partners[partners >= min(FEWEST_PARTNERS, partners.iloc[:100].min())].iloc[:most]
    lines = log[log[who].isin(kept.index)]
    columns = lines.groupby(what, observed=True)[who].nunique().nlargest(MOST_COLUMNS)
    print(
        f"Kept the most popular {len(kept):,} of {len(partners):,} values of '{who}', each seen with at least "
        f"{kept.min()} of '{what}'; and {len(columns):,} of the {log[what].nunique():,} values of '{what}'."
    )
    if n_tied := (partners.iloc[len(kept) :] == kept.min()).sum():
        print(
            f"{n_tied:,} more tie with the last of them, and are left out. Raise MOST_POPULAR to take them in."
        )
    return lines[lines[what].isin(columns.index) | lines[what].isna()]


def warn_of_namesakes(log: pd.DataFrame, who: Hashable) -> None:
    """A column that has one value for most `who` describes them. One with two values may be two things."""
    is_split = log.groupby(who, observed=True).nunique() > 1
    is_split = is_split.loc[:, is_split.any() & (is_split.mean() < 0.25)]
    if found := is_split.index[is_split.any(axis=1)].tolist():
        print(
            f"WARNING: {list(is_split)} cannot be labels, since they vary within {len(found):,} values of '{who}', "
            f"such as {found[0]!r}. If those are different things of one name, put an id first in LOG_COLUMNS."
        )


def _check_names(log: pd.DataFrame, who: Hashable, what: Hashable, how_many: Hashable | None) -> None:
    check_columns(log, who, what, how_many)
    if who == what or (how_many is not None and log[how_many].dtype.kind not in "iuf"):
        raise InputError("Name two different columns, and then one of numbers (or None, to count the lines).")
