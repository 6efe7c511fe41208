"""The question on lecture 12: UMAP's graph, the cost of one pair, and what sampling does to that cost."""

from fractions import Fraction
from random import Random

from .layout import (
    ALL_LECTURES,
    Claim,
    Lectures,
    Part,
    Question,
    as_text,
    bold,
    covered,
    part,
    question,
    true_or_false,
)

# Possible weights of a directed edge. All are below 1, so the best distance for the pair is not 0.
EDGE_WEIGHTS = [Fraction(*ratio) for ratio in [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5)]]
CLAIMS = [
    Claim(
        "With its defaults, UMAP keeps a ring's shape better than t-SNE does from a random initialisation. "
        "So UMAP's cost is the better one for global structure.",
        False,
        "The two runs differ in their initialisation as well as in their cost, and UMAP's spectral "
        "initialisation already shows the ring. A fair comparison gives both methods the same "
        "initialisation.",
        needs=(7,),
    ),
    Claim(
        "Raising min_dist changes which points are joined in UMAP's graph.",
        False,
        "min_dist changes only the kernel in the embedding. The graph depends on the data, the metric and K.",
    ),
    Claim(
        "Drawing more negative samples for each edge changes the embedding that UMAP aims at, and not only "
        "the noise in its steps.",
        True,
        "The pushes from the negative samples are added up, and not averaged. So more samples give more "
        "repulsion, while the attraction stays the same.",
    ),
    Claim(
        "In UMAP's graph, even a far outlier has an edge of weight 1.",
        True,
        "UMAP subtracts the distance to the nearest neighbour, so the directed edge to that neighbour has "
        "weight 1. The fuzzy union of 1 with any weight is 1.",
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
        f"With K = 8, the seven nearest neighbours of a point are at distances "
        f"{as_text([rho + step * k for k in exponents])}. "
        f"The membership weight of a directed edge is exp(−(distance − ρ)/σ). "
        f"Try the bandwidth σ at which exp(−{step}/σ) = 1/2. "
        "Find the seven weights. They should sum to log₂ K. Must σ grow or shrink to achieve that?",
        f"The distance to the nearest neighbour is ρ = {rho}. Each further distance of {step} halves the weight, "
        f"so the weights are {bold(weights)}. "
        f"They sum to {sum(weights)}, but they should sum to 3. The sum rises with σ, so σ must "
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
        "UMAP uses negative sampling. In an epoch, each point uses each of its edges with probability w. "
        "Every use pulls both ends of the edge together. The point that used the edge is also pushed away "
        "from m points, each of which is picked at random from all N points. "
        f"Here N = {N} and m = {m}, and the edges of A have weights that sum to {degree}, "
        "as do those of B. On average, how many times in an epoch is A pulled towards B, and how many times "
        "is it pushed away from B? With these two numbers in place of w and 1 − w, what is the best s?",
        f"A is pulled 2w = {bold(attracted)} times. It picks {degree} × {m} points, each of which is B with "
        f"probability 1/{N}, so it is pushed {bold(repelled)} times. As in (c), the best s is the repulsion "
        f"divided by the attraction, which is {bold(repelled / attracted)}. "
        "So with sampling, the pair rests closer together.",
        "the pulls",
        "the pushes",
        "s",
    )


def umap(rng: Random, taught: Lectures = ALL_LECTURES) -> Question:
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
            f"s = (1 − w)/w = {bold((1 - w) / w)}. At that distance, q = w.",
            "the derivative",
            "s",
        ),
        sampling(rng, w),
        true_or_false(rng.choice(covered(CLAIMS, taught))),
    )
