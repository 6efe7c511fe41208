"""A tiny assignment, and an instructor who grades it with the real command."""

import copy
import csv
import io
import sys
import time
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools import assignments
from course_tools.assignments import history
from course_tools.cli import main
from course_tools.publishing import plan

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
    assert np.allclose({head[4:-4]}(2), {function(2)})
    ### BEGIN HIDDEN TESTS
    assert np.allclose({head[4:-4]}({SECRET}), {function(SECRET)}, 0)
    ### END HIDDEN TESTS'''
    answer = f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    return marked(new_code_cell, answer, name), marked(new_code_cell, test, f"{name}_values", points, False)


SOLUTION = new_notebook(
    cells=[
        new_markdown_cell("# Doubling"),
        new_code_cell("import numpy as np\nimport course_utils", metadata={"tags": ["setup"]}),
        new_code_cell("images = np.ones(3)\n1 / 0"),
        *question("q1", DOUBLE, lambda x: 2 * x, 4),
        *question("q2", HALF, lambda x: x / 2, 2),
        new_markdown_cell("## W1 Why? (3 points)"),
        marked(new_markdown_cell, "The model answer.\n\n**Rubric.**\n\n- 3 points: a reason.", "w1", 3),
        new_code_cell("from operator import mul\n1 / 0"),
    ],
    metadata={"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
)
SETUP, Q1, Q1_TEST, Q2, Q2_TEST, ASKS_W1, W1 = 1, 3, 4, 5, 6, 7, 8
WRONG = "def double(x):\n    return 4"
DAY = 86_400


def work(q1=DOUBLE, written=None, change=lambda cells: None, *, q2=HALF, saw_pass=False, solution=SOLUTION):
    notebook = copy.deepcopy(assignments.Assignment("01_double", solution).exercise)
    notebook.cells[Q1].source, notebook.cells[Q2].source = q1, q2
    notebook.cells[W1].source = written or notebook.cells[W1].source
    if saw_pass:
        tick = {"text/plain": "✓ It works: the visible check passes."}
        notebook.cells[Q1_TEST].outputs = [new_output("display_data", tick)]
    change(notebook.cells)
    return nbformat.v4.writes(notebook)


BLANK = nbformat.v4.writes(assignments.Assignment("01_double", SOLUTION).exercise)


def strip(cells):
    for cell in cells:
        cell.metadata = {}
        del cell["id"]


def read_rows(path):
    text = path.read_bytes().decode("utf-8-sig")
    separator = ";" if ";" in text.partition("\n")[0] else ","
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))


class Course:
    def __init__(self, folder, patch):
        self.solutions, self.inbox, self.out = (folder / name for name in ("solutions", "in box", "grades"))
        self.today = time.time()  # fixed, so that a file has the same date however slowly a test runs
        self.solutions.mkdir()
        nbformat.write(new_notebook(cells=[new_markdown_cell("# Other")]), self.solutions / "02_other.ipynb")
        patch.setattr(assignments, "SOLUTIONS", self.solutions)
        (folder / "course.toml").write_text('title = "Doubling"\n[[units]]\nname = "01_double"\n')
        patch.setattr(plan, "PLAN_FILE", folder / "course.toml")
        self.publish(lambda cells: None)

    def publish(self, change):
        """Edit the solution, and do what `course build` does about its history."""
        solution = copy.deepcopy(SOLUTION)
        change(solution.cells)
        nbformat.write(solution, self.solutions / "01_double.ipynb")
        history.remember(assignments.Assignment("01_double", solution))
        return solution

    def download(self, files, days_ago=0, name="download.zip"):
        """The next run grades this zip."""
        self.inbox = self.out.with_name(name)
        with zipfile.ZipFile(self.inbox, "w") as archive:
            for path, content in files.items():
                archive.writestr(
                    zipfile.ZipInfo(path, time.localtime(self.today - days_ago * DAY)[:6]), content
                )
        return self

    def page(self, row):
        return (self.out / row["feedback"]).read_text("utf-8")

    def hand_in(self, student, text, name="01_double.ipynb"):
        (self.inbox / student).mkdir(parents=True, exist_ok=True)
        (self.inbox / student / name).write_text(text, "utf-8")

    def run(self, *options):
        return main(["grade", str(self.inbox), "--out", str(self.out), "--timeout", "3", *options])

    def command(self, name, *arguments):
        """Run `status`, `use`, `drop` or `reopen` on the grading folder."""
        return main([name, str(self.out), *arguments])

    def run_with_roster(self, text, *options, encoding="utf-8"):
        (path := self.out.with_name("export.csv")).write_bytes(text.encode(encoding))
        return self.run("--no-sandbox", "--roster", str(path), *options)

    def process(self, *arguments):
        """Return the real command line for a process of its own, on the tiny course."""
        program = f"""import sys; from pathlib import Path
from course_tools import assignments, cli
assignments.SOLUTIONS = Path({str(self.solutions)!r}); sys.exit(cli.main())"""
        return [sys.executable, "-c", program, *map(str, arguments)]

    def rows(self, name="grades.csv"):
        return read_rows(self.out / name)

    def grades(self, *options):
        assert self.run(*options) == 0
        return {row["student"]: row for row in self.rows()}

    def mark(self, points, comment=""):
        """Give every row this mark, and save the sheet as a spreadsheet in much of Europe does."""
        rows = [row | {"points": points, "comment": comment} for row in self.rows("marks.csv")]
        self.save_marks(rows, "cp1252")

    def save_marks(self, rows, encoding="utf-8-sig"):
        """Like Excel, write a question mark for each letter that the encoding lacks."""
        with open(self.out / "marks.csv", "w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
            writer.writeheader()
            writer.writerows(rows)
