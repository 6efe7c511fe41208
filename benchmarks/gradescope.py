"""Measure the Gradescope autograder on a correct submission of each assignment, with one core.

python benchmarks/gradescope.py [ASSIGNMENT ...]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil

from course_tools.assignments import load_assignments

# On Gradescope the student's code runs as another user. That needs root, and changes neither time nor memory.
AUTOGRADER = """
import dataclasses, pathlib, sys
from course_tools.grading.gradescope import LIMITS, results
found = results(sys.argv[1], pathlib.Path(sys.argv[2]), dataclasses.replace(LIMITS, sandbox="none"))
assert all(test["score"] == test["max_score"] for test in found["tests"])
"""


def solved(assignment):
    notebook = nbformat.from_dict(assignment.exercise)
    for cell, model in zip(notebook.cells, assignment.solution.cells, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = model.source
    return notebook


def run_autograder(name, folder):
    """Return the seconds that it took, and the most megabytes that all its processes held together."""
    start, peak = time.perf_counter(), 0
    grader = psutil.Popen([sys.executable, "-c", AUTOGRADER, name, folder])
    grader.cpu_affinity([0])
    while grader.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in [grader, *grader.children(True)]))
        time.sleep(0.05)
    if grader.returncode:
        raise subprocess.CalledProcessError(grader.returncode, name)
    return time.perf_counter() - start, peak / 1e6


for name, assignment in load_assignments().items():
    if assignment.tests and name in (sys.argv[1:] or [name]):
        with tempfile.TemporaryDirectory() as folder:
            nbformat.write(solved(assignment), Path(folder, "work.ipynb"))
            seconds, megabytes = run_autograder(name, folder)
            print(f"{name}: {seconds:.0f} s, {megabytes:.0f} MB", flush=True)
