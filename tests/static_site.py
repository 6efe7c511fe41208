"""Build a site with the real command, and look at it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from course_utils.paths import COURSE


def copy_course(folder):
    return shutil.copytree(COURSE, folder / "course", ignore=shutil.ignore_patterns(".*", "site", "dist"))


def run_course(clone, *arguments):
    """Return what the command said."""
    command = [sys.executable, "-m", "course_tools.cli", *arguments]
    environment = os.environ | {"PYTHONPATH": str(clone), "PYTHONUTF8": "1"}
    done = subprocess.run(command, cwd=clone, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@contextmanager
def offline_page(chromium, width=1400):
    """A browser tab in which no script may fail, and nothing may be asked of the network."""
    page, trouble = chromium.new_page(viewport={"width": width, "height": 900}), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request))
    yield page
    page.close()
    assert not trouble


def dead_links(site):
    """Return each link, picture or script whose file or section is missing."""
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.resolve().rglob("*.html")}
    ids = {path: {tag["id"] for tag in page.find_all(id=True)} | {""} for path, page in pages.items()}
    dead = []
    for path, page in pages.items():
        for tag in page.find_all(["a", "img", "script", "link"]):
            address = urlsplit(tag.get("href") or tag.get("src") or "")
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            if not address.scheme and not (
                target.is_file() and unquote(address.fragment) in ids.get(target, [""])
            ):
                dead.append((path.name, address.geturl()))
    return dead
