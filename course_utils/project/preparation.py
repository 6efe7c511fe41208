"""Prepare the points for mapping: fill empty cells, scale the features, and check for common problems."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._input import Array, as_distances
from ..tables.names import distinct
from . import data_warnings
from .fitting import MapInput
from .missing_values import fill_missing
from .points import Points
from .scaling import COUNT_SCALINGS, Preprocessing

MAX_SAMPLE_SIZE = 1_500


@dataclass(frozen=True, eq=False, kw_only=True)
class PreparedPoints:
    """The points that can be mapped. Rows that had to be left out appear only in `labels`."""

    preprocessing: Preprocessing
    scaled: pd.DataFrame  #: the scaled features, with the index of `Points.features`
    labels: pd.DataFrame  #: the labels of all the points, and the extra labels "empty cells" and "row total"
    all_rows: MapInput
    sample: MapInput  #: a random sample of the rows, which keeps the sliders, sweeps and tests fast
    sample_positions: Array  #: the positions of those rows in `scaled`
    warnings: list[str]


def prepare(points: Points, preprocessing: Preprocessing, max_share_missing: float) -> PreparedPoints:
    """Fill the empty cells, apply the preprocessing, draw the sample and collect the warnings.

    A row is left out if its share of empty cells is above `max_share_missing`. In counts, an empty cell means 0.
    """
    features = points.features
    if preprocessing.metric == "precomputed":
        features = pd.DataFrame(as_distances(features.to_numpy()), features.index, features.columns)
    are_counts = preprocessing.scaling in COUNT_SCALINGS
    filled = fill_missing(features.fillna(0) if are_counts else features, max_share_missing)
    scaled, X = preprocessing.apply(filled)
    all_rows = MapInput(X, preprocessing.final_metric, unscaled=filled.loc[scaled.index].to_numpy())
    sample_positions = np.sort(np.random.default_rng(0).permutation(len(X))[:MAX_SAMPLE_SIZE])
    sample = all_rows.subset(sample_positions)

    extra_labels = {
        "empty cells": features[filled.columns].isna().sum(axis=1),
        "row total": features.sum(axis=1),
    }
    labels = pd.concat([points.labels, pd.DataFrame(extra_labels)], axis=1)
    return PreparedPoints(
        preprocessing=preprocessing,
        scaled=scaled,
        labels=labels.set_axis(distinct(labels.columns), axis=1),
        all_rows=all_rows,
        sample=sample,
        sample_positions=sample_positions,
        warnings=_find_warnings(points, preprocessing, filled, scaled, sample),
    )


def _find_warnings(
    points: Points, preprocessing: Preprocessing, filled: pd.DataFrame, scaled: pd.DataFrame, sample: MapInput
) -> list[str]:
    """Run the checks that make sense for this kind of data, and return their warnings."""
    warnings = [data_warnings.duplicate_rows(scaled), data_warnings.hubs(sample.data, preprocessing)]
    if preprocessing.metric != "precomputed":
        warnings.append(data_warnings.distances_as_features(points.features))
        warnings.append(data_warnings.dominant_columns(scaled))
        warnings.append(data_warnings.missing_value_codes(points.raw_values))
        if not points.is_log:
            warnings.append(data_warnings.rows_of_totals(points.features, points.labels))
    if preprocessing.metric == "euclidean" and preprocessing.scaling not in COUNT_SCALINGS:
        warnings.append(data_warnings.unequal_row_sizes(scaled, filled))
    return [warning for warning in warnings if warning is not None]
