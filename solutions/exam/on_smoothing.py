"""Question 3: smoothing counts."""

from fractions import Fraction
from itertools import combinations
from random import Random

from .arithmetic import (
    shuffled,
)
from .layout import (
    Claim,
    Question,
    bold,
    part,
    question,
    table,
    true_or_false,
)

SMOOTHING_CLAIMS = [
    Claim(
        "Without smoothing, the KL divergence between two artists can be infinite.",
        True,
        "KL(p‖q) divides by each proportion in q. It is infinite if one of them is 0 where the proportion "
        "in p is not.",
    ),
    Claim(
        "Smoothing can make two rarely played artists neighbours, although they share no listener.",
        True,
        "If there are few plays and many listeners, smoothing moves both rows close to equal proportions, "
        "and so close to each other.",
    ),
    Claim(
        "Every smoothed row sums to 1, whatever the counts.",
        True,
        "Smoothing adds 1 to each of the D counts, and it adds D to the total by which they are divided.",
    ),
    Claim(
        "Add-one smoothing is also a good first step for a table of lengths and temperatures.",
        False,
        "Adding one more play, and taking a proportion of the total, make sense only for counts.",
    ),
    Claim(
        "Once rows are smoothed, KL(p‖q) always equals KL(q‖p).",
        False,
        "Smoothing makes both divergences finite. They can still differ, because one weights the logarithms "
        "by p and the other by q.",
    ),
    Claim(
        "Smoothing can change which listener has the largest proportion of an artist's plays.",
        False,
        "Every count in the row gains 1 and is divided by the same number, so their order stays the same.",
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
            f"Artist {bold(rare_artist)} moves farther, towards equal proportions of {bold(Fraction(1, 4))}. "
            f"Four extra plays change a total of {total} more than they change a total of {multiple * total}.",
            "the artist and the direction",
        ),
        true_or_false(rng.choice(SMOOTHING_CLAIMS)),
    )
