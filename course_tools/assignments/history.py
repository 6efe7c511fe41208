"""Keep every version of an assignment that was ever built, because a student may hand in any of them.

`solutions/history/NAME.json` stores each distinct cell once. A version is stored as the numbers of its cells.
"""

import json
from pathlib import Path
from typing import Any

import nbformat

from course_utils._input import InputError
from course_utils.tables.export import write_whole

from .. import assignments
from . import Assignment


def versions_of(current: Assignment) -> list[Assignment]:
    """Return all the versions of an assignment, newest first, beginning with the notebook as it is now."""
    history, found = _load(current), {current.version: current}
    for numbers in reversed(history["versions"]):
        cells = [history["cells"][int(number)] for number in numbers.split()]
        notebook = nbformat.from_dict({**current.solution, "cells": cells})
        earlier = Assignment(current.name, notebook)
        found.setdefault(earlier.version, earlier)
    return list(found.values())


def load_course() -> dict[str, list[Assignment]]:
    """Return the versions of each assignment, newest first."""
    return {name: versions_of(current) for name, current in assignments.load_assignments().items()}


def remember(assignment: Assignment) -> None:
    """Add this version to the history, unless it is already the last one there."""
    history = _load(assignment)
    cells = [_without_outputs(cell) for cell in assignment.solution.cells]
    history["cells"] += [cell for cell in cells if cell not in history["cells"]]
    numbers = " ".join(str(history["cells"].index(cell)) for cell in cells)
    if history["versions"][-1:] != [numbers]:
        history["versions"].append(numbers)
        _path(assignment).parent.mkdir(exist_ok=True)
        write_whole(_path(assignment), f"{json.dumps(history, indent=1, ensure_ascii=False)}\n".encode())


def _without_outputs(cell: Any) -> dict[str, Any]:
    metadata = {key: value for key, value in cell.metadata.items() if key in ("nbgrader", "tags")}
    return {"id": cell.id, "cell_type": cell.cell_type, "metadata": metadata, "source": cell.source}


def _load(assignment: Assignment) -> dict[str, Any]:
    path = _path(assignment)
    try:
        return json.loads(path.read_bytes()) if path.exists() else {"versions": [], "cells": []}
    except ValueError as error:
        raise InputError(f"{path} is damaged. Restore it from git, and run course build.") from error


def _path(assignment: Assignment) -> Path:
    return assignments.SOLUTIONS / "history" / f"{assignment.name}.json"
