"""Helpers for the cells that we provide in an assignment. They report errors without stopping the notebook."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import matplotlib.pyplot as plt
from IPython.display import display

from .calls import NotAllowedError
from .feedback import Feedback, describe


def graded(test: Callable[[], None]) -> None:
    """Run the decorated test at once, and show whether it passed.

    The feedback starts with the test's docstring. The grader runs the test again, and adds hidden inputs.
    """
    title = (test.__doc__ or test.__name__).strip().rstrip(".")
    try:
        test()
    except NotImplementedError:
        feedback = Feedback(False, f"{title}: not attempted.", attempted=False)
    except NotAllowedError as error:
        feedback = Feedback(False, f"{title}: not yet. {error}")
    except (Exception, SystemExit) as error:
        feedback = Feedback(False, f"{title}: not yet. {_explain(error)}")
    else:
        feedback = Feedback(True, f"{title}: the visible check passes.")
    display(feedback)


def _explain(error: BaseException) -> str:
    """A check's own message is enough. For any other error, also show the line that caused it."""
    if isinstance(error, AssertionError) and str(error):
        return " ".join(str(error).split())
    hint = "A value is None. Does your function have a `return`? " if "NoneType" in str(error) else ""
    return hint + describe(error).removeprefix("AssertionError: ")


@contextmanager
def once_written() -> Iterator[None]:
    """Run a `with` block that uses the student's functions. If the block fails, explain why instead of raising."""
    try:
        yield
    except NotImplementedError:
        plt.close()
        display(
            Feedback(
                False, "This cell needs a function above that you have not attempted yet.", attempted=False
            )
        )
    except (Exception, SystemExit) as error:  # A wrong result can cause any error, even while drawing.
        plt.close()
        advice = "This cell could not finish. It uses your functions, so look at their checks above."
        display(Feedback(False, f"{advice} {describe(error)}"))
