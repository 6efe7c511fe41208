"""Vector arithmetic in exact fractions, and helpers that draw small random numbers."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

Number = int | Fraction
Vector = Sequence[Number]


def dot(u: Vector, v: Vector) -> Number:
    """Return the dot product of u and v."""
    return sum(a * b for a, b in zip(u, v, strict=True))


def weighted_sum(weights: Vector, vectors: Sequence[Vector]) -> Vector:
    """Multiply each vector by its weight, and return the sum."""
    return [dot(weights, coordinates) for coordinates in zip(*vectors, strict=True)]


def plus(u: Vector, v: Vector) -> Vector:
    """Return u + v."""
    return weighted_sum([1, 1], [u, v])


def minus(u: Vector, v: Vector) -> Vector:
    """Return u - v."""
    return weighted_sum([1, -1], [u, v])


def squared_length(u: Vector) -> Number:
    """Return the sum of the squares of u's entries."""
    return dot(u, u)


def are_independent(u: Vector, v: Vector) -> bool:
    """Return True if neither of these two 2-D vectors is a multiple of the other."""
    return u[0] * v[1] != u[1] * v[0]


def random_point(rng: Random, low: int, high: int) -> Vector:
    """Return a 2-D point whose coordinates are random whole numbers from `low` to `high`, inclusive."""
    return [rng.randint(low, high), rng.randint(low, high)]


def shuffled(rng: Random, values: Sequence) -> list:
    """Return the values in a random order."""
    return rng.sample(values, len(values))
