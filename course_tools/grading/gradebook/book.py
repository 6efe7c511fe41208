"""Everything that a grading folder holds at one moment."""

from functools import cached_property

from .folder import GradingFolder
from .marks import Marks
from .scores import Score, Status, score_of
from .standings import Standing, standings_of

StudentInAssignment = tuple[str, str, str]  # the assignment, the student's name and the student's id


class Gradebook:
    """Reads the folder. Create it inside `with folder.locked():`, so that its parts belong together."""

    def __init__(self, folder: GradingFolder) -> None:
        self.folder = folder
        self.records = folder.records()
        self.rosters = folder.rosters()
        self.marks = Marks(folder)

    @cached_property
    def standings(self) -> list[Standing]:
        """Each student's files for each assignment, and the file that counts."""
        return standings_of(self.records, self.rosters)

    @cached_property
    def assignments(self) -> list[str]:
        """The names of the assignments that have a file or a roster."""
        return sorted(
            {standing.assignment for standing in self.standings if standing.assignment} | {*self.rosters}
        )

    def standings_in(self, assignment: str) -> list[Standing]:
        """Return the standings of one assignment."""
        return [standing for standing in self.standings if standing.assignment == assignment]

    def score(self, standing: Standing) -> Score:
        """Return a student's score with the marks as they are now."""
        return score_of(standing, self.marks)

    def final_scores(self) -> dict[StudentInAssignment, float]:
        """Return the total of each student whose score is final."""
        scores = {(one.assignment, one.student, one.student_id): self.score(one) for one in self.standings}
        return {
            student: score.total or 0 for student, score in scores.items() if score.status == Status.GRADED
        }
