"""Find out which library functions a student's function calls.

A graded question lists the library functions that its answer may use. Calling any other one is an error.
"""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import wraps
from types import FrameType, FunctionType
from typing import Any

Function = Callable[..., Any]

LIBRARIES = {
    "course_utils": "course_utils",
    "sklearn": "scikit-learn",
    "umap": "umap",
    "openTSNE": "openTSNE",
}
# Calls into these modules are not recorded. They hold the checks themselves, and a decorator whose name would
# otherwise be recorded instead of the name of the function that it decorates.
IGNORED_MODULES = ("course_utils.checks.", "course_utils._fast.blocks.")
# Importing a module runs code with these names. An import does not count as a call.
IMPORT_SUFFIXES = (".<module>", ".__getattr__")


class NotAllowedError(Exception):
    """An answer called a function that its question does not allow. The grader looks for the name of this class."""


def full_name(function: Function) -> str:
    """Return the module and the name under which a function is defined, however it was imported."""
    return f"{function.__module__}.{function.__qualname__}"


def _name_of_running_function(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"


@contextmanager
def recording(is_wanted: Callable[[str], Any]) -> Iterator[list[str]]:
    """Record the calls that are made inside a `with` block, and yield the list of their full names.

    A call is recorded only if `is_wanted(full name)` is true. The calls that it makes in turn are not recorded.
    """
    names: list[str] = []
    recorded_call: FrameType | None = None  # the recorded call that is still running, if there is one

    def watch(frame: FrameType, event: str, _: Any) -> None:
        nonlocal recorded_call
        if event == "call" and recorded_call is None and is_wanted(name := _name_of_running_function(frame)):
            recorded_call = frame
            if not name.endswith(IMPORT_SUFFIXES):
                names.append(name)
        elif event == "return" and frame is recorded_call:
            recorded_call = None

    previous_profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield names
    finally:
        sys.setprofile(previous_profiler)


def _is_in_a_library(name: str) -> bool:
    return name.partition(".")[0] in LIBRARIES and not name.startswith(IGNORED_MODULES)


def _not_allowed_message(answer: str, called: str, may_call: Collection[Function]) -> str:
    library = LIBRARIES[called.partition(".")[0]]
    what = f"{called.rpartition('.')[2]}, from {library}" if library == "course_utils" else library
    allowed = " and ".join(function.__name__ for function in may_call)
    rule = f"only {allowed}" if allowed else "nothing"
    return f"{answer} calls {what}. This question allows {rule} from course_utils, and nothing from scikit-learn."


def _with_calls_checked(name: str, answer: Function, may_call: Collection[Function]) -> Function:
    """Return a version of `answer` that raises NotAllowedError if it calls a library function not in `may_call`."""
    allowed = set(map(full_name, may_call))

    @wraps(answer)
    def call(*args: Any, **options: Any) -> Any:
        try:
            with recording(_is_in_a_library) as called:
                return answer(*args, **options)
        finally:
            # Report this even if the answer raised an error, because fixing that error would be wasted work.
            if refused := [other for other in called if other not in allowed]:
                raise NotAllowedError(_not_allowed_message(name, refused[0], may_call))

    return call


def own_work(*answers: str, may_call: Collection[Function] = ()) -> Callable[[Function], Function]:
    """Return a decorator for a test, which makes the test fail if an answer lets a library do its work.

    The test itself may call anything.

    :param answers: the names of the student's functions. They are given as strings, so that a missing function
        causes an error inside the test, where it is reported as feedback.
    :param may_call: the only functions from `course_utils`, scikit-learn, umap-learn and openTSNE that those
        answers may call.
    """

    def restrict(test: Function) -> Function:
        # Make a copy of the test that sees checked versions of the answers. The notebook keeps the originals.
        variables = test.__globals__
        checked = {
            name: _with_calls_checked(name, variables[name], may_call)
            for name in answers
            if name in variables
        }
        return wraps(test)(FunctionType(test.__code__, variables | checked, closure=test.__closure__))

    return restrict
