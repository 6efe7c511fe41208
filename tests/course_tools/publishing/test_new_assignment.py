"""`course new` gives a working assignment, and the build explains the slips that an author makes in it."""

import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell
from student_folder import find
from tiny_course import read_rows

from course_tools.assignments import load_assignments
from course_tools.cli import main
from course_tools.publishing.build import build, checked_exercise
from course_utils._input import InputError


@pytest.fixture
def exercise_after(course):
    """Change the new assignment, and return what students would get."""
    assert main(["new", "birds"]) == 0

    def exercise(change):
        notebook = nbformat.read(course.solutions / "birds.ipynb", 4)
        change(notebook)
        (course.solutions / "birds.ipynb").write_text(nbformat.v4.writes(notebook), "utf-8")
        return checked_exercise(load_assignments()["birds"])

    return exercise


def test_a_new_assignment_runs_builds_and_grades_as_it_is(course, tmp_path, capsys):
    (course.solutions / "01_double.ipynb").unlink()
    assert main(["new", "20_birds"]) == 0 and 'name = "20_birds"' in capsys.readouterr().out
    build(tmp_path / "exercises")
    solution = NotebookClient(nbformat.read(course.solutions / "20_birds.ipynb", 4)).execute()
    shown = [output.data["text/plain"] for cell in solution.cells for output in cell.get("outputs", [])]
    assert [text[0] for text in shown] == list("✓✓✓A✓")

    for student, folder in ("solved", course.solutions), ("blank", tmp_path / "exercises"):
        (course.inbox / student).mkdir(parents=True)
        shutil.copy(folder / "20_birds.ipynb", course.inbox / student)
    assert course.run("--no-sandbox", "--timeout", "20") == 0
    assert [row["q1"] for row in read_rows(course.out / "grades.csv")] == ["0", "6"]


@pytest.mark.parametrize(
    "name", ["01_double", "01_DOUBLE", "../birds", "my birds", "00_first", "practice_test"]
)
def test_a_name_that_is_taken_or_unfit_is_refused(course, name):
    before = {path: path.read_bytes() for path in course.solutions.parent.rglob("*.ipynb")}
    assert main(["new", name]) == 1
    assert {path: path.read_bytes() for path in course.solutions.parent.rglob("*.ipynb")} == before


@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell("**Rubric.**\n\nTwo for the factor."),
        new_markdown_cell("### Rubric for W1\nTwo for the factor."),
        new_markdown_cell("W1 rubric (4 points): two for the factor."),
        new_markdown_cell("Model answer: it grows."),
        new_markdown_cell("**Solution.** It grows."),
        new_markdown_cell("<!-- Marking scheme: two for the factor -->"),
        new_markdown_cell("=== BEGIN MARK SCHEME ===\nTwo for the factor."),
        new_markdown_cell("- 2 points: the factor."),
        new_markdown_cell("How I will mark this: give 2 marks if they find the factor."),
        new_raw_cell("RUBRIC\nTwo for the factor."),
        new_code_cell("# Model answer\nprint(1e6)"),
        new_code_cell("def variance_fractions(X):\n    return X.var(0) / X.var(0).sum()"),
        new_markdown_cell("### BEGIN SOLUTION\nIt grows.\n### END SOLUTION"),
    ],
    ids=lambda cell: cell.source[:20],
)
def test_an_answer_in_a_cell_of_its_own_is_refused(exercise_after, cell):
    with pytest.raises(InputError, match=r"birds.ipynb, cell 15 \("):
        exercise_after(lambda notebook: notebook.cells.insert(14, cell))


def test_a_question_may_speak_of_rubrics_and_solutions(exercise_after):
    text = "A person marks this with a rubric.\nAnswer in two sentences.\nSolutions of the equation come in pairs."
    text += "\nGive 2 points for which the distance is 1."
    assert (
        exercise_after(lambda notebook: notebook.cells.append(new_markdown_cell(text))).cells[-1].source
        == text
    )


@pytest.mark.parametrize(
    "text, tags", [("## Handing in\nSave the file.", []), ("We mark this.", ["for-students"])]
)
def test_text_for_students_may_follow_a_written_answer(exercise_after, text, tags):
    cell = new_markdown_cell(text, metadata={"tags": tags})
    assert exercise_after(lambda notebook: notebook.cells.insert(15, cell)).cells[15].source == text


FAILED = new_output("display_data", {"text/plain": "✗ Not yet."})


def replace(name, old, new):
    return lambda notebook: find(notebook, name).update(source=find(notebook, name).source.replace(old, new))


def mark(name, **settings):
    return lambda notebook: find(notebook, name).metadata.nbgrader.update(settings)


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda notebook: find(notebook, "w1").metadata.clear(), "cell 15.*students would see"),
        (mark("w1", grade=False, solution=False), r"\(w1\).*not marked"),
        (mark("q1_values", grade_id="q2_values"), r"\(q1\).*has no test"),
        (mark("q1_values", points="6"), r"\(q1_values\).*points must be a number"),
        (
            lambda notebook: notebook.cells.insert(15, new_markdown_cell("Accept a million.")),
            "cell 16.*below",
        ),
        (
            replace("q1_values", 'work("variance_', 'work("old_'),
            r"\(q1_values\).*@own_work names old_fractions",
        ),
        (
            lambda notebook: find(notebook, "q1_values").outputs.append(FAILED),
            r"\(q1_values\).*failed this test",
        ),
        (
            lambda notebook: notebook.cells.insert(15, new_markdown_cell("# My way\nFull credit for both.")),
            "16.*below",
        ),
        (replace("q1", " SOLUTION", ""), r"\(q1\).*BEGIN SOLUTION"),
        (replace("q1_values", "np.random", "helper.random"), r"\(q1_values\).*uses helper.*tag setup"),
        (lambda notebook: notebook.cells[1].metadata.clear(), r"\(q1_values\).*tag setup"),
        (
            lambda notebook: notebook.cells.append(new_code_cell('open("../data/a.csv")')),
            "cell 19.*import DATA",
        ),
    ],
)
def test_a_slip_is_explained_in_one_sentence_that_names_the_cell(exercise_after, change, message):
    with pytest.raises(InputError, match=message) as error:
        exercise_after(change)
    assert len(re.findall(r"\.( |$)", str(error.value))) == 1


def test_metadata_typed_by_hand_is_enough_and_no_picture_of_an_answer_remains(exercise_after):
    def change(notebook):
        find(notebook, "q1").metadata.nbgrader = {"grade_id": "q1", "solution": True}
        find(notebook, "q1_values").metadata.nbgrader = {"grade_id": "q1_values", "grade": True, "points": 6}
        find(notebook, "w1").attachments = {"working.png": {"image/png": "SECRET"}}
        notebook.nbformat_minor = 0
        for cell in notebook.cells:
            del cell["id"]

    text = nbformat.v4.writes(exercise_after(change))
    assert not [secret for secret in ("SECRET", "variances.sum()", "np.trace") if secret in text]
