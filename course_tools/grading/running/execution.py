"""Run one notebook against its assignment's tests, so that a bad cell cannot cost another question its points."""

import threading
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from symtable import symtable
from typing import Any

from ...assignments import grade_id
from ..gradebook.records import PASSED
from ..submission import Submission, UngradableError
from .sandbox import CRASHED, TIMED_OUT, Limits, Reply, Session
from .steps import Step, steps_of

# After these outcomes the process is gone or unreliable, and a new one is started.
FATAL_OUTCOMES = {TIMED_OUT: "ran out of time", CRASHED: "crashed Python", "MemoryError": "ran out of memory"}
SETUP_SECONDS = 120  # for one statement of our own setup code
TIMEOUTS_PER_NOTEBOOK = 60  # a whole notebook may take this many times the limit for one statement


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """What all the notebooks of one run of `course grade` share."""

    limits: Limits
    cache: Path  # compiled code, which each notebook gets a copy of
    fills_cache: bool = False  # True only while the solution is running
    stop: threading.Event = field(default_factory=threading.Event)  # set when the instructor presses Ctrl+C


@dataclass(kw_only=True)
class Trial:
    """How one test went."""

    reply: Reply
    passed_only_at_end: bool = False
    rejects_wrong_result: bool | None = None  # None if that was not tried
    visible_part_fails: bool = False  # only tried if the saved notebook shows that it passed

    @property
    def passed(self) -> bool:
        """Return True if the test passed."""
        return self.reply.outcome == PASSED


class _Restart(Exception):
    """The process is gone, or cannot be trusted to go on."""


class _OutOfTime(Exception):
    """The notebook has used up the time that it may take as a whole."""


@dataclass(kw_only=True)
class Run:
    """One pass through a notebook's steps. After a fatal outcome it starts again, without the step at fault.

    A tamper check repeats a test that passed, with the function's results made wrong. It should then fail.
    """

    submission: Submission
    steps: list[Step]
    conditions: Conditions
    tamper_checked_tests: Collection[str]
    seconds_left: float
    trials: dict[str, Trial] = field(default_factory=dict)
    failed_statements: dict[Step, str] = field(default_factory=dict)  # with their outcomes
    undefined_names: set[str] = field(default_factory=set)
    _already_tried: set[tuple[Step, str]] = field(default_factory=set)

    def finish(self) -> None:
        """Run every step. If the time is used up, the tests that are left count as timed out."""
        if not any(step.test for step in self.steps):
            return  # a project has no tests, so there is no reason to run its code
        conditions, is_finished = self.conditions, False
        with suppress(_OutOfTime):
            while not is_finished:
                session = Session(conditions.limits, conditions.cache, conditions.fills_cache)
                with session, suppress(_Restart):
                    self._run_steps(session)
                    is_finished = True
        for step in self.steps:
            if step.test:
                self.trials.setdefault(step.test, Trial(reply=Reply(outcome=TIMED_OUT)))

    def _run_steps(self, session: Session) -> None:
        assignment = self.submission.graded_as
        stubs = "\n".join(cell.source for cell in assignment.stubs)
        for kind, code in [*(("setup", code) for code in assignment.setup), ("stubs", stubs)]:
            if (outcome := self._send(session, kind, code, SETUP_SECONDS).outcome) != PASSED:
                raise UngradableError(f"the course's own setup code failed ({outcome})")
        for step in self.steps:
            if step.test:
                self._run_test(session, step)
                self._examine_result(session, step)
            elif self.failed_statements.get(step) not in FATAL_OUTCOMES:
                self._run_statement(session, step)

    def _run_statement(self, session: Session, step: Step) -> None:
        seconds = max(self.conditions.limits.seconds, SETUP_SECONDS if step.kind == "setup" else 0)
        outcome = self._send(session, "student", step.code, seconds).outcome
        if outcome != PASSED:
            self.failed_statements[step] = outcome
        _restart_if_fatal(outcome)

    def _run_test(self, session: Session, step: Step) -> None:
        earlier = self.trials.get(step.test)
        if earlier is not None and (earlier.passed or earlier.reply.outcome in FATAL_OUTCOMES):
            return
        if reply := self._try_once(session, step, "test", self.submission.graded_as.solution):
            if earlier is None or reply.outcome == PASSED:
                self.trials[step.test] = Trial(reply=reply, passed_only_at_end=earlier is not None)
            _restart_if_fatal(reply.outcome)

    def _examine_result(self, session: Session, step: Step) -> None:
        """Check a pass for tampering, and compare a failure with what the student saw."""
        trial, assignment = self.trials[step.test], self.submission.graded_as
        if trial.passed and step.test in self.tamper_checked_tests and trial.rejects_wrong_result is None:
            if reply := self._try_once(session, step, "corrupted test", assignment.solution):
                _restart_if_fatal(reply.outcome)
                trial.rejects_wrong_result = reply.outcome != PASSED
        elif not trial.passed and step.kind == "test" and self._student_saw_a_pass(step.test):
            if reply := self._try_once(session, step, "visible test", assignment.exercise):
                trial.visible_part_fails = reply.outcome != PASSED
                _restart_if_fatal(reply.outcome)

    def _student_saw_a_pass(self, test: str) -> bool:
        cells = self.submission.cells_named(test)
        return any(cell.shows_a_pass and not self.submission.is_own(cell) for cell in cells)

    def _try_once(self, session: Session, step: Step, kind: str, notebook: Any) -> Reply | None:
        """Run the test as it stands in that notebook, unless this was already done before a restart."""
        if (step, kind) in self._already_tried:
            return None
        self._already_tried.add((step, kind))
        code = next(cell.source for cell in notebook.cells if grade_id(cell) == step.test)
        return self._send(session, kind, code, self.conditions.limits.seconds)

    def _send(self, session: Session, kind: str, code: str, seconds: float) -> Reply:
        if self.seconds_left <= 0:
            raise _OutOfTime
        reply = session.run(kind, code, seconds, self.conditions.stop)
        self.seconds_left -= reply.seconds
        if reply.outcome == "NameError":
            self.undefined_names.add(reply.detail)
        return reply


def run_tests(submission: Submission, conditions: Conditions, tamper_checked_tests: Collection[str]) -> Run:
    """Run the notebook without our figures and experiments. Run it once more if that may have cost points."""
    limits = conditions.limits
    all_steps = steps_of(submission)
    quick_steps = [step for step in all_steps if step.kind != "demonstration"]

    def run(steps: list[Step], seconds: float) -> Run:
        this_run = Run(
            submission=submission,
            steps=steps,
            conditions=conditions,
            tamper_checked_tests=tamper_checked_tests,
            seconds_left=seconds,
        )
        this_run.finish()
        return this_run

    first = run(quick_steps, limits.total_seconds or TIMEOUTS_PER_NOTEBOOK * limits.seconds + SETUP_SECONDS)
    failed = {test: trial for test, trial in first.trials.items() if not trial.passed}
    attempted = [trial for trial in failed.values() if trial.reply.outcome != "NotImplementedError"]
    misses_a_name = bool(attempted and _names_from_demonstrations(all_steps) & first.undefined_names)
    needs_demonstrations = misses_a_name or any(trial.visible_part_fails for trial in attempted)
    # A busy machine can cause a timeout or a crash, so those get a second chance too.
    outcomes = {trial.reply.outcome for trial in attempted} | set(first.failed_statements.values())
    was_cut_off = bool(failed and outcomes & {TIMED_OUT, CRASHED})
    if not (needs_demonstrations or was_cut_off):
        return first
    steps = all_steps if needs_demonstrations else quick_steps
    second = run([step for step in steps if not step.test or step.test in failed], first.seconds_left)
    second.trials = first.trials | second.trials
    return second


def _restart_if_fatal(outcome: str) -> None:
    if outcome in FATAL_OUTCOMES:
        raise _Restart


def _names_from_demonstrations(steps: list[Step]) -> set[str]:
    names = set()
    for step in steps:
        if step.kind == "demonstration":
            symbols = symtable(step.code, "a given cell", "exec").get_symbols()
            names |= {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    return names
