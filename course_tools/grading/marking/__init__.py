"""The third stage, `course mark`: a screen in JupyterLab that shows one question at a time, without names."""

import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ...launch import run_lab
from ..commands import status

HELP = """**To begin, press Shift+Enter.** Each mark is saved at once, so you can stop at any time.
To stop, close this tab and press Ctrl+C twice in the terminal. You do not need to save this notebook."""


def mark(out: Path) -> str:
    """Open the marking screen. When JupyterLab has stopped, return a summary of what is left to do."""
    status(out)  # a problem with the folder is easier to read in the terminal than in the browser
    code = f"from course_tools.grading.marking.desk import Desk\n\nDesk({str(out.resolve())!r})"
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    notebook = new_notebook(
        cells=[new_code_cell(code), new_markdown_cell(HELP)], metadata={"kernelspec": kernel}
    )
    # JupyterLab is opened on an empty folder, because the names of the files in `out` would reveal the students.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        nbformat.write(notebook, Path(folder, "mark.ipynb"))
        run_lab(Path(folder), "mark.ipynb", without_tabs=True)
    return status(out)
