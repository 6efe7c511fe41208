"""The result of a check, and how it is displayed in a notebook."""

import html
import traceback
from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Feedback:
    """The result of a check. `passed` is True if it is right, and `message` says what to do if it is not."""

    passed: bool
    message: str
    attempted: bool = True

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        symbol, _ = self._symbol_and_color()
        return f"{symbol} {self.message}"

    def _symbol_and_color(self) -> tuple[str, str]:
        if self.passed:
            return "✓", "#009E73"
        if self.attempted:
            return "✗", "#D55E00"
        return "○", "#999999"

    def _repr_html_(self) -> str:
        _, color = self._symbol_and_color()
        first_line, _, other_lines = map(html.escape, repr(self).partition("\n"))
        style = f"border-left: 5px solid {color}; padding: 0.4em 0.8em"
        details = f"<pre>{other_lines}</pre>" if other_lines else ""
        return f'<div class="tex2jax_ignore" style="{style}">{first_line}{details}</div>'


def describe(error: BaseException) -> str:
    """Describe an exception in one line, and add the last line of the student's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    student_frames = [frame for frame in frames if frame.line and not _is_library_file(frame.filename)]
    description = f"{type(error).__name__}: {' '.join(str(error).split())}"
    if not student_frames:
        return description
    last = student_frames[-1]
    return f"{description}\nin {last.name}, line {last.lineno}:  {last.line}"


def _is_library_file(filename: str) -> bool:
    return "-packages" in filename or "course_utils" in filename
