"""Split the loaded table into the features and the labels of the points."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from IPython.display import display

from .._input import InputError
from .._input.sparse_tables import with_dense_columns
from .columns import as_list, column_roles
from .event_logs import from_log, keep_most_popular, report_ambiguous_names
from .loading import LoadedTable

MAX_COLUMNS_IN_FULL_REPORT = 25
MAX_COLUMNS_IN_SHORT_REPORT = 50
MAX_FEATURE_NAMES_PRINTED = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class Points:
    """The points to map. `features` and `labels` have a row for each point, indexed by its place in the file."""

    features: pd.DataFrame
    labels: pd.DataFrame
    raw_values: pd.DataFrame  #: the features again, or for a log the amounts before they were added up
    is_log: bool = False  #: True if the points came from a log. They are then sorted by popularity.


def points_from_table(loaded: LoadedTable, use: Any, set_aside: Any) -> Points:
    """Make a point from each row of the table, and display the role of each column.

    An error is raised if a column may be an id or a code and is listed in neither `use` nor `set_aside`.
    """
    use = [str(name) for name in as_list(use)]
    set_aside = [str(name) for name in as_list(set_aside)]
    added_labels = [name for name in loaded.added_labels if name not in use + set_aside]
    roles = column_roles(loaded.table, use, set_aside + added_labels)
    roles.loc[added_labels, "why"] = "from your second file"
    _display_roles(roles)

    undecided = list(roles.index[roles["role"] == "question"])
    if undecided:
        raise InputError(
            f"These columns may be ids or codes: {undecided}. Put each of them into USE if it is a measurement, "
            "or into SET_ASIDE if it is not."
        )
    table = loaded.table.set_axis(pd.Index(loaded.origin))
    is_feature = roles["role"] == "feature"
    features = table.loc[:, is_feature]
    return Points(
        features=features, labels=with_dense_columns(table.loc[:, ~is_feature]), raw_values=features
    )


def points_from_log(loaded: LoadedTable, log_columns: Any, max_points: int) -> Points:
    """Make at most `max_points` points from a log. `log_columns` names who, what and optionally how many."""
    names = [str(name) for name in as_list(log_columns) if name is not None]
    if len(names) not in (2, 3):
        raise InputError(
            f"LOG_COLUMNS must name two or three columns (who, what, how many), but it has {names}."
        )
    who, what, *amount_column = names
    lines = keep_most_popular(loaded.table, who, what, max_points)
    totals, labels = from_log(lines, who, what, *amount_column)
    report_ambiguous_names(lines.drop(columns=[what, *amount_column]), who)

    by_popularity = (totals != 0).sum(axis=1).sort_values(ascending=False, kind="stable").index
    first_lines = loaded.origin.groupby(lines[who]).first()
    index = pd.Index(first_lines.loc[by_popularity], name=f"first {loaded.origin.name}")
    features = totals.loc[by_popularity].set_axis(index).rename_axis(columns=None).add_prefix(f"{what} ")
    return Points(
        features=features,
        labels=labels.loc[by_popularity].set_axis(index),
        raw_values=lines[amount_column],
        is_log=True,
    )


def _display_roles(roles: pd.DataFrame) -> None:
    """Display the role of each column. For a wide table, the ordinary features are only summarised."""
    if len(roles) <= MAX_COLUMNS_IN_FULL_REPORT:
        display(roles)
        return
    is_ordinary_feature = roles["why"] == "numbers"
    is_question = roles["role"] == "question"
    feature_names = roles.index[is_ordinary_feature]
    print(f"{len(feature_names):,} columns of numbers are features, and are not listed in the table below.")
    if 0 < len(feature_names) <= MAX_FEATURE_NAMES_PRINTED:
        print(f"They are {', '.join(feature_names)}.")
    questions_first = pd.concat([roles[is_question], roles[~is_question & ~is_ordinary_feature]])
    display(questions_first.head(MAX_COLUMNS_IN_SHORT_REPORT).convert_dtypes())
