"""Work on the assignments of release 0.1.0, and a folder that it graded."""

import copy
import csv
import re
import shutil

import nbformat
import pytest
from samples import RELEASE, released_notebooks

from course_tools.cli import main

RELEASED = released_notebooks()
WEEKLY = [name.removeprefix("exercises/") for name in RELEASED if re.match(r"exercises/0", name)]


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def solved(name):
    notebook = copy.deepcopy(RELEASED[f"exercises/{name}"])
    for cell, model in zip(notebook.cells, RELEASED[f"solutions/{name}"].cells, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = model.source if cell.cell_type == "code" else "My thoughts."
    return nbformat.writes(notebook)


def test_right_work_on_each_released_assignment_earns_its_points(tmp_path, bubblewrap):
    for student, make in (
        ("solved", solved),
        ("blank", lambda name: nbformat.writes(RELEASED[f"exercises/{name}"])),
    ):
        (tmp_path / "in" / student).mkdir(parents=True)
        for name in WEEKLY:
            (tmp_path / "in" / student / name).write_text(make(name), "utf-8")
    assert main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out")]) == 0
    found = [(row["score"], row["status"], row["notes"]) for row in rows(tmp_path / "out/grades.csv")]
    assert found == [("0", "graded", ""), ("36", "to mark: w1, w2", "")] * 9
    assert {row["answer"] for row in rows(tmp_path / "out/marks.csv")} == {"My thoughts."}


@pytest.mark.parametrize("download", ["submissions.zip", "late.zip"])
def test_a_folder_of_format_1_opens_whole_and_keeps_its_late_work(tmp_path, bubblewrap, download):
    shutil.unpack_archive(RELEASE / "graded.zip", tmp_path)
    out, columns = tmp_path / "grades", ["student", "student_id", "score", "max_score", "w1", "w2", "file"]
    before, marks = rows(out / "grades.csv"), rows(out / "marks.csv")
    for _ in range(2):
        assert main(["grade", str(tmp_path / download), "--out", str(out)]) == 0
        after = rows(out / "grades.csv")
        assert [[row[name] for name in columns] for row in after] == [
            [row[name] for name in columns] for row in before
        ]
        assert rows(out / "marks.csv") == marks
    assert sum(row["status"] == "graded" for row in after) >= 3
    for row in (row for row in after if row["w1"] not in ("", "0")):
        assert f"Très bien, {row['student']}." in (out / row["feedback"]).read_text("utf-8")
    assert len([*out.glob("feedback/*")]) == len(after)
