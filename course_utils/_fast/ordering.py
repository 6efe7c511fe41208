"""Number the points so that linked ones lie close together, in memory and in a sparse matrix."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from .._input import Array


def neighbors_together(links: sparse.csr_array) -> tuple[Array, Array]:
    """For a symmetric matrix: the rows in their new order, and each row's place in that order."""
    order = reverse_cuthill_mckee(links, symmetric_mode=True)
    return order, np.argsort(order)
