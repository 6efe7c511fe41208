"""Decide whether labels form groups, and in which order a legend lists those groups.

The figures and the live maps both use these rules, so a group has the same colour everywhere.
"""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from .._input import Table
from .style import COLORS


def are_numbers(labels: "pd.Series[Any]") -> bool:
    """Return True if the labels are integers or floats. Booleans do not count as numbers."""
    return labels.dtype.kind in "fiu"


def are_groups(labels: Table) -> bool:
    """Return True if the labels should be drawn as groups, with one colour for each different value.

    Numbers are groups if there are enough colours for them. Text is also drawn as groups when there are too few
    colours, unless most of the labels are different. In that case they are the names of the points.
    """
    labels = pd.Series(labels)
    max_groups = len(COLORS)
    if not are_numbers(labels):
        max_groups = max(max_groups, len(labels) // 2)
    return 0 < labels.nunique() <= max_groups


def largest_groups(labels: "pd.Series[Any]") -> list[Any]:
    """Return the different labels, starting with the most common one. Missing labels are left out."""
    return list(labels.dropna().astype(object).value_counts().index)


def legend_order(groups: Iterable[Any], numeric: bool) -> list[Any]:
    """Sort the groups by value if they are `numeric`. Otherwise sort them as text, with "week 2" before "week 10"."""
    if numeric:
        return sorted(groups, key=float)
    return sorted(groups, key=_with_padded_numbers)


def _with_padded_numbers(group: object) -> str:
    """Pad each number in the group's name with zeros, so that alphabetical order agrees with numerical order."""
    return re.sub(r"\d+", lambda match: match[0].zfill(20), str(group))
