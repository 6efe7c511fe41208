"""What nbval cannot see: that the stored notebooks are fit to be read."""

import json
import re

import nbformat
import pytest

from course_utils.paths import COURSE

LECTURES = sorted(COURSE.glob("lectures/*.ipynb"))
STORED = LECTURES + sorted(COURSE.glob("solutions/*.ipynb"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_outputs_are_stored_clean_and_described(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert path.stat().st_size < 1.1e6 and "widgets" not in notebook.metadata
    for cell in code:
        assert "execution" not in cell.metadata
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert "application/vnd.jupyter.widget-view+json" not in output.get("data", {})
            if "image/png" in output.get("data", {}):
                assert len(output.metadata["image/png"]["alt"]) > 20


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_lectures_share_one_slide_style_and_their_links_lead_somewhere(path):
    notebook, first = nbformat.read(path, 4), json.loads(LECTURES[0].read_bytes())
    style = "@deathbeds/jupyterlab-fonts"
    assert notebook.metadata[style] == first["metadata"][style]
    for cell in notebook.cells:
        assert cell.metadata.slideshow.slide_type in ("slide", "fragment", "skip", "")  # "-" hides a cell
        if cell.cell_type == "markdown":
            for target in re.findall(r"\]\(([^):#]+\.(?:ipynb|md))", cell.source):
                assert (path.parent / target).exists(), target


def test_the_glossary_leads_to_headings_that_exist():
    glossary = (COURSE / "docs/glossary.md").read_text("utf-8").replace("\\|", "|")
    places = re.findall(r'\(\.\./(lectures/\w+\.ipynb)\), "(.*?)"(?=; \[| \|$)', glossary, re.M)
    texts = {
        name: "\n".join(cell.source for cell in nbformat.read(COURSE / name, 4).cells) for name, _ in places
    }
    assert len(places) > 150 and not [
        place for place in places if f"# {place[1]}\n" not in texts[place[0]] + "\n"
    ]
