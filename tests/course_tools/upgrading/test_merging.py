"""What an upgrade does to the cells of a notebook in which a student has worked."""

import copy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from student_folder import (
    BLANK_ANSWER,
    answer,
    answer_cell,
    find,
    grade_id,
    replace,
    run,
    save_as_colab_does,
    strip_everything,
    stub,
    text_of_notes,
    text_outside_notes,
)

from course_tools.upgrading.notes import is_note

EDITORS = pytest.mark.parametrize("editor", [lambda book: None, save_as_colab_does, strip_everything])


def ids(book):
    return [cell.id for cell in book.cells if not is_note(cell)]


def test_the_notice_names_the_changed_section_and_a_backup_of_the_old_file(student):
    book = student.open()
    answer(book, "q1", "mine")
    student.save(book)
    before = student.path.read_bytes()
    replace(student.course, "check", "4", "2 + 2")
    notice, *cells = student.upgrade().cells
    (backup,) = student.home.glob("course-backups/*/exercises/*")
    assert backup.read_bytes() == before
    assert is_note(notice) and backup.relative_to(student.home).as_posix() in notice.source
    assert "Question 1" in notice.source and "Question 2" not in notice.source
    assert [cell.source for cell in cells] == [c.source.replace("== 4", "== 2 + 2") for c in book.cells]


def test_a_second_notice_replaces_the_first_unless_the_student_wrote_in_it(student):
    replace(student.course, "ask-q1", "Write", "Define")
    student.upgrade()
    replace(student.course, "ask-q2", "Write", "Define")
    book = student.upgrade()
    (notice,) = filter(is_note, book.cells)
    assert "Question 1" in notice.source and "Question 2" in notice.source
    notice.source += "\nAsk about this."
    student.save(book)
    replace(student.course, "title", "An", "The")
    assert "Ask about this." in text_of_notes(student.upgrade())


@EDITORS
@pytest.mark.parametrize(
    "old, new", [("dict(", "dict(fixed=1, "), ("# your file", "# a path"), ('","', '";"')]
)
def test_a_setting_survives_a_correction_of_its_cell(student, editor, old, new):
    book = student.open()
    replace(book, "settings", '"example.csv"', '(\n    "birds.csv"\n)')
    book.cells.insert(1, new_code_cell("own = 1"))
    editor(book)
    student.save(book)
    replace(student.course, "settings", old, new)
    upgraded, expected = run(student.upgrade()), run(student.course)
    assert upgraded["table"] == expected["table"] | {"file": "birds.csv"}
    assert upgraded["SEPARATOR"] == expected["SEPARATOR"]


def test_a_line_that_the_student_added_or_deleted_stays_so(student):
    book = student.open()
    replace(book, "settings", 'SEPARATOR = ","', 'DATA_FILE = "birds.csv"')
    student.save(book)
    replace(student.course, "settings", "example", "sample")
    variables = run(student.upgrade())
    assert variables["table"] == {"file": "birds.csv"} and "SEPARATOR" not in variables


@EDITORS
def test_an_answer_stays_when_its_stub_changes_and_a_new_function_is_added(student, editor):
    book = student.open()
    answer(book, "q2", "mine")
    editor(book)
    student.save(book)
    replace(student.course, "q2", "What", "Exactly what")
    find(student.course, "q2").source += f"\n\n\n{stub('quarter')}"
    upgraded = student.upgrade()
    variables = run(upgraded)
    assert variables["half"](1) == "mine" and "quarter" in variables
    assert variables["third"].__doc__.startswith("Exactly") and "Exactly what half" in text_of_notes(upgraded)
    assert "mine" in find(upgraded, "q2").source


@pytest.mark.parametrize("new_id", ["cell-q1", "pasted"])
def test_a_pasted_copy_of_an_answer_keeps_its_place(student, new_id):
    book = student.open()
    book.cells.insert(5, pasted := copy.deepcopy(find(book, "q1")))
    answer(book, "q1", "first try")
    pasted.update(id=new_id, source="def double(x):\n    return 'second try'")
    student.save(book)
    replace(student.course, "q1", "What", "Exactly what")
    upgraded = student.upgrade()
    assert run(upgraded)["double"](1) == "second try" and "first try" in find(upgraded, "cell-q1").source
    assert len(set(ids(upgraded))) == len(book.cells)


@pytest.mark.parametrize("half_with_the_id", [0, 1])
def test_no_new_stub_overrides_a_function_in_a_split_cell(student, half_with_the_id):
    book = student.open()
    halves = [answer_cell("q2", f"def {name}(x):\n    return 'my {name}'") for name in ("half", "third")]
    halves[1 - half_with_the_id].id = "other-half"
    book.cells[6:7] = halves
    student.save(book)
    replace(student.course, "q2", "What", "Exactly what")
    variables = run(student.upgrade())
    assert (variables["half"](1), variables["third"](1)) == ("my half", "my third")


def test_no_new_stub_overrides_a_function_that_was_merged_into_another_cell(student):
    book = student.open()
    answer(book, "q1", "mine")
    find(book, "settings").source += "\n\n" + book.cells.pop(3).source
    student.save(book)
    replace(student.course, "q1", "What", "Exactly what")
    assert run(student.upgrade())["double"](1) == "mine"


def test_cells_that_either_side_moved_or_deleted_stay_so(student):
    book = student.open()
    book.cells.append(book.cells.pop(7))
    book.cells.remove(find(book, "ask-q1"))
    book.cells.insert(-1, new_markdown_cell("More on W2.", id="own"))
    student.save(book)
    replace(student.course, "figure", "len", "list")
    student.course.cells.insert(0, student.course.cells.pop(1))
    student.course.cells.append(new_markdown_cell("## Hand in", id="end"))
    assert ids(student.upgrade()) == [
        *("settings", "title", "cell-q1", "check", "ask-q2", "cell-q2"),
        *("ask-w1", "cell-w1", "ask-w2", "cell-w2", "own", "end", "figure"),
    ]


def test_a_deleted_cell_comes_back_when_the_course_corrects_it(student):
    book = student.open()
    book.cells.remove(find(book, "ask-q1"))
    student.save(book)
    replace(student.course, "ask-q1", "Write", "Define")
    assert ids(student.upgrade()) == ids(student.course)


def test_a_change_of_type_by_either_side_is_kept(student):
    book = student.open()
    book.cells[9] = new_code_cell("print('my proof')", id="retyped", metadata=book.cells[9].metadata)
    student.save(book)
    student.course.cells[7] = new_markdown_cell(student.course.cells[7].source, id="figure")
    replace(student.course, "w1", "Your answer", "Write here")
    upgraded = student.upgrade()
    assert (find(upgraded, "w1").cell_type, find(upgraded, "w1").source) == ("code", "print('my proof')")
    assert find(upgraded, "figure").cell_type == "markdown"


def test_an_answer_follows_its_question_when_the_questions_are_renumbered(student):
    book = student.open()
    answer(book, "w1", "Because.")
    student.save(book)
    for old, new in ("w2", "w3"), ("w1", "w2"):
        find(student.course, old).metadata.nbgrader.grade_id = new
    inserted = answer_cell("w1", BLANK_ANSWER)
    inserted.id = "inserted"
    student.course.cells[8:8] = [new_markdown_cell("## Written 0"), inserted]
    answers = {grade_id(cell): cell.source for cell in student.upgrade().cells}
    assert [answers[name] for name in ("w1", "w2", "w3")] == [BLANK_ANSWER, "Because.", BLANK_ANSWER]


def test_a_blank_answer_without_any_id_is_not_taken_for_another_question(student):
    book = student.open()
    answer(book, "w1", "Because.")
    strip_everything(book)
    student.save(book)
    replace(student.course, "ask-w2", "How", "When")
    *_, first, question, second = student.upgrade().cells
    assert first.source == "Because." and "When" in question.source and grade_id(second) != "w1"


def test_work_on_a_removed_question_is_kept_but_not_added_to_another_answer(student):
    book = student.open()
    answer(book, "q1", "still callable")
    find(book, "w2").update(source="![](attachment:a.png)", attachments={"a.png": {"image/png": "AAAA"}})
    book.cells.append(new_markdown_cell("And so on."))
    student.save(book)
    del student.course.cells[10:], student.course.cells[2:5]
    upgraded = student.upgrade()
    assert run(upgraded)["double"](1) == "still callable" and "q1" not in map(grade_id, upgraded.cells)
    assert "And so on." in text_of_notes(upgraded) and "And so on." not in text_outside_notes(upgraded)
    assert upgraded.cells[-2].attachments == {"a.png": {"image/png": "AAAA"}}


def test_text_typed_into_a_question_is_kept_beside_its_correction(student):
    book = student.open()
    find(book, "ask-w1").source += "\n\nBecause."
    student.save(book)
    replace(student.course, "ask-w1", "Why?", "Why not?")
    assert find(student.upgrade(), "ask-w1").source == "## Written 1\n\nWhy not?\n\nBecause."


def test_figures_and_the_kernel_are_kept_but_not_the_verdict_of_a_corrected_check(student):
    book = student.open()
    book.metadata.kernelspec = {"name": "mine", "display_name": "Mine"}
    outputs = [new_output("display_data", {"image/png": "AAAA"})]
    for name in "settings", "figure", "check":
        find(book, name).outputs = outputs
    replace(book, "check", "4", "4  # why four?")
    student.save(book)
    replace(student.course, "figure", "len", "list")
    replace(student.course, "check", "4", "2 + 2")
    upgraded = student.upgrade()
    assert [find(upgraded, name).outputs for name in ("settings", "figure", "check")] == [
        outputs,
        outputs,
        [],
    ]
    assert find(upgraded, "check") == find(student.course, "check") and "why four?" in text_of_notes(upgraded)
    assert upgraded.metadata.kernelspec.name == "mine"


def test_half_of_an_emoji_is_kept(student):
    book = student.open()
    answer(book, "w1", "Zoë \ud83d")
    student.save(book)
    replace(student.course, "title", "An", "The")
    assert find(student.upgrade(), "w1").source == "Zoë \ud83d"
