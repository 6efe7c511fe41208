"""The Python side of the marking screen. `tests/browser/test_marking.py` presses its keys."""

import base64
import io
import subprocess
import sys
import time

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_output
from PIL import Image
from tiny_course import ASKS_W1, DOUBLE, W1, work

from course_tools.grading.marking.desk import Desk


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """The folder that JupyterLab shows."""
    (tmp_path / "served").mkdir()
    monkeypatch.chdir(tmp_path / "served")
    return tmp_path / "served"


def open_desk(course, marker="first"):
    desk = Desk(str(course.out), marker)
    desk.messages = []
    desk.send = desk.messages.append
    return desk


def grade_answers(course, names):
    course.download({f"{name}/x.ipynb": work(written=f"Said {name}.") for name in names}).grades(
        "--no-sandbox"
    )


def enter(desk, points, comment="", go=None, **options):
    """Type a mark, and pause."""
    desk.act(desk.item.id, go, [points, comment], **options)
    desk.update_reports()


def shown(desk, side="student"):
    return BeautifulSoup(desk.answer[side], "html.parser")


MARKER = """
import sys, time
from pathlib import Path
from course_tools import assignments
from course_tools.grading.marking.desk import Desk

solutions, out, name = sys.argv[1:]
assignments.SOLUTIONS = Path(solutions)
desk = Desk(out)
Path(name).touch()
while len(list(Path().glob("marker*"))) < 2:
    time.sleep(0.01)
for number in range(10):
    desk.act(desk.item.id, "unmarked", ["2", f"{name} {number}"])
    desk.update_reports()
"""


def test_two_markers_at_the_same_time_lose_no_mark_and_share_the_work(course):
    grade_answers(course, range(21))
    command = [sys.executable, "-c", MARKER, course.solutions, course.out]
    markers = [subprocess.Popen([*command, name]) for name in ("marker1", "marker2")]
    assert [marker.wait() for marker in markers] == [0, 0]
    comments = {row["comment"] for row in course.rows("marks.csv") if row["points"] == "2"}
    assert comments == {f"marker{marker} {number}" for marker in (1, 2) for number in range(10)}
    assert sum(row["score"] == "8" for row in course.rows()) == 20


def test_a_mark_that_someone_else_has_just_given_is_only_replaced_on_request(course):
    grade_answers(course, "a")
    first, second = open_desk(course), open_desk(course, "second")
    assert "Another marker may have this answer open" in second.view["news"]
    enter(first, "3", "Good.")
    enter(second, "1")
    assert (
        second.messages[0]["is_conflict"]
        and '3 points and the comment "Good."' in second.messages[0]["problem"]
    )
    assert course.rows()[0]["w1"] == "3"
    enter(second, "1", overwrite=True)
    assert course.rows()[0]["w1"] == "1"


def test_a_drop_during_a_regrade_stays(course, tmp_path):
    started, may_go_on = tmp_path / "started", tmp_path / "may go on"
    waits = f"""import os, time
open({str(started)!r}, "w")
while not os.path.exists({str(may_go_on)!r}): time.sleep(0.02)
{DOUBLE}"""
    course.download({"a/x.ipynb": work(waits)})
    command = course.process("grade", course.inbox, "--out", course.out, "--no-sandbox")
    with subprocess.Popen(command) as grader:
        while not started.exists() and grader.poll() is None:
            time.sleep(0.02)
        assert course.command("drop", "a/x.ipynb") == 0
        may_go_on.touch()
    assert grader.returncode == 0 and course.rows() == []
    assert [(row["counts"], row["score"]) for row in course.rows("submissions.csv")] == [("dropped", "6")]


def test_late_work_does_not_move_the_marker_or_the_mark(course):
    grade_answers(course, "ab")
    desk = open_desk(course)
    student = desk.item.standing.student
    grade_answers(course, "cdefgh")
    enter(desk, "2")
    assert f"Said {student}." in shown(desk).text and desk.view["position"].endswith("of 8")
    assert [row["student"] for row in course.rows() if row["w1"]] == [student]
    assert open_desk(course).item.standing.student == student  # the cell is run again


def test_a_mark_for_an_answer_that_has_just_been_replaced_does_not_go_to_the_new_answer(course):
    course.download({"a/x.ipynb": work(written="Old.")}, 3).grades("--no-sandbox")
    desk = open_desk(course)
    course.download({"a/x.ipynb": work(written="New.")}).grades("--no-sandbox")
    enter(desk, "2", go="unmarked")
    assert "New." in shown(desk).text and course.rows()[0]["status"] == "to mark: w1"
    assert course.command("use", course.rows("submissions.csv")[0]["key"]) == 0
    assert course.rows()[0]["w1"] == "2"


def test_a_reopened_code_question_shows_the_code_and_the_model_answer(course):
    course.download({"a/x.ipynb": work("def double(x):\n    return x + x")}).grades("--no-sandbox")
    assert course.command("reopen", "a/x.ipynb", "q1") == 0
    desk = open_desk(course)
    assert "return x + x" in shown(desk).pre.text and "return 2 * x" in shown(desk, "rubric").pre.text


@pytest.mark.parametrize(
    "question, rubric", [("## W1 Why? (3 points)", "a proof"), ("## W1 How? (3 points)", "a reason")]
)
def test_a_corrected_rubric_applies_but_a_replaced_question_keeps_its_own(course, question, rubric):
    def change(cells):
        cells[ASKS_W1].source = question
        cells[W1].source = cells[W1].source.replace("a reason", "a proof")

    course.publish(change)
    grade_answers(course, "a")
    text = shown(open_desk(course), "rubric").text
    assert f"3 points: {rubric}" in text and "W1 Why?" in text


def test_the_marker_can_see_the_figures_the_whole_notebook_and_a_pdf(course, served):
    Image.new("L", (8, 8)).save(picture := io.BytesIO(), "png")
    figure = new_output("display_data", {"image/png": base64.b64encode(picture.getvalue()).decode()})
    notebook = work(written="See the figure.", change=lambda cells: cells[2].outputs.append(figure))
    course.download({"someone/x.ipynb": notebook, "someone/report.pdf": "%PDF"}).grades("--no-sandbox")
    answer = shown(open_desk(course))
    assert len(answer.select("img")) == 1 and "never run" not in answer.text and "someone" not in str(answer)
    whole_notebook, pdf = (served / link["href"].removeprefix("/files/") for link in answer.select("a"))
    assert pdf.read_text() == "%PDF"
    assert all(
        part in whole_notebook.read_text("utf-8") for part in ("return x / 2", "See the figure.", "<img")
    )


def test_the_marker_is_told_if_the_notebook_was_never_run(course):
    grade_answers(course, "a")
    assert "never run" in shown(open_desk(course)).text


def test_identical_answers_are_listed_but_cost_nothing(course):
    answers = {"a": "Same  words.", "b": "Same\nwords.", "c": "The model answer.", "d": "My own."}
    course.download({f"{name}/x.ipynb": work(written=text) for name, text in answers.items()})
    assert {row["status"] for row in course.grades("--no-sandbox").values()} == {"to mark: w1"}
    listed = [row for row in course.rows("identical_answers.csv") if row["question"] == "w1"]
    assert [(row["students"], row["same_as_model_answer"]) for row in listed] == [
        ("a; b", "no"),
        ("c", "yes"),
    ]
    assert not any("identical" in course.page(row) for row in course.rows())


def test_a_correction_reaches_a_screen_that_is_already_open(course):
    grade_answers(course, "a")
    desk = open_desk(course)
    solution = course.publish(lambda cells: cells[ASKS_W1].update(source="## W1 How? (3 points)"))
    course.download({"b/x.ipynb": work(written="So.", solution=solution)}).grades("--no-sandbox")
    enter(desk, "1", go="unmarked")
    assert "W1 How?" in shown(desk, "rubric").text


def test_a_comment_keeps_its_lines_and_its_mathematics_and_the_command_ends_cleanly(course):
    grade_answers(course, "a")
    desk = open_desk(course)
    desk.act(desk.item.id, None, ["1", "First $x$.\nSecond."])
    subprocess.run(course.process("status", course.out), check=True)
    page = BeautifulSoup(course.page(course.rows()[0]), "html.parser")
    assert page.select("p:has(mjx-container) br")
