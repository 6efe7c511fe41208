"""The common format of the tables of who likes what. It lets a lecture change its data set in one line."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from .._input import Array, Table, as_table, check_whole


@dataclass(frozen=True, eq=False)
class Tastes:
    """A table of how much each person likes each item, such as a film or an artist.

    Give `counts` to a method to map the items, or give it `counts.T` to map the people.
    """

    #: a name for the titles of figures. It says so if the table is simulated.
    name: str
    #: a row for each item and a column for each person. The items that the most people chose come first.
    counts: Array = field(repr=False)
    #: the name of each item. No two names are the same.
    items: Array = field(repr=False)
    #: a label for each person
    people: Array = field(repr=False)
    #: the genre of each item
    genres: Array = field(repr=False)
    #: pairs of names that are two spellings of the same item
    double_entries: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    #: the year of each item. Only the films have this.
    years: Array | None = field(default=None, repr=False)
    #: a square table that is True where two people are friends. Only the Last.fm data has this.
    friends: Array | None = field(default=None, repr=False)

    @classmethod
    def from_counts(cls, table: Table) -> "Tastes":
        """Make a `Tastes` from a table with a row for each item and a column for each person.

        If the table is a DataFrame, its index names the items and its columns name the people.
        """
        counts = as_table(table)
        labelled = pd.DataFrame(table)
        items = np.array([str(label) for label in labelled.index])
        people = np.array([str(label) for label in labelled.columns])
        by_popularity = np.argsort(-(counts > 0).sum(axis=1), kind="stable")
        return cls(
            name="Your table",
            counts=counts[by_popularity],
            items=items[by_popularity],
            people=people,
            genres=np.full(len(items), "unknown"),
        )

    def top(self, n_items: int) -> "Tastes":
        """Return the table with only its `n_items` most popular items."""
        check_whole("n_items", n_items, 1, len(self.items))
        kept_names = set(self.items[:n_items])
        return replace(
            self,
            counts=self.counts[:n_items],
            items=self.items[:n_items],
            genres=self.genres[:n_items],
            double_entries=tuple(pair for pair in self.double_entries if kept_names.issuperset(pair)),
            years=None if self.years is None else self.years[:n_items],
        )

    def sample_people(self, n_people: int, random_state: int = 0) -> "Tastes":
        """Return the table with only `n_people` random people, or with all of them if it has no more than that.

        `random_state` is the seed that determines who is chosen.
        """
        check_whole("n_people", n_people, 1)
        kept = np.sort(np.random.default_rng(random_state).permutation(len(self.people))[:n_people])
        friends = None if self.friends is None else self.friends[np.ix_(kept, kept)]
        return replace(self, counts=self.counts[:, kept], people=self.people[kept], friends=friends)

    @property
    def favorite_genres(self) -> Array:
        """For each person, the genre in which their counts have the largest total."""
        genres = np.unique(self.genres)
        is_in_genre = self.genres == genres[:, None]
        genre_totals = is_in_genre @ self.counts
        return genres[np.argmax(genre_totals, axis=0)]
