"""An upgrade while the notebook is open in JupyterLab."""

from browser import lab
from student_folder import NAME, Student, find, replace, run, text_of_notes


def type_over(tab, old_line, text):
    tab.page.locator(".cm-line", has_text=old_line).first.click()
    for key in "End", "Shift+Home":
        tab.page.keyboard.press(key)
    tab.page.keyboard.insert_text(text)


def save(tab, dialog_button=None):
    tab.page.keyboard.press("Control+s")
    if dialog_button:
        tab.page.get_by_role("button", name=dialog_button).click()
    tab.page.wait_for_function("() => !jupyterapp.shell.currentWidget.context.model.dirty")


def test_a_tab_that_is_saved_over_an_upgrade_keeps_its_newer_answer(chromium, tmp_path, monkeypatch):
    student = Student(tmp_path, monkeypatch)
    notebook = student.open()
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    student.save(notebook)
    with lab.server(student.home) as running:
        tab = lab.Tab(chromium, *running, NAME)
        type_over(tab, "raise NotImplementedError", "return 'older'")
        save(tab)
        tab.page.wait_for_timeout(1000)  # JupyterLab ignores a change within half a second of its own save
        replace(student.course, "q1", "What", "Exactly what")
        replace(student.course, "ask-q1", "Write", "Define")
        assert run(student.upgrade())["double"](1) == "older"

        type_over(tab, "older", "return 'newer'")
        save(tab, "Overwrite")
        tab.close()
        assert "Define" not in find(student.open(), "ask-q1").source
        upgraded = student.upgrade()
        assert run(upgraded)["double"](1) == "newer" and "Define" in find(upgraded, "ask-q1").source
        assert "older" not in text_of_notes(upgraded)

        tab = lab.Tab(chromium, *running, NAME)
        tab.page.locator(".jp-Cell").first.get_by_text("This notebook was updated").last.wait_for()
        tab.close()
