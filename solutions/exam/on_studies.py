"""The question on lecture 13: counts of genes, and counts of words."""

from fractions import Fraction
from itertools import product
from math import isqrt
from random import Random

from .arithmetic import (
    Vector,
    dot,
    minus,
    squared_length,
)
from .layout import (
    ALL_LECTURES,
    Claim,
    Lectures,
    Part,
    Question,
    as_operand,
    as_text,
    bold,
    covered,
    part,
    question,
    table,
    true_or_false,
)

# Rows of four word counts whose Euclidean length is a whole number, so that their cosines are fractions.
WORD_COUNTS = [row for row in product(range(5), repeat=4) if squared_length(row) in (4, 9, 16, 25, 36)]

CLAIMS = [
    Claim(
        "k-means split our cells in two. A t-test on those cells finds a gene that differs between the "
        "halves, with a tiny p-value, so there are two types of cell.",
        False,
        "This is double dipping. The two halves were chosen to differ, so the test finds differences even "
        "in pure noise.",
    ),
    Claim(
        "A map of cells has a low kNN recall, so it cannot keep the types of cell apart.",
        False,
        "A map can lose the exact neighbours of a cell, and still surround it with other cells of the same "
        "type.",
    ),
    Claim(
        "A random projection that keeps every distance within a tenth must keep each point's nearest "
        "neighbour.",
        False,
        "The distances to the nearest and the second nearest point may differ by much less than a tenth. "
        "Those two points can then change places.",
    ),
    Claim(
        "With raw word counts and Euclidean distance, a very short definition can be a neighbour of most "
        "others.",
        True,
        "A very short definition lies near the origin. Among the definitions that share no word with a "
        "given one, the shortest is the nearest, so it becomes a hub.",
    ),
    Claim(
        "The number of dimensions that a random projection needs does not grow with the number of features.",
        True,
        "By the Johnson–Lindenstrauss lemma, the number of dimensions depends only on the number of points "
        "and on the error that we allow.",
    ),
    Claim(
        "If every row has length 1, Euclidean and cosine distance choose the same neighbours.",
        True,
        "The squared Euclidean distance is then 2 − 2 cos, which is twice the cosine distance. So both put "
        "the points in the same order.",
    ),
]


def nearer(to_b: int | Fraction, to_c: int | Fraction) -> str:
    """Return "B" or "C", whichever has the smaller of the two distances."""
    return "B" if to_b < to_c else "C"


def cells(rng: Random) -> Part:
    """Return the part on normalising gene counts. The normalised counts are 2^k − 1, so their logarithms are whole."""
    while True:
        logs = [[rng.randint(0, 4), rng.randint(0, 4)] for _ in "ABC"]
        depths = rng.sample([1, 2, 3, 4], 3)
        squared = [squared_length(minus(logs[0], other)) for other in logs[1:]]
        every_cell_has_counts = all(any(row) for row in logs)
        if squared[0] != squared[1] and min(squared) > 0 and every_cell_has_counts:
            break
    normalized = [[2**k - 1 for k in row] for row in logs]
    data = table(
        ["cell", "gene 1", "gene 2", "total of all genes"],
        *(
            [name, *(depth * count for count in row), 100 * depth]
            for name, row, depth in zip("ABC", normalized, depths, strict=True)
        ),
    )
    return part(
        "Normalise each cell's counts to a total of 100, and then take log₂(1 + x). On these two genes, "
        f"is B or C then nearer to A?\n\n{data}",
        table(["cell", *"ABC"], ["normalised", *map(bold, normalized)], ["logarithms", *map(bold, logs)])
        + f"\n\nThe squared distances from A are {squared[0]} and {squared[1]}, "
        f"so {bold(nearer(*squared))} is nearer.",
        "normalising",
        "the logarithms",
        "the nearer cell",
    )


def cosine(u: Vector, v: Vector) -> Fraction:
    """Return the cosine of the angle between two vectors whose lengths are whole numbers."""
    return Fraction(dot(u, v), isqrt(int(squared_length(u) * squared_length(v))))


def words(rng: Random) -> Part:
    """Return the part in which Euclidean distance and cosine distance choose different nearest neighbours."""
    while True:
        rows = rng.sample(WORD_COUNTS, 3)
        a, *others = rows
        squared = [squared_length(minus(a, other)) for other in others]
        distances = [1 - cosine(a, other) for other in others]
        metrics_disagree = (squared[0] - squared[1]) * (distances[0] - distances[1]) < 0
        if metrics_disagree and min(distances) > 0:
            break
    data = table(
        ["definition", "of", "a", "tree", "fruit"],
        *([name, *row] for name, row in zip("ABC", rows, strict=True)),
    )
    lengths = [isqrt(int(squared_length(row))) for row in rows]
    calculations = [
        f"1 − {dot(a, other)}/({lengths[0]} × {length}) = {bold(distance)}"
        for other, length, distance in zip(others, lengths[1:], distances, strict=True)
    ]
    return part(
        "The table counts four words in three definitions. Find the squared Euclidean distance and the cosine "
        f"distance (1 − cos) from A to B and to C. Which is A's nearest neighbour under each?\n\n{data}",
        f"The squared distances are {bold(squared[0])} and {bold(squared[1])}. "
        f"The cosine distances are {calculations[0]} and {calculations[1]}. "
        f"Euclidean distance chooses {bold(nearer(*squared))}, and cosine distance chooses {bold(nearer(*distances))}.",
        "the squared distances",
        "the cosine distances",
        "both neighbours",
    )


def projection(rng: Random) -> Part:
    """Return the part on how a random projection changes one squared distance."""
    while True:
        v = [rng.choice([-3, -2, -1, 1, 2, 3]) for _ in range(4)]
        signs = [[rng.choice([-1, 1]) for _ in v] for _ in range(2)]
        dots = [dot(v, row) for row in signs]
        projected_squared = Fraction(squared_length(dots), 2)
        signs_are_independent = abs(dot(*signs)) < 4
        if signs_are_independent and projected_squared not in (0, squared_length(v)):
            break
    return part(
        f"Two points differ by v = {as_text(v)}. A random projection takes a point's dot product with each of the sign "
        f"vectors {as_text(signs[0])} and {as_text(signs[1])}, and divides by √2. Find the squared distance between "
        "the projected points. What is its mean over all choices of the signs?",
        f"The dot products with v are {as_text(dots[0])} and {as_text(dots[1])}, "
        f"which give ({as_operand(dots[0])}² + "
        f"{as_operand(dots[1])}²)/2 = {bold(projected_squared)}. "
        "A product of two different random signs is 0 on average, so the mean is the squared length "
        f"of v, which is {bold(squared_length(v))}.",
        "the squared distance",
        "its mean",
    )


def cells_and_words(rng: Random, taught: Lectures = ALL_LECTURES) -> Question:
    """Return the question on gene counts, word counts and random projections."""
    return question(
        "Cells and words",
        "Each part stands alone.",
        cells(rng),
        words(rng),
        projection(rng),
        true_or_false(rng.choice(covered(CLAIMS, taught))),
    )
