"""Find which cell of one notebook corresponds to which cell of another.

An id alone is not enough. Splitting or merging cells gives them new ids, a pasted cell may repeat an id,
and some editors drop all ids. So we try several kinds of evidence, from the strongest to the weakest.
"""

from collections.abc import Callable

from .parts import SUBJECT_DIGITS
from .versions import Fingerprint, Version

MIN_SHARED_CONTENT = 0.5


def match_cells(original: Version, edited: Version) -> dict[int, int]:
    """Map positions in `edited` to positions in `original`. Each cell is used at most once."""

    def same_id(old: int, new: int) -> bool:
        return original[old].id == edited[new].id != ""

    def same_grade_id(old: int, new: int) -> bool:
        return original[old].grade_id == edited[new].grade_id != ""

    def same_text(old: int, new: int) -> bool:
        return original[old].text == edited[new].text and not _are_different_questions(
            original[old], edited[new]
        )

    def same_id_and_text(old: int, new: int) -> bool:
        return same_id(old, new) and same_text(old, new)

    def same_text_below_same_text(old: int, new: int) -> bool:
        return min(old, new) > 0 and same_text(old, new) and same_text(old - 1, new - 1)

    def similar_text(old: int, new: int) -> bool:
        return _is_similar(original[old], edited[new])

    matches: dict[int, int] = {}

    def unmatched_pairs(evidence: Callable[[int, int], bool]) -> list[tuple[int, int]]:
        olds = sorted(set(range(len(original))) - set(matches.values()))
        news = [new for new in range(len(edited)) if new not in matches]
        return [(old, new) for new in news for old in olds if evidence(old, new)]

    # If a pasted copy has the same id as its original, the first of the two is taken as the original.
    for evidence in same_id_and_text, same_id, same_grade_id:
        for old, new in unmatched_pairs(evidence):
            if new not in matches and old not in matches.values():
                matches[new] = old

    # All blank written answers have the same text, so text counts only where it fits a single cell.
    for evidence in same_text_below_same_text, same_text, similar_text:
        pairs = unmatched_pairs(evidence)
        olds, news = [old for old, _ in pairs], [new for _, new in pairs]
        matches |= {new: old for old, new in pairs if olds.count(old) == news.count(new) == 1}
    return matches


def _are_different_questions(first: Fingerprint, second: Fingerprint) -> bool:
    return bool(first.grade_id and second.grade_id) and first.grade_id != second.grade_id


def _is_similar(original: Fingerprint, edited: Fingerprint) -> bool:
    """Return True if the edited cell has at least half of the original's parts and their subjects."""
    if original.cell_type != edited.cell_type or _are_different_questions(original, edited):
        return False
    content = _parts_and_subjects(original)
    return bool(content) and len(content & _parts_and_subjects(edited)) >= MIN_SHARED_CONTENT * len(content)


def _parts_and_subjects(cell: Fingerprint) -> set[str]:
    return {*cell.parts, *(part[:SUBJECT_DIGITS] for part in cell.parts)}
