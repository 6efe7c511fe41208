"""Find the columns that are constant, or would be in exact arithmetic.

Standardising divides a column by its standard deviation. If the column varies only by rounding errors,
that would blow the errors up to the size of a real feature.
"""

import numpy as np
from scipy import sparse

from .arrays import check_rows_differ
from .errors import warn
from .types import Array, Columns

# A variation of this share of a value changes only the last quarter of the value's digits.
FLOAT64_NOISE = np.finfo(np.float64).eps ** 0.75
FLOAT32_NOISE = np.finfo(np.float32).eps ** 0.75
FLOAT32_BITS = 24


def constant_columns(X: Array) -> Array:
    """For each column, return True if it is constant up to rounding. There are three cases.

    1. The column varies only in the last quarter of float64's 16 digits, like a total that should be 1.
    2. Its values were computed in float32, and it varies only in the last quarter of those 7 digits.
    3. It is a difference that should be 0. Such values are tiny beside the table's, and have few digits.
    """
    high, low = X.max(axis=0), X.min(axis=0)
    size = np.maximum(high, -low)
    is_constant = high - low <= FLOAT64_NOISE * size
    is_constant_in_float32 = high - low <= FLOAT32_NOISE * size
    is_tiny = size <= min(1, size.max()) * FLOAT32_NOISE
    for column in np.flatnonzero(~is_constant & (is_tiny | is_constant_in_float32)):
        values, bits = X[:, column], 20 if is_tiny[column] else FLOAT32_BITS
        has_fractions = (values % 1).any()  # whole numbers are exact, however little they vary
        is_constant[column] = _fits_in_bits(values, bits) and has_fractions
    return is_constant


def constant_sparse_columns(X: sparse.csr_array) -> Array:
    """The same as `constant_columns`, for a sparse table. A column that is mostly 0 must be all 0."""
    n_nonzero = np.bincount(X.indices[X.data != 0], minlength=X.shape[1])
    is_constant, is_filled = n_nonzero == 0, n_nonzero > X.shape[0] / 2
    if is_filled.any():
        is_constant[is_filled] = constant_columns(X[:, is_filled].toarray())
    return is_constant


def report_constant_columns(X: Array | sparse.csr_array, is_constant: Array, columns: Columns) -> None:
    """Refuse a table in which no column varies, and warn about columns that vary only by rounding."""
    check_rows_differ(X.shape[0], not is_constant.all(), "X")
    ranges = X.max(axis=0) - X.min(axis=0)
    rounded = np.flatnonzero(is_constant & ((ranges.toarray() if sparse.issparse(X) else ranges) > 0))
    if len(rounded):
        names = ", ".join(str(columns[column] if columns else column) for column in rounded)
        warn(f"Standardising gives no weight to column {names}, where the values differ only by rounding.")


def _fits_in_bits(values: Array, bits: int) -> bool:
    """Return True if every value can be written with this many binary digits."""
    mantissas = np.frexp(values)[0]
    return not (mantissas * 2**bits % 1).any()
