"""Keep a map from flipping or rotating as a slider moves.

The orientation of a map means nothing, so two similar fits can come out as mirror images. That would hide the
real change from the viewer.
"""

import numpy as np
from scipy.linalg import orthogonal_procrustes

from .._input import Array

MAX_STORED_MAPS = 100


class MapAligner:
    """Rotates or reflects each new map to match the earlier map whose slider value is closest."""

    def __init__(self) -> None:
        self.earlier_maps: dict[float, Array] = {}

    def align(self, slider_value: float, Y: Array) -> Array:
        """Return the map Y after the rotation or reflection, and store it as a reference for later maps."""
        centered = Y - Y.mean(axis=0)
        rotation = np.eye(Y.shape[1])
        if self.earlier_maps:
            closest_value = min(self.earlier_maps, key=lambda value: abs(value - slider_value))
            rotation, _ = orthogonal_procrustes(centered, self.earlier_maps[closest_value])
        if len(self.earlier_maps) >= MAX_STORED_MAPS:
            oldest_value = next(iter(self.earlier_maps))
            del self.earlier_maps[oldest_value]
        self.earlier_maps[slider_value] = centered @ rotation
        return Y @ rotation
