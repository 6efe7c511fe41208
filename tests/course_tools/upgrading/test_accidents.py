"""Old tabs, old bundles, damaged files, full disks and interruptions."""

import errno
import itertools
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from student_folder import (
    NAME,
    Student,
    answer,
    find,
    replace,
    run,
    save_as_colab_does,
    snapshot,
    text_of_notes,
)

from course_tools.launch import start
from course_tools.upgrading import folder, notebook
from course_tools.upgrading.record import RECORD_FILE

EXTRA_COPY = "exercises/01_work (new 1).ipynb"


def answer_and_save(student, question, text, name=NAME):
    book = student.open()
    answer(book, question, text)
    student.save(book, name)
    return book


def correct(student):
    find(student.course, "title").source += " Corrected."


def is_corrected(student):
    return find(student.open(), "title").source == find(student.course, "title").source


@pytest.mark.parametrize("n_upgrades", [1, 2])
def test_a_tab_from_before_the_upgrades_keeps_its_newer_answer(student, n_upgrades):
    tab = answer_and_save(student, "q1", "older")
    for _ in range(n_upgrades):
        correct(student)
        student.upgrade()
    for old, new in ("older", "newer"), ("newer", "newest"):
        replace(tab, "q1", old, new)
        student.save(tab)
        upgraded = student.upgrade()
        assert run(upgraded)["double"](1) == new and is_corrected(student)
        assert "return" not in text_of_notes(upgraded)


def test_work_that_an_old_tab_overwrote_comes_back_from_the_backups(student):
    tab = student.open()
    correct(student)
    student.upgrade()
    answer_and_save(student, "w1", "Written after the first upgrade.")
    correct(student)
    student.upgrade()
    answer(tab, "q1", "from the old tab")
    student.save(tab)
    upgraded = student.upgrade()
    assert find(upgraded, "w1").source == "Written after the first upgrade."
    assert run(upgraded)["double"](1) == "from the old tab"


@pytest.mark.parametrize("name", [NAME, EXTRA_COPY])
def test_an_old_tab_of_either_copy_undoes_nothing_that_was_gathered(student, name):
    tabs = {EXTRA_COPY: answer_and_save(student, "q1", "in the copy", EXTRA_COPY)}
    tabs[NAME] = answer_and_save(student, "w1", "In the first file.")
    student.upgrade()
    answer(tabs[name], "w2", "In the old tab.")
    student.save(tabs[name], name)
    upgraded = student.upgrade()
    assert run(upgraded)["double"](1) == "in the copy"
    assert [find(upgraded, name).source for name in ("w1", "w2")] == ["In the first file.", "In the old tab."]


def test_of_two_answers_the_one_saved_last_stays_in_the_cell(student):
    answer_and_save(student, "q1", "older")
    book = student.open()
    replace(book, "q1", "older", "newer")
    student.save(book, "exercises/01_work (new 3fa9c1).ipynb")
    upgraded = student.upgrade()
    assert run(upgraded)["double"](1) == "newer" and "older" in text_of_notes(upgraded)


def test_a_copy_is_gathered_when_the_first_file_is_gone(student):
    answer_and_save(student, "q1", "mine", EXTRA_COPY)
    student.path.unlink()
    assert run(student.upgrade())["double"](1) == "mine"


def test_a_copy_that_the_student_named_is_left_alone_and_a_blank_notebook_comes(student):
    answer_and_save(student, "q1", "mine")
    renamed = student.path.rename(student.path.with_name("01_work (new idea).ipynb"))
    student.start()
    assert "mine" in renamed.read_text("utf-8") and student.open().cells == student.course.cells


@pytest.mark.parametrize("record_is_lost", [False, True])
def test_an_older_bundle_changes_no_notebook(student, record_is_lost):
    for _ in range(2):
        correct(student)
        student.release()
    student.start(3)
    if record_is_lost:
        (student.home / RECORD_FILE).unlink()
    before = snapshot(student.path.parent)
    for older in 1, 2:
        student.start(older)
    assert snapshot(student.path.parent) == before


def test_a_correction_reaches_an_old_notebook_that_has_lost_its_stamp(student):
    tab = answer_and_save(student, "q1", "mine")
    replace(student.course, "q1", "What", "Exactly what")
    student.upgrade()
    save_as_colab_does(tab)
    student.save(tab)
    assert "Exactly what" in text_of_notes(student.upgrade())


def test_a_later_release_can_take_a_correction_back(student):
    correct(student)
    student.upgrade()
    replace(student.course, "title", " Corrected.", "")
    student.upgrade()
    assert is_corrected(student)


@pytest.mark.parametrize("damage", ["", "{ cut", "[1]", "null", f'{{"{NAME}": {{"release": 3}}}}'])
def test_a_damaged_record_costs_nothing(student, damage):
    answer_and_save(student, "q1", "mine")
    (student.home / RECORD_FILE).write_text(damage)
    correct(student)
    assert run(student.upgrade())["double"](1) == "mine" and is_corrected(student)


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "damaged"),
        (b'{"cells": [{"cell_ty', "damaged"),
        (b"[]", "damaged"),
        (b"\xff\xfe", "damaged"),
        (b'{"nbformat": 4, "metadata": {}, "cells": [{"metadata": {}}]}', "damaged"),
        (nbformat.writes(new_notebook(cells=[new_code_cell("own")])).encode(), "none of the cells"),
        (None, "read-only"),
    ],
)
def test_a_file_that_cannot_be_merged_is_left_and_the_rest_goes_on(student, content, cause):
    if content is None:
        student.path.chmod(0o444)
    else:
        student.path.write_bytes(content)
    before = student.path.read_bytes()
    correct(student)
    bundle = student.release()
    shutil.copy(bundle / NAME, bundle / "exercises/02_next_week.ipynb")
    said = student.start()
    assert student.path.read_bytes() == before and "Added exercises/02_next_week.ipynb" in said
    assert cause in said and cause in (student.home / "NOT UPDATED.txt").read_text("utf-8")

    student.path.rename(student.home / "set aside")
    student.start()
    assert is_corrected(student) and not (student.home / "NOT UPDATED.txt").exists()


def test_a_damaged_copy_does_not_hold_back_the_notebook(student):
    (student.home / EXTRA_COPY).write_text("{ cut")
    correct(student)
    student.release()
    assert "(new 1).ipynb was not updated" in student.start() and is_corrected(student)
    assert (student.home / EXTRA_COPY).read_text() == "{ cut"


def test_an_unforeseen_error_in_the_merge_leaves_the_file(student, monkeypatch):
    monkeypatch.setattr(notebook, "merge_cells", lambda *_: 1 / 0)
    before = student.path.read_bytes()
    correct(student)
    student.release()
    assert "could not be merged" in student.start() and student.path.read_bytes() == before


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_failure_at_any_step_loses_nothing_and_the_next_start_finishes(tmp_path, monkeypatch, failure):
    for failing_step in itertools.count():
        student = Student(tmp_path / str(failing_step), monkeypatch)
        answer_and_save(student, "q1", "in the copy", EXTRA_COPY)
        answer_and_save(student, "w1", "In the first file.")
        correct(student)
        student.release()
        steps = itertools.count()

        def failing(function, steps=steps, failing_step=failing_step):
            def step(*arguments, **options):
                if next(steps) >= failing_step:  # from then on nothing works, not even cleaning up
                    raise failure
                return function(*arguments, **options)

            return step

        with monkeypatch.context() as patch:
            for owner, name in (os, "fsync"), (Path, "replace"), (Path, "unlink"):
                patch.setattr(owner, name, failing(getattr(owner, name)))
            try:
                student.start()
            except KeyboardInterrupt:
                pass
        assert find(student.open(), "w1").source == "In the first file."
        upgraded = student.upgrade()
        assert run(upgraded)["double"](1) == "in the copy" and is_corrected(student)
        assert len(upgraded.cells) == len(student.course.cells) + 1
        if next(steps) <= failing_step:
            break
    assert failing_step > 10


def test_a_save_during_the_upgrade_is_not_overwritten(student, monkeypatch):
    merge_cells = notebook.merge_cells

    def save_and_merge(*arguments):
        answer_and_save(student, "q1", "just typed")
        return merge_cells(*arguments)

    correct(student)
    student.release()
    with monkeypatch.context() as patch:
        patch.setattr(notebook, "merge_cells", save_and_merge)
        assert "saved during the update" in student.start()
    assert run(student.upgrade())["double"](1) == "just typed" and is_corrected(student)


def test_starts_at_the_same_time_upgrade_once(student):
    answer_and_save(student, "q1", "mine")
    correct(student)
    student.release()
    with ThreadPoolExecutor() as pool:
        said = "\n".join(pool.map(student.start, [2] * 4))
    assert said.count("Updated") == 1 and "not updated" not in said
    assert len(list(student.home.glob("course-backups/*"))) == 1


def test_the_glossary_is_replaced_when_the_course_changes_it(student):
    page = student.home / folder.GLOSSARY
    page.write_text("My own terms.")
    student.upgrade()
    assert page.read_text() == "My own terms."
    student.glossary = "Second glossary."
    student.upgrade()
    student.start(1)
    assert page.read_text() == "Second glossary."
    assert [path.read_text() for path in student.home.glob("course-backups/*/docs/*")] == ["My own terms."]


def test_a_start_never_writes_into_a_clone(student):
    (student.home / "course_tools/publishing").mkdir(parents=True)
    before = snapshot(student.home)
    assert start(student.home, open_it=False) == 0 and snapshot(student.home) == before
