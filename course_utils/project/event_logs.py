"""Convert a log of events into a table with a row for each point.

A log has a line for each event, such as "the shop North sold 2 of the item tea". The notebook calls its three
columns *who*, *what* and *how many*. Each different value of *who* becomes a point, each different value of *what*
becomes a feature, and the amounts in *how many* are added up.
"""

from collections.abc import Hashable

import pandas as pd

from .._input import InputError, check_size, check_whole
from .columns import check_columns

MIN_FEATURES_PER_POINT = 5
MAX_FEATURES = 5_000
MAX_CELLS = 30_000_000


def from_log(
    log: pd.DataFrame, who: Hashable, what: Hashable, how_many: Hashable | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Add up a log, and return two tables that have a row for each point.

    The first table holds the totals, with a column for each feature. If `how_many` is None, the totals count lines.
    The second holds the labels, which are the log's columns that have only one value for each point.
    """
    _check_log_columns(log, who, what, how_many)
    required_columns = [who, what] if how_many is None else [who, what, how_many]
    lines = log.dropna(subset=required_columns)
    if len(lines) < len(log):
        print(f"Lines of the log left out because they have an empty cell: {len(log) - len(lines):,}.")
    n_cells = lines[who].nunique() * lines[what].nunique()
    check_size(
        "The table of totals", n_cells, MAX_CELLS, "Lower MOST_POPULAR, or use part of the log.", "cells"
    )

    by_pair = lines.groupby([who, what], observed=True)
    totals = by_pair.size() if how_many is None else by_pair[how_many].sum()
    by_point = lines.groupby(who, observed=True)
    label_columns = [
        name for name in log if name not in (what, how_many) and by_point[name].nunique().max() == 1
    ]
    return totals.unstack(fill_value=0).rename(columns=str), by_point[label_columns].first()


def keep_most_popular(log: pd.DataFrame, who: Hashable, what: Hashable, max_points: int) -> pd.DataFrame:
    """Return the lines of the log that belong to the `max_points` most popular points, and print what was kept.

    A point's popularity is the number of different features that it occurs with. Points with fewer than five are
    also dropped, because there is too little to compare, unless that would leave fewer than 100 points.
    """
    _check_log_columns(log, who, what, None)
    check_whole("MOST_POPULAR", max_points, 12)
    popularity = log.groupby(who, observed=True)[what].nunique().sort_values(ascending=False, kind="stable")
    min_popularity = min(MIN_FEATURES_PER_POINT, popularity.iloc[:100].min())
    kept_points = popularity[popularity >= min_popularity].iloc[:max_points]
    lines = log[log[who].isin(kept_points.index)]
    kept_features = lines.groupby(what, observed=True)[who].nunique().nlargest(MAX_FEATURES)
    print(
        f"The points are the {len(kept_points):,} most popular of the {len(popularity):,} values of '{who}'. "
        f"Each occurs with at least {kept_points.min()} values of '{what}'.\n"
        f"The features are {len(kept_features):,} of the {log[what].nunique():,} values of '{what}'."
    )
    n_tied = (popularity.iloc[len(kept_points) :] == kept_points.min()).sum()
    if n_tied > 0:
        print(
            f"{n_tied:,} more values of '{who}' are tied with the last point, but were left out. "
            "Raise MOST_POPULAR to include them."
        )
    # Lines with an empty cell are kept here, so that `from_log` can report them.
    return lines[lines[what].isin(kept_features.index) | lines[what].isna()]


def report_ambiguous_names(log: pd.DataFrame, who: Hashable) -> None:
    """Print a warning if two different things may have the same name in the column `who`.

    For example, almost every film title has only one year. A title with two years is probably two films.
    """
    varies = log.groupby(who, observed=True).nunique() > 1
    rarely_varies = varies.loc[:, varies.any() & (varies.mean() < 0.25)]
    ambiguous_names = rarely_varies.index[rarely_varies.any(axis=1)].tolist()
    if ambiguous_names:
        print(
            f"WARNING: {list(rarely_varies)} cannot be labels, because they have more than one value for "
            f"{len(ambiguous_names):,} values of '{who}', such as {ambiguous_names[0]!r}. If different things share "
            "that name, use a column of ids as the first entry of LOG_COLUMNS."
        )


def _check_log_columns(log: pd.DataFrame, who: Hashable, what: Hashable, how_many: Hashable | None) -> None:
    check_columns(log, who, what, how_many)
    if who == what:
        raise InputError(f"LOG_COLUMNS has {who!r} twice. Start it with two different columns: who and what.")
    if how_many is not None and log[how_many].dtype.kind not in "iuf":
        raise InputError(
            f"The third entry of LOG_COLUMNS must be a column of numbers, but {how_many!r} holds text. "
            "Choose another column, or leave it out to count the lines."
        )
