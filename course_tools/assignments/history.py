"""Keep every version of an assignment that was ever built, because a student may hand in any of them.

Each version is a file `solutions/history/NAME/NUMBER-HASH.json`, which holds its cells. A file is never changed,
and its name depends on its content. So git can merge two people's histories without a conflict.

Releases 0.1.0 and 0.2.0 kept all the versions in `solutions/history/NAME.json`. A lecturer's copy of that file may
hold versions that only their class has had, so we read it too, but never write to it.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import nbformat

from course_utils._input import InputError
from course_utils.tables.export import write_whole

from .. import assignments
from . import Assignment

Cells = list[dict[str, Any]]


def versions_of(current: Assignment) -> list[Assignment]:
    """Return all the versions of an assignment, newest first, beginning with the notebook as it is now."""
    found = {current.version: current}
    for cells in reversed(_stored_versions(current.name)):
        earlier = Assignment(current.name, nbformat.from_dict({**current.solution, "cells": cells}))
        found.setdefault(earlier.version, earlier)
    return list(found.values())


def load_course() -> dict[str, list[Assignment]]:
    """Return the versions of each assignment, newest first."""
    return {name: versions_of(current) for name, current in assignments.load_assignments().items()}


def remember(assignment: Assignment) -> None:
    """Add this version to the history, unless it is already the last one there."""
    cells = [_without_outputs(cell) for cell in assignment.solution.cells]
    stored = _stored_versions(assignment.name)
    if stored[-1:] != [cells]:
        content = f"{json.dumps(cells, indent=1, ensure_ascii=False, sort_keys=True)}\n".encode()
        folder = assignments.SOLUTIONS / "history" / assignment.name
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / f"{len(stored) + 1:04}-{hashlib.sha256(content).hexdigest()[:12]}.json", content)


def history_files(name: str) -> list[Path]:
    """Return the files that hold an assignment's versions, oldest first."""
    history = assignments.SOLUTIONS / "history"
    paths = [history / f"{name}.json", *sorted((history / name).glob("[0-9]*.json"))]
    return [path for path in paths if path.exists()]


def _stored_versions(name: str) -> list[Cells]:
    versions = []
    for path in history_files(name):
        try:
            stored = json.loads(path.read_bytes())
        except ValueError as error:
            raise InputError(f"{path} is damaged. Restore it from git, and run course build.") from error
        if isinstance(stored, list):
            versions.append(stored)
        else:  # the older file lists each distinct cell once, and gives each version as the numbers of its cells
            versions += [[stored["cells"][int(n)] for n in numbers.split()] for numbers in stored["versions"]]
    return versions


def _without_outputs(cell: Any) -> dict[str, Any]:
    metadata = {key: value for key, value in cell.metadata.items() if key in ("nbgrader", "tags")}
    return {"id": cell.id, "cell_type": cell.cell_type, "metadata": metadata, "source": cell.source}
