"""Question 7: t-SNE."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from random import Random

from .arithmetic import (
    Number,
    Vector,
    minus,
    random_point,
    shuffled,
    squared_length,
    weighted_sum,
)
from .layout import (
    Part,
    Question,
    as_operand,
    as_text,
    bold,
    part,
    question,
    table,
)

# Possible rows of p(j|i). Each number k stands for the probability 1/2^k. In every row, one probability is the largest.
EXPONENT_ROWS = [
    (1, 2, 3, 3),
    (1, 3, 3, 3, 3),
    (1, 2, 3, 4, 4),
    (1, 2, 4, 4, 4, 4),
    (1, 3, 3, 3, 4, 4),
    (1, 3, 3, 4, 4, 4, 4),
    (2, 3, 3, 3, 3, 3, 3),
]
PAIRS = ["AB", "AC", "BC"]


def entropy_of(exponents: Sequence[int]) -> Number:
    """Return the entropy, in bits, of the probabilities 1/2^k for these exponents k."""
    return sum(Fraction(k, 2**k) for k in exponents)


def is_easy_target(entropy: Number, target: int, grow: bool) -> bool:
    """Return True if the target is above the perplexity (or below it, if not `grow`), and that is easy to see.

    It is easy to see without a calculator if a whole power of 2 lies between the two.
    """
    if target == 2**entropy:
        return False
    if grow:
        return target >= 2 ** ceil(entropy)
    return target <= 2 ** floor(entropy)


def perplexity(rng: Random) -> Part:
    """Return the part that asks for a perplexity, and whether the bandwidth must grow to reach a target."""
    grow = rng.choice([True, False])
    options = [
        (row, target)
        for row in EXPONENT_ROWS
        for target in range(2, len(row))
        if is_easy_target(entropy_of(row), target, grow)
    ]
    row, target = rng.choice(options)
    entropy = entropy_of(row)
    if entropy.denominator == 1:
        value, between = as_text(2**entropy), ""
    else:
        value, between = f"2^({entropy})", f" (between {2 ** floor(entropy)} and {2 ** ceil(entropy)})"
    terms = " + ".join(f"{k}/{2**k}" for k in row)
    return part(
        f"In a data set of {len(row) + 1} points, point i picks the others with the probabilities "
        f"{as_text([Fraction(1, 2**k) for k in shuffled(rng, row)])}. Find the entropy in bits, and the "
        f"perplexity as a power of 2. To reach a perplexity of {target}, must the bandwidth σᵢ grow or shrink?",
        f"The entropy is Σ p log₂(1/p) = {terms} = {bold(entropy)}, so the perplexity is {bold(value)}{between}. "
        f"A larger bandwidth gives a larger perplexity, so σᵢ must {bold('grow' if grow else 'shrink')}.",
        "the entropy",
        "the perplexity",
        "the direction",
    )


@dataclass(frozen=True)
class Triangle:
    """The three points A, B and C during a run of t-SNE. A pair of points is named by two letters, such as "AB"."""

    conditional: dict[str, Fraction]  #: `conditional["AB"]` is p(B|A)
    positions: dict[str, Vector]  #: the coordinates of each point in the embedding

    def p(self, pair: str) -> Fraction:
        """Return the joint probability of the pair in the data."""
        return (self.conditional[pair] + self.conditional[pair[::-1]]) / 6

    def offset(self, pair: str) -> Vector:
        """Return the vector from the pair's second point to its first point in the embedding."""
        return minus(self.positions[pair[0]], self.positions[pair[1]])

    def t(self, pair: str) -> Fraction:
        """Return the Student-t kernel of the pair."""
        return Fraction(1, 1 + squared_length(self.offset(pair)))

    def z(self) -> Number:
        """Return Z, the sum of the kernel over all ordered pairs."""
        return 2 * sum(map(self.t, PAIRS))

    def q(self, pair: str) -> Fraction:
        """Return the joint probability of the pair in the embedding."""
        return self.t(pair) / self.z()

    def force_factor(self, pair: str) -> Fraction:
        """Return the number by which the pair's offset is multiplied in the gradient."""
        return 4 * (self.p(pair) - self.q(pair)) * self.t(pair)

    def gradient(self, pairs: list[str]) -> Vector:
        """Return the gradient at one point, given the two pairs that start with that point."""
        return weighted_sum([*map(self.force_factor, pairs)], [*map(self.offset, pairs)])


def draw_triangle(rng: Random, pairs: list[str]) -> Triangle:
    """Return three points for which the gradient over these pairs is made of simple fractions, none of them 0.

    All three rows of p(j|i) have the same perplexity, and real distances could produce them.
    """
    while True:
        positions = {name: random_point(rng, 0, 2) for name in "ABC"}
        high = rng.choice([Fraction(2, 3), Fraction(3, 4), Fraction(3, 5), Fraction(4, 5), Fraction(5, 6)])
        # In the data, a and b are the closest pair, and c is nearer to a than to b.
        a, b, c = shuffled(rng, "ABC")
        conditional = dict.fromkeys([a + b, b + a, c + a], high) | dict.fromkeys(
            [a + c, b + c, c + b], 1 - high
        )
        triangle = Triangle(conditional, positions)
        are_distinct = all(triangle.t(pair) < 1 for pair in PAIRS)
        if are_distinct and all(triangle.q(pair).denominator <= 24 for pair in PAIRS):
            results = [*map(triangle.force_factor, pairs), *triangle.gradient(pairs)]
            if all(value != 0 and value.denominator <= 36 for value in results):
                return triangle


def describe_force(triangle: Triangle, pair: str) -> str:
    """Say whether the second point of the pair attracts or repels the first, and why."""
    p, q = triangle.p(pair), triangle.q(pair)
    if p > q:
        return f"{pair[1]} **attracts**, since p = {p} exceeds q = {q}."
    return f"{pair[1]} **repels**, since p = {p} is below q = {q}."


def descent_step(triangle: Triangle, pairs: list[str]) -> Part:
    """Return the part that asks for the gradient at the point with which both pairs start."""
    moved_point = pairs[0][0]
    gradient = triangle.gradient(pairs)
    terms = " + ".join(
        f"4 × {as_operand(triangle.p(pair) - triangle.q(pair))} × "
        f"{as_operand(triangle.t(pair))} × {as_text(triangle.offset(pair))}"
        for pair in pairs
    )
    return part(
        f"The gradient at point i is 4 Σⱼ (pᵢⱼ − qᵢⱼ) tᵢⱼ (yᵢ − yⱼ). Find it for {moved_point}. "
        f"Does a step of gradient descent, without momentum, move {moved_point} left or right, and up or down? "
        "(The first coordinate grows to the right, and the second upwards.)",
        f"The gradient is {terms} = {bold(gradient)}. "
        f"Gradient descent moves against the gradient, so {moved_point} moves "
        f"{bold('left' if gradient[0] > 0 else 'right')} and {bold('down' if gradient[1] > 0 else 'up')}.",
        "the gradient",
        "moving against it",
    )


def tsne(rng: Random) -> Question:
    """Return question 7, on perplexity and on one step of t-SNE with three points."""
    moved_point = rng.choice("ABC")
    pairs = [moved_point + other for other in "ABC" if other != moved_point]
    triangle = draw_triangle(rng, pairs)
    data = table(
        ["point", "picks A", "picks B", "picks C", "y in the embedding"],
        *([i, *(triangle.conditional.get(i + j, 0) for j in "ABC"), triangle.positions[i]] for i in "ABC"),
    )
    p_calculations = [
        f"({triangle.conditional[pair]} + {triangle.conditional[pair[::-1]]})/6 = {bold(triangle.p(pair))}"
        for pair in PAIRS
    ]
    kernel = table(
        ["pair", *PAIRS],
        ["squared distance", *(squared_length(triangle.offset(pair)) for pair in PAIRS)],
        ["t = 1/(1 + squared distance)", *(bold(triangle.t(pair)) for pair in PAIRS)],
        ["q = t/Z", *(bold(triangle.q(pair)) for pair in PAIRS)],
    )
    return question(
        "t-SNE",
        "Part (a) stands alone. The other parts follow one step of t-SNE on three points.",
        perplexity(rng),
        part(
            "Another data set has N = 3 points. Row i of the table gives p(j|i), and point i's coordinates in the "
            f"current embedding. Find the entries pᵢⱼ of P for the pairs AB, AC and BC.\n\n{data}",
            "For each pair, we add p(j|i) and p(i|j), and divide by 2N = 6.\n\n"
            + table(["pair", *PAIRS], ["p", *p_calculations]),
            "the formula",
            "the three values",
        ),
        part(
            "Find the Student-t kernel tᵢⱼ, and then qᵢⱼ, for the same three pairs.",
            f"{kernel}\n\nZ counts each pair in both orders, so "
            f"Z = 2 × ({' + '.join(as_text(triangle.t(pair)) for pair in PAIRS)}) "
            f"= {bold(triangle.z())}.",
            "t",
            "Z",
            "q",
        ),
        part(
            f"Does each of the other two points attract {moved_point} or repel it? Say why.",
            " ".join(describe_force(triangle, pair) for pair in pairs),
            "both answers, with a comparison of p and q",
        ),
        descent_step(triangle, pairs),
    )
