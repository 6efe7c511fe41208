"""Does anything that is handed out hold a solution?"""

import json
import re

from course_tools.assignments import load_assignments
from course_utils.paths import COURSE


def secrets():
    """The longer lines of graded answers, hidden tests, model answers and the test's source."""
    lines = {
        line.strip()
        for path in COURSE.glob("solutions/exam/*.py")
        for line in path.read_text("utf-8").splitlines()
        if "def " in line
    }
    for assignment in load_assignments().values():
        given = "\n".join(cell.source for cell in assignment.exercise.cells)
        for cell in assignment.solution.cells:
            if re.match(r"[qw]\d|step_|challenge_", cell.metadata.get("nbgrader", {}).get("grade_id", "")):
                lines |= {line.strip() for line in cell.source.splitlines() if line.strip() not in given}
    public = "\n".join(text_of(path.name, path.read_bytes()) for path in COURSE.glob("lectures/*.ipynb"))
    return {
        line for line in lines if len(line) > 45 and line not in public
    }  # not an idiom that a lecture shows


def text_of(name, content):
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode(errors="ignore")


def assert_no_leak(files):
    private_folders = {"solutions", "assignments", "grading", "publishing"}
    assert not [name for name in files if private_folders.intersection(name.split("/")[:-1])]
    prose = {
        name: content for name, content in files.items() if name.endswith((".ipynb", ".py", ".md", ".html"))
    }
    everything = "\n".join(text_of(*file) for file in prose.items())
    assert len(prose) > 20 and len(secrets()) > 100
    assert not [line for line in secrets() if line in everything]


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
