"""Covariance and principal component analysis. Rows are points, columns are features."""

from dataclasses import dataclass, field

import numpy as np

from ._input import (
    Array,
    Columns,
    Table,
    as_new_points,
    as_points,
    as_table,
    check_all_pairs,
    check_whole,
    column_names,
)
from ._input.constant_columns import constant_columns, report_constant_columns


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
        X = as_new_points(X, len(self.mean), self.columns)
        return (X - self.mean) / self.scale @ self.components.T

    def inverse_transform(self, Y: Table) -> Array:
        """Rebuild rows, in their own units, from their scores."""
        Y = as_new_points(Y, len(self.components), name="Y")
        return Y @ self.components * self.scale + self.mean


def fit(X: Table, n_components: int | None = None, *, standardize: bool = False) -> PCAResult:
    """Exact PCA: centre the data, find its principal axes, and project onto the first few.

    :param X: a row per point and a column per feature.
    :param n_components: d, the number of axes to keep. None keeps all min(N, D).
    :param standardize: first give each column variance 1, so that its units do not matter.
    """
    points, columns = as_points(X), column_names(X)
    if n_components is not None:
        check_whole("n_components", n_components, 1, min(points.shape), " (the smaller of N and D)")

    if standardize:
        centered, scale = _standardize(points, columns)
    else:
        centered, scale = subtract_mean(points), np.ones(points.shape[1])
    axes, variances = principal_axes(centered)
    kept = slice(n_components)

    return PCAResult(
        embedding=centered @ axes[kept].T,
        components=axes[kept],
        explained_variance=variances[kept],
        explained_variance_ratio=variances[kept] / variances.sum(),
        mean=points.mean(axis=0),
        scale=scale,
        columns=columns,
    )
