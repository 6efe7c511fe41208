"""Real JupyterLab in Chromium, on loopback."""

import io
import shutil
import urllib.error
import urllib.request

import nbformat
import pytest
from browser import lab
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from course_utils.paths import COURSE

LECTURES = sorted(path.name for path in COURSE.glob("lectures/*.ipynb"))
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def running(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "mes études"
    shutil.copytree(COURSE / "lectures", folder)
    with lab.server(folder) as (address, token):
        yield folder, address, token


@pytest.fixture
def open_tab(chromium, running):
    tabs = []

    def open_tab(name, **screen):
        tabs.append(lab.Tab(chromium, *running[1:], name, **screen))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        assert tab.hosts <= {"127.0.0.1", None}  # None: data and blob addresses
        tab.close()


def test_jupyter_listens_on_loopback_and_wants_its_token(running):
    _, address, token = running
    assert address.startswith("http://127.0.0.1:") and len(token) > 20
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{address}api/contents")


@pytest.mark.parametrize(
    "name, call, slider", [("04_lle", "explore.lle(", "K"), ("07_tsne", "explore.tsne(", "perplexity")]
)
def test_a_lectures_slider_works_in_the_notebook_and_the_slide_show(open_tab, name, call, slider):
    tab = open_tab(f"{name}.ipynb")
    tab.run_all()
    next(slide for slide in tab.slides() if call in slide["code"])
    tab.click_slider(slider, 0.7)
    assert not lab.is_faulty(tab.measure())
    tab.slider(slider).locator(".noUi-handle").click()
    showing = tab.page.evaluate(lab.SHOWING)
    assert (
        tab.press("ArrowRight") == showing and tab.press("PageDown") != showing
    )  # the slider has the arrows
    assert tab.press("PageUp") == showing
    tab.leave_show()
    expect(tab.slider(slider)).to_be_in_viewport()
    tab.click_slider(slider, 0.3)


def test_a_clicker_steps_through_the_show_and_does_no_harm(open_tab):
    tab = open_tab("02_pca.ipynb")
    cells = [cell["source"] for cell in tab.cells()]
    tab.start_show()
    title, second = tab.page.evaluate(lab.SHOWING), tab.press("PageDown")
    assert second != title and tab.press("PageUp") == title == tab.press("PageUp")
    assert tab.press("ArrowRight") == second and tab.press("Shift+Space") == title
    tab.press("b")
    assert Image.open(io.BytesIO(tab.page.screenshot())).convert("L").getextrema() == (0, 0)
    for key in "b", "F5", "a", "x", "d", "d", "y", "Enter", "Shift+Enter":
        assert tab.press(key) == title
    assert tab.press("Space") == second and [cell["source"] for cell in tab.cells()] == cells

    other = open_tab("04_lle.ipynb")
    other.page.wait_for_timeout(1500)
    assert other.page.locator(".jp-Deck").count() == 0 and tab.page.locator(".jp-Deck").count() == 1


def test_a_slide_fills_a_larger_screen(open_tab):
    tab = open_tab("02_pca.ipynb", screen={"width": 1920, "height": 1080})
    tab.run_all()
    next(slide for slide in tab.slides() if "explore.sliders(" in slide["code"])
    figure = tab.page.locator(".jp-deck-mod-visible img").last.bounding_box()
    assert figure["width"] > 0.85 * 1920 and figure["x"] + figure["width"] < 1920
    assert 720 < tab.measure()["height"] < 1080
    tab.click_slider("angle", 0.9)
    assert float(tab.page.locator(".jp-deck-mod-visible .widget-readout").inner_text()) == pytest.approx(
        162, abs=6
    )


def test_a_long_fit_shows_its_progress_and_leaves_nothing_behind(open_tab, running):
    slow = """import time
from PIL import Image
from playwright.sync_api import expect

from course_utils._numerics.progress import progress
for _ in progress("Fitting", range(40)):
    time.sleep(0.1)"""
    nbformat.write(new_notebook(cells=[new_code_cell(slow)], metadata=KERNEL), running[0] / "slow.ipynb")
    tab = open_tab("slow.ipynb")
    tab.page.locator(".cm-content").first.click()
    tab.page.keyboard.press("Control+Enter")
    output = tab.page.locator(".jp-OutputArea").first
    expect(output).to_contain_text("Fitting:")
    tab.page.wait_for_function(lab.ALL_RUN)
    expect(output).to_have_text("")
    assert output.locator("[data-mime-type*=stderr]").count() == 0


@pytest.mark.parametrize("name", LECTURES)
def test_every_slide_fits_the_screen(open_tab, name):
    slides = list(open_tab(name).slides())
    assert len(slides) > 10 and not [slide for slide in slides if lab.is_faulty(slide)]


def test_dragging_builds_no_queue_and_the_play_button_plays(open_tab, running):
    slow = """import time
from PIL import Image
from playwright.sync_api import expect

from course_utils import datasets, explore
drawn = []
explore.sliders(lambda figure, x: (time.sleep(0.5), drawn.append(x), figure.suptitle(x)), x=(0, 100, 0), height=1)"""
    cells = [slow, "explore.tsne(datasets.mnist(100)[0])", "print(len(drawn), drawn[-1:])"]
    nbformat.write(
        new_notebook(cells=[*map(new_code_cell, cells)], metadata=KERNEL), running[0] / "drag.ipynb"
    )
    tab = open_tab("drag.ipynb")
    tab.run_all()
    tab.go_to(0)
    tab.slider("x").locator(".noUi-handle").evaluate("""async handle => {
        for (let step = 0; step < 100; step++) {
            handle.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
            await new Promise(resolve => setTimeout(resolve, 5));
        }
    }""")
    for _ in range(60):
        tab.go_to(2)
        tab.command("notebook:run-cell")
        count, last = tab.cells()[2]["outputs"][0]["text"].split()
        if last == "[100]":
            break
        tab.page.wait_for_timeout(500)
    assert last == "[100]" and int(count) < 30

    tab.go_to(1)
    tab.page.locator(".widget-play button").first.click()
    tab.page.wait_for_function(
        "slider => /^[1-6]00$/.test(slider.querySelector('.widget-readout').innerText)",
        arg=tab.slider("step").element_handle(),
    )
