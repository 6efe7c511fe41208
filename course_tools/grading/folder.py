"""The grading folder. Its sheets are rewritten on every run, but never over something that is not ours."""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any

from course_utils._input import InputError
from course_utils.tables.export import write_whole

from .roster import Roster

SHEETS = "grades.csv", "submissions.csv", "upload.csv"
FORMAT_1_HEADER = "\ufeffstudent,assignment,score,max_score,status,".encode()


def check_folder(out: Path) -> None:
    """Refuse a folder that holds someone's own file under one of our names, or a sheet that was edited."""
    written, is_ours = _load(out, "written"), any((out / "records").glob("k*.json"))
    for name in [*SHEETS, "marks.csv"]:
        if not (out / name).exists() or (
            name == "marks.csv" and (is_ours or b"key" in (out / name).read_bytes()[:200])
        ):
            continue
        content = (out / name).read_bytes()
        from_format_1 = (
            is_ours and name == "grades.csv" and not written and content.startswith(FORMAT_1_HEADER)
        )
        if _digest(content) not in written.get(name, []) and not from_format_1:
            origin = (
                "has been edited since it was written"
                if name in written
                else "was not written by this command"
            )
            raise InputError(
                f"{out / name} {origin}, and would be overwritten. Move or rename it, or name another --out."
            )


def require_grades(out: Path) -> None:
    """For the commands that only go on from `course grade`."""
    if not (out / "records").is_dir():
        raise InputError(
            f"{out} is not a grading folder. Name the one that you gave to course grade as --out."
        )
    check_folder(out)


def write_sheet(out: Path, name: str, content: bytes) -> None:
    """Note its digest first, beside the old one, so that an interruption leaves either recognised."""
    written, path = _load(out, "written"), out / name
    before = [_digest(path.read_bytes())] if path.exists() else []
    _save(out, "written", written | {name: [*before, _digest(content)]})
    if before != [_digest(content)]:
        write_whole(path, content)


def save_roster(out: Path, assignment: str, roster: Roster) -> None:
    """Remember it, so that later runs need no --roster."""
    others = {name: kept for name, kept in _load(out, "rosters").items() if name != assignment}
    kept = {"column": roster.column, "content": base64.b64encode(roster.content).decode()}
    _save(out, "rosters", others | {assignment: kept})


def load_rosters(out: Path) -> dict[str, Roster]:
    """By assignment. The one given last comes last."""
    return {
        name: Roster(base64.b64decode(kept["content"]), kept["column"])
        for name, kept in _load(out, "rosters").items()
    }


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _load(out: Path, name: str) -> dict[str, Any]:
    path = out / "state" / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def _save(out: Path, name: str, value: dict[str, Any]) -> None:
    (out / "state").mkdir(exist_ok=True)
    write_whole(out / "state" / f"{name}.json", json.dumps(value, indent=1).encode())
