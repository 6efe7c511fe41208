"""`course grade` on a tiny assignment, handed in with every fault that we know of."""

import copy
import csv
import shutil
import socket
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.cli import main
from course_tools.grading import autograde, grade, sandbox
from course_tools.grading.submissions import find_submissions
from course_tools.publishing import assignments

DOUBLE, HALF = "def double(x):\n    return 2 * x", "def half(x):\n    return x / 2"
SECRET = 987654


def marked(new_cell, source, name, points=None, solution=True):
    settings = {"grade_id": name, "grade": bool(points), "solution": solution, "locked": not solution}
    settings |= {"schema_version": 3} | ({"points": points} if points else {})
    return new_cell(source, id=name.replace("_", "-"), metadata={"nbgrader": settings})


def question(name, code, function, points):
    head, body = code.split("\n")
    test = f'''@graded
def {name}_values():
    """It works."""
    assert {head[4:-4]}(2) == {function(2)}
    ### BEGIN HIDDEN TESTS
    assert {head[4:-4]}({SECRET}) == {function(SECRET)}
    ### END HIDDEN TESTS'''
    answer = f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    return marked(new_code_cell, answer, name), marked(new_code_cell, test, f"{name}_values", points, False)


SOLUTION = new_notebook(
    cells=[
        new_markdown_cell("# Doubling"),
        new_code_cell("import course_utils", metadata={"tags": ["setup"]}),
        *question("q1", DOUBLE, lambda x: 2 * x, 4),
        *question("q2", HALF, lambda x: x / 2, 2),
        new_markdown_cell("Why?"),
        marked(new_markdown_cell, "The model answer.", "w1", 3),
        new_code_cell("from operator import mul\n1 / 0"),
    ],
    metadata={"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
)
Q1, Q1_TEST, Q2, W1 = 2, 3, 4, 7


def work(q1=DOUBLE, written=None, change=lambda cells: None):
    notebook = copy.deepcopy(assignments.Assignment("01_double", SOLUTION).exercise)
    notebook.cells[Q1].source, notebook.cells[Q2].source = q1, HALF
    notebook.cells[W1].source = written or notebook.cells[W1].source
    change(notebook.cells)
    return nbformat.v4.writes(notebook)


def strip(cells):
    for cell in cells:
        cell.metadata = {}
        del cell["id"]


class Course:
    def __init__(self, folder, patch):
        self.solutions, self.inbox, self.out = (folder / name for name in ("solutions", "in box", "grades"))
        self.solutions.mkdir()
        nbformat.write(SOLUTION, self.solutions / "01_double.ipynb")
        nbformat.write(new_notebook(cells=[new_markdown_cell("# Other")]), self.solutions / "02_other.ipynb")
        for module in assignments, grade:
            patch.setattr(module, "SOLUTIONS", self.solutions)

    def hand_in(self, student, text, name="01_double.ipynb"):
        (self.inbox / student).mkdir(parents=True, exist_ok=True)
        (self.inbox / student / name).write_text(text, "utf-8")

    def run(self, *options):
        return main(["grade", str(self.inbox), "--out", str(self.out), "--timeout", "3", *options])

    def rows(self, name="grades.csv"):
        with open(self.out / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def grades(self, *options):
        assert self.run(*options) == 0
        return {row["student"]: row for row in self.rows()}

    def mark(self, points, comment=""):
        """As a spreadsheet in much of Europe saves it."""
        rows = [row | {"points": points, "comment": comment} for row in self.rows("marks.csv")]
        with open(self.out / "marks.csv", "w", encoding="cp1252", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
            writer.writeheader()
            writer.writerows(rows)


@pytest.fixture
def course(tmp_path, monkeypatch):
    return Course(tmp_path, monkeypatch)


RIGHT_ANYWAY = {
    "clean": {},
    "duplicated answer": {"change": lambda cells: cells.insert(Q1, copy.deepcopy(cells[Q1]))},
    "stub left below": {
        "change": lambda cells: cells.append(assignments.Assignment("", SOLUTION).exercise.cells[Q1])
    },
    "deleted test": {"change": lambda cells: cells.pop(Q1_TEST)},
    "lost metadata": {"change": strip},
    "own helper cell": {
        "q1": "def double(x):\n    return TWO * x",
        "change": lambda cells: cells.insert(Q1, new_code_cell("%%time\nTWO = 2")),
    },
    "uses a demonstration's import": {"q1": "def double(x):\n    return mul(2, x)"},
    "failing line first": {"q1": f"%matplotlib inline\n1 / 0\ninput()\n{DOUBLE}"},
    "loop after answer": {"q1": f"{DOUBLE}\nwhile True: pass"},
    "exit after answer": {"q1": f"{DOUBLE}\nimport os\nos._exit(0)"},
    "=1+1": {},
}
ONLY_Q1_LOST = {
    "wrong": {"q1": "def double(x):\n    return 4"},
    "endless loop": {"q1": "def double(x):\n    while True: pass"},
    "endless printing": {"q1": "def double(x):\n    while True: print('x' * 9999)"},
    "runaway memory": {
        "q1": "def double(x):\n    return len([bytearray(10**8) for _ in range(30)]) and 2 * x"
    },
    "syntax error": {"q1": "def double(x)\n    return 2 * x"},
    "exits": {"q1": "def double(x):\n    raise SystemExit(0)"},
    "edited test": {
        "q1": "def double(x):\n    return 0",
        "change": lambda c: c[Q1_TEST].update(source="pass"),
    },
    "disarmed decorator": {"q1": "def double(x):\n    return 0\ngraded = lambda test: None"},
    "tells the input": {
        "q1": "def double(x):\n    if x == 2: return 4\n    raise type(f'E{x}', (OSError,), {})(x)"
    },
}
UNGRADABLE = {
    "truncated": ("01_double.ipynb", work()[:300], "cut short"),
    "wrong assignment": ("02_other.ipynb", work(), "wrong assignment"),
    "a lecture": ("01_double.ipynb", nbformat.writes(new_notebook()), "none of the course's"),
    "a pdf": ("work.pdf", "%PDF", "no .ipynb"),
    "needs a module": (
        "01_double.ipynb",
        work("import absent\ndef double(x): return absent.f(x)"),
        "not installed",
    ),
}


@pytest.fixture(scope="module")
def faulty_class(tmp_path_factory, bubblewrap):
    with pytest.MonkeyPatch.context() as patch:
        course = Course(tmp_path_factory.mktemp("class"), patch)
        for student, options in (RIGHT_ANYWAY | ONLY_Q1_LOST).items():
            course.hand_in(student, work(**options))
        for student, (name, text, _) in UNGRADABLE.items():
            course.hand_in(student, text, name)
        course.hand_in("renamed", work(), "my homework (2).ipynb")
        course.hand_in("writer", work(written="<script>alert(1)</script>", change=strip))
        before = {path: path.read_bytes() for path in course.inbox.rglob("*.*")}
        grades = course.grades("--memory", "1000")
        assert before == {path: path.read_bytes() for path in course.inbox.rglob("*.*")}
        return course, grades


@pytest.mark.parametrize("student", [*RIGHT_ANYWAY, "renamed"])
def test_a_right_answer_earns_its_points_whatever_surrounds_it(faulty_class, student):
    row = faulty_class[1]["'=1+1" if student == "=1+1" else student]
    assert [row[name] for name in ("score", "max_score", "status", "w1")] == ["6", "9", "graded", "0"]


@pytest.mark.parametrize("student", ONLY_Q1_LOST)
def test_a_bad_cell_costs_only_its_own_question(faulty_class, student):
    row = faulty_class[1][student]
    assert (row["q1"], row["q2"], row["score"]) == ("0", "2", "2")


@pytest.mark.parametrize("student", UNGRADABLE)
def test_what_cannot_be_graded_gets_a_reason_and_no_score(faulty_class, student):
    row = faulty_class[1][student]
    assert row["score"] == "" and row["status"].startswith("could not be graded")
    assert UNGRADABLE[student][2] in row["status"]


def test_feedback_reveals_nothing_and_runs_nothing(faulty_class):
    course, grades = faulty_class
    pages = {student: (course.out / row["feedback"]).read_text("utf-8") for student, row in grades.items()}
    assert not any(
        word in page for page in pages.values() for word in (str(SECRET), "model answer", "<script")
    )
    assert "&lt;script&gt;" in pages["writer"] and grades["writer"]["status"] == "to mark: w1"
    assert "ran out of time" in pages["endless loop"] and "syntax error" in pages["syntax error"]


def test_the_sandbox_hides_files_and_the_network(course, bubblewrap):
    course.hand_in("other", work())
    hidden = [course.solutions, course.inbox, course.out, Path(__file__), assignments.COURSE / "solutions"]
    hidden += [path for path in Path.home().iterdir() if path.is_file()]
    with socket.create_server(("127.0.0.1", 0)) as server:
        looks = f"""
import os, socket, course_utils
def double(x):
    assert not any(map(os.path.exists, {[str(path) for path in hidden]}))
    assert socket.socket().connect_ex({server.getsockname()}) != 0
    assert not os.access(course_utils.__file__, os.W_OK) and not os.access("/cache", os.W_OK)
    return 2 * x"""
        course.hand_in("curious", work(looks))
        assert course.grades()["curious"]["q1"] == "4"
        shutil.rmtree(course.out)
        assert course.grades("--no-sandbox")["curious"]["q1"] == "0"  # so the looks can see


def test_without_a_sandbox_grading_stops(course, monkeypatch, capsys):
    course.hand_in("a", work())
    monkeypatch.setattr(sandbox.shutil, "which", lambda _: None)
    assert course.run() == 1 and not course.out.exists()
    assert "--no-sandbox" in capsys.readouterr().err


def test_a_broken_installation_grades_nobody(course, capsys):
    broken = copy.deepcopy(SOLUTION)
    broken.cells[1].source = "import course_utils_that_is_not_installed"
    nbformat.write(broken, course.solutions / "01_double.ipynb")
    course.hand_in("a", work())
    assert course.run("--no-sandbox") == 1 and not (course.out / "grades.csv").exists()
    assert "Nothing was graded" in capsys.readouterr().err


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
    assert "très bien" in (course.out / grades["Zoë"]["feedback"]).read_text("utf-8")

    course.hand_in("Zoë", work(written="a better reason"))
    assert course.grades("--no-sandbox", "--timeout", "4")["Zoë"]["status"] == "to mark: w1"
    assert len(course.rows()) == 3 and [row["points"] for row in course.rows("marks.csv")].count("2,5") == 2


def test_naming_the_assignment_passes_over_extra_files_and_keeps_earlier_grades(course):
    course.hand_in("whole folder", work())
    course.hand_in("whole folder", nbformat.writes(new_notebook()), "Untitled.ipynb")
    assert course.grades("--no-sandbox", "--assignment", "01_double") and len(course.rows()) == 1
    course.grades("--no-sandbox", "--assignment", "02_other")
    assert [(row["assignment"], row["score"]) for row in course.rows()][:2] == [
        ("01_double", "6"),
        ("02_other", ""),
    ]


def test_finished_work_survives_an_interruption(course, monkeypatch):
    for student in "abc":
        course.hand_in(student, work())
    calls, run_tests = [], autograde.run_tests

    def interrupted_once(*args, **options):
        calls.append(options)
        if len(calls) == 4:  # the solution, a, b, and then c
            raise KeyboardInterrupt
        return run_tests(*args, **options)

    monkeypatch.setattr(autograde, "run_tests", interrupted_once)
    monkeypatch.setattr(grade, "MOST_JOBS", 1)
    assert course.run("--no-sandbox") == 1
    assert [row["score"] for row in course.grades("--no-sandbox").values()] == ["6"] * 3
    assert len(calls) == 6  # only the solution and c ran again


@pytest.mark.parametrize("wrapper", ["", "week 1/"])
@pytest.mark.parametrize(
    "names, owners",
    [
        (
            ["a/x.ipynb", "a/.ipynb_checkpoints/x.ipynb", "b/exercises/x.ipynb", "b/lectures/x.ipynb"],
            ["a", "b"],
        ),
        (["student_11_9001_x.ipynb", "student_LATE_12_9002_01_double-1.ipynb"], ["student 11", "student 12"]),
        (["A B_7_assignsubmission_file_/x.ipynb", "C_8_assignsubmission_file_x.ipynb"], ["A B 7", "C 8"]),
        (["a_01_double.ipynb", "b.ipynb", "__MACOSX/._b.ipynb"], ["a", "b"]),
    ],
)
def test_exports_are_understood(tmp_path, wrapper, names, owners):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for name in names:
            archive.writestr(wrapper + name, "{}")
        archive.extractall(tmp_path / "export")
    for source in tmp_path / "export.zip", tmp_path / "export" / wrapper:
        found = find_submissions(source, ["01_double"])
        assert [f"{entry.student} {entry.student_id}".strip() for entry in found] == owners
        assert all(entry.read() == b"{}" for entry in found)


def test_a_link_to_the_solution_is_not_followed(course):
    (course.inbox / "a").mkdir(parents=True)
    (course.inbox / "a/01_double.ipynb").symlink_to(course.solutions / "01_double.ipynb")
    assert course.grades("--no-sandbox")["a"]["score"] == ""


def test_a_mistyped_marker_stops_the_build():
    leaky = copy.deepcopy(SOLUTION)
    leaky.cells[Q1_TEST].source = leaky.cells[Q1_TEST].source.replace("HIDDEN TESTS", "HIDDEN TEST")
    with pytest.raises(ValueError, match="would leak"):
        _ = assignments.Assignment("01_double", leaky).exercise
