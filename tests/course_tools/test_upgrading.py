"""`course start` on a folder that has work in it. The bundles are real ones, each run from its own folder."""

import hashlib
import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from samples import RELEASE, released_notebooks

from course_tools import student_copy
from course_tools.assignments import load_assignments
from course_tools.assignments.history import versions_of
from course_tools.carry_over import carried_over, key, version_of
from course_tools.cli import main
from course_tools.grading.notebook import read_notebook
from course_tools.publishing.build import exercise_files

PCA = "exercises/02_pca.ipynb"


def start(bundle, *folder):
    command = [sys.executable, "-m", "course_tools.cli", "start", *folder, "--no-open"]
    return subprocess.check_output(
        command, cwd=bundle, text=True, env=os.environ | {"PYTHONPATH": str(bundle)}
    )


def edit(path, **additions):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source += additions.pop(key(cell), "")
        cell.update({"execution_count": 7} if cell.cell_type == "code" else {})
    assert not additions
    nbformat.write(notebook, path)


def cells(path):
    return {key(cell): cell.source for cell in nbformat.read(path, 4).cells}


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    """One, and a later one in which a test of question 1 is mended, and a lecture."""
    old, new = (tmp_path_factory.mktemp("bundle") for _ in range(2))
    assert main(["release", str(old)]) == main(["release", str(new)]) == 0
    test = next(name for name in cells(new / "course_utils" / PCA) if name.startswith("q1_"))
    edit(new / "course_utils" / PCA, **{test: "\n# mended"})
    lecture = new / "course_utils/lectures/02_pca.ipynb"
    edit(lecture, **{next(iter(cells(lecture))): " Mended."})
    return old, new


@pytest.mark.parametrize("is_copied_over", [False, True])
def test_a_mend_reaches_the_student_and_the_answers_stay(bundles, tmp_path, is_copied_over):
    (old, new), home = bundles, tmp_path / "José"
    shutil.copytree(old, home)
    start(home)
    for path in home.glob("*es/0[1-4]*.ipynb"):
        edit(path)  # run and saved, no more
    edit(home / PCA, q1="\n# my answer", w1=" My words.")
    edit(home / "exercises/04_lle.ipynb", q1="\n# my other answer")
    mine = (home / PCA).read_bytes()

    if is_copied_over:
        shutil.copytree(new, home, dirs_exist_ok=True)
    said = start(home) if is_copied_over else start(new, home)
    _, lecture, exercise, change = said.splitlines()
    assert (
        lecture.endswith("not changed them: lectures/02_pca.ipynb")
        and "02_pca has a newer" in exercise
        and "Q1" in change
    )
    offer = cells(home / "exercises/02_pca (new 1).ipynb")
    assert (
        (home / PCA).read_bytes() == mine
        and offer["q1"].endswith("my answer")
        and offer["w1"].endswith("My words.")
    )
    assert "# mended" in str(offer) and "Mended." in str(cells(home / "lectures/02_pca.ipynb"))

    before = {path: path.read_bytes() for path in home.glob("*es/*.ipynb")}
    for bundle in old, new:
        assert len(start(bundle, home).splitlines()) == 1
    assert {path: path.read_bytes() for path in home.glob("*es/*.ipynb")} == before


def test_an_older_bundle_that_the_folder_never_saw_changes_nothing(bundles, tmp_path):
    start(bundles[1], tmp_path)
    assert len(start(bundles[0], tmp_path).splitlines()) == 1 and "# mended" in str(cells(tmp_path / PCA))


@pytest.mark.parametrize("has_record", [False, True])
def test_a_folder_of_the_first_release_upgrades_whole(tmp_path, has_record):
    """Its bundle was worked in as it was; `course start DIR` left a record too."""
    given = {name: book for name, book in released_notebooks().items() if not name.startswith("solutions")}
    given["exercises/practice_test.ipynb"] = nbformat.read(RELEASE / "practice_test.json", 4)
    for name, notebook in given.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        nbformat.write(notebook, tmp_path / name)
    if has_record:
        digests = {name: hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() for name in given}
        (tmp_path / ".course-files.json").write_text(json.dumps(digests))
    worked = [name for name in given if "q1" in version_of(given[name])]
    for name in worked:
        answers = [cell for cell in version_of(given[name]) if cell[0] in "qw" and cell[1:].isdigit()]
        edit(tmp_path / name, **{cell: f"\n# mine, {cell}." for cell in answers})
    mine = {name: (tmp_path / name).read_bytes() for name in worked}

    said = "\n".join(student_copy.copy_course(tmp_path))
    assert said.count("has a newer version") == len(worked) == 9
    for name in worked:
        offer = nbformat.read(tmp_path / name.replace(".ipynb", " (new 1).ipynb"), 4)
        nbformat.validate(offer)
        assert (tmp_path / name).read_bytes() == mine[name]
        assert str(offer).count("# mine, ") == mine[name].count(b"# mine, ")
    assert (tmp_path / "exercises/10_final_project.ipynb").read_bytes() == exercise_files()[
        "10_final_project.ipynb"
    ]
    assert len(student_copy.copy_course(tmp_path)) == 1
    assert (
        cells(tmp_path / "exercises/03_pca_customers (new 1).ipynb")["q1"].count("def ") == 2
    )  # theirs, and a stub
    old_files = json.loads((tmp_path / ".course-files.json").read_bytes())  # which keeps that release quiet
    assert set(old_files) == set(given)


def test_a_second_mend_carries_over_from_the_file_saved_last(tmp_path, monkeypatch):
    source, home = tmp_path / "course/exercises/a.ipynb", tmp_path / "home/exercises"
    monkeypatch.setattr(student_copy, "NOTEBOOKS", source.parents[1])
    source.parent.mkdir(parents=True)
    nbformat.write(
        new_notebook(cells=[new_markdown_cell("Ask", id="ask"), new_code_cell("", id="do")]), source
    )
    for path, work in (home / "a.ipynb", "first"), (home / "a (new 1).ipynb", ", second"):
        student_copy.copy_course(home.parent)
        edit(path, do=work)
        edit(source, ask="!")
    student_copy.copy_course(home.parent)
    assert cells(home / "a (new 2).ipynb") == {"ask": "Ask!!", "do": "first, second"}
    edit(home / "a.ipynb", do=", in the old file")
    assert "more than one copy" in str(student_copy.copy_course(home.parent))
    assert all(work in str(cells(home / "a (new 3).ipynb")) for work in ("first, second", "in the old file"))
    (home / "a.ipynb").unlink()
    assert len(student_copy.copy_course(home.parent)) == 1 and not (home / "a.ipynb").exists()
    (home / "a (new 1).ipynb").rename(home / "a.ipynb")
    for path in home.glob("*.ipynb"):
        path.write_text("{ cut off")
    edit(source, ask="?")
    assert "could not be read" in str(student_copy.copy_course(home.parent))
    assert (home / "a.ipynb").read_text() == "{ cut off"


def test_a_deleted_offer_comes_again_and_the_grader_sees_the_new_version_without_notes(tmp_path):
    released = released_notebooks()
    (path := tmp_path / PCA).parent.mkdir()
    nbformat.write(released[PCA], path)
    edit(path, q1="\n# mine", q2="\n# mine too")
    for _ in range(2):
        student_copy.copy_course(tmp_path)
        content = (offer := tmp_path / "exercises/02_pca (new 1).ipynb").read_bytes()
        offer.unlink()
    course = {"02_pca": versions_of(load_assignments()["02_pca"])}
    read = read_notebook(content, course)
    assert read.handed_out is course["02_pca"][0] and len(read.cells) == len(read.handed_out.exercise.cells)


def test_what_both_changed_is_kept_on_both_sides():
    def book(**sources):
        answer = lambda name: {"nbgrader": {"grade_id": name, "solution": True}} if name[0] == "q" else {}  # noqa: E731
        return new_notebook(
            cells=[new_code_cell(text, id=name, metadata=answer(name)) for name, text in sources.items()]
        )

    base = book(setup="a = 1", q1="def f(): ...", q2="def g(): ...", gone="x")
    theirs = book(setup="a = 2", q1="def f(): 1", extra="print(f())", q2="def g(): 2", gone="my x")
    new = book(setup="a = 3", q1="def f(): 'hint'", q2="def h(): ...")
    merged = nbformat.from_dict(carried_over(theirs, version_of(base), new))
    assert [cell.source for cell in merged.cells if cell.cell_type == "code"] == [
        "a = 3",
        "def f(): 1",
        "print(f())",
        "def h(): ...",
    ]
    notes = " ".join(cell.source for cell in merged.cells if cell.cell_type == "markdown")
    assert all(text in notes for text in ("a = 2", "'hint'", "def g(): 2", "my x"))
