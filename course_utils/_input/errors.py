"""The exception for input that cannot be used, and the warning for input that was used with a change."""

import inspect
import warnings


class InputError(ValueError):
    """The data or a setting cannot be used. An explorer shows the message in place of its picture."""


class DataWarning(UserWarning):
    """A function made a decision about the data that the user should know of, such as raising K."""


# By default Python shows a warning only once for each line of code, so a cell that is run again would
# stay silent. This filter goes last in the list, so that any filter of the user's own wins.
warnings.filterwarnings("always", category=DataWarning, append=True)


def warn(message: str) -> None:
    """Give a DataWarning that points at the user's own line of code, and not at a line of ours."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("course_utils."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DataWarning, stacklevel=level)
