"""From the features as they were read to the numbers whose distances are mapped."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import pca
from .._input import Array, InputError, as_points, check_choice, check_whole
from ..distances import METRICS, smooth, unit_rows


def shares(counts: Array) -> Array:
    """Each row divided by its total."""
    return counts / counts.sum(axis=1, keepdims=True)


FOR_COUNTS: dict[str, Callable[[Array], Array]] = {
    "counts": lambda counts: shares(counts) ** 0.5,
    "log-counts": lambda counts: np.log1p(shares(counts) * np.median(counts.sum(axis=1))),
    "smoothed": smooth,
}


def fill_missing(features: pd.DataFrame, most_missing: float) -> pd.DataFrame:
    """Drop columns that are over half empty, then rows emptier than `most_missing`. Fill in medians."""
    if not 0 <= most_missing < 1:
        raise InputError(f"The share of missing cells must be from 0 to below 1, but it is {most_missing}.")
    usable = features.isna().mean() <= 0.5
    kept = features.loc[:, usable].isna().mean(axis=1) <= most_missing
    tell("Columns left out, being over half empty", features.columns[~usable])
    tell("Rows left out for missing cells", features.index[~kept])
    rest = features.loc[kept, usable].astype(float)
    print(f"Cells filled with their column's median: {rest.isna().sum().sum():,} of {rest.size:,}.")
    return rest.fillna(rest.median()) if rest.isna().any(axis=None) else rest


def rescale(features: pd.DataFrame, scaling: str) -> pd.DataFrame:
    """The table to map. "log-tails" takes logarithms of the long-tailed columns, then standardises all."""
    check_choice(
        "The scaling", scaling, "log-tails", "standardize", "counts", "log-counts", "smoothed", "none"
    )
    n_rows = count_distinct(features) if features.shape[1] else 0
    if features.shape[1] < 2 or n_rows < 12:
        raise InputError(
            f"A map needs 2 features and 12 different rows, but there are {features.shape[1]} and "
            f"{n_rows}. Check the separator (sep=), the columns' roles, or whether your file is a log."
        )
    X = pd.DataFrame(as_points(features, "The table"), features.index, features.columns)
    if scaling in FOR_COUNTS:
        if negative := list(X.columns[X.min() < 0]):
            raise InputError(
                f"Column {negative[0]!r} has a negative count. Correct it, or scale another way."
            )
        tell("Rows left out, having no counts", X.index[X.sum(axis=1) == 0])
        X = X[X.sum(axis=1) > 0]
        return pd.DataFrame(FOR_COUNTS[scaling](X.to_numpy()), X.index, X.columns)
    if scaling == "log-tails":
        tailed = X.loc[:, (X.min() >= 0) & (X.skew() > 2) & (X.nunique() > 2)]
        tell("Long-tailed columns, replaced by their logarithms", tailed.columns)
        logs = np.log(tailed + tailed[tailed > 0].min() * (tailed.min() == 0))  # 0 has no logarithm
        X = pd.concat([X.drop(columns=logs.columns), logs], axis=1)[X.columns]
    return X if scaling == "none" else pd.DataFrame(pca.standardize(X), X.index, X.columns)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What is done to the features, so that it can be done to a null table too."""

    scaling: str
    metric: str
    pca_first: int | None

    def __post_init__(self) -> None:
        check_choice("METRIC", self.metric, *METRICS)
        if self.pca_first is not None:
            check_whole("PCA_FIRST", self.pca_first, 2)
        if self.metric == "precomputed" and (self.scaling != "none" or self.pca_first):
            raise InputError("Distances are mapped as they are. Set SCALING to 'none' and PCA_FIRST to None.")

    @property
    def final_metric(self) -> str:
        """PCA is given rows of length 1 for the cosine, and then straight lines between its scores keep the angles."""
        return "euclidean" if self.pca_first else self.metric

    def apply(self, features: pd.DataFrame) -> tuple[pd.DataFrame, Array]:
        """The scaled features, and the table that is mapped."""
        scaled = rescale(features, self.scaling)
        if self.metric == "cosine":
            tell("Rows left out, being all zeros", scaled.index[~scaled.any(axis=1)])
            scaled = scaled[scaled.any(axis=1)]
        X = scaled.to_numpy()
        if not self.pca_first:
            return scaled, X
        linear = pca.fit(unit_rows(X) if self.metric == "cosine" else X, min(self.pca_first, *X.shape))
        kept = linear.explained_variance_ratio
        print(f"{len(kept)} principal components keep {kept.sum():.0%} of the variance.")
        return scaled, linear.embedding


def count_distinct(table: pd.DataFrame) -> int:
    """Of rows."""
    return pd.util.hash_pandas_object(table, index=False).nunique()


def tell(what: str, names: "pd.Index[str]") -> None:
    """Print the first few, if there are any."""
    if len(names):
        listed = ", ".join(map(str, names[:12])) + ", ..." * (len(names) > 12)
        print(f"{what} ({len(names):,}): {listed}" + (f" ({names.name})" if names.name else ""))
