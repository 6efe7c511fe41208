#!/usr/bin/env bash
# The student's side under Windows Python, on Linux: the start, the unit tests and a lecture, in cp1252, from a path
# with a space and an accent. Needs Wine 8 or later, micromamba and uv on the PATH, and the network.
#
#     bash tests/wine.sh WORK_FOLDER [arguments for pytest]
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
work=$(cd "$1" && pwd)
shift
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='ucrtbase=n,b;mscoree=;mshtml=' LC_ALL=C.UTF-8
python=$WINEPREFIX/drive_c/python
course="$WINEPREFIX/drive_c/José Ángel/course"
export WINEPATH='C:\python;C:\python\Library\bin'
unset PYTHONPATH

if [ ! -d "$work/wheels" ]; then
    wine winecfg -v win10
    micromamba create --quiet --yes --prefix "$python" --platform win-64 --channel conda-forge python=3.11
    rm -f "$python/DLLs/_wmi.pyd"
    # Later versions of these three call parts of Windows that Wine 8 lacks.
    printf '%s\n' 'rpds-py==0.18.0' 'jsonschema<4.24' 'hypothesis<6.140' >"$work/constraints.txt"
    uv pip compile --quiet --python-platform windows --python-version 3.11 --constraints "$work/constraints.txt" \
        "$source/requirements.txt" <(printf '%s\n' hatchling hatch-requirements-txt editables hypothesis) >"$work/pinned.txt"
    python3 -m pip download --quiet --no-deps --only-binary=:all: --platform win_amd64 --python-version 3.11 \
        --requirement "$work/pinned.txt" --dest "$work/wheels"
fi

rm -rf "$course/course_utils" "$course/course_tools" "$course/tests" "$course/../my work"
mkdir -p "$course"
git -C "$source" ls-files -z | tar -C "$source" --null --files-from=- -c | tar -C "$course" -x
cd "$course"
export PIP_NO_INDEX=1 PIP_FIND_LINKS="Z:$work/wheels"
windows() { wine "$@" </dev/null 2>&1 | cat; } # Python under Wine wants pipes

windows 'C:\python\python.exe' course.py start '..\my work' --no-open
windows '.venv\Scripts\python.exe' -m pip install --quiet hypothesis
windows '.venv\Scripts\python.exe' -c 'import locale; assert locale.getencoding() == "cp1252"'
windows '.venv\Scripts\python.exe' -m pytest -q -m student "$@" \
    --ignore=tests/course_utils/test_umap.py tests/course_utils tests/course_tools/test_installing.py
cd '../my work/lectures' # outside the course's folder, so that the package has to be found
windows '..\..\course\.venv\Scripts\python.exe' -m pytest -q --nbval-lax --nbval-current-env 07_tsne.ipynb
