"""Work on the assignments of the earlier releases, and the folders that those releases graded."""

import copy
import re
import shutil

import nbformat
import pytest
from samples import RELEASE, RELEASE_0_2_0, released_notebooks
from tiny_course import read_rows

from course_tools.cli import main
from course_tools.grading.marking.desk import Desk


def rows(path):
    """The rows of a sheet, with points as numbers, and without the names under which pictures are stored."""
    found = read_rows(path)
    for row in found:
        if row.get("points"):
            row["points"] = float(row["points"].replace(",", "."))
        if row.get("answer"):
            row["answer"] = re.sub(r"!\[.*?\)", "a picture", row["answer"])
    return found


def solved(exercise, solution):
    notebook = copy.deepcopy(exercise)
    for cell, model in zip(notebook.cells, solution.cells, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = model.source if cell.cell_type == "code" else "My thoughts."
    return notebook


@pytest.mark.parametrize("release, n_weekly", [(RELEASE, 9), (RELEASE_0_2_0, 12)], ids=["0.1.0", "0.2.0"])
def test_right_work_on_each_released_assignment_earns_its_points(tmp_path, bubblewrap, release, n_weekly):
    notebooks = released_notebooks(release)
    for student in "blank", "solved":
        (tmp_path / "in" / student).mkdir(parents=True)
    for path, exercise in notebooks.items():
        if weekly := re.fullmatch(r"exercises/(?!10)(\d\d_.+)", path):
            nbformat.write(exercise, tmp_path / "in/blank" / weekly[1])
            nbformat.write(
                solved(exercise, notebooks[f"solutions/{weekly[1]}"]), tmp_path / "in/solved" / weekly[1]
            )
    assert main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out")]) == 0
    found = [(row["score"], row["status"], row["notes"]) for row in rows(tmp_path / "out/grades.csv")]
    untouched = "to check: no question is answered, so this may be the wrong copy of the notebook"
    assert found == [("0", untouched, ""), ("36", "to mark: w1, w2", "")] * n_weekly
    assert {row["answer"] for row in rows(tmp_path / "out/marks.csv")} == {"My thoughts."}


def assert_same(new_rows, old_rows, ignored=()):
    """Every cell of the old sheet is still there. The new sheet may have more columns."""
    columns = [name for name in old_rows[0] if name not in ignored]
    assert [{name: row[name] for name in columns} for row in new_rows] == [
        {name: row[name] for name in columns} for row in old_rows
    ]


@pytest.mark.parametrize("download", ["submissions.zip", "late.zip"])
def test_a_folder_of_format_1_opens_whole_and_keeps_its_late_work(tmp_path, bubblewrap, download):
    shutil.unpack_archive(RELEASE / "graded.zip", tmp_path)
    out = tmp_path / "grades"
    grades, marks = rows(out / "grades.csv"), rows(out / "marks.csv")
    grade = ["grade", str(tmp_path / download), "--out", str(out)]
    for command in ["status", str(out)], grade, grade:
        assert main(command) == 0
        after = rows(out / "grades.csv")
        assert_same(after, grades, ignored=["status", "notes", "feedback"])
        assert_same(rows(out / "marks.csv"), marks)
    assert sum(row["status"] == "graded" for row in after) >= 3
    for row in (row for row in after if row["w1"] not in ("", "0")):
        assert f"Très bien, {row['student']}." in (out / row["feedback"]).read_text("utf-8")
    assert len([*out.glob("feedback/*")]) == len(after)


def test_a_folder_of_format_2_opens_whole_and_can_be_graded_again(tmp_path, bubblewrap, monkeypatch):
    shutil.unpack_archive(RELEASE_0_2_0 / "graded.zip", tmp_path)
    monkeypatch.chdir(tmp_path)
    out = tmp_path / "grades"
    grades, files, marks = (rows(out / f"{name}.csv") for name in ("grades", "submissions", "marks"))
    for command in (
        "status grades",
        "grade late.zip --out grades",
        "grade submissions.zip --out grades --timeout 30",
    ):
        assert main(command.split()) == 0
        assert_same(rows(out / "grades.csv"), grades, ignored=["notes"])
        assert_same(rows(out / "submissions.csv"), files, ignored=["status"])
        assert_same(rows(out / "marks.csv"), marks, ignored=["answer"])
    assert main("grade project.zip --out grades --timeout 30".split()) == 0
    assert_same(rows(out / "grades.csv"), grades, ignored=["notes"])

    pages = {row["file"]: (out / row["feedback"]).read_text("utf-8") for row in grades if row["feedback"]}
    assert all(row["comment"] in pages[row["file"]] for row in marks if row["file"] in pages)
    assert "data:image/png" in pages["onestudent_101_9001_02_pca.ipynb"]
    uploaded = {row["ID"]: row["PCA (77)"] for row in rows(out / "upload_02_pca.csv")}
    assert uploaded == {"": "50.00", "101": "26.5", "102": "28", "104": "39.5", "105": "37.5", "106": "38.5"}
    assert not (out / "upload.csv").exists()  # importing that sheet would erase other grades
    assert "Answer w2 of three, again" in Desk("grades").answer["student"]


@pytest.mark.parametrize("release", [RELEASE, RELEASE_0_2_0], ids=["0.1.0", "0.2.0"])
def test_a_final_project_of_each_release_can_be_marked(tmp_path, release):
    notebooks = released_notebooks(release)
    project = solved(
        *(notebooks[f"{folder}/10_final_project.ipynb"] for folder in ("exercises", "solutions"))
    )
    (tmp_path / "in/student").mkdir(parents=True)
    nbformat.write(project, tmp_path / "in/student/project.ipynb")
    assert main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out"), "--no-sandbox"]) == 0
    (row,) = rows(tmp_path / "out/grades.csv")
    assert (row["max_score"], row["status"]) == ("50", "to mark: w1, w2, w3, w4, w5, w6, w7")
