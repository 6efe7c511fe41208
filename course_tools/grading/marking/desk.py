"""The widget. The browser only shows what it is given, and says what was typed for which answer."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from course_utils._input import InputError

from ...assignments.pages import MATHS_STYLE
from ..marks import Marks, mark_of, read_marks
from ..reports import write_reports
from .pile import Paper, Piles


class Desk(anywidget.AnyWidget):
    """Marks the grading folder `out`."""

    _esm = Path(__file__).with_name("desk.js").read_text("utf-8")
    _css = Path(__file__).with_name("desk.css").read_text("utf-8") + MATHS_STYLE
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, out: str) -> None:
        super().__init__()
        self.out, self.n_views = Path(out), 0
        self._sort_papers()
        self.on_msg(lambda _, message, __: self.act(**message))
        if self.places:
            self._show(self._next_unmarked(0, read_marks(self.out)) or 0, read_marks(self.out), "")

    def _sort_papers(self) -> None:
        write_reports(self.out, only_page_of="")
        self.piles, self.sorted_at = Piles(self.out), self._last_change()
        self.places = [(title, n) for title, pile in self.piles.by_title.items() for n in range(len(pile))]

    def _last_change(self) -> int:
        return max(path.stat().st_mtime_ns for path in (self.out / "records").glob("k*.json"))

    def _save(self, paper: Paper, points: str, comment: str) -> None:
        try:
            self.piles.save(paper, points, comment)
        except InputError:  # the 1 of a mistyped 10 was saved on the way: put back what was there
            self.piles.save(paper, self.points_on_arrival, comment)
            raise

    def act(self, at: int, go: int | str | None, mark: list[str] | None) -> None:
        """Save the points and comment for place `at`. Then `go` by a step, to a title, to "unmarked", or nowhere."""
        title, number = self.places[at]
        paper = self.piles.by_title[title][number]
        try:
            if mark is not None:
                self._save(paper, *mark)
            if self._last_change() != self.sorted_at:
                self._sort_papers()
                marks = read_marks(self.out)
                return self._show(self._next_unmarked(0, marks) or 0, marks, "The folder was graded again.")
            marks, news = read_marks(self.out), "Saved." if mark else ""
            if go == "unmarked":
                to = self._next_unmarked(at, marks)
                to, news = (at, f"{news} Everything is marked.") if to is None else (to, news)
            elif isinstance(go, str):
                start = self.places.index((go, 0))
                to = self._next_unmarked(start, marks)
                to = to if to is not None and self.places[to][0] == go else start
            else:
                to = (at + (go or 0)) % len(self.places)
            self._show(to, marks, news, stays=go is None)
            if mark is not None:
                write_reports(self.out, only_page_of=paper.record.key)
        except InputError as problem:
            self.send({"problem": str(problem)})

    def _next_unmarked(self, at: int, marks: Marks) -> int | None:
        """From here on: the rest of this question first, and then the other questions."""
        order = [(at + step) % len(self.places) for step in range(len(self.places))]
        order.sort(key=lambda place: self.places[place][0] != self.places[at][0])
        papers = {place: self.piles.by_title[self.places[place][0]][self.places[place][1]] for place in order}
        return next((place for place in order if mark_of(papers[place].item, marks).points is None), None)

    def _show(self, at: int, marks: Marks, news: str, stays: bool = False) -> None:
        title, number = self.places[at]
        pile = self.piles.by_title[title]
        paper, mark = pile[number], mark_of(pile[number].item, marks)
        left = {
            name: sum(mark_of(other.item, marks).points is None for other in papers)
            for name, papers in self.piles.by_title.items()
        }
        points = "" if mark.points is None else f"{mark.points:g}"
        self.points_on_arrival: str = self.points_on_arrival if stays else points
        self.n_views += 1  # so that even an unchanged view reaches the browser, which is waiting for one
        view: dict[str, Any] = {
            "at": at,
            "serial": self.n_views,
            "title": title,
            "left": [*left.items()],
            "news": news,
            "stays": stays,
        }
        self.view = view | {
            "position": f"Answer {number + 1} of {len(pile)}",
            "answer": self.piles.answer(paper, marks),
            "rubric": self.piles.rubric(paper),
            "most": paper.item["points"],
            "points": points,
            "comment": mark.comment,
            "comments": self.piles.comments(title, marks),
        }

    def __repr__(self) -> str:
        return "[Run this cell to mark]"
