"""`course gradescope`: an autograder zip that holds this same grading, and the program that it runs there."""

import json
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from course_utils._input import InputError
from course_utils.paths import COURSE

from .. import assignments
from ..assignments import load_assignments, question_of
from ..publishing.build import RELEASED
from .counting import standings
from .feedback import verdict
from .grade import grade
from .records import load_records
from .sandbox import Limits

SETUP = """#!/usr/bin/env bash
set -euo pipefail
python=/usr/bin/python3
if ! $python -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    apt-get update
    apt-get install -y python3 python3-venv
    if ! $python -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then  # Ubuntu 22.04
        apt-get install -y python3.11 python3.11-venv
        python=/usr/bin/python3.11
    fi
fi
umask 022  # students' code runs as another user. It may read this installation, which holds no solution
$python -m venv /opt/course
/opt/course/bin/pip install --quiet '/autograder/source/course[instructor]'
chmod 700 /autograder/source
"""
RUN = """#!/usr/bin/env bash
set -euo pipefail
mkdir -p /autograder/results
chmod 700 /autograder  # the solution, the results and any copy of the zip are closed to students' code
cd /autograder/source/course
exec /opt/course/bin/python -m course_tools.grading.gradescope {name} /autograder
"""


def write_autograder(name: str, target: Path) -> None:
    """The package, the data, and the one solution with its earlier versions."""
    known = load_assignments()
    if name not in known or not known[name].tests:
        choices = ", ".join(title for title, assignment in known.items() if assignment.tests)
        raise InputError(f"There is no assignment {name} with tests. Choose from {choices}.")
    if target.exists():
        raise InputError(f"{target} exists already. Delete it, or name another file.")
    patterns = RELEASED + ["course_tools/*/*.py"]
    files = {
        path.relative_to(COURSE).as_posix(): path for pattern in patterns for path in COURSE.glob(pattern)
    }
    files |= {
        f"solutions/{part}": assignments.SOLUTIONS / part
        for part in (f"{name}.ipynb", f"history/{name}.json")
    }
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for title, script in ("setup.sh", SETUP), ("run_autograder", RUN.format(name=name)):
            member = zipfile.ZipInfo(title)
            member.create_system, member.external_attr = (
                3,
                0o100755 << 16,
            )  # executable, also if made on Windows
            archive.writestr(member, script)
        for title, path in (files | {"README.md": COURSE / "docs/student.md"}).items():
            if path.exists():
                archive.write(path, f"course/{title}")


def results(name: str, submission: Path, limits: Limits) -> dict[str, Any]:
    """Gradescope's results.json. Students see at once whether their file was read, and the tests later."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(submission, Path(folder, "in/student"), symlinks=True)
        grade(Path(folder, "in"), Path(folder, "out"), limits, expected=name, level=1)
        row = next(row for row in standings(load_records(Path(folder, "out")), {}) if row.assignment == name)
    record = row.counted
    if problem := record.problem or row.doubt:
        return {
            "score": 0,
            "output": f"This could not be graded: {problem}. Hand in your one notebook again.",
        }
    doubts = {question: item["doubt"] for question, item in record.to_mark.items() if item["doubt"]}
    tests = [
        {
            "name": f"{question_of(title).upper()}: {test['title']}"
            + " (TO CHECK)" * (question_of(title) in doubts),
            "score": test["points"] * (test["outcome"] == "passed"),
            "max_score": test["points"],
            "output": verdict(test["outcome"]),
            "visibility": "after_published",
        }
        for title, test in (record.outcomes or {}).items()
    ]
    told = [
        f"Your notebook was read as {name}.",
        *(f"Note: {note}." for note in record.notes if "model" not in note),
    ]
    told += [
        f"{question.upper()} is not final: {cause}. Mend that and hand it in again, or tell your instructor."
        for question, cause in doubts.items()
        if "disarmed"
        not in cause  # its details come from the student's process, which has seen the hidden tests
    ]
    for question, cause in doubts.items():
        print(f"TO CHECK {question}: {cause}")  # only instructors see this
    return {"tests": tests, "output": "\n".join(told), "extra_data": {"to_check": doubts}}


if __name__ == "__main__":
    assignment, top = sys.argv[1], Path(sys.argv[2])
    found = results(assignment, top / "submission", Limits(sandbox="user"))
    (top / "results/results.json").write_text(json.dumps(found, indent=1), "utf-8")
