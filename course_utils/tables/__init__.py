"""Read a table from a student's own file, and write results that a spreadsheet shows unchanged.

Start reading at `read.py`. Then `shape.py` explains the rule that finds a table, and `layout.py` applies that rule.
"""

from .export import write_table
from .read import read_table, read_with_lines

__all__ = ["read_table", "read_with_lines", "write_table"]
