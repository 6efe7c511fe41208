"""`marks.csv` as spreadsheets really save it, also while someone else is marking."""

import pytest
from tiny_course import work

from course_tools.grading.marking.desk import Desk


@pytest.fixture
def graded(course, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # the marking screen writes the pages that it links to there
    course.download({f"{name}/x.ipynb": work(written=f"Said {name}.") for name in "ab"}).grades(
        "--no-sandbox"
    )
    return course


def mark_on_screen(course, points, comment=""):
    """Mark the first unmarked answer, and return whose it was."""
    desk = Desk(str(course.out))
    student = desk.item.standing.student
    desk.act(desk.item.id, None, [points, comment])
    desk.update_reports()
    return student


def filled_in(rows, student, **cells):
    return [row | cells if row["student"] == student else row for row in rows]


def stored_marks(course):
    assert course.command("status") == 0
    return {row["student"]: (row["points"], row["comment"]) for row in course.rows("marks.csv")}


FOREIGN = [
    ("cp1250", "Źle, błąd"),
    ("cp1251", "Хорошо"),
    ("cp932", "よくできました"),
    ("cp1254", "Doğru değil"),
]
FOREIGN += [("cp1257", "Labai gražu"), ("mac_roman", "Très bien"), ("cp850", "Très bien")]


@pytest.mark.parametrize("encoding, comment", FOREIGN)
def test_a_new_comment_in_an_old_encoding_is_refused_with_the_way_out(graded, capsys, encoding, comment):
    rows = filled_in(graded.rows("marks.csv"), "a", points="2", comment=comment)
    graded.save_marks(rows, encoding)
    saved = (graded.out / "marks.csv").read_bytes()
    assert graded.command("status") == 1 and "CSV UTF-8" in capsys.readouterr().err
    assert (graded.out / "marks.csv").read_bytes() == saved
    graded.save_marks(rows)
    assert stored_marks(graded)["a"] == ("2", comment) and comment in graded.page(graded.rows()[0])


def test_letters_that_a_western_spreadsheet_lacks_are_not_lost_from_an_earlier_comment(graded):
    student = mark_on_screen(graded, "1", "λ is 正しい?")
    graded.save_marks(filled_in(graded.rows("marks.csv"), student, points="2"), "cp1252")
    assert stored_marks(graded)[student] == ("2", "λ is 正しい?")


def test_a_new_comment_whose_letters_became_question_marks_is_refused(graded, capsys):
    graded.save_marks(filled_in(graded.rows("marks.csv"), "a", points="2", comment="λ is wrong"), "cp1252")
    assert graded.command("status") == 1 and "CSV UTF-8" in capsys.readouterr().err


def test_a_sheet_that_was_open_for_a_while_does_not_undo_newer_marks(graded):
    opened_earlier = graded.rows("marks.csv")
    student = mark_on_screen(graded, "3", "On screen.")
    (other,) = {"a", "b"} - {student}
    for _ in range(2):  # it is saved twice
        graded.save_marks(filled_in(opened_earlier, other, points="1"))
        assert stored_marks(graded) == {student: ("3", "On screen."), other: ("1", "")}


def test_two_different_marks_for_one_answer_go_back_to_a_person(graded):
    opened_earlier = graded.rows("marks.csv")
    student = mark_on_screen(graded, "3", "On screen.")
    graded.save_marks(filled_in(opened_earlier, student, points="1", comment="In the sheet."))
    assert stored_marks(graded)[student] == ("", "On screen.\nIn the sheet.")
    (row,) = (row for row in graded.rows() if row["student"] == student)
    assert row["status"] == "to mark: w1 (two different marks were entered: 3 and 1)"


def test_the_sheet_may_be_sorted_extended_cut_short_or_deleted(graded):
    rows = filled_in(graded.rows("marks.csv"), "a", points="2", comment="=1+1")
    graded.save_marks([row | {"my column": row["student"] * 2} for row in reversed(rows)])
    assert stored_marks(graded)["a"] == ("2", "'=1+1")
    assert [row["my column"] for row in graded.rows("marks.csv")] == [
        row["student"] * 2 for row in rows[::-1]
    ]
    graded.save_marks([row for row in graded.rows("marks.csv") if row["student"] == "b"])
    assert stored_marks(graded)["a"] == ("2", "'=1+1")
    (graded.out / "marks.csv").unlink()
    assert stored_marks(graded)["a"] == ("2", "'=1+1") and "<p>=1+1</p>" in graded.page(graded.rows()[0])


def test_a_mark_can_be_changed_back_and_cleared(graded):
    for points in "1", "2", "1", "":
        graded.save_marks(filled_in(graded.rows("marks.csv"), "a", points=points))
        assert stored_marks(graded)["a"] == (points, "")


@pytest.mark.parametrize("typed", ["1.5", "1,50", " 1.5 ", "１．５"])
def test_points_may_be_typed_as_in_any_language(graded, typed):
    graded.save_marks(filled_in(graded.rows("marks.csv"), "a", points=typed))
    assert graded.command("status") == 0 and graded.rows()[0]["w1"] == "1.5"


def test_a_sheet_with_semicolons_keeps_them_and_its_decimal_commas(graded):
    graded.mark("1,5")
    assert graded.command("status") == 0
    assert (graded.out / "marks.csv").read_text("utf-8-sig").count(";w1;3;1,5;") == 2
