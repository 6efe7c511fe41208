"""The record that every table of tastes shares, so that a lecture can switch in one line."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from .._input import Array, Table, as_table, check_whole


@dataclass(frozen=True, eq=False)
class Tastes:
    """Who likes what. `counts` maps the items and `counts.T` maps the people."""

    name: str  #: for titles; says so if the table is simulated
    counts: Array = field(repr=False)  #: items x people, the items with the most people first
    items: Array = field(repr=False)  #: a distinct name per row
    people: Array = field(repr=False)  #: a label per column
    genres: Array = field(repr=False)  #: one per item
    double_entries: tuple[tuple[str, str], ...] = field(default=(), repr=False)  #: one item, two names
    years: Array | None = field(default=None, repr=False)  #: one per item, for films
    friends: Array | None = field(default=None, repr=False)  #: people x people booleans, for Last.fm

    @classmethod
    def from_counts(cls, table: Table) -> "Tastes":
        """From a row for each item and a column for each person. A DataFrame's labels name them."""
        counts, labelled = as_table(table), pd.DataFrame(table)
        order = np.argsort(-(counts > 0).sum(axis=1), kind="stable")
        items, people = (np.array([str(label) for label in axis]) for axis in labelled.axes)
        return cls("Your table", counts[order], items[order], people, genres=np.full(len(items), "unknown"))

    def top(self, n_items: int) -> "Tastes":
        """Only the most popular items."""
        check_whole("n_items", n_items, 1, len(self.items))
        kept, names = slice(n_items), set(self.items[:n_items])
        return replace(
            self,
            counts=self.counts[kept],
            items=self.items[kept],
            genres=self.genres[kept],
            double_entries=tuple(pair for pair in self.double_entries if names.issuperset(pair)),
            years=None if self.years is None else self.years[kept],
        )

    def sample_people(self, n_people: int, random_state: int = 0) -> "Tastes":
        """A random sample of the people, or all of them if there are no more than `n_people`."""
        check_whole("n_people", n_people, 1)
        kept = np.sort(np.random.default_rng(random_state).permutation(len(self.people))[:n_people])
        friends = None if self.friends is None else self.friends[np.ix_(kept, kept)]
        return replace(self, counts=self.counts[:, kept], people=self.people[kept], friends=friends)

    @property
    def favorite_genres(self) -> Array:
        """For each person, the genre with the most of their counts."""
        genres = np.unique(self.genres)
        return genres[np.argmax((self.genres == genres[:, None]) @ self.counts, axis=0)]
