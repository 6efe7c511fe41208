"""Tell differences that were measured from those that rounding left behind."""

import numpy as np
import pandas as pd
from numpy.random import default_rng
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from .._input import Array
from .blocks import row_blocks

SAMPLE_ROWS = 128
COPY_DISTANCE = 1e-4  # of the spacing between rows
DOUBLE, SINGLE = np.finfo(np.float64).eps, np.finfo(np.float32).eps


def varies_by_rounding(X: Array) -> Array:
    """Which columns are constant, or would be in exact arithmetic?

    A total that should be 1 varies only in the last quarter of its digits: of 16, or of 7 if its
    values are float32's. A difference that should be 0 has few digits, all beyond the table's own.
    """
    high, low = X.max(axis=0), X.min(axis=0)
    size = np.maximum(high, -low)
    flat = high - low <= DOUBLE**0.75 * size
    is_tiny = size <= min(1, size.max()) * SINGLE**0.75
    for column in np.flatnonzero(~flat & (is_tiny | (high - low <= SINGLE**0.75 * size))):
        values = X[:, column]
        flat[column] = _has_bits(values, 20 if is_tiny[column] else 24) and (values % 1).any()
    return flat


def _has_bits(values: Array, bits: int) -> bool:
    """Can all the values be written with this many binary digits?"""
    return not (np.frexp(values)[0] * 2**bits % 1).any()


def copies_among_rows(X: Array) -> tuple[Array, float]:
    """For each row the first row that it is a copy of, and the distance up to which rows are copies."""
    exact_copy_of = pd.factorize(np.array([hash(row.tobytes()) for row in X]))[0]
    rows = np.unique(exact_copy_of, return_index=True)[1]
    X = X[rows] if len(rows) < len(X) else X
    # Rows are no farther apart in their shadow on three directions, where a tree is quick.
    directions = np.linalg.qr(default_rng(0).normal(size=(X.shape[1], 3)))[0]
    origin = np.median(X[:: len(X) // 9 + 1], axis=0)
    shadow = np.vstack([(X[block] - origin) @ directions for block in row_blocks(*X.shape)])
    sample = X[_spread_over(np.argsort(shadow[:, 0]))]
    last_digit = DOUBLE * float(np.median(np.linalg.norm(sample, axis=1)))
    tolerance = max(COPY_DISTANCE * _spacing(pdist(sample)), 16 * last_digit)

    tree, original = KDTree(shadow, balanced_tree=False), np.arange(len(X))
    for row in np.flatnonzero(np.isfinite(tree.query(shadow, [2], distance_upper_bound=2 * tolerance)[0])):
        if original[row] == row:
            near = np.array(tree.query_ball_point(shadow[row], 2 * tolerance))
            _claim(original, row, near[np.linalg.norm(X[near] - X[row], axis=1) <= tolerance])
    return rows[original][exact_copy_of], tolerance


def copies_among_distances(distances: Array) -> tuple[Array, float]:
    """The same, for N x N distances."""
    sample = _spread_over(np.unique(distances.sum(axis=1), return_index=True)[1])
    sample = sample if len(sample) > 1 else _spread_over(np.arange(len(distances)))
    tolerance = COPY_DISTANCE * _spacing(squareform(distances[np.ix_(sample, sample)], checks=False))
    is_near, original = distances <= tolerance, np.arange(len(distances))
    for row in np.flatnonzero(is_near.sum(axis=1) > 1):
        if original[row] == row:
            near = np.flatnonzero(is_near[row])  # a copy is also as far from everything else
            _claim(original, row, near[abs(distances[near] - distances[row]).max(axis=1) <= 10 * tolerance])
    return original, tolerance


def _claim(original: Array, row: np.integer, near: Array) -> None:
    """Only an original claims copies, so that no chain of close rows can merge distant ones."""
    original[near[(near > row) & (original[near] == near)]] = row


def _spread_over(rows: Array) -> Array:
    return rows[:: -(-len(rows) // SAMPLE_ROWS)]


def _spacing(pair_distances: Array) -> float:
    """A typical link of the shortest tree that joins the rows.

    Its upper quartile is set neither by copies (the shortest links), nor by outliers or the gaps
    between clusters (the longest few), as the range or the standard deviation would be.
    """
    if not len(pair_distances):
        return 0.0
    return float(np.quantile(linkage(pair_distances, "single")[:, 2], 0.75, method="lower"))
