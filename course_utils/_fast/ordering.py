"""Renumber the points so that neighbours lie close together, in memory and in a sparse matrix."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from .._input import Array


def order_by_neighborhood(graph: sparse.csr_array) -> tuple[Array, Array]:
    """For a symmetric matrix, return its rows in their new order, and each row's position in that order."""
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)
    return order, np.argsort(order)
