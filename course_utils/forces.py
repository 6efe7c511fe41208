"""t-SNE's gradient and cost for a sparse P, as attraction and repulsion. This is what `tsne.fit` uses.

With t = 1 / (1 + |yi - yj|^2) and Z the sum of t over all pairs, q = t / Z. So Equation 5 splits in two:

    4 * (sum of p t (yi - yj)  -  sum of t^2 (yi - yj) / Z)  =  4 * (attraction - repulsion / Z).

The attraction needs only the pairs with p > 0. The repulsion needs every pair, but no N x N matrix has to
be stored. `gradient_of(P)(Y)` equals `tsne.kl_gradient(P, Y)`, and `cost_of(P)(Y)` equals the KL divergence.

The sums are done by compiled loops. They are imported inside the functions, because loading the compiler
takes time, and a notebook that never runs t-SNE should not wait for it.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ._input import Array


def forces_of(P: sparse.csr_array, dtype: type = np.float32) -> Callable[[Array], tuple[Array, Array, Array]]:
    """Return a function of the map Y that gives each point's attraction, repulsion and sum of t.

    In float32, the repulsion in a map of more than 3,000 points may be approximated on a grid.
    In float64 it is always exact.
    """
    from ._fast.tsne_forces import forces_within_map

    return forces_within_map(P, dtype)


def gradient_of(P: sparse.csr_array, exaggeration: float = 1) -> Callable[[Array], Array]:
    """Return a function of the map Y that gives Equation 5, with P multiplied by the exaggeration."""
    forces = forces_of(P)

    def gradient(Y: Array) -> Array:
        attraction, repulsion, t_sums = forces(Y)
        Z = float(t_sums.sum())
        return 4 * (exaggeration * attraction - repulsion / Z)

    return gradient


def placement_gradient_of(P: sparse.csr_array, fixed: Array) -> Callable[[Array], Array]:
    """Return the gradient for new points beside a fixed map. Each has its own cost, and so its own Z."""
    from ._fast.tsne_forces import forces_from_fixed_map

    forces = forces_from_fixed_map(P, fixed)

    def gradient(Y: Array) -> Array:
        attraction, repulsion, t_sums = forces(Y)
        return 2 * (attraction - repulsion / t_sums[:, None])

    return gradient


def cost_of(P: sparse.csr_array, dtype: type = np.float64) -> Callable[[Array], float]:
    """Return a function of the map Y that gives KL(P || Q) = sum of p log p + sum of p log(1 / t) + log Z."""
    from ._fast.tsne_forces import inverse_kernel

    forces, pairs = forces_of(P, dtype), sparse.triu(P)
    i, j = pairs.row.astype(np.uint32), pairs.col.astype(np.uint32)
    twice_p = 2 * pairs.data  # P is symmetric, so each pair in its upper triangle counts twice
    negative_entropy = (twice_p * np.log(pairs.data)).sum()
    twice_p = twice_p.astype(dtype)

    def cost(Y: Array) -> float:
        attraction_term = (twice_p * np.log(inverse_kernel(Y, i, j, dtype))).sum()
        _, _, t_sums = forces(Y)
        return max(0.0, float(negative_entropy + attraction_term + np.log(t_sums.sum())))

    return cost
