import shutil

import pytest

from course_tools import assignments
from course_tools.cli import main
from course_tools.publishing import contents, plan, release, schedule
from course_utils.paths import COURSE

UNITS = "01_covariance", "02_pca", "04_lle", "07_tsne"


class Lecturer:
    """A lecturer's copy of a part of the course. The real commands run on it, in this process."""

    def __init__(self, folder, patch, capsys):
        self.clone, self.capsys, self.n_releases = folder / "clone", capsys, 0
        names = [*release.program_paths(), "docs/student.md", "docs/glossary.md", "data/wholesale.csv"]
        names += [f"{kind}/{unit}.ipynb" for unit in UNITS for kind in ("lectures", "solutions")]
        for name in [*names, "lectures/00_start_here.ipynb"]:
            self.write(name, (COURSE / name).read_bytes())
        shutil.copytree(COURSE / "solutions/exam", self.clone / "solutions/exam")
        for module in contents, plan, release, schedule:
            patch.setattr(module, "COURSE", self.clone)
        patch.setattr(plan, "PLAN_FILE", self.clone / "course.toml")
        patch.setattr(assignments, "SOLUTIONS", self.clone / "solutions")
        self.teach(dict.fromkeys(UNITS))

    def write(self, name, content):
        (self.clone / name).parent.mkdir(parents=True, exist_ok=True)
        (self.clone / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def teach(self, dates, title="Maps of data"):
        units = [
            f'[[units]]\nname = "{name}"\n' + (f"release = {day}\n" if day else "")
            for name, day in dates.items()
        ]
        self.write("course.toml", "\n".join([f"title = '{title}'", *units]))

    def run(self, *arguments, exit_code=0):
        assert main(list(map(str, arguments))) == exit_code, self.capsys.readouterr()
        return "".join(self.capsys.readouterr())

    def release(self, *options, exit_code=0):
        """Return the new bundle, and what the command said."""
        self.n_releases += 1
        bundle = self.clone.with_name(f"bundle {self.n_releases}")
        return bundle, self.run("release", bundle, *options, exit_code=exit_code)


@pytest.fixture
def lecturer(tmp_path, monkeypatch, capsys):
    return Lecturer(tmp_path, monkeypatch, capsys)
