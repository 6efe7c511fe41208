"""What will mislead, said before any map is drawn. Each function gives a sentence, or nothing."""

import re

import numpy as np
import pandas as pd

from .._input import Array
from ..distances import Data
from ..neighbors import nearest_neighbors
from ..tables.cells import abridged
from .preparing import Recipe, count_distinct


def missing_codes(features: pd.DataFrame) -> str:
    """A column's lowest or highest value that looks like a code for "not measured"."""
    found: dict[float, list[str]] = {}
    for name, column in features.items():
        values, counts = np.unique(column.dropna().to_numpy(float), return_counts=True)
        is_sparse = (
            len(values) > 0 and values[0] == 0 and 2 * counts[0] > len(column)
        )  # there, outliers are usual
        for end, rest in [(0, values[1:]), (-1, values[:-1])] if len(values) > 3 else []:
            if _is_a_code(values[end], counts[end], rest) and (abs(values[end]) >= 999 or not is_sparse):
                found.setdefault(float(values[end]), []).append(str(name))
    listed = "; ".join(f"{code:g} in {abridged(names)}" for code, names in [*found.items()][:4])
    if not found:
        return ""
    code, (name, *_) = next(iter(found.items()))
    return (
        f"A value looks like a code: {listed}. Such rows will form an island. Where it means 'not measured', add "
        f"it to MISSING_CODES in part 2: as [{code:g}] for every column, or as {{{name!r}: {code:g}}} for one."
    )


def _is_a_code(value: float, count: int, rest: Array) -> bool:
    """Two of three signs: it is all nines; it recurs; it is far from the rest, off their scale, or alone below 0."""
    is_nines = abs(value) >= 99 and set(f"{abs(value):.0f}") == {"9"}
    is_apart = abs(rest - value).min() >= np.ptp(rest) or (
        value < 0 <= rest.min() and (len(rest) > 10 or rest.min() >= 1)
    )
    is_off_scale = len(rest) <= 11 and (np.diff(rest) == 1).all() and abs(rest - value).min() > 1
    return sum([is_nines, count > 2, bool(is_apart or is_off_scale)]) >= 2


def totals(features: pd.DataFrame, labels: pd.DataFrame) -> str:
    """A row that is the sum of all others; or is called a total, and is over twice as large as the typical row."""
    sizes = features.abs().sum(axis=1)
    words = labels.select_dtypes(exclude="number")[sizes > 2 * sizes.median()].to_numpy().ravel()
    found = [word for word in words if re.search(r"(?i)\b(sub)?(totals?|sum)\b", str(word))]
    is_sum = np.isclose(2 * features, features.sum(), rtol=1e-6, atol=0).all(axis=1)
    found = found or pd.concat([labels, features], axis=1)[is_sum].iloc[:, 0].tolist()
    advice = (
        "A total is no point: it will lie far out, and sway the scaling. If so, delete it from your file."
    )
    return f"These rows may be totals of others: {found[:4]}. {advice}" if found else ""


def equal_rows(scaled: pd.DataFrame) -> str:
    """Over a tenth of the rows repeat another."""
    share = 1 - count_distinct(scaled) / len(scaled)
    advice = "One dot will hide many rows. Use more features; or, for a log, lower MOST_POPULAR."
    return f"{share:.0%} of the rows repeat an earlier one. {advice}" if share > 0.1 else ""


def loud_columns(scaled: pd.DataFrame) -> str:
    """A squared distance is a sum over the features, in which each has its share of the variance."""
    say = (scaled.var() / scaled.var().sum()).nlargest(int(np.clip(scaled.shape[1] // 10, 1, 3)))
    if say.sum() < (0.5 if scaled.shape[1] >= 10 else 0.8):
        return ""
    return (
        f"{say.sum():.0%} of every distance, on average, comes from {', '.join(map(str, say.index))}. The map will "
        "show little else. Try another SCALING."
    )


def uneven_rows(scaled: pd.DataFrame, unscaled: pd.DataFrame) -> str:
    """In a wide table, the rows' lengths differ threefold; or their totals do, if nothing is negative."""
    sizes = {"lengths": np.linalg.norm(scaled, axis=1)}
    sizes |= {"totals": unscaled.sum(axis=1)} if unscaled.min(axis=None) >= 0 else {}
    for name, size in sizes.items():
        low, high = np.quantile(size, [0.02, 0.98])
        if scaled.shape[1] >= 20 and high > 3 * low:
            advice = "The map may sort them by size alone. Try METRIC 'cosine', or a SCALING for counts."
            return f"The rows' {name} range from {low:.4g} to {high:.4g}, even without the extremes. {advice}"
    return ""


def hubs(data: Data, recipe: Recipe) -> str:
    """A point is in 10 lists of the 10 nearest, on average. One is in over 100, or in those of a third of the rows."""
    N = len(data.points)
    most = np.bincount(nearest_neighbors(data, min(10, N - 1)).ravel()).max()
    remedies = ["METRIC 'cosine'"] if recipe.metric == "euclidean" else []
    remedies += ["a smaller PCA_FIRST" if recipe.pca_first else "PCA_FIRST"]
    advice = "A map gathers unlike points round such hubs (lecture 6)."
    advice += "" if recipe.metric == "precomputed" else f" Try {', or '.join(remedies)}."
    is_hub = most > np.clip(N / 3, 50, 100)
    return f"One point is among the 10 nearest of {most} others, out of {N:,}. {advice}" if is_hub else ""
