"""Practice tasks on covariance and PCA."""

from typing import Any

import numpy as np

from .. import pca
from ..validation import Array
from .task import Attempt, Task, close, like, ours, same_directions, sample

LIBRARY_PCA = r"sklearn\.decomposition\..*|" + ours(pca.fit, pca.principal_axes)
ROWS_AS_VARIABLES = (
    "the result is N x N, so the rows were taken as the variables. Rows are points: each entry should "
    "compare two columns. Which factor of your product needs the transpose?"
)


def _tables() -> list[tuple[Any, ...]]:
    return [
        (sample(4, 3),),
        (np.array([[1, 7, 2], [4, 3, 9], [2, 2, 5], [9, 4, 1], [5, 1, 1]]),),
        (sample(5, 8, 2),),
    ]


def _product_of(a: Attempt, deviations: Array) -> bool:
    return any(close(a.got, deviations.T @ deviations / (len(deviations) - less)) for less in (0, 1))


def _wrong_axis(a: Attempt) -> bool:
    X = a.args[0]
    if a.error:  # N row means do not fit D columns
        return f"broadcast together with shapes ({len(X)},{X.shape[1]}) ({len(X)},)" in str(a.error)
    return any(_product_of(a, X - X.mean(axis=axis, keepdims=True)) for axis in (1, None))


def _ratio(a: Attempt) -> float:
    return (len(a.args[0]) - 1) / len(a.args[0])


def _principal_components(X: Array, k: int) -> tuple[Array, Array]:
    result = pca.fit(X, k)
    return result.components, result.explained_variance


def _component_inputs() -> list[tuple[Any, ...]]:
    # Variances that rise with the column make eig return them unsorted; few rows make it go complex.
    rising = sample(12, 4, 3) * [1, 2, 4, 8]
    return [
        (sample(5, 3, 1), 2),
        (rising, 3),
        (rising[:, [1, 3, 0, 2]], 2),
        (sample(7, 4), 1),
        (sample(5, 16), 3),
    ]


def _same_components(got: Any, expected: Any) -> bool:
    return len(got) == 2 and same_directions(got[0].T, expected[0].T) and close(got[1], expected[1])


def _right_axes(a: Attempt) -> bool:
    return same_directions(a.got[0].T, a.expected[0].T)


def _not_centered(a: Attempt) -> bool:
    return same_directions(a.got[0].T, np.linalg.svd(a.args[0])[2][: a.args[1]].T)


def _other_eigenvalues(a: Attempt) -> bool:
    every = np.linalg.eigvalsh(pca.covariance(a.args[0]))
    are_eigenvalues = np.isclose(a.got[1][:, None], every).any(axis=1).all()
    return are_eigenvalues and a.got[1].shape == a.expected[1].shape and not close(a.got[1], a.expected[1])


def _rows_of_eigenvector_matrix(a: Attempt) -> bool:
    rows = np.sort(abs(np.linalg.eigh(pca.covariance(a.args[0]))[1]))  # whatever the columns' order and signs
    return all(any(close(np.sort(abs(got)), row) for row in rows) for got in a.got[0])


def _other_eigenvectors(a: Attempt) -> bool:
    overlap = abs(a.got[0] @ np.linalg.eigh(pca.covariance(a.args[0]))[1])
    return not _right_axes(a) and np.allclose(overlap.max(axis=1), 1)


def _reconstruct(X: Array, components: Array) -> Array:
    return pca.center(X) @ components.T @ components + X.mean(axis=0)


def _standardize_like(X_train: Array, X_new: Array) -> Array:
    return (X_new - X_train.mean(axis=0)) / X_train.std(axis=0, ddof=1)


def _components_needed(variances: Array, share: float) -> int:
    return int(np.searchsorted(np.cumsum(variances) / variances.sum(), share)) + 1


def _pca_transform(X_train: Array, X_new: Array, components: Array) -> Array:
    return (X_new - X_train.mean(axis=0)) @ components.T


def _train_and_new() -> list[tuple[Any, ...]]:
    return [(sample(5, 3), sample(2, 3, 1) + 1), (sample(9, 4, 2), sample(1, 4, 3))]


TASKS = {
    "covariance_matrix": Task(
        pca.covariance,
        _tables,
        "a D x D matrix",
        {
            ROWS_AS_VARIABLES: lambda a: a.got.shape == (len(a.args[0]),) * 2,
            "every entry is too small by (N - 1)/N, so you divide by N. The sample's own mean sits "
            "closer to its points than the true mean does: what divisor makes up for that?": (
                lambda a: close(a.got, a.expected * _ratio(a))
            ),
            "these are sums of products. A covariance is their average: the division is missing.": (
                lambda a: close(a.got, a.expected * (len(a.args[0]) - 1))
            ),
            "the data is not centred. Covariance multiplies deviations from each column's mean, so adding "
            "5 to X should change nothing.": lambda a: _product_of(a, a.args[0]),
            "the mean is taken over the wrong axis. You need one mean per column, not one per row or one "
            "for the whole table: look at the shape of your mean.": _wrong_axis,
            "this is the correlation matrix. Covariance keeps the units: its diagonal holds the variances, "
            "so nothing is divided by a standard deviation.": (
                lambda a: close(a.got / a.got[0, 0], pca.correlation(a.args[0]))
            ),
        },
        r"(numpy|pandas)\..*\.cov|sklearn\.covariance\..*|" + ours(pca.covariance),
    ),
    "correlation_matrix": Task(
        pca.correlation,
        _tables,
        "a D x D matrix",
        {
            ROWS_AS_VARIABLES: lambda a: a.got.shape == (len(a.args[0]),) * 2,
            "this is still the covariance. Correlation has no units: divide out both features' spreads.": (
                like(pca.covariance)
            ),
            "the diagonal is not 1, because one step divides by N and another by N - 1. What does np.std "
            "divide by?": lambda a: any(close(a.got, a.expected * _ratio(a) ** power) for power in (1, -1)),
            "you divide by variances. The units cancel only against standard deviations.": like(
                lambda X: pca.covariance(X) / np.outer(*[X.var(axis=0, ddof=1)] * 2)
            ),
        },
        r"(numpy|pandas)\..*\.(corrcoef|corr)|" + ours(pca.correlation),
    ),
    "principal_components": Task(
        _principal_components,
        _component_inputs,
        "a pair: the components (k x D) and their variances (k)",
        {
            "the components are in the columns of your result. Return one component per row, k x D.": (
                lambda a: same_directions(a.got[0], a.expected[0].T)
            ),
            "the data is not centred, so your first component points from the origin to the cloud, not "
            "along it. Variance is measured from the mean.": _not_centered,
            "these are the smallest eigenvalues. eigh ascends and eig leaves them unsorted, but PCA wants the "
            "directions of most variance first.": lambda a: close(
                np.sort(a.got[1]), np.linalg.eigvalsh(pca.covariance(a.args[0]))[: a.args[1]]
            ),
            "the eigenvalues are unsorted: they are not the k largest, largest first. eig promises no "
            "order, and eigh ascends. Order them, and their eigenvectors with them.": _other_eigenvalues,
            "you took rows of the eigenvector matrix. NumPy puts each eigenvector in a column.": (
                lambda a: not _right_axes(a) and _rows_of_eigenvector_matrix(a)
            ),
            "the eigenvectors are not sorted with their eigenvalues. Apply one order to both.": _other_eigenvectors,
            "the directions are right, but these are singular values (or standard deviations), not "
            "variances. How does an eigenvalue of C follow from a singular value?": lambda a: (
                _right_axes(a)
                and any(close(a.got[1] ** 2, a.expected[1] * n) for n in (1, len(a.args[0]) - 1))
            ),
            "the directions are right, but these are ratios: shares of the total variance. Return the "
            "variances themselves.": lambda a: (
                _right_axes(a)
                and any(
                    close(a.got[1] * t, a.expected[1])
                    for t in (a.expected[1].sum(), pca.covariance(a.args[0]).trace())
                )
            ),
            "the directions are right, but the variances do not divide by N - 1.": lambda a: (
                _right_axes(a)
                and any(close(a.got[1], a.expected[1] * f) for f in (_ratio(a), len(a.args[0]) - 1))
            ),
        },
        LIBRARY_PCA,
        _same_components,
    ),
    "reconstruct": Task(
        _reconstruct,
        lambda: [(X, pca.fit(X, k).components) for X, k in [(sample(4, 3), 1), (sample(9, 5, 1), 3)]],
        "N x D, in the units of X",
        {
            "these are the scores. Go back from them: each score says how much of its component to add.": (
                like(lambda X, V: pca.center(X) @ V.T)
            ),
            "the result is centred on the origin. The mean that you took away has to be added back.": (
                like(lambda X, V: pca.center(X) @ V.T @ V)
            ),
            "X is projected without being centred. The components' plane passes through the mean, not "
            "through the origin.": like(lambda X, V: X @ V.T @ V, lambda X, V: X @ V.T @ V + X.mean(axis=0)),
        },
        LIBRARY_PCA,
    ),
    "standardize_like": Task(
        _standardize_like,
        _train_and_new,
        "an array of the shape of X_new",
        {
            "the new rows are standardised by their own statistics. Both the mean and the spread must "
            "come from the training rows, or the same client would get different numbers in different "
            "company.": lambda a: (
                np.allclose(a.got.mean(axis=0), 0) or np.allclose(a.got.std(axis=0, ddof=1), 1)
            ),
            "the statistics come from the training and new rows together, which leaks the new rows into "
            "the fit.": like(lambda train, new: _standardize_like(np.vstack([train, new]), new)),
            "the standard deviation divides by N. This course divides by N - 1.": (
                lambda a: close(a.got * np.sqrt(_ratio(a)), a.expected)
            ),
            "you divide by the variance. The units cancel only against the standard deviation.": (
                like(lambda train, new: (new - train.mean(axis=0)) / train.var(axis=0, ddof=1))
            ),
        },
        r"sklearn\.preprocessing\..*",
    ),
    "components_needed": Task(
        _components_needed,
        lambda: (
            [(np.array([8.0, 5, 4, 2, 0.6, 0.4]), share) for share in (0.8, 0.3, 0.975)]
            + [(np.array([2.0, 1, 0.5, 0.5]), 0.75)]
        ),
        "a whole number",
        {
            "one too few: this is a position, counted from 0, and not a number of components.": (
                lambda a: a.got == a.expected - 1
            ),
            "the variances are compared with the share directly. Turn them into shares of their total.": (
                like(lambda variances, share: np.searchsorted(np.cumsum(variances), share) + 1)
            ),
            "one too many: reaching the share exactly is enough.": lambda a: a.got == a.expected + 1,
        },
        LIBRARY_PCA,
    ),
    "pca_transform": Task(
        _pca_transform,
        lambda: [(train, new, pca.fit(train, 2).components) for train, new in _train_and_new()],
        "a row of scores per new point",
        {
            "the new rows are centred on their own mean, so a point's place would depend on its company. "
            "The origin of the map is the training mean.": like(lambda _, new, V: pca.center(new) @ V.T),
            "the new rows are not centred. The origin of the map is the training mean.": (
                like(lambda _, new, V: new @ V.T)
            ),
        },
        LIBRARY_PCA,
    ),
}
