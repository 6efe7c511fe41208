"""`course build` generates the exercises, and `course release` writes the bundle that students receive."""

import copy
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from course_utils._input import InputError
from course_utils.paths import COURSE

from .. import __version__
from ..assignments import load_assignments
from ..assignments.history import remember, versions_of
from ..upgrading.files import CannotUpgradeError, notebook_bytes, parse_notebook, write_atomically
from ..upgrading.versions import Stamp, read_stamp, text_digest, version_of
from .exam import practice_notebook
from .points import check_points_shown

# Only these files go into a bundle, so that a file that happens to lie in the clone cannot leak.
RELEASED = [
    "LICENSE",
    "course.py",
    "pyproject.toml",
    "requirements.txt",
    "course_utils/**/*.py",
    "course_utils/explore/view/*",
    "course_tools/*.py",
    "course_tools/upgrading/*.py",
    "course_tools/upgrading/*.json",
    "course_tools/jupyter/**/*.js*",
    "data/README.md",
    "data/NOTICES.md",
    "data/blood_cells.npz",
    "data/datasaurus.csv",
    "data/europe.csv",
    "data/film_ratings.csv",
    "data/films.csv",
    "data/mnist.npz",
    "data/wholesale.csv",
    "data/word_vectors.npy",
    "data/words.csv",
]
# `course start` copies these files, and the exercises, to the student's folder.
COPIED_BY_START = ["lectures/[0-9][0-9]_*.ipynb", "docs/glossary.md"]


def exercise_files() -> dict[str, bytes]:
    """Return what `exercises/` should hold, by file name."""
    assignments = load_assignments()
    notebooks = {f"{name}.ipynb": assignment.exercise for name, assignment in assignments.items()}
    for assignment in assignments.values():
        check_points_shown(assignment)
    notebooks["practice_test.ipynb"] = practice_notebook()
    return {name: _stamped_bytes(name, notebook) for name, notebook in notebooks.items()}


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


def release(folder: Path) -> None:
    """Write the students' bundle. Its exercises are generated afresh, whatever `exercises/` holds."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty, and what is in it would be handed out. Name a new folder.")

    # The notebooks go inside the package. A student who copies this bundle over an older one then
    # replaces only the course's own copies. We build first, so that a faulty solution leaves no bundle.
    package = folder / "course_utils"
    build(package / "exercises")
    _copy_files(COPIED_BY_START, package)
    _copy_files(RELEASED, folder)
    shutil.copyfile(COURSE / "docs/student.md", folder / "README.md")

    # pip installs a wheel over another one only if their versions differ.
    milliseconds = f"{datetime.now(UTC):%Y%m%d%H%M%S%f}"[:-3]
    new_version = f'"{__version__}.post{milliseconds}"'
    _replace_in_file(folder / "course_tools/__init__.py", re.escape(f'"{__version__}"'), new_version)

    # In a bundle these folders hold someone's working copies, which a wheel must leave out.
    _replace_in_file(folder / "pyproject.toml", r', "/(lectures|exercises|docs)/[^"]*"', "")


def _stamped_bytes(name: str, notebook: Any) -> bytes:
    """The stamp lets us tell the generated text from typed text, wherever the file ends up."""
    notebook = copy.deepcopy(notebook)
    Stamp(name=f"exercises/{name}", version=version_of(notebook)).write_into(notebook)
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


def _copy_files(patterns: list[str], folder: Path) -> None:
    for pattern in patterns:
        for path in COURSE.glob(pattern):
            target = folder / path.relative_to(COURSE)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def _replace_in_file(path: Path, pattern: str, replacement: str) -> None:
    path.write_text(re.sub(pattern, replacement, path.read_text("utf-8")), "utf-8")
