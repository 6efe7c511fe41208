"""Question 3: smoothing counts."""

from fractions import Fraction
from itertools import combinations
from random import Random

from .arithmetic import (
    shuffled,
)
from .layout import (
    Question,
    bold,
    part,
    question,
    table,
    true_or_false,
)

# Each claim is a statement, whether it is true, and the reason.
SMOOTHING_CLAIMS = [
    (
        "Without smoothing, the KL divergence between two artists can be infinite.",
        True,
        "KL(p‖q) divides by each proportion in q, which may be 0 where the proportion in p is not.",
    ),
    (
        "Smoothing can make two rarely played artists neighbours, although they share no listener.",
        True,
        "With few plays and many listeners, both rows are moved close to equal proportions.",
    ),
    (
        "Every smoothed row sums to 1, whatever the counts.",
        True,
        "The D extra plays in the numerators are matched by the D in the denominator.",
    ),
    (
        "Add-one smoothing is also a good first step for a table of lengths and temperatures.",
        False,
        "One more play and a proportion of the total make sense only for counts. It flattens a Swiss roll.",
    ),
    (
        "Once rows are smoothed, KL(p‖q) always equals KL(q‖p).",
        False,
        "Both become finite, but one weights the log ratios by p and the other by q.",
    ),
    (
        "Smoothing can change which listener has the largest proportion of an artist's plays.",
        False,
        "Every count in the row gains 1 and is divided by the same number, so the order stays.",
    ),
]


def smoothing(rng: Random) -> Question:
    """Return question 3, on how add-one smoothing changes a small and a large row of counts."""
    # One artist has `total` plays. The other has `multiple` times as many, in the same proportions.
    total, multiple = rng.choice([(6, 6), (6, 11), (6, 16), (8, 7), (8, 12), (12, 3), (12, 8), (16, 6)])
    possible_counts = [(0, *plays) for plays in combinations(range(1, total), 3) if sum(plays) == total]
    counts = shuffled(rng, rng.choice(possible_counts))
    rare_artist, popular_artist = shuffled(rng, "AB")
    counts_of = {rare_artist: counts, popular_artist: [multiple * count for count in counts]}
    rows = {name: counts_of[name] for name in "AB"}
    return question(
        "Smoothing",
        "Four listeners played two artists this many times.\n\n"
        + table(["artist", *(f"listener {k}" for k in range(1, 5))], *([name, *rows[name]] for name in rows)),
        part(
            "Turn each artist's row into proportions by add-one smoothing.",
            "Add 1 to each count, and divide by the row's total plus D = 4. "
            + " ".join(
                f"{name} becomes {bold([f'{count + 1}/{sum(row) + 4}' for count in row])}."
                for name, row in rows.items()
            ),
            "A",
            "B",
        ),
        part(
            "The two rows of counts are in the same proportions. Which artist does smoothing move "
            "farther from those proportions, and towards what?",
            f"{bold(rare_artist)}, towards equal proportions of {bold(Fraction(1, 4))}: "
            f"four extra plays count for more beside {total} than beside {multiple * total}.",
            "both",
        ),
        true_or_false(*rng.choice(SMOOTHING_CLAIMS)),
    )
