"""How t-SNE moves its map: where it starts, and gradient descent with momentum from there."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from . import pca
from ._fast.eigen import leading_scores
from ._fast.ordering import neighbors_together
from ._input import Array

N_STEPS = 750
EARLY_STEPS = 250
EARLY_EXAGGERATION = 4
START_SPREAD = 0.01


def random_start(n_points: int, n_components: int = 2, random_state: int = 0) -> Array:
    """A sample of N(0, 1e-4 I), whose standard deviation is 0.01."""
    return np.random.default_rng(random_state).normal(scale=START_SPREAD, size=(n_points, n_components))


def pca_start(X: Array, n_components: int = 2, random_state: int = 0) -> Array:
    """The leading principal components, shrunk to the size of the random start."""
    scores = pca.fit(leading_scores(np.asarray(X, dtype=float), 10)).embedding[:, :n_components]
    start = 0.01 * random_start(len(X), n_components, random_state)  # fills any axis that PCA lacks
    start[:, : scores.shape[1]] += START_SPREAD * pca.fix_signs(scores.T).T / scores[:, 0].std()
    return start


def paper_momentum(step: int) -> float:
    """alpha(t) in the paper's runs."""
    return 0.5 if step < EARLY_STEPS else 0.8


def descend(
    gradient: Callable[[Array], Array],
    Y: Array,
    n_iter: int,
    learning_rate: float,
    momentum: Callable[[int], float] = paper_momentum,
    gains: bool = False,
    adjust: Callable[[Array], Array] = lambda Y: Y,
) -> Iterator[Array]:
    """Gradient descent with momentum from the map Y. Yields a new map after each step."""
    velocity, gain = np.zeros_like(Y), np.ones_like(Y)
    for step in range(n_iter):
        slope = gradient(Y)
        if gains:  # a coordinate speeds up while it keeps going downhill, and slows if it overshoots
            gain = np.where(slope * velocity < 0, gain + 0.2, np.maximum(0.8 * gain, 0.01))
        velocity = momentum(step) * velocity - learning_rate * gain * slope  # minus: downhill
        Y = adjust(Y + velocity)
        yield Y


def regain_spread(Y: Array) -> Array:
    """Exaggeration shrinks data without clusters towards a point. Give each axis at least a start's spread."""
    Y = Y - Y.mean(axis=0)
    return Y * np.maximum(1, START_SPREAD / np.maximum(Y.std(axis=0), 1e-300))


def keep_open(Y: Array) -> Array:
    """Strong exaggeration shrinks a map to a line, and then a point. Keep a start's spread in every direction.

    The shape that it then settles in is that of the Laplacian's bottom eigenvectors.
    """
    U, spreads, Vt = np.linalg.svd(Y - Y.mean(axis=0), full_matrices=False)
    return U * np.maximum(spreads, START_SPREAD * np.sqrt(len(Y))) @ Vt


def descend_in_two_phases(
    P: sparse.csr_array,
    start: Array,
    n_iter: int = N_STEPS,
    early_exaggeration: float = EARLY_EXAGGERATION,
    learning_rate: float | None = None,
    late_exaggeration: float = 1,
) -> Iterator[Array]:
    """First clusters gather under an exaggerated P; then the map settles under the true one."""
    from .forces import gradient_of  # here, so that importing the course loads no compiler

    order, place = neighbors_together(P)  # only for speed: linked points lie close in memory
    P, Y = P[order][:, order], np.asfortranarray(start[order])  # NumPy is quicker along an axis
    early = min(n_iter, EARLY_STEPS)
    phases = (max(early_exaggeration, late_exaggeration), early), (late_exaggeration, n_iter - early)
    reach, style = float(len(Y)), dict[str, Any](momentum=lambda _: 0.8, gains=True)
    if late_exaggeration > 1:  # the map may never stop shrinking, and bold steps would shake it
        reach, style = 1 / P.sum(axis=1).max(), {"momentum": lambda _: 0.5, "adjust": keep_open}
    for exaggeration, n_steps in phases:
        rate = learning_rate or reach / (4 * exaggeration)
        steps = descend(gradient_of(P, exaggeration), Y, n_steps, rate, **style)
        for Y in steps:  # noqa: B020  (the second phase goes on from the last map of the first)
            yield Y.T.take(place, axis=1).T
        Y = regain_spread(Y)
