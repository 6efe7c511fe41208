"""Name the rows that have nothing in common with any other row, such as a text whose words no other text has.

Such a row has no true neighbours. A search still returns K rows for it, and a map then shows it beside them.
"""

import numpy as np

from .errors import warn
from .types import Array

MAX_ROWS_LISTED = 10
MIN_ROWS = 10  # in a smaller table, such as the corners of a triangle, a row can be like this by chance
TIE_TOLERANCE = 1e-6  # float32 can change a distance by about this share


def isolated_among_features(rows: Array) -> Array:
    """For each row, return True if the columns in which it is not 0 are 0 in all the other rows."""
    is_used = rows != 0
    is_shared_column = np.count_nonzero(is_used, axis=0) > 1
    return is_used.any(axis=1) & ~(is_used & is_shared_column).any(axis=1)


def isolated_among_distances(distances: Array) -> Array:
    """For each point, return True if it is at the table's largest distance from all the other points."""
    is_nearer = distances < (1 - TIE_TOLERANCE) * distances.max()
    return np.count_nonzero(is_nearer, axis=1) == 1  # only the point itself


def warn_about_isolated_rows(is_isolated: Array) -> None:
    """Name the isolated rows of a table that is about to be mapped."""
    if len(is_isolated) >= MIN_ROWS and is_isolated.any():
        warn(
            f"Some rows of X have nothing in common with any other row ({_list_rows(is_isolated)}). Their "
            "neighbours are arbitrary, and so are their places in a map. It is best to drop these rows."
        )


def warn_about_isolated_new_rows(new_rows: Array, fitted_rows: Array, has_features: bool) -> None:
    """Name the new rows that have nothing in common with any of the fitted rows."""
    if has_features:
        is_isolated = new_rows.any(axis=1) & ~((new_rows != 0) & fitted_rows.any(axis=0)).any(axis=1)
    else:
        nearest, farthest = new_rows.min(axis=1), np.maximum(new_rows.max(axis=1), fitted_rows.max())
        is_isolated = nearest >= (1 - TIE_TOLERANCE) * farthest
    if len(fitted_rows) >= MIN_ROWS and is_isolated.any():
        warn(
            f"Some new rows have nothing in common with any fitted row ({_list_rows(is_isolated)}), "
            "so their neighbours and their places in the map are arbitrary."
        )


def _list_rows(is_listed: Array) -> str:
    rows = np.flatnonzero(is_listed)
    listed = ", ".join(map(str, rows[:MAX_ROWS_LISTED]))
    if len(rows) > MAX_ROWS_LISTED:
        listed += f" and {len(rows) - MAX_ROWS_LISTED:,} more"
    return f"row {listed}" if len(rows) == 1 else f"rows {listed}"
