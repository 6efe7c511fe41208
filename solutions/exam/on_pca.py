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
    Claim,
    Question,
    as_text,
    bold,
    linear_combination,
    part,
    question,
    table,
    true_or_false,
)

PCA_CLAIMS = [
    Claim(
        "PCA finds the axis of largest variance only if the data is Gaussian.",
        False,
        "The variance along any axis depends only on the covariance matrix C, whatever the distribution of "
        "the data.",
    ),
    Claim(
        "Recording the first feature in grams instead of kilograms would leave v₁ as it is.",
        False,
        "The variance of that feature would become a million times larger, so v₁ would point almost exactly "
        "along that feature.",
    ),
    Claim(
        "Points with nearly the same score on v₁ must be close in the data.",
        False,
        "The points may be any distance apart along the component that was dropped.",
    ),
    Claim(
        "A program that returns −v₁ in place of v₁ has a bug.",
        False,
        "Both vectors describe the same axis. The scores change their sign, and the reconstructions stay "
        "the same.",
    ),
    Claim(
        "The scores on the first and second components are uncorrelated.",
        True,
        "The covariance of the scores is v₁ · Cv₂ = λ₂ (v₁ · v₂). This is 0, because the components are "
        "perpendicular.",
    ),
    Claim(
        "No other axis through the mean gives a smaller reconstruction error than v₁ does.",
        True,
        "By Pythagoras' theorem, the kept variance and the reconstruction error add up to the total "
        "variance. The axis v₁ keeps the most variance, so it has the smallest error.",
    ),
    Claim(
        "Points whose scores on v₁ are far apart must be far apart in the data.",
        True,
        "A projection never makes a distance longer, so the points are at least as far apart as their "
        "scores.",
    ),
    Claim(
        "One mistyped point could rotate v₁ by a large angle.",
        True,
        "The variance adds up squared deviations, so one distant outlier can outweigh all the other points.",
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
            "The determinant of C − λI must be 0. This gives "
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
            f"Dividing by the length gives v₁ = **{as_text((a, b))}/√{squared_norm}**.",
            "the direction",
            "length 1",
        ),
        part(
            "What proportion of the total variance does v₁ explain?",
            f"The proportion is λ₁ / (λ₁ + λ₂) = {lambda_1} / ({lambda_1} + {lambda_2}) "
            f"= {bold(Fraction(lambda_1, lambda_1 + lambda_2))}.",
            "the proportion",
        ),
        part(
            f"Find the score of the point {as_text(point)} on v₁. Reconstruct the point from that score alone, "
            "in the original features. Then find the squared length of the residual, which is the "
            "squared distance from the point to its reconstruction.",
            f"The centred point is {as_text(centered)}. "
            f"Its score is {as_text(centered)} · {as_text((a, b))}/√{squared_norm} = "
            f"{as_text(along * squared_norm)}/√{squared_norm} = **{as_text(along)}√{squared_norm}**. "
            "The reconstruction is the mean plus the score times v₁, which is "
            f"{linear_combination([1, along], [as_text(mean), as_text((a, b))])} = {bold(reconstruction)}. "
            f"The residual is {as_text(error)}, and its squared length is {bold(squared_length(error))}.",
            "the score",
            "the reconstruction",
            "the squared length of the residual",
        ),
        true_or_false(rng.choice(PCA_CLAIMS)),
    )
