"""Print short lists of rows or columns in the reports of the project's steps."""

import pandas as pd

MAX_NAMES_LISTED = 12


def print_names(heading: str, names: "pd.Index[str]") -> None:
    """Print the heading, the number of names and the first few names. Print nothing if there are no names."""
    if len(names) == 0:
        return
    line = f"{heading} ({len(names):,}): {', '.join(map(str, names[:MAX_NAMES_LISTED]))}"
    if len(names) > MAX_NAMES_LISTED:
        line += ", ..."
    if names.name:  # For rows, this says what the numbers mean, such as "line in file".
        line += f" ({names.name})"
    print(line)
