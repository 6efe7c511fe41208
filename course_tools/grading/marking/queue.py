"""The answers that a person marks, in the order in which the screen shows them."""

import time
from dataclasses import dataclass

from ..gradebook.book import Gradebook
from ..gradebook.folder import GradingFolder
from ..gradebook.marks import mark_id_of
from ..gradebook.records import Question
from ..gradebook.scores import remark_on_earlier_mark
from ..gradebook.standings import Standing

CLAIM_SECONDS = 15 * 60  # after this long on one answer, a marker is taken to have left


@dataclass(frozen=True, kw_only=True)
class Item:
    """One student's answer to one question."""

    standing: Standing
    question: Question

    @property
    def id(self) -> str:
        """The id of its mark, which stays the same when other answers arrive."""
        return mark_id_of(self.question)

    @property
    def title(self) -> str:
        """The assignment and the question, such as "02_pca W1"."""
        return f"{self.standing.assignment} {self.question.name.upper()}"

    @property
    def order(self) -> tuple[str, str]:
        """Answers are sorted by question and then by id, so their order says nothing about the students."""
        return self.title, self.id


class Queue:
    """All the answers in a gradebook that need a mark or have one."""

    def __init__(self, book: Gradebook) -> None:
        self.marks = book.marks
        items = [
            Item(standing=one, question=question) for one in book.standings for question in one.questions
        ]
        self.items = sorted(filter(self._belongs, items), key=lambda item: item.order)

    def find(self, item_id: str) -> Item | None:
        """Return the answer with this id, if it is in the queue."""
        return next((item for item in self.items if item.id == item_id), None)

    def of_question(self, title: str) -> list[Item]:
        """Return all the answers to one question."""
        return [item for item in self.items if item.title == title]

    def is_unmarked(self, item: Item) -> bool:
        """Return True if the answer is still waiting for its points."""
        has_no_points = self.marks.of(item.question).points is None
        return has_no_points and (item.question.needs_marking or self._was_marked_before(item))

    def neighbour(self, current: Item, forwards: bool) -> Item:
        """Return the next or the previous answer. After the last answer comes the first."""
        later = [item for item in self.items if item.order > current.order]
        earlier = [item for item in self.items if item.order < current.order]
        others = later + earlier or [current]
        return others[0] if forwards else others[-1]

    def next_unmarked(self, title: str, after: str, claimed: set[str]) -> Item | None:
        """Return the next unmarked answer, staying with this question if possible. Claimed answers come last."""

        def preference(item: Item) -> tuple[bool, bool, bool]:
            return item.id in claimed, item.title != title, item.order <= (title, after)

        return min(filter(self.is_unmarked, self.items), key=preference, default=None)

    def _belongs(self, item: Item) -> bool:
        return (
            item.question.needs_marking or bool(self.marks.revision(item.id)) or self._was_marked_before(item)
        )

    def _was_marked_before(self, item: Item) -> bool:
        return bool(remark_on_earlier_mark(item.question, self.marks))


def claims(folder: GradingFolder) -> dict[str, str]:
    """Return the id of the answer that each marker has open, so that two markers do not do the same work."""
    stored = folder.load_state("markers")
    return {marker: one["id"] for marker, one in stored.items() if time.time() - one["time"] < CLAIM_SECONDS}


def claim(folder: GradingFolder, marker: str, item: Item) -> None:
    """Note that this marker now has this answer open."""
    active = claims(folder)
    stored = {name: one for name, one in folder.load_state("markers").items() if name in active}
    folder.save_state("markers", stored | {marker: {"id": item.id, "time": time.time()}})
