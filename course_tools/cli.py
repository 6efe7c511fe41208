"""The `course` command."""

import argparse
import sys
from pathlib import Path

from course_utils.validation import InputError, check_positive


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

    exam = commands.add_parser("exam", help="write the 60-minute test and its key")
    exam.add_argument("--seed", type=int, required=True, help="keep it secret; 0 is the practice test")
    exam.add_argument("--out", metavar="DIR", type=Path, required=True)

    grade = commands.add_parser("grade", help="grade a folder or zip of submissions")
    grade.add_argument("submissions", metavar="SUBMISSIONS", type=Path)
    grade.add_argument("--out", metavar="DIR", type=Path, required=True)
    grade.add_argument("--assignment", metavar="NAME", help="refuse notebooks of any other, such as 02_pca")
    grade.add_argument("--timeout", type=float, default=20, help="seconds for a statement or a test (20)")
    grade.add_argument("--memory", type=int, default=2000, help="megabytes for a submission (2000)")
    grade.add_argument("--no-sandbox", action="store_true", help="run students' code with your own rights")
    return course


def run(options: argparse.Namespace) -> int:
    """Each command imports only what it needs: students do not have the instructor's libraries."""
    if options.command == "start":
        from .launch import start

        return start(options.folder, open_it=not options.no_open)
    if options.command == "grade":
        from .grading.grade import grade
        from .grading.sandbox import Limits

        check_positive("--timeout", options.timeout)
        check_positive("--memory", options.memory)
        limits = Limits(options.timeout, options.memory, sandbox=not options.no_sandbox)
        print(grade(options.submissions, options.out, limits, options.assignment))
    elif options.command == "exam":
        from .publishing.exam import exam

        exam(options.seed, options.out)
        print(f"Wrote paper.html and key.html in {options.out}.")
    elif options.command == "site":
        from .publishing.site import build_site

        build_site(options.folder)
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
