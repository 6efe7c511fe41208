"""The commands `grade`, `status`, `use`, `drop` and `reopen`. Each returns the text to print."""

from dataclasses import dataclass, replace
from pathlib import Path

from course_utils._input import InputError

from .. import assignments
from ..assignments import Assignment
from ..assignments.history import load_course
from .collecting.intake import Intake
from .gradebook.book import Gradebook, StudentInAssignment
from .gradebook.folder import GradingFolder
from .gradebook.marks import Mark, mark_id_of
from .gradebook.records import Record
from .gradebook.standings import standings_of
from .reporting.summary import changed_scores, summary
from .reporting.update import update_reports
from .running.batch import run_outdated
from .running.code_answers import CodeAnswer
from .running.results import code_as_markdown
from .running.sandbox import Limits, require_sandbox
from .sites.roster import Roster
from .sites.sheet import as_number
from .submission import read_submission

Course = dict[str, list[Assignment]]  # the versions of each assignment, newest first


@dataclass(frozen=True, kw_only=True)
class RosterOptions:
    """The options --roster, --column and --groups."""

    export: Path
    column: str | None = None
    groups: Path | None = None


def grade(
    source: Path,
    out: Path,
    limits: Limits,
    *,
    expected: str | None = None,
    student_level: int | None = None,
    roster_options: RosterOptions | None = None,
) -> str:
    """Grade the folder or zip `source` into the folder `out`. `expected` is the assignment, if one was named."""
    course, folder = load_course(), GradingFolder(out)
    if expected is not None and expected not in course:
        raise InputError(f"There is no assignment {expected}. Choose from {', '.join(course)}.")
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(
            "--out lies inside the submissions, which are never modified. Name a folder elsewhere."
        )

    # Everything that can be refused comes first, so that a refusal changes nothing.
    intake = Intake(source, course, expected)
    names = [expected] if expected else list(intake.assignments)
    roster = (
        _read_roster(folder, roster_options, [course[name][0] for name in names]) if roster_options else None
    )
    remembered = folder.rosters().get(names[0]) if len(names) == 1 else None
    introduction = intake.name_students(folder.records(), student_level, roster or remembered)
    if limits.sandbox == "bubblewrap":
        require_sandbox()
    if not (out / "state").exists():
        folder.check_sheets_are_ours()

    with folder.locked():
        book = Gradebook(folder)
        scores_before = book.final_scores()
        # A mistyped mark should stop the command now, and not after the notebooks have run.
        remarks = update_reports(book, course) if book.records else []
        intake.store(folder)
        if roster:
            folder.save_roster(names[0], roster)

    graded = {expected} if expected else set(intake.layout.assignment_of.values()) & course.keys()
    limits = replace(limits, private=(assignments.SOLUTIONS, source, out))
    try:
        run_outdated(folder, {name: course[name] for name in graded}, limits)
    finally:  # even after an interruption, no sheet may show a score that a new file has replaced
        report = _report(folder, course, scores_before, graded or None)
    return "\n".join([introduction, *remarks, report])


def status(out: Path) -> str:
    """Read `marks.csv`, bring the sheets and pages up to date, and say what is left to do."""
    folder = GradingFolder.existing(out)
    with folder.locked():
        return _report(folder, load_course(), Gradebook(folder).final_scores(), None)


def choose(out: Path, name: str, choice: str) -> str:
    """Make a file the one that counts (`choice` is "use"), or leave it out ("drop")."""
    course, folder = load_course(), GradingFolder.existing(out)
    with folder.locked():
        book = Gradebook(folder)
        chosen, scores_before = _find_record(book, name), book.final_scores()
        if choice == "use" and (chosen.is_extra or chosen.misfiled_as):
            raise InputError(
                f"{name} is not the assignment that was asked for. Grade it with --assignment {chosen.assignment}."
            )
        remarks = update_reports(book, course)
        keys_of_same_student = _keys_of_same_student(book, chosen)
        for record in book.records:
            if record.key == chosen.key:
                last_run = max(other.last_run for other in book.records)
                folder.save_record(replace(record, choice=choice, chosen_after_run=last_run))
            elif choice == record.choice == "use" and record.key in keys_of_same_student:
                folder.save_record(replace(record, choice=""))
        return "\n".join([*remarks, _report(folder, course, scores_before, {chosen.assignment})])


def reopen(out: Path, name: str, question: str) -> str:
    """Put a settled question before the marker, whose mark then replaces its points."""
    course, folder = load_course(), GradingFolder.existing(out)
    with folder.locked():
        book = Gradebook(folder)
        record, scores_before = _find_record(book, name), book.final_scores()
        questions = [one.name for one in record.questions]
        if question not in questions:
            raise InputError(
                f"{name} has no graded question {question}. It has: {', '.join(questions) or 'none'}."
            )
        if not any(standing.counted.key == record.key for standing in book.standings):
            raise InputError(
                f"{name} is not the file that counts. Take the key from the student's row in grades.csv."
            )
        remarks = update_reports(book, course)
        record.reopened = sorted({*record.reopened, question})
        answer = record.questions[questions.index(question)]
        if (mark := book.marks.of(answer)).points is not None:
            book.marks.add(
                mark_id_of(answer), Mark(comment=mark.comment, conflict=f"its mark was {mark.points:g}")
            )
            book.marks.save()
        _add_missing_code(folder, course, record)
        folder.save_record(record)
        return "\n".join([*remarks, _report(folder, course, scores_before, {record.assignment})])


def _report(
    folder: GradingFolder,
    course: Course,
    scores_before: dict[StudentInAssignment, float],
    names: set[str] | None,
) -> str:
    with folder.locked():
        book = Gradebook(folder)
        remarks = update_reports(book, course)
    return "\n".join([*remarks, *changed_scores(scores_before, book), *summary(book, course, names)]).strip(
        "\n"
    )


def _read_roster(folder: GradingFolder, options: RosterOptions, graded: list[Assignment]) -> Roster:
    """Read the export. What was said about this assignment's column and groups before still holds."""
    if len(graded) != 1:
        raise InputError("A roster is for one assignment. Say which one, with --assignment.")
    assignment, rosters = graded[0], folder.rosters()
    earlier = rosters.pop(assignment.name, None)
    column, groups = options.column, options.groups.read_bytes() if options.groups else None
    if earlier is not None:
        column, groups = column or earlier.column, groups or earlier.groups
    roster = Roster(options.export.read_bytes(), column, groups)
    if options.groups and roster.site != "Canvas":
        raise InputError(
            "--groups only works with a roster from Canvas. Moodle's worksheet has the groups in it."
        )
    if as_number(roster.maximum) not in (None, assignment.max_score):
        raise InputError(
            f"The roster's column {roster.column!r} is out of {roster.maximum}, but {assignment.name} is out of "
            f"{assignment.max_score:g}. Correct that on the course site and export again, or name another --column."
        )
    for name, other in rosters.items():
        # Moodle has a worksheet for each assignment, and they all call the column "Grade".
        is_gradebook_column = roster.site != "Moodle" and roster.column not in (None, "Grade")
        if is_gradebook_column and other.column == roster.column:
            raise InputError(
                f"The column {roster.column!r} already takes the scores of {name}, and the upload would overwrite "
                f"them. Name the column for {assignment.name} with --column."
            )
    return roster


def _find_record(book: Gradebook, name: str) -> Record:
    """Find a file by its key, or by its path if only one file has had that path."""
    matches = [record for record in book.records if name in (record.key, record.file)]
    if len({record.key for record in matches}) != 1:
        problem = "Several files have had the path" if matches else "No file has the key or path"
        raise InputError(f"{problem} {name}. Give a key from {book.folder.path / 'submissions.csv'}.")
    return min(matches, key=lambda record: record.result is None)


def _keys_of_same_student(book: Gradebook, chosen: Record) -> set[str]:
    with_dropped_files = standings_of([replace(record, choice="") for record in book.records], book.rosters)
    groups = [{record.key for record in standing.files} for standing in with_dropped_files]
    return {key for keys in groups if chosen.key in keys for key in keys}


def _add_missing_code(folder: GradingFolder, course: Course, record: Record) -> None:
    """A record of format 2 has no code for a question that the tests settled. Take it from the notebook."""
    if record.assignment not in course or not folder.copy_of(record).exists():
        return
    submission = read_submission(folder.copy_of(record).read_bytes(), course)
    for position, question in enumerate(record.questions):
        if submission and question.is_code and not question.markdown:
            markdown = code_as_markdown(CodeAnswer(submission, question.name))
            record.questions[position] = replace(question, markdown=markdown)
