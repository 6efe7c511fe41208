"""Exact arithmetic, and small random draws."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

Number = int | Fraction
Vector = Sequence[Number]


def dot(u: Vector, v: Vector) -> Number:
    return sum(a * b for a, b in zip(u, v, strict=True))


def mix(weights: Vector, vectors: Sequence[Vector]) -> Vector:
    """The weighted sum of the vectors."""
    return [dot(weights, coordinates) for coordinates in zip(*vectors, strict=True)]


def minus(u: Vector, v: Vector) -> Vector:
    return mix([1, -1], [u, v])


def squared_length(u: Vector) -> Number:
    return dot(u, u)


def grid_point(rng: Random, low: int, high: int) -> Vector:
    return [rng.randint(low, high), rng.randint(low, high)]


def shuffled(rng: Random, values: Sequence) -> list:
    return rng.sample(values, len(values))
