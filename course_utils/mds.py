"""Classical multidimensional scaling: coordinates from distances alone. On Euclidean distances it is PCA."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from . import _input as valid
from ._fast.blocks import one_blas_thread
from ._fast.eigen import top_eigenpairs
from ._input import Array, Table
from .distances import every_row
from .pca import fix_signs

MAX_ROWS = 6_000


def double_center(squared_distances: Array) -> Array:
    """B = -H D^2 H / 2, where H subtracts the mean. Its entries are the centred points' dot products."""
    centered = squared_distances - squared_distances.mean(axis=0)
    return -(centered - centered.mean(axis=1, keepdims=True)) / 2


def embed(gram: Array, n_components: int = 2) -> Array:
    """The Y for which Y Y^T is nearest to B: its top eigenvectors, each times the root of its eigenvalue."""
    values, vectors = top_eigenpairs(gram, n_components)
    is_real = values > 1e-12 * values[0]  # no coordinate can have a negative variance, and 0 is only rounding
    return fix_signs(vectors.T).T * np.sqrt(np.where(is_real, values, 0))


@dataclass(frozen=True, eq=False, kw_only=True)
class MDSResult:
    """An embedding, and the matrix that it came from."""

    embedding: Array = field(repr=False)  #: N x d, in the units of the distances
    gram: Array = field(repr=False)  #: B

    @cached_property
    def eigenvalues(self) -> Array:
        """All of B's, largest first. Negative ones show that no flat space has these distances."""
        return np.linalg.eigvalsh(self.gram)[::-1]


@one_blas_thread
def fit(X: Table, n_components: int = 2, *, metric: str = "euclidean") -> MDSResult:
    """Square the distances, turn them into dot products, and take the top eigenvectors.

    :param X: a row per point, at most 6,000; with `metric="precomputed"`, the N x N distances.
    :param n_components: d, the embedding's dimension.
    :param metric: "euclidean", "cosine" or "precomputed"; see `distances`.
    """
    data = every_row(X, metric)
    valid.check_size(
        "mds.fit", len(data.copy_of), MAX_ROWS, "For a table of features, pca.fit gives the same."
    )
    valid.check_whole("n_components", n_components, 1, max(1, len(data.copy_of) - 1))
    squared = data.measure_from(data.points)(slice(None))[np.ix_(data.copy_of, data.copy_of)]
    valid.check_rows_differ(len(squared), bool(np.ptp(data.points, axis=0).any()), "X", data.metric)

    gram = double_center(squared)
    return MDSResult(embedding=embed(gram, n_components), gram=gram)
