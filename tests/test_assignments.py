"""The real assignments: in step with their sources, fair when untouched, and fully solvable."""

import csv
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from course_tools.cli import main
from course_tools.publishing.assignments import Assignment, load_assignments
from course_tools.publishing.build import exercise_files
from course_tools.publishing.history import versions_of
from course_utils.paths import COURSE

ASSIGNMENTS = load_assignments()
WEEKLY = [name for name, assignment in ASSIGNMENTS.items() if assignment.tests]


def test_exercises_are_in_step_with_the_solutions():
    stored = {path.name: path.read_bytes() for path in COURSE.glob("exercises/*.ipynb")}
    built = exercise_files()
    stale = [name for name in stored | built if stored.get(name) != built.get(name)]
    assert not stale, "run `python course.py build`"


def test_the_history_has_each_assignment_as_it_is_now():
    for name, assignment in ASSIGNMENTS.items():
        remembered = versions_of(Assignment(name, nbformat.v4.new_notebook()))
        assert assignment.version in [version.version for version in remembered], (
            "run `python course.py build`"
        )


def test_each_lecture_has_an_assignment_of_50_points_with_hidden_tests():
    assert WEEKLY == sorted(path.stem for path in COURSE.glob("lectures/0[1-9]_*.ipynb"))
    for assignment in map(ASSIGNMENTS.get, WEEKLY):
        assert assignment.max_score == 50
        assert all("BEGIN HIDDEN TESTS" in cell.source for cell in assignment.tests)
        assert all("Rubric" in cell.source for cell in assignment.written)


def outputs(notebook):
    shown = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.data["text/plain"] for output in shown)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_an_untouched_exercise_runs_to_its_end(name, tmp_path):
    notebook = nbformat.read(COURSE / "exercises" / f"{name}.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    if name in WEEKLY:
        assert "not attempted" in outputs(notebook) and not {"✓", "✗"} & set(outputs(notebook))
        assert not {"○", "✗"} & set(outputs(ASSIGNMENTS[name].solution))


def test_solutions_earn_full_marks_and_blanks_none(tmp_path, bubblewrap):
    for student, folder in ("solved", "solutions"), ("blank", "exercises"):
        (tmp_path / "in" / student).mkdir(parents=True)
        for name in WEEKLY:
            shutil.copy(COURSE / folder / f"{name}.ipynb", tmp_path / "in" / student)

    def sheet(name):
        with open(tmp_path / "out" / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    command = ["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out")]
    assert main(command) == 0
    marks = [row | {"points": row["max_points"]} for row in sheet("marks.csv")]
    with open(tmp_path / "out/marks.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([marks[0].keys(), *(row.values() for row in marks)])
    assert main(command) == 0
    found = [(row["assignment"], row["student"], row["score"], row["status"]) for row in sheet("grades.csv")]
    assert found == [(name, *who, "graded") for name in WEEKLY for who in [("blank", "0"), ("solved", "50")]]
