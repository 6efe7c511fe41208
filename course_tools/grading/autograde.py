"""Run one notebook against its assignment's tests. No bad cell may cost another its points."""

import re
import threading
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from symtable import symtable
from typing import Any

from ..assignments import Assignment, functions_in, grade_id
from .files import UngradableError
from .notebook import Notebook
from .program import Step, program, saw_it_pass
from .sandbox import CRASHED, TIMED_OUT, Limits, Reply, Session

FATAL = {TIMED_OUT: "ran out of time", CRASHED: "crashed Python", "MemoryError": "ran out of memory"}
SETUP_SECONDS = 120
TIMEOUTS_ALLOWED = 30  # a whole run may take this many times the limit for one statement

interrupted = threading.Event()


@dataclass(kw_only=True)
class Result:
    """How one test went."""

    reply: Reply
    passed_late: bool = False  # not in its place, but at the end of the notebook
    fails_when_spoiled: bool | None = None  # with the function's results made wrong, in the same process
    visible_part_fails: bool = False  # looked into only if the student saw it pass
    failed_once: str = ""  # how, if that did not recur

    @property
    def passed(self) -> bool:
        """Did it?"""
        return self.reply.outcome == "passed"


@dataclass(kw_only=True)
class Run:
    """One pass through a notebook. After anything fatal it starts afresh, without the step at fault."""

    notebook: Notebook
    steps: list[Step]
    limits: Limits
    spoilable: Collection[str]  # the tests that fail when the solution's results are made wrong
    results: dict[str, Result] = field(default_factory=dict)
    failed: dict[Step, str] = field(default_factory=dict)  # statements, with their outcomes
    asked: set[tuple[Step, str]] = field(default_factory=set)
    undefined: set[str] = field(default_factory=set)  # names that were missed
    seconds_used: float = 0

    def finish(self, cache: Path, fills_cache: bool) -> "Run":
        """Run every step."""
        while True:
            with Session(self.limits, cache, fills_cache) as session:
                try:
                    self._try_all(session)
                    return self
                except _Restart:
                    continue

    def _try_all(self, session: Session) -> None:
        assignment = self.notebook.graded_as
        stubs = [cell.source for cell in assignment.stubs]
        for kind, code in [*(("setup", code) for code in assignment.setup), ("stubs", "\n".join(stubs))]:
            if (outcome := self._ask(session, kind, code, SETUP_SECONDS).outcome) != "passed":
                raise UngradableError(f"the course's own set-up code failed ({outcome})")
        for step in self.steps:
            if step.test:
                self._try_test(session, step, assignment)
            elif self.failed.get(step) not in FATAL:
                seconds = max(SETUP_SECONDS if step.kind == "given" else 0, self.limits.seconds)
                if (outcome := self._ask(session, "student", step.code, seconds).outcome) != "passed":
                    self.failed[step] = outcome
                _restart_after(outcome)

    def _try_test(self, session: Session, step: Step, assignment: Assignment) -> None:
        name, first = step.test, self.results.get(step.test)
        full, visible = (_source(book, name) for book in (assignment.solution, assignment.exercise))
        wants_a_try = first is None or not (first.passed or first.reply.outcome in FATAL)
        if wants_a_try and (reply := self._ask_once(session, step, "test", full)):
            if first is None or reply.outcome == "passed":
                self.results[name] = Result(reply=reply, passed_late=first is not None)
            _restart_after(reply.outcome)
        result = self.results[name]
        if result.passed and name in self.spoilable and result.fails_when_spoiled is None:
            if reply := self._ask_once(session, step, "spoiled test", full):
                result.fails_when_spoiled = None if reply.outcome in FATAL else reply.outcome != "passed"
                _restart_after(reply.outcome)
        elif not result.passed and step.kind == "test" and saw_it_pass(self.notebook, name):
            if reply := self._ask_once(session, step, "visible test", visible):
                result.visible_part_fails = reply.outcome != "passed"
                _restart_after(reply.outcome)

    def _ask_once(self, session: Session, step: Step, kind: str, code: str) -> Reply | None:
        if (step, kind) in self.asked:
            return None
        self.asked.add((step, kind))
        return self._ask(session, kind, code, self.limits.seconds)

    def _ask(self, session: Session, kind: str, code: str, seconds: float) -> Reply:
        if self.seconds_used > max(SETUP_SECONDS, TIMEOUTS_ALLOWED * self.limits.seconds):
            raise UngradableError("it takes too long as a whole; try a larger --timeout")
        reply = session.run(kind, code, seconds, interrupted)
        self.seconds_used += reply.seconds
        self.undefined |= {reply.detail} if reply.outcome == "NameError" else set()
        return reply


class _Restart(Exception):
    """The process is gone, or cannot be trusted to go on."""


def _restart_after(outcome: str) -> None:
    if outcome in FATAL:
        raise _Restart


def _source(notebook: Any, name: str) -> str:
    return next(cell.source for cell in notebook.cells if grade_id(cell) == name)


def _names_bound(code: str) -> list[str]:
    symbols = symtable(code, "a given cell", "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()]


def functions_tested(assignment: Assignment, test: str) -> list[str]:
    """The student's functions that a test names."""
    words = set(re.findall(r"\w+", _source(assignment.solution, test)))
    return [
        node.name for cell in assignment.stubs for node in functions_in(cell.source) if node.name in words
    ]


def run_tests(
    notebook: Notebook, limits: Limits, cache: Path, spoilable: Collection[str], fills_cache: bool = False
) -> Run:
    """A quick pass, without our figures and experiments; and a second, where that may have cost points."""
    steps = program(notebook)
    quick = [step for step in steps if step.kind != "demonstration"]
    run = Run(notebook=notebook, steps=quick, limits=limits, spoilable=spoilable).finish(cache, fills_cache)
    lost = {name: result for name, result in run.results.items() if not result.passed}
    attempted = [result for result in lost.values() if result.reply.outcome != "NotImplementedError"]
    shown = {name for step in steps if step.kind == "demonstration" for name in _names_bound(step.code)}
    needs_all = bool(attempted and shown & run.undefined) or any(
        result.visible_part_fails for result in attempted
    )
    outcomes = {result.reply.outcome for result in attempted} | set(run.failed.values() if lost else ())
    stopped = outcomes & {TIMED_OUT, CRASHED}
    if not needs_all and not stopped:
        return run
    steps = [step for step in (steps if needs_all else quick) if not step.test or step.test in lost]
    again = Run(notebook=notebook, steps=steps, limits=limits, spoilable=spoilable).finish(cache, False)
    recovered = {outcome for step, outcome in run.failed.items() if again.failed.get(step) != outcome}
    for name, second in again.results.items():
        first = lost[name].reply.outcome
        if second.reply.outcome not in (first, *FATAL):
            second.failed_once = next((FATAL[way] for way in stopped if way in {first, *recovered}), "")
    again.results = run.results | again.results
    return again
