"""`course.py`, with a stand-in for pip that needs no network."""

import importlib.util
import os
import shutil
import subprocess

import pytest

from course_utils.paths import COURSE


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Its `pip_says` is the error of the next installation, if any."""
    root = tmp_path / "Ángel José/course"
    (root / "course_utils").mkdir(parents=True)
    (root / "course_utils/__init__.py").write_text("from . import part")
    (root / "course_utils/part.py").write_text("")
    for name in "course.py", "requirements.txt", "pyproject.toml":
        shutil.copy(COURSE / name, root)
    spec = importlib.util.spec_from_file_location("course", root / "course.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.pip_says, run = "", subprocess.run

    def with_stand_in(command, **options):
        if "pip" not in command:
            return run([*command, *["--without-pip"] * ("venv" in command)], **options)
        (module.libraries()[0] / "_editable_impl_dimensionality_reduction_course.pth").write_text(
            str(root), "utf-8"
        )
        return subprocess.CompletedProcess(command, bool(module.pip_says), "", module.pip_says)

    monkeypatch.setattr(subprocess, "run", with_stand_in)
    return module


def test_the_package_is_found_without_a_pth_file_from_any_folder(course, tmp_path):
    course.install("")
    assert not list(course.VENV.rglob("*.pth"))
    program = [course.PYTHON, "-c", "import course_utils.part; print(ascii(course_utils.part.__file__))"]
    found = subprocess.check_output(program, cwd=tmp_path, text=True, env=os.environ | {"PYTHONPATH": ""})
    assert found.strip() == ascii(str(course.ROOT / "course_utils/part.py"))


@pytest.mark.parametrize(
    "error, cause",
    [
        ("ERROR: No matching distribution found for numba", "no wheel for this Python .3"),
        (
            "WARNING: Retrying after NewConnectionError\nERROR: No matching distribution found",
            "reach the network",
        ),
        ("HINT: this system does not have Windows Long Path support enabled.", "too long for Windows"),
    ],
)
def test_a_failed_installation_names_its_cause_and_is_not_reused(course, error, cause):
    course.pip_says = error
    with pytest.raises(SystemExit, match=cause):
        course.install("")
    (course.VENV / "left over").touch()
    course.pip_says = ""
    course.install("")
    assert not (course.VENV / "left over").exists()


def test_a_working_installation_outlasts_a_lost_network(course):
    course.install("")
    course.pip_says = "Retrying"
    with pytest.raises(SystemExit, match="network"):
        course.install("[site]")
    course.install("")


def test_a_python_without_venv_is_named(course, monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, 1))
    with pytest.raises(SystemExit, match="python3-venv"):
        course.install("")
