"""The command `course site`, which builds the course as a static web site.

The pages show the outputs that are stored in the notebooks. The lectures are run only to compute the pictures of
their explorers (see `frames.py`), so that the sliders work without Python.
"""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from sphinx.cmd.build import build_main

from course_utils._input import InputError
from course_utils.explore import html_page
from course_utils.paths import COURSE

from .build import exercise_files

PUBLISHED_FILES = [
    "README.md",
    "CHANGELOG.md",
    "data/*.md",
    "docs/*.md",
    "docs/notes/*.md",
    "docs/*.py",
    "docs/images/*",
    "lectures/[0-9][0-9]_*.ipynb",
]
STUDENT_PAGES = [
    "docs/student",
    "docs/glossary",
    "docs/reference",
    "docs/reading-tables",
    "docs/departures",
    "data/README",
    "data/NOTICES",
]
MENU = {"Lectures": ["lectures/*"], "Exercises": ["exercises/*"], "Manual": STUDENT_PAGES}
WEB_FOLDER = Path(__file__).with_name("web")
# This header keeps a page out of the menu and out of the search results.
UNLISTED_PAGE_HEADER = b"---\norphan: true\nnosearch: true\n---\n"
# The stored output of every widget starts with this text.
WIDGET_PLACEHOLDER = "[Run this cell in JupyterLab"
# This code is run after each cell whose result is a widget. It uses `__import__` instead of import statements,
# so that it cannot overwrite any of the lecture's variables.
WRITE_FRAMES_CODE = """__import__("course_tools.publishing.frames", fromlist=["*"]).write_frames(
    get_ipython().last_execution_result.result, __import__("pathlib").Path({folder!r}), {max_frames})"""


def build_site(folder: Path, max_frames: int) -> None:
    """Build the site in `folder`, with at most about `max_frames` pictures for each explorer.

    Sphinx is given a temporary copy of only the published files, so no solution can end up on the site.
    """
    if not (COURSE / "docs/conf.py").exists():
        raise InputError(
            "This copy of the course does not have the sources of the manual. Run the command in a clone of the "
            "course's repository."
        )
    _check_safe_to_overwrite(folder)
    with tempfile.TemporaryDirectory() as temporary:
        source, site = Path(temporary, "source"), Path(temporary, "site")
        for name, content in _source_files().items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        for lecture in sorted(source.glob("lectures/*.ipynb")):
            print(f"Running {lecture.stem} to compute the pictures for its sliders.", flush=True)
            _prepare_lecture(lecture, site, max_frames)
        _run_sphinx(source, site, cache=Path(temporary, "doctrees"))
        shutil.rmtree(folder / "_frames", ignore_errors=True)
        shutil.copytree(site, folder, dirs_exist_ok=True)


def _check_safe_to_overwrite(folder: Path) -> None:
    """Raise an error unless the folder is new, is empty, or holds an earlier build of this site."""
    is_new_or_empty = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    is_earlier_build = all(
        (folder / name).exists() for name in ("searchindex.js", "lectures/00_start_here.html")
    )
    if not (is_new_or_empty or is_earlier_build):
        raise InputError(f"{folder} holds something other than this course's site. Name a new folder.")


def _run_sphinx(source: Path, site: Path, cache: Path) -> None:
    options = [
        "--quiet",
        "--fail-on-warning",
        "--conf-dir",
        str(source / "docs"),
        "--doctree-dir",
        str(cache),
    ]
    exit_code = build_main([*options, str(source), str(site)])
    if exit_code != 0:
        raise InputError("Sphinx reported the problems above. Fix them, and run this command again.")


def _source_files() -> dict[str, bytes]:
    """Return the content of every file that Sphinx needs, by its path."""
    files = {}
    for pattern in PUBLISHED_FILES:
        for path in COURSE.glob(pattern):
            name = path.relative_to(COURSE).as_posix()
            header = UNLISTED_PAGE_HEADER if _is_instructor_page(name) else b""
            files[name] = header + path.read_bytes()
    # The exercises are generated again, because the instructor may have typed answers into exercises/.
    for name, content in exercise_files().items():
        files[f"exercises/{name}"] = content
    files["index.md"] = files.pop("README.md") + _menu_markup().encode()

    script = html_page.joined_script(WEB_FOLDER / "explorers.js")
    # Wrapping the script in a function keeps its names apart from those of the page's other scripts.
    files["docs/static/explorers.js"] = f"(() => {{\n{script}\n}})();".encode()
    files["docs/static/site.css"] = html_page.STYLE_SHEET.encode() + (WEB_FOLDER / "site.css").read_bytes()
    return files


def _is_instructor_page(name: str) -> bool:
    """Return True for each Markdown page other than the front page and the students' manual."""
    return name.endswith(".md") and name.removesuffix(".md") not in ["README", *STUDENT_PAGES]


def _menu_markup() -> str:
    """Return the Markdown from which Sphinx makes the site's menu."""
    sections = []
    for caption, pages in MENU.items():
        lines = ["", "```{toctree}", f":caption: {caption}", ":hidden:", ":glob:", "", *pages, "```", ""]
        sections.append("\n".join(lines))
    return "".join(sections)


def _prepare_lecture(path: Path, site: Path, max_frames: int) -> None:
    """Write the frames of the lecture's widgets into the site, and change the notebook at `path` to show them."""
    notebook = nbformat.read(path, 4)
    frame_folders: dict[str, Path] = {}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            alt_text = output.get("metadata", {}).get("image/png", {}).get("alt")
            if alt_text:
                cell.metadata.mystnb = {"image": {"alt": alt_text}}  # This is where myst-nb looks for it.
            if output.get("data", {}).get("text/plain", "").startswith(WIDGET_PLACEHOLDER):
                folder = f"_frames/{path.stem}/{len(frame_folders)}"
                frame_folders[cell.id] = site / folder
                html = f'<div data-frames="../{folder}">This figure needs JavaScript.</div>'
                output.data = {"text/html": html}
    _run_and_write_frames(notebook.cells, frame_folders, max_frames, path.name)
    nbformat.write(notebook, path)


def _run_and_write_frames(
    cells: list[Any], frame_folders: dict[str, Path], max_frames: int, lecture: str
) -> None:
    """Run the lecture up to its last widget. `frame_folders` gives the folder for each widget, by its cell's id."""
    code = []
    remaining = dict(frame_folders)
    for cell in cells:
        if not remaining:
            break
        if cell.cell_type == "code":
            code.append(cell.source)
        if cell.id in remaining:
            folder = remaining.pop(cell.id)
            code.append(WRITE_FRAMES_CODE.format(folder=str(folder), max_frames=max_frames))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in code])
    try:
        NotebookClient(notebook, store_widget_state=False).execute(cwd=COURSE / "lectures")
    except CellExecutionError as error:
        raise InputError(
            f"{lecture} stopped with an error, so the pictures for its sliders cannot be computed. "
            f"Fix the error below, and run this command again.\n{error}"
        ) from None
