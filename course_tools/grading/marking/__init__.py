"""`course mark`: one question at a time across the class, in JupyterLab, with no names."""

import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ...assignments import load_assignments
from ...launch import run_lab
from ..folder import require_grades
from ..reports import write_reports

HELP = """**To begin, press Shift+Enter.** Each mark is saved in `marks.csv` at once, so you can stop at any time:
close this tab, and press Ctrl+C twice in the terminal. This notebook itself need not be saved."""


def mark(out: Path) -> str:
    """Open the desk, in a folder that shows no one's name. Returns the summary once JupyterLab is stopped."""
    load_assignments()  # explains a missing solutions/
    require_grades(out)
    write_reports(out)
    code = f"from course_tools.grading.marking.desk import Desk\n\nDesk({str(out.resolve())!r})"
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    notebook = new_notebook(
        cells=[new_code_cell(code), new_markdown_cell(HELP)], metadata={"kernelspec": kernel}
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        nbformat.write(notebook, Path(folder, "mark.ipynb"))
        run_lab(Path(folder), "mark.ipynb", alone=True)
    return write_reports(out)
