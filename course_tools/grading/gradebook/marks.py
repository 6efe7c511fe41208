"""The marks that people have given. A new mark is added after the old ones, and none is ever deleted."""

from dataclasses import dataclass, field

from .folder import GradingFolder
from .records import Question


@dataclass(frozen=True, kw_only=True)
class Mark:
    """The points and the comment for one answer. `points` is None until someone has given them."""

    points: float | None = None
    comment: str = ""
    conflict: str = field(default="", compare=False)  # why earlier points no longer count; "" if they do
    new_evidence: str = field(
        default="", compare=False
    )  # set if a test's result or a document has just changed


def mark_id(key: str, max_points: float) -> str:
    """A mark belongs to one answer, and to the maximum that it was given out of."""
    return f"{key}/{max_points:g}"


def mark_id_of(question: Question) -> str:
    """Return the id under which this answer's marks are stored."""
    return mark_id(question.mark_key, question.max_points)


class Marks:
    """All the marks in a grading folder. Load, change and save them inside one `with folder.locked():`."""

    def __init__(self, folder: GradingFolder) -> None:
        self._folder = folder
        self._given: dict[str, list[Mark]] = {}
        self._ids_by_key: dict[str, list[str]] = {}  # an answer has an id for each maximum that it has had
        for name, given in folder.load_state("marks").items():
            for fields in given:
                self.add(name, Mark(**fields))
        self._has_changed = False

    @property
    def is_empty(self) -> bool:
        """Return True if no mark has been stored yet."""
        return not self._given

    def history(self, name: str) -> list[Mark]:
        """Return each state that this mark has had, beginning with the empty one."""
        return [Mark(), *self._given.get(name, [])]

    def current(self, name: str) -> Mark:
        """Return the mark that counts."""
        return self.history(name)[-1]

    def revision(self, name: str) -> int:
        """Return how often this mark has changed. This is also the position of the last state in its history."""
        return len(self._given.get(name, []))

    def of(self, question: Question) -> Mark:
        """Return the mark that counts for this answer."""
        return self.current(mark_id_of(question))

    def under_other_maximum(self, question: Question) -> tuple[Mark, float] | None:
        """If this answer was marked when it was worth other points, return that mark and its maximum."""
        for name in self._ids_by_key.get(question.mark_key, []):
            if name != mark_id_of(question) and self.current(name).points is not None:
                return self.current(name), float(name.partition("/")[2])
        return None

    def add(self, name: str, mark: Mark) -> None:
        """Make this the mark that counts."""
        if name not in self._given:
            self._ids_by_key.setdefault(name.partition("/")[0], []).append(name)
        self._given.setdefault(name, []).append(mark)
        self._has_changed = True

    def save(self) -> None:
        """Store the marks, if any was added."""
        if self._has_changed:
            stored = {name: [vars(mark) for mark in given] for name, given in self._given.items()}
            self._folder.save_state("marks", stored)
            self._has_changed = False
