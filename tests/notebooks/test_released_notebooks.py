"""What was written against release 0.1.0 still runs."""

from operator import attrgetter

import nbformat
import pytest
from nbclient import NotebookClient
from samples import RELEASE, released_notebooks

import course_utils
import course_utils.checks
import course_utils.tables
from course_utils.paths import COURSE

# An exercise is its solution with less in it.
RELEASED = {name: book for name, book in released_notebooks().items() if not name.startswith("exercises")}


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def has_changed(name):
    return not (COURSE / name).exists() or code_of(nbformat.read(COURSE / name, 4)) != code_of(RELEASED[name])


@pytest.mark.parametrize("name", [*filter(has_changed, RELEASED)])  # nbval runs the code of the others
def test_a_released_notebook_runs_and_its_checks_pass(name, tmp_path):
    notebook = NotebookClient(RELEASED[name], resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        out.get("data", {}).get("text/plain", "") for c in notebook.cells for out in c.get("outputs", [])
    ]
    assert shown and not [text for text in shown if text.startswith(("✗", "○"))]


def test_every_documented_name_is_still_there():
    for name in (RELEASE / "names.txt").read_text("utf-8").split():
        assert attrgetter(name)(course_utils) is not None
