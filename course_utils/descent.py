"""How t-SNE moves its map: where the map starts, and gradient descent with momentum from there."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from . import forces, pca
from ._fast.eigen import project_on_leading_axes
from ._fast.ordering import order_by_neighborhood
from ._input import Array

N_STEPS = 750
EARLY_STEPS = 250
EARLY_EXAGGERATION = 4
START_SPREAD = 0.01  # the standard deviation of the initial map


def random_start(n_points: int, n_components: int = 2, random_state: int = 0) -> Array:
    """Return a sample of N(0, 1e-4 I), whose standard deviation is 0.01."""
    return np.random.default_rng(random_state).normal(scale=START_SPREAD, size=(n_points, n_components))


def pca_start(X: Array, n_components: int = 2, random_state: int = 0) -> Array:
    """Return the leading principal components of X, shrunk to the size of the random start."""
    reduced = project_on_leading_axes(np.asarray(X, dtype=float), 10)  # PCA of 10 columns is much quicker
    centered = pca.subtract_mean(reduced.astype(float))
    axes, _ = pca.principal_axes(centered)
    scores = (centered @ axes.T)[:, :n_components]
    # A little noise also fills the axes that are left over when X has fewer columns than the map.
    start = 0.01 * random_start(len(X), n_components, random_state)
    start[:, : scores.shape[1]] += START_SPREAD * pca.fix_signs(scores.T).T / scores[:, 0].std()
    return start


def paper_momentum(step: int) -> float:
    """Return the momentum alpha(t) that the 2008 paper used."""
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
    """Run gradient descent with momentum from the map Y, and yield a new map after each step.

    :param momentum: a function that gives the momentum for each step's number.
    :param gains: give each coordinate its own learning rate, which adapts as the descent goes on.
    :param adjust: a function that is applied to the map after each step.
    """
    velocity, gain = np.zeros_like(Y), np.ones_like(Y)
    for step in range(n_iter):
        slope = gradient(Y)
        if gains:  # a coordinate speeds up while it keeps going downhill, and slows if it overshoots
            gain = np.where(slope * velocity < 0, gain + 0.2, np.maximum(0.8 * gain, 0.01))
        velocity = momentum(step) * velocity - learning_rate * gain * slope  # the minus sign goes downhill
        Y = adjust(Y + velocity)
        yield Y


def restore_spread(Y: Array) -> Array:
    """Stretch any axis that has become narrower than the initial map.

    This is needed after early exaggeration, which shrinks data without clusters towards a single point.
    """
    Y = Y - Y.mean(axis=0)
    return Y * np.maximum(1, START_SPREAD / np.maximum(Y.std(axis=0), 1e-300))


def prevent_collapse(Y: Array) -> Array:
    """Keep the map at least as wide as the initial map in every direction, and not only along the axes.

    Strong exaggeration would otherwise shrink the map to a line, and then to a point. With this step, the
    map settles in the shape of the Laplacian's bottom eigenvectors.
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
    """Yield the map after each step. First clusters gather under an exaggerated P, and then the map settles."""
    # Renumbering the points is only for speed: neighbours then lie close together in memory.
    order, position = order_by_neighborhood(P)
    P, Y = P[order][:, order], np.asfortranarray(start[order])

    base_learning_rate, optimizer_options = _optimizer_settings(P, late_exaggeration)
    n_early_steps = min(n_iter, EARLY_STEPS)
    early_phase = max(early_exaggeration, late_exaggeration), n_early_steps
    late_phase = late_exaggeration, n_iter - n_early_steps
    for exaggeration, n_steps in early_phase, late_phase:
        rate = learning_rate or base_learning_rate / (4 * exaggeration)
        steps = descend(forces.gradient_of(P, exaggeration), Y, n_steps, rate, **optimizer_options)
        for Y in steps:  # noqa: B020  (the second phase continues from the last map of the first)
            yield Y.T.take(position, axis=1).T  # the same as Y[position], but quicker
        Y = restore_spread(Y)


def _optimizer_settings(P: sparse.csr_array, late_exaggeration: float) -> tuple[float, dict[str, Any]]:
    """Return the learning rate before it is divided by 4 x the exaggeration, and the options of `descend`."""
    if late_exaggeration > 1:  # the map may never stop shrinking, and large steps would make it oscillate
        return 1 / P.sum(axis=1).max(), {"momentum": lambda _: 0.5, "adjust": prevent_collapse}
    return float(P.shape[0]), {"momentum": lambda _: 0.8, "gains": True}
