"""The explorers and tables with which a student chooses a map and interprets it."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .. import explore, quality
from .._input import Array, check_choice, check_whole
from ..explore.comparisons import side_by_side
from ..explore.explored_table import MEASURE_NAMES, explored_table
from ..neighbors import nearest_neighbors
from ..plots.style import COLORS
from . import figures
from .appearance import Appearance
from .fitting import PROJECT_METHODS, FittedMap, method_title
from .points import Points
from .preparation import PreparedPoints
from .scaling import COUNT_SCALINGS

MAX_FEATURES_SHOWN = 6


def sliders(prepared: PreparedPoints, appearance: Appearance, methods: list[str]) -> Any:
    """Return an explorer that shows the named methods' maps of the sample side by side."""
    sample, positions = prepared.sample, prepared.sample_positions
    X = pd.DataFrame(sample.X, index=prepared.scaled.index[positions])
    if sample.metric == "precomputed":
        X.columns = prepared.scaled.columns[positions]
    elif not prepared.preprocessing.pca_first:
        X.columns = prepared.scaled.columns

    def of_sample(values: Any) -> Array | None:
        return None if values is None else np.asarray(values)[positions]

    colors = of_sample(appearance.color_labels())
    labels = None if colors is None else pd.Series(colors, index=X.index, name=appearance.color_by)
    table = explored_table(
        X, labels, of_sample(appearance.names), of_sample(appearance.images), sample.metric
    )
    return side_by_side(table, {method: sample.method_for_explorer(method) for method in methods})


def sweeps(prepared: PreparedPoints, appearance: Appearance, methods: list[str]) -> pd.DataFrame:
    """Show each method's map of the sample at its suggested value, and return all the sweeps as one table."""
    check_whole("The number of methods", len(methods), 1)
    sample = prepared.sample
    tables, maps = {}, {}
    for method in methods:
        check_choice("Each entry of METHODS", method, *PROJECT_METHODS)
        value = sample.suggested_value(method)
        Y = sample.fit(method, value).embedding
        if value is None:  # The method has no hyperparameter, so it gets a single row.
            table = pd.DataFrame([sample.scorer(Y)], index=[""])
        else:
            table = sample.sweep(method)
        tables[method] = table.assign(suggested=np.where(table.index == value, "←", ""))
        maps[method_title(method, value)] = (Y, appearance.color_labels(prepared.sample_positions))
    alt = "Each method's map of the prepared table, at its suggested value."
    figures.show_side_by_side(maps, appearance.color_by, alt)
    return pd.concat(tables, names=["method", "K or perplexity"]).rename(columns=MEASURE_NAMES).round(2)


def live_map(prepared: PreparedPoints, appearance: Appearance, fitted: FittedMap) -> Any:
    """Return the fitted map as an interactive map.

    The true neighbours come from the table that was mapped. A selection is described by the scaled features,
    even if it was their principal components that were mapped.
    """
    has_features = prepared.preprocessing.metric != "precomputed"
    labels = appearance.labels
    if appearance.color_by is None:
        # The live map starts with the colours of the first column, so we put a constant column first.
        constant = pd.DataFrame({"nothing": "all points"}, index=labels.index)
        labels = pd.concat([constant, labels], axis=1)
    return explore.map(
        fitted.Y,
        labels,
        names=appearance.names,
        images=appearance.images,
        X=pd.DataFrame(prepared.all_rows.X, index=prepared.scaled.index),
        features=prepared.scaled.reset_index(drop=True) if has_features else None,
        metric=prepared.all_rows.metric,
    )


def features_by_group(
    prepared: PreparedPoints, appearance: Appearance, fitted: FittedMap
) -> pd.DataFrame | str:
    """Show the features that the map explains best, and return their typical unscaled values in each group.

    The typical value is the median, or the mean for counts. If the colours do not form groups, the result is
    the table of the features' rank correlations instead.
    """
    if prepared.preprocessing.metric == "precomputed":
        return "A table of distances has no features to show."
    feature_names = _best_explained_features(prepared.scaled, fitted.Y)
    figures.show_colored_by_features(fitted.Y, prepared.scaled[feature_names])
    unscaled = prepared.all_rows.unscaled[:, prepared.variances.index.get_indexer(pd.Index(feature_names))]
    values = pd.DataFrame(
        unscaled.toarray() if sparse.issparse(unscaled) else unscaled, columns=feature_names
    )
    if appearance.color_by is None or not _forms_groups(appearance.labels[appearance.color_by], len(values)):
        return values.corr("spearman").round(2)
    groups = values.groupby(appearance.labels[appearance.color_by])
    typical_values = groups.mean() if prepared.preprocessing.scaling in COUNT_SCALINGS else groups.median()
    largest_groups = groups.size().nlargest(len(COLORS)).index
    return typical_values.loc[largest_groups].round(2)


def label_agreement(points: Points, prepared: PreparedPoints) -> pd.DataFrame | str:
    """Return the label agreement in the sample for each label that forms groups, next to its chance level.

    Points that lack a label are left out of the calculation for that label.
    """
    sample_labels = points.labels.loc[prepared.scaled.index[prepared.sample_positions]]
    results = {}
    for name, column in sample_labels.items():
        labels = column.dropna()
        if not _forms_groups(labels, len(labels)):
            continue
        labelled_rows = prepared.sample.subset(np.flatnonzero(column.notna()))
        neighbors = nearest_neighbors(labelled_rows.X, min(10, len(labels) // 3), metric=labelled_rows.metric)
        results[name] = (
            len(labels),
            quality.label_agreement(neighbors, labels),
            quality.chance_agreement(labels),
        )
    if not results:
        return "None of your labels divides the points into groups. Test a claim about the features instead."
    columns = ["labelled points", "among neighbours", "by chance"]
    return pd.DataFrame(results.values(), index=list(results), columns=columns).round(2)


def _forms_groups(labels: "pd.Series[Any]", n_points: int) -> bool:
    """Return True if there are at least two different labels, with at least four points for each on average."""
    return 2 <= labels.nunique() <= n_points // 4


def _best_explained_features(scaled: pd.DataFrame, Y: Array) -> list[str]:
    """Return the features that can best be predicted from a point's neighbours in the map Y, in column order.

    The prediction is the mean over the neighbours. We measure how much of each feature's variance it removes.
    """
    neighbors = nearest_neighbors(Y, min(10, len(Y) // 3))
    n_neighbors = neighbors.shape[1]
    values = scaled.to_numpy()
    # Adding one neighbour at a time needs much less memory than values[neighbors].mean(axis=1).
    predictions = sum(values[neighbors[:, k]] for k in range(n_neighbors)) / n_neighbors
    variances = values.var(axis=0)
    explained = pd.Series(variances - (values - predictions).var(axis=0), index=scaled.columns)
    best = explained[variances > 0].nlargest(MAX_FEATURES_SHOWN).index
    return [name for name in scaled.columns if name in best]
