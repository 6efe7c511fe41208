"""Copy the notebooks to a student's folder, and never overwrite one."""

import hashlib
import json
from pathlib import Path

from course_utils.paths import COURSE

RECORD = ".course-files.json"  # the SHA-256 of the version of each file that was last handed over


def copy_course(folder: Path) -> list[str]:
    """Add the missing files. A newer version of an existing file goes beside it. Returns what to tell."""
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / RECORD
    handed_over = json.loads(record.read_bytes()) if record.exists() else {}
    n_copied, news = 0, []
    for source in sorted([*COURSE.glob("lectures/*.ipynb"), *COURSE.glob("exercises/*.ipynb")]):
        name, content = source.relative_to(COURSE).as_posix(), source.read_bytes()
        target, version = folder / name, hashlib.sha256(content).hexdigest()
        if _create(target, content):
            n_copied += 1
        elif handed_over.get(name) != version and target.read_bytes() != content:
            newer = target.with_name(f"{target.stem} (new {version[:6]}).ipynb")
            _create(newer, content)
            news.append(f"{name} has a newer version. Yours is untouched; the new one is '{newer.name}'.")
        handed_over[name] = version
    draft = record.with_suffix(".part")
    draft.write_text(json.dumps(handed_over, indent=1), "utf-8")
    draft.replace(record)
    return [
        f"Copied {n_copied} notebooks to {folder}."
        if n_copied
        else f"Your work in {folder} is as you left it.",
        *news,
    ]


def _create(path: Path, content: bytes) -> bool:
    path.parent.mkdir(exist_ok=True)
    try:
        with path.open("xb") as file:  # "x" fails if there is anything by that name
            file.write(content)
    except FileExistsError:
        return False
    return True
