"""Find who handed in what, in a folder or zip as people, Canvas or Moodle make it. Nothing is unpacked."""

import re
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from course_utils.validation import InputError

LARGEST_NOTEBOOK = 50_000_000  # bytes
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
CANVAS = re.compile(r"(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d+)_\d{3,}_.+")
COURSE_FOLDERS = {"exercises", "lectures"}


class UngradableError(Exception):
    """Why a submission gets an empty score, and not a zero."""


@dataclass(frozen=True)
class Submission:
    """One file. `read` raises UngradableError if it is no notebook."""

    student: str
    student_id: str  # from Canvas or Moodle; it tells namesakes apart
    file: str
    read: Callable[[], bytes]


def find_submissions(source: Path, assignment_names: Iterable[str]) -> list[Submission]:
    """Every notebook, and an entry that cannot be read for each student who handed in none."""
    if source.is_dir():
        names = [path.relative_to(source).as_posix() + "/" * path.is_dir() for path in source.rglob("*")]
        reader = partial(_read_file, source)
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            names, reader = archive.namelist(), partial(_read_member, source)
    else:
        raise InputError(
            f"{source} is neither a folder nor a whole zip file. Check the path, or download it again."
        )
    paths = {name: PurePosixPath(name.replace("\\", "/")).parts for name in sorted(names)}
    paths = {name: parts for name, parts in paths.items() if parts and not any(map(_is_litter, parts))}
    depth = (
        0 if source.is_dir() else _wrapper_depth([parts for name, parts in paths.items() if name[-1] != "/"])
    )
    by_student: dict[tuple[str, str], list[str]] = {}
    for name, parts in paths.items():
        if len(parts) > depth:
            in_folder = len(parts) > depth + 1 or name.endswith("/")
            by_student.setdefault(_owner(parts[depth:], in_folder, assignment_names), []).append(name)
    found = []
    for owner, files in sorted(by_student.items()):
        notebooks = [name for name in files if name.lower().endswith(".ipynb")]
        notebooks = [name for name in notebooks if "lectures" not in paths[name][:-1]] or notebooks
        found += [Submission(*owner, name, partial(reader, name)) for name in notebooks]
        if not notebooks:
            found.append(Submission(*owner, files[-1], _no_notebook))
    if not found:
        raise InputError(f"{source} is empty. It should hold a folder or a notebook for each student.")
    return found


def _is_litter(part: str) -> bool:
    return (part.startswith(".") and part != "..") or part in (
        "__MACOSX",
        "__pycache__",
        "Thumbs.db",
        "desktop.ini",
    )


def _wrapper_depth(files: list[tuple[str, ...]]) -> int:
    """Zipping a folder puts everything inside one more folder, which is not a student."""
    if len({parts[0] for parts in files}) != 1 or min(map(len, files)) < 2 or MOODLE.fullmatch(files[0][0]):
        return 0
    is_one_students = all(parts[1] in COURSE_FOLDERS or re.match(r"\d\d_[a-z]", parts[1]) for parts in files)
    return 0 if is_one_students else 1


def _owner(parts: tuple[str, ...], in_folder: bool, assignment_names: Iterable[str]) -> tuple[str, str]:
    exported = MOODLE.fullmatch(parts[0]) or (None if in_folder else CANVAS.fullmatch(parts[0]))
    if exported:
        return exported["name"], exported["id"]
    if in_folder:
        return parts[0], ""
    stem = PurePosixPath(parts[0]).stem
    return re.sub("|".join(map(re.escape, assignment_names)), "", stem).strip(" _-") or stem, ""


def _read_file(folder: Path, name: str) -> bytes:
    path = folder / name
    if not path.resolve().is_relative_to(folder.resolve()) or path.is_symlink() or not path.is_file():
        raise UngradableError("it is a link or a special file, not the notebook itself")
    try:
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UngradableError(f"the file cannot be read ({error.strerror})") from error


def _read_member(source: Path, name: str) -> bytes:
    try:
        with zipfile.ZipFile(source) as archive:
            _check_size(archive.getinfo(name).file_size)
            return archive.read(name)
    except UngradableError:
        raise
    except Exception as error:  # each kind of compression fails in its own way
        raise UngradableError("it is damaged or encrypted in the zip") from error


def _check_size(size: int) -> None:
    if size > LARGEST_NOTEBOOK:
        raise UngradableError(
            f"it is over {LARGEST_NOTEBOOK // 10**6} MB; clear its outputs and hand it in again"
        )


def _no_notebook() -> bytes:
    raise UngradableError("no .ipynb file was handed in")
