"""The `course` command."""

import argparse
import io
import sys
from pathlib import Path

from course_utils._input import InputError, check_positive, check_whole


def parser() -> argparse.ArgumentParser:
    """The commands and their options."""
    course = argparse.ArgumentParser(prog="course", description="A course on dimensionality reduction.")
    commands = course.add_subparsers(dest="command", required=True)

    start = commands.add_parser("start", help="open the course in JupyterLab")
    start.add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", help="copy the notebooks here, and work here"
    )
    start.add_argument("--no-open", action="store_true", help="only copy")

    commands.add_parser("build", help="generate exercises/ from solutions/")
    release = commands.add_parser("release", help="write the bundle for students")
    release.add_argument("folder", metavar="DIR", type=Path)
    site = commands.add_parser("site", help="build the course as a static web site")
    site.add_argument("folder", metavar="DIR", type=Path)
    site.add_argument(
        "--frames", metavar="N", type=int, default=200, help="about this many pictures a figure (200)"
    )

    exam = commands.add_parser("exam", help="write the 60-minute test and its key")
    exam.add_argument("--seed", type=int, required=True, help="keep it secret; 0 is the practice test")
    exam.add_argument(
        "--with", dest="later", metavar="LECTURE", type=int, nargs="+", default=[], help="11, 12 or 13"
    )
    exam.add_argument("--out", metavar="DIR", type=Path, required=True)

    grade = commands.add_parser("grade", help="grade a folder or zip of submissions")
    grade.add_argument("submissions", metavar="SUBMISSIONS", type=Path)
    grade.add_argument("--out", metavar="DIR", type=Path, required=True)
    grade.add_argument("--assignment", metavar="NAME", help="refuse notebooks of any other, such as 02_pca")
    grade.add_argument("--timeout", type=float, default=20, help="seconds for a statement or a test (20)")
    grade.add_argument("--memory", type=int, default=2000, help="megabytes for a submission (2000)")
    grade.add_argument("--no-sandbox", action="store_true", help="run students' code with your own rights")
    grade.add_argument(
        "--roster", metavar="FILE", type=Path, help="the site's export; also writes DIR/upload.csv"
    )
    grade.add_argument("--column", metavar="TITLE", help="the roster's column for the scores, if it asks")
    grade.add_argument(
        "--student-level", metavar="N", type=int, help="the part of a path that names the student"
    )

    mark = commands.add_parser("mark", help="mark the written answers in the browser")
    mark.add_argument("folder", metavar="DIR", type=Path)
    for name, does in ("use", "make this file the one that counts"), ("drop", "leave this file out"):
        choice = commands.add_parser(name, help=f"in a grading folder, {does}")
        choice.add_argument("folder", metavar="DIR", type=Path)
        choice.add_argument("file", metavar="KEY", help="its key in DIR/submissions.csv, or its path")
    reopen = commands.add_parser("reopen", help="in a grading folder, mark a settled question yourself")
    reopen.add_argument("folder", metavar="DIR", type=Path)
    reopen.add_argument("file", metavar="KEY", help="its key in DIR/submissions.csv, or its path")
    reopen.add_argument("question", metavar="QUESTION", type=str.lower, help="such as q1 or w2")
    gradescope = commands.add_parser("gradescope", help="write an autograder for Gradescope")
    gradescope.add_argument("name", metavar="NAME", help="the assignment, such as 02_pca")
    gradescope.add_argument("--out", metavar="FILE.zip", type=Path, required=True)
    return course


def run_grade(options: argparse.Namespace) -> str:
    """`course grade`, which has the most options."""
    from .grading.grade import grade
    from .grading.roster import Roster
    from .grading.sandbox import Limits

    check_positive("--timeout", options.timeout)
    check_positive("--memory", options.memory)
    if options.student_level is not None:
        check_whole("--student-level", options.student_level, 1)
    if options.column and not options.roster:
        raise InputError("--column names a column of the roster. Give that too, with --roster.")
    return grade(
        options.submissions,
        options.out,
        Limits(
            seconds=options.timeout,
            megabytes=options.memory,
            sandbox="none" if options.no_sandbox else "bubblewrap",
        ),
        expected=options.assignment,
        level=options.student_level,
        roster=Roster(options.roster.read_bytes(), options.column) if options.roster else None,
    )


def run(options: argparse.Namespace) -> int:
    """Each command imports only what it needs: students do not have the instructor's libraries."""
    if options.command == "start":
        from .launch import start

        return start(options.folder, open_it=not options.no_open)
    if options.command == "grade":
        print(run_grade(options))
    elif options.command == "mark":
        from .grading.marking import mark

        print(mark(options.folder))
    elif options.command in ("use", "drop", "reopen"):
        from .grading.counting import choose
        from .grading.folder import require_grades
        from .grading.reports import write_reports
        from .grading.results import reopen

        require_grades(options.folder)
        if options.command == "reopen":
            reopen(options.folder, options.file, options.question)
        else:
            choose(options.folder, options.file, options.command)
        print(write_reports(options.folder))
    elif options.command == "gradescope":
        from .grading.gradescope import write_autograder

        write_autograder(options.name, options.out)
        print(f"Upload {options.out} as the assignment's autograder. It holds the solution: keep it private.")
    elif options.command == "exam":
        from .publishing.exam import exam

        exam(options.seed, options.out, options.later)
        print(f"Wrote paper.html and key.html in {options.out}.")
    elif options.command == "site":
        from .publishing.site import build_site

        check_whole("--frames", options.frames, 1)
        build_site(options.folder, options.frames)
        print(f"Open {options.folder / 'index.html'}.")
    elif options.command == "release":
        from .publishing.build import release

        release(options.folder)
        print(f"Wrote the students' bundle in {options.folder}.")
    else:
        from .publishing.build import build

        build()
        print("exercises/ is up to date.")
    return 0


def main(arguments: list[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a student's name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return run(options)
    except (InputError, OSError) as error:
        print(f"course {options.command}: {error}", file=sys.stderr)
    except ModuleNotFoundError as error:
        advice = f"In the instructor's clone, run: python course.py {options.command} ..."
        print(
            f"course {options.command} needs {error.name}, which is not installed. {advice}", file=sys.stderr
        )
    except KeyboardInterrupt:
        print("\nInterrupted. Finished work is kept: run the same command to go on.", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
