"""Choose the scores that go into an assignment's upload."""

from collections import Counter
from dataclasses import dataclass, field

from ..gradebook.book import Gradebook
from ..gradebook.scores import Status
from ..sites.roster import Person
from ..sites.sheet import as_number


@dataclass(frozen=True, kw_only=True)
class Upload:
    """The scores to send to the course site, and what the instructor should know about them."""

    scores: dict[Person, float] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # students with a final score that is not sent, and why
    replacing: list[str] = field(default_factory=list)  # students for whom the site has a different score


def upload_name(assignment: str) -> str:
    """Return the name of an assignment's upload in the grading folder."""
    return f"upload_{assignment}.csv"


def choose_scores(book: Gradebook, assignment: str) -> Upload:
    """Take each final score that fits the site's column, and would not undo a decision made on the site."""
    roster, standings, upload = book.rosters[assignment], book.standings_in(assignment), Upload()
    n_standings = Counter(person for standing in standings for person in standing.people or [])
    known_scores = book.folder.load_state("uploads").get(assignment, {})
    for standing in standings:
        score, max_score = book.score(standing), standing.counted.max_score
        if score.status != Status.GRADED:
            continue
        for person in standing.people or []:
            on_site, total = roster.grade_on_site(person), score.total or 0
            is_different = as_number(on_site) not in (None, total)
            known = known_scores.get(_identifier(person))
            if as_number(roster.maximum) not in (None, max_score):
                reason = f"the score is out of {max_score:g}, not {roster.maximum}"
            elif n_standings[person] > 1:
                reason = "the student has one score alone and one with a group, so drop one of the files"
            elif on_site not in ("", "-") and as_number(on_site) is None:
                reason = f"the site has {on_site!r}"
            elif is_different and known and as_number(on_site) not in known:
                reason = f"someone has entered {on_site} on the site, and the score here is {total:g}"
            else:
                upload.scores[person] = total
                if is_different:
                    upload.replacing.append(f"{person.label}: {on_site} becomes {total:g}")
                continue
            upload.left_out.append(f"{person.label}: {reason}")
    return upload


def remember_scores(book: Gradebook, assignment: str, scores: dict[Person, float]) -> None:
    """Note the scores in an upload, and those that it replaces.

    If a later export has any other score, then someone entered it on the site, perhaps as a penalty for lateness.
    """
    stored = book.folder.load_state("uploads")
    known_scores = dict(stored.get(assignment, {}))
    for person, score in scores.items():
        on_site = as_number(book.rosters[assignment].grade_on_site(person))
        known = {*known_scores.get(_identifier(person), []), score, score if on_site is None else on_site}
        known_scores[_identifier(person)] = sorted(known)
    if known_scores != stored.get(assignment):
        book.folder.save_state("uploads", stored | {assignment: known_scores})


def _identifier(person: Person) -> str:
    return person.site_id or person.label
