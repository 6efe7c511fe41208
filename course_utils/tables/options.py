"""The arguments of `read_table`, checked once and then passed around as one record."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._input import InputError, check_choice, check_whole
from .cells import MISSING_MARKS


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What the user has stated about a file. None means that the reader has to find it out."""

    sep: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    skip_footer: int | None = None
    missing: Collection[object] = ()
    drop_flags: bool = False
    text: Collection[str] | bool = ()
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal or ".", ".", ",")
        check_whole("skip_rows", self.skip_rows or 0, 0)
        check_whole("skip_footer", self.skip_footer or 0, 0)
        # In pandas, header=0 means that the first line holds the names. Here it would mean the opposite.
        if not isinstance(self.header, bool | np.bool_ | None):
            raise InputError(
                f"header must be True or False, but it is {self.header!r}. "
                "To say how many lines stand above the column names, pass skip_rows=."
            )

    @cached_property
    def missing_marks(self) -> frozenset[str]:
        """Return every spelling that means "no value" in a column of numbers."""
        return MISSING_MARKS | {str(mark) for mark in np.array(self.missing, dtype=object).flat}

    @cached_property
    def text_columns(self) -> frozenset[str]:
        """Return the column names that were given in `text=`."""
        if isinstance(self.text, str):
            return frozenset([self.text])
        return frozenset() if isinstance(self.text, bool | None) else frozenset(self.text)
