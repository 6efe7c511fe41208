"""The history keeps every version that was handed out, also through a merge in git."""

import json
import shutil
import subprocess

import nbformat
import pytest

from course_tools.assignments import load_assignments
from course_tools.assignments.history import versions_of
from course_tools.publishing.build import build
from course_utils.paths import COURSE


def titles():
    return [version.solution.cells[0].source for version in versions_of(load_assignments()["01_double"])]


def retitle(course, title):
    return course.publish(lambda cells: cells[0].update(source=title))


def test_going_back_to_an_earlier_version_makes_it_the_newest(course):
    for title in "# B", "# C", "# B", "# D", "# D":
        retitle(course, title)
    assert titles() == ["# D", "# B", "# C", "# Doubling"]
    assert len(list(course.solutions.glob("history/01_double/*"))) == 5


def test_a_lecturers_own_versions_in_the_older_file_are_kept(course):
    cells = json.loads(next(course.solutions.glob("history/01_double/*")).read_bytes())
    shutil.rmtree(course.solutions / "history/01_double")
    numbers = " ".join(map(str, range(1, len(cells))))
    older = {"versions": [f"{len(cells)} {numbers}"], "cells": [*cells, cells[0] | {"source": "# Mine"}]}
    (course.solutions / "history/01_double.json").write_text(json.dumps(older))
    retitle(course, "# New")
    assert titles() == ["# New", "# Mine"]
    assert json.loads((course.solutions / "history/01_double.json").read_bytes()) == older


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_manuals_steps_merge_two_changes_of_one_assignment(course, tmp_path):
    def git(*arguments):
        settings = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        ]
        return subprocess.run(
            ["git", *settings, *arguments], cwd=tmp_path, capture_output=True, text=True
        ).stdout

    def change_and_commit(title):
        retitle(course, title)
        build(tmp_path / "exercises")
        git("add", "-A")
        git("commit", "-m", title.strip("# "))

    shutil.copy(COURSE / ".gitattributes", tmp_path)
    git("init", "--initial-branch=main")
    change_and_commit("# Doubling")
    git("branch", "term")
    change_and_commit("# Ours")
    git("switch", "term")
    change_and_commit("# The lecturer's")
    git("merge", "main")
    conflicts = git("diff", "--name-only", "--diff-filter=U").split()
    assert conflicts == ["exercises/01_double.ipynb", "solutions/01_double.ipynb"]

    git("checkout", "--theirs", "solutions/01_double.ipynb")
    build(tmp_path / "exercises")
    assert titles() == ["# Ours", "# The lecturer's", "# Doubling"]
    assert nbformat.read(tmp_path / "exercises/01_double.ipynb", 4).cells[0].source == "# Ours"
