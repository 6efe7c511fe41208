"""Invented data, where the truth is known."""

from itertools import product

import numpy as np

from .._input import Array, check_whole
from .tastes import Tastes

GENRES = np.array(["electronic", "folk", "hip-hop", "indie", "metal"])
FIRST_WORDS = """Amber Bent Brass Brisk Chalk Cobalt Damp Dusk Early Faint Felt Fern Flint Frost Glum Hazel
Idle Ivory Jade Kelp Late Lilac Linen Lunar Maple Mild Mint Moss Oaken Ochre Opal Pale Plum Polar Quiet
Rust Sable Salt Slate Sleet Tidal Tin Umber Vague Wax Zinc""".split()
SECOND_WORDS = """Anvils Attics Barges Beacons Bobbins Cairns Combs Dials Easels Eels Elks Ferries
Finches Flasks Gables Gnats Gulls Herons Hinges Kettles Kilns Ladles Larks Lemurs Looms Moats Newts Oars
Orbits Otters Piers Quills Rafts Rivets Sieves Sleds Spoons Stoats Tapirs Tongs Urns Valves Voles
Wicks Yaks""".split()
N_DOUBLE_ENTRIES = 5


def swiss_roll(n_samples: int = 1500, noise: float = 0.0, random_state: int = 0) -> tuple[Array, Array]:
    """A sheet rolled up in 3-D (column 1 runs across it), and each point's angle along the roll."""
    check_whole("n_samples", n_samples, 1)
    rng = np.random.default_rng(random_state)
    along = rng.uniform(1.5 * np.pi, 4.5 * np.pi, n_samples)
    X = np.column_stack([along * np.cos(along), rng.uniform(0, 21, n_samples), along * np.sin(along)])
    return X + noise * rng.normal(size=X.shape), along


def listening(n_people: int = 68, random_state: int = 0) -> Tastes:
    """Simulated plays of 2,000 invented artists, in the shape of the table in Shaw (2004).

    Popularity has a long tail, listeners are very unequal, and about 85% of cells are 0. Each
    listener leans towards one or two of five genres. Five popular artists have two spellings.
    """
    check_whole("n_people", n_people, 2)
    rng = np.random.default_rng(random_state)
    n_artists = 2000 - N_DOUBLE_ENTRIES
    all_names = [f"{first} {second}" for first, second in product(FIRST_WORDS, SECOND_WORDS)]
    names = list(rng.permutation(all_names)[:n_artists])
    genre = np.arange(n_artists) % len(GENRES)

    popularity = (np.arange(n_artists) + 10.0) ** -1
    taste = rng.dirichlet(np.full(len(GENRES), 0.35), n_people).T + 0.02
    whim = rng.gamma(0.8, size=(n_artists, n_people))  # nobody likes all of a genre equally
    appeal = popularity[:, None] * taste[genre] * whim
    total_plays = 20 + rng.lognormal(6.25, 1.1, n_people)
    counts = rng.poisson(total_plays * appeal / appeal.sum(axis=0))

    # Each listener's library mixes the two spellings in its own proportion.
    doubled = 3 * np.arange(1, N_DOUBLE_ENTRIES + 1)
    misspelt = rng.binomial(counts[doubled], rng.beta(1, 1, (N_DOUBLE_ENTRIES, n_people)))
    counts[doubled] -= misspelt
    pairs = tuple((f"The {names[row]}", f"{names[row]}, The") for row in doubled)
    for row, (usual, other) in zip(doubled, pairs, strict=True):
        names[row] = usual
        names.append(other)
    counts, genre = np.vstack([counts, misspelt]), np.r_[genre, genre[doubled]]

    order = np.lexsort((-counts.sum(axis=1), -np.count_nonzero(counts, axis=1)))
    people = np.array([f"listener {number}" for number in range(1, n_people + 1)])
    return Tastes(
        "simulated listening", counts[order], np.array(names)[order], people, GENRES[genre[order]], pairs
    )
