"""Upgrade one notebook in place: read its copies, merge them, back them up, and write the result."""

import copy
import hashlib
import re
import uuid
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from .. import __version__
from .files import (
    Backups,
    CannotUpgradeError,
    check_writable,
    notebook_bytes,
    parse_notebook,
    write_atomically,
)
from .gather import gather
from .matching import match_cells
from .merge import changed_sections, merge_cells
from .notes import with_notice
from .record import History, Release, unstamped_versions
from .versions import Stamp, Version, closest_version, fingerprint, read_stamp, text_digest, version_of

VALID_CELL_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


@dataclass(frozen=True, kw_only=True, eq=False)
class StudentCopy:
    """One file that holds a student's copy of the notebook."""

    path: Path
    content: bytes
    saved_at: float
    notebook: Any
    stamp: Stamp | None
    base: Version  # the version that the student was given


def extra_copies(path: Path) -> list[Path]:
    """Return the files "NAME (new 1)" that release 0.2.0 put beside a notebook, and 0.1.0's "NAME (new 3fa9c1)"."""
    pattern = re.compile(rf"{re.escape(path.stem)} \(new (\d+|[0-9a-f]{{6}})\)\.ipynb")
    return sorted(other for other in path.parent.glob("*.ipynb") if pattern.fullmatch(other.name))


class NotebookUpgrade:
    """The upgrade of the notebook `name`, such as "exercises/02_pca.ipynb", to the version in `source`."""

    def __init__(self, name: str, source: Path, history: History, backups: Backups) -> None:
        self.name, self.history, self.backups = name, history, backups
        self.path = backups.student_folder / name
        self.new_notebook = parse_notebook(source.read_bytes())
        self.version = version_of(self.new_notebook)

    def read(self, path: Path) -> StudentCopy:
        """Read a copy, and find out which version it came from."""
        content = path.read_bytes()
        notebook = parse_notebook(content)
        stamp = read_stamp(notebook, self.name)
        return StudentCopy(
            path=path,
            content=content,
            saved_at=path.stat().st_mtime,
            notebook=notebook,
            stamp=stamp,
            base=stamp.version if stamp else self._find_base(notebook, content),
        )

    def would_downgrade(self, copies: list[StudentCopy]) -> bool:
        """Return True if the folder has already received a later release than the one that is running."""
        running = Release.parse(__version__)
        stamped = [Release.parse(file.stamp.release) for file in copies if file.stamp]
        if any(running.is_older_than(release) for release in [self.history.release, *stamped]):
            return True
        # A clone has no release time. There, a version that another one has replaced is the older one.
        was_replaced = self.version in self.history.versions[:-1]
        return was_replaced and not running.can_be_compared_with(self.history.release)

    def write_blank(self) -> None:
        """Give the student the notebook for the first time."""
        write_atomically(self.path, self._stamped_bytes(self.new_notebook.cells, self.new_notebook))

    def upgrade(self, copies: list[StudentCopy]) -> bool:
        """Merge the copies into one up-to-date file. Return False if there was nothing to do."""
        backed_up = self._read_backups()
        overwritten, obsolete_texts = self._overwritten_work(copies, backed_up)
        is_single_file = [file.path for file in copies] == [self.path]
        if is_single_file and copies[0].base == self.version and not overwritten:
            return False
        for file in copies:
            check_writable(file.path)

        main, *others = sorted(copies, key=lambda file: file.saved_at, reverse=True)
        cells = self._merged_cells(main)
        first_seen = self._first_seen(backed_up, [*copies, *overwritten]) if others or overwritten else {}
        for other in others:
            cells = gather(cells, self._merged_cells(other), self.version, first_seen, set())
        for other in overwritten:
            cells = gather(cells, self._merged_cells(other), self.version, first_seen, obsolete_texts)

        gathered = [file.path for file in [*copies, *overwritten] if file.path != self.path]
        cells = with_notice(
            cells,
            changes=changed_sections(main.base, self.new_notebook) if main.base != self.version else [],
            backup=self.backups.name_for(self.path if self.path.exists() else main.path),
            gathered=[f"`{path.relative_to(self.backups.student_folder).as_posix()}`" for path in gathered],
        )
        self._replace(copies, self._stamped_bytes(cells, main.notebook))
        return True

    def _find_base(self, notebook: Any, content: bytes) -> Version:
        """A notebook without a stamp came from the known version that it is closest to."""
        if hashlib.sha256(content).hexdigest() == self.history.sha256:
            return version_of(notebook)  # it is exactly as release 0.1.0 handed it out
        candidates = [*unstamped_versions(self.name), *self.history.versions, self.version]
        base = closest_version(notebook, candidates)
        if not match_cells(base, version_of(notebook)):
            raise CannotUpgradeError(
                "It has none of the cells of the course's notebook with this name. "
                "Give your file another name, and start again to get the course's notebook."
            )
        return base

    def _merged_cells(self, file: StudentCopy) -> list[Any]:
        return merge_cells(file.notebook.cells, file.base, self.new_notebook)

    def _read_backups(self) -> list[list[StudentCopy]]:
        """Return the copies that each earlier upgrade of this notebook started from, oldest first."""
        backed_up = []
        for folder in self.backups.earlier():
            copies = []
            for path in [folder / self.name, *extra_copies(folder / self.name)]:
                try:
                    copies.append(self.read(path))
                except (OSError, CannotUpgradeError):
                    continue  # a missing or damaged backup must not stop the upgrade
            backed_up.append(copies)
        return backed_up

    def _overwritten_work(
        self, copies: list[StudentCopy], backed_up: list[list[StudentCopy]]
    ) -> tuple[list[StudentCopy], set[str]]:
        """Find the work that was lost when a browser tab from before an upgrade was saved over the notebook.

        Such a file has the same origin as one of the backups. The tab has never seen what is in the other
        backups from then on, so we return those, newest first. We also return the hashes of the tab's own
        earlier cells, which the student has since kept, rewritten or deleted.
        """
        origins = [(file.stamp, file.base) for file in copies if file.path == self.path]
        unseen: list[StudentCopy] = []
        obsolete_texts: set[str] = set()
        for files in backed_up:
            for file in files:
                if file.path.name == self.path.name and (file.stamp, file.base) in origins:
                    obsolete_texts.update(map(text_digest, self._merged_cells(file)))
            if obsolete_texts:
                unseen += [
                    file
                    for file in sorted(files, key=lambda file: file.saved_at)
                    if file.path.name != self.path.name or (file.stamp, file.base) not in origins
                ]
        return unseen[::-1], obsolete_texts

    def _first_seen(self, backed_up: list[list[StudentCopy]], copies: list[StudentCopy]) -> dict[str, int]:
        """For the hash of each text that an earlier upgrade has seen, return a number that grows with time.

        This tells which of two answers is the newer one better than the files' dates do, because a file is
        also saved when the student only runs it. Release 0.2.0 listed the texts in the order it saw them.
        """
        first_seen = {text: number for number, text in enumerate(self.history.carried)}
        for number, files in enumerate(backed_up, start=len(self.history.carried)):
            for cell in (cell for file in files for cell in file.notebook.cells):
                first_seen.setdefault(text_digest(cell), number)

        # An old answer does not become a new one because the merge has added a stub to its cell.
        for file in copies:
            text_before = {cell.id: cell.text for cell in version_of(file.notebook)}
            for cell in map(fingerprint, self._merged_cells(file)):
                if cell.id and text_before.get(cell.id) in first_seen:
                    first_seen.setdefault(cell.text, first_seen[text_before[cell.id]])
        return first_seen

    def _stamped_bytes(self, cells: list[Any], students_notebook: Any) -> bytes:
        notebook = copy.deepcopy(self.new_notebook)
        notebook.metadata.update(students_notebook.metadata)  # such as the kernel that the student chose
        notebook.cells, notebook.nbformat_minor = cells, max(5, notebook.nbformat_minor)
        _give_unique_ids(cells, self.version)
        written = datetime.now().isoformat()
        Stamp(name=self.name, version=self.version, release=__version__, written=written).write_into(notebook)
        return notebook_bytes(notebook)

    def _replace(self, copies: list[StudentCopy], content: bytes) -> None:
        """The order of the steps matters: if we are killed between any two of them, nothing is lost."""
        try:
            for file in copies:
                self.backups.save(file.path)
            if any(file.path.read_bytes() != file.content for file in copies):
                raise CannotUpgradeError(
                    "It was saved during the update. Close it in Jupyter, and start again."
                )
            write_atomically(self.path, content)
        except OSError:
            # Nothing was changed. On a full disk, the student needs the space more than these backups.
            for file in copies:
                self.backups.path_for(file.path).unlink(missing_ok=True)
            raise
        for file in copies:
            if file.path != self.path:
                file.path.unlink()


def _give_unique_ids(cells: list[Any], version: Version) -> None:
    """Jupyter needs a unique id in each cell. Where two cells share one, the course's cell keeps it."""
    course_cells = match_cells(version, tuple(map(fingerprint, cells)))
    used = set()
    for position in sorted(range(len(cells)), key=lambda position: position not in course_cells):
        cell = cells[position]
        if not VALID_CELL_ID.fullmatch(str(cell.get("id") or "")) or cell.id in used:
            cell.id = uuid.uuid4().hex[:8]
        used.add(cell.id)
