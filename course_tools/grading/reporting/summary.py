"""What a command prints at its end: the state of each assignment, and what is left for the instructor to do."""

import shlex
from collections import Counter

from ...assignments import Assignment
from ..gradebook.book import Gradebook, StudentInAssignment
from ..gradebook.scores import Status
from ..gradebook.standings import Standing
from ..sites.matching import same_name
from ..sites.upload import moodle_date_position
from .feedback import name_in_zip, zip_name
from .identical import identical_answers
from .sheets import earlier_file_did_better, label_of, missing_people
from .uploads import choose_scores, upload_name


def summary(book: Gradebook, course: dict[str, list[Assignment]], in_detail: set[str] | None) -> list[str]:
    """Return the lines to print. Assignments that are not `in_detail` get one line. None stands for all."""
    lines = []
    for assignment in sorted({standing.assignment for standing in book.standings} | book.rosters.keys()):
        standings = book.standings_in(assignment)
        lines += ["", f"{assignment or 'Unknown assignment'}: {status_counts(book, assignment)}."]
        if in_detail is None or assignment in in_detail:
            details = _about_files(book, standings) + _about_answers(book, standings, course)
            details += _about_roster(book, assignment) + _about_feedback(book, assignment)
            lines += [f"  {line}" for line in details]
    for copy in sorted(book.folder.path.glob("marks?*.csv")):
        lines += ["", f"{copy} was not read. If it holds marks, let it replace marks.csv, and run status."]
    return [
        *lines,
        "",
        f"All the scores are in {book.folder.path / 'grades.csv'}, and each student's total is in totals.csv.",
        f"To see what the class found hard, open {book.folder.path / 'report.html'}.",
    ]


def status_counts(book: Gradebook, assignment: str) -> str:
    """Say how many submissions have each status, as in "37 graded, 2 to mark, 1 missing"."""
    statuses = Counter(book.score(standing).status for standing in book.standings_in(assignment))
    if assignment in book.rosters:
        statuses[Status.MISSING] = len(missing_people(book, assignment))
    return ", ".join(f"{statuses[status]} {status}" for status in Status if statuses[status])


def changed_scores(before: dict[StudentInAssignment, float], book: Gradebook) -> list[str]:
    """List the scores that were final before this command, and that are different or open again now."""
    after, changes = book.final_scores(), []
    for student, old_score in before.items():
        if after.get(student) != old_score:
            assignment, name, student_id = student
            label = f"{name} ({student_id})" if student_id else name
            now = f"is now {after[student]:g}" if student in after else "is no longer final"
            changes.append(f"{label}, {assignment}: the score was {old_score:g}, and {now}")
    return _listed("These final scores have changed. The course site may still have the old ones", changes)


def _about_files(book: Gradebook, standings: list[Standing]) -> list[str]:
    folder, lines = shlex.quote(str(book.folder.path)), []
    for standing in standings:
        if standing.concern:
            lines.append(f"Confirm which file counts for {label_of(standing)}: {standing.concern}.")
            for file in sorted(standing.files, key=lambda file: bool(file.problem)):
                remark = ", which cannot be graded" if file.problem else ""
                lines.append(f"    python course.py use {folder} {file.key}   # {file.file!r}{remark}")
    ungradable = [
        f"{label_of(one)}: {one.counted.why_no_score}" for one in standings if one.counted.why_no_score
    ]
    lines += _listed("These files could not be graded", ungradable)
    worse = [label_of(standing) for standing in standings if earlier_file_did_better(standing)]
    return lines + _listed(
        "The newest file counts, but it earns less than another file of the student", worse
    )


def _about_answers(
    book: Gradebook, standings: list[Standing], course: dict[str, list[Assignment]]
) -> list[str]:
    lines, folder = [], book.folder.path
    n_open = sum(len(score.to_check) + len(score.to_mark) for score in map(book.score, standings))
    if n_open:
        lines.append(
            f"Answers that need a mark: {n_open}. Run: python course.py mark {shlex.quote(str(folder))}"
        )
    if groups := identical_answers(standings, course):
        lines.append(
            f"Answers that are identical to another student's or to the model answer: "
            f"{sum(len(group.standings) for group in groups)}. See {folder / 'identical_answers.csv'}."
        )
    return lines


def _about_roster(book: Gradebook, assignment: str) -> list[str]:
    roster, standings = book.rosters.get(assignment), book.standings_in(assignment)
    if roster is None:
        return []
    missing = missing_people(book, assignment)
    lines = _listed(
        "These students are on the roster, but have no file", [person.label for person in missing]
    )
    unmatched = [standing.counted.file for standing in standings if not standing.people]
    lines += _listed(
        "These files match nobody on the roster, or more than one person. If the student has left the course, do "
        "nothing. If you named the folder yourself, "
        "name it after the student's id, grade it again, and drop the old file",
        unmatched,
    )
    if unmatched and not any(person.full_name or person.site_id for person in roster.people):
        lines.append("The roster has no names. Export it again with the first and last names included.")
    if missing and roster.site == "Canvas":
        lines += _listed(
            "These files are not named after their student. If they are from groups, add --groups FILE, so that "
            "every member gets the score",
            [standing.counted.file for standing in standings if _may_be_a_canvas_group(standing)],
        )
    if roster.column is None:
        return [
            *lines,
            "The roster has no column for scores, so there is no upload. To name one, use --column.",
        ]

    upload, path = choose_scores(book, assignment), book.folder.path / upload_name(assignment)
    lines.append(
        f"{path} has {len(upload.scores)} of {len(roster.people)} scores, in the column {roster.column!r}."
    )
    lines += _listed("These scores are final, but were left out of the upload", upload.left_out)
    lines += _listed("The upload replaces these scores, which the site already has", upload.replacing)
    if roster.site != "Moodle":
        lines.append(
            "If you have changed scores in this column on the site, export the roster again and give it as "
            "--roster before you import. Then read the lists above, of the scores that are left out or replaced."
        )
    else:
        lines.append(
            "Moodle skips a row whose grade changed on the site after the worksheet was exported. If you have "
            "imported or changed grades since then, export the worksheet again and give it as --roster."
        )
        if moodle_date_position(roster) is None:
            lines.append('Moodle will refuse this upload, because the roster lacks "Last modified (grade)".')
    return lines


def _may_be_a_canvas_group(standing: Standing) -> bool:
    people = standing.people or []
    is_from_canvas = standing.counted.named_by == "Canvas"
    return (
        is_from_canvas and len(people) == 1 and not same_name(standing.counted.student, people[0].full_name)
    )


def _about_feedback(book: Gradebook, assignment: str) -> list[str]:
    final = [one for one in book.standings_in(assignment) if book.score(one).status == Status.GRADED]
    not_in_zip = [label_of(standing) for standing in final if not name_in_zip(standing)]
    n_in_zip = len(final) - len(not_in_zip)
    if not n_in_zip:
        return []
    lines = [
        f"{book.folder.path / zip_name(assignment)} has the feedback for {n_in_zip} of the final scores."
    ]
    return lines + _listed(
        "These students did not hand in on the site, so send their pages yourself", not_in_zip
    )


def _listed(introduction: str, items: list[str]) -> list[str]:
    return [f"{introduction}:", *(f"    {item}" for item in items)] if items else []
