"""A progress bar that appears only once the work has taken two seconds, and leaves nothing behind."""

import sys
from typing import Any

from tqdm import tqdm

DELAY_SECONDS = 2


class _NotebookLine:
    """A notebook output that is rewritten in place. On stderr, a cleared bar would leave a pink stripe."""

    def __init__(self) -> None:
        self.output: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        shown = {"text/plain": text.strip()} if text.strip() else {}
        if self.output:
            self.output.update(shown, raw=True)
        elif shown:
            self.output = display(shown, raw=True, display_id=True)

    def flush(self) -> None:
        """Do nothing, because `write` shows its text at once."""


def progress(description: str, steps: Any = None, total: int | None = None) -> Any:
    """Return a progress bar. Either loop over it to get the steps, or call its `update` after each step."""
    options = {"file": _NotebookLine(), "ascii": False, "position": 0} if "ipykernel" in sys.modules else {}
    return tqdm(steps, description, total, delay=DELAY_SECONDS, leave=False, **options)
