"""Grade 20 and then 100 submissions of an assignment, beside one plain run of the notebook each.

python benchmarks/grading.py [ASSIGNMENT]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from course_utils.paths import COURSE

solution = COURSE / "solutions" / f"{sys.argv[1] if sys.argv[1:] else '04_lle'}.ipynb"
start = time.perf_counter()
NotebookClient(nbformat.read(solution, 4)).execute()
plain = time.perf_counter() - start


def handed_in(student):
    """The exercise with its answers filled in. Every third has a slip in its first answer."""
    notebook = nbformat.read(COURSE / "exercises" / solution.name, 4)
    for cell, model in zip(notebook.cells, nbformat.read(solution, 4).cells, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            is_wrong = student % 3 == 0 and cell.metadata.nbgrader.grade_id == "q1"
            cell.source = model.source.replace("return ", "return slip + ") if is_wrong else model.source
    return notebook


for n in 20, 100:
    with tempfile.TemporaryDirectory() as folder:
        for student in range(n):
            Path(folder, "in", str(student)).mkdir(parents=True)
            nbformat.write(handed_in(student), Path(folder, "in", str(student), solution.name))
        start, peak = time.perf_counter(), 0
        command = [
            sys.executable,
            "-m",
            "course_tools.cli",
            "grade",
            f"{folder}/in",
            "--out",
            f"{folder}/out",
        ]
        grader = psutil.Popen(command, stderr=subprocess.DEVNULL)
        while grader.poll() is None:
            try:
                peak = max(
                    peak, sum(process.memory_info().rss for process in [grader, *grader.children(True)])
                )
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.2)
        seconds = time.perf_counter() - start
        assert grader.returncode == 0
        print(
            f"{n} submissions: {seconds:.0f} s, peak {peak / 1e6:.0f} MB; {n * plain / seconds:.1f}x a run of each"
        )
