"""What leaves the instructor's clone: the bundle, the wheel, a git install and the site."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

from course_tools import student_copy
from course_tools.cli import main
from course_tools.publishing.assignments import load_assignments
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
            if re.match(r"[qw]\d", cell.metadata.get("nbgrader", {}).get("grade_id", "")):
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
    assert not [name for name in files if re.search("(solutions|grading|publishing)/", name)]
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


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The course's sources, with what an instructor's folder collects."""
    folder = tmp_path_factory.mktemp("clone") / "course"
    shutil.copytree(COURSE, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "site", "dist"))
    (folder / "exercises/.ipynb_checkpoints").mkdir()
    shutil.copy(folder / "solutions/02_pca.ipynb", folder / "exercises/.ipynb_checkpoints")
    return folder


@pytest.fixture(scope="module")
def archives(clone):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", clone], check=True, capture_output=True)
    return next(clone.glob("dist/*.whl")), next(clone.glob("dist/*.tar.gz"))


def modules_in(package):
    return {path.relative_to(package) for path in package.rglob("*") if path.suffix in (".py", ".js", ".css")}


def install_and_start(target, folder):
    """Into a new environment that borrows this one's libraries, but not its copy of the course."""
    environment = folder / "python"
    venv.create(environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": str(environment)})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *offline, target], check=True, cwd=folder)
    home = folder / "mes études"
    course = shutil.which("course", path=paths["scripts"])
    subprocess.run([course, "start", home, "--no-open"], check=True, cwd=folder)
    for kind in "lectures", "exercises":
        assert sorted(os.listdir(home / kind)) == sorted(path.name for path in COURSE.glob(f"{kind}/*.ipynb"))
    program = "import course_utils as c; c.datasets.mnist(), c.datasets.films(), c.explore, c.check; print(c.__file__)"
    package = Path(subprocess.check_output([python, "-c", program], cwd=home, text=True).strip()).parent
    assert package.is_relative_to(environment) and modules_in(package) == modules_in(COURSE / "course_utils")
    assert files_in(package.parent / "course_tools/jupyter") == files_in(COURSE / "course_tools/jupyter")


def test_the_wheel_and_the_source_archive_hold_no_solution(archives):
    with zipfile.ZipFile(archives[0]) as wheel, tarfile.open(archives[1]) as source:
        assert_no_leak({name: wheel.read(name) for name in wheel.namelist()})
        assert_no_leak({name: source.extractfile(name).read() for name in source.getnames()})


def test_installing_from_the_wheel(archives, tmp_path):
    install_and_start(archives[0], tmp_path)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_installing_from_a_git_url(clone, tmp_path):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in ["init"], ["add", "."], [*identity, "commit", "-m", "test"]:
        subprocess.run(["git", *command], cwd=clone, check=True, capture_output=True)
    install_and_start(f"git+{clone.as_uri()}", tmp_path)


def test_the_bundle_holds_no_solution_and_installs(tmp_path, capsys):
    bundle = tmp_path / "bundle"
    assert main(["release", str(bundle)]) == 0
    assert_no_leak(files_in(bundle))
    assert "python course.py start" in (bundle / "README.md").read_text("utf-8")
    install_and_start(bundle, tmp_path)
    assert main(["release", str(bundle)]) == 1 and "not empty" in capsys.readouterr().err


def test_starting_again_keeps_work_and_announces_a_newer_version_once(tmp_path, monkeypatch):
    source, home = tmp_path / "course", tmp_path / "home"
    (source / "exercises").mkdir(parents=True)
    monkeypatch.setattr(student_copy, "COURSE", source)
    for name in "ab":
        (source / f"exercises/{name}.ipynb").write_text("first version")
    student_copy.copy_course(home)
    (home / "exercises/a.ipynb").write_text("my work")
    (home / "exercises/b.ipynb").unlink()
    assert student_copy.copy_course(home) == [f"Copied 1 notebooks to {home}."]
    (source / "exercises/a.ipynb").write_text("second version")
    assert "exercises/a.ipynb has a newer version" in student_copy.copy_course(home)[1]
    assert len(student_copy.copy_course(home)) == 1
    assert (home / "exercises/a.ipynb").read_text() == "my work"
    assert next(home.glob("exercises/a (new*")).read_text() == "second version"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "course_tools.cli", "site", folder], check=True)  # warnings fail it
    return folder


def test_the_site_has_everything_but_the_solutions(site):
    files = files_in(site)
    assert_no_leak(files)
    assert {"lectures/04_lle.html", "exercises/04_lle.html", "docs/reference.html"} <= set(files)
    assert b'id="course_utils.lle.fit"' in files["docs/reference.html"]


def test_the_site_shows_maths_and_figures_and_searches_offline(site, chromium):
    page, requests = chromium.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((site / "lectures/04_lle.html").as_uri())
    page.wait_for_selector("mjx-container")
    assert "$" not in "".join(page.locator("article p").all_inner_texts())
    figures = page.eval_on_selector_all(
        "article img", "all => all.map(i => i.naturalWidth && i.alt.includes(' '))"
    )
    assert len(figures) > 5 and all(figures)
    page.goto((site / "search.html").as_uri() + "?q=perplexity")
    page.wait_for_selector("#search-results a[href*='07_tsne']")
    assert all(url.startswith(("file:", "data:")) for url in requests)
