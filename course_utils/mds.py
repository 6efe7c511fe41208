"""Classical multidimensional scaling: coordinates from distances alone. On Euclidean distances it is PCA."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ._fast.blocks import in_threads, one_blas_thread, row_blocks
from ._fast.eigen import top_eigenpairs
from ._input import Array, Table, check_rows_differ, check_size, check_whole, warn
from .distances import Points, PreparedData, every_row
from .pca import fix_signs

MAX_ROWS = 6_000
ROUNDING_ERROR = 1e-14  # an eigenvalue below this share of the largest one cannot be told from 0


def double_center(squared_distances: Array) -> Array:
    """Turn squared distances into the Gram matrix B, which holds the dot products of the centred points.

    B = -H D^2 H / 2. Here D^2 is the matrix of squared distances (not the product D D), and H = I - 1 1^T / N.
    H on the left subtracts the mean of each column, and H on the right subtracts the mean of each row.
    """
    centered = squared_distances - squared_distances.mean(axis=0)
    return -(centered - centered.mean(axis=1, keepdims=True)) / 2


def embed(gram: Array, n_components: int = 2) -> Array:
    """Return the coordinates Y whose dot products Y Y^T are closest to the Gram matrix B.

    Each column of Y is one of B's top eigenvectors, times the square root of its eigenvalue.
    """
    values, vectors = top_eigenpairs(gram, n_components)
    # An axis cannot have a negative variance, and a tiny eigenvalue is only rounding. Such axes become 0.
    is_positive = values > ROUNDING_ERROR * values[0]
    return fix_signs(vectors.T).T * np.sqrt(np.where(is_positive, values, 0))


def place(squared_distances: Array, gram: Array, embedding: Array) -> Array:
    """Return the coordinates of new points, from their squared distances to the N fitted points (Gower, 1968).

    From `|x - xj|^2 = |x|^2 - 2 x.xj + |xj|^2` we get the dot products x.xj. B's diagonal holds each
    `|xj|^2`, and centring removes the unknown `|x|^2`. The new coordinates y are the least-squares solution of
    Y y = (those dot products). Y's columns are orthogonal, so each axis can be solved for alone.
    """
    dot_products = (gram.diagonal() - squared_distances) / 2
    dot_products -= dot_products.mean(axis=1, keepdims=True)
    eigenvalues = (embedding**2).sum(axis=0)
    return dot_products @ (embedding / np.where(eigenvalues > 0, eigenvalues, 1))  # an axis of zeros stays 0


def place_in_blocks(
    new_rows: Array, squared_distances_from: Callable[[Array], Array], gram: Array, embedding: Array
) -> Array:
    """Run `place` on a block of rows at a time, because all their distances may not fit in memory together."""

    def place_block(block: slice) -> Array:
        return place(squared_distances_from(new_rows[block]), gram, embedding)

    blocks = row_blocks(len(new_rows), len(gram), min_rows=500)
    return np.vstack([*in_threads("New points", place_block, blocks)])


def warn_if_axis_is_lost(embedding: Array, points: Points) -> None:
    """Warn if an axis came out as 0, and the likely cause is that some columns are tiny next to others."""
    if points.has_features and not embedding[:, -1].any():
        ranges = np.ptp(points.rows, axis=0)
        ranges = ranges[ranges > 0]
        if ranges.max() > 1e6 * ranges.min():
            warn(
                "The last axis of the map is 0. The columns of X differ more than a millionfold in size, so the "
                "small ones were lost in rounding. If their units differ, pass pca.standardize(X)."
            )


def coordinates_of(points: Points) -> Array:
    """Return the points' features. If only their distances are known, return three coordinates from MDS.

    t-SNE and UMAP need coordinates for a PCA initialisation, and the explorers need them to draw the data.
    """
    if points.has_features:
        return points.rows
    values, vectors = top_eigenpairs(double_center(points.squared_distances()), min(3, len(points)))
    return vectors * np.sqrt(np.maximum(values, 0))


@dataclass(frozen=True, eq=False, kw_only=True)
class MDSResult:
    """An embedding, and the matrix that it came from."""

    embedding: Array = field(repr=False)  #: N x d, in the units of the distances
    gram: Array = field(repr=False)  #: the N x N matrix B of dot products
    data: PreparedData = field(repr=False)  #: the fitted table, which `transform` needs

    @cached_property
    def eigenvalues(self) -> Array:
        """All of B's eigenvalues, largest first.

        A clearly negative eigenvalue shows that no points in a Euclidean space have exactly these distances.
        """
        return np.linalg.eigvalsh(self.gram)[::-1]

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place new rows by their distances to the fitted rows. For features, this is PCA's projection."""
        new_rows = self.data.prepare_new_rows(X)
        return place_in_blocks(new_rows, self.data.squared_distances_from, self.gram, self.embedding)


@one_blas_thread
def fit(X: Table, n_components: int = 2, *, metric: str | None = None) -> MDSResult:
    """Square the distances, turn them into dot products, and take the top eigenvectors.

    :param X: a row per point, at most 6,000; with `metric="precomputed"`, the N x N distances.
    :param n_components: d, the dimension of the embedding.
    :param metric: "euclidean" (the default), "cosine" or "precomputed"; see `distances.metrics`.
    """
    data = prepare(X, metric, n_components, "mds.fit", "For features, pca.fit gives the same map.")

    # As in PCA, every row counts, even if it is a copy of another row.
    squared_distances = data.copies.expand_pairs(data.points.squared_distances())
    gram = double_center(squared_distances)
    embedding = embed(gram, n_components)
    warn_if_axis_is_lost(embedding, data.points)

    return MDSResult(embedding=embedding, gram=gram, data=data)


def prepare(X: Table, metric: str | None, n_components: int, caller: str, instead: str) -> PreparedData:
    """Check the input of `fit` or `kernel_pca.fit`. `caller` and `instead` go into the error for too many rows."""
    data = every_row(X, metric)
    N = data.copies.n_rows
    check_size(caller, N, MAX_ROWS, instead)
    check_whole("n_components", n_components, 1, max(1, N - 1))
    check_rows_differ(N, bool(np.ptp(data.points.rows, axis=0).any()), "X", data.points.metric)
    return data
