"""Remember which versions and which release a student's folder has received.

The record is needed for a notebook that has no stamp. Losing it does little harm, so a damaged record is
treated as an empty one.
"""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .files import write_atomically
from .versions import Fingerprint, Version, version_from_text, version_to_text

RECORD_FILE = ".course-versions.json"
RECORD_FILE_OF_0_1_0 = ".course-files.json"
UNSTAMPED_VERSIONS_FILE = Path(__file__).with_name("unstamped_versions.json")


class Release(NamedTuple):
    """A release of the course. `course release` adds the time, as in 0.3.0.post20270111093000123."""

    number: tuple[int, ...] = ()
    time: str = ""  # "" for a clone

    @classmethod
    def parse(cls, package_version: str) -> "Release":
        """Read a version of the package, such as `course_tools.__version__`."""
        number, _, time = package_version.partition(".post")
        return cls(tuple(map(int, re.findall(r"\d+", number))), time)

    def can_be_compared_with(self, other: "Release") -> bool:
        """Return False for two releases with the same number, unless both have a time."""
        return self.number != other.number or bool(self.time and other.time)

    def is_older_than(self, other: "Release") -> bool:
        """Return True if this release is known to be the older one."""
        return self.can_be_compared_with(other) and self < other


@dataclass(kw_only=True)
class History:
    """What the folder has received of one file."""

    release: Release = Release()  # the newest one
    versions: list[Version] = field(default_factory=list)  # oldest first
    carried: list[str] = field(default_factory=list)  # hashes of cells that 0.2.0 put in a "(new N)" file
    sha256: str = ""  # of the file as it was handed out; used for the glossary and by release 0.1.0

    def add(self, version: Version) -> None:
        """Make this version the latest."""
        self.versions = [earlier for earlier in self.versions if earlier != version] + [version]


def load_record(folder: Path) -> dict[str, History]:
    """Return the history of each file, by its path in the folder."""
    record = {}
    for name, stored in _read_json(folder / RECORD_FILE).items():
        try:
            number, time = stored["release"]
            record[name] = History(
                release=Release(tuple(map(int, number)), str(time)),
                versions=[_read_version(name, version) for version in stored["versions"]],
                carried=list(map(str, stored["carried"])),
                sha256=stored.get("sha256", ""),
            )
        except (KeyError, TypeError, ValueError, AttributeError):
            continue
    for name, sha256 in _read_json(folder / RECORD_FILE_OF_0_1_0).items():
        record.setdefault(name, History(sha256=sha256))
    return record


def save_record(folder: Path, record: dict[str, History]) -> None:
    """Write the record, unless it is unchanged."""
    stored = {
        name: vars(history) | {"versions": list(map(version_to_text, history.versions))}
        for name, history in record.items()
    }
    if json.loads(json.dumps(stored)) != _read_json(folder / RECORD_FILE):
        write_atomically(folder / RECORD_FILE, json.dumps(stored, indent=1).encode())


@cache
def unstamped_versions(name: str) -> list[Version]:
    """Return a notebook's versions in releases 0.1.0 and 0.2.0, which did not stamp their notebooks."""
    stored = json.loads(UNSTAMPED_VERSIONS_FILE.read_bytes())
    return [version_from_text(release[name]) for release in stored.values() if name in release]


def _read_version(name: str, stored: str | dict[str, str]) -> Version:
    """Release 0.2.0 stored only one key and one hash for each cell. We add the rest where we know it."""
    if isinstance(stored, str):
        return version_from_text(stored)
    known = {
        (cell.grade_id or cell.id, cell.text): cell
        for version in unstamped_versions(name)
        for cell in version
    }
    return tuple(
        known.get((key, text)) or Fingerprint(id=key, grade_id=key, cell_type="", text=str(text), parts=())
        for key, text in stored.items()
    )


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
