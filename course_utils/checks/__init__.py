"""Feedback on a student's functions."""

from .cells import graded, once_written
from .comparing import matches, same_map, same_rows
from .feedback import Feedback
from .practice import check

__all__ = ["Feedback", "check", "graded", "matches", "once_written", "same_map", "same_rows"]
