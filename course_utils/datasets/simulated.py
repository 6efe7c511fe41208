"""Simulated data sets. Their true structure is known, so they show whether a method finds it."""

from itertools import product

import numpy as np

from .._input import Array, check_whole
from .tastes import Tastes

GENRES = np.array(["electronic", "folk", "hip-hop", "indie", "metal"])
# Each invented artist is named by one word from each of these two lists.
FIRST_WORDS = """Amber Bent Brass Brisk Chalk Cobalt Damp Dusk Early Faint Felt Fern Flint Frost Glum Hazel
Idle Ivory Jade Kelp Late Lilac Linen Lunar Maple Mild Mint Moss Oaken Ochre Opal Pale Plum Polar Quiet
Rust Sable Salt Slate Sleet Tidal Tin Umber Vague Wax Zinc""".split()
SECOND_WORDS = """Anvils Attics Barges Beacons Bobbins Cairns Combs Dials Easels Eels Elks Ferries
Finches Flasks Gables Gnats Gulls Herons Hinges Kettles Kilns Ladles Larks Lemurs Looms Moats Newts Oars
Orbits Otters Piers Quills Rafts Rivets Sieves Sleds Spoons Stoats Tapirs Tongs Urns Valves Voles
Wicks Yaks""".split()
N_ROWS = 2000
N_DOUBLE_ENTRIES = 5  # the number of artists who are listed twice, under two spellings


def swiss_roll(n_samples: int = 1500, noise: float = 0.0, random_state: int = 0) -> tuple[Array, Array]:
    """Return random points on a flat sheet that is rolled up in 3-D, as a pair `(X, angles)`.

    `X[:, 1]` is the position across the sheet. `angles` gives each point's position along the spiral.

    :param n_samples: the number of points.
    :param noise: the standard deviation of the Gaussian noise that is added to each coordinate.
    :param random_state: the seed of the random numbers.
    """
    check_whole("n_samples", n_samples, 1, 10_000_000)
    rng = np.random.default_rng(random_state)
    angles = rng.uniform(1.5 * np.pi, 4.5 * np.pi, n_samples)
    across = rng.uniform(0, 21, n_samples)
    X = np.column_stack([angles * np.cos(angles), across, angles * np.sin(angles)])
    return X + noise * rng.normal(size=X.shape), angles


def listening(n_people: int = 68, random_state: int = 0) -> Tastes:
    """Return simulated play counts for 2,000 invented artists, like the table in Shaw (2004).

    A few artists are very popular, some people listen far more than others, and about 85% of the counts are 0.
    Each listener prefers one or two of five genres. Five popular artists are listed under two spellings.

    :param n_people: the number of listeners.
    :param random_state: the seed of the random numbers.
    """
    check_whole("n_people", n_people, 2, 10_000)
    rng = np.random.default_rng(random_state)
    n_artists = N_ROWS - N_DOUBLE_ENTRIES
    possible_names = [f"{first} {second}" for first, second in product(FIRST_WORDS, SECOND_WORDS)]
    names = list(rng.permutation(possible_names)[:n_artists])
    genre_numbers = np.arange(n_artists) % len(GENRES)
    counts = _simulate_plays(rng, genre_numbers, n_people)

    # Move some plays of five artists to new rows. Each listener uses the second spelling in their own proportion.
    split_rows = 3 * np.arange(1, N_DOUBLE_ENTRIES + 1)
    second_counts = rng.binomial(counts[split_rows], rng.beta(1, 1, (N_DOUBLE_ENTRIES, n_people)))
    counts[split_rows] -= second_counts
    counts = np.vstack([counts, second_counts])
    genre_numbers = np.concatenate([genre_numbers, genre_numbers[split_rows]])
    spellings = tuple((f"The {names[row]}", f"{names[row]}, The") for row in split_rows)
    for row, (first_spelling, second_spelling) in zip(split_rows, spellings, strict=True):
        names[row] = first_spelling
        names.append(second_spelling)

    # Sort the artists by their number of listeners, and break ties by their number of plays.
    order = np.lexsort((-counts.sum(axis=1), -np.count_nonzero(counts, axis=1)))
    return Tastes(
        name="simulated listening",
        counts=counts[order],
        items=np.array(names)[order],
        people=np.array([f"listener {number}" for number in range(1, n_people + 1)]),
        genres=GENRES[genre_numbers[order]],
        double_entries=spellings,
    )


def _simulate_plays(rng: np.random.Generator, genre_numbers: Array, n_people: int) -> Array:
    """Return how often each person played each artist. `genre_numbers` gives the genre of each artist."""
    n_artists = len(genre_numbers)
    popularity = (np.arange(n_artists) + 10.0) ** -1
    liking_of_genre = rng.dirichlet(np.full(len(GENRES), 0.35), n_people).T + 0.02
    # Nobody likes all the artists of a genre equally.
    liking_of_artist = rng.gamma(0.8, size=(n_artists, n_people))
    appeal = popularity[:, None] * liking_of_genre[genre_numbers] * liking_of_artist
    total_plays = 20 + rng.lognormal(6.25, 1.1, n_people)
    return rng.poisson(total_plays * appeal / appeal.sum(axis=0))
