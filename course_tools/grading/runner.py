"""The program inside the sandbox. It runs each piece of code that it is sent, and answers in a word.

No message and no output ever leaves: a student's error text could carry a hidden test's input.
"""

import builtins
import json
import os
import shutil
import sys
from typing import Any

LARGEST_FILE = 100_000_000  # bytes
MOST_PROCESSES = 64


def set_limits(megabytes: int, sandboxed: bool) -> None:
    """Hard limits, which the student's code cannot raise again."""
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_AS: megabytes * 2**20,
            resource.RLIMIT_FSIZE: LARGEST_FILE,
            resource.RLIMIT_CORE: 0,
        }
        if sandboxed:  # outside, this would count all of the instructor's own processes
            limits[resource.RLIMIT_NPROC] = MOST_PROCESSES
        for kind, limit in limits.items():
            resource.setrlimit(kind, (limit, limit))


def main(megabytes: str, sandboxed: str, warm_cache: str) -> None:
    """Serve requests until the grader closes the pipe."""
    requests, replies = open(os.dup(0)), open(os.dup(1), "w")
    for stream in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    if warm_cache:  # compiled code and the font list; a copy, so that no student can alter another's
        shutil.copytree(warm_cache, os.environ["XDG_CACHE_HOME"])
    set_limits(int(megabytes), bool(sandboxed))

    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))  # for %magics
    student: dict[str, Any] = shell.user_ns
    given: dict[str, Any] = {}
    known_errors = {value for value in vars(builtins).values() if isinstance(value, type)}
    for line in requests:
        token, kind, code = json.loads(line)
        try:
            if kind == "setup":
                exec(code, given)
                student.update(given)
            elif kind == "student":
                exec(code, student)
            else:  # a test sees the student's functions, but our data, our imports and a strict `graded`
                exec(code, student | given | {"graded": lambda test: test()})
            outcome = "passed"
        except BaseException as error:
            outcome = next(kind.__name__ for kind in type(error).__mro__ if kind in known_errors)
        print(token, outcome, file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
