"""After Run All, a lecturer can go back to any cell, run it again, and get the same result."""

import ast
import copy
import symtable
from collections import Counter

import nbformat
import pytest
from nbclient import NotebookClient

from course_utils.paths import COURSE

LECTURES = sorted(COURSE.glob("lectures/*.ipynb"))


def globals_used_in(scope):
    """The notebook's names that are used inside a function or a comprehension."""
    for inner in scope.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from globals_used_in(inner)


def names_of(source):
    """Return the names that a cell sets, and the names that it takes from other cells."""
    scope = symtable.symtable(source, "a cell", "exec")
    assigned = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_assigned()}
    used = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced()}
    # A function that another cell calls later still needs the names that its own cell has set.
    functions = [ast.unparse(node) for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    needed_later = set(globals_used_in(symtable.symtable("\n".join(functions), "a cell", "exec")))
    return assigned, (used | set(globals_used_in(scope))) - assigned | needed_later


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_a_name_that_cells_share_is_set_in_only_one_cell(path):
    cells = [names_of(cell.source) for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    times_set = Counter(name for assigned, _ in cells for name in assigned)
    assert not {name for _, taken in cells for name in taken if times_set[name] > 1}


def shown_by(cell):
    """A cell's texts and pictures. A widget has a new id each time, so only its text is compared."""
    data = [output.get("data") or {"text/plain": output.text} for output in cell.outputs]
    return [(item.get("text/plain"), hash(item.get("image/png"))) for item in data]


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_every_cell_gives_the_same_result_when_it_is_run_again(path, tmp_path):
    notebook = nbformat.read(path, 4)
    first = [cell for cell in notebook.cells if cell.cell_type == "code"]
    # Going backwards, each cell meets whatever all the later cells have left behind.
    again = copy.deepcopy(first)
    notebook.cells = first + again[::-1]
    options = {"resources": {"metadata": {"path": tmp_path}}, "coalesce_streams": True}
    NotebookClient(notebook, **options).execute()
    assert not [
        (cell.id, cell.source[:60])
        for cell, repeated in zip(first, again, strict=True)
        if shown_by(cell) != shown_by(repeated)
    ]
