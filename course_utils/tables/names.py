"""Give each column of a table a name of its own."""

from collections.abc import Iterable

from .shape import Shape, default_name
from .text import MAX_COLUMNS_EXAMINED, Line


def is_one_name_short(header: Line, shape: Shape) -> bool:
    """Return True if the first column has no cell in the header. R writes its row names in this way."""
    last_column_is_used = shape.width - 1 in shape.used_columns or shape.width > MAX_COLUMNS_EXAMINED
    return len(header.cells) == shape.width - 1 and last_column_is_used


def given_names(header: Line | None, shape: Shape) -> list[str]:
    """Return the header's cell for each column, or "" where the file gives no name."""
    cells = header.cells if header else []
    if header and is_one_name_short(header, shape):
        cells = ["", *cells]
    return (cells + [""] * shape.width)[: shape.width]


def column_names(header: Line | None, shape: Shape) -> list[str]:
    """Return a different name for each column."""
    return distinct(name or default_name(column) for column, name in enumerate(given_names(header, shape)))


def distinct(names: Iterable[object]) -> list[str]:
    """Return the names as text. A name that has occurred before gets its position added, as in "mass (4)"."""
    seen: dict[str, None] = {}
    for position, name in enumerate(map(str, names), start=1):
        while name in seen:
            name += f" ({position})"
        seen[name] = None
    return list(seen)
