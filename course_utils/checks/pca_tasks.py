"""Practice tasks on covariance and PCA."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from .. import pca
from .._input import Array
from .task import Attempt, Symptom, Task, close, like, ours, same_directions, sample

LIBRARY_PCA = r"sklearn\.decomposition\..*|" + ours(pca.fit, pca.principal_axes)
ROWS_AS_VARIABLES = (
    "Your entries compare two rows, so the rows were taken as the variables. Rows are points: each entry "
    "should compare two columns. Where does the transpose belong?"
)
EigenvalueChoice = Callable[[Array, int], Array]  # takes C and k, and returns k of the eigenvalues of C


def _tables() -> list[tuple[Any, ...]]:
    return [
        (sample(4, 3),),
        (np.array([[1, 7, 2], [4, 3, 9], [2, 2, 5], [9, 4, 1], [5, 1, 1]]),),
        (sample(5, 8, 2),),
    ]


def _products_of(deviations: Callable[[Array], Array]) -> list[Symptom]:
    """Return the symptoms of multiplying the columns of `deviations(X)`, and dividing by either N or N - 1."""

    def wrong(X: Array, ddof: int) -> Array:
        return deviations(X).T @ deviations(X) / (len(X) - ddof)

    return [like(wrong, ddof=ddof) for ddof in (0, 1)]


def _n_minus_1_over_n(X: Array) -> float:
    return (len(X) - 1) / len(X)


def _principal_components(X: Array, k: int) -> tuple[Array, Array]:
    result = pca.fit(X, k)
    return result.components, result.explained_variance


def _component_inputs() -> list[tuple[Any, ...]]:
    # If the later columns have the larger variances, eig returns them unsorted. If a table has fewer rows than
    # columns, eig returns complex numbers. These inputs reveal both problems.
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


def _not_centered(X: Array, k: int, ddof: int) -> tuple[Array, Array]:
    _, singular_values, axes = np.linalg.svd(X)
    return axes[:k], singular_values[:k] ** 2 / (len(X) - ddof)


def _largest(C: Array, k: int) -> Array:
    return np.linalg.eigvalsh(C)[::-1][:k]


def _largest_last(C: Array, k: int) -> Array:
    return _largest(C, k)[::-1]


def _smallest(C: Array, k: int) -> Array:
    return np.linalg.eigvalsh(C)[:k]


def _smallest_last(C: Array, k: int) -> Array:
    return _smallest(C, k)[::-1]


def _first_of_eig(C: Array, k: int) -> Array:
    return np.linalg.eig(C)[0].real[:k]


def _picks_eigenpairs(vectors: EigenvalueChoice, values: EigenvalueChoice) -> Symptom:
    """Return the symptom that `vectors` chose the student's eigenvectors, and `values` chose the variances.

    The symptom tests whether C v = λ v. It cannot compare the eigenvectors directly, because those of a repeated
    eigenvalue, such as 0, are not unique.
    """

    def symptom(a: Attempt) -> bool:
        (rows, variances), C, k = a.got, pca.covariance(a.args[0]), a.args[1]
        errors = np.r_[(rows @ C - vectors(C, k)[:, None] * rows).ravel(), variances - values(C, k)]
        return close(rows @ rows.T, np.eye(k)) and abs(errors).max() < 1e-8 * C.trace()

    return symptom


def _sliced_along_wrong_axis(columns: slice, rows: slice) -> Symptom:
    """Return the symptom that the result is k rows of the matrix whose *columns* are the eigenvectors."""

    def symptom(a: Attempt) -> bool:
        values, vectors = np.linalg.eigh(pca.covariance(a.args[0]))
        unique = np.flatnonzero(values[columns] > 1e-9)  # any basis will do for the eigenvalue 0
        wrong = vectors[rows, columns][: a.args[1], unique]
        return same_directions(a.got[0][:, unique], wrong)

    return symptom


def _variances_are(wrong: Callable[[Array, Array], Array]) -> Symptom:
    """Return the symptom that the directions are right, but the variances are `wrong(right variances, X)`."""
    return lambda a: a.agrees(a.got, (a.expected[0], wrong(a.expected[1], a.args[0])))


def _reconstruct(X: Array, components: Array) -> Array:
    return pca.center(X) @ components.T @ components + X.mean(axis=0)


def _standardize_like(X_train: Array, X_new: Array) -> Array:
    return _scaled(X_new, X_train, X_train)


def _scaled(X: Array, mean_from: Array, spread_from: Array, ddof: int = 1) -> Array:
    """Standardise X with the column means of one table and the standard deviations of another."""
    return (X - mean_from.mean(axis=0)) / spread_from.std(axis=0, ddof=ddof)


def _components_needed(variances: Array, share: float) -> int:
    return int(np.searchsorted(np.cumsum(variances) / variances.sum(), share)) + 1


def _share_inputs() -> list[tuple[Any, ...]]:
    falling = [(np.array([8.0, 5, 4, 2, 0.6, 0.4]), share) for share in (0.8, 0.3, 0.975)]
    return [*falling, (np.array([2.0, 1, 0.5, 0.5]), 0.75), (np.array([0.3, 0.15, 0.1, 0.05]), 0.52)]


def _pca_transform(X_train: Array, X_new: Array, components: Array) -> Array:
    return (X_new - X_train.mean(axis=0)) @ components.T


def _train_and_new() -> list[tuple[Any, ...]]:
    return [(sample(5, 3), sample(2, 3, 1) + 1), (sample(9, 4, 2), sample(1, 4, 3))]


ASCENDING, DESCENDING = slice(None), slice(None, None, -1)

TASKS = {
    "covariance_matrix": Task(
        pca.covariance,
        _tables,
        "a D x D matrix",
        {
            ROWS_AS_VARIABLES: [*_products_of(lambda X: pca.center(X).T), like(np.cov)],
            "Every entry is too small by the factor (N - 1)/N, as when you divide by N. The points are closer "
            "to their own mean than to the true mean. Which divisor corrects for that?": [
                like(lambda X: pca.covariance(X) * _n_minus_1_over_n(X))
            ],
            "These are sums of products. A covariance is the average of the products, so the division is "
            "missing.": [like(lambda X: pca.covariance(X) * (len(X) - 1))],
            "The data is not centred. Covariance multiplies deviations from each column's mean, so adding "
            "5 to X should change nothing.": _products_of(lambda X: X),
            "The mean is taken over the wrong axis. You need one mean per column, not one per row or one "
            "for the whole table: look at the shape of your mean.": [
                *_products_of(lambda X: X - X.mean(axis=1, keepdims=True)),
                *_products_of(lambda X: X - X.mean()),
            ],
            "This is the correlation matrix, or a multiple of it. Covariance keeps the units: its diagonal "
            "holds the variances, so nothing is divided by a standard deviation.": [
                lambda a: close(a.got / a.got[0, 0], pca.correlation(a.args[0]))
            ],
        },
        r"(numpy|pandas)\..*\.cov|sklearn\.covariance\..*|" + ours(pca.covariance),
    ),
    "correlation_matrix": Task(
        pca.correlation,
        _tables,
        "a D x D matrix",
        {
            ROWS_AS_VARIABLES: [like(np.corrcoef), *_products_of(lambda X: pca.standardize(X).T)],
            "This is still the covariance. A correlation has no units, so divide each entry by the spreads of "
            "both of its features.": [like(pca.covariance)],
            "The diagonal is not 1, because one step divides by N and another by N - 1. What does np.std "
            "divide by?": [
                like(lambda X, power: pca.correlation(X) * _n_minus_1_over_n(X) ** power, power=power)
                for power in (1, -1)
            ],
            "You divide by variances. To cancel the units, you need the standard deviations.": [
                like(lambda X, ddof: pca.covariance(X / X.var(axis=0, ddof=ddof)), ddof=ddof)
                for ddof in (0, 1)
            ],
        },
        r"(numpy|pandas)\..*\.(corrcoef|corr)|" + ours(pca.correlation),
    ),
    "principal_components": Task(
        _principal_components,
        _component_inputs,
        "a pair: the first k components (k x D) and their variances (k)",
        {
            "The components are in the columns of your result. Return one component per row.": [
                lambda a: same_directions(a.got[0], a.expected[0].T)
            ],
            "The data is not centred, so your first component points from the origin to the cloud of points, "
            "instead of along the cloud. Variance is measured from the mean.": [
                like(_not_centered, ddof=ddof) for ddof in (0, 1)
            ],
            "These are the directions of least variance, but PCA needs the directions of most variance. In "
            "which order does your eigenvalue function return them?": [
                _picks_eigenpairs(choice, choice) for choice in (_smallest, _smallest_last)
            ],
            "These are the right components, in reverse order. The largest variance comes first.": [
                _picks_eigenpairs(_largest_last, _largest_last)
            ],
            "The eigenvalues are unsorted. They are the first k that eig returns, and eig does not sort them. "
            "Sort the eigenvalues, and put the eigenvectors in the same order.": [
                _picks_eigenpairs(_first_of_eig, _first_of_eig)
            ],
            "Each of your rows takes one entry from every eigenvector: the matrix is sliced along the wrong "
            "axis. eigh and eig put each direction in a column, but the SVD's Vt has each in a row.": [
                _sliced_along_wrong_axis(columns, rows)
                for columns, rows in product((ASCENDING, DESCENDING), repeat=2)
            ],
            "The variances are right, but the eigenvectors are not sorted with them. Put both in the same "
            "order.": [
                _picks_eigenpairs(choice, _largest) for choice in (_smallest, _largest_last, _first_of_eig)
            ],
            "The directions are right, but these are singular values or standard deviations, not variances. "
            "How does a variance follow from them?": [
                _variances_are(lambda v, X: np.sqrt(v)),
                _variances_are(lambda v, X: np.sqrt(v * (len(X) - 1))),
            ],
            "The directions are right, but these are ratios: each variance's proportion of a total. Return the "
            "variances themselves.": [
                _variances_are(lambda v, X: v / v.sum()),
                _variances_are(lambda v, X: v / pca.covariance(X).trace()),
            ],
            "The directions are right, but the sums of squares are not divided by N - 1.": [
                _variances_are(lambda v, X: v * _n_minus_1_over_n(X)),
                _variances_are(lambda v, X: v * (len(X) - 1)),
            ],
        },
        LIBRARY_PCA,
        _same_components,
    ),
    "reconstruct": Task(
        _reconstruct,
        lambda: [(X, pca.fit(X, k).components) for X, k in [(sample(4, 3), 1), (sample(9, 5, 1), 3)]],
        "N x D, in the units of X",
        {
            "These are the scores. Now turn them back into points: each score says how much of its component to "
            "add.": [like(lambda X, V: pca.center(X) @ V.T)],
            "The result is centred on the origin. The mean that you took away has to be added back.": [
                like(lambda X, V: pca.center(X) @ V.T @ V)
            ],
            "X is projected without being centred. The components' plane passes through the mean, not "
            "through the origin.": [
                like(lambda X, V: X @ V.T @ V),
                like(lambda X, V: X @ V.T @ V + X.mean(axis=0)),
            ],
        },
        LIBRARY_PCA,
    ),
    "standardize_like": Task(
        _standardize_like,
        _train_and_new,
        "an array of the shape of X_new",
        {
            "The new rows are scaled by their own mean or spread. Both must come from the training rows. "
            "Otherwise a customer's numbers would depend on which other new customers are in the table.": [
                like(wrong, ddof=ddof)
                for ddof in (0, 1)
                for wrong in (
                    lambda train, new, ddof: _scaled(new, new, new, ddof),
                    lambda train, new, ddof: _scaled(new, new, train, ddof),
                    lambda train, new, ddof: _scaled(new, train, new, ddof),
                )
            ],
            "The statistics come from the training and new rows together. That is data leakage: the new "
            "rows have entered the fit.": [
                like(lambda train, new: _standardize_like(np.vstack([train, new]), new))
            ],
            "Your standard deviation divides by N. In this course, it divides by N - 1.": [
                like(lambda train, new: _scaled(new, train, train, ddof=0))
            ],
            "You divide by the variance. To cancel the units, you need the standard deviation.": [
                like(lambda train, new: (new - train.mean(axis=0)) / train.var(axis=0, ddof=1))
            ],
        },
        r"sklearn\.preprocessing\..*",
    ),
    "components_needed": Task(
        _components_needed,
        _share_inputs,
        "a whole number",
        {
            "The result is always one too few. Did you return a position, which is counted from 0? Or did you "
            "stop counting just before the share is reached?": [lambda a: close(a.got, a.expected - 1)],
            "The variances are compared with the share directly. Turn them into shares of their total.": [
                like(lambda variances, share: np.searchsorted(np.cumsum(variances), share) + 1)
            ],
            "The result is one too many when the share is reached exactly. Reaching the share exactly is "
            "enough.": [like(lambda variances, share: _components_needed(variances, share + 1e-9))],
        },
        LIBRARY_PCA,
    ),
    "pca_transform": Task(
        _pca_transform,
        lambda: [(train, new, pca.fit(train, 2).components) for train, new in _train_and_new()],
        "a row of scores per new point",
        {
            "The new rows are centred on their own mean, so a point's scores would depend on the other new "
            "points. Scores are measured from the mean of the training rows.": [
                like(lambda _, new, V: pca.center(new) @ V.T)
            ],
            "The new rows are not centred. Scores are measured from the training mean.": [
                like(lambda _, new, V: new @ V.T)
            ],
        },
        LIBRARY_PCA,
    ),
}
