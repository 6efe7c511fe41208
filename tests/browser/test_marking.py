"""`course mark` and a feedback page, as the manual describes them: only real keys and clicks."""

import base64
import io
import json
import os
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect
from tiny_course import read_rows

from course_tools.cli import main
from course_utils.paths import COURSE

PROOF = r"""So $\tan\theta_t \le (\lambda_2/\lambda_1)^t$, since
$$\sum_{k \ge 2} a_k^2 \lambda_k^{2t} \le \lambda_2^{2t} (a_2^2 + a_3^2 + a_4^2 + a_5^2 + a_6^2 + a_7^2 + a_8^2)$$
![scan](attachment:scan.png) <img src="http://127.0.0.1:9/x" onerror="document.title = 'ran'">"""
STUDENTS = "student-one", "student-two", "student-three"


def wait_until(condition):
    """The sheets are written when the marker pauses."""
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture(scope="module")
def grades(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking")
    Image.linear_gradient("L").resize((1600, 300)).save(scan := io.BytesIO(), "png")
    for student in STUDENTS:
        notebook = nbformat.read(COURSE / "exercises/02_pca.ipynb", 4)
        first, second = (cell for cell in notebook.cells if cell.source.startswith("*Double-click"))
        first.source, second.source = PROOF, "It overfits."
        first.attachments = {"scan.png": {"image/png": base64.b64encode(scan.getvalue()).decode()}}
        (folder / "in" / student).mkdir(parents=True)
        nbformat.write(notebook, folder / "in" / student / "02_pca.ipynb")
    assert main(["grade", str(folder / "in"), "--out", str(folder / "out"), "--no-sandbox"]) == 0
    return folder / "out"


@pytest.fixture
def address(grades, tmp_path):
    """Where `course mark` would send the browser."""
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps({"ServerApp": {"port": 0}}))
    places = dict.fromkeys(["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(tmp_path))
    command = [sys.executable, "-m", "course_tools.cli", "mark", grades]
    with subprocess.Popen(
        command, env=os.environ | places | {"BROWSER": "true"}, start_new_session=True
    ) as lab:
        try:
            while not list(tmp_path.glob("jpserver-*.html")):
                assert lab.poll() is None
                time.sleep(0.1)
            yield next(tmp_path.glob("jpserver-*.html")).as_uri()
        finally:
            os.killpg(lab.pid, signal.SIGTERM)


@pytest.mark.skipif(os.name == "nt", reason="it stops JupyterLab by its process group")
def test_marking_by_keyboard(chromium, grades, address):
    page, places = chromium.new_page(viewport={"width": 1280, "height": 720}), set()
    page.on("request", lambda request: places.add(urlsplit(request.url).netloc))
    expect.set_options(timeout=90_000)
    page.goto(address)
    expect(page.get_by_text("To begin, press Shift+Enter.").last).to_be_visible()
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.keyboard.press("Shift+Enter")
    desk, points = page.locator(".marking-desk"), page.get_by_role("textbox", name="Points")
    expect(points).to_be_focused()
    expect(points).to_be_in_viewport()
    assert (
        desk.locator(".answer mjx-container").count() == 2
        and "Rubric" in desk.locator(".rubric").inner_text()
    )
    assert desk.locator(".answer img").evaluate("picture => picture.naturalWidth") == 1600
    assert not any(student in page.content() for student in STUDENTS)

    def enter(keys, then):
        for key in keys:
            page.keyboard.press(key) if key[0].isupper() else page.keyboard.type(key)
        expect(desk).to_contain_text(then)

    enter(["7"], "W1: 2 to mark")
    enter(["0", "Enter"], "enter a number from 0 to 7")
    assert main(["status", str(grades)]) == 0
    assert not any(row["points"] for row in read_rows(grades / "marks.csv"))
    enter(["Backspace", "Tab", "add a bound,", "Shift+Enter", "dd"], "Answer 1 of 3")
    page.reload()
    expect(page.get_by_text("To begin, press Shift+Enter.").last).to_be_visible()
    expect(page.get_by_text("| Idle")).to_be_visible()
    if not desk.count():
        page.keyboard.press("Shift+Enter")
    expect(page.get_by_label("Comment")).to_have_value("add a bound,\ndd")
    expect(points).to_be_focused()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the whole notebook").click()
    expect(opened.value.get_by_text("It overfits.")).to_be_visible()
    opened.value.close()
    desk.locator(".answer img").click()
    enter(["7", "Enter"], "Answer 2 of 3")
    enter(["5,5", "Alt+1", "Enter"], "Answer 3 of 3")
    enter(["PageUp"], "Answer 2 of 3")
    expect(points).to_have_value("5.5")
    enter(["PageDown"], "Answer 3 of 3")
    enter(["0", "Enter"], "It overfits.")
    enter(["3"], "W2: 2 to mark")  # typed, and left at that
    wait_until(lambda: any(row["points"] == "3" for row in read_rows(grades / "marks.csv")))
    given = [(row["question"], row["points"], row["comment"]) for row in read_rows(grades / "marks.csv")]
    comment = "add a bound,\ndd"
    assert sorted(row for row in given if row[1]) == [
        ("w1", "0", ""),
        ("w1", "5.5", comment),
        ("w1", "7", comment),
        ("w2", "3", ""),
    ]
    enter(["Enter"], "Answer 2 of 3")
    enter(["3", "Enter"], "Answer 3 of 3")
    points.fill("3")
    page.get_by_role("button", name="Save and go on").click()
    expect(desk).to_contain_text("Everything is marked.")
    page.get_by_label("Question", exact=True).select_option(index=0)
    expect(desk).to_contain_text("Answer 1 of 3")
    wait_until(lambda: all(row["status"] == "graded" for row in read_rows(grades / "grades.csv")))
    found = sorted((float(row["score"]), row["status"]) for row in read_rows(grades / "grades.csv"))
    assert found == [(3, "graded"), (8.5, "graded"), (10, "graded")]
    assert main(["reopen", str(grades), "student-one/02_pca.ipynb", "q2"]) == 0  # while the desk is open
    page.get_by_role("button", name="Previous").click()
    expect(desk).to_contain_text("To check: you reopened it.")
    assert len(places - {""}) == 1 and page.title() != "ran"


def test_a_feedback_page_shows_maths_and_pictures_on_a_phone(chromium, grades):
    page = chromium.new_page(viewport={"width": 360, "height": 640}, is_mobile=True)
    page.goto(next(grades.glob("feedback/*.html")).as_uri())
    assert (
        page.locator("mjx-container").count() == 2 and 200 < page.locator("img").bounding_box()["width"] < 360
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
