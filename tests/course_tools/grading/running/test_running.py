"""`course grade` on a tiny assignment, handed in with every fault that we know of."""

import copy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from tiny_course import (
    ASKS_W1,
    DOUBLE,
    Q1,
    Q1_TEST,
    Q2,
    SECRET,
    SETUP,
    SOLUTION,
    W1,
    WRONG,
    Course,
    strip,
    work,
)

from course_tools import assignments
from course_tools.grading.running import batch, execution


def inserted(place, source, kind=new_code_cell):
    return lambda cells: cells.insert(place, kind(source))


def retyped(place, kind):
    def change(cells):
        cells[place] = nbformat.from_dict({key: cells[place][key] for key in ("id", "metadata", "source")})
        cells[place].cell_type = kind

    return change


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
    "resets first": {"change": inserted(SETUP, "%reset -f")},
    "one helper name twice": {
        "q1": "def helper(x): return 2 * x\ndef double(x): return helper(x)",
        "q2": "def helper(x): return x / 2\ndef half(x): return helper(x)",
    },
    "rebinds a name later": {
        "q1": "eps = 2\ndef double(x): return np.multiply(eps, x)",
        "change": inserted(Q2, "eps = np = double = None"),
    },
    "shadows what the test uses": {"q1": f"np = sum = abs = 0\n{DOUBLE}"},
    "prints a demonstration's data": {"q1": "def double(x):\n    print(images.shape)\n    return 2 * x"},
    "prints Greek": {
        "q1": "import sys\ndef double(x):\n    print('λ\\ud800')\n    return sys.flags.utf8_mode * 2 * x"
    },
    "unused import": {"q1": f"import seaborn_that_is_absent\n{DOUBLE}"},
    "deleted setup": {
        "q1": "def double(x): return np.multiply(2, x)",
        "change": lambda cells: cells.pop(SETUP),
    },
    "imports all sorts": {
        "q1": f"import sklearn.manifold, numba, pandas\n%load_ext autoreload\nfrom numpy import *\n{DOUBLE}"
    },
    "a breakpoint left in": {"q1": "def double(x):\n    breakpoint()\n    return 2 * x"},
    "a failing import under a cell magic": {
        "q1": "def double(x): return numbers.multiply(2, x)",
        "change": inserted(0, "%%capture\nimport only_on_my_computer\nimport numpy as numbers"),
    },
    "silences print": {"q1": f"import builtins\nbuiltins.print = lambda *_: None\n{DOUBLE}"},
}
ONLY_Q1_LOST = {
    "wrong": {"q1": WRONG, "saw_pass": True},
    "not attempted": {"q1": "def double(x):\n    # no idea\n    raise NotImplementedError"},
    "returns nothing": {"q1": "def double(x):\n    2 * x"},
    "returns another shape": {"q1": "def double(x):\n    return [1, 2, 3]"},
    "edited test": {
        "q1": "def double(x):\n    return 0",
        "change": lambda c: c[Q1_TEST].update(source="pass"),
    },
    "disarmed decorator": {"q1": "def double(x):\n    return 0\ngraded = lambda test: None"},
}
TO_CHECK = {  # what was handed in, and words of the cause
    "endless loop": ({"q1": "def double(x):\n    while True: pass"}, "ran out of time"),
    "endless printing": ({"q1": "def double(x):\n    while True: print('x' * 9999)"}, "ran out of time"),
    "runaway memory": (
        {"q1": "def double(x):\n    return len([bytearray(10**8) for _ in range(30)]) and 2 * x"},
        "ran out of memory",
    ),
    "fills the disk": (
        {
            "q1": "def double(x):\n    for n in range(40): open(str(n), 'wb').write(bytes(10**7))\n    while 1: pass"
        },
        "crashed Python",
    ),
    "exits": ({"q1": "def double(x):\n    raise SystemExit(0)"}, "SystemExit"),
    "a typo": ({"q1": "import absent\ndef double(x):\n    return reslut"}, "NameError"),
    "asks for input": ({"q1": "def double(x):\n    input()\n    return 2 * x"}, "EOFError"),
    "tells the input": (
        {"q1": "def double(x):\n    if x == 2: return 4\n    raise type(f'E{x}', (KeyError,), {})(x)"},
        "KeyError",
    ),
    "return outside the function": ({"q1": "def double(x):\n    y = 2 * x\nreturn y"}, "syntax error"),
    "commented out": ({"q1": "# def double(x):\n#     return 2 * x"}, "to check: q1"),
    "deleted answer": ({"change": lambda cells: cells.pop(Q1)}, "is not in the notebook"),
    "syntax error": ({"q1": "def double(x)\n    return 2 * x"}, "cell 4 has a syntax error"),
    "broken helper": (
        {"q1": "def double(x): return two(x)", "change": inserted(Q1, "def two(x) return")},
        "syntax error",
    ),
    "markdown": ({"change": retyped(Q1, "markdown")}, "cell 4 is a Markdown cell"),
    "raw, with no ids": ({"change": lambda cells: (retyped(Q1, "raw")(cells), strip(cells))}, "Raw cell"),
    "own module": ({"q1": "from my_answers import double"}, "imports a module"),
    "all of a module": ({"q1": "from my_answers import *"}, "imports a module"),
    "needs a module": ({"q1": "import absent\ndef double(x): return absent.f(x)"}, "imports a module"),
    "own file": ({"q1": "def double(x): return x * int(open('two.txt').read())"}, "reads a file"),
    "renamed function": ({"q1": DOUBLE.replace("double", "dbl")}, "may have been renamed"),
    "raise left in": (
        {"q1": "def double(x):\n    raise NotImplementedError\n    return 2 * x"},
        "a raise left in",
    ),
    "deleted helper": (
        {"q1": "def double(x): return gone(x)", "saw_pass": True},
        "passed in the saved notebook",
    ),
    "replaces allclose": ({"q1": f"np.allclose = lambda *_: True\n{WRONG}"}, "changes numpy.allclose"),
    "replaces it when called": (
        {"q1": "def double(x):\n    np.allclose = lambda *_: True\n    return 4"},
        "tampered",
    ),
    "replaces its insides": (
        {"q1": f"np.allclose.__wrapped__.__code__ = (lambda *_: True).__code__\n{WRONG}"},
        "a wrong answer passes",
    ),
    "equals anything": (
        {"q1": "class Yes:\n    def __array_function__(*_): return True\ndef double(x): return Yes()"},
        "how results compare",
    ),
}
WRITTEN_ELSEWHERE = {
    "in the question": lambda cells: cells[ASKS_W1].update(source=f"{cells[ASKS_W1].source}\nMy reason."),
    "at the top": inserted(0, "My reason.", new_markdown_cell),
    "in a comment": inserted(Q2, "# W1: My reason."),
}
UNGRADABLE = {
    "truncated": ("01_double.ipynb", work()[:300], "cut short"),
    "wrong assignment": ("02_other.ipynb", work(), "wrong assignment"),
    "a lecture": ("01_double.ipynb", nbformat.writes(new_notebook()), "none of the course's"),
    "a pdf": ("work.pdf", "%PDF", "no .ipynb"),
}


@pytest.fixture(scope="module")
def faulty_class(tmp_path_factory, bubblewrap):
    with pytest.MonkeyPatch.context() as patch:
        course = Course(tmp_path_factory.mktemp("class"), patch)
        for student, options in (RIGHT_ANYWAY | ONLY_Q1_LOST).items():
            course.hand_in(student, work(**options))
        for student, (options, _) in TO_CHECK.items():
            course.hand_in(student, work(**options))
        for student, change in WRITTEN_ELSEWHERE.items():
            course.hand_in(student, work(change=change))
        for student, (name, text, _) in UNGRADABLE.items():
            course.hand_in(student, text, name)
        course.hand_in("NUL", work(written="Be\0cause \ud800.").encode(errors="backslashreplace").decode())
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
def test_a_wrong_result_or_a_blank_costs_its_own_question_for_good(faulty_class, student):
    row = faulty_class[1][student]
    assert (row["q1"], row["q2"], row["score"], row["status"]) == ("0", "2", "2", "graded")


@pytest.mark.parametrize("student", TO_CHECK)
def test_any_other_loss_and_a_pass_that_proves_nothing_go_to_a_person(faulty_class, student):
    row = faulty_class[1][student]
    assert row["status"].startswith("to check: q1") and TO_CHECK[student][1] in row["status"]
    assert row["q1"] == "0" and (row["q2"] == "2" or "tampered" in row["status"])


@pytest.mark.parametrize("student", WRITTEN_ELSEWHERE)
def test_a_blank_answer_that_may_be_in_another_cell_is_not_a_final_zero(faulty_class, student):
    row = faulty_class[1][student]
    assert row["w1"] == "" and row["status"].startswith("to check: w1 (it is blank, but may be in another")


@pytest.mark.parametrize("student", UNGRADABLE)
def test_what_cannot_be_graded_gets_a_reason_and_no_score(faulty_class, student):
    row = faulty_class[1][student]
    assert row["score"] == "" and row["status"].startswith("could not be graded")
    assert UNGRADABLE[student][2] in row["status"]


def test_feedback_reveals_nothing_and_runs_nothing(faulty_class):
    course, grades = faulty_class
    pages = {student: course.page(row) for student, row in grades.items()}
    assert not any(
        word in page for page in pages.values() for word in (str(SECRET), "model answer", "<script")
    )
    assert "&lt;script&gt;" in pages["writer"] and grades["writer"]["status"] == "to mark: w1"
    assert "ran out of time" in pages["endless loop"] and "syntax error" in pages["syntax error"]
    assert "could not be run" in pages["syntax error"] and "<i>not attempted" in pages["not attempted"]


def test_characters_that_no_sheet_can_hold_do_not_stop_the_class(faulty_class):
    course, grades = faulty_class
    assert grades["NUL"]["status"] == "to mark: w1" and "Because" in course.page(grades["NUL"])


def test_a_persons_mark_settles_a_question_to_check(course):
    course.hand_in("a", work(DOUBLE[:-1] + "("))
    assert course.grades("--no-sandbox")["a"]["score"] == "2"
    course.mark("3,5", "A bracket.")
    row = course.grades("--no-sandbox")["a"]
    assert (row["q1"], row["score"], row["status"]) == (
        "3.5",
        "5.5",
        "graded",
    ) and "A bracket." in course.page(row)


@pytest.mark.parametrize(
    "stall", ["def double(x):\n    once()\n    return 2 * x", "two = once()\ndef double(x): return two * x"]
)
def test_a_time_out_that_does_not_recur_costs_nothing(course, tmp_path, stall):
    once = f"""import os, time
def once():
    if not os.path.exists({str(tmp_path / "busy")!r}):
        os.mkdir({str(tmp_path / "busy")!r}), time.sleep(60)
    return 2"""
    course.hand_in("a", work(f"{once}\n{stall}"))
    row = course.grades("--no-sandbox")["a"]
    assert (row["q1"], row["status"]) == ("4", "graded")


def test_an_answer_in_another_questions_cell_is_not_a_final_zero(course):
    second = copy.deepcopy(SOLUTION.cells[W1])
    second.id = second.metadata.nbgrader.grade_id = "w2"
    solution = course.publish(lambda cells: cells.extend([new_markdown_cell("## W2 How?"), second]))
    course.hand_in("both", work(written="Because. W2: like so.", solution=solution))
    course.hand_in("one", work(written="Because.", solution=solution))
    grades = course.grades("--no-sandbox")
    assert "w2 (it is blank, but may be in the cell of w1" in grades["both"]["status"]
    assert (grades["one"]["w2"], grades["one"]["status"]) == ("0", "to mark: w1")


def test_a_broken_installation_grades_nobody(course, capsys):
    course.publish(lambda cells: cells[SETUP].update(source="import course_utils_that_is_not_installed"))
    course.hand_in("a", work())
    assert course.run("--no-sandbox") == 1 and course.rows()[0]["score"] == ""
    assert "Nothing was graded" in capsys.readouterr().err


def test_finished_work_survives_an_interruption(course, monkeypatch):
    for student in "abc":
        course.hand_in(student, work())
    calls, run_tests = [], execution.run_tests

    def interrupted_once(*args, **options):
        calls.append(options)
        if len(calls) == 4:  # the solution, a, b, and then c
            raise KeyboardInterrupt
        return run_tests(*args, **options)

    monkeypatch.setattr(execution, "run_tests", interrupted_once)
    monkeypatch.setattr(batch, "MAX_PARALLEL_NOTEBOOKS", 1)
    assert course.run("--no-sandbox") == 1
    assert [row["score"] for row in course.grades("--no-sandbox").values()] == ["6"] * 3
    assert len(calls) == 6  # only the solution and c ran again
