"""Reserve questions on lectures 1 to 3. Each ends in a part of one point, which the paper may leave out."""

from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random

from .arithmetic import dot, minus, shuffled, squared_length, weighted_sum
from .layout import Question, as_text, bold, part, question, sum_of_squares, table

GOODS = ["milk", "grocery", "frozen food"]


def selection_or_extraction(rng: Random) -> Question:
    """Return the question that compares keeping one feature with keeping the average of two."""
    while True:
        x = rng.sample(range(4, 13), 4)
        y = [value + rng.choice([-4, -2, 0, 2, 4]) for value in x]
        mean_y = Fraction(sum(y), 4)
        deviations = [value - mean_y for value in y]
        half_differences = [Fraction(difference, 2) for difference in minus(x, y)]
        selection = Fraction(squared_length(deviations), 4)
        extraction = Fraction(2 * squared_length(half_differences), 4)
        if mean_y.denominator == 1 and selection != extraction and min(selection, extraction) > 0:
            break
    return question(
        "Selection and extraction",
        "We want to describe each of these points by one number, and then reconstruct both features from it "
        "by a simple rule. Here the reconstruction error is the mean, over the four points, of the squared "
        "distance from a point to its reconstruction.\n\n" + table(["point", *"ABCD"], ["x", *x], ["y", *y]),
        part(
            "First we select the feature x, and reconstruct every y as the mean of y. Find the reconstruction error.",
            f"The mean of y is {bold(mean_y)}. Each x is reconstructed exactly, so only the deviations of y count. "
            f"The error is ({sum_of_squares(deviations)})/4 = {bold(selection)}.",
            "the mean",
            "the error",
        ),
        part(
            "Next we extract the average z of x and y, and reconstruct each point as (z, z). Find "
            "the reconstruction error.",
            f"The averages are {bold(minus(x, half_differences))}. Both features of a point are equally far from "
            f"its average, so the error is 2 × ({sum_of_squares(half_differences)})/4 = {bold(extraction)}.",
            "the averages",
            "the error",
        ),
        part(
            "Which of these two rules loses less? Name an advantage that selection has, whatever its error.",
            f"With these rules, {bold('selection' if selection < extraction else 'extraction')} loses less. "
            "A selected feature keeps its meaning, so it is easier to interpret. "
            "We also do not have to measure the other feature.",
            "the choice and any sound advantage",
        ),
    )


def three_features(rng: Random) -> Question:
    """Return the question in which the pair with the largest covariance is not the most strongly correlated."""
    pairs = ["xy", "xz", "yz"]
    while True:
        std = dict(zip("xyz", rng.sample([2, 3, 4, 5, 10], 3), strict=True))
        r = {pair: Fraction(rng.choice([-1, 1]) * rng.randint(1, 9), 10) for pair in pairs}
        cov = {pair: r[pair] * std[pair[0]] * std[pair[1]] for pair in pairs}
        largest, strongest = (
            max(pairs, key=lambda pair: abs(cov[pair])),
            max(pairs, key=lambda pair: abs(r[pair])),
        )
        determinant = 1 + 2 * r["xy"] * r["xz"] * r["yz"] - squared_length(list(r.values()))
        has_no_tie = all(len({abs(value) for value in values.values()}) == 3 for values in (r, cov))
        are_whole = all(value.denominator == 1 for value in cov.values())
        if determinant > 0 and has_no_tie and are_whole and largest != strongest:
            break
    rows = [[a, *(std[a] ** 2 if a == b else cov[min(a, b) + max(a, b)] for b in "xyz")] for a in "xyz"]
    calculations = [
        f"{as_text(cov[a + b])}/({std[a]} × {std[b]}) = {bold(r[a + b])}" for a, b in ("xy", "xz", "yz")
    ]
    return question(
        "Reading a covariance matrix",
        "Three features, x, y and z, have this covariance matrix.\n\n" + table(["C", *"xyz"], *rows),
        part(
            "Find the three standard deviations, and the correlation of each pair of features.",
            f"The standard deviations are the square roots of the diagonal, {bold(list(std.values()))}. "
            "We divide each covariance by the standard deviations of its two features.\n\n"
            + table(["pair", "x and y", "x and z", "y and z"], ["correlation", *calculations]),
            "the standard deviations",
            "the correlations",
        ),
        part(
            "Which pair has the strongest straight-line relationship? Why can the covariances alone not tell you?",
            f"The pair is {bold(' and '.join(strongest))}, because its correlation is the farthest from 0. "
            "The size of a covariance also depends on the units and the spread of the two features.",
            "the pair",
            "the reason",
        ),
        part(
            "All three features are now standardised. Write the first row of their new covariance matrix.",
            "The covariance of standardised features is their correlation, "
            f"so the row is {bold([1, r['xy'], r['xz']])}.",
            "the row",
        ),
    )


def kept_variance(rng: Random) -> Question:
    """Return the question on the variance that a given axis keeps. The axis is not a principal component."""
    while True:
        xx, yy, xy = rng.randint(2, 9), rng.randint(2, 9), rng.choice([-3, -2, -1, 1, 2, 3])
        a, b = shuffled(rng, rng.choice([(1, 2), (1, 3), (1, -2), (1, -3)]))
        stretched = weighted_sum([a, b], [(xx, xy), (xy, yy)])
        if xy**2 < xx * yy and stretched[0] * b != stretched[1] * a:
            break
    squared_norm = a * a + b * b
    kept = Fraction(dot((a, b), stretched), squared_norm)
    return question(
        "The variance along an axis",
        f"We project centred data onto the axis u = {as_text((a, b))}/√{squared_norm}. "
        "The data has this covariance matrix.\n\n"
        + table(["C", "feature 1", "feature 2"], ["feature 1", xx, xy], ["feature 2", xy, yy]),
        part(
            "Find the variance that this axis keeps.",
            f"The kept variance is uᵀCu. Multiplying {as_text((a, b))} by C gives {bold(stretched)}, so the "
            f"kept variance is {as_text((a, b))} · {as_text(stretched)}/{squared_norm} = {bold(kept)}.",
            "the product with C",
            "the kept variance",
        ),
        part(
            "Find the reconstruction error of this axis.",
            f"The kept variance and the reconstruction error add up to the total variance, {xx} + {yy}. "
            f"So the error is {xx + yy} − {kept} = {bold(xx + yy - kept)}.",
            "the error",
        ),
        part(
            "Is u a principal component? Decide without finding the eigenvalues.",
            f"**No.** A principal component is an eigenvector of C, but {as_text(stretched)} is not a multiple "
            f"of {as_text((a, b))}.",
            "the answer with its reason",
        ),
    )


def singular_values(rng: Random) -> Question:
    """Return the question that goes from the SVD to the eigenvalues, and to the number of components."""
    root, target = rng.choice([2, 3, 4, 5]), rng.choice([80, 90, 95])
    while True:
        spreads = sorted(rng.sample(range(1, 9), 4), reverse=True)
        eigenvalues = [spread**2 for spread in spreads]
        total, running = sum(eigenvalues), list(accumulate(eigenvalues))
        if total <= 100 and all(abs(100 * kept - target * total) > total for kept in running):
            break
    d = next(d for d, kept in enumerate(running, start=1) if 100 * kept > target * total)
    return question(
        "How many components?",
        f"A centred data matrix has N = {root**2 + 1} rows and four columns. "
        f"Its singular values are {as_text([root * spread for spread in spreads])}.",
        part(
            "Find the eigenvalues of its covariance matrix.",
            f"Each eigenvalue is a squared singular value divided by N − 1 = {root**2}. "
            f"This gives {bold(eigenvalues)}.",
            "the formula",
            "the four values",
        ),
        part(
            "We keep two components. Find the proportion of the variance that they keep, and the reconstruction error.",
            f"The total variance is {total}, so the proportion is {running[1]}/{total} = "
            f"{bold(Fraction(running[1], total))}. The reconstruction error is the sum of the eigenvalues that "
            f"we dropped, which is {bold(total - running[1])}.",
            "the proportion",
            "the error",
        ),
        part(
            f"What is the smallest number of components that keeps at least {target}% of the variance?",
            f"The running totals of the eigenvalues are {as_text(running)}. "
            f"The first one that reaches {target}% of {total} is {running[d - 1]}, so d = {bold(d)}.",
            "the number",
        ),
    )


def draw_scree(rng: Random) -> tuple[list[int], list[int], int]:
    """Return five eigenvalues, their limits from shuffled data, and the position of two nearly equal eigenvalues."""
    while True:
        eigenvalues = sorted(rng.sample(range(3, 60), 5), reverse=True)
        middle = sum(eigenvalues) // 5  # Shuffling keeps the total variance, and spreads it evenly.
        limits = [middle + step for step in (8, 4, 1, -1, -4)]
        close = [k for k, (a, b) in enumerate(pairwise(eigenvalues)) if 10 * b > 7 * a]
        margins = minus(eigenvalues, limits)
        if len(close) == 1 and margins[0] > 0 and 0 not in margins:
            k = close[0]
            if eigenvalues[k] - eigenvalues[k + 1] == 1 and eigenvalues[k] >= 15:
                return eigenvalues, limits, k


def loadings(rng: Random) -> Question:
    """Return the question on loadings, parallel analysis and unstable components."""
    order = shuffled(rng, [0, 1, 2])
    sign, contrast = rng.choice([-1, 1]), rng.choice([(2, -1, -2), (1, -2, 2)])
    first = [Fraction((2, 2, 1)[k], 3) for k in order]
    second = [Fraction(sign * contrast[k], 3) for k in order]
    customer = [3 * rng.choice([-3, -2, -1, 1, 2, 3]) for _ in GOODS]
    more = " and ".join(good for good, loading in zip(GOODS, second, strict=True) if loading > 0)
    less = " and ".join(good for good, loading in zip(GOODS, second, strict=True) if loading < 0)
    eigenvalues, limits, close = draw_scree(rng)
    n_kept = next(k for k in range(5) if eigenvalues[k] < limits[k])
    return question(
        "Interpreting components",
        "PCA of the spending of some customers gives these loadings.\n\n"
        + table(["component", *GOODS], ["PC1", *first], ["PC2", *second]),
        part(
            f"After centring, one customer's spending is {as_text(customer)}. Find this customer's two scores.",
            "A score is the sum of the centred features, each multiplied by its loading. "
            f"This gives {bold(dot(first, customer))} on PC1, and {bold(dot(second, customer))} on PC2.",
            "the score on PC1",
            "the score on PC2",
        ),
        part(
            "For each component, say in words what a high score tells you about a customer.",
            "All the loadings of PC1 are positive, so a high score means that the customer spends a lot overall. "
            f"PC2 is a contrast. A high score means that the customer buys {bold(more)} rather than {bold(less)}.",
            "PC1",
            "PC2",
        ),
        part(
            "Another data set has these eigenvalues. The limits come from tables in which each column was shuffled. "
            "How many components does parallel analysis keep?\n\n"
            + table(
                ["component", *(f"PC{k}" for k in range(1, 6))],
                ["eigenvalue", *eigenvalues],
                ["limit", *limits],
            ),
            f"We stop at the first eigenvalue that is below its limit. That is the one of PC{n_kept + 1}, "
            f"so we keep {bold(n_kept)}.",
            "the number",
        ),
        part(
            "Which two of those five components would you expect to change the most in a bootstrap, and why?",
            f"The eigenvalues of **PC{close + 1}** and **PC{close + 2}** are nearly equal. Every axis in their "
            "plane keeps nearly the same variance, so a few different points can rotate them by a large angle.",
            "the pair with the reason",
        ),
    )
