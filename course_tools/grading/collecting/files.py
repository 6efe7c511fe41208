"""List the files in a folder or zip of submissions, without unpacking it. A zip inside counts as a folder."""

import io
import os
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from course_utils._input import InputError

from ...upgrading.files import BACKUP_FOLDER
from ..submission import UngradableError

MAX_FILE_BYTES = 50_000_000
MAX_ZIP_BYTES = 200_000_000
MAX_ZIP_DEPTH = 2
IGNORED_NAMES = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages", BACKUP_FOLDER}
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")


@dataclass(frozen=True, eq=False, kw_only=True)
class File:
    """One file in the download. An empty folder is listed as a file whose name is empty."""

    parts: tuple[str, ...]  # the folders that lead to it, and then its name
    modified: float
    read: Callable[[int], bytes]  # takes the largest size to accept, and may raise UngradableError

    @property
    def path(self) -> str:
        """The path from the top of the download."""
        return "/".join(self.parts)

    @property
    def is_notebook(self) -> bool:
        """Return True if its name says so. Mail programs and course sites may add an extension such as .txt."""
        return ".ipynb" in self.parts[-1].lower() and not self.is_archive

    @property
    def is_archive(self) -> bool:
        """Return True for an archive that we could not open. The others are listed by their contents."""
        return self.parts[-1].lower().endswith(ARCHIVES)


def list_files(source: Path) -> list[File]:
    """Return all the files, except for the hidden ones that operating systems and Jupyter create."""
    if not source.is_dir() and not zipfile.is_zipfile(source):
        raise InputError(
            f"{source} is neither a folder nor a whole zip file. Check the path, or download it again."
        )
    found = _in_folder(source, source) if source.is_dir() else _in_zip(lambda: source)
    files = sorted(_with_zips_opened(found, MAX_ZIP_DEPTH), key=lambda file: file.parts)
    if not files:
        raise InputError(f"{source} is empty. It should hold a folder or a notebook for each student.")
    return files


def _is_ignored(part: str) -> bool:
    return (part.startswith(".") and part != "..") or part in IGNORED_NAMES


def _with_zips_opened(files: Iterator[File], depth: int) -> Iterator[File]:
    for file in files:
        inside = []
        if depth and file.parts[-1].lower().endswith(".zip"):
            try:
                inside = [*_with_zips_opened(_in_zip(partial(_as_stream, file)), depth - 1)]
            except (UngradableError, zipfile.BadZipFile, ValueError, NotImplementedError):
                pass  # it stays in the list as one file, and its row in the grades says that it cannot be opened
        if inside:
            yield from (replace(member, parts=file.parts + member.parts) for member in inside)
        else:
            yield file


def _as_stream(file: File) -> io.BytesIO:
    return io.BytesIO(file.read(MAX_ZIP_BYTES))


def _in_folder(top: Path, folder: Path) -> Iterator[File]:
    readable = os.access(folder, os.R_OK | os.X_OK)
    paths = [path for path in folder.iterdir() if not _is_ignored(path.name)] if readable else []
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            yield from _in_folder(top, path)
        else:
            parts = path.relative_to(top).parts
            yield File(parts=parts, modified=path.lstat().st_mtime, read=partial(_read_file, path))
    if not paths and folder != top:
        yield File(parts=(*folder.relative_to(top).parts, ""), modified=0, read=lambda _: b"")


def _in_zip(source: Callable[[], Path | io.BytesIO]) -> Iterator[File]:
    with zipfile.ZipFile(source()) as archive:
        listed = archive.infolist()
    members = {}
    for member in listed:
        parts = PurePosixPath(member.filename.replace("\\", "/")).parts
        if parts and not any(map(_is_ignored, parts)):
            members[member] = parts
    parents = {parts[:n] for parts in members.values() for n in range(len(parts))}
    for member, parts in members.items():
        if parts not in parents:
            modified = time.mktime((*member.date_time, 0, 0, -1))
            parts += ("",) if member.is_dir() else ()
            yield File(parts=parts, modified=modified, read=partial(_read_member, source, member))


def _read_file(path: Path, max_bytes: int) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise UngradableError("it is a link or a special file, not the notebook itself")
    try:
        _check_size(path.stat().st_size, max_bytes)
        return path.read_bytes()
    except OSError as error:
        raise UngradableError(f"the file cannot be read ({error.strerror})") from error


def _read_member(source: Callable[[], Path | io.BytesIO], member: zipfile.ZipInfo, max_bytes: int) -> bytes:
    _check_size(member.file_size, max_bytes)
    try:
        with zipfile.ZipFile(source()) as archive, archive.open(member) as stream:
            return stream.read(max_bytes + 1)
    except Exception as error:  # each kind of compression fails in its own way
        raise UngradableError("it is damaged or encrypted in the zip") from error


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise UngradableError(f"it is over {max_bytes // 10**6} MB, so the student should clear its outputs")
