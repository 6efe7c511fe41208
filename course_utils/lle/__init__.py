"""Locally Linear Embedding (Roweis and Saul, 2000). Rows are points.

1. Find each point's K neighbours.
2. Find the weights that best reconstruct the point from them.
3. Find the low-dimensional points that the same weights reconstruct best.

Read `steps.py` first. `fitting.py` has `fit`, for any real table. `listing.py` has `fit_matlab`,
which computes what the listing in Shaw (2004) does.
"""

from ..distances import smooth
from .fitting import LLEResult, fit
from .listing import ListingResult, fit_matlab, listing_distances, listing_neighbors, sweep
from .steps import (
    LLEMap,
    cost_matrix,
    embed,
    local_grams,
    reconstruction_weights,
    residual_matrix,
    solve_weights,
    weights_from_offsets,
)

__all__ = [
    "LLEMap",
    "LLEResult",
    "ListingResult",
    "cost_matrix",
    "embed",
    "fit",
    "fit_matlab",
    "listing_distances",
    "listing_neighbors",
    "local_grams",
    "reconstruction_weights",
    "residual_matrix",
    "smooth",
    "solve_weights",
    "sweep",
    "weights_from_offsets",
]
