"""`course build` generates the exercises from the solutions."""

import copy
from pathlib import Path
from typing import Any

from course_utils._input import InputError
from course_utils.paths import COURSE

from ..assignments import Assignment, load_assignments
from ..assignments.history import remember, versions_of
from ..upgrading.files import CannotUpgradeError, notebook_bytes, parse_notebook, write_atomically
from ..upgrading.versions import Stamp, read_stamp, text_digest, version_of
from .authoring import check_authoring
from .exam import practice_notebook
from .points import check_points_shown


def exercise_files() -> dict[str, bytes]:
    """Return what `exercises/` should hold, by file name."""
    notebooks = {f"{name}.ipynb": checked_exercise(one) for name, one in load_assignments().items()}
    notebooks["practice_test.ipynb"] = practice_notebook()
    return {name: stamped_bytes(f"exercises/{name}", notebook) for name, notebook in notebooks.items()}


def checked_exercise(assignment: Assignment) -> Any:
    """Return the students' version of an assignment, unless it would leak an answer or give a wrong grade."""
    check_authoring(assignment)
    check_points_shown(assignment)
    return assignment.exercise


def build(folder: Path = COURSE / "exercises") -> None:
    """Generate the exercises from the solutions, and add their versions to `solutions/history/`."""
    files = exercise_files()
    edited = [name for name, content in files.items() if _has_typed_text(folder / name, content)]
    if edited:
        raise InputError(
            f"Building would overwrite text that someone typed into {', '.join(edited)} in {folder}. "
            "Move the work to another folder, or delete the file if you do not need it, and build again."
        )
    for assignment in load_assignments().values():
        remember(assignment)
    for name, content in files.items():
        write_atomically(folder / name, content)


def stamped_bytes(path: str, notebook: Any) -> bytes:
    """The stamp lets us tell the generated text from typed text, wherever the file ends up."""
    notebook = copy.deepcopy(notebook)
    Stamp(name=path, version=version_of(notebook)).write_into(notebook)
    return notebook_bytes(notebook)


def _has_typed_text(path: Path, new_content: bytes) -> bool:
    """Return True if the file has a cell that no build has generated."""
    if not path.exists():
        return False
    try:
        notebook = parse_notebook(path.read_bytes())
    except CannotUpgradeError as error:
        raise InputError(
            f"{path} is damaged, perhaps by a git conflict, so we cannot tell whether it holds answers. "
            "Move it to another folder or delete it, and build again."
        ) from error
    stamp = read_stamp(notebook, f"exercises/{path.name}")
    texts = {text_digest(cell) for cell in notebook.cells if cell.source.strip()}
    texts -= {cell.text for cell in stamp.version} if stamp else set()
    texts -= set(map(text_digest, parse_notebook(new_content).cells))

    # After a git merge, the file may hold generated cells that its stamp does not list.
    if texts and (assignment := load_assignments().get(path.stem)):
        for version in versions_of(assignment):
            texts -= set(map(text_digest, version.exercise.cells))
    return bool(texts)
