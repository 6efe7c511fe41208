"""What a student's function calls. A graded question names what it may borrow; all else is refused."""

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
# These hold no mathematics: the checks themselves, and a decorator that would hide the real name.
SEEN_THROUGH = ("course_utils.checks.", "course_utils._fast.blocks.")
IMPORTING = (".<module>", ".__getattr__")


class NotAllowedError(Exception):
    """An answer called something that its question does not allow. The grader knows it by this name."""


def full_name(function: Function) -> str:
    """Where a function is defined, by whatever name it was imported."""
    return f"{function.__module__}.{function.__qualname__}"


def _running(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"


@contextmanager
def recording(is_wanted: Callable[[str], Any]) -> Iterator[list[str]]:
    """The full names of the wanted functions that the block calls, without those that they call in turn."""
    names: list[str] = []
    inside: FrameType | None = None

    def watch(frame: FrameType, event: str, _: Any) -> None:
        nonlocal inside
        if event == "call" and inside is None and is_wanted(name := _running(frame)):
            inside = frame
            if not name.endswith(IMPORTING):
                names.append(name)
        elif event == "return" and frame is inside:
            inside = None

    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield names
    finally:
        sys.setprofile(profiler)


def _is_in_a_library(name: str) -> bool:
    return name.partition(".")[0] in LIBRARIES and not name.startswith(SEEN_THROUGH)


def _refusal(answer: str, called: str, may_call: Collection[Function]) -> str:
    library = LIBRARIES[called.partition(".")[0]]
    what = f"{called.rpartition('.')[2]}, from {library}" if library == "course_utils" else library
    allowed = " and ".join(function.__name__ for function in may_call)
    rule = f"only {allowed}" if allowed else "nothing"
    return f"{answer} calls {what}. This question allows {rule} from course_utils, and nothing from scikit-learn."


def _guarded(name: str, answer: Function, may_call: Collection[Function]) -> Function:
    allowed = set(map(full_name, may_call))

    @wraps(answer)
    def call(*args: Any, **options: Any) -> Any:
        try:
            with recording(_is_in_a_library) as called:
                return answer(*args, **options)
        finally:  # also if it raised: fixing that error would be wasted work
            if refused := [other for other in called if other not in allowed]:
                raise NotAllowedError(_refusal(name, refused[0], may_call))

    return call


def own_work(*answers: str, may_call: Collection[Function] = ()) -> Callable[[Function], Function]:
    """A decorator for a test: of our package and scikit-learn, these answers may call only `may_call`.

    The test itself may call anything. Answers go by name, so that a missing one fails inside the test.
    """

    def restrict(test: Function) -> Function:
        names = test.__globals__
        guarded = {name: _guarded(name, names[name], may_call) for name in answers if name in names}
        return wraps(test)(FunctionType(test.__code__, names | guarded, closure=test.__closure__))

    return restrict
