import os

import pytest
from hypothesis import settings

settings.register_profile("course", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("course")


def unavailable(reason):
    """Skip a test that needs something which this machine lacks. In CI, that is a failure."""
    (pytest.fail if os.environ.get("COURSE_SKIP_NOTHING") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def bubblewrap():
    from course_tools.grading.running.sandbox import require_sandbox

    try:
        require_sandbox()
    except ValueError as error:
        unavailable(str(error).partition(". Without")[0])


@pytest.fixture(scope="module")
def chromium():
    from browser import lab

    if not lab.CHROMIUM:
        unavailable("Chromium is not on the PATH, and CHROMIUM does not name it")
    with lab.browser() as running:
        yield running


@pytest.fixture
def course(tmp_path, monkeypatch):
    from tiny_course import Course

    return Course(tmp_path, monkeypatch)
