"""The question on lecture 12: UMAP's graph, the cost of one pair, and what sampling does to that cost."""

from fractions import Fraction
from random import Random

from .layout import (
    Part,
    Question,
    as_text,
    bold,
    part,
    question,
    true_or_false,
)

# Possible weights of a directed edge. All are below 1, so the best distance for the pair is not 0.
EDGE_WEIGHTS = [Fraction(*ratio) for ratio in [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5)]]
# Each claim is a statement, whether it is true, and the reason.
CLAIMS = [
    (
        "With its defaults, UMAP keeps a ring's shape better than t-SNE does from a random initialisation. "
        "So UMAP's cost is the better one for global structure.",
        False,
        "Two things differ. UMAP's spectral initialisation already holds the ring: compare them from the "
        "same initialisation.",
    ),
    (
        "Raising min_dist changes which points are joined in UMAP's graph.",
        False,
        "It changes only the kernel in the embedding. The graph depends on the data, the metric and K.",
    ),
    (
        "Drawing more negative samples for each edge changes the embedding that UMAP aims at, and not only "
        "the noise in its steps.",
        True,
        "The samples are added up, not averaged. So the repulsion grows with m, while the attraction stays.",
    ),
    (
        "In UMAP's graph, even a far outlier has an edge of weight 1.",
        True,
        "Its distances are counted from its nearest neighbour, so the directed edge to that neighbour has weight 1. "
        "The fuzzy union of 1 with any weight is 1.",
    ),
]


def memberships(rng: Random) -> Part:
    """Return the part on one point's membership weights. They are powers of 1/2, and do not yet sum to log₂ K = 3."""
    rho, step, grow = rng.randint(3, 9), rng.randint(2, 3), rng.choice([True, False])
    while True:
        exponents = [0, *sorted(rng.choices([1, 1, 2, 3], k=6))]
        weights = [Fraction(1, 2**k) for k in exponents]
        sum_is_too_small = sum(weights) < 3
        if sum(weights) != 3 and sum_is_too_small == grow:
            break
    return part(
        f"With K = 8, a point's seven nearest others are at distances "
        f"{as_text([rho + step * k for k in exponents])}. "
        f"A directed edge's weight is exp(−(distance − ρ)/σ). Try the bandwidth σ at which exp(−{step}/σ) = 1/2. "
        "Find the seven weights. They should sum to log₂ K: must σ grow or shrink?",
        f"ρ = {rho} is the distance to the nearest, and each further {step} halves the weight: {bold(weights)}. "
        f"They sum to {sum(weights)}, against 3. The sum rises with σ, so σ must "
        f"{bold('grow' if grow else 'shrink')}.",
        "the weights",
        "the direction",
    )


def sampling(rng: Random, w: Fraction) -> Part:
    """Return the part on how negative sampling changes the best distance for a pair with the edge weight w."""
    N, degree, m = rng.choice([400, 500, 1000, 2000]), rng.choice([4, 5, 8]), rng.choice([2, 5])
    attracted = 2 * w
    repelled = Fraction(degree * m, N)
    return part(
        "Now UMAP samples. In an epoch, each edge is taken from each of its ends with probability w, and "
        "each time both ends are attracted. The end that it was taken from is also repelled by m points, "
        f"each drawn from all N. Here N = {N} and m = {m}, and the edges of A have weights that sum to {degree}, "
        "as do those of B. On average, how many times in an epoch is A attracted by B, and how many times "
        "repelled by B? With these two numbers in place of w and 1 − w, what is the best s?",
        f"A is attracted 2w = {bold(attracted)} times. It draws {degree} × {m} points, each of which is B with "
        f"probability 1/{N}, so it is repelled {bold(repelled)} times. As in (c), the best s is the weight of "
        f"the repulsion over that of the attraction: {bold(repelled / attracted)}. Sampling draws the pair closer.",
        "the attractions",
        "the repulsions",
        "s",
    )


def umap(rng: Random) -> Question:
    """Return the question on UMAP's graph and cost."""
    weight_ab, weight_ba = rng.sample(EDGE_WEIGHTS, 2)
    w = weight_ab + weight_ba - weight_ab * weight_ba
    return question(
        "UMAP",
        "Parts (a) and (e) stand alone. The others follow one pair of points, A and B.",
        memberships(rng),
        part(
            f"The directed edge from A to B has weight {weight_ab}, and the one back has weight {weight_ba}. Find the "
            "weight w of their edge, by UMAP's fuzzy union.",
            f"The probability that at least one directed edge exists is "
            f"1 − {1 - weight_ab} × {1 - weight_ba} = {bold(w)}.",
            "w",
        ),
        part(
            "Let s be their squared distance in the embedding, and q = 1/(1 + s). Write the pair's cost, "
            "−w log q − (1 − w) log(1 − q), in terms of s. Differentiate it, and find the best s for your w.",
            "The cost is log(1 + s) − (1 − w) log s. Its derivative, 1/(1 + s) − (1 − w)/s, is zero at "
            f"s = (1 − w)/w = {bold((1 - w) / w)}. There q = w.",
            "the derivative",
            "s",
        ),
        sampling(rng, w),
        true_or_false(*rng.choice(CLAIMS)),
    )
