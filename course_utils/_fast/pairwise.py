"""Distances between all pairs of rows, as matrix products, for one block of rows at a time."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.spatial.distance import cdist

from .._input import Array

# A function that takes a slice of rows, and returns those rows of a matrix that is too large to store.
Blocks: TypeAlias = Callable[[slice], Array]


def center_together(queries: Array, X: Array) -> tuple[Array, Array]:
    """Move both tables so that the origin lies inside X, and drop the columns that never vary.

    Neither step changes a distance. An image's blank margin is an example of columns that never vary.
    """
    origin = np.median(X[:: len(X) // 100 + 1], axis=0)
    varies = (X != origin).any(axis=0) | (queries != origin).any(axis=0)

    def center(table: Array) -> Array:
        kept = table.compress(varies, axis=1)
        return np.subtract(kept, origin[varies], out=kept)

    centered_X = center(X)
    return centered_X if queries is X else center(queries), centered_X


def squared_euclidean_blocks(queries: Array, X: Array) -> Blocks:
    """The squared distances from the queries to the rows of X, correct to about ten digits.

    |a - b|^2 = |a|^2 - 2 a.b + |b|^2 is one fast matrix product, but it loses digits far from the origin.
    So we move the origin into the data, and use the plain formula in the rows where that is not enough.
    """
    A, B = center_together(queries, X)
    a_squared, b_squared = np.einsum("ij,ij->i", A, A)[:, None], np.einsum("ij,ij->i", B, B)

    def block(rows: slice) -> Array:
        squared = (-2 * A[rows]) @ B.T
        squared += a_squared[rows]
        squared += b_squared
        # One tiny distance in a row is expected: it is from the point to itself.
        imprecise = (squared <= 1e-5 * a_squared[rows]).sum(axis=1) > 1
        squared[imprecise] = cdist(queries[rows][imprecise], X, "sqeuclidean")
        return np.maximum(squared, 0, out=squared)

    return block


def one_minus_cosine_blocks(queries: Array, X: Array) -> Blocks:
    """1 - cos between rows of length 1, which is half of their squared distance."""
    squared = squared_euclidean_blocks(queries, X)
    return lambda rows: squared(rows) / 2


def kl_divergence_blocks(queries: Array, X: Array) -> Blocks:
    """KL(x || query) = sum of x log x - sum of x log query, for each query and each row x of X."""
    negative_entropy = (X * np.log(X)).sum(axis=1)
    return lambda rows: negative_entropy - np.log(queries[rows]) @ X.T
