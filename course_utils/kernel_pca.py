"""Kernel PCA (Schölkopf, Smola and Müller, 1998): PCA in a space where the dot product is a Gaussian kernel.

We never see the points in that space, but the kernel gives their distances there, and classical MDS needs
nothing else. So MDS, Isomap and kernel PCA are one method. They differ only in the distances that they give
to `mds.double_center`: straight lines, shortest paths, or distances in the kernel's space.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from . import mds
from ._fast.blocks import one_blas_thread
from ._fast.in_place import apply_in_place, double_center_in_place
from ._input import Array, InputError, Table, check_positive, warn
from .distances import PreparedData

MAX_ROWS = mds.MAX_ROWS


def gaussian_kernel(squared_distances: Array, gamma: float) -> Array:
    """`k(x, y) = exp(-gamma |x - y|^2)`. It is 1 for equal points, and nearly 0 for distant ones."""
    return np.exp(-gamma * squared_distances)


def squared_distances_from_kernel(kernel: Array) -> Array:
    """If k is a dot product, the squared distance is k(x, x) - 2 k(x, y) + k(y, y). Here k(x, x) is 1."""
    return 2 - 2 * kernel


def default_gamma(squared_distances: Array) -> float:
    """Return 1 / (the total variance), so that the units of the data do not matter.

    The mean squared distance is twice the total variance. For standardised columns this gives 1 / D,
    which is scikit-learn's default.
    """
    return float(2 / squared_distances.mean())


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelPCAResult(mds.MDSResult):
    """The result of `fit`. `gram` is the centred kernel matrix, and `eigenvalues` are its eigenvalues."""

    gamma: float  #: the value that was used

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place new rows by their kernel values with the fitted rows.

        A row that is far from all the fitted rows has a kernel value of 0 with each, so all such rows get
        the same place.
        """
        new_rows = self.data.prepare_new_rows(X)

        def squared_in_kernel_space(rows: Array) -> Array:
            kernel = gaussian_kernel(self.data.squared_distances_from(rows), self.gamma)
            return squared_distances_from_kernel(kernel)

        return mds.place_in_blocks(new_rows, squared_in_kernel_space, self.gram, self.embedding)


@one_blas_thread
def fit(
    X: Table, n_components: int = 2, *, gamma: float | None = None, metric: str | None = None
) -> KernelPCAResult:
    """Compute the kernel for every pair of rows, centre it, and take its top eigenvectors.

    :param X: a row per point, at most 6,000.
    :param n_components: d, the dimension of the embedding.
    :param gamma: a larger value makes the kernel narrower. None means 1 / (the total variance of X).
    :param metric: "euclidean" (the default), "cosine" or "precomputed"; see `distances.metrics`.
    """
    data = _prepare(X, metric, n_components, gamma)

    # 1. Turn the distances into similarities. As in PCA, every row counts, even if it is a copy.
    squared_distances = data.copies.expand_pairs(data.points.squared_distances())
    gamma = gamma or default_gamma(squared_distances)
    # To save time and memory, each N x N matrix overwrites the one before it.
    kernel = apply_in_place(partial(gaussian_kernel, gamma=gamma), squared_distances)
    _check_kernel(kernel, gamma)
    # 2. Apply classical MDS in the kernel's space. The Gram matrix is then H K H, the centred kernel.
    gram = double_center_in_place(apply_in_place(squared_distances_from_kernel, kernel))
    embedding = mds.embed(gram, n_components)

    return KernelPCAResult(embedding=embedding, gram=gram, data=data, gamma=gamma)


def _prepare(X: Table, metric: str | None, n_components: int, gamma: float | None) -> PreparedData:
    """Check the input of `fit`."""
    if gamma is not None:
        check_positive("gamma", gamma)
    return mds.prepare(
        X, metric, n_components, "kernel_pca.fit", "Fit a random sample, and transform the rest."
    )


def _check_kernel(kernel: Array, gamma: float) -> None:
    """Refuse a kernel that is 1 for every pair, and warn about one that is 0 for nearly every pair."""
    advice = "Leave gamma out to get a value that suits the data."
    if kernel.min() > 1 - 1e-12:
        raise InputError(f"gamma = {gamma:g} is so small that all the points are equally similar. {advice}")
    similarity_to_others = kernel.sum(axis=1) - 1
    if np.median(similarity_to_others) < 1e-3:
        warn(f"gamma = {gamma:g} is so large that most points are similar to no other point. {advice}")
