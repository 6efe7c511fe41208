"""Measure the time from a click on a slider until the new picture appears in Chromium.

    python benchmarks/sliders.py

Our explorers are compared with ipywidgets' `interact`, which fits with scikit-learn and draws only the map.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from course_utils import explore

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import lab

INTERACT_CODE = """import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from sklearn.manifold import TSNE, LocallyLinearEmbedding

@interact({name}=IntSlider({range}))
def draw({name}):
    Y = {model}.fit_transform(X)
    plt.subplots(figsize=(11, 4.2))[1].scatter(*Y.T, c=labels, s=12)
    plt.show()"""
# For each slider: the data, our explorer, the settings for INTERACT_CODE, and the places to click, as fractions
# of the length of the slider.
CASES = {
    "K": (
        "datasets.swiss_roll(1500)",
        "explore.lle(X, labels)",
        {"range": "12, 3, 50", "model": "LocallyLinearEmbedding(n_neighbors=K, n_jobs=-1)"},
        [0.08, 0.3, 0.12, 0.36, 0.16, 0.42, 0.24],
    ),
    "perplexity": (
        "datasets.mnist(1000)",
        "explore.tsne(X, labels)",
        {"range": "30, 2, 100", "model": "TSNE(perplexity=perplexity, max_iter=750, n_jobs=-1)"},
        [0.1, 0.4, 0.15, 0.45, 0.2, 0.5, 0.33],
    ),
}
ROUNDS = 3  # One round of seven clicks is too few, because its median varies by a fifth between runs.
RECORD_FRAME_TIMES = """() => {
    const pen = CanvasRenderingContext2D.prototype, {drawImage} = pen;
    window.painted = [];
    pen.drawImage = function (...given) { painted.push(performance.now()); drawImage.apply(this, given) };
}"""


def open_explorer(chromium, server, path, code):
    lab.write_notebook(path, code, jupyter={"source_hidden": True})
    tab = lab.Tab(chromium, *server, path.name)
    tab.run_all()
    tab.page.wait_for_selector(".jp-OutputArea :is(img, canvas)")
    return tab


def click(tab, slider, fraction):
    tab.page.wait_for_timeout(1000)
    return tab.click_slider(slider, fraction)


def one_round(chromium, server, folder, slider):
    """Start new kernels, and return three timings for each click.

    The first two are of our explorer and of `interact`, which are clicked alternately. The third is of our explorer
    when it returns to the same setting.
    """
    data, explorer, interact_settings, fractions = CASES[slider]
    load = f"from course_utils import datasets, explore\nX, labels = {data}\n"
    codes = {"ours": explorer, "interact": INTERACT_CODE.format(name=slider, **interact_settings)}
    tabs = [
        open_explorer(chromium, server, folder / f"{slider} {who}.ipynb", load + codes[who]) for who in codes
    ]
    times = [[click(tab, slider, fraction) for tab in tabs] for fraction in fractions]
    times = [
        [*pair, click(tabs[0], slider, fraction)] for pair, fraction in zip(times, fractions, strict=True)
    ]
    for tab in tabs:
        tab.close()
    return times


def time_slider(chromium, server, folder, slider):
    times = [each for _ in range(ROUNDS) for each in one_round(chromium, server, folder, slider)]
    ours, theirs, again = zip(*times, strict=True)
    interact_time = median(timing["finished"] for timing in theirs)
    print(f"{slider}, interact: {interact_time:.0f} ms")
    for name, runs, stage in [
        ("first picture", ours, "first"),
        ("finished, with its measures", ours, "finished"),
        ("seen before", again, "finished"),
    ]:
        milliseconds = median(timing[stage] for timing in runs)
        print(f"{slider}, {name}: {milliseconds:.0f} ms ({interact_time / milliseconds:.1f}x)")


def time_gestures(chromium, folder):
    """Print the frame rate while hovering and zooming in a saved page, where no Python is running."""
    random = np.random.default_rng(0)
    groups = random.integers(10, size=70_000)
    X = 4 * random.normal(size=(10, 3))[groups] + random.normal(size=(70_000, 3))
    explore.map(X[:, :2], groups, X=X).save(folder / "map.html")
    page = chromium.new_page(viewport=lab.SCREEN)
    page.goto((folder / "map.html").as_uri())
    page.get_by_role("application").click()
    page.evaluate(RECORD_FRAME_TIMES)
    gestures = {
        "hover": lambda step: page.mouse.move(400 + 3 * step, 300 + step),
        "zoom": lambda step: page.mouse.wheel(0, 15 if step % 20 >= 10 else -15),
    }
    for name, gesture in gestures.items():
        for step in range(60):
            gesture(step)
        gaps = np.diff(page.evaluate("painted.splice(0)"))
        print(
            f"{name} at 70,000 points: {1000 / np.median(gaps):.0f} frames a second, over {len(gaps)} frames"
        )


with tempfile.TemporaryDirectory() as scratch, lab.server(scratch) as server, lab.browser() as chromium:
    for slider in CASES:
        time_slider(chromium, server, Path(scratch), slider)
    time_gestures(chromium, Path(scratch))
