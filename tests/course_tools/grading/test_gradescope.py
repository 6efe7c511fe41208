"""The autograder, by Gradescope's contract."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from tiny_course import (
    work,
)

from course_tools import assignments
from course_tools.cli import main
from course_tools.grading import gradescope
from course_tools.grading.running import sandbox
from course_utils.paths import COURSE


def test_results_tell_the_student_at_once_what_they_could_not_foresee(course, tmp_path):
    def results(text):
        course.hand_in("a", text, "mine.ipynb")
        return gradescope.results("01_double", course.inbox / "a", sandbox.Limits(sandbox="none"))

    found = results(work("from mine import double"))
    assert [(test["score"], test["max_score"]) for test in found["tests"]] == [(0, 4), (2, 2)]
    assert "Q1 is not final" in found["output"] and "TO CHECK" in found["tests"][0]["name"]
    assert {test["visibility"] for test in found["tests"]} == {"after_published"}
    assert (
        results("{") == {"score": 0, "output": results("{")["output"]}
        and "cut short" in results("{")["output"]
    )


@pytest.mark.skipif(
    "COURSE_MAY_INSTALL" not in os.environ or os.geteuid() != 0,
    reason="setup.sh needs root and the network: set COURSE_MAY_INSTALL",
)
def test_its_two_scripts_grade_and_keep_the_solution_from_the_student(tmp_path, bubblewrap):
    top = tmp_path / "autograder"
    for folder in top / "source", top / "submission", tmp_path / "opt":
        folder.mkdir(parents=True)
    assert main(["gradescope", "02_pca", "--out", str(tmp_path / "autograder.zip")]) == 0
    subprocess.run(["unzip", "-q", tmp_path / "autograder.zip", "-d", top / "source"], check=True)
    shutil.copy(top / "source/run_autograder", top)
    assert [path.name for path in top.glob("source/course/solutions/*.ipynb")] == ["02_pca.ipynb"]

    notebook, solution = (
        nbformat.read(COURSE / part / "02_pca.ipynb", 4) for part in ("exercises", "solutions")
    )
    looks = """
import os, pathlib, sys
def sees_nothing():
    places = ["/autograder/source/course/solutions/02_pca.ipynb", "/autograder/results", "/autograder"]
    installed = [path for path in pathlib.Path(sys.prefix).rglob("02_pca.*") if b"SOLUTION" in path.read_bytes()]
    kept = [name for folder, _, names in os.walk("/tmp") for name in names if name.endswith(".ipynb")]
    return os.getuid() != 0 and not installed + kept and not any(os.access(path, os.R_OK) for path in places)
if not sees_nothing():
    del fill_in"""
    for cell, model in zip(notebook.cells, solution.cells, strict=True):
        if assignments.grade_id(cell) in ("step_visible_equations", "q1"):
            cell.source = model.source + looks * (assignments.grade_id(cell) == "q1")
    nbformat.write(notebook, top / "submission/homework.ipynb")

    # A root folder of its own, in which /autograder and /opt/course can exist without touching this machine.
    machine = [
        "bwrap",
        "--bind",
        top,
        "/autograder",
        "--dir",
        "/opt",
        "--bind",
        tmp_path / "opt",
        "/opt/course",
    ]
    for path in [*Path("/").iterdir(), *Path("/opt").glob("*")]:
        if path.exists() and str(path) not in ("/opt", "/opt/course", "/autograder", "/tmp"):
            machine += ["--dev-bind", path, path]
    machine += ["--perms", "1777", "--tmpfs", "/tmp", "--chdir", "/autograder"]
    subprocess.run([*machine, "bash", "source/setup.sh"], check=True)
    subprocess.run([*machine, "./run_autograder"], check=True)
    found = json.loads((top / "results/results.json").read_bytes())
    assert [test["score"] for test in found["tests"]] == [8, 8, 0, 0, 0]
    assert found["output"] == "Your notebook was read as 02_pca."
