"""A correction, from the instructor's release to the student's folder and back to the grader."""

import csv
import shutil
import subprocess
import sys

import nbformat
import pytest
from student_folder import find, snapshot

from course_utils.paths import COURSE

PCA = "exercises/02_pca.ipynb"


def command(folder, *arguments):
    """Run the `course` command of the clone or the bundle in this folder."""
    program = [sys.executable, "-m", "course_tools.cli", *arguments]
    return subprocess.check_output(program, cwd=folder, text=True)


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    """A clone and two of its bundles. The second renames the function of Q2, and edits the stub of Q1."""
    top = tmp_path_factory.mktemp("releases")
    clone = shutil.copytree(COURSE, top / "clone", ignore=shutil.ignore_patterns(".*", "tests", "site"))
    for path in clone.glob("solutions/*.ipynb"):
        if path.name != "02_pca.ipynb":
            path.unlink()
    (clone / "course.toml").write_text('title = "PCA"\n[[units]]\nname = "02_pca"\n')
    command(clone, "release", top / "first")
    solution = nbformat.read(clone / "solutions/02_pca.ipynb", 4)
    find(solution, "q1").source = find(solution, "q1").source.replace('"""', '"""Corrected. ', 1)
    for cell in solution.cells:
        cell.source = cell.source.replace("pca_from_gram", "pca_from_products")
    nbformat.write(solution, clone / "solutions/02_pca.ipynb")
    command(clone, "release", top / "second")
    return clone, top / "first", top / "second"


def solve(path, solution, *questions):
    notebook = nbformat.read(path, 4)
    for question in questions:
        find(notebook, question).source = find(solution, question).source.replace("### ", "# my ")
    nbformat.write(notebook, path)


@pytest.mark.parametrize("is_copied_over", [False, True])
def test_a_correction_arrives_and_the_older_bundle_does_not_undo_it(releases, tmp_path, is_copied_over):
    (_, first, second), home = releases, tmp_path / "José"
    shutil.copytree(first, home)
    assert "blank notebooks" in command(home, "start", "--no-open")
    solve(home / PCA, nbformat.read(COURSE / "solutions/02_pca.ipynb", 4), "q1")
    mine = find(nbformat.read(home / PCA, 4), "q1").source
    if is_copied_over:
        shutil.copytree(second, home, dirs_exist_ok=True)
    said = command(home if is_copied_over else second, "start", home, "--no-open")
    assert [line for line in said.splitlines() if line.startswith("Updated")] == [f"Updated {PCA}."]
    upgraded = nbformat.read(home / PCA, 4)
    assert find(upgraded, "q1").source == mine and "pca_from_products" in find(upgraded, "q2").source

    before = snapshot(home / "exercises")
    for bundle in first, second:
        assert len(command(bundle, "start", home, "--no-open").splitlines()) == 1
    assert snapshot(home / "exercises") == before


def test_an_upgraded_notebook_is_graded_as_the_new_version(releases, tmp_path):
    (clone, first, second), home = releases, tmp_path / "home"
    command(first, "start", home, "--no-open")
    steps = "step_visible_equations", "step_pca_from_centered_gram", "step_center_gram"
    solve(home / PCA, nbformat.read(COURSE / "solutions/02_pca.ipynb", 4), *steps, "q1", "q2")
    command(second, "start", home, "--no-open")
    solution = nbformat.read(clone / "solutions/02_pca.ipynb", 4)

    # One student goes on to answer the new Q2. The other has answered only the old one.
    for student in "old answer", "new answer":
        (tmp_path / "in" / student).mkdir(parents=True)
        shutil.copy(home / PCA, tmp_path / "in" / student)
    solve(tmp_path / "in/new answer/02_pca.ipynb", solution, "q2")
    command(clone, "grade", tmp_path / "in", "--out", tmp_path / "out", "--no-sandbox")
    with open(tmp_path / "out/grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    assert [rows["new answer"][question] for question in ("q1", "q2")] == ["16", "20"]
    assert rows["old answer"]["q1"] == "16"
    assert rows["old answer"]["q2"] in ("0", "")
