"""`course.py`, with a stand-in for pip that needs no network."""

import importlib.util
import os
import shutil
import subprocess
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from course_tools.cli import parser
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
        (module.library_folders()[0] / "_editable_impl_dimensionality_reduction_course.pth").write_text(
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


def make_own_environment(course):
    venv.create(course.VENV, symlinks=os.name != "nt")
    (course.library_folders()[0] / "pip").mkdir()
    (own_file := course.library_folders()[0] / "my_library.py").touch()
    return own_file


def test_the_users_own_environment_is_used_and_never_deleted(course):
    own_file = make_own_environment(course)
    course.install("")
    assert own_file.exists() and course.is_installed("")

    course.pip_says = "No matching distribution found for numba"
    with pytest.raises(SystemExit, match="rename your own .venv"):
        course.install("[site]")

    # Our installation in it has not made it ours, even when its Python is gone.
    course.PYTHON.unlink()
    with pytest.raises(SystemExit, match="not made by this script"):
        course.install("")
    assert own_file.exists()


def test_a_folder_that_is_not_an_environment_is_left_alone(course):
    course.VENV.mkdir()
    (course.VENV / "notes.txt").touch()
    with pytest.raises(SystemExit, match="Rename it or delete it"):
        course.install("")
    assert os.listdir(course.VENV) == ["notes.txt"]


@pytest.mark.parametrize("python_is_gone", [False, True])
def test_an_environment_of_release_0_2_0_is_replaced_only_if_it_is_broken(course, python_is_gone):
    library = make_own_environment(course)
    (course.VENV / "installed-26c29e164de9a32f").touch()
    if python_is_gone:
        course.PYTHON.unlink()
    course.install("")
    assert course.is_installed("") and library.exists() != python_is_gone


def test_two_starts_at_once_install_once(course, monkeypatch):
    installations, run_pip = [], course.run_pip
    monkeypatch.setattr(course, "run_pip", lambda extras: installations.append(run_pip(extras)))
    with ThreadPoolExecutor() as pool:
        list(pool.map(course.install, ["", ""]))
    assert len(installations) == 1 and course.is_installed("")


def test_every_command_of_the_instructor_installs_the_instructors_libraries(course):
    (commands,) = [action.choices for action in parser()._actions if action.dest == "command"]
    assert [name for name in commands if "instructor" not in course.EXTRAS.get(name, "")] == ["start"]


@pytest.mark.skipif(os.name == "nt" or not shutil.which("unzip"), reason="Colab has a shell and unzip")
@pytest.mark.parametrize("top", ["", "bundle/", "my course/week 1/"])
def test_the_colab_lines_give_pip_a_path(tmp_path, top):
    guide = (COURSE / "docs/student.md").read_text("utf-8").splitlines()
    lines = [line.strip()[1:] for line in guide if line.strip().startswith(("!unzip", "%pip"))]
    with zipfile.ZipFile(tmp_path / "course.zip", "w") as archive:
        archive.writestr(f"{top}course.py", "")
    print_last_argument = 'pip() { echo "${@: -1}"; }'
    script = "\n".join([print_last_argument, *lines])
    target = subprocess.check_output(["bash", "-c", script], cwd=tmp_path, text=True).strip()
    assert target.startswith("./") and (tmp_path / target / "course.py").exists()
