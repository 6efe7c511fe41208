"""Practice tasks on counts of genes, and on counts of words."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._input import Array
from ..distances import unit_rows
from .task import Symptom, Task, like, ours, sample, times, unit_sums


def _counts() -> list[Array]:
    """Return tables in which no row or column is all zeros, and the columns have different numbers of zeros."""
    return [
        np.array([[3, 0, 1], [1, 2, 0], [5, 0, 0], [2, 7, 4]]),
        np.array([[0, 2, 1, 0, 6], [4, 0, 3, 0, 1], [1, 0, 2, 9, 0]]),
    ]


def _cells() -> list[tuple[Any, ...]]:
    """Return the inputs for `log_normalize`. Each total also includes genes that are not in the table."""
    first, second = _counts()
    return [(first, np.array([10, 40, 25, 50]), 20), (second, np.array([90, 30, 45]), 100)]


def _log_normalize(counts: Array, totals: Array, target: float) -> Array:
    return np.log1p(counts / totals[:, None] * target)


def _scaled_then(finish: Callable[[Array], Array]) -> Symptom:
    """Return the symptom that the counts are normalised correctly, but then `finish` is applied instead of log1p."""
    return like(lambda counts, totals, target: finish(counts / totals[:, None] * target))


def _tf_idf(counts: Array) -> Array:
    return counts * np.log(len(counts) / (counts > 0).sum(axis=0))


def _cosine_distances(X: Array) -> Array:
    return 1 - unit_rows(X) @ unit_rows(X).T


OTHER_BASE = "The logarithm has another base. Use the natural one."
OTHER_BASES = [times(1 / np.log(2)), times(1 / np.log(10))]

TASKS = {
    "log_normalize": Task(
        _log_normalize,
        _cells,
        "N x D, like the counts",
        {
            "Each row is divided by its own sum. The table has only some of the genes: use the totals.": [
                like(lambda counts, _, target: np.log1p(unit_sums(counts) * target))
            ],
            "The counts are not normalised, so a cell with a larger total count gets larger values. Divide each "
            "row by the cell's total.": [like(lambda counts, *_: np.log1p(counts))],
            "The target is not used. Without it, the proportions are so small that log(1 + x) hardly changes them.": [
                like(lambda counts, totals, _: _log_normalize(counts, totals, 1))
            ],
            "The logarithm is taken before normalising. Dividing by the total then no longer cancels the "
            "sequencing depth.": [
                like(lambda counts, totals, target: np.log1p(counts) / totals[:, None] * target)
            ],
            "The counts are normalised, but the logarithm is missing.": [_scaled_then(lambda x: x)],
            "The 1 is not added inside the logarithm, so a count of 0 gives minus infinity.": [
                _scaled_then(np.log),
                _scaled_then(lambda x: 1 + np.log(x)),
            ],
            OTHER_BASE: OTHER_BASES,
        },
        r"scanpy\..*|" + ours(_log_normalize),
    ),
    "tf_idf": Task(
        _tf_idf,
        lambda: [(counts,) for counts in _counts()],
        "N x D, like the counts",
        {
            "The weight uses the total number of times that a term occurs. It should use how many rows contain "
            "it.": [like(lambda counts: counts * np.log(len(counts) / counts.sum(axis=0)))],
            "The sign is reversed, as when the fraction is upside down. A rare term should weigh most.": [
                times(-1)
            ],
            "The weight has no logarithm, so a term that is in every row still counts.": [
                like(lambda counts: counts * len(counts) / (counts > 0).sum(axis=0))
            ],
            "N is taken as the number of terms. It is the number of rows.": [
                like(lambda counts: counts * np.log(counts.shape[1] / (counts > 0).sum(axis=0)))
            ],
            "Each row is divided by its sum. Some books do that, but here the weight multiplies the count.": [
                like(lambda counts: _tf_idf(unit_sums(counts)))
            ],
            OTHER_BASE: OTHER_BASES,
        },
        r"sklearn\.feature_extraction\..*|" + ours(_tf_idf),
    ),
    "cosine_distances": Task(
        _cosine_distances,
        lambda: [(sample(4, 3) - 2,), (sample(5, 7, 1) - 4,)],
        "N x N, with zeros on the diagonal",
        {
            "These are the cosines, which are largest for rows that are alike. The distance is 1 - cos.": [
                like(lambda X: 1 - _cosine_distances(X))
            ],
            "The dot products are not divided by the lengths of the rows.": [like(lambda X: 1 - X @ X.T)],
            "The columns are scaled to length 1. The cosine ignores the length of each row, so scale the rows "
            "instead.": [like(lambda X: 1 - unit_rows(X.T).T @ unit_rows(X.T))],
            "The dot products are divided by the squared lengths. A length needs the square root.": [
                like(lambda X: 1 - X @ X.T / np.outer((X**2).sum(axis=1), (X**2).sum(axis=1)))
            ],
            "This compares the columns. The points are the rows.": [like(lambda X: _cosine_distances(X.T))],
        },
        r"sklearn\.metrics\..*|scipy\.spatial\.distance\.(cdist|pdist|cosine)|" + ours(_cosine_distances),
    ),
}
