"""The KL divergence compares probabilities. Decide here whether rows are those already, or are counts."""

from typing import Literal, TypeAlias

import numpy as np

from .arrays import as_table, refuse_cells
from .errors import InputError, warn
from .types import Array, Table

# Fractional counts, such as ratings in half stars, are smoothed just as whole counts are.
RowKind: TypeAlias = Literal["counts", "fractional counts", "shares"]


def as_counts(X: Table, name: str = "counts") -> Array:
    """Like `as_table`, for counts: no cell may be negative."""
    values = as_table(X, name)
    check_not_negative(X, values, name)
    return values


def check_not_negative(X: Table, values: Array, name: str = "X") -> None:
    """Refuse a negative count. `values` is X as an array, and X gives the labels for the message."""
    advice = (
        "Smoothing and the KL divergence need counts, so use lle.fit with metric='euclidean' for this data."
    )
    refuse_cells(X, name, values < 0, "a negative value", advice)


def kind_of_rows(rows: Array) -> RowKind:
    """Decide whether the rows are counts or shares, and warn unless that is beyond doubt."""
    totals, sums_to_one = rows.sum(axis=1), _sums_to_one(rows)
    if not (rows % 1).any():
        return "counts"
    if sums_to_one.all():
        if not np.allclose(totals, 1, rtol=0, atol=1e-6):
            warn("Each row sums to about 1 (or 100%), so metric='kl' treats the rows as shares.")
        return "shares"
    if np.median(totals) < 2:  # smoothing adds 1 to each cell, which would hide such small numbers
        row = sums_to_one.argmin()
        raise InputError(
            f"X holds neither counts nor shares: row {row} sums to {totals[row]:.3g}, not to 1. "
            "Pass the counts, or divide each row by its sum."
        )
    warn("The rows do not sum to 1, so metric='kl' treats them as counts and smooths them.")
    return "fractional counts"


def check_kind_of_rows(rows: Array, kind: RowKind) -> None:
    """Refuse rows that are not of the kind that the fitted table had."""
    check_not_negative(rows, rows)
    sums_to_one = _sums_to_one(rows)
    are_shares = sums_to_one & (rows % 1).any(axis=1)
    if kind == "counts" and are_shares.any():
        raise InputError(
            f"Row {are_shares.argmax()} of X adds up like shares, but the fit had counts. Pass its counts."
        )
    if kind == "shares":
        if not sums_to_one.all():
            row = sums_to_one.argmin()
            raise InputError(
                f"Row {row} of X sums to {rows[row].sum():.3g}, but the fit had shares. "
                "Prepare the new rows as you did the fitted rows, so that each sums to 1."
            )
        advice = "The KL divergence is infinite there, so pass the counts instead."
        refuse_cells(rows, "X", rows == 0, "a share of 0", advice)


def _sums_to_one(rows: Array) -> Array:
    """For each row, return True if it sums to 1 or to 100 percent, as closely as rounded shares do."""
    totals = rows.sum(axis=1)
    return (abs(totals - 1) <= 0.05) | (abs(totals - 100) <= 5)
