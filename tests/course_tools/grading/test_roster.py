"""From the course site's export back to its gradebook."""

import pytest
from tiny_course import (
    WRONG,
    work,
)

from course_tools.grading.roster import Roster

CANVAS = """\ufeffStudent,ID,SIS Login ID,Section,Essay (76),Doubling (77),Current Score\r
,,,,Manual Posting,,\r
    Points Possible,,,,20.00,9.00,(read only)\r
"Önce, Student",101,00123,=A,"17.50",{},87.5\r
"Second, Student",102,s2,"B
C",,{},\r
"Third, Student",103,s3,B,,{},\r
"Unmarked, Student",104,s4,B,,,\r
"Excused, Student",105,s5,B,,EX,\r
"Absent, Student",106,s6,B,,,"""
MOODLE = """Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Last modified (grade)"
"Participant 7","Student One",Submitted,Red,{},9.00,-
"Participant 8","Student Two",Submitted,Blue,{},9.00,-
"Participant 9","Student Three",Submitted,Blue,{},9.00,-
"""


def with_roster(course, text, *options, encoding="utf-8"):
    (path := course.out.with_name("export.csv")).write_bytes(text.encode(encoding))
    return course.run("--no-sandbox", "--roster", str(path), *options)


def test_canvas_gets_its_own_sheet_back_with_only_the_final_scores(course, capsys):
    course.download(
        {
            "oncestudent_101_901_x.ipynb": work(),
            "secondstudent_102_902_x.ipynb": work(WRONG),
            "unmarkedstudent_104_904_x.ipynb": work(written="Because."),
            "excusedstudent_105_905_x.ipynb": work(),
            "thirdstudent_999_909_x.ipynb": work(),
        }
    )
    export = CANVAS.format("", "1.00", "")
    assert (
        with_roster(course, export) == 1
        and "--column. It has 'Essay (76)', 'Doubling (77)'" in capsys.readouterr().err
    )
    assert with_roster(course, export, "--column", "Essay") == 1 and "out of 20.00" in capsys.readouterr().err
    assert with_roster(course, export, "--column", "Doubling") == 0
    assert (course.out / "upload.csv").read_bytes() == CANVAS.format(6, 2, "").encode()
    said = capsys.readouterr().out
    assert "no file for 01_double: Third, Student; Absent, Student." in said and "'EX'" in said
    assert "nobody on the roster: thirdstudent_999" in said and "Second, Student (1.00)" in said
    assert [row["score"] for row in course.rows() if row["status"] == "missing"] == ["", ""]

    by_mail = {"student second/x.ipynb": work(), "S3/x.ipynb": work(WRONG)}
    grades = course.download(by_mail, -1).grades("--no-sandbox")  # the roster is remembered
    assert (course.out / "upload.csv").read_bytes() == CANVAS.format(6, 6, 2).encode()
    assert grades["secondstudent"]["file"] == "student second/x.ipynb" and "student second" not in grades


@pytest.mark.parametrize(
    "folders, scores",
    [
        (["Student One_7", "Student Three_9"], (6, "", 6)),
        (["Blue_7"], ("", 6, 6)),  # a group's number is no participant's
        (["Student One_8"], ("", "", "")),  # the worksheet of another assignment
    ],
)
def test_moodle_matches_number_and_name(course, folders, scores):
    course.download({f"{folder}_assignsubmission_file/x.ipynb": work() for folder in folders})
    assert with_roster(course, MOODLE.format("", "", "")) == 0
    assert (course.out / "upload.csv").read_bytes() == MOODLE.format(*scores).encode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_moodle_in_german_as_a_spreadsheet_saved_it(course, capsys, encoding):
    sheet = "ID;Vollständiger Name;Status;Bewertung;Bestwertung\r\nTeilnehmer/in7;Schüler Eins;ok;{};9,00\r\n"
    course.download({"Schüler Eins_7_assignsubmission_file_/x.ipynb": work(written="Weil.")})
    assert (
        with_roster(course, sheet.format(""), encoding=encoding) == 1
        and "--column" in capsys.readouterr().err
    )
    assert with_roster(course, sheet.format(""), "--column", "Bewertung", encoding=encoding) == 0
    course.mark("1,5")
    course.grades("--no-sandbox")
    assert (course.out / "upload.csv").read_bytes() == sheet.format('"7,5"').encode(encoding)


def test_a_roster_settles_the_layout_but_not_between_namesakes(course, capsys):
    course.download(
        {f"week2/01_double_{name}.ipynb": work(written=name) for name in ("Student_One", "Student_Two")}
    )
    assert with_roster(course, "Name\nStudent One\nStudent Two\nstudent two\n") == 0
    assert [row["notes"] for row in course.rows()][:2] == ["", "matches nobody on the roster"]
    assert "no upload.csv" in capsys.readouterr().out


@pytest.mark.parametrize(
    "sheet, name",
    [
        (
            "OrgDefinedID,Username,PCA Points Grade <Numeric MaxPoints:9>,End-of-Line Indicator\n#001,#s1,{},#\n",
            "s1",
        ),
        (
            '"Last Name"\t"First Name"\t"Username"\t"PCA [Total Pts: 9 Score] |123"\n"One"\t"Student"\t"s1"\t"{}"\n',
            "Student One",
        ),
    ],
)
def test_brightspace_and_blackboard(sheet, name):
    roster = Roster(sheet.format("").encode())
    (person,) = roster.find(name, "", "folder")
    assert roster.out_of == "9" and roster.filled({person: 6.5}) == sheet.format(6.5).encode()


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"PK\x03\x04\0\0"])
def test_what_is_no_roster_is_refused(content):
    with pytest.raises(ValueError, match="The roster"):
        Roster(content)
