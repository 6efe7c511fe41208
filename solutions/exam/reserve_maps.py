"""Reserve questions on lectures 5 to 9. Each ends in a part of one point, which the paper may leave out."""

from fractions import Fraction
from random import Random
from statistics import mode

from .arithmetic import Number, Vector, minus, random_point, shuffled, squared_length
from .layout import Question, as_operand, as_text, bold, part, question, table


def squared_distances(points: list[Vector]) -> list[list[Number]]:
    """Return the squared distance between each pair of points."""
    return [[squared_length(minus(a, b)) for b in points] for a in points]


def draw_untied(rng: Random, n_points: int, on_a_line: bool) -> list[Vector]:
    """Return points on a line or in the plane, none of which is equally far from two others."""
    while True:
        points = [[rng.randint(0, 20)] if on_a_line else random_point(rng, 0, 6) for _ in range(n_points)]
        if all(len(set(row)) == n_points for row in squared_distances(points)):
            return points


def nearest_first(points: list[Vector]) -> list[list[int]]:
    """Return, for each point, the numbers of the other points from the nearest to the farthest."""
    return [sorted(range(len(row)), key=row.__getitem__)[1:] for row in squared_distances(points)]


def label_agreement(rng: Random) -> Question:
    """Return the question on agreement, chance agreement, gain and the p-value."""
    names = "ABCDEF"
    while True:
        positions = sorted(draw_untied(rng, 6, on_a_line=True), key=tuple)
        dramas = rng.randint(2, 4)
        genres = shuffled(rng, ["drama"] * dramas + ["comedy"] * (6 - dramas))
        nearest = [row[0] for row in nearest_first(positions)]
        n_agreeing = sum(genres[i] == genres[j] for i, j in enumerate(nearest))
        if n_agreeing in (3, 4, 5):
            break
    agreement = Fraction(n_agreeing, 6)
    chance = Fraction(dramas * (dramas - 1) + (6 - dramas) * (5 - dramas), 30)
    n_as_high = rng.choice([0, 1, 3, 9, 19, 24])
    p = Fraction(1 + n_as_high, 100)
    return question(
        "Do neighbours have the same genre?",
        "Six films lie on a map with one axis. For each film, we look only at its one nearest neighbour.\n\n"
        + table(["film", *names], ["position", *(x for (x,) in positions)], ["genre", *genres]),
        part(
            "Find the nearest neighbour of each film, and the agreement a.",
            table(["film", *names], ["neighbour", *(bold(names[j]) for j in nearest)])
            + f"\n\nOf the six films, {n_agreeing} have the same genre as their neighbour, so a = {bold(agreement)}.",
            "the neighbours",
            "the agreement",
        ),
        part(
            "Find the chance agreement c, which is the mean agreement when the genres are shuffled among the films.",
            "For each genre, we multiply the probability that a film has it by the probability that its neighbour "
            f"has it too. So c = ({dramas}/6) × ({dramas - 1}/5) + ({6 - dramas}/6) × ({5 - dramas}/5) = "
            f"{bold(chance)}.",
            "the formula",
            "its value",
        ),
        part(
            "Find the gain.",
            f"The gain is (a − c)/(1 − c) = {as_operand(agreement - chance)}/{as_operand(1 - chance)} = "
            f"{bold((agreement - chance) / (1 - chance))}.",
            "the gain",
        ),
        part(
            "On a larger map, we try 99 random shuffles. The number of them with at least the agreement of the "
            f"true genres is {n_as_high}. Find the p-value of the permutation test.",
            f"The true genres count as one more shuffle, so p = (1 + {n_as_high})/(1 + 99) = {bold(p)}.",
            "the p-value",
        ),
    )


def kept_neighbors(rng: Random) -> Question:
    """Return the question on kNN recall and trustworthiness."""
    names = "ABCDE"
    while True:
        data, embedding = draw_untied(rng, 5, on_a_line=False), draw_untied(rng, 5, on_a_line=True)
        in_data, in_map = nearest_first(data), [row[:2] for row in nearest_first(embedding)]
        ranks = [(i, j, in_data[i].index(j) + 1) for i in range(5) for j in in_map[i]]
        intruders = [(i, j, rank) for i, j, rank in ranks if rank > 2]
        if 2 <= len(intruders) <= 4:
            break
    penalty = sum(rank - 2 for _, _, rank in intruders)
    listed = "; ".join(f"{names[j]} has rank {rank} for {names[i]}" for i, j, rank in intruders)

    def two_nearest(neighbors: list[list[int]]) -> list[str]:
        return [bold("".join(names[j] for j in row[:2])) for row in neighbors]

    return question(
        "Does a map keep the neighbours?",
        "The table gives the squared distances between five points in the data. Its last column gives their "
        "coordinates in an embedding with one axis. Use k = 2 neighbours.\n\n"
        + table(
            ["point", *names, "embedding"],
            *([names[i], *row, embedding[i][0]] for i, row in enumerate(squared_distances(data))),
        ),
        part(
            "List each point's two nearest neighbours in the data, and in the embedding. Find the kNN recall.",
            table(["point", *names], ["data", *two_nearest(in_data)], ["embedding", *two_nearest(in_map)])
            + f"\n\nOf the ten neighbours, {10 - len(intruders)} are kept, "
            f"so the kNN recall is {bold(Fraction(10 - len(intruders), 10))}.",
            "the neighbours in the data",
            "the neighbours in the embedding",
            "the recall",
        ),
        part(
            "Find the penalty of each intruder, and the trustworthiness. "
            "In the worst possible case, the penalties would sum to 15.",
            f"An intruder's penalty is its rank in the data minus k. The intruders are these: {listed}. "
            f"The penalties sum to {bold(penalty)}, so the trustworthiness is 1 − {penalty}/15 = "
            f"{bold(1 - Fraction(penalty, 15))}.",
            "the penalties",
            "the trustworthiness",
        ),
        part(
            "What kNN recall would a random embedding of these points have on average?",
            "A random embedding picks two of the other four points blindly, "
            f"so its mean recall is k/(N − 1) = {bold(Fraction(1, 2))}.",
            "the recall",
        ),
    )


def picking_neighbors(rng: Random) -> Question:
    """Return the question that turns distances into the probabilities p(j|i), for two bandwidths."""
    step, nearest = rng.randint(2, 6), rng.randint(1, 3)
    halvings = [nearest + k for k in shuffled(rng, rng.choice([(0, 1, 1), (0, 1, 2), (0, 0, 1), (0, 2, 2)]))]

    def calculation(exponents: list[int]) -> str:
        similarities = [Fraction(1, 2**k) for k in exponents]
        probabilities = [one / sum(similarities) for one in similarities]
        return (
            f"The similarities are {as_text(similarities)}. "
            f"Dividing them by their sum gives the probabilities {bold(probabilities)}."
        )

    return question(
        "Picking a neighbour",
        "A data set has four points. The squared distances from A to B, C and D are "
        f"{as_text([step * k for k in halvings])}. In t-SNE, the similarity of a point to A is "
        "exp(−squared distance/(2σ²)), where σ is the bandwidth of A.",
        part(
            f"Suppose that exp(−{step}/(2σ²)) = 1/2. Find the probabilities with which A picks B, C and D.",
            f"Each squared distance of {step} halves the similarity. {calculation(halvings)}",
            "the similarities",
            "the probabilities",
        ),
        part(
            "Now σ² is halved. Find the new probabilities.",
            "Halving σ² doubles each exponent, so it squares each similarity. "
            + calculation([2 * k for k in halvings]),
            "the similarities",
            "the probabilities",
        ),
        part(
            "Which value does the perplexity of A approach as σ becomes very large, and why?",
            f"All the similarities approach 1, so the three points become equally likely. "
            f"The perplexity approaches {bold(3)}.",
            "the value with its reason",
        ),
    )


def cluster_sizes(rng: Random) -> Question:
    """Return the question on what decides the size and the layout of the clusters in a t-SNE map."""
    factor, bandwidth = rng.randint(3, 9), rng.randint(2, 9)
    p = Fraction(1, rng.choice([8, 10, 12, 15, 20]))
    return question(
        "Clusters in a t-SNE map",
        f"Cluster B is a copy of cluster A in which all the distances are {factor} times as large. The gap between "
        "the clusters is very much wider than either of them. We run t-SNE with a perplexity that is well below "
        "the number of points in a cluster.",
        part(
            f"Point i of cluster A gets the bandwidth {bandwidth}, and picks point j with the probability {p}. "
            "Which bandwidth does the copy of i get, and with which probability does it pick the copy of j?",
            "Both points must reach the same perplexity, so the bandwidth grows with the distances, to "
            f"{factor} × {bandwidth} = {bold(factor * bandwidth)}. The similarities depend only on the distance "
            f"divided by the bandwidth, so the probability is still {bold(p)}.",
            "the bandwidth",
            "the probability",
        ),
        part(
            "A third cluster has the same width as A in the data, but many more points. "
            "Which of the two will look larger in the map, and why?",
            "The **third cluster** will look larger. All the points repel each other, so each point takes up some "
            "room, and the size of a cluster in the map grows with its number of points.",
            "the answer with its reason",
        ),
        part(
            "We run t-SNE with several seeds, always from the same initialisation, and always get the same layout. "
            "Does that show that the layout is real? Say why.",
            "**No.** Runs that start from the same positions are almost the same run, so the layout may only repeat "
            "the initialisation. A new sample of the data would be a better test.",
            "the answer with its reason",
        ),
    )


def held_out_points(rng: Random) -> Question:
    """Return the question on the accuracy of held-out points, and on novelty detection."""
    names = "PQRS"
    while True:
        positions = rng.sample(range(21), 9)
        training, held_out = sorted(positions[:5]), positions[5:]
        labels, true_labels = shuffled(rng, [4, 4, 9, 9, rng.choice([4, 9])]), rng.choices([4, 9], k=4)
        by_distance = [sorted(zip((abs(y - x) for x in training), labels, strict=True)) for y in held_out]
        predicted = [mode(label for _, label in row[:3]) for row in by_distance]
        n_right = sum(a == b for a, b in zip(predicted, true_labels, strict=True))
        if (
            n_right in (2, 3)
            and all(row[2][0] < row[3][0] for row in by_distance)
            and len(set(predicted)) == 2
        ):
            break
    limit = rng.randint(7, 10)
    errors = shuffled(rng, [*rng.sample(range(2, limit), 3), limit + rng.randint(3, 9)])
    return question(
        "Held-out points",
        "Five training images of digits lie on a frozen map with one axis. An out-of-sample extension has added "
        f"four held-out images to it. The training images have the coordinates {as_text(training)}, "
        f"and their labels are {as_text(labels)}.\n\n"
        + table(
            ["held-out image", *names],
            ["coordinate on the map", *held_out],
            ["true label", *true_labels],
            ["reconstruction error of PCA", *errors],
        ),
        part(
            "Let the three nearest training images on the map vote on the label of each held-out image. "
            "Find the accuracy of this kNN classifier.",
            f"The predicted labels are {bold(predicted)}. Of these, {n_right} are right, "
            f"so the accuracy is {bold(Fraction(n_right, 4))}.",
            "the labels",
            "the accuracy",
        ),
        part(
            f"Nearly all ordinary images have a reconstruction error below {limit}. Which held-out image should "
            "novelty detection flag? Describe an image that is not a digit, but that this test would miss.",
            f"Only {bold(names[errors.index(max(errors))])} is above the threshold. The test misses any image that "
            "PCA reconstructs well, such as a blank page.",
            "the image that is flagged",
            "any sound example",
        ),
        part(
            "Why is a vote of several neighbours a better test of the map than the label of the nearest one alone?",
            "An extension could put each new image on top of the most similar training image. One neighbour would "
            "then usually be right, however bad the map is. The other voters test the map itself.",
            "the reason",
        ),
    )
