"""Read a table from a student's own file, and write results that a spreadsheet shows unchanged.

`read.py` is the entrance. `shape.py` states the idea on which the reader rests, and `layout.py` applies it.
"""

from .export import write_table
from .read import read_table, read_with_lines

__all__ = ["read_table", "read_with_lines", "write_table"]
