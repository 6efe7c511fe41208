"""The class report and the totals. The records are made up, so no notebook is run."""

import copy
import re
import shutil
from html import unescape

import numpy as np
import pytest
from samples import RELEASE, RELEASE_0_2_0
from tiny_course import read_rows

from course_tools.assignments import Assignment, grade_id, load_assignments, points, question_of
from course_tools.cli import main
from course_tools.grading.gradebook.book import Gradebook
from course_tools.grading.gradebook.folder import GradingFolder
from course_tools.grading.gradebook.marks import Mark, mark_id_of
from course_tools.grading.gradebook.records import Check, Question, Record, Result, fingerprint
from course_tools.grading.reporting.update import update_reports
from course_tools.grading.sites.roster import Roster

FIRST, SECOND = "01_covariance", "02_pca"


class Term:
    """A grading folder, to which made-up results can be added."""

    def __init__(self, path, assignments):
        self.folder, self.n_files = GradingFolder(path), 0
        self.course = {name: [assignments[name]] for name in (FIRST, SECOND)}

    def hand_in(self, student, name, *, failed=(), blank=(), marks=1.0, version=0, **fields):
        """`marks` is the fraction of the points that each written answer gets, or None to leave them unmarked."""
        self.n_files += 1
        assignment, questions = self.course[name][version], []
        for question in dict.fromkeys(
            question_of(grade_id(cell)) for cell in assignment.tests + assignment.written
        ):
            cells = [
                one for one in assignment.tests + assignment.written if question_of(grade_id(one)) == question
            ]
            checks = [
                self.check(cell, failed, question in blank) for cell in cells if cell in assignment.tests
            ]
            key, maximum = fingerprint(self.n_files, question), sum(map(points, cells))
            questions.append(
                Question(
                    name=question, max_points=maximum, mark_key=key, is_blank=question in blank, checks=checks
                )
            )
        result = Result(
            settings="", handed_out=assignment.version, graded_as=assignment.version, questions=questions
        )
        record = {"file": f"{self.n_files}.ipynb", "digest": str(self.n_files), "named_by": "folder"}
        record |= {"first_run": self.n_files, "modified": self.n_files, "result": result} | fields
        self.folder.save_record(
            Record(student=student, assignment=name, max_score=assignment.max_score, **record)
        )
        given = self.folder.load_state("marks")
        for one in questions:
            if one.needs_marking and marks is not None:
                given[mark_id_of(one)] = [vars(Mark(points=marks * one.max_points))]
        self.folder.save_state("marks", given)

    @staticmethod
    def check(cell, failed, is_blank):
        outcome = (
            "NotImplementedError" if is_blank else "AssertionError" if grade_id(cell) in failed else "passed"
        )
        return Check(name=grade_id(cell), title=f"<b>{grade_id(cell)}", points=points(cell), outcome=outcome)

    def roster(self, name, text, groups=None):
        self.folder.save_roster(name, Roster(text.encode(), None, groups and groups.encode()))

    def totals(self, *columns):
        update_reports(Gradebook(self.folder), self.course)
        return [tuple(row[name] for name in columns) for row in read_rows(self.folder.path / "totals.csv")]

    def report(self):
        """The rows of the report's tables, as lists of plain text."""
        self.totals()
        html = (self.folder.path / "report.html").read_text("utf-8")
        assert "<b>" not in html
        html = re.sub(r"<text.*?</text>", "", html)
        rows = [re.findall(r"<td>(.*?)</td>", row) for row in re.findall(r"<tr>(.*?)</tr>", html, re.DOTALL)]
        return [[unescape(re.sub(r"<.*?>", "", cell)) for cell in row] for row in rows if row]

    def rows_on(self, start):
        return [row for row in self.report() if row[0].startswith(start)]


@pytest.fixture(scope="module")
def assignments():
    return load_assignments()


@pytest.fixture
def term(tmp_path, assignments):
    return Term(tmp_path, assignments)


def test_the_report_and_the_totals_agree_with_the_mistakes_of_a_class(term):
    tests = term.course[SECOND][0].tests
    names, worth = np.array([*map(grade_id, tests)]), np.array([*map(points, tests)])
    fails = np.random.default_rng(0).random((40, len(tests))) < np.linspace(0.05, 0.7, len(tests))
    for number, row in enumerate(fails):
        if number < 5:
            term.hand_in(f"s{number:02}", SECOND, failed=names)  # a later file replaces this one
        term.hand_in(f"s{number:02}", SECOND, failed=names[row], marks=0.5)
    written = sum(map(points, term.course[SECOND][0].written)) / 2
    assert [float(total) for (total,) in term.totals("total")] == pytest.approx(~fails @ worth + written)

    in_q2 = np.char.startswith(names, "q2_")
    assert term.rows_on("Q2")[0][2] == f"{(~fails @ (worth * in_q2)).mean() / worth[in_q2].sum():.0%}"
    listed = term.rows_on("<b>")
    assert [row[1] for row in listed] == [f"{count} of 40" for count in np.sort(fails.sum(axis=0))[::-1][:8]]
    assert listed[0][0].startswith(f"<b>{names[fails.sum(axis=0).argmax()]}")
    advice = term.rows_on(SECOND)[0][2]
    assert "Q2" in advice and "W1" in advice and "Q1" not in advice


def test_work_that_is_not_final_is_never_a_number(term):
    for student in "=done", "unmarked", "doubtful", "broken", "absent":
        term.hand_in(student, FIRST)
    term.hand_in("=done", SECOND)
    term.hand_in("unmarked", SECOND, marks=None)
    term.hand_in("doubtful", SECOND, blank=["q1", "q2", "w1", "w2"])
    term.hand_in("broken", SECOND, problem="it is not a notebook", result=None)
    assert term.totals("student", SECOND, "total", "max_total", "points_so_far") == [
        ("'=done", "50", "100", "100", "100"),
        ("absent", "missing", "", "", "50"),
        ("broken", "could not be graded", "", "", "50"),
        ("doubtful", "to check", "", "", "50"),
        ("unmarked", "to mark", "", "", "50"),
    ]
    assert term.rows_on("Q1")[1][2:] == ["100% so\xa0far", "full points: 2, not final yet: 1"]


def test_blank_answers_do_not_make_an_unmarked_question_look_hard(term):
    term.hand_in("a", SECOND, blank=["q1", "w1"], marks=None)
    for student in "bcd":
        term.hand_in(student, SECOND, marks=None)
    assert term.rows_on("W1")[0][2:] == ["–", "left blank: 1, not final yet: 3"]
    assert term.rows_on("Q1")[0][2] == "75%" and not term.rows_on("<b>")


def test_an_old_question_is_not_counted_with_the_new_one_of_its_number(term):
    earlier = copy.deepcopy(term.course[SECOND][0].solution)
    for cell in earlier.cells:
        cell.source = re.sub(r"(?m)^## (Q1|W1) .*", r"## \1 Something else", cell.source)
    term.course[SECOND].append(Assignment(SECOND, earlier))
    term.hand_in("new", SECOND)
    term.hand_in("old", SECOND, version=1, blank=["q1", "w1"])
    for name in "Q1", "W1":
        new, old = term.rows_on(name)
        assert (new[2], old[2]) == ("100%", "0%")
        assert "earlier" not in new[0] and "Something else (an earlier version" in old[0]
    assert [row[3] for row in term.rows_on("Q2")] == ["full points: 2"]


def test_each_member_of_a_group_gets_its_score_and_the_report_counts_it_once(term):
    roster = "Student,ID,PCA (7)\nAl One,101,\nBo Two,102,\nCy Three,103,\nAl One,104,\n"
    term.roster(SECOND, roster, groups="canvas_user_id,group_name\n101,team\n102,team\n")
    term.hand_in("team", SECOND, student_id="101", named_by="Canvas")
    term.hand_in("oneal", FIRST, student_id="104", named_by="Canvas")
    term.hand_in("twobo", FIRST, student_id="102", named_by="Canvas")
    assert term.totals("student_id", FIRST, SECOND, "total") == [
        ("101", "missing", "50", ""),
        ("104", "50", "missing", ""),
        ("102", "50", "50", "100"),
        ("103", "missing", "missing", ""),
    ]
    assert term.rows_on("Q1")[1][3] == "full points: 1"
    term.hand_in("twobo", SECOND, student_id="102", named_by="Canvas")
    assert term.totals(SECOND, "total")[2] == ("to check", "")


def test_moodles_numbers_do_not_join_students_but_mail_addresses_do(term):
    people = {FIRST: ["Al One", "Al One", "Bo Two"], SECOND: ["Bo Two", "Al One", "Al One"]}
    for name, students in people.items():
        for number, student in enumerate(students, start=1):
            term.hand_in(student, name, student_id=str(number), named_by="Moodle", marks=number % 2)
    apart = term.totals("student", "status", "notes")
    assert [student for student, status, _ in apart if status == "final"] == ["Bo Two"]
    assert sum("same name" in notes for _, _, notes in apart) == 4

    for name, logins in {FIRST: ["al1", "al2", "bo"], SECOND: ["bo", "al2", "al1"]}.items():
        rows = [f"Participant {n + 1},{people[name][n]},{logins[n]}@example.org,,50\n" for n in range(3)]
        term.roster(name, "Identifier,Full name,Email address,Grade,Maximum Grade\n" + "".join(rows))
    assert term.totals("student", "total") == [("Al One", "100"), ("Al One", "72"), ("Bo Two", "100")]


@pytest.mark.parametrize("release", [RELEASE, RELEASE_0_2_0], ids=["0.1.0", "0.2.0"])
def test_a_folder_of_an_earlier_release_gets_the_report_and_the_totals(tmp_path, release):
    shutil.unpack_archive(release / "graded.zip", tmp_path)
    out = tmp_path / "grades"
    assert main(["status", str(out)]) == 0
    final = [row for row in read_rows(out / "grades.csv") if row["status"] == "graded"]
    so_far = [float(row["points_so_far"] or 0) for row in read_rows(out / "totals.csv")]
    assert sum(so_far) == pytest.approx(sum(float(row["score"]) for row in final))
    report = (out / "report.html").read_text("utf-8")
    assert "How the class did on each question" in report and "an earlier version" in report
