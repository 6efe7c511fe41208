"""Bring every sheet and page of a grading folder up to date with its records and marks."""

from ...assignments import Assignment
from ..gradebook import marks_sheet
from ..gradebook.book import Gradebook
from ..gradebook.outdated_marks import reopen_outdated_marks
from ..sites.upload import upload_sheet
from . import sheets
from .class_report import class_report
from .feedback import write_feedback
from .identical import identical_answers
from .totals import totals_sheet
from .uploads import choose_scores, remember_scores, upload_name


def update_reports(book: Gradebook, course: dict[str, list[Assignment]]) -> list[str]:
    """Read what was typed into `marks.csv`, and then write everything. The caller must hold the folder's lock.

    Returns remarks on `marks.csv` for the instructor.
    """
    folder = book.folder
    folder.check_sheets_are_ours()
    remarks = marks_sheet.read_edits(folder, book.marks)
    reopen_outdated_marks(book)
    marks_sheet.write_sheet(folder, book.marks, book.standings)
    contents = {
        "grades.csv": sheets.grades_sheet(book),
        "submissions.csv": sheets.submissions_sheet(book),
        "identical_answers.csv": sheets.identical_sheet(identical_answers(book.standings, course)),
        "totals.csv": totals_sheet(book),
        "report.html": class_report(book, course),
    }
    for assignment, roster in book.rosters.items():
        if roster.column is not None:
            scores = choose_scores(book, assignment).scores
            remember_scores(book, assignment, scores)
            contents[upload_name(assignment)] = upload_sheet(roster, scores)
    folder.replace_sheets(contents)
    write_feedback(book)
    return remarks
