"""`course site`: the course as static pages, from the stored outputs and the explorers' frames."""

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

PUBLISHED = ["README.md", "data/*.md", "docs/*.md", "docs/notes/*.md", "docs/*.py", "docs/images/*"]
PUBLISHED += ["lectures/[0-9][0-9]_*.ipynb"]
MANUAL = ["docs/student", "docs/glossary", "docs/reference", "docs/reading-tables", "docs/departures"]
MANUAL += ["data/README", "data/NOTICES"]
MENU = {"Lectures": ["lectures/*"], "Exercises": ["exercises/*"], "Manual": MANUAL}
WEB = Path(__file__).with_name("web")
LIVE = "[Run this cell in JupyterLab"  # how a widget's stored output begins
WRITE_FRAMES = """__import__("course_tools.publishing.frames", fromlist=["*"]).write_frames(
    get_ipython().last_execution_result.result, __import__("pathlib").Path({folder!r}), {most})"""


def build_site(folder: Path, most_frames: int) -> None:
    """Sphinx sees only a copy of the published files, so it cannot reach a solution."""
    if not (COURSE / "docs/conf.py").exists():
        raise InputError("This copy of the course has no docs/. Run the command in a clone.")
    is_ours = all((folder / name).exists() for name in ("searchindex.js", "lectures/00_start_here.html"))
    if folder.exists() and not is_ours and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} holds something other than this course's site. Name a new folder.")
    with tempfile.TemporaryDirectory() as scratch:
        source, site = Path(scratch, "source"), Path(scratch, "site")
        _gather(source)
        for path in sorted(source.glob("lectures/*.ipynb")):
            print(f"Running {path.stem} for its sliders", flush=True)
            _prepare_lecture(path, site / "_frames", most_frames)
        options = [
            "--quiet",
            "--fail-on-warning",
            "--conf-dir",
            f"{source}/docs",
            "--doctree-dir",
            f"{scratch}/trees",
        ]
        if build_main([*options, str(source), str(site)]):
            raise InputError("Sphinx reported the problems above. Mend them, and run this again.")
        shutil.rmtree(folder / "_frames", ignore_errors=True)
        shutil.copytree(site, folder, dirs_exist_ok=True)


def _gather(source: Path) -> None:
    """The exercises are generated afresh: `exercises/` may hold answers that the instructor typed."""
    files = {
        path.relative_to(COURSE).as_posix(): path.read_bytes()
        for glob in PUBLISHED
        for path in COURSE.glob(glob)
    }
    files |= {f"exercises/{name}": content for name, content in exercise_files().items()}
    for name in files:
        if name.startswith("docs/") and name.endswith(".md") and name.removesuffix(".md") not in MANUAL:
            files[name] = (
                b"---\norphan: true\nnosearch: true\n---\n" + files[name]
            )  # it is for the instructor
    menus = (
        f"\n```{{toctree}}\n:caption: {name}\n:hidden:\n:glob:\n\n" + "\n".join([*MENU[name], "```\n"])
        for name in MENU
    )
    files["index.md"] = files.pop("README.md") + "".join(menus).encode()
    files["docs/static/explorers.js"] = (
        f"(() => {{\n{html_page.joined_script(WEB / 'explorers.js')}\n}})();".encode()
    )
    files["docs/static/site.css"] = html_page.STYLE_SHEET.encode() + (WEB / "site.css").read_bytes()
    for name, content in files.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(content)


def _prepare_lecture(path: Path, frames: Path, most_frames: int) -> None:
    notebook = nbformat.read(path, 4)
    folders: dict[str, Path] = {}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata.mystnb = {"image": {"alt": alt}}  # where myst-nb looks for it
            if output.get("data", {}).get("text/plain", "").startswith(LIVE):
                folders[cell.id] = frames / path.stem / str(len(folders))
                address = f"../{folders[cell.id].relative_to(frames.parent).as_posix()}"
                output.data = {
                    "text/html": f'<div data-frames="{address}">This figure needs JavaScript.</div>'
                }
    _write_frames(notebook.cells, folders, most_frames, path.name)
    nbformat.write(notebook, path)


def _write_frames(cells: list[Any], folders: dict[str, Path], most: int, lecture: str) -> None:
    """Run the lecture as far as its last live figure. `folders` says, by cell id, where each one's frames go."""
    sources, waiting = [], dict(folders)
    for cell in cells:
        if waiting and cell.cell_type == "code":
            sources.append(cell.source)
        if cell.id in waiting:
            sources.append(WRITE_FRAMES.format(folder=str(waiting.pop(cell.id)), most=most))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    try:
        NotebookClient(notebook, store_widget_state=False).execute(cwd=COURSE / "lectures")
    except CellExecutionError as error:
        raise InputError(f"{lecture} does not run, so its sliders cannot be computed.\n{error}") from None
