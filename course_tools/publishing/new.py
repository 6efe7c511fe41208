"""`course new` writes a small, working assignment, which a lecturer then changes into their own."""

import re
from pathlib import Path

from course_utils._input import InputError

from .. import assignments
from .plan import INTRODUCTION

TEMPLATE = Path(__file__).with_name("new_assignment.ipynb")


def new_assignment(name: str) -> str:
    """Write `solutions/NAME.ipynb`, and return a message that says what to do next."""
    name = name.removesuffix(".ipynb")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", name):
        raise InputError(
            f"{name!r} cannot be the name of an assignment. Use up to 60 English letters, digits and "
            "underscores, as in 20_birds."
        )
    if name.startswith(INTRODUCTION) or name == "practice_test":
        raise InputError(
            f"The course keeps the name {name} for another purpose. Choose one such as 20_birds."
        )
    if name.lower() in [path.stem.lower() for path in assignments.SOLUTIONS.glob("*.ipynb")]:
        raise InputError(f"solutions/{name}.ipynb exists already. Choose another name.")
    assignments.load_assignments()  # outside the instructor's clone, this raises an error that says so
    notebook = TEMPLATE.read_bytes().replace(b"ASSIGNMENT_NAME", name.encode())
    (assignments.SOLUTIONS / f"{name}.ipynb").write_bytes(notebook)
    return (
        f"Wrote solutions/{name}.ipynb. Change it in JupyterLab, and then run `python course.py build`.\n"
        f'To make it part of your course, add these lines to course.toml:\n\n[[units]]\nname = "{name}"'
    )
