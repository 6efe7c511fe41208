"""Students' folders that releases 0.1.0 and 0.2.0 really made, upgraded by the real command."""

import os
import re
import time
import zipfile

import nbformat
import pytest
from samples import RELEASE, RELEASE_0_2_0
from student_folder import find, snapshot, text_of_notes, text_outside_notes

from course_tools.cli import main
from course_tools.upgrading.notes import is_note
from course_tools.upgrading.record import RECORD_FILE, RECORD_FILE_OF_0_1_0
from course_utils.paths import COURSE


def unpack(release, folder):
    with zipfile.ZipFile(release / "student_folder.zip") as archive:
        for member in archive.infolist():
            saved_at = time.mktime((*member.date_time, 0, 0, -1))
            os.utime(archive.extract(member, folder), (saved_at, saved_at))


def start(folder):
    assert main(["start", str(folder), "--no-open"]) == 0
    assert not (folder / "NOT UPDATED.txt").exists()


def typed_texts(paths):
    return {text for path in paths for text in re.findall(r"TYPED [\w ,]+", path.read_text("utf-8"))}


def functions_of(cell):
    return set(re.findall(r"(?m)^def (\w+)", cell.source))


@pytest.mark.parametrize("record_is_lost", [False, True])
@pytest.mark.parametrize("release", [RELEASE, RELEASE_0_2_0], ids=["0.1.0", "0.2.0"])
def test_a_released_folder_upgrades_whole(tmp_path, release, record_is_lost):
    unpack(release, tmp_path)
    for name in [RECORD_FILE, RECORD_FILE_OF_0_1_0] if record_is_lost else []:
        (tmp_path / name).unlink(missing_ok=True)
    old_files = {path.read_bytes() for path in tmp_path.glob("*/*.ipynb")}
    sources = [*COURSE.glob("lectures/*.ipynb"), *COURSE.glob("exercises/*.ipynb")]
    targets = {tmp_path / source.relative_to(COURSE): source for source in sources}
    typed = {path: typed_texts(path.parent.glob(f"{path.stem}*")) for path in targets}
    assert sum(map(len, typed.values())) > 70

    start(tmp_path)
    assert set(tmp_path.glob("*/*.ipynb")) == set(targets)
    assert old_files <= {path.read_bytes() for path in tmp_path.rglob("*.ipynb")}
    for path, source in targets.items():
        assert typed_texts([path]) == typed[path]
        upgraded, new = nbformat.read(path, 4), nbformat.read(source, 4)
        nbformat.validate(upgraded)
        answered = {cell.id for cell in upgraded.cells if "TYPED" in cell.source}
        given = [cell.source for cell in upgraded.cells if cell.id not in answered and not is_note(cell)]
        if record_is_lost:
            # Nothing then says that the lecturer added this line, so it is kept as the student's.
            given = [text.removesuffix("\n\nThe deadline is Friday.") for text in given]
        # A function may have moved to a cell of its own. Its new stub must not override the student's answer.
        defined = {name for cell in upgraded.cells if cell.id in answered for name in functions_of(cell)}
        expected = [cell for cell in new.cells if cell.id not in answered]
        assert given == ["" if functions_of(cell) & defined else cell.source for cell in expected]

    project = nbformat.read(tmp_path / "exercises/10_final_project.ipynb", 4)
    (settings,) = [cell for cell in project.cells if "\nDATA_FILE = " in cell.source and not is_note(cell)]
    assert 'DATA_FILE = "TYPED birds.csv"' in settings.source and "work.read(" in settings.source
    assert "scan.png" in find(nbformat.read(tmp_path / "exercises/02_pca.ipynb", 4), "w1").attachments

    before = snapshot(tmp_path)
    start(tmp_path)
    assert snapshot(tmp_path) == before


def test_the_newest_answer_from_each_copy_is_the_one_that_is_graded(tmp_path):
    unpack(RELEASE_0_2_0, tmp_path)
    start(tmp_path)
    pca = nbformat.read(tmp_path / "exercises/02_pca.ipynb", 4)
    assert "revised in new 1" in find(pca, "q1").source and "TYPED 02 q1" in text_of_notes(pca)
    assert "revised in the first file" in find(pca, "q2").source
    assert "revised in new 2" in find(pca, "w2").source
    assert text_outside_notes(pca).count("def helper") == text_outside_notes(pca).count("own cell") == 1
    distances = nbformat.read(tmp_path / "exercises/11_distances.ipynb", 4)
    assert all(f"TYPED 11 {name}" in find(distances, name).source for name in ("q1", "q2", "w1"))
    project = nbformat.read(tmp_path / "exercises/10_final_project.ipynb", 4)
    assert [len(cell.outputs) for cell in project.cells if "TYPED" in cell.source and "outputs" in cell] == [
        1
    ]
