"""The lectures on taste also run on real listening. Set LASTFM to a copy of the data to test that."""

import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from course_utils import datasets
from course_utils.paths import COURSE

pytestmark = pytest.mark.skipif("LASTFM" not in os.environ, reason="LASTFM does not name a copy of the data")


def test_the_table_is_the_published_one():
    table = datasets.lastfm(os.environ["LASTFM"])
    assert len(table.people) == 1892 and table.friends.sum() == 25_434
    assert ("Black Eyed Peas", "The Black Eyed Peas") in table.double_entries


@pytest.mark.parametrize("name", ["05_taste_maps", "06_trusting_a_map"])
def test_one_line_switches_the_lecture(name):
    notebook = nbformat.read(COURSE / "lectures" / f"{name}.ipynb", 4)
    (cell,) = (cell for cell in notebook.cells if "\nreal = datasets.films()" in cell.source)
    path = str(Path(os.environ["LASTFM"]).resolve())
    cell.source = cell.source.replace("\nreal = datasets.films()", f"\nreal = datasets.lastfm({path!r})")
    NotebookClient(notebook).execute()
    assert "Last.fm listening" in nbformat.writes(notebook)
