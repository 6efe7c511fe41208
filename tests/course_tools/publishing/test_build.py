"""`course build` replaces what it has generated, and never what someone has typed."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from student_folder import snapshot
from tiny_course import Q1, W1

from course_tools.publishing.build import build
from course_utils._input import InputError

EXERCISE = "01_double.ipynb"


@pytest.fixture
def exercises(course, tmp_path):
    build(tmp_path / "exercises")
    return tmp_path / "exercises"


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)


def edit_the_solution(course, title):
    edit(course.solutions / EXERCISE, lambda notebook: notebook.cells[0].update(source=title))


@pytest.mark.parametrize(
    "name, change",
    [
        (EXERCISE, lambda notebook: notebook.cells[Q1].update(source="def double(x): return 2 * x")),
        (EXERCISE, lambda notebook: notebook.cells[W1].update(source="The model answer.")),
        ("practice_test.ipynb", lambda notebook: notebook.cells.append(new_code_cell("my_answer = 3"))),
    ],
)
def test_typed_answers_stop_the_build_before_it_writes_anything(course, exercises, tmp_path, name, change):
    edit(exercises / name, change)
    edit_the_solution(course, "# A new title")
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=f"typed into {name}"):
        build(exercises)
    assert snapshot(tmp_path) == before
    (exercises / name).unlink()
    build(exercises)


def test_a_damaged_exercise_is_not_overwritten(exercises):
    (exercises / EXERCISE).write_text("<<<<<<< HEAD")
    with pytest.raises(InputError, match="git conflict"):
        build(exercises)


@pytest.mark.parametrize("what_is_lost", ["the history", "the stamp"])
def test_an_exercise_that_was_only_run_is_rebuilt(course, exercises, what_is_lost):
    edit(exercises / EXERCISE, lambda notebook: notebook.cells[Q1].outputs.append(new_output("stream")))
    if what_is_lost == "the stamp":
        edit(exercises / EXERCISE, lambda notebook: notebook.metadata.pop("course"))
    else:
        shutil.rmtree(course.solutions / "history")
    edit_the_solution(course, "# A new title")
    build(exercises)
    assert nbformat.read(exercises / EXERCISE, 4).cells[0].source == "# A new title"
