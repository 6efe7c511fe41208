"""A progress bar that appears only once the work has taken two seconds, and leaves nothing behind."""

import sys
from typing import Any

from tqdm import tqdm

SECONDS_UNSEEN = 2


class _NotebookLine:
    """One output that is rewritten in place. On stderr, a cleared bar would stay as a pink stripe."""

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
        """Nothing is held back."""


def progress(description: str, steps: Any = None, total: int | None = None) -> Any:
    """Iterate over it, or call its `update`."""
    place = {"file": _NotebookLine(), "ascii": False, "position": 0} if "ipykernel" in sys.modules else {}
    return tqdm(steps, description, total, delay=SECONDS_UNSEEN, leave=False, **place)
