"""A faster way to solve for LLE's weights when there are more neighbours than features."""

from collections.abc import Callable

import numpy as np

from .._input import Array


def solve_weights_in_feature_space(offsets: Array, ridge: Callable[[Array], Array]) -> Array:
    """Give the same weights as `lle.solve_weights`, from a D x D system in place of a K x K one.

    Let Z hold a point's K x D offsets. By the Woodbury identity, (Z Z^T + r I)^-1 1 is a multiple of
    1 - Z (Z^T Z + r I)^-1 Z^T 1. Z Z^T and Z^T Z have the same trace, so `ridge` gives both the same r.
    """
    Z, Z_T = offsets, offsets.transpose(0, 2, 1)
    scatter, ones = Z_T @ Z, np.ones((Z.shape[1], 1))
    weights = 1 - (Z @ np.linalg.solve(scatter + ridge(scatter), Z_T @ ones))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)
