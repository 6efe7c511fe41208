"""Fitting a prepared table by a method's name, sweeping its hyperparameter, and testing the result."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform
from scipy.stats import spearmanr

from .. import lle, mds, quality
from .._input import Array, InputError, check_choice
from ..distances import Data, distinct_rows, every_row
from ..methods import METHODS, Method
from ..neighbors import SplitGraphError
from .preparing import Recipe

TRIED = {"K": (5, 8, 12, 20, 30, 50), "perplexity": (3, 5, 10, 30, 50, 100)}
PAPER = {
    "paper": "euclidean",
    "paper KL": "kl",
}  # the listing of lectures 4 and 5, which smooths the counts itself
OFFERED = METHODS | {
    name: Method(fit=lle.fit_matlab, hyperparameter="K", most_rows=lle.listing.MAX_LISTING_ROWS)
    for name in PAPER
}


@dataclass(frozen=True, eq=False)
class Trial:
    """Some rows, as they are mapped (X) and as they were before the scaling."""

    X: Array
    metric: str = "euclidean"
    unscaled: Array | None = None
    swept: dict[str, pd.DataFrame] = field(default_factory=dict)

    @cached_property
    def data(self) -> Data:
        """X, read once."""
        return distinct_rows(self.X, self.metric)

    @cached_property
    def measure(self) -> Callable[[Array], dict[str, float]]:
        """The quality measures of any map of these rows."""
        return quality.scorer(self.data)

    def only(self, rows: Array) -> "Trial":
        """These rows; of distances, these columns too."""
        X = self.X[np.ix_(rows, rows)] if self.metric == "precomputed" else self.X[rows]
        return Trial(X, self.metric, None if self.unscaled is None else self.unscaled[rows])

    def fit(self, name: str, value: int | None, seed: int | None = None) -> Any:
        """With a seed, a method that has a random initialisation uses it."""
        check_choice("The method", name, *OFFERED)
        if name in PAPER:
            if self.metric == "precomputed" or self.unscaled is None or self.unscaled.min() < 0:
                raise InputError("The paper's method is for a table of counts. Choose another METHOD.")
            return lle.fit_matlab(self.unscaled, value or 12, metric=PAPER[name])
        chance = (
            {"init": "random", "random_state": seed} if seed is not None and METHODS[name].is_random else {}
        )
        return METHODS[name].fit(self.data, value, **chance)

    def method(self, name: str) -> Method:
        """For an explorer of these rows. The paper's method takes their counts, whatever it is handed."""
        check_choice("A method", name, *OFFERED)
        return replace(OFFERED[name], fit=lambda _, K: self.fit(name, K)) if name in PAPER else OFFERED[name]

    def sweep(self, name: str) -> pd.DataFrame:
        """Done once for each method."""
        if name not in self.swept:
            self.swept[name] = sweep(self, name)
        return self.swept[name]

    def embed(self, name: str, value: int | None, seed: int | None = None) -> Array:
        """Where other rows split the graph, K gives way, and that is said."""
        try:
            return self.fit(name, value, seed).embedding
        except SplitGraphError as split:
            if not split.joining_k:
                raise
            print(f"K = {value} splits one table's graph. That map uses K = {split.joining_k}.")
            return self.fit(name, split.joining_k, seed).embedding


def sweep(X: Array | Trial, method: str) -> pd.DataFrame:
    """The quality measures at each K or perplexity that the table is large enough for. A split graph gets NaN."""
    check_choice("The method", method, *(name for name in OFFERED if OFFERED[name].hyperparameter))
    trial, hyperparameter, rows = X if isinstance(X, Trial) else Trial(X), OFFERED[method].hyperparameter, {}
    values = [
        value
        for value in TRIED[hyperparameter]
        if value <= len(trial.data.points) / (2 if hyperparameter == "K" else 3)
    ]
    for value in values:
        try:
            rows[value] = trial.measure(trial.fit(method, value).embedding)
        except SplitGraphError as split:
            print(
                f"{method}: K = {value} splits the graph into {split.groups.max() + 1} groups, so there is no map."
            )
            if value == values[-1] and split.joining_k:
                values.append(split.joining_k)
    measures = ["neighbours kept", "trustworthiness", "rank correlation"]
    return pd.DataFrame(rows, measures, values, float).T.rename_axis(hyperparameter)


def suggested(measures: pd.DataFrame) -> int:
    """Of the values within 0.03 of the best kNN recall, the one with the best rank correlation."""
    recall = measures["neighbours kept"].dropna()
    if recall.empty:
        raise InputError("No value in the sweep gave a map. Choose another METHOD.")
    return int(measures.loc[recall.index[recall >= recall.max() - 0.03], "rank correlation"].idxmax())


def null_table(trial: Trial, recipe: Recipe, seed: int) -> Trial:
    """Shuffle each feature on its own, and prepare that as the real rows were. Distances go to other pairs."""
    random = np.random.default_rng(seed)
    if recipe.metric == "precomputed":
        return Trial(squareform(random.permutation(squareform(trial.X, checks=False))), "precomputed")
    shuffled = pd.DataFrame(random.permuted(np.asarray(trial.unscaled), axis=0))
    with redirect_stdout(io.StringIO()):
        scaled, X = recipe.apply(shuffled)
    return Trial(X, recipe.final_metric, shuffled.loc[scaled.index].to_numpy())


def centered_rank_correlation(trial: Trial, Y: Array) -> float:
    """The rank correlation of the distances, once each point's mean distance to all others is taken out.

    In a wide table some rows are far from everything, even after shuffling. Any map puts those on its rim, and
    the plain rank correlation rewards that.
    """
    pairs = np.triu_indices(len(Y), 1)
    tables = every_row(trial.X, trial.metric), every_row(Y)
    distances = (np.sqrt(np.maximum(data.measure_from(data.points)(slice(None)), 0)) for data in tables)
    return float(spearmanr(*(mds.double_center(each)[pairs][:: len(Y) // 200 + 1] for each in distances))[0])
