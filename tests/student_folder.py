"""A small course that can be released again and again, and a student's folder that receives it."""

import copy
import os
import time

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.upgrading import folder, notebook
from course_tools.upgrading.notes import is_note

NAME = "exercises/01_work.ipynb"
BLANK_ANSWER = "*Your answer.*"


def stub(function):
    return f'def {function}(x):\n    """What {function} does."""\n    raise NotImplementedError'


def answer_cell(name, source):
    new_cell = new_markdown_cell if name.startswith("w") else new_code_cell
    marking = {"grade_id": name, "solution": True, "grade": name.startswith("w")}
    return new_cell(source, id=f"cell-{name}", metadata={"nbgrader": marking})


def first_version():
    check = {"nbgrader": {"grade_id": "q1_check", "solution": False, "grade": True}}
    settings = 'DATA_FILE = "example.csv"  # your file\nSEPARATOR = ","\n\ntable = dict(file=DATA_FILE)'
    cells = [
        new_markdown_cell("# Title\n\nAn introduction.", id="title"),
        new_code_cell(settings, id="settings"),
        new_markdown_cell("## Question 1\n\nWrite double.", id="ask-q1"),
        answer_cell("q1", stub("double")),
        new_code_cell("def q1_check():\n    assert double(2) == 4", id="check", metadata=check),
        new_markdown_cell("## Question 2\n\nWrite half and third.", id="ask-q2"),
        answer_cell("q2", f"{stub('half')}\n\n\n{stub('third')}"),
        new_code_cell("figure = len(table)", id="figure"),
        new_markdown_cell("## Written 1\n\nWhy?", id="ask-w1"),
        answer_cell("w1", BLANK_ANSWER),
        new_markdown_cell("## Written 2\n\nHow?", id="ask-w2"),
        answer_cell("w2", BLANK_ANSWER),
    ]
    return new_notebook(cells=cells)


def find(book, name):
    """Return the first cell with this id or nbgrader name."""
    return next(cell for cell in book.cells if name in (cell.get("id"), grade_id(cell)))


def grade_id(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def replace(book, name, old, new):
    cell = find(book, name)
    assert old in cell.source
    cell.source = cell.source.replace(old, new)


def answer(book, name, text):
    """Fill in the first blank of a question. A function then returns the text."""
    cell = find(book, name)
    cell.source = cell.source.replace("raise NotImplementedError", f"return {text!r}", 1)
    cell.source = cell.source.replace(BLANK_ANSWER, text)


def run(book):
    """Run all code cells, and return the variables."""
    variables = {}
    for cell in book.cells:
        if cell.cell_type == "code":
            exec(cell.source, variables)
    return variables


def text_outside_notes(book):
    return "\n".join(cell.source for cell in book.cells if not is_note(cell))


def text_of_notes(book):
    return "\n".join(cell.source for cell in book.cells if is_note(cell))


def save_as_colab_does(book):
    """Colab drops the ids and the notebook's metadata, and puts ids of its own in the cells' metadata."""
    book.metadata, book.nbformat_minor = nbformat.from_dict({"colab": {}}), 0
    for number, cell in enumerate(book.cells):
        cell.pop("id", None)
        cell.metadata["id"] = f"colab{number}"


def strip_everything(book):
    save_as_colab_does(book)
    for cell in book.cells:
        cell.metadata = nbformat.from_dict({"tags": cell.metadata.get("tags", [])})


def snapshot(directory):
    """Return the content and the date of each file, apart from the lock file."""
    files = [path for path in directory.rglob("*") if path.is_file() and path.name != folder.LOCK_FILE]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


class Student:
    """The student has received the first release. Change `course`, and call `upgrade` for the next one."""

    def __init__(self, directory, monkeypatch):
        self.directory, self.monkeypatch = directory, monkeypatch
        self.home = directory / "mes études"
        self.path = self.home / NAME
        self.course, self.glossary = first_version(), "First glossary."
        self.n_releases, self.clock = 0, time.time()
        self.upgrade()

    def release(self):
        self.n_releases += 1
        bundle = self.directory / f"release {self.n_releases}"
        for name, text in {NAME: nbformat.v4.writes(self.course), "docs/glossary.md": self.glossary}.items():
            (bundle / name).parent.mkdir(parents=True)
            (bundle / name).write_text(text, "utf-8")
        return bundle

    def start(self, release=None):
        """Start the latest release, or the one with this number. Return what the terminal shows."""
        release = release or self.n_releases
        for module in folder, notebook:
            self.monkeypatch.setattr(module, "__version__", f"0.3.0.post{release:017}")
        return "\n".join(folder.update_folder(self.home, self.directory / f"release {release}"))

    def upgrade(self):
        """Release and start, check what holds for every upgrade, and return the upgraded notebook."""
        self.release()
        assert "not updated" not in self.start()
        before = snapshot(self.home)
        assert self.start() == f"Your work is in {self.home}."
        assert snapshot(self.home) == before
        assert list(self.path.parent.glob("01_work*")) == [self.path]
        return self.open()

    def open(self):
        return nbformat.v4.reads(self.path.read_text("utf-8"))

    def save(self, book, name=NAME):
        """Each save is a minute later than the one before."""
        (self.home / name).write_text(nbformat.v4.writes(copy.deepcopy(book), ensure_ascii=True), "utf-8")
        self.clock += 60
        os.utime(self.home / name, (self.clock, self.clock))
