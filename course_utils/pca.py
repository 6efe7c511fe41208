"""Covariance and principal component analysis. Rows are points, columns are features."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from ._fast.leading_axes import CenteredTable, column_sums_of_squares, leading_principal_axes
from ._input import (
    Array,
    Columns,
    Table,
    as_new_points,
    as_points,
    as_table,
    check_all_pairs,
    check_size,
    check_whole,
    column_names,
    warn,
)
from ._input.constant_columns import constant_columns, constant_sparse_columns, report_constant_columns
from ._input.distance_tables import looks_like_distances
from ._input.sparse_tables import (
    as_new_sparse_points,
    as_sparse_points,
    is_sparse,
    sparse_looks_like_distances,
)

MIN_CELLS_FOR_FAST_SOLVER = 50_000  # for a smaller table, the SVD takes no time
MIN_ACCURATE_VARIANCE = 1e-8  # as a share of the first; the fast solver gives it about eight digits
MAX_SPARSE_CELLS_FOR_SVD = 50_000_000  # the SVD has to make a sparse table dense
MAX_AXES = 10_000
MAX_RESULT_CELLS = 200_000_000  # for a sparse table, whose scores and components are dense


def center(X: Table) -> Array:
    """Subtract each column's mean."""
    return subtract_mean(as_table(X))


def subtract_mean(X: Array) -> Array:
    """The same as `center`, for an array of floats that needs no checking."""
    X = X - X[0]  # moving near the origin first keeps the digits that a large offset would cost
    X -= X.mean(axis=0)
    return X


def covariance(X: Table) -> Array:
    """The D x D covariance matrix C = Xc^T Xc / (N - 1), where Xc is X centred."""
    centered = center(X)
    check_whole("The number of rows", len(centered), 2)
    check_all_pairs("pca.covariance", centered.shape[1], "Use pca.fit, which takes wider tables.", "columns")
    return centered.T @ centered / (len(centered) - 1)


def column_scales(X: Array) -> Array:
    """Return each column's standard deviation. A constant column gets 1, since we cannot divide by 0."""
    centered = subtract_mean(np.ascontiguousarray(X, float))
    # Dividing by a power of 2 changes no digit, and it keeps the squares of tiny values from becoming 0.
    unit = 2.0 ** np.frexp(np.ptp(centered, axis=0))[1]
    centered /= unit
    return np.where(constant_columns(X), 1.0, unit * centered.std(axis=0, ddof=1))


def standardize(X: Table) -> Array:
    """Give each column mean 0 and variance 1. A column that is constant, up to rounding, becomes zeros."""
    return _standardize(as_points(X), column_names(X))[0]


def _standardize(X: Array, columns: Columns) -> tuple[Array, Array]:
    """Return the standardised array, and the number that each column was divided by."""
    is_constant = constant_columns(X)
    report_constant_columns(X, is_constant, columns)
    scale = column_scales(X)
    return np.where(is_constant, 0.0, subtract_mean(X) / scale), scale


def _scale_sparse(X: sparse.csr_array, columns: Columns) -> tuple[sparse.csr_array, Array]:
    """Like `_standardize`, but do not subtract the means, because that would fill every cell."""
    is_constant = constant_sparse_columns(X)
    report_constant_columns(X, is_constant, columns)
    scale = np.where(is_constant, 1.0, np.sqrt(column_sums_of_squares(X) / (X.shape[0] - 1)))
    return X @ sparse.diags_array(np.where(is_constant, 0.0, 1 / scale)), scale


def correlation(X: Table) -> Array:
    """The covariance of the standardised data. A constant column gets a row of zeros."""
    return covariance(standardize(X))


def fix_signs(vectors: Array) -> Array:
    """An eigenvector's sign is arbitrary: choose it so that each row's largest entry is positive."""
    size = abs(vectors)
    # Among entries that tie up to rounding, as in (0.707, -0.707), the first entry decides.
    largest = np.argmax(size >= (1 - 1e-6) * size.max(axis=1, keepdims=True), axis=1)
    return vectors * np.where(vectors[np.arange(len(vectors)), largest] < 0, -1, 1)[:, None]


def principal_axes(centered: Array) -> tuple[Array, Array]:
    """The eigenvectors of C (as rows) and their eigenvalues, largest first.

    If Xc = U S V^T then C = V (S^2 / (N - 1)) V^T, so the SVD finds both without forming C,
    and no variance can come out negative.
    """
    _, singular_values, axes = np.linalg.svd(centered, full_matrices=False)
    return fix_signs(axes), singular_values**2 / (len(centered) - 1)


def first_axes(centered: CenteredTable, n_components: int) -> tuple[Array, Array, float]:
    """Return the first d rows and variances of `principal_axes`, and the total variance.

    For a large table it is much quicker to compute only those, as eigenvectors of the covariance matrix.
    But that matrix holds squares, in which a tiny variance is lost. Then we need the SVD after all.
    """
    N, D = centered.shape
    svd_fits_in_memory = not sparse.issparse(centered.X) or N * D <= MAX_SPARSE_CELLS_FOR_SVD
    if not svd_fits_in_memory or (N * D >= MIN_CELLS_FOR_FAST_SOLVER and n_components < min(N, D)):
        axes, variances, total_variance = leading_principal_axes(centered, n_components)
        if not svd_fits_in_memory or variances[-1] >= MIN_ACCURATE_VARIANCE * variances[0]:
            return fix_signs(axes), variances, total_variance
    axes, variances = principal_axes(centered.part())
    return axes[:n_components], variances[:n_components], variances.sum()


@dataclass(frozen=True, eq=False, kw_only=True)
class PCAResult:
    """A fitted change of coordinates, from D features to d components."""

    embedding: Array = field(repr=False)  #: N x d scores
    components: Array = field(repr=False)  #: d x D, a unit vector per row
    explained_variance: Array  #: the variance along each component
    explained_variance_ratio: Array  #: each as a share of the variance of all D columns
    mean: Array = field(repr=False)  #: subtracted from each row before projecting
    scale: Array = field(repr=False)  #: divides each column; ones unless standardised
    columns: Columns = field(repr=False)  #: the fitted table's column names, if it had any

    def transform(self, X: Table) -> Array:
        """Project rows onto the components, with the mean and scale of the fitted data."""
        if is_sparse(X):  # subtracting the mean would fill every cell, so we project the mean separately
            axes = (self.components / self.scale).T
            return as_new_sparse_points(X, len(self.mean), self.columns) @ axes - self.mean @ axes
        X = as_new_points(X, len(self.mean), self.columns)
        return (X - self.mean) / self.scale @ self.components.T

    def inverse_transform(self, Y: Table) -> Array:
        """Rebuild rows, in their own units, from their scores."""
        Y = as_new_points(Y, len(self.components), name="Y")
        return Y @ self.components * self.scale + self.mean


def fit(X: Table, n_components: int | None = None, *, standardize: bool = False) -> PCAResult:
    """Exact PCA: centre the data, find its principal axes, and project onto the first few.

    :param X: a row per point and a column per feature. A sparse matrix stays sparse.
    :param n_components: d, the number of axes to keep. None keeps all min(N, D).
    :param standardize: first give each column variance 1, so that its units do not matter.
    """
    points, n_components = _prepare(X, n_components)
    columns = column_names(X)

    # 1. Centre the columns, and scale them if asked. A `CenteredTable` does that without copying the table.
    if standardize:
        scaled, scale = (_scale_sparse if sparse.issparse(points) else _standardize)(points, columns)
        centered, mean = CenteredTable(scaled), points.mean(axis=0)
    else:
        centered, scale = CenteredTable(points), np.ones(points.shape[1])
        mean = centered.mean
    # 2. Find the directions in which the points vary most.
    axes, variances, total_variance = first_axes(centered, n_components)
    # 3. Project the points onto those directions.
    embedding = centered.times(axes.T)

    return PCAResult(
        embedding=embedding,
        components=axes,
        explained_variance=variances,
        explained_variance_ratio=variances / total_variance,
        mean=mean,
        scale=scale,
        columns=columns,
    )


def _prepare(X: Table, n_components: int | None) -> tuple[Array | sparse.csr_array, int]:
    """Check the input of `fit`. Return the table, and the number of components to keep."""
    points = as_sparse_points(X) if is_sparse(X) else as_points(X, copy=False)
    N, D = points.shape
    d = min(N, D) if n_components is None else n_components
    check_whole("n_components", d, 1, min(N, D), " (the smaller of N and D)")
    advice = "Pass a smaller n_components, such as 50."
    check_size("pca.fit", d, MAX_AXES, advice, "components")
    if sparse.issparse(points):
        check_size("pca.fit", d * max(N, D), MAX_RESULT_CELLS, advice, "cells in its result")
    if sparse_looks_like_distances(points) if sparse.issparse(points) else looks_like_distances(points):
        warn(
            "X looks like a table of distances, but PCA uses its rows as features. "
            "If it holds distances, use mds.fit(X, metric='precomputed')."
        )
    return points, d
