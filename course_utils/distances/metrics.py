"""The metrics: the ways to measure how far apart two rows are.

euclidean
    The length of the straight line between two rows.
cosine
    1 - cos of the angle between two rows, whatever their lengths.
precomputed
    X is not a table of features. It holds the N x N distances themselves, not squared.
kl
    The KL divergence between rows of probabilities, as in Shaw (2004). It is not symmetric, so only
    LLE and `neighbors` accept it.

If you give no metric, it is "euclidean". But a table that looks like distances is then refused, because its
rows would make a wrong map if they were used as features.

To add a metric, add an entry to `METRICS` at the end of this file. The fits, quality measures and
explorers then accept its name. For example:

    "manhattan": Metric(squared_distances=lambda A, B: cdist(A, B, "cityblock") ** 2),

Your function gets two arrays of rows. It must return the *squared* distance from each row of A to each row
of B, as a finite number. If you also give `prepare_rows`, its result is converted to floats.
`lle.fit_matlab`, `lle.sweep` and `explore.tastes` do not get the new metric, and `pca.fit` takes no metric.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from .._fast import pairwise, search
from .._input import Array, InputError, Table, as_counts, as_table, check_all_pairs, check_choice
from .._input.counts import RowKind, check_kind_of_rows, check_not_negative, kind_of_rows


def squared_distances(X: Table) -> Array:
    """The N x N matrix of `|xi - xj|^2`."""
    X = as_table(X)
    check_all_pairs("squared_distances", len(X), "Use neighbors.search_others, which keeps only near pairs.")
    return cdist(X, X, "sqeuclidean")


def kl_divergences(P: Array, Q: Array) -> Array:
    """Entry [i, j] is KL(P[i] || Q[j]) in nats. It is summed term by term, so equal rows give exactly 0."""
    check_all_pairs("kl_divergences", min(len(P), len(Q)), "Use neighbors.search with metric='kl'.")
    return np.array([rel_entr(p, Q).sum(axis=1) for p in P])


def smooth(counts: Table) -> Array:
    """Add-one smoothing turns each row of counts into probabilities: (count + 1) / (row sum + D)."""
    return _add_one_smoothing(as_counts(counts))


def _add_one_smoothing(counts: Array) -> Array:
    return (counts + 1) / (counts.sum(axis=1, keepdims=True) + counts.shape[1])


def unit_rows(X: Array) -> Array:
    """Divide each row by its length."""
    largest = abs(X).max(axis=1, keepdims=True)
    if not largest.all():
        raise InputError(
            f"Row {largest.argmin()} of X is all zeros, so it has no direction and no cosine. "
            "Drop such rows, or use metric='euclidean'."
        )
    X = X / largest  # do this first, so that the squares of tiny values do not underflow to 0
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def _unchanged(values: Array) -> Array:
    return values


@dataclass(frozen=True, kw_only=True)
class Metric:
    """All that the methods need to know about a metric. Only `squared_distances` is required.

    The *prepared rows* are the rows of the table after `prepare_rows`. For example, the cosine metric scales
    each row to length 1.

    The metric decides the neighbours and the distances. Three steps need coordinates instead: LLE's weights,
    a PCA initialisation and the search for copies. They use the prepared rows as ordinary Euclidean points.
    """

    #: `squared_distances(A, B)[i, j]` is the *squared* distance from A[i] to B[j]. Both are prepared rows.
    squared_distances: Callable[[Array, Array], Array]

    #: Applied once to the table, and later to new rows. Rows that it makes equal count as copies.
    prepare_rows: Callable[[Array], Array] = _unchanged

    #: Use this in place of `prepare_rows` if the preparation depends on the fitted table. It gets the table
    #: as the user gave it and as an array, and returns the function that prepares rows.
    choose_preparation: Callable[[Table, Array], Callable[[Array], Array]] | None = None

    #: False if the distance from a to b can differ from the distance from b to a.
    is_symmetric: bool = True

    #: Turns the squared distances into the distances that UMAP uses. The other methods ignore this.
    distance_from_squared: Callable[[Array], Array] = np.sqrt

    #: An optional faster way to get `squared_distances`, a block of rows at a time.
    fast_blocks: Callable[[Array, Array], pairwise.Blocks] | None = None

    #: An optional faster way to find, for each row of A, the k nearest rows of B and their squared distances.
    fast_search: Callable[[Array, Array, int], tuple[Array, Array]] | None = None

    #: If the squared distance is a multiple of the Euclidean one between prepared rows, that multiple.
    #: A large table can then use the approximate search.
    multiple_of_euclidean: float | None = None


def _squared_euclidean(A: Array, B: Array) -> Array:
    return cdist(A, B, "sqeuclidean")


def _one_minus_cosine(A: Array, B: Array) -> Array:
    """Between rows of length 1, `|a - b|^2 = 2 (1 - cos)`. So 1 - cos already is a squared distance."""
    return _squared_euclidean(A, B) / 2


def _squared_precomputed(A: Array, B: Array) -> Array:
    """Each row of A already holds its distances to the points of B."""
    return A**2


def _kl_from_neighbor(A: Array, B: Array) -> Array:
    """Entry [i, j] is KL(B[j] || A[i]). Between similar rows, KL behaves like a squared distance."""
    return kl_divergences(B, A).T


def _choose_kl_preparation(X: Table, rows: Array) -> Callable[[Array], Array]:
    """Decide once whether the table holds counts or shares. New rows must then be of the same kind."""
    check_not_negative(X, rows)
    return partial(_as_probabilities, kind=kind_of_rows(rows))


def _as_probabilities(rows: Array, kind: RowKind) -> Array:
    check_kind_of_rows(rows, kind)
    return rows / rows.sum(axis=1, keepdims=True) if kind == "shares" else _add_one_smoothing(rows)


def symmetric_metrics() -> list[str]:
    """The names of the metrics that every method accepts."""
    return [name for name, metric in METRICS.items() if metric.is_symmetric]


def check_metric(name: str, value: str, *, allow_asymmetric: bool = False) -> None:
    """Refuse a metric that is unknown, or that is not symmetric although the method needs that."""
    choices = [*METRICS] if allow_asymmetric else symmetric_metrics()
    if isinstance(value, str) and value in METRICS and value not in choices:
        raise InputError(
            f"{name}={value!r} cannot be used here, because it is not symmetric: the distance from a to b can "
            f"differ from the distance from b to a. Use {' or '.join(map(repr, choices))}, or use lle.fit, "
            "which accepts such a metric."
        )
    check_choice(name, value, *choices)


METRICS = {
    "euclidean": Metric(
        squared_distances=_squared_euclidean,
        fast_blocks=pairwise.squared_euclidean_blocks,
        fast_search=search.nearest_euclidean,
        multiple_of_euclidean=1,
    ),
    "cosine": Metric(
        squared_distances=_one_minus_cosine,
        prepare_rows=unit_rows,
        distance_from_squared=_unchanged,  # umap-learn uses 1 - cos itself, not its square root
        fast_blocks=pairwise.one_minus_cosine_blocks,
        fast_search=search.nearest_cosine,
        multiple_of_euclidean=0.5,
    ),
    "precomputed": Metric(squared_distances=_squared_precomputed),
    "kl": Metric(
        squared_distances=_kl_from_neighbor,
        choose_preparation=_choose_kl_preparation,
        is_symmetric=False,
        fast_blocks=pairwise.kl_divergence_blocks,
    ),
}
