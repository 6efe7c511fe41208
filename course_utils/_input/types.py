"""The names that type annotations use throughout the package."""

from collections.abc import Hashable
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Table: TypeAlias = Any  # an array, nested lists or a DataFrame, with a row per point
Columns: TypeAlias = tuple[Hashable, ...] | None  # a DataFrame's column names; None for an array
