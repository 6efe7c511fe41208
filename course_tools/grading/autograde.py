"""Run one submission against one assignment's tests. No bad cell may cost another its points."""

import threading
import time
from pathlib import Path

from ..publishing.assignments import Assignment, grade_id
from .answers import Work
from .sandbox import CRASHED, TIMED_OUT, Limits, Session
from .submissions import UngradableError

FATAL = {TIMED_OUT: "ran out of time", CRASHED: "crashed Python", "MemoryError": "ran out of memory"}
SETUP_SECONDS = 120
TIMEOUTS_ALLOWED = 30  # a whole submission may take this many times the limit for one statement

interrupted = threading.Event()


def run_tests(
    work: Work, assignment: Assignment, limits: Limits, cache: Path, trusted: bool = False
) -> dict[str, str]:
    """Each test's outcome. After anything fatal, start afresh without the statement or test at fault."""
    statements, missing_imports = list(work.statements), []
    outcomes: dict[str, str] = {}
    deadline = time.monotonic() + max(SETUP_SECONDS, TIMEOUTS_ALLOWED * limits.seconds)
    seconds = SETUP_SECONDS if trusted else limits.seconds  # the first run also compiles

    def run(session: Session, kind: str, code: str) -> str:
        if interrupted.is_set():
            raise KeyboardInterrupt
        if time.monotonic() > deadline:
            raise UngradableError("it takes too long as a whole; try a larger --timeout")
        return session.run(kind, code, SETUP_SECONDS if kind == "setup" else seconds)

    def attempt(session: Session) -> None:
        for code in assignment.setup:
            if (outcome := run(session, "setup", code)) != "passed":
                raise UngradableError(f"the course's own set-up code failed ({outcome})")
        for number, code in list(statements):
            outcome = run(session, "student", code)
            if outcome in FATAL:
                statements.remove((number, code))
                work.notes.append(f"a statement in cell {number} {FATAL[outcome]} and was left out")
                return
            if outcome == "ModuleNotFoundError":
                missing_imports.append(number)
        for test in assignment.tests[len(outcomes) :]:
            outcomes[grade_id(test)] = outcome = run(session, "test", test.source)
            if outcome in FATAL:
                work.notes.append(f"{grade_id(test)} {FATAL[outcome]}")
                return

    while len(outcomes) < len(assignment.tests):
        with Session(limits, cache, trusted) as session:
            attempt(session)
    if "ModuleNotFoundError" in outcomes.values() or (missing_imports and "NameError" in outcomes.values()):
        raise UngradableError("its answers import a module that is not installed here")
    return outcomes
