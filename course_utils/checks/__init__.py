"""Give students feedback on the functions that they write.

`check` tests a practice function, and names the mistake if it recognises one. The practice tasks are in the
modules whose names end in `_tasks`, and `task.py` explains how to write one. The other functions here are used
by the graded cells of the assignments.
"""

from .calls import own_work
from .cells import graded, once_written
from .comparing import matches, same_map, same_rows
from .feedback import Feedback
from .practice import check

__all__ = ["Feedback", "check", "graded", "matches", "once_written", "own_work", "same_map", "same_rows"]
