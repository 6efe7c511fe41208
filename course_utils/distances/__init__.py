"""What "near" means.

Read `metrics.py` first. It defines the metrics, and it is the only file to change when you add one.
`points.py` prepares a user's table for its metric, so that the methods can ask for distances and
neighbours without knowing which metric was chosen.
"""

from .metrics import (
    METRICS,
    Metric,
    kl_divergences,
    smooth,
    squared_distances,
    symmetric_metrics,
    unit_rows,
)
from .points import Points, PreparedData, distinct_rows, every_row

__all__ = [
    "METRICS",
    "Metric",
    "Points",
    "PreparedData",
    "distinct_rows",
    "every_row",
    "kl_divergences",
    "smooth",
    "squared_distances",
    "symmetric_metrics",
    "unit_rows",
]
