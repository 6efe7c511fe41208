"""The notebooks of release 0.2.0 still run, and the names in its manual still exist."""

from operator import attrgetter

import nbformat
import pytest
from nbclient import NotebookClient
from samples import RELEASE_0_2_0, released_notebooks

import course_utils
import course_utils.checks
import course_utils.tables
from course_utils.paths import COURSE

# An exercise is its solution with less in it.
RELEASED = {
    name: book for name, book in released_notebooks(RELEASE_0_2_0).items() if not name.startswith("exercises")
}


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def has_changed(name):
    return not (COURSE / name).exists() or code_of(nbformat.read(COURSE / name, 4)) != code_of(RELEASED[name])


# nbval already runs the code that has not changed. One notebook is always run here, to try this test itself.
TO_RUN = sorted({"lectures/00_start_here.ipynb", *filter(has_changed, RELEASED)})


@pytest.mark.parametrize("name", TO_RUN)
def test_a_released_notebook_runs_and_its_checks_pass(name, tmp_path):
    notebook = NotebookClient(RELEASED[name], resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        out.get("data", {}).get("text/plain", "") for c in notebook.cells for out in c.get("outputs", [])
    ]
    assert shown and not [text for text in shown if text.startswith(("✗", "○"))]


def test_every_documented_name_is_still_there():
    for name in (RELEASE_0_2_0 / "names.txt").read_text("utf-8").split():
        assert attrgetter(name)(course_utils) is not None
