"""After any mix of student edits and course edits, nothing typed is lost and every correction arrives.

`Student.upgrade` also checks each time that a second start changes nothing.
"""

import copy
import itertools
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from student_folder import (
    NAME,
    answer_cell,
    save_as_colab_does,
    strip_everything,
    stub,
    text_of_notes,
    text_outside_notes,
)

from course_tools.upgrading.notes import is_note
from course_tools.upgrading.record import RECORD_FILE


class Editor:
    """Makes random edits. Each typed text holds a word that occurs nowhere else."""

    def __init__(self, rng, prefix):
        self.rng, self.prefix, self.counter = rng, prefix, itertools.count()

    def word(self):
        return f"{self.prefix}_{next(self.counter)}_"

    def words_in(self, book):
        text = "\n".join(cell.source for cell in book.cells)
        return {word for n in range(next(self.counter)) if (word := f"{self.prefix}_{n}_") in text}

    def edit(self, book, edits):
        for edit in self.rng.choices(edits, k=self.rng.randint(1, 6)):
            getattr(self, edit)(book.cells, self.rng.randrange(len(book.cells)))

    def add_line(self, cells, at):
        lines = cells[at].source.split("\n")
        line = self.rng.choice(["{} = 1", "# {}", "    {}()", "print({})", 'DATA_FILE = "{}"'])
        lines.insert(self.rng.randint(0, len(lines)), line.format(self.word()))
        cells[at].source = "\n".join(lines)

    def change_line(self, cells, at):
        lines = cells[at].source.split("\n")
        lines[self.rng.randrange(len(lines))] += f"  # {self.word()}"
        cells[at].source = "\n".join(lines)

    def rewrite(self, cells, at):
        cells[at].source = self.word()

    def add_cell(self, cells, at):
        cells.insert(at, self.rng.choice([new_code_cell, new_markdown_cell])(self.word()))

    def add_question(self, cells, at):
        word = self.word()
        cells.insert(at, answer_cell(f"q{word}", stub(word)))

    def delete(self, cells, at):
        if len(cells) > 6:
            del cells[at]

    def move(self, cells, at):
        cells.insert(self.rng.randrange(len(cells)), cells.pop(at))

    def paste(self, cells, at):
        pasted = copy.deepcopy(cells[at])
        pasted.source += f"\n{self.word()}"
        cells.insert(self.rng.randrange(len(cells)), pasted)

    def split(self, cells, at):
        cells.insert(at, copy.deepcopy(cells[at]))
        cells[at].source, _, rest = cells[at].source.partition("\n")
        cells[at + 1].source = rest.strip()
        cells[at + self.rng.randint(0, 1)].id = new_code_cell().id

    def merge(self, cells, at):
        if at > 0 and len(cells) > 6:
            cells[at - 1].source += "\n\n" + cells.pop(at).source

    def retype(self, cells, at):
        new_cell = self.rng.choice([new_code_cell, new_markdown_cell, new_raw_cell])
        cells[at] = new_cell(cells[at].source, metadata=cells[at].metadata)


BY_BOTH = ["add_line", "change_line", "rewrite", "add_cell", "delete", "move", "split"]
BY_THE_STUDENT = [*BY_BOTH, "paste", "merge", "retype"]
BY_THE_COURSE = [*BY_BOTH, "add_question"]


@pytest.mark.parametrize("seed", range(100))
def test_nothing_typed_is_lost_and_every_correction_arrives(student, seed):
    rng = random.Random(seed)
    typist, lecturer = Editor(rng, "typed"), Editor(rng, "fixed")
    for _ in range(4):
        book, typed = student.open(), set()
        if rng.random() < 0.25:
            other_copy = student.open()
            typist.edit(other_copy, BY_THE_STUDENT)
            student.save(other_copy, NAME.replace(".", " (new 1)."))
            typed = typist.words_in(other_copy)
        typist.edit(book, BY_THE_STUDENT)
        typed |= typist.words_in(book)
        accident = rng.choice([None, None, None, save_as_colab_does, strip_everything, "lost record"])
        if accident == "lost record":
            (student.home / RECORD_FILE).unlink()
        elif accident:
            accident(book)
        student.save(book)

        fixed_before = lecturer.words_in(student.course)
        lecturer.edit(student.course, BY_THE_COURSE)
        student.course.cells[0].source += f"\n{lecturer.word()}"
        upgraded = student.upgrade()

        assert typed <= typist.words_in(upgraded)
        assert lecturer.words_in(student.course) - fixed_before <= lecturer.words_in(upgraded)
        assert len({cell.id for cell in upgraded.cells}) == len(upgraded.cells) and is_note(upgraded.cells[0])
        nbformat.validate(upgraded)


@pytest.mark.parametrize("seed", range(30))
def test_a_notebook_without_work_becomes_exactly_the_new_version(student, seed):
    lecturer = Editor(random.Random(seed), "fixed")
    for _ in range(3):
        lecturer.edit(student.course, BY_THE_COURSE)
        assert [cell for cell in student.upgrade().cells if not is_note(cell)] == student.course.cells


@pytest.mark.parametrize("seed", range(30))
def test_a_correction_of_the_title_leaves_every_other_cell_as_the_student_had_it(student, seed):
    book = student.open()
    title = book.cells.pop(0)
    Editor(random.Random(seed), "typed").edit(book, BY_THE_STUDENT)
    before = [(cell.cell_type, cell.source) for cell in book.cells]
    book.cells.insert(0, title)
    student.save(book)
    student.course.cells[0].source = "# A better title"
    upgraded = student.upgrade()
    assert [(cell.cell_type, cell.source) for cell in upgraded.cells[2:]] == before
    assert "# A better title" in text_outside_notes(upgraded) and "typed" not in text_of_notes(upgraded)
