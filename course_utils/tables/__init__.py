"""A student's own file: read it as people save it, and write results that stay what they are."""

from .export import write_table
from .read import read_table, read_with_lines

__all__ = ["read_table", "read_with_lines", "write_table"]
