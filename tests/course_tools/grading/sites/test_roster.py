"""From the course site's export to an upload that changes only the final scores of one assignment."""

import copy
import zipfile

import nbformat
import pytest
from tiny_course import SOLUTION, WRONG, work

from course_tools.grading.sites.file_names import student_in
from course_tools.grading.sites.roster import Roster

RIGHT, HALF_RIGHT = work(), work(WRONG)
CANVAS = """\ufeffStudent,ID,SIS Login ID,Section,Essay (76),Doubling (77),Current Score\r
,,,,Manual Posting,,\r
    Points Possible,,,,20.00,9.00,(read only)\r
"Önce, Student",101,00123,=A,"17.50",,87.5\r
"Second, Student",102,s2,"B
C",,1.00,\r
"Third, Student",103,s3,B,,,\r
"Unmarked, Student",104,s4,B,,4,\r
"Excused, Student",105,s5,B,,EX,\r
"Absent, Student",106,s6,B,,,"""
MOODLE = """Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Last modified (grade)","Feedback comments"
"Participant 7","Student One",Submitted,Red,,9.00,-,old
"Participant 8","Student Two",Submitted,Blue,,9.00,-,
"Participant 9","Student Three",Submitted,Blue,,9.00,-,
"""


def upload(course, assignment="01_double", encoding="utf-8-sig"):
    return (course.out / f"upload_{assignment}.csv").read_bytes().decode(encoding)


def scores_by(course, identifier, column, assignment="01_double"):
    return {row[identifier]: row[column] for row in course.rows(f"upload_{assignment}.csv")}


def moodle_download(course, *folders):
    return course.download({f"{folder}_assignsubmission_file/x.ipynb": RIGHT for folder in folders})


def test_canvas_gets_one_grade_column_and_only_the_final_scores(course, capsys):
    course.download(
        {
            "oncestudent_101_901_x.ipynb": RIGHT,
            "secondstudent_102_902_x.ipynb": HALF_RIGHT,
            "unmarkedstudent_104_904_x.ipynb": work(written="Because."),
            "excusedstudent_105_905_x.ipynb": RIGHT,
            "thirdstudent_999_909_x.ipynb": RIGHT,
        }
    )
    assert course.run_with_roster(CANVAS) == 1
    assert "--column. It has 'Essay (76)', 'Doubling (77)'" in capsys.readouterr().err
    assert course.run_with_roster(CANVAS, "--column", "Essay") == 1
    assert "out of 20.00" in capsys.readouterr().err and not course.out.exists()

    assert course.run_with_roster(CANVAS, "--column", "Doubling") == 0
    assert upload(course) == (
        "Student,ID,SIS Login ID,Section,Doubling (77)\r\n"
        "    Points Possible,,,,9.00\r\n"
        '"Önce, Student",101,00123,=A,6\r\n'
        '"Second, Student",102,s2,"B\nC",2\r\n'
    )
    said = " ".join(capsys.readouterr().out.split())
    assert "have no file: Third, Student (103) Absent, Student (106)" in said and "the site has 'EX'" in said
    assert "drop the old file: thirdstudent_999" in said and "(102): 1.00 becomes 2" in said
    assert [row["score"] for row in course.rows() if row["status"] == "missing"] == ["", ""]

    by_mail = {"student second/x.ipynb": RIGHT, "S3/x.ipynb": HALF_RIGHT}
    grades = course.download(by_mail, -1).grades("--no-sandbox")  # the roster is remembered
    assert scores_by(course, "ID", "Doubling (77)") == {"": "9.00", "101": "6", "102": "6", "103": "2"}
    assert grades["secondstudent"]["file"] == "student second/x.ipynb" and "student second" not in grades


def test_each_assignment_has_its_own_upload_and_late_work_reaches_it(course, capsys):
    second = copy.deepcopy(SOLUTION)
    for cell in second.cells:
        cell.source = cell.source.replace("double", "twice").replace("Doubling", "Twice")
    nbformat.write(second, course.solutions / "03_twice.ipynb")
    export = "Student,ID,Section,First (1),Second (2)\nPoints Possible,,,9,9\nOne,101,A,,\nTwo,102,A,,\n"
    assert course.download({"one_101_901_x.ipynb": RIGHT}).run_with_roster(export, "--column", "First") == 0

    course.download({"two_102_902_x.ipynb": work("def twice(x): return 2 * x", solution=second)})
    assert course.run_with_roster(export, "--column", "First") == 1
    assert "already takes the scores of 01_double" in capsys.readouterr().err
    assert course.run_with_roster(export, "--column", "Second") == 0

    course.download({"two_LATE_102_903_x.ipynb": HALF_RIGHT}).grades("--no-sandbox")
    assert scores_by(course, "ID", "First (1)") == {"": "9", "101": "6", "102": "2"}
    assert scores_by(course, "ID", "Second (2)", "03_twice") == {"": "9", "102": "6"}


def test_a_penalty_that_was_entered_on_the_site_is_not_undone(course, capsys):
    export = "Student,ID,Section,Doubling (77)\nOne,101,A,{}\nTwo,102,A,{}\nThree,103,A,{}\n"
    course.download({f"x_{n}_9{n}_x.ipynb": HALF_RIGHT for n in (101, 102, 103)})
    assert course.run_with_roster(export.format("", "", "0")) == 0
    course.download({"x_102_9999_x.ipynb": RIGHT})
    assert course.run_with_roster(export.format("1.50", "2.00", "0")) == 0
    assert scores_by(course, "ID", "Doubling (77)") == {"102": "6", "103": "2"}
    assert (
        "One (101): someone has entered 1.50 on the site, and the score here is 2" in capsys.readouterr().out
    )


@pytest.mark.parametrize("names", ["Student", "LastName,FirstName"])
def test_an_id_beats_a_name(course, names):
    same_name = '"One, Student"' if names == "Student" else "One,Student"
    export = f"{names},ID,Section,Doubling (77)\n{same_name},101,A,\n{same_name},102,A,\n"
    course.download({"onestudent_102_901_x.ipynb": RIGHT, "onestudent_999_902_x.ipynb": HALF_RIGHT})
    assert course.run_with_roster(export) == 0
    assert scores_by(course, "ID", "Doubling (77)") == {"102": "6"}


def test_every_member_of_a_canvas_group_gets_the_score(course, capsys, tmp_path):
    export = "Student,ID,Section,Doubling (77)\nOne,101,A,\nTwo,102,A,\nThree,103,A,\n"
    course.download({"team_3_102_9001_x.ipynb": RIGHT})
    assert course.run_with_roster(export) == 0 and "--groups FILE" in capsys.readouterr().out
    groups = tmp_path / "groups.csv"
    groups.write_text("name,canvas_user_id,group_name\nOne,101,Team 3\nTwo,102,Team 3\nThree,103,Team 4\n")
    assert course.run_with_roster(export, "--groups", str(groups)) == 0
    assert scores_by(course, "ID", "Doubling (77)") == {"101": "6", "102": "6"}


@pytest.mark.parametrize(
    "folders, participants",
    [
        (["Student One_7", "Student Three_9"], [7, 9]),
        (["Blue_7"], [8, 9]),  # a group's number is not a participant's
        (["Student One_8"], []),  # the worksheet is of another assignment
    ],
)
def test_moodle_matches_number_and_name(course, capsys, folders, participants):
    assert moodle_download(course, *folders).run_with_roster(MOODLE) == 0
    assert upload(course).splitlines()[0] == "Identifier,Full name,Grade,Last modified (grade)"
    assert scores_by(course, "Identifier", "Grade") == {f"Participant {n}": "6" for n in participants}
    assert "Moodle skips a row whose grade changed" in capsys.readouterr().out


def test_moodle_with_anonymous_marking(course):
    export = 'Identifier,Status,Grade,"Maximum Grade","Last modified (grade)"\n'
    export += "".join(f"Participant {n},Submitted,,9.00,-\n" for n in (7, 8))
    assert moodle_download(course, "Participant_8").run_with_roster(export) == 0
    assert upload(course) == "Identifier,Grade,Last modified (grade)\r\nParticipant 8,6,-\r\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_moodle_groups_in_german_as_a_spreadsheet_saved_them(course, capsys, encoding):
    export = (
        "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\r\n"
        "Teilnehmer/in7;Schüler Eins;ok;Grün;;9,00;-\r\n"
        "Teilnehmer/in8;Schüler Zwei;ok;Grün;;9,00;-\r\n"
        "Teilnehmer/in9;Schüler Drei;ok;Rot;;9,00;-\r\n"
    )
    course.download({"Grün_9_assignsubmission_file_/x.ipynb": work(written="Weil.")})
    assert course.run_with_roster(export, encoding=encoding) == 1 and "--column" in capsys.readouterr().err
    assert course.run_with_roster(export, "--column", "Bewertung", encoding=encoding) == 0
    course.mark("1,5")
    assert course.command("status") == 0
    assert upload(course, encoding=encoding) == (
        "ID;Vollständiger Name;Bewertung;Zuletzt geändert (Bewertung)\r\n"
        "Teilnehmer/in7;Schüler Eins;7,5;-\r\n"
        "Teilnehmer/in8;Schüler Zwei;7,5;-\r\n"
    )


def test_a_roster_settles_the_layout_but_not_between_namesakes(course, capsys):
    names = "Student_One", "Student_Two"
    course.download({f"week2/01_double_{name}.ipynb": work(written=name) for name in names})
    assert course.run_with_roster("Name\nStudent One\nStudent Two\nstudent two\n") == 0
    assert [row["notes"] for row in course.rows()][:2] == ["", "matches nobody on the roster"]
    assert "there is no upload" in capsys.readouterr().out


BRIGHTSPACE_COLUMN = "PCA Points Grade <Numeric MaxPoints:9>"


@pytest.mark.parametrize(
    "folder",
    ["s1", "001-55 - Student One - 3 October 2026 1330", "7-55 - s1 Student One - Oct 3, 2026 130 PM"],
)
def test_a_brightspace_export_without_names(course, folder):
    export = f"OrgDefinedId,Username,Essay Points Grade,{BRIGHTSPACE_COLUMN},End-of-Line Indicator\n"
    export += "#001,#s1,3,,#\n#002,#s2,4,,#\n"
    course.download({f"{folder}/x.ipynb": RIGHT})
    assert course.run_with_roster(export, "--column", BRIGHTSPACE_COLUMN) == 0
    assert (
        upload(course)
        == f"OrgDefinedId,Username,{BRIGHTSPACE_COLUMN},End-of-Line Indicator\r\n#001,#s1,6,#\r\n"
    )


@pytest.mark.parametrize(
    "earlier, later",
    [
        ("Sep 30, 2026 1130 PM", "Oct 1, 2026 130 AM"),
        ("30 September 2026 2330", "1 October 2026 0130"),
        ("2 Oct 2026 1130 AM", "2 Oct 2026 130 PM"),
        ("9 October, 2026 905 PM", "10 October, 2026 905 AM"),
    ],
)
def test_brightspace_dates_give_the_order_of_hand_ins(earlier, later):
    first, second = (student_in(f"123-55 - Student One - {date}") for date in (earlier, later))
    assert (first.name, first.id) == ("Student One", "123") and 0 < first.attempt < second.attempt


def test_a_brightspace_date_with_two_readings_gives_no_order():
    assert student_in("123-55 - Student One - 01-10-2026 1330").attempt == 0


def test_blackboard(course):
    header = "Last Name\tFirst Name\tUsername\t{}PCA [Total Pts: 9 Score] |123\r\n"
    export = header.format("Last Access\tEssay |122\t") + "One\tStudent\ts1\ttoday\t3\t\r\n"
    course.download({"PCA_s1_attempt_2026-10-01-12-30-45_x.ipynb": RIGHT})
    assert course.run_with_roster(export, "--column", "PCA [Total Pts: 9 Score] |123", encoding="utf-16") == 0
    assert upload(course, encoding="utf-16") == header.format("") + "One\tStudent\ts1\t6\r\n"


@pytest.mark.parametrize(
    "path, name_in_zip",
    [
        ("onestudent_LATE_101_901_my_work.ipynb", "onestudent_101_901_feedback.html"),
        ("team_3_101_901_x.ipynb", "team3_101_901_feedback.html"),
        ("Student One_7_assignsubmission_file/x.ipynb", "Student One_7_assignsubmission_file/feedback.html"),
        (
            "Student One_7_assignsubmission_file_/x.ipynb",
            "Student One_7_assignsubmission_file_/feedback.html",
        ),
    ],
)
def test_the_feedback_zip_has_the_final_pages_under_the_names_that_the_site_expects(
    course, path, name_in_zip
):
    not_final = path.replace("101_901", "102_902").replace("One_7", "Two_8")
    course.download({path: RIGHT, not_final: work(written="Because.")}).grades("--no-sandbox")
    (final,) = (row for row in course.rows() if row["status"] == "graded")
    with zipfile.ZipFile(course.out / "feedback_01_double.zip") as archive:
        assert archive.namelist() == [name_in_zip]
        assert archive.read(name_in_zip).decode() == course.page(final)


@pytest.mark.parametrize(
    "content", [b"", b"a,b\n1,2\n", b"Grades\nStudent,ID,PCA\nOne,1,\n", b"PK\x03\x04\0\0"]
)
def test_what_is_no_roster_is_refused(content):
    with pytest.raises(ValueError, match="The roster"):
        Roster(content, "PCA")
