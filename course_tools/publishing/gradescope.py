"""`course gradescope`: write the zip that Gradescope needs in order to run our grader."""

import zipfile
from pathlib import Path

from course_utils._input import InputError
from course_utils.paths import COURSE

from .. import assignments
from ..assignments.history import history_files
from .contents import files_in, why_it_is_private
from .release import program_paths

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
    """Write a zip with the packages, the data, and one assignment's solution with its earlier versions."""
    with_tests = [title for title, assignment in assignments.load_assignments().items() if assignment.tests]
    if name not in with_tests:
        raise InputError(f"There is no assignment {name} with tests. Choose from {', '.join(with_tests)}.")
    if target.exists():
        raise InputError(f"{target} exists already. Delete it, or name another file.")
    data = [path for path in files_in("data") if not why_it_is_private(path)]
    paths = [*data, *COURSE.glob("course_tools/**/*.py")]
    files = program_paths() | {path.relative_to(COURSE).as_posix(): path for path in paths}
    files["README.md"] = COURSE / "docs/student.md"
    for path in assignments.SOLUTIONS / f"{name}.ipynb", *history_files(name):
        files[f"solutions/{path.relative_to(assignments.SOLUTIONS).as_posix()}"] = path
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_executable("setup.sh"), SETUP)
        archive.writestr(_executable("run_autograder"), RUN.format(name=name))
        for path_in_zip, path in files.items():
            archive.write(path, f"course/{path_in_zip}")


def _executable(name: str) -> zipfile.ZipInfo:
    """Describe a script that Linux may run, even if the zip is made on Windows."""
    member = zipfile.ZipInfo(name)
    member.create_system = 3  # Unix
    member.external_attr = 0o100755 << 16
    return member
