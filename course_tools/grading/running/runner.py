"""The program inside the sandbox. It runs each piece of code that it is sent, and answers in a word or two.

No message and no output ever leaves: a student's error text could carry a hidden test's input.
"""

import builtins
import json
import os
import sys
from collections.abc import Callable
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any

MAX_FILE_BYTES = 100_000_000  # bytes
MAX_PROCESSES = 64
TRUSTED = ("builtins", "math", "numpy", "scipy", "pandas", "course_utils")  # what the tests compute with
NOT_ALLOWED = "NotAllowedError"  # of course_utils.checks: an answer called what its question does not allow
HARMLESS = {"print", "input", "display", "get_ipython", "exit", "quit", "_"}


def confine(megabytes: int, user: int | None, counts_processes: bool) -> None:
    """Set limits that the student's code cannot raise again. They bind every user except root."""
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_AS: megabytes * 2**20,
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
            resource.RLIMIT_CORE: 0,
        }
        if counts_processes:  # under the instructor's own name, this would count all of theirs
            limits[resource.RLIMIT_NPROC] = MAX_PROCESSES
        for kind, limit in limits.items():
            resource.setrlimit(kind, (limit, limit))
        if user:
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)


class Seal:
    """Remembers the functions that the tests rely on, to tell whether one was replaced."""

    def __init__(self, given: dict[str, Any]) -> None:
        spaces = {
            name: vars(module) for name, module in sys.modules.copy().items() if name.split(".")[0] in TRUSTED
        }
        self.entries = [
            (f"{title}.{name}", space, name, value, _insides(value))
            for title, space in sorted((spaces | {"the checks": given}).items())
            for name, value in space.copy().items()
            if (callable(value) or isinstance(value, ModuleType)) and name not in HARMLESS
        ]

    def broken(self) -> str:
        """Return the name of the first function that was replaced, or "" if none was."""
        for title, space, name, value, insides in self.entries:
            if space.get(name) is not value or (insides and _insides(value) != insides):
                return title
        return ""


def _insides(value: Any) -> tuple[int, ...]:
    return (id(value.__code__), id(value.__defaults__)) if type(value) is FunctionType else ()


def is_plain(result: Any) -> bool:
    """Return False for an object of the student's own class, which could claim to equal anything."""
    if type(result) in (tuple, list) or (isinstance(result, tuple) and hasattr(result, "_fields")):
        return all(map(is_plain, result))
    if getattr(result, "dtype", None) == "O":
        return is_plain(result.tolist())
    return type(result).__module__.split(".")[0] in (*TRUSTED, "collections", "fractions")


def corrupted(result: Any) -> Any:
    """Return a wrong result of the same shape and type. A test that accepts it has been tampered with."""
    import numpy as np

    if isinstance(result, tuple):
        return tuple(map(corrupted, result))
    values = np.asarray(result)
    change = np.arange(values.size).reshape(values.shape) % 3 + 1
    return values + (change if values.dtype.kind in "iu" else 0.37 * change)


class CallWatcher:
    """Stands between a test and the student's functions, and notes how their calls ended."""

    def __init__(self, corrupts_results: bool) -> None:
        self.corrupts_results = corrupts_results
        self.last_call_returned = False
        self.saw_unusual_result = False

    def run_test(self, code: str, names: dict[str, Any], answers: dict[str, Any]) -> None:
        """Run a test's code with the given names and the student's answers."""
        watched = {name: self._watch(value) if callable(value) else value for name, value in answers.items()}
        exec(code, names | watched | {"graded": lambda test: test()})

    def _watch(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def call(*args: Any, **options: Any) -> Any:
            try:
                result = function(*args, **options)
            except BaseException:
                self.last_call_returned = False
                raise
            self.last_call_returned = True
            self.saw_unusual_result |= not is_plain(result)
            return corrupted(result) if self.corrupts_results else result

        return call


def main(settings: str) -> None:
    """Serve requests until the grader closes the pipe."""
    requests, replies = open(os.dup(0)), open(os.dup(1), "w")
    for stream in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    confine(**json.loads(settings))

    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))  # for %magics
    student: dict[str, Any] = shell.user_ns
    given: dict[str, Any] = {}  # a test sees our data and our imports, and of the student's only the answers
    stubs: dict[str, Any] = {}
    known_errors = {value for value in vars(builtins).values() if isinstance(value, type)}
    execute, decode, seal = exec, json.JSONDecoder().decode, Seal({})
    for line in requests:
        token, kind, code = decode(line)
        outcome, detail = "passed", ""
        watcher = CallWatcher(corrupts_results=kind == "corrupted test")
        try:
            if kind == "setup":
                execute(code, given)
            elif kind == "stubs":
                execute(code, given.copy(), stubs)
                student.update(stubs)
                seal = Seal(given)
            elif kind == "student":
                execute(code, student)
            else:
                answers = {name: student.get(name, stub) for name, stub in stubs.items()}
                replaced_before = seal.broken()
                watcher.run_test(code, given, answers)
                detail = (
                    "how results compare" if watcher.saw_unusual_result else replaced_before or seal.broken()
                )
        except BaseException as error:
            known = (
                kind for kind in type(error).__mro__ if kind in known_errors or kind.__name__ == NOT_ALLOWED
            )
            outcome = next(known).__name__
            detail = (error.name or "") if isinstance(error, NameError) else ""
        reply = [token, outcome, str(detail)[:80], watcher.last_call_returned]
        replies.write(json.JSONEncoder().encode(reply) + "\n")
        replies.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
