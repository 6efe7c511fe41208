"""What students' code can reach, for an instructor who is root or is not, on an old or a locked-down Ubuntu."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
from tiny_course import (
    work,
)

from course_tools import assignments
from course_tools.grading.running import sandbox
from course_utils.paths import COURSE


def test_the_sandbox_hides_files_and_the_network(course, bubblewrap):
    course.hand_in("other", work())
    hidden = [course.solutions, course.inbox, course.out, Path(__file__), assignments.COURSE / "solutions"]
    hidden += [path for path in Path.home().iterdir() if path.is_file()]
    with socket.create_server(("127.0.0.1", 0)) as server:
        looks = f"""
import os, socket, course_utils
def double(x):
    assert not any(map(os.path.exists, {[str(path) for path in hidden]}))
    assert socket.socket().connect_ex({server.getsockname()}) != 0
    assert not os.access(course_utils.__file__, os.W_OK) and not os.access("/", os.W_OK)
    return 2 * x"""
        course.hand_in("curious", work(looks))
        assert course.grades()["curious"]["q1"] == "4"
        shutil.rmtree(course.out)
        assert course.grades("--no-sandbox")["curious"]["q1"] == "0"  # so the looks can see


def test_without_a_sandbox_grading_stops(course, monkeypatch, capsys):
    course.hand_in("a", work())
    monkeypatch.setattr(sandbox.shutil, "which", lambda _: None)
    assert course.run() == 1 and not course.out.exists()
    assert "--no-sandbox" in capsys.readouterr().err


FORKS = """import os, time
def double(x):
    for started in range(100):
        try:
            if not os.fork():
                time.sleep(20), os._exit(0)
        except BlockingIOError:
            return 2 * x * (os.getuid() != 0)"""


def command(course):
    return course.process("grade", course.inbox, "--out", course.out, "--timeout", "3")


@pytest.mark.parametrize("linked", ["the environment", "the base Python"])
def test_python_may_be_reached_through_a_symbolic_link(course, bubblewrap, tmp_path, linked):
    course.hand_in("a", work())
    link, python = tmp_path / "link", tmp_path / "link/bin/python"
    if linked == "the environment":
        link.symlink_to(sys.prefix)
    else:  # as with pyenv or uv, whose folder "3.11" is a link to "3.11.7"
        link.symlink_to(sys.base_prefix)
        subprocess.run([link / "bin/python3", "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
        libraries = next(tmp_path.glob("venv/lib/*/site-packages"))
        libraries.rmdir()
        libraries.symlink_to(sysconfig.get_path("purelib"))
        python = tmp_path / "venv/bin/python"
    subprocess.run([python, *command(course)[1:]], check=True)
    assert [(row["score"], row["status"]) for row in course.rows()] == [("6", "graded")]


def test_the_number_of_processes_is_limited_even_for_root(course, bubblewrap):
    course.hand_in("a", work(FORKS))
    assert course.grades()["a"]["q1"] == "4"


def test_grading_as_an_ordinary_user(course, bubblewrap, tmp_path):
    course.hand_in("a", work(FORKS))
    as_user = []
    if os.geteuid() == 0:  # Python may lie in root's home, so give the user a view in which it can be reached
        as_user = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", Path.home(), "--tmpfs", "/tmp"]
        for path in map(Path, [sys.base_prefix, sys.prefix, COURSE, tmp_path]):
            as_user += [word for parent in path.parents[::-1] for word in ("--dir", parent)] + [
                "--bind",
                path,
                path,
            ]
        as_user += [
            "setpriv",
            "--reuid=4321",
            "--regid=4321",
            "--clear-groups",
            "--inh-caps=-all",
            "--ambient-caps=-all",
        ]
        os.chown(tmp_path, 4321, 4321)
    subprocess.run(
        [*as_user, *command(course)],
        check=True,
        env=os.environ | dict.fromkeys(["HOME", "TMPDIR"], str(tmp_path)),
    )
    assert course.rows()[0]["score"] == "6" and (course.out / "grades.csv").stat().st_uid != 0


def pretend_bwrap(script, folder, patch):
    (folder / "bwrap").write_text(f'#!/bin/sh\n{script}\nexec {shutil.which("bwrap")} "$@"\n')
    (folder / "bwrap").chmod(0o755)
    patch.setenv("PATH", f"{folder}:{os.environ['PATH']}")


def test_no_option_is_used_that_ubuntu_22_04_lacks(course, bubblewrap, tmp_path, monkeypatch):
    newer = "--size|--disable-userns|--assert-userns-disabled|--argv0|--level-prefix|--*overlay*|--*bind-fd"
    pretend_bwrap(f'for word; do case "$word" in {newer}) exit 1;; esac; done', tmp_path, monkeypatch)
    course.hand_in("a", work())
    assert course.grades()["a"]["score"] == "6"


def test_where_apparmor_forbids_it_the_fix_is_given(course, bubblewrap, tmp_path, monkeypatch, capsys):
    pretend_bwrap("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1", tmp_path, monkeypatch)
    monkeypatch.setattr(sandbox, "APPARMOR_SWITCH", tmp_path / "switch")
    sandbox.APPARMOR_SWITCH.write_text("1\n")
    course.hand_in("a", work())
    assert course.run() == 1
    assert re.search(r"userns, }' \| sudo tee .*\n +sudo apparmor_parser -r", capsys.readouterr().err)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal that suspends a process")
def test_suspending_the_grader_costs_nobody(course, tmp_path):
    started, resumed = tmp_path / "started", tmp_path / "resumed"
    waits = f"""import os, time
def double(x):
    open({str(started)!r}, "w")
    while not os.path.exists({str(resumed)!r}): time.sleep(0.02)
    return 2 * x"""
    course.hand_in("a", work(waits))
    with subprocess.Popen([*command(course), "--no-sandbox"]) as grader:
        while not started.exists() and grader.poll() is None:
            time.sleep(0.02)
        grader.send_signal(signal.SIGSTOP)
        time.sleep(4)
        grader.send_signal(signal.SIGCONT)
        time.sleep(0.3)
        resumed.touch()
    assert [(row["score"], row["status"]) for row in course.rows()] == [("6", "graded")]


def test_a_link_to_the_solution_is_not_followed(course):
    (course.inbox / "a").mkdir(parents=True)
    (course.inbox / "a/01_double.ipynb").symlink_to(course.solutions / "01_double.ipynb")
    assert course.grades("--no-sandbox")["a"]["score"] == ""
