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
    """Take each final score that is out of the column's maximum, and that would replace no remark such as EX."""
    roster, standings, upload = book.rosters[assignment], book.standings_in(assignment), Upload()
    n_standings = Counter(person for standing in standings for person in standing.people or [])
    for standing in standings:
        score, max_score = book.score(standing), standing.counted.max_score
        if score.status != Status.GRADED:
            continue
        for person in standing.people or []:
            on_site = roster.grade_on_site(person)
            if as_number(roster.maximum) not in (None, max_score):
                upload.left_out.append(
                    f"{person.name} (the score is out of {max_score:g}, not {roster.maximum})"
                )
            elif n_standings[person] > 1:
                upload.left_out.append(
                    f"{person.name} (has one grade alone and one with a group, so drop one)"
                )
            elif on_site not in ("", "-") and as_number(on_site) is None:
                upload.left_out.append(f"{person.name} (the site has {on_site!r})")
            else:
                upload.scores[person] = score.total or 0
                if as_number(on_site) not in (None, score.total):
                    upload.replacing.append(f"{person.name} ({on_site} becomes {score.total:g})")
    return upload
