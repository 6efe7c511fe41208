"""Marks, and what becomes of them when an answer or the assignment changes."""

import base64
import copy
import io
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from PIL import Image
from tiny_course import (
    ASKS_W1,
    BLANK,
    DOUBLE,
    Q1,
    Q1_TEST,
    Q2,
    SECRET,
    SOLUTION,
    W1,
    WRONG,
    question,
    strip,
    work,
)

from course_tools.cli import main


def test_marks_survive_late_work_regrading_and_typing_errors(course, capsys):
    course.hand_in("Zoë", work(written="- because"))
    course.hand_in("007", work(written="just so"))
    course.grades("--no-sandbox")
    unmarked = (course.out / "marks.csv").read_bytes()
    course.mark("30")
    assert course.run("--no-sandbox") == 1 and "from 0 to 3" in capsys.readouterr().err
    (course.out / "marks.csv").write_bytes(unmarked)
    course.mark("2,5", "très bien")
    shutil.rmtree(course.inbox / "007")  # its grade stays, though its file has gone
    course.hand_in("late", work(written="sorry"))
    grades = course.grades("--no-sandbox", "--timeout", "4")  # other limits: everything is graded again
    assert {name: row["score"] for name, row in grades.items()} == {"007": "8.5", "late": "6", "Zoë": "8.5"}
    assert "très bien" in course.page(grades["Zoë"])

    course.hand_in("Zoë", work(written="a better reason"))
    assert course.grades("--no-sandbox", "--timeout", "4")["Zoë"]["status"] == "to mark: w1"
    assert len(course.rows()) == 3 and [row["points"] for row in course.rows("marks.csv")].count("2,5") == 2


def with_scan(shade):
    Image.new("L", (8, 8), shade).save(content := io.BytesIO(), "png")
    scan = {"my scan (1).png": {"image/png": base64.b64encode(content.getvalue()).decode()}}
    return work(
        written="![scan](attachment:my scan (1).png)", change=lambda cells: cells[W1].update(attachments=scan)
    )


def test_a_new_picture_is_a_new_answer(course):
    course.download({"a/x.ipynb": with_scan(0)}).grades("--no-sandbox")
    course.mark("2")
    row = course.download({"a/x.ipynb": with_scan(0) + " "}).grades("--no-sandbox")["a"]
    assert row["w1"] == "2" and 'src="data:image/png;base64,' in course.page(row)
    assert (
        course.download({"a/x.ipynb": with_scan(255)}).grades("--no-sandbox")["a"]["status"] == "to mark: w1"
    )


def test_rewording_keeps_answers_and_marks_and_a_corrected_test_holds_for_all(course):
    course.download({"a/x.ipynb": work(WRONG, "Because."), "blank/x.ipynb": BLANK}).grades("--no-sandbox")
    course.mark("2")

    def reword(cells):
        cells[ASKS_W1].source = "## W1 For what reason? (3 points)"
        cells[Q1_TEST].source = (
            cells[Q1_TEST]
            .source.replace("It works", "It doubles")
            .replace(f"double({SECRET}), {2 * SECRET}", "double(2), 4")
        )

    solution = course.publish(reword)
    late = {
        "old/x.ipynb": work(written="Since.", change=strip),
        "new/x.ipynb": work(written="As.", solution=solution),
    }
    grades = course.download(late).grades("--no-sandbox")
    assert [(grades[name]["score"], grades[name]["status"]) for name in ("a", "blank")] == [
        ("8", "graded"),
        ("0", "to check: no question is answered, so this may be the wrong copy of the notebook"),
    ]
    assert not any(row["notes"] for row in grades.values())
    assert sorted(row["answer"] for row in course.rows("marks.csv")) == ["As.", "Because.", "Since."]


def test_work_on_a_question_that_was_replaced_is_graded_as_it_was_asked(course):
    def replace(cells):
        for cell in cells[Q1], cells[Q1_TEST]:
            cell.source = cell.source.replace("double", "twice")

    solution = course.publish(replace)
    course.download(
        {"old/x.ipynb": work(), "new/x.ipynb": work(DOUBLE.replace("double", "twice"), solution=solution)}
    )
    assert {(row["score"], row["status"]) for row in course.grades("--no-sandbox").values()} == {
        ("6", "graded")
    }


def test_a_mark_out_of_another_maximum_is_asked_for_again(course):
    course.download({"a/x.ipynb": work(written="Because.")}).grades("--no-sandbox")
    course.mark("2,5", "Good.")
    course.publish(lambda cells: cells[W1].metadata.nbgrader.update(points=2))
    row = course.grades("--no-sandbox")["a"]
    assert (row["w1"], row["max_score"]) == ("", "8") and "had 2.5 of 3 points, but is now worth 2" in row[
        "status"
    ]
    assert [(row["max_points"], row["comment"]) for row in course.rows("marks.csv")] == [
        ("3", "Good."),
        ("2", "Good."),
    ]
    course.publish(lambda cells: None)
    assert course.grades("--no-sandbox")["a"]["score"] == "8.5"


def edited(place, old, new):
    return lambda cells: cells[place].update(source=cells[place].source.replace(old, new))


@pytest.mark.parametrize(
    "slip, words",
    [
        (edited(Q1_TEST, "HIDDEN TESTS", "HIDDEN TEST"), "cell 5 (q1_values): a marker is mistyped"),
        (edited(Q1, "### END SOLUTION", ""), "cell 4 (q1): no end solution"),
        (edited(Q1, "):", ")"), "cell 4 (q1): it has a syntax error"),
        (lambda cells: cells[Q1].metadata.clear(), "cell 4"),
        (lambda cells: cells[Q1_TEST].metadata.nbgrader.pop("points"), "points must be a number"),
        (lambda cells: cells[Q1_TEST].metadata.nbgrader.update(locked="yes"), "cell 5 (q1_values)"),
        (lambda cells: cells[Q2].metadata.nbgrader.update(grade_id="q1"), "another cell is called q1"),
        (
            lambda cells: cells[W1].metadata.nbgrader.update(points=2),
            "heading of W1 shows 3 points, but the cells give 2",
        ),
        (edited(W1, "- 3", "- 4"), "rubric of W1 adds up to 4"),
        (
            edited(ASKS_W1, "points)", "points)\n1. This. (1 point)\n2. That. (1 point)"),
            "parts of W1 add up to 2",
        ),
        (
            edited(0, "Doubling", "A\n\n| Part | Points |\n|-|-|\n| Q1, Q2 | 6 |\n| **Total** | **10** |"),
            "'Total' shows 10",
        ),
    ],
)
def test_the_build_reports_an_authors_slip_in_a_line(course, capsys, tmp_path, slip, words):
    solution = copy.deepcopy(SOLUTION)
    slip(solution.cells)
    nbformat.write(solution, course.solutions / "01_double.ipynb")
    assert main(["release", str(tmp_path / "bundle")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "01_double.ipynb" in line and words in line


@pytest.mark.parametrize("question, score", [("q1", "3"), ("w1", "7")])
def test_the_instructor_can_mark_a_settled_question(course, question, score):
    assert course.download({"a/x.ipynb": work()}).grades("--no-sandbox")["a"]["status"] == "graded"
    assert main(["reopen", str(course.out), "a/x.ipynb", "w9"]) == 1
    assert main(["reopen", str(course.out), "a/x.ipynb", question]) == 0
    assert course.rows()[0]["status"] == f"to check: {question} (you reopened it)"
    course.mark("1")
    row = course.grades("--no-sandbox", "--timeout", "4")["a"]  # it is run again
    assert (row["score"], row["status"]) == (score, "graded")


def test_what_an_answers_code_printed_is_part_of_it(course):
    evidence = new_code_cell("print(r)", outputs=[new_output("stream", text="r is 0.93")])
    course.download({"a/x.ipynb": work(written="See:", change=lambda cells: cells.insert(W1 + 1, evidence))})
    assert "r is 0.93" in course.page(course.grades("--no-sandbox")["a"])


def add_third_question(cells):
    cells.extend(question("q3", "def triple(x):\n    return 3 * x", lambda x: 3 * x, 5))


def test_work_on_a_version_that_is_missing_from_the_history_is_not_final(course):
    solution = course.publish(add_third_question)
    course.publish(lambda cells: None)
    (never_committed,) = course.solutions.glob("history/01_double/0002-*.json")
    content = never_committed.read_bytes()
    never_committed.unlink()

    def answer_it(cells):
        cells[-2].source = "def triple(x):\n    return 3 * x"

    row = course.download({"a/x.ipynb": work(change=answer_it, solution=solution)}).grades("--no-sandbox")[
        "a"
    ]
    assert row["status"].startswith("to check") and "missing from solutions/history" in row["status"]
    never_committed.write_bytes(content)
    row = course.grades("--no-sandbox")["a"]
    assert (row["score"], row["max_score"], row["status"]) == ("11", "14", "graded")


@pytest.mark.parametrize("paths", [["a/x.ipynb", "a/scan.pdf"], ["a_123_{}1_x.ipynb", "a_123_{}2_scan.pdf"]])
def test_a_new_document_sends_the_marked_answers_back_to_the_marker(course, paths):
    def status_with(pdf, attempt):
        notebook, document = (path.format(attempt) for path in paths)
        course.download({notebook: work(written="See the scan."), document: pdf})
        return course.grades("--no-sandbox")["a"]["status"]

    status_with("%PDF old", 90)
    course.mark("1", "Too short.")
    assert status_with("%PDF old", 90) == "graded"
    expected = "to mark: w1 (its mark was 1, but the student has sent a new document since then)"
    assert status_with("%PDF new", 91) == expected and course.rows("marks.csv")[0]["comment"] == "Too short."
    course.mark("1")
    assert status_with("%PDF new", 91) == status_with("%PDF old", 90) == "graded"


def test_a_corrected_test_sends_a_marked_code_answer_back_to_the_marker(course):
    course.download({"a/x.ipynb": work(WRONG)}).grades("--no-sandbox")
    assert course.command("reopen", "a/x.ipynb", "q1") == 0
    course.mark("3")
    assert course.grades("--no-sandbox", "--timeout", "4")["a"]["status"] == "graded"
    course.publish(edited(Q1_TEST, f"double({SECRET}), {2 * SECRET}", "double(2), 4"))
    row = course.grades("--no-sandbox")["a"]
    assert row["q1"] == "4" and "its mark was 3, but the tests now give 4 instead of 0" in row["status"]


@pytest.mark.parametrize("change", ["a new document", "a corrected test"])
def test_points_in_a_sheet_from_before_the_evidence_changed_are_not_final(course, change):
    files = {"a/x.ipynb": work(WRONG, "See the scan."), "a/scan.pdf": "%PDF old"}
    course.download(files).grades("--no-sandbox")
    assert course.command("reopen", "a/x.ipynb", "q1") == 0
    old_copy = [row | {"points": "2"} for row in course.rows("marks.csv")]
    if change == "a new document":
        course.download(files | {"a/scan.pdf": "%PDF new"})
    else:
        course.publish(edited(Q1_TEST, f"double({SECRET}), {2 * SECRET}", "double(2), 4"))
    course.grades("--no-sandbox")
    for comment in "", "Only the comment is new.":
        course.save_marks([row | {"comment": comment} for row in old_copy])
        assert course.command("status") == 0
        assert course.rows()[0]["status"].count("it got 2 in an older copy of marks.csv, but") == 1
    assert sum("older copy" in row["answer"] for row in course.rows("marks.csv")) == 1
    course.mark("2")
    assert course.command("status") == 0 and course.rows()[0]["status"] == "graded"


def test_reopening_a_marked_answer_asks_for_its_points_again(course):
    course.download({"a/x.ipynb": work(written="Because.")}).grades("--no-sandbox")
    course.mark("2", "Fine.")
    assert course.command("reopen", "a/x.ipynb", "w1") == 0
    assert course.rows()[0]["status"] == "to check: w1 (you reopened it; its mark was 2)"
    assert course.rows("marks.csv")[0]["comment"] == "Fine."
