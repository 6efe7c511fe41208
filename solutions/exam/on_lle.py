"""Questions 5 and 6: LLE's weights, and the kNN graph."""

from fractions import Fraction
from itertools import accumulate
from random import Random

from .arithmetic import (
    Vector,
    are_independent,
    dot,
    minus,
    plus,
    random_point,
    shuffled,
    squared_length,
    weighted_sum,
)
from .layout import (
    Claim,
    Lectures,
    Part,
    Question,
    as_operand,
    as_text,
    bold,
    linear_combination,
    part,
    question,
    table,
    true_or_false,
)

LLE_CLAIMS = [
    Claim(
        "Adding 10 to every coordinate of x, A and B leaves the weights as they are.",
        True,
        "The weights depend only on the offsets from x to its neighbours, and moving all three points "
        "together does not change the offsets.",
    ),
    Claim(
        "Rotating x, A and B together leaves the weights as they are.",
        True,
        "A rotation changes no lengths and no angles, so every dot product in G stays the same.",
    ),
    Claim(
        "A very large ridge would bring both weights close to 1/2.",
        True,
        "A ridge adds a multiple of w₁² + w₂² to the error. If the ridge is very large, this term "
        "dominates, and it is smallest when the weights are equal.",
    ),
    Claim(
        "With a third neighbour in the same plane, G would have no inverse.",
        True,
        "Three offsets in two dimensions are always linearly dependent. This is why LLE adds a ridge to G.",
    ),
    Claim(
        "Doubling every coordinate of x, A and B doubles the weights.",
        False,
        "G is multiplied by 4, but this factor cancels when we divide the weights by their sum.",
    ),
    Claim(
        "Changing the unit of just one feature can never change LLE's weights.",
        False,
        "Stretching one feature changes the angles between the offsets. The entries of G then change by "
        "different factors, so the weights can change.",
    ),
    Claim(
        "With 100 features and the same two neighbours, G would be 100 × 100.",
        False,
        "G has one dot product for each pair of neighbours, so it is still a 2 × 2 matrix.",
    ),
    Claim(
        "Correct LLE weights are never negative.",
        False,
        "The weights only have to sum to 1. If a point does not lie between its neighbours, it can need a "
        "negative weight.",
    ),
]


def draw_offsets(rng: Random) -> tuple[Vector, Vector, Fraction]:
    """Return the offsets from a point to its two neighbours, and LLE's weight for the first neighbour.

    The weight is a simple fraction, but it is not 1/2, which a student could guess.
    """
    while True:
        u, v = random_point(rng, -3, 3), random_point(rng, -3, 3)
        if are_independent(u, v):
            w = Fraction(dot(v, v) - dot(u, v), squared_length(minus(u, v)))
            if 1 < w.denominator <= 5 and w != Fraction(1, 2) and -1 < w < 2:
                return u, v, w


def new_point(weights: Vector, coordinates: Vector) -> Part:
    """Return the part that embeds x, given its weights and the coordinates of its two neighbours."""
    return part(
        f"Suppose that x is a new point. In a finished embedding with d = 1, A lies at {as_text(coordinates[0])} "
        f"and B at {as_text(coordinates[1])}. Where does LLE's out-of-sample extension put x?",
        "We apply the same weights to the coordinates of the neighbours, which gives "
        f"{as_operand(weights[0])} × {as_operand(coordinates[0])} + "
        f"{as_operand(weights[1])} × {as_operand(coordinates[1])} = {bold(dot(weights, coordinates))}.",
        "the coordinate",
    )


def reconstruction(weights: Vector, neighbors: list[Vector]) -> Part:
    """Return the part that asks for the reconstruction of x from its two neighbours."""
    return part(
        "Find the reconstruction of x from these weights.",
        f"The reconstruction is w₁A + w₂B = {bold(weighted_sum(weights, neighbors))}. "
        "It is the point on the line through A and B that is closest to x.",
        "the reconstruction",
    )


def lle_weights(rng: Random, taught: Lectures) -> Question:
    """Return question 5, which asks for the weights of one point and uses them to embed it."""
    u, v, w = draw_offsets(rng)
    weights = [w, 1 - w]
    point = random_point(rng, 3, 7)
    first, second = plus(point, u), plus(point, v)
    start = rng.randint(-6, 3)
    coordinates = shuffled(rng, [start, start + w.denominator * rng.randint(1, 2)])
    gram = [[dot(u, u), dot(u, v)], [dot(v, u), dot(v, v)]]
    left_side, right_side = (linear_combination(row, ["w₁", "w₂"]) for row in gram)
    return question(
        "LLE's weights",
        f"The point x = {as_text(point)} has K = 2 neighbours, A = {as_text(first)} and B = {as_text(second)}. "
        "Use no ridge.",
        part(
            "Find the offsets from x to its neighbours, and their Gram matrix G.",
            f"The offsets from x are {bold(u)} and {bold(v)}. G holds their dot products:\n\n"
            + table(["G", "A", "B"], ["A", *map(bold, gram[0])], ["B", *map(bold, gram[1])]),
            "the offsets",
            "G",
        ),
        part(
            "Find LLE's weights for reconstructing x: w₁ for A, and w₂ for B.",
            f"At the best weights, the entries of Gw are equal, so {left_side} = {right_side}. "
            f"Together with w₁ + w₂ = 1, this gives w₁ = {bold(w)} and w₂ = {bold(1 - w)}.",
            "the equations, or solving Gw = (1, 1)",
            "weights that sum to 1 and solve them",
        ),
        new_point(weights, coordinates) if 9 in taught else reconstruction(weights, [first, second]),
        true_or_false(rng.choice(LLE_CLAIMS)),
    )


#: A directed graph, as a dictionary from each point to the list of its nearest neighbours.
Graph = dict[str, list[str]]


def closed_groups(graph: Graph) -> list[str]:
    """Return the letters of each closed group. A point is in one if every point that it can reach can reach it."""
    reachable = {point: {point, *neighbors} for point, neighbors in graph.items()}
    for via in graph:
        for point in graph:
            if via in reachable[point]:
                reachable[point] |= reachable[via]
    groups = set()
    for point, reached in reachable.items():
        if all(point in reachable[other] for other in reached):
            groups.add("".join(sorted(reached)))
    return sorted(groups)


def draw_positions(rng: Random, cluster_sizes: tuple[int, ...]) -> dict[str, int]:
    """Return the positions of the points A to J on a line, in clusters of these sizes."""
    gaps = []
    for size in cluster_sizes:
        gaps.append(rng.randint(5, 9))
        for _ in range(size - 1):
            gaps.append(rng.choice([gap for gap in (1, 2, 3) if gap != gaps[-1]]))
    return dict(zip("ABCDEFGHIJ", accumulate(gaps), strict=True))


def two_nearest_neighbors(positions: dict[str, int]) -> Graph | None:
    """Return the kNN graph for K = 2, or None if two of a point's three nearest neighbours are tied."""
    graph = {}
    for point, position in positions.items():
        others = sorted((abs(position - positions[other]), other) for other in positions if other != point)
        distances, names = zip(*others, strict=True)
        if not distances[0] < distances[1] < distances[2]:
            return None
        graph[point] = list(names[:2])
    return graph


def draw_line(rng: Random) -> tuple[dict[str, int], Graph]:
    """Return the positions of ten points on a line, and their kNN graph for K = 2.

    Nine of the points are in closed groups. The tenth has its two neighbours in two different groups.
    """
    cluster_sizes = rng.choice([(3, 1, 3, 3), (3, 1, 3, 3), (4, 1, 5), (3, 1, 6)])
    direction = rng.choice([-1, 1])
    while True:
        positions = draw_positions(rng, cluster_sizes[::direction])
        graph = two_nearest_neighbors(positions)
        if graph is None:
            continue
        group_of = {point: group for group in closed_groups(graph) for point in group}
        outside = [point for point in positions if point not in group_of]
        if len(outside) == 1 and len({group_of[neighbor] for neighbor in graph[outside[0]]}) == 2:
            return positions, graph


def draw_eigenvalues(rng: Random, n_zeros: int) -> list[int]:
    """Return six eigenvalues in increasing order, of which the first `n_zeros` are 0."""
    return [0] * n_zeros + sorted(rng.sample(range(1, 40), 6 - n_zeros))


def draw_spectra(rng: Random, d: int, n_zeros: int) -> tuple[list[int], list[int]]:
    """Return M's smallest eigenvalues for a split graph with `n_zeros` closed groups, and for a connected graph.

    The split graph has the larger eigengap for an embedding in d dimensions, which makes it a tempting wrong answer.
    """
    while True:
        split, connected = draw_eigenvalues(rng, n_zeros), draw_eigenvalues(rng, 1)
        if split[d + 1] - split[d] > connected[d + 1] - connected[d]:
            return split, connected


def neighbor_graph(rng: Random) -> Question:
    """Return question 6, on closed groups in the kNN graph and on the eigengap."""
    positions, graph = draw_line(rng)
    groups = closed_groups(graph)
    (outside,) = set(positions) - set("".join(groups))
    d = rng.choice([2, 3])
    n_zeros = rng.randint(2, d + 1)
    small_k, large_k = rng.randint(4, 7), rng.randint(9, 16)
    spectra = dict(zip((small_k, large_k), draw_spectra(rng, d, n_zeros), strict=True))
    symbols = [f"λ{index}" for index in "₀₁₂₃₄₅"]
    return question(
        "The kNN graph",
        "Ten points lie on a line. LLE draws a directed edge from each point to its two nearest neighbours.\n\n"
        + table(["point", *positions], ["position", *positions.values()]),
        part(
            "List each point's two neighbours.",
            table(
                ["point", *positions],
                ["neighbours", *(bold("".join(neighbors)) for neighbors in graph.values())],
            ),
            "eight or more right, in either order",
            "all ten",
        ),
        part(
            "Name the points in each closed group. How many zero eigenvalues does LLE's matrix M have?",
            f"The closed groups are {' and '.join(map(bold, groups))}. In each of them, we can follow the edges "
            f"from any point to any other, and no edge leads out. {outside} has edges into two groups, but no "
            "edge comes back to it. So it belongs to neither group, and does not join them. "
            f"M has one zero eigenvalue for each closed group, so it has {bold(len(groups))}.",
            "the number of groups",
            "their exact members",
            "the zero eigenvalues",
        ),
        part(
            "A different, larger data set gives these smallest eigenvalues of M, in thousandths, for two "
            f"values of K. Find each eigengap, for an embedding with d = {d}.\n\n"
            + table(["K", *symbols], *([K, *values] for K, values in spectra.items())),
            f"The eigengap is {symbols[d + 1]} − {symbols[d]}. In thousandths, it is "
            + " and ".join(
                f"{values[d + 1]} − {values[d]} = {bold(values[d + 1] - values[d])} for K = {K}"
                for K, values in spectra.items()
            )
            + ".",
            "the right two eigenvalues",
            "both gaps",
        ),
        part(
            "Which of those two values of K would you use, and why?",
            f"We should use K = {bold(large_k)}. With K = {small_k} there are {n_zeros} zero eigenvalues, "
            f"so the graph has {n_zeros} closed groups. "
            "Each group collapses to a single value on the embedding's first axis, however large the eigengap is.",
            "the choice with its reason",
        ),
    )
