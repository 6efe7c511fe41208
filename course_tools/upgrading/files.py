"""Read, write and back up a student's files, so that an interruption never leaves half of a file."""

import os
import shutil
import stat
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import nbformat

BACKUP_FOLDER = "course-backups"


class CannotUpgradeError(Exception):
    """A file has to be left as it is. The message gives the cause and the way out."""


def parse_notebook(content: bytes) -> Any:
    """Return the notebook in these bytes. It is not validated, because Jupyter opens many invalid files."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        if not all(cell.cell_type and isinstance(cell.source, str) for cell in notebook.cells):
            raise ValueError("a cell has no type or no text")
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError) as error:
        raise CannotUpgradeError(
            "The file is damaged. Give it another name and start again to get a blank notebook. "
            f"Your earlier work may be in the folder {BACKUP_FOLDER} or .ipynb_checkpoints."
        ) from error
    return notebook


def notebook_bytes(notebook: Any) -> bytes:
    """Return the notebook as Jupyter would save it. Half of an emoji is written as a JSON escape."""
    return f"{nbformat.v4.writes(notebook)}\n".encode(errors="backslashreplace")


def check_writable(path: Path) -> None:
    """Refuse a read-only file. Renaming a new file over it would succeed, so we have to ask first."""
    if not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
        raise CannotUpgradeError("The file is read-only. Allow writing to it, and start again.")


def write_atomically(path: Path, content: bytes) -> None:
    """Write a temporary file and rename it, so that `path` holds either all of the old or all of the new."""
    path = path.resolve()  # if it is a symbolic link, the link stays
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.part")
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@dataclass(frozen=True)
class Backups:
    """The backups of a student's folder. Each start that changes a file gets its own dated subfolder."""

    student_folder: Path
    current: Path  # the subfolder for this start, which is created when the first file is saved

    @classmethod
    def for_this_start(cls, student_folder: Path) -> "Backups":
        """Choose a subfolder that does not exist yet, so that no backup is ever overwritten."""
        time = datetime.now()
        while (current := student_folder / BACKUP_FOLDER / f"{time:%Y-%m-%d_%H-%M-%S}").exists():
            time += timedelta(seconds=1)
        return cls(student_folder, current)

    def path_for(self, path: Path) -> Path:
        """Return where this start puts the backup of a file."""
        return self.current / path.relative_to(self.student_folder)

    def name_for(self, path: Path) -> str:
        """Return the same place as the student sees it, starting from the student's folder."""
        return self.path_for(path).relative_to(self.student_folder).as_posix()

    def save(self, path: Path) -> None:
        """Back up a file, together with the time at which it was last saved."""
        status = path.stat()
        write_atomically(self.path_for(path), path.read_bytes())
        os.utime(self.path_for(path), ns=(status.st_atime_ns, status.st_mtime_ns))

    def earlier(self) -> list[Path]:
        """Return the subfolders of the earlier starts, oldest first."""
        return sorted(path for path in self.current.parent.glob("*") if path != self.current)
