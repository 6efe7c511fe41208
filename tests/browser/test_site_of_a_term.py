"""The site of a lecturer who has a plan and notebooks of their own."""

import base64
import io
import json
import re
import shutil

import nbformat
import numpy as np
import pytest
from leaks import files_in
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect
from static_site import copy_course, dead_links, offline_page, run_course

from course_tools.publishing.frames import write_frames
from course_tools.publishing.site import WEB_FOLDER
from course_utils import datasets, explore
from course_utils.explore.html_page import joined_script

TITLE = "Maps & <b>data</b>, $5 or $6"
PLAN = f"""
title = "{TITLE}"
repository = "https://github.com/some-school/maps.git"
units = [
    {{name = "Vögel (week 1)", release = 2027-01-11}},
    {{name = "01_covariance", release = 2027-01-18}},
    {{name = "02_pca", release = 2027-01-25}},
]
"""
OWN_TEXT = """### No title, and a **covariance** in a heading

A **Covariance**, and `**covariance**` in code. ![pasted](attachment:image.png) ![file](pictures/wing.png)
<img src="pictures/wing.png" alt="tag">

[down](#Field-notes) [the data](../data/birds.csv) <a href="01_covariance.ipynb">next</a> [a folder](../solutions)
[gone](00_start_here.ipynb#No-such-section) [notes](../docs/notes/01_covariance.md) [spaces](<read me.md>)
"""


def add_own_files(clone):
    png = io.BytesIO()
    Image.new("RGB", (30, 20), "teal").save(png, "png")
    pasted = {"image.png": {"image/png": base64.b64encode(png.getvalue()).decode()}}
    cells = [
        new_code_cell("raise RuntimeError('never run')"),
        new_markdown_cell(OWN_TEXT, attachments=pasted),
        new_markdown_cell("---"),
        new_markdown_cell("# Field notes\n\n---"),
    ]
    nbformat.write(new_notebook(cells=cells), clone / "lectures/Vögel (week 1).ipynb")
    (clone / "lectures/pictures").mkdir()
    (clone / "lectures/pictures/wing.png").write_bytes(png.getvalue())
    (clone / "lectures/empty.ipynb").write_text(json.dumps(new_notebook(nbformat_minor=0)))
    (clone / "lectures/read me.md").write_text("No heading here.")
    (clone / "data/birds.csv").write_text("wing\n1\n")
    (clone / "course.toml").write_text(PLAN, "utf-8")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    clone = copy_course(tmp_path_factory.mktemp("clone"))
    add_own_files(clone)
    return clone


@pytest.fixture(scope="module")
def site(clone):
    """The site of week 2."""
    run_course(clone, "site", clone.with_name("site"), "--date", "2027-01-20", "--frames", "3")
    return clone.with_name("site")


@pytest.fixture
def page(chromium):
    with offline_page(chromium) as page:
        yield page


def test_the_front_page_is_for_students(site, page):
    page.goto((site / "index.html").as_uri())
    assert page.title() == TITLE
    expect(page.locator("h1")).to_contain_text(TITLE)
    expect(page.locator(".sidebar-brand-text")).to_have_text(TITLE)
    this_week = page.locator("#this-week")
    expect(this_week.locator("tbody tr")).to_have_count(1)
    expect(this_week).to_contain_text(re.compile("1. .*2027-01-18.*2027-01-25", re.S))
    expect(page.locator("#schedule tbody tr").last).to_contain_text("not yet released")
    menu = page.eval_on_selector_all(
        ".sidebar-tree a", "all => all.map(a => decodeURI(a.getAttribute('href')))"
    )
    assert menu.index("lectures/Vögel (week 1).html") < menu.index("lectures/01_covariance.html")
    assert {"lectures/empty.html", "lectures/read me.html"} <= set(menu)


def test_no_link_is_dead(site):
    assert not dead_links(site)


def test_a_notebook_of_the_lecturer_keeps_its_pictures_and_links(site, page):
    page.goto((site / "lectures/Vögel (week 1).html").as_uri())
    assert page.eval_on_selector_all("article img", "all => all.map(image => image.naturalWidth)") == [30] * 3
    links = {link.inner_text(): link.get_attribute("href") for link in page.locator("article p a").all()}
    assert links.pop("the data").endswith("birds.csv")
    assert links == {
        "Covariance": "../docs/glossary.html#term-covariance",
        "down": "#field-notes",
        "next": "01_covariance.html",
        "gone": "00_start_here.html",
        "spaces": "read%20me.html",
    }


def test_a_notebook_opens_in_colab_from_its_place_in_the_bundle(clone, site, page, tmp_path):
    run_course(clone, "release", tmp_path, "--date", "2027-01-20")
    for name in "lectures/01_covariance", "exercises/01_covariance":
        page.goto((site / f"{name}.html").as_uri())
        address = page.get_by_role("link", name="Open in Colab").get_attribute("href")
        path = address.removeprefix("https://colab.research.google.com/github/some-school/maps/blob/main/")
        assert path.endswith(f"{name}.ipynb") and (tmp_path / path).exists()


@pytest.mark.parametrize("width", [400, 1400])
def test_a_link_lands_on_its_section_and_then_lets_the_reader_scroll(site, chromium, width):
    with offline_page(chromium, width) as page:
        page.goto((site / "docs/glossary.html").as_uri())
        page.locator("tr:has(#term-hyperparameter) a").first.click()
        page.wait_for_selector(".maps canvas")
        page.evaluate("MathJax.startup.promise")
        page.wait_for_function("document.querySelectorAll('[data-frames] .live-map').length == 2")
        expect(page.locator("section:target > h2")).to_contain_text("A setting can change")
        top = "document.querySelector('section:target').getBoundingClientRect().top"
        page.wait_for_function(f"{top} > -5 && {top} < 100", timeout=10_000)

        page.keyboard.press("Home")
        page.wait_for_function("scrollY == 0")
        page.evaluate("document.querySelector('article').style.paddingBottom = '500px'")
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize("method", ["tsne", "isomap"])
def test_the_page_unpacks_the_numbers_that_python_computed(page, tmp_path, method):
    explorer = getattr(explore, method)(*datasets.swiss_roll(150))
    write_frames(explorer, tmp_path / "frames", 2)
    (tmp_path / "page.html").write_text(
        f"<script>{joined_script(WEB_FOLDER / 'explorers.js')}</script>", "utf-8"
    )
    page.goto((tmp_path / "page.html").as_uri())
    frame = explorer.picture(explorer.controls[0].max).frame

    def largest_error(part, array_type, exact, dtype):
        unpacked = page.evaluate(f"""async () => {{
            const file = fileLoader("frames");
            const {{ frame }} = await file((await file("index")).controls[0].stops.length - 1);
            return [...new {array_type}(unpacked(frame.{part}))] }}""")
        return abs(np.array(unpacked) - np.frombuffer(exact, dtype)).max()

    panel, links = frame["panels"][-1], frame["links"]
    assert largest_error("panels.at(-1).xyz", "Float32Array", panel["xyz"], "<f4") < 2e-5
    assert largest_error("links.nearest", "Int32Array", links["nearest"], "<i4") == 0
    error = largest_error("links.strengths", "Float32Array", links["strengths"], "<f4")
    if method == "isomap":
        assert error == 0
    else:
        assert error < 0.00051
        assert largest_error("panels[0].film.places", "Int16Array", panel["film"]["places"], "<i2") < 32


def test_building_an_earlier_week_leaves_nothing_of_a_later_one(clone, site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    (folder / "lectures/slides.pdf").write_text("The lecturer put this here.")
    said = run_course(clone, "site", folder, "--date", "2027-01-11", "--frames", "3")
    assert "lectures/01_covariance.ipynb, because it is released on 2027-01-18" in said
    assert "has a link to ../solutions, which is not on the site" in said
    assert "Running" not in said  # the frames of the first build are reused

    before, after = files_in(site), files_in(folder)
    assert after.pop("lectures/slides.pdf") and not dead_links(folder)
    assert b"Covariance is the average product" in before["docs/glossary.html"]
    assert not [name for name in after if "01_covariance" in name or name.startswith("exercises/")]
    assert not [name for name, content in after.items() if b"Covariance is the average product" in content]
    for kind in "_images/", "_frames/":
        assert {name for name in after if kind in name} < {name for name in before if kind in name}

    (clone / "data/birds.csv").write_text("wing\n2\n")
    assert "Running" in run_course(clone, "site", folder, "--date", "2027-01-11", "--frames", "3")
