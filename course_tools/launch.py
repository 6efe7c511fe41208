"""Open JupyterLab on the course."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from course_utils.paths import COURSE, NOTEBOOKS, PACKAGE

FIRST_LECTURE = "lectures/00_start_here.ipynb"


def lab_command(folder: Path, notebook: str = FIRST_LECTURE, without_tabs: bool = False) -> list[str]:
    """Return the command for a JupyterLab that only this computer can reach, and that needs no network."""
    return [
        *(sys.executable, "-m", "jupyterlab", "--ServerApp.ip=127.0.0.1", f"--ServerApp.root_dir={folder}"),
        f"--LabApp.default_url=/{'doc' if without_tabs else 'lab'}/tree/{notebook}",
        "--LabApp.extension_manager=readonly",
        "--ServerApp.allow_root=True",  # as in a container
    ]


def lab_environment() -> dict[str, str]:
    """Return the environment variables that add our plugin for the slide show, and our settings.

    The settings keep Jupyter's news from popping up over a slide. They also keep the tab's icon from
    showing a busy kernel: the browser would fetch the icon twice for each move of a slider, which delays
    the picture.
    """
    our_settings = str(Path(__file__).resolve().parent / "jupyter")
    environment = dict(os.environ)
    for name in "JUPYTER_CONFIG_PATH", "JUPYTER_PATH":
        environment[name] = os.pathsep.join(filter(None, [environment.get(name), our_settings]))
    return environment


def start(folder: Path | None, open_it: bool = True) -> int:
    """Run `course start`: bring the student's folder up to date, and run JupyterLab until it is stopped."""
    from .upgrading.folder import update_folder  # the commands that only open JupyterLab do not need it

    folder = default_folder() if folder is None else folder.expanduser().resolve()
    if folder == NOTEBOOKS or is_clone(folder):
        lines = [f"The course is in {folder}."]  # these notebooks are the sources, so they are never updated
    else:
        lines = update_folder(folder, NOTEBOOKS)
    print("\n".join(lines), flush=True)
    return run_lab(folder) if open_it else 0


def default_folder() -> Path:
    """Return the folder for the student's notebooks: the clone, or the folder that `course release` wrote.

    If pip installed the course, use a folder in the home directory, because an upgrade replaces pip's folder.
    """
    is_installed_package = COURSE == PACKAGE
    return Path.home() / "dimensionality-reduction" if is_installed_package else COURSE


def is_clone(folder: Path) -> bool:
    """Return True for a clone of the repository. Only a clone has the instructor's tools."""
    return (folder / "course_tools" / "publishing").is_dir()


def run_lab(folder: Path, notebook: str = FIRST_LECTURE, without_tabs: bool = False) -> int:
    """Run JupyterLab until it is stopped. With `without_tabs`, it shows only this notebook."""
    signal.signal(signal.SIGINT, lambda *_: None)  # Jupyter handles Ctrl+C: it asks before it shuts down
    return subprocess.call(lab_command(folder, notebook, without_tabs), cwd=folder, env=lab_environment())
