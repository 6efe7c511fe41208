"""The sheet that goes back to the course site.

An import changes every grade that the sheet contains. Canvas even takes an empty cell as "remove this grade".
So the sheet holds only the columns that identify a student, one grade column, and the rows that have a score.
"""

import re

from .roster import PERSON_TITLES, Person, Roster

# Canvas expects these columns, as far as the export has them, and in the export's order.
CANVAS_TITLES = {
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
}
BRIGHTSPACE_LAST_TITLE = "End-of-Line Indicator"  # Brightspace refuses a sheet without this column


def upload_sheet(roster: Roster, scores: dict[Person, float]) -> bytes:
    """Return the CSV file that gives these people these scores, and changes nothing else on the site."""
    rows = [roster.header]
    if roster.maximum_row is not None:
        rows.append(roster.sheet.rows[roster.maximum_row])
    for person in sorted(scores, key=lambda person: person.row):
        row, score = list(roster.sheet.rows[person.row]), f"{scores[person]:g}"
        uses_decimal_comma = "," in roster.maximum
        row[roster.grade_position] = score.replace(".", ",") if uses_decimal_comma else score
        rows.append(row)
    positions = sorted({*_required_positions(roster), roster.grade_position})
    return roster.sheet.in_the_same_form([[row[position] for position in positions] for row in rows])


def moodle_date_position(roster: Roster) -> int | None:
    """Find the column "Last modified (grade)". In other languages too, it is the last title in brackets."""
    positions = range(roster.grade_position + 1, len(roster.header))
    in_brackets = [position for position in positions if roster.header[position].endswith((")", "）"))]
    return in_brackets[-1] if in_brackets else None


def _required_positions(roster: Roster) -> list[int]:
    titles = list(enumerate(roster.header))
    if roster.site == "Canvas":
        return [position for position, title in titles if title in CANVAS_TITLES]
    if roster.site == "Moodle":
        positions = [0, 1] if roster.moodle_shows_names else [0]
        date_position = moodle_date_position(roster)
        return positions if date_position is None else [*positions, date_position]
    patterns = [*PERSON_TITLES, BRIGHTSPACE_LAST_TITLE]
    return [position for position, title in titles if any(re.fullmatch(one, title) for one in patterns)]
