"""Keep a map from flipping or spinning as a slider moves. Its orientation means nothing."""

import numpy as np
from scipy.linalg import orthogonal_procrustes

from .._input import Array

REMEMBERED_MAPS = 100


class MapAligner:
    """Turns each new map to face the same way as the map of the nearest setting seen so far."""

    def __init__(self) -> None:
        self.seen: dict[float, Array] = {}

    def rotation(self, setting: float, Y: Array) -> Array:
        """The rotation or reflection R for which Y @ R looks most like that map."""
        centered, R = Y - Y.mean(axis=0), np.eye(Y.shape[1])
        if self.seen:
            R, _ = orthogonal_procrustes(centered, self.seen[min(self.seen, key=lambda s: abs(s - setting))])
        if len(self.seen) >= REMEMBERED_MAPS:
            del self.seen[next(iter(self.seen))]
        self.seen[setting] = centered @ R
        return R

    def turn(self, setting: float, Y: Array) -> Array:
        """Y, turned."""
        return Y @ self.rotation(setting, Y)
