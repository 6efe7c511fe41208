"""Whose a file is, and which of their files counts."""

import io
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_notebook
from tiny_course import (
    BLANK,
    WRONG,
    work,
)

from course_tools import assignments
from course_tools.assignments.history import load_course
from course_tools.cli import main
from course_tools.grading.collecting.intake import Intake

RIGHT, HALF_RIGHT = work(), work(WRONG)


def owners(source, level=None):
    intake = Intake(source, load_course(), None)
    intake.name_students([], level, None)
    return sorted({" ".join(record.owner).strip() for record in intake.records.values()})


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def scores(course, *options):
    course.grades("--no-sandbox", *options)
    return [(row["student"], row["score"], row["status"].partition(":")[0]) for row in course.rows()]


@pytest.mark.parametrize("wrapper", ["", "week 1/", "autumn/week 1/"])
@pytest.mark.parametrize(
    "names, expected",
    [
        (
            ["a/x.ipynb", "a/.ipynb_checkpoints/x.ipynb", "b/exercises/x.ipynb", "b/lectures/x.ipynb"],
            ["a", "b"],
        ),
        (["student_11_9001_x.ipynb", "student_LATE_12_9002_01_double-1.ipynb"], ["student 11", "student 12"]),
        (
            ["team_3_12348_6789015_x.ipynb", "a_123_4567_2026_x.ipynb", "b_124_text.html"],
            ["a 123", "b 124", "team_3 12348"],
        ),
        (["anon_aB3xZ_9001_x.ipynb", "LATE_anon_12345_9002_x.ipynb"], ["anon_12345", "anon_aB3xZ"]),
        (["A B_7_assignsubmission_file_/x.ipynb", "C_8_assignsubmission_file_x.ipynb"], ["A B 7", "C 8"]),
        (["Default group_assignsubmission_file/x.ipynb"], ["Default group"]),
        (
            [
                f"PCA_a_b_attempt_2026-10-0{day}-12-30-45{end}"
                for day in (1, 2)
                for end in ("_x.ipynb", ".txt")
            ],
            ["a_b"],
        ),
        (["123-678 - A B - Oct 1, 2026 130 PM/x.ipynb", "index.html"], ["A B 123"]),
        (["a/draft_2026_1001_x.ipynb", "b/draft_2026_1002_x.ipynb"], ["a", "b"]),
    ],
)
def test_exports_are_understood_zipped_or_unpacked(course, tmp_path, wrapper, names, expected):
    course.download({wrapper + name: work(written=name) for name in names})
    shutil.unpack_archive(course.inbox, tmp_path / "unpacked")
    for source in course.inbox, tmp_path / "unpacked", tmp_path / "unpacked" / wrapper:
        assert owners(source) == expected


@pytest.mark.parametrize(
    "names, expected",
    [
        (["a_01_double.ipynb", "b.ipynb", "__MACOSX/._b.ipynb"], ["a", "b"]),
        (["01_double/a.ipynb", "01_double/b.ipynb"], ["a", "b"]),
        (["hw_2026_1001_a.ipynb", "hw_2026_1001_b.ipynb"], ["hw_2026_1001_a", "hw_2026_1001_b"]),
        (["a/homework2.ipynb"], ["a"]),
        (["a/exercises/01_double.ipynb"], ["a"]),
    ],
)
def test_plain_layouts(course, names, expected):
    assert owners(course.download({name: work(written=name) for name in names}).inbox) == expected


@pytest.mark.parametrize(
    "names, level, expected",
    [
        (["week2/01_double_A.ipynb", "week2/01_double_B.ipynb"], 2, ["A", "B"]),
        (["week2/01_double_A.ipynb", "week2/01_double_B.ipynb"], 1, ["week2"]),
        (["late/a/x.ipynb"], 2, ["a"]),
        (["monday/a/x.ipynb", "friday/c/x.ipynb"], 2, [*"ac"]),
        (["monday/a/x.ipynb", "monday/b/x.ipynb", "friday/c/x.ipynb", "tuesday/d/x.ipynb"], 2, [*"abcd"]),
        (["autumn/monday/a/x.ipynb", "autumn/friday/b/x.ipynb", "autumn/friday/c/x.ipynb"], 3, [*"abc"]),
        (["monday/a.zip/x.ipynb", "monday/b.zip/x.ipynb", "friday/c.zip/x.ipynb"], 2, [*"abc"]),
        (["monday/a/x.ipynb", "monday/b/x.ipynb", "friday/c/x.ipynb", "friday/d/x.ipynb"], 2, [*"abcd"]),
    ],
)
def test_a_layout_with_two_readings_is_a_question(course, capsys, names, level, expected):
    course.download({name: work(written=name) for name in names})
    assert course.run() == 1 and not course.out.exists()
    assert "--student-level (1 for" in capsys.readouterr().err
    assert owners(course.inbox, level) == expected


def test_the_answer_is_remembered_and_can_be_corrected(course):
    course.download({f"week2/{name}.ipynb": work(written=f"by {name}") for name in ("first", "second")})
    assert scores(course, "--student-level", "1") == [("week2", "6", "to check")]
    assert "by " not in course.page(course.rows()[0])
    assert [name for name, *_ in scores(course, "--student-level", "2")] == ["first", "second"]
    assert [name for name, *_ in scores(course)] == ["first", "second"]
    pages = [path.read_text("utf-8") for path in course.out.glob("feedback/*")]
    assert sorted(("by first" in page, "by second" in page) for page in pages) == [
        (False, True),
        (True, False),
    ]


@pytest.mark.parametrize(
    "first, late, days_between",
    [
        ("a/x.ipynb", "a/x.ipynb", 3),
        ("a/x.ipynb", "a/y.ipynb", 0),
        ("a_123_901_x.ipynb", "a_LATE_123_902_x.ipynb", -3),
    ],
)
def test_late_work_counts_however_often_the_first_download_is_graded(course, first, late, days_between):
    course.download({first: HALF_RIGHT}, 5 + days_between, "submissions.zip")
    assert scores(course) == [("a", "2", "graded")]
    assert scores(course.download({late: RIGHT}, 5, "late.zip")) == [("a", "6", "graded")]
    assert scores(course.download({first: HALF_RIGHT}, 5 + days_between)) == [("a", "6", "graded")]
    assert "2 different files, and the newest" in course.rows()[0]["notes"]
    assert sorted((row["score"], row["counts"]) for row in course.rows("submissions.csv")) == [
        ("2", "no"),
        ("6", "yes"),
    ]


def test_the_order_of_grading_does_not_matter_and_the_instructor_has_the_last_word(course, capsys):
    scores(course.download({"a/late.ipynb": RIGHT}, 1))
    assert scores(course.download({"a/x.ipynb": HALF_RIGHT}, 5)) == [("a", "6", "graded")]
    for choice, file, expected in (
        ("use", "a/x.ipynb", "2"),
        ("use", "a/late.ipynb", "6"),
        ("drop", "a/late.ipynb", "2"),
    ):
        key = next(row["key"] for row in course.rows("submissions.csv") if row["file"] == file)
        assert main([choice, str(course.out), key]) == 0 and course.rows()[0]["score"] == expected
    assert scores(course.download({"moved/a/late.ipynb": RIGHT}), "--student-level", "2") == [
        ("a", "2", "graded")
    ]
    assert main(["use", str(course.out), "a/x.ipynb"]) == 0
    assert scores(course.download({"a/third.ipynb": work(q2="")})) == [("a", "2", "to check")]
    assert main(["drop", str(course.out), "nothing"]) == 1 and "submissions.csv" in capsys.readouterr().err


def test_two_late_zips_of_one_folder_each_are_two_students(course):
    scores(course.download({"a/homework2.ipynb": RIGHT}))
    assert scores(course.download({"b/homework2.ipynb": HALF_RIGHT})) == [
        ("a", "6", "graded"),
        ("b", "2", "graded"),
    ]


@pytest.mark.parametrize("name", ["homework2.ipynb", "01_double.ipynb"])
def test_two_late_zips_with_no_folder_never_silently_replace_each_other(course, name):
    scores(course.download({name: RIGHT}))
    assert {status for *_, status in scores(course.download({name: HALF_RIGHT}))} == {"to check"}


@pytest.mark.parametrize(
    "files, expected",
    [
        ({"real.zip": zipped({"folder/real.ipynb": RIGHT})}, ("6", "graded")),
        ({"real.ipynb.txt": RIGHT}, ("6", "graded")),
        ({"real.ipynb": RIGHT[:500]}, ("", "could not be graded")),
        ({"real.zip": zipped({"real.ipynb": RIGHT})[:500]}, ("", "could not be graded")),
        ({"real.rar": "Rar!"}, ("", "could not be graded")),
        ({"real.pdf": "%PDF"}, ("", "could not be graded")),
        ({"draft.ipynb": HALF_RIGHT, "real.ipynb": RIGHT[:500]}, ("2", "to check")),
        ({}, ("0", "to check")),
    ],
)
def test_a_blank_notebook_never_stands_in_for_the_real_one(course, files, expected):
    course.download({f"a/{name}": content for name, content in (files | {"01_double.ipynb": BLANK}).items()})
    assert scores(course) == [("a", *expected)]


@pytest.mark.parametrize("right_first", [False, True])
def test_the_right_run_undoes_one_with_the_wrong_assignment(course, right_first):
    other = (course.solutions / "02_other.ipynb").read_text()
    course.hand_in("a", RIGHT)
    course.hand_in("b", "%PDF", "work.pdf")
    course.hand_in("whole folder", RIGHT)
    course.hand_in("whole folder", other, "02_other.ipynb")
    course.hand_in("whole folder", nbformat.writes(new_notebook()), "Untitled.ipynb")
    expected = [("a", "6", "graded"), ("b", "", "could not be graded"), ("whole folder", "6", "graded")]
    assert not right_first or scores(course, "--assignment", "01_double") == expected
    scores(course, "--assignment", "02_other")
    assert any("wrong assignment" in row["status"] for row in course.rows())
    assert main(["use", str(course.out), "a/01_double.ipynb"]) == 1
    assert [row["score"] for row in course.rows()].count("6") == 2 * right_first
    assert scores(course, "--assignment", "01_double") == expected
    assert len([*course.out.glob("feedback/*")]) == 3


@pytest.mark.parametrize(
    "name", ["grades.csv", "marks.csv", "identical_answers.csv", "submissions.csv", "totals.csv"]
)
def test_someones_own_sheet_is_never_overwritten(course, capsys, name):
    course.hand_in("a", RIGHT)
    course.out.mkdir()
    (course.out / name).write_text("mine")
    assert course.run("--no-sandbox") == 1 and "would be overwritten" in capsys.readouterr().err
    assert [path.read_text() for path in course.out.iterdir()] == ["mine"]


def test_nor_is_our_sheet_once_it_has_been_edited(course, capsys):
    scores(course.download({"a/x.ipynb": RIGHT}))
    with (course.out / "grades.csv").open("a") as sheet:
        sheet.write("my remark")
    assert course.run("--no-sandbox") == 1 and "has been edited" in capsys.readouterr().err


def test_a_blank_answer_may_be_in_the_scan_beside_the_notebook(course):
    course.download({"a_123_901_x.ipynb": RIGHT, "a_123_902_proof.pdf": "%PDF"})
    status = course.grades("--no-sandbox")["a"]["status"]
    assert status == "to check: w1 (it is blank, but may be in the .pdf file that came with it)"


def test_a_newer_file_that_is_worse_counts_aloud_and_one_without_code_is_a_question(course, capsys):
    scores(course.download({"a/x.ipynb": RIGHT}, 3))
    assert scores(course.download({"a/x.ipynb": HALF_RIGHT}, 2)) == [("a", "2", "graded")]
    assert "earns less than another" in capsys.readouterr().out
    only_a_proof = BLANK.replace(assignments.TEXT_STUB, "A better proof.")
    assert scores(course.download({"a/x.ipynb": only_a_proof}, 1)) == [("a", "0", "to check")]


@pytest.mark.parametrize("draft_id, final_id", [(901, 902), (902, 901)])
def test_a_draft_beside_the_finished_notebook_on_canvas_is_a_question(course, capsys, draft_id, final_id):
    final = f"a_123_{final_id}_final.ipynb"
    course.download({f"a_123_{draft_id}_draft.ipynb": HALF_RIGHT, final: RIGHT})
    assert scores(course)[0][2] == "to check"
    assert capsys.readouterr().out.count("python course.py use ") == 2
    assert course.command("use", final) == 0
    assert scores(course) == [("a", "6", "graded")]


def test_an_untouched_notebook_gets_its_zero_only_from_the_instructor(course):
    assert scores(course.download({"a/x.ipynb": BLANK})) == [("a", "0", "to check")]
    assert "wrong copy" in course.rows()[0]["status"]
    assert course.command("use", "a/x.ipynb") == 0
    assert scores(course) == [("a", "0", "graded")]


def test_a_resubmission_with_a_blank_written_answer_does_not_silently_lose_its_mark(course, capsys):
    scores(course.download({"a/x.ipynb": work(written="Because.")}, 3))
    course.mark("3")
    assert scores(course) == [("a", "9", "graded")]
    assert scores(course.download({"a/x.ipynb": RIGHT}, 1)) == [("a", "6", "to check")]
    assert "answered it in another file" in course.rows()[0]["status"]
    assert "a, 01_double: the score was 9, and is no longer final" in capsys.readouterr().out


@pytest.mark.parametrize("name_now", ["a/x.ipynb", "a/x (1).ipynb"])
def test_an_earlier_file_that_comes_again_with_a_newer_date_is_a_question(course, name_now):
    """Either the student has gone back to it, or copying the old download has reset its date."""
    scores(course.download({"a/x.ipynb": RIGHT}, 5))
    assert scores(course.download({"a/late.ipynb": HALF_RIGHT}, 3)) == [("a", "2", "graded")]
    assert scores(course.download({name_now: RIGHT}, 1)) == [("a", "2", "to check")]
    assert course.command("use", name_now) == 0
    assert scores(course) == [("a", "6", "graded")]
    assert scores(course.download({"a/late.ipynb": HALF_RIGHT}, 0)) == [("a", "6", "to check")]
