"""What each step of the project makes from the one before."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from .._input import Array, InputError, Table, as_distances, check_choice
from . import choosing, doubts
from .choosing import OFFERED, Trial
from .columns import as_list, check_columns, column_roles
from .figures import legend_text
from .intake import Loaded, distinct, most_readable
from .logs import from_log, most_popular, warn_of_namesakes
from .preparing import FOR_COUNTS, Recipe, fill_missing

SAMPLE_SIZE = 1_500
MOST_COLUMNS_LISTED = 25
MOST_COLUMNS_NAMED = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class Points:
    """A row for each point, indexed by its place in the file."""

    features: pd.DataFrame
    labels: pd.DataFrame
    as_recorded: pd.DataFrame  #: the features; of a log, the amounts before they were added up
    is_log: bool = False  #: if so, the most popular come first


def points_of_table(loaded: Loaded, use: Any, set_aside: Any) -> Points:
    """Refuses, while any column is still a question."""
    use, set_aside = ([*map(str, as_list(names))] for names in (use, set_aside))
    roles = column_roles(
        loaded.table, use, set_aside + [name for name in loaded.given_labels if name not in use]
    )
    roles.loc[[name for name in loaded.given_labels if name not in use + set_aside], "why"] = (
        "from your second file"
    )
    asked = roles[roles["role"] == "question"]
    if len(roles) > MOST_COLUMNS_LISTED:
        plain = roles.index[roles["why"] == "numbers"]
        named = f": {', '.join(plain)}" if len(plain) <= MOST_COLUMNS_NAMED else ""
        print(f"Not listed below: {len(plain):,} columns of numbers, which are features{named}.")
        display(pd.concat([asked, roles.drop(asked.index).query("why != 'numbers'")]).head(50))
    else:
        display(roles)
    if len(asked):
        raise InputError(
            f"These columns may be ids or codes: {list(asked.index)}. Put each into USE if it is a measurement, "
            "or into SET_ASIDE if it is not."
        )
    is_feature, table = roles["role"] == "feature", loaded.table.set_axis(pd.Index(loaded.origin))
    return Points(
        features=table.loc[:, is_feature],
        labels=table.loc[:, ~is_feature],
        as_recorded=table.loc[:, is_feature],
    )


def points_of_log(loaded: Loaded, names: Any, most: int) -> Points:
    """`names` are the columns of who, what and perhaps how many."""
    if len(names := [str(name) for name in as_list(names) if name is not None]) not in (2, 3):
        raise InputError(f"LOG_COLUMNS needs two or three names (who, what, how many), but has {names}.")
    lines = most_popular(loaded.table, names[0], names[1], most)
    totals, labels = from_log(lines, *names)
    warn_of_namesakes(lines.drop(columns=names[1:]), names[0])
    first = loaded.origin.groupby(lines[names[0]]).first().rename(f"first {loaded.origin.name}")
    order = (totals != 0).sum(axis=1).sort_values(ascending=False, kind="stable").index
    totals, labels = (table.loc[order].set_axis(pd.Index(first.loc[order])) for table in (totals, labels))
    return Points(
        features=totals.rename_axis(columns=None).add_prefix(f"{names[1]} "),
        labels=labels,
        as_recorded=lines[names[2:]],
        is_log=True,
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Prepared:
    """The rows that can be mapped."""

    recipe: Recipe
    scaled: pd.DataFrame  #: its index says which of the points they are
    about: pd.DataFrame  #: every point's labels, and what was counted about it
    whole: Trial
    sampled: Array  #: the places of the rows on which sliders, sweeps and tests work
    sample: Trial
    warnings: list[str]


def prepared(points: Points, recipe: Recipe, most_missing: float) -> Prepared:
    """Fill the gaps, follow the recipe, and look for what will mislead."""
    features, is_for_counts = points.features, recipe.scaling in FOR_COUNTS
    if recipe.metric == "precomputed":
        as_distances(features.to_numpy())
    filled = fill_missing(features.fillna(0) if is_for_counts else features, most_missing)
    scaled, X = recipe.apply(filled)
    whole = Trial(X, recipe.final_metric, filled.loc[scaled.index].to_numpy())
    sampled = np.sort(np.random.default_rng(0).permutation(len(X))[:SAMPLE_SIZE])
    sample = whole.only(sampled)
    counted = {"empty cells": features[filled.columns].isna().sum(axis=1), "row total": features.sum(axis=1)}
    about = pd.concat([points.labels, pd.DataFrame(counted)], axis=1)

    warnings = [doubts.equal_rows(scaled), doubts.hubs(sample.data, recipe)]
    if recipe.metric != "precomputed":
        warnings += [doubts.loud_columns(scaled), doubts.missing_codes(points.as_recorded)]
    if recipe.metric != "precomputed" and not points.is_log:
        warnings += [doubts.totals(features, points.labels)]
    if recipe.metric == "euclidean" and not is_for_counts:
        warnings += [doubts.uneven_rows(scaled, filled)]
    return Prepared(
        recipe=recipe,
        scaled=scaled,
        about=about.set_axis(distinct(about.columns), axis=1),
        whole=whole,
        sampled=sampled,
        sample=sample,
        warnings=[*filter(None, warnings)],
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Look:
    """For each prepared row."""

    color_by: str | None
    labels: pd.DataFrame  #: those that can colour the map; the chosen one is first
    names: "pd.Series[Any] | None"
    images: Array | None

    def colors(self, rows: Any = slice(None)) -> Table:
        """Of these rows."""
        if self.color_by is None:
            return None
        labels = self.labels[self.color_by]
        return legend_text(labels).where(labels.notna()).iloc[rows].reset_index(drop=True)  # a gap is grey


def look(points: Points, ready: Prepared, color_by: Any, name_by: Any, image_shape: Any) -> Look:
    """Either may be a label, a feature, None or "auto"."""
    about, features = (
        each.loc[ready.scaled.index].reset_index(drop=True) for each in (ready.about, points.features)
    )
    sizes, words = about.nunique(), list(points.labels.select_dtypes(exclude="number"))
    if color_by == "auto":
        color_by = next((name for name in [*words, *points.labels] if 2 <= sizes[name] <= 11), None)
    if name_by == "auto":
        name_by = most_readable(about[words], 0.9)
    color_by, name_by = (None if name is None else str(name) for name in (color_by, name_by))
    check_columns(about, *(name for name in (color_by, name_by) if name not in features))
    about = about.assign(
        **{name: features[name] for name in (color_by, name_by) if name and name not in about}
    )
    others = [
        name
        for name in sizes.index
        if 1 < sizes[name] and (name not in words or sizes[name] <= len(about) / 2)
    ]
    return Look(
        color_by=color_by,
        labels=about[[*dict.fromkeys(filter(None, [color_by, *others]))]],
        names=about[name_by].fillna("") if name_by else None,
        images=None if image_shape is None else _as_images(features, as_list(image_shape)),
    )


def _as_images(features: pd.DataFrame, shape: list[int]) -> Array:
    if np.prod(shape) != features.shape[1]:
        raise InputError(
            f"IMAGE_SHAPE {tuple(shape)} does not fit {features.shape[1]:,} features. Correct it, or use None."
        )
    return features.to_numpy().reshape(-1, *shape)


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted:
    """The chosen map, of every prepared row."""

    method: str
    value: int | None
    Y: Array
    was_fitted: Array  #: the others were added by `transform`


def fitted(ready: Prepared, method: str, value: int | None) -> Fitted:
    """Rows beyond the method's limit are embedded out of sample, if it can do that."""
    check_choice("METHOD", method, *OFFERED)
    if not OFFERED[method].hyperparameter:
        value = None
    elif value is None:
        value = choosing.suggested(ready.sample.sweep(method))
    whole, most = ready.whole, OFFERED[method].most_rows
    was_fitted = np.random.default_rng(0).permutation(len(whole.X)) < most
    if was_fitted.all():
        return Fitted(method=method, value=value, Y=whole.fit(method, value).embedding, was_fitted=was_fitted)
    if not OFFERED[method].can_transform or whole.metric == "precomputed":
        raise InputError(
            f"{method} takes at most {most:,} rows, and you have {len(whole.X):,}. Choose 't-SNE'."
        )
    result, Y = whole.only(np.flatnonzero(was_fitted)).fit(method, value), np.empty((len(whole.X), 2))
    Y[was_fitted], Y[~was_fitted] = result.embedding, result.transform(whole.X[~was_fitted])
    print(f"{method} was fitted to {most:,} random rows, and the others were added by `transform`.")
    return Fitted(method=method, value=value, Y=Y, was_fitted=was_fitted)
