"""Questions 1 and 2: covariance, correlation, and what a covariance of zero means."""

from fractions import Fraction
from itertools import combinations_with_replacement
from math import isqrt
from random import Random

from .arithmetic import (
    Vector,
    dot,
    shuffled,
    squared_length,
)
from .layout import (
    Claim,
    Question,
    as_operand,
    as_text,
    bold,
    part,
    question,
    table,
    true_or_false,
)

# Every set of five whole deviations from a mean whose standard deviation is 1, 2 or 3.
DEVIATIONS = [
    row
    for row in combinations_with_replacement(range(-5, 6), 5)
    if sum(row) == 0 and squared_length(row) in (4, 16, 36)
]


def draw_deviations(rng: Random) -> tuple[Vector, Vector]:
    """Return the deviations in x and y of five points with unequal variances and a correlation that is not 0 or ±1."""
    while True:
        dx, dy = (shuffled(rng, rng.choice(DEVIATIONS)) for _ in range(2))
        xx, xy, yy = dot(dx, dx), dot(dx, dy), dot(dy, dy)
        is_partly_correlated = 0 < xy**2 < xx * yy
        are_distinct = len(set(zip(dx, dy, strict=True))) == 5
        if xx != yy and xy % 2 == 0 and is_partly_correlated and are_distinct:
            return dx, dy


def covariance(rng: Random) -> Question:
    """Return question 1, which asks for a covariance matrix and a correlation."""
    dx, dy = draw_deviations(rng)
    mean_x, mean_y = (rng.randint(1, 6) - min(row) for row in (dx, dy))
    xx, xy, yy = dot(dx, dx), dot(dx, dy), dot(dy, dy)
    cov = Fraction(xy, 4)
    std_x, std_y = isqrt(xx // 4), isqrt(yy // 4)
    r = cov / (std_x * std_y)
    scaled_feature, shifted_feature = shuffled(rng, "xy")
    scale, shift = rng.choice([-10, -4, -2, 2, 4, 10]), rng.choice([5, 20, 50, 100])
    working = table(
        ["point", *"ABCDE", "sum"],
        ["deviation of x", *dx, 0],
        ["deviation of y", *dy, 0],
        ["product", *(a * b for a, b in zip(dx, dy, strict=True)), xy],
    )
    matrix = table(["C", "x", "y"], ["x", bold(std_x**2), bold(cov)], ["y", bold(cov), bold(std_y**2)])
    return question(
        "Covariance and correlation",
        "Five points have two features, x and y.\n\n"
        + table(["point", *"ABCDE"], ["x", *(mean_x + a for a in dx)], ["y", *(mean_y + b for b in dy)]),
        part(
            "Find the two means, and the 2 × 2 covariance matrix C.",
            f"The means are {bold(mean_x)} and {bold(mean_y)}.\n\n{working}\n\n"
            f"The squared deviations sum to {xx} for x and {yy} for y. Divide by N − 1 = 4:\n\n{matrix}",
            "the means",
            "var(x)",
            "var(y)",
            "the covariance",
        ),
        part(
            "Find the correlation r.",
            f"The standard deviations are {std_x} and {std_y}, "
            f"so r = {as_operand(cov)} / ({std_x} × {std_y}) = {bold(r)}.",
            "r",
        ),
        part(
            f"Every {scaled_feature} is multiplied by {as_text(scale)}, "
            f"and {shift} is added to every {shifted_feature}. "
            "Without starting again, give the new covariance of x and y, and the new r.",
            "Adding a constant changes no deviation, and multiplying a feature multiplies its deviations. "
            f"So the covariance is {as_text(scale)} × {as_operand(cov)} = "
            f"{bold(scale * cov)}. The standard deviation of {scaled_feature} is {abs(scale)} times as large, "
            f"so r is {bold(r if scale > 0 else -r)}.",
            "the covariance",
            "r",
        ),
    )


COVARIANCE_CLAIMS = [
    Claim(
        "These two features are independent.",
        False,
        "Here y is a function of x, so the features are dependent. The covariance measures only a "
        "straight-line trend.",
    ),
    Claim(
        "Knowing x is of no help in predicting y here.",
        False,
        "Here x determines y exactly. The points lie on a curve, which the covariance does not detect.",
    ),
    Claim(
        "The correlation would reveal a relationship here that the covariance misses.",
        False,
        "The correlation is the covariance divided by the two standard deviations, so it is 0 too.",
    ),
    Claim(
        "Measuring y in smaller units would give these features a positive covariance.",
        False,
        "A change of units multiplies the covariance by a constant, so a covariance of 0 stays 0.",
    ),
    Claim(
        "These features are strongly related, although they have no straight-line trend.",
        True,
        "Here x determines y exactly. But the trend falls on one side and rises on the other, so the "
        "products of the deviations cancel.",
    ),
    Claim(
        "One more point could give these features a correlation near 1.",
        True,
        "An outlier far above both means has a huge product of deviations, which outweighs those of all the "
        "other points.",
    ),
    Claim(
        "Two independent features would also have a covariance of 0, apart from the effect of chance in a "
        "sample.",
        True,
        "Whatever the value of x, the deviation of y is 0 on average, and so the product of the deviations "
        "is 0 on average too. These five points show that the reverse does not hold.",
    ),
]


def draw_symmetric_curve(rng: Random) -> tuple[Vector, Vector]:
    """Return the deviations in x and y of five points on a parabola or a V, which opens upwards or downwards."""
    while True:
        near, far = sorted(rng.sample(range(1, 6), 2))
        power, slope = rng.choice([1, 2]), rng.choice([-3, -2, -1, 1, 2, 3])
        dx = [-far, -near, 0, near, far]
        y = [slope * abs(a) ** power for a in dx]
        if sum(y) % 5 == 0 and abs(y[0]) <= 18:
            return dx, [b - sum(y) // 5 for b in y]


def zero_covariance(rng: Random) -> Question:
    """Return question 2, about two features that depend on each other but have a covariance of 0."""
    dx, dy = draw_symmetric_curve(rng)
    mean_x, mean_y = (rng.randint(0, 5) - min(row) for row in (dx, dy))
    products = [a * b for a, b in zip(dx, dy, strict=True)]
    return question(
        "Another pair of features",
        "Here are five more points.\n\n"
        + table(["point", *"ABCDE"], ["x", *(mean_x + a for a in dx)], ["y", *(mean_y + b for b in dy)]),
        part(
            "Show that the covariance of x and y is 0.",
            f"The means are {bold(mean_x)} and {bold(mean_y)}. The deviations are {as_text(dx)} and {as_text(dy)}, "
            f"and their products are {bold(products)}. The products cancel in pairs, so the covariance is "
            f"{bold(Fraction(sum(products), 4))}.",
            "the deviations",
            "the products, or an argument from symmetry",
        ),
        true_or_false(rng.choice(COVARIANCE_CLAIMS)),
    )
