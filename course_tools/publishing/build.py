"""`course build` and `course release`: what students are given."""

import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import nbformat

from course_utils._input import InputError
from course_utils.paths import COURSE

from ..assignments import load_assignments
from ..assignments.history import remember
from ..student_copy import RELEASE_TIME
from .exam import practice_notebook
from .points import check_points_shown

# Nothing else is released, so that a stray file cannot leak.
RELEASED = [
    *("LICENSE", "course.py", "pyproject.toml", "requirements.txt"),
    *(
        "course_utils/**/*.py",
        "course_utils/explore/view/*",
        "course_tools/*.py",
        "course_tools/*.json",
        "course_tools/jupyter/**/*.js*",
    ),
    *("data/README.md", "data/NOTICES.md", "data/mnist.npz", "data/wholesale.csv", "data/datasaurus.csv"),
    *("data/films.csv", "data/film_ratings.csv", "data/europe.csv", "data/blood_cells.npz"),
    *("data/words.csv", "data/word_vectors.npy"),
]
HANDED_OVER = (
    "lectures/[0-9][0-9]_*.ipynb",
    "docs/glossary.md",
)  # `course start` copies these, and the exercises


def exercise_files() -> dict[str, bytes]:
    """What `exercises/` should hold, by file name."""
    assignments = load_assignments()
    notebooks = {name: assignment.exercise for name, assignment in assignments.items()}
    for assignment in assignments.values():
        check_points_shown(assignment)
    notebooks["practice_test"] = practice_notebook()
    return {
        f"{name}.ipynb": f"{nbformat.writes(notebook)}\n".encode() for name, notebook in notebooks.items()
    }


def build(folder: Path = COURSE / "exercises") -> None:
    """Generate the exercises from the solutions, and remember that this version may be in students' hands."""
    files = exercise_files()
    for assignment in load_assignments().values():
        remember(assignment)
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def release(folder: Path) -> None:
    """Write the students' bundle. Its exercises are generated afresh, whatever `exercises/` holds."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty, and what is in it would be handed out. Name a new folder.")
    exercise_files()  # a faulty solution stops the release before anything is written
    package = (
        folder / "course_utils"
    )  # copied over an older bundle, nothing in here can replace a student's work
    for patterns, place in (RELEASED, folder), (HANDED_OVER, package):
        for path in (path for pattern in patterns for path in COURSE.glob(pattern)):
            target = place / path.relative_to(COURSE)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    build(package / "exercises")
    (package / RELEASE_TIME).write_text(datetime.now(UTC).isoformat(timespec="microseconds"), "ascii")
    shutil.copyfile(COURSE / "docs/student.md", folder / "README.md")
    settings = (folder / "pyproject.toml").read_text(
        "utf-8"
    )  # a wheel of the bundle must not take its working copies
    (folder / "pyproject.toml").write_text(
        re.sub(r', "/(lectures|exercises|docs)/[^"]*"', "", settings), "utf-8"
    )
