"""Question 4: PCA."""

from fractions import Fraction
from random import Random

from .arithmetic import (
    minus,
    plus,
    random_point,
    shuffled,
    squared_length,
    weighted_sum,
)
from .layout import (
    Question,
    as_text,
    bold,
    linear_combination,
    part,
    question,
    table,
    true_or_false,
)

# Each claim is a statement, whether it is true, and the reason.
PCA_CLAIMS = [
    (
        "PCA finds the axis of most variance only in Gaussian data.",
        False,
        "It needs only C, whatever the distribution.",
    ),
    (
        "Recording the first feature in grams instead of kilograms would leave v₁ as it is.",
        False,
        "Its variance would grow a million times, and v₁ would rotate almost onto that feature.",
    ),
    (
        "Points with nearly the same score on v₁ must be close in the data.",
        False,
        "They may differ by any amount along the component that was dropped.",
    ),
    (
        "A program that returns −v₁ in place of v₁ has a bug.",
        False,
        "It is the same axis. The scores change sign, and the reconstructions stay.",
    ),
    (
        "The scores on the first and second components are uncorrelated.",
        True,
        "Their covariance is v₁ · Cv₂ = λ₂ (v₁ · v₂), and the components are perpendicular.",
    ),
    (
        "No other line through the mean rebuilds the data with less squared error than the one along v₁.",
        True,
        "By Pythagoras, kept variance plus reconstruction error is constant, and v₁ keeps the most.",
    ),
    (
        "Points whose scores on v₁ are far apart must be far apart in the data.",
        True,
        "Projection never lengthens a distance.",
    ),
    (
        "One mistyped point could rotate v₁ by a large angle.",
        True,
        "Deviations are squared, so one distant point can outweigh all the rest.",
    ),
]


def pca(rng: Random) -> Question:
    """Return question 4, which works through PCA on a 2 x 2 covariance matrix."""
    # We start from the answer: the first principal component points along (a, b).
    a, b = shuffled(rng, rng.choice([(1, 2), (1, 3), (2, 3)]))
    b *= rng.choice([-1, 1])
    squared_norm = a * a + b * b

    # C = lambda_2 * I + stretch * (a, b)(a, b)ᵀ has that eigenvector, and all its entries are whole.
    stretch = rng.randint(1, 20 // squared_norm)
    lambda_2 = rng.randint(1, 4)
    lambda_1 = lambda_2 + stretch * squared_norm
    xx = lambda_2 + stretch * a * a
    xy = stretch * a * b
    yy = lambda_2 + stretch * b * b

    # The point to project lies a whole number of steps along the component, and one step across it.
    along, across = rng.choice([-3, -2, 2, 3]), rng.choice([-1, 1])
    mean = random_point(rng, 4, 12)
    centered = weighted_sum([along, across], [(a, b), (-b, a)])
    point = plus(mean, centered)
    reconstruction = weighted_sum([1, along], [mean, (a, b)])
    error = minus(point, reconstruction)
    return question(
        "Principal component analysis",
        f"A data set with two features has the mean {as_text(mean)} and this covariance matrix.\n\n"
        + table(["C", "feature 1", "feature 2"], ["feature 1", xx, xy], ["feature 2", xy, yy]),
        part(
            "Find the eigenvalues λ₁ and λ₂ of C, larger first.",
            f"({xx} − λ)({yy} − λ) − {xy**2} = λ² − {xx + yy}λ + {xx * yy - xy**2} = 0, "
            f"so λ₁ = {bold(lambda_1)} and λ₂ = {bold(lambda_2)}.",
            "the equation",
            "its roots",
        ),
        part(
            "Find the first principal component v₁, as a unit vector whose first entry is positive.",
            f"For v = (a, b), the first row of Cv = {lambda_1}v says "
            f"{linear_combination([xx, xy], 'ab')} = {lambda_1}a, "
            f"so {linear_combination([a], 'b')} = {linear_combination([b], 'a')}. "
            f"At length 1, v₁ = **{as_text((a, b))}/√{squared_norm}**.",
            "the direction",
            "length 1",
        ),
        part(
            "What proportion of the total variance does v₁ explain?",
            f"λ₁ / (λ₁ + λ₂) = {lambda_1} / ({lambda_1} + {lambda_2}) "
            f"= {bold(Fraction(lambda_1, lambda_1 + lambda_2))}.",
            "the proportion",
        ),
        part(
            f"Find the score of the point {as_text(point)} on v₁. Reconstruct the point from that score alone, "
            "in the original features. What is the reconstruction error, the squared "
            "distance from the point to its reconstruction?",
            f"Centred, the point is {as_text(centered)}. "
            f"Its score is {as_text(centered)} · {as_text((a, b))}/√{squared_norm} = "
            f"{as_text(along * squared_norm)}/√{squared_norm} = **{as_text(along)}√{squared_norm}**. "
            "The mean plus the score times v₁ is "
            f"{linear_combination([1, along], [as_text(mean), as_text((a, b))])} = {bold(reconstruction)}. "
            f"That leaves {as_text(error)}, of squared length {bold(squared_length(error))}.",
            "the score",
            "the reconstruction",
            "the reconstruction error",
        ),
        true_or_false(*rng.choice(PCA_CLAIMS)),
    )
