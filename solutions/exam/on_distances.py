"""The question on lecture 11: double centring, shortest paths and the graph Laplacian."""

from fractions import Fraction
from itertools import pairwise, permutations
from random import Random

from .arithmetic import (
    Vector,
    are_independent,
    minus,
    random_point,
    shuffled,
    squared_length,
    weighted_sum,
)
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
    sum_of_squares,
    table,
    true_or_false,
)

CLAIMS = [
    Claim(
        "On Euclidean distances, classical MDS and PCA give the same embedding, up to signs.",
        True,
        "B is then the Gram matrix of the centred points, and its scaled eigenvectors are the scores of PCA.",
        needs=(2,),
    ),
    Claim(
        "If every point is joined to every other by its Euclidean distance, Isomap gives PCA's embedding.",
        True,
        "No path is shorter than the direct edge, so the shortest paths are the Euclidean distances. "
        "Classical MDS of Euclidean distances is PCA.",
        needs=(2,),
    ),
    Claim(
        "One wrong edge can change a large proportion of Isomap's distances.",
        True,
        "The edge can be a short circuit. Every pair of points for which it shortens the way then gets a "
        "wrong distance.",
    ),
    Claim(
        "If a graph has two connected components, its Laplacian has two zero eigenvalues.",
        True,
        "An axis that is 1 on one component and 0 on the other has a cost of 0, because both ends of every "
        "edge have the same coordinate. There are two such axes.",
    ),
    Claim(
        "Raising K can make one of Isomap's shortest paths longer.",
        False,
        "All the old edges stay, so the old path is still there. New edges can only offer shorter paths.",
    ),
    Claim(
        "Classical MDS of road distances finds out which way is north.",
        False,
        "Rotating or reflecting a map changes no distance, so the distances cannot tell us which way is "
        "north.",
    ),
    Claim(
        "A graph's Laplacian can have a negative eigenvalue, even if no edge has a negative weight.",
        False,
        "An eigenvalue is the cost of its unit eigenvector. The cost is a weighted sum of squares, so it "
        "cannot be negative.",
    ),
    Claim(
        "Doubling all the distances doubles the eigenvalues of classical MDS.",
        False,
        "B is made from the squared distances, so its eigenvalues are multiplied by 4. It is the "
        "coordinates that double.",
    ),
]


def draw_triangle(rng: Random) -> list[Vector]:
    """Return the 3 x 3 squared distances of a triangle with three different sides. Their means are whole numbers."""
    while True:
        u, v = random_point(rng, -3, 3), random_point(rng, -3, 3)
        corners = [u, v, weighted_sum([-1, -1], [u, v])]  # Their mean is the origin.
        squared: list[Vector] = [[squared_length(minus(a, b)) for b in corners] for a in corners]
        sums = [sum(row) for row in squared]
        has_whole_means = sum(sums) % 9 == 0
        if are_independent(u, v) and len(set(sums)) == 3 and has_whole_means and max(sums) < 70:
            return squared


def double_centring(squared: list[Vector]) -> Part:
    """Return the part that asks for one row of the double-centred matrix B of these squared distances."""
    means = [Fraction(sum(row), 3) for row in squared]
    overall_mean = Fraction(sum(means), 3)
    entries = [-(squared[0][j] - means[0] - means[j] + overall_mean) / 2 for j in range(3)]
    calculations = [
        f"−({squared[0][j]} − {means[0]} − {means[j]} + {overall_mean})/2 = {bold(entries[j])}"
        for j in range(3)
    ]
    return part(
        "These are the *squared* distances between three points. Find row P of classical MDS's matrix B.\n\n"
        + table(
            ["squared", *"PQR"],
            *([name, *map(as_text, row)] for name, row in zip("PQR", squared, strict=True)),
        ),
        f"The means of the rows are {bold(means)}, and the columns have the same means. "
        f"The mean of all the entries is {bold(overall_mean)}. "
        f"Double centring gives these entries for row P: {'; '.join(calculations)}. "
        "They sum to 0, as every row of B must.",
        "the means",
        "the row",
    )


def mds_coordinates(rng: Random) -> Part:
    """Return the part that asks for the embedding, given the eigenvalues and the top eigenvector of B."""
    root = rng.choice([6, 8, 10])
    eigenvalues = shuffled(rng, [root**2, rng.randint(10, 30), 0, -rng.randint(1, 4)])
    vector = [Fraction(sign, 2) for sign in shuffled(rng, [1, 1, -1, -1])]
    return part(
        f"For four other points, B has the eigenvalues {as_text(eigenvalues)}. The largest has the unit eigenvector "
        f"{as_text(vector)}. Find the embedding with d = 1. Would a larger d give back the distances exactly, and why?",
        f"Multiply the eigenvector by √{root**2} = {root}, "
        f"to get {bold(weighted_sum([root], [vector]))} or its negative. "
        "**No** value of d gives the distances exactly, because B has a negative eigenvalue, "
        "and a Gram matrix of real points never has one.",
        "the coordinates",
        "no, because of the negative eigenvalue",
    )


def edge_name(a: str, b: str) -> str:
    """Return the name of the edge between two points, which is their letters in alphabetical order."""
    return min(a, b) + max(a, b)


def all_paths(lengths: dict[str, int]) -> list[tuple[int, str]]:
    """Return the length and the letters of every path from A to E that visits no point twice, shortest first."""
    paths = []
    for n_stops in range(4):
        for stops in permutations("BCD", n_stops):
            path = "".join(["A", *stops, "E"])
            edges = [edge_name(a, b) for a, b in pairwise(path)]
            if all(edge in lengths for edge in edges):
                paths.append((sum(lengths[edge] for edge in edges), path))
    return sorted(paths)


def has_no_shorter_detour(lengths: dict[str, int]) -> bool:
    """Return True if each edge is a shortest path between its ends, as it must be if the edges are straight lines."""
    # This is the Floyd–Warshall algorithm. A length of 99 stands for "no path yet".
    shortest = {(a, b): lengths.get(edge_name(a, b), 99) for a, b in permutations("ABCDE", 2)}
    for via, a, b in permutations("ABCDE", 3):
        shortest[a, b] = min(shortest[a, b], shortest[a, via] + shortest[via, b])
    return all(shortest[edge[0], edge[1]] == length for edge, length in lengths.items())


def draw_graph(rng: Random) -> dict[str, int]:
    """Return the length of each edge in a chain of five points that has two extra edges.

    There is only one shortest path from A to E, and it is not the path with the fewest edges.
    """
    while True:
        edges = sorted(["AB", "BC", "CD", "DE", *rng.sample(["AC", "BD", "CE", "AD", "BE"], 2)])
        lengths = {edge: rng.randint(1, 9) for edge in edges}
        (best_length, best_path), *others = all_paths(lengths)
        is_unique = best_length < others[0][0]
        another_has_fewer_edges = any(len(path) < len(best_path) for _, path in others)
        if has_no_shorter_detour(lengths) and is_unique and another_has_fewer_edges:
            return lengths


def shortest_path(lengths: dict[str, int]) -> Part:
    """Return the part that asks for the shortest path from A to E in a graph with these edge lengths."""
    (best, path), *others = all_paths(lengths)
    return part(
        "A kNN graph of five points has these edges, which a path may follow in either "
        "direction. Find the path that Isomap "
        "takes from A to E, and the distance that it records.\n\n"
        + table(["edge", *lengths], ["length", *lengths.values()]),
        f"The shortest path is {bold(path)}, of length {bold(best)}. The others are longer: "
        f"{', '.join(f'{other} is {length}' for length, other in others)}.",
        "the path",
        "its length",
    )


def laplacian_cost(edges: list[str], y: Vector) -> Part:
    """Return the part that asks for a row of the graph Laplacian, and for the cost of the positions y."""
    position = dict(zip("ABCDE", y, strict=True))
    row = [-1 if edge_name("C", other) in edges else 0 for other in "ABCDE"]
    row[2] = sum("C" in edge for edge in edges)  # The diagonal entry is the degree of C.
    differences = [position[edge[0]] - position[edge[1]] for edge in edges]
    return part(
        "Give each edge of that graph the weight 1. Write row C of its Laplacian L. Then find the cost yᵀLy "
        f"of putting A to E at y = {as_text(y)}.",
        "The row has the degree of C on the diagonal, and −1 for each point that is joined to C. "
        f"So it is {bold(row)}. The cost adds up one squared difference for each edge, "
        f"which gives {sum_of_squares(differences)} = "
        f"{bold(squared_length(differences))}.",
        "the row",
        "the cost",
    )


def distances_and_graphs(rng: Random, taught: Lectures = ALL_LECTURES) -> Question:
    """Return the question on classical MDS, Isomap and Laplacian eigenmaps."""
    lengths = draw_graph(rng)
    return question(
        "Distances and graphs",
        "Parts (a) and (b) are on classical MDS, (c) on Isomap, and (d) on Laplacian eigenmaps.",
        double_centring(draw_triangle(rng)),
        mds_coordinates(rng),
        shortest_path(lengths),
        laplacian_cost(list(lengths), sorted(rng.sample(range(-3, 4), 5))),
        true_or_false(rng.choice(covered(CLAIMS, taught))),
    )
