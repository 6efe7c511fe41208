"""Real data that comes with the course."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from .._input import Array, check_whole
from ..paths import DATA
from .tastes import Tastes

# MovieLens gives a film several genres and a map needs one: the first of these that applies.
FILM_GENRES = {
    "family": "Animation|Children",
    "sci-fi, fantasy": "Sci-Fi|Fantasy",
    "action": "Action|Adventure",
    "crime, thriller": "Crime|Thriller|Horror|Mystery",
    "comedy": "Comedy",
    "drama": "Drama",
}


def customers() -> pd.DataFrame:
    """440 clients of a wholesaler: Channel, Region, and yearly spending on six kinds of goods."""
    return pd.read_csv(DATA / "wholesale.csv")


def datasaurus() -> pd.DataFrame:
    """13 sets of 142 points with nearly equal means and covariances: columns dataset, x and y."""
    return pd.read_csv(DATA / "datasaurus.csv")


def mnist(n_samples: int = 1000, random_state: int = 0) -> tuple[Array, Array]:
    """A random sample of the 10,000 test digits: N x 784 pixels from 0 to 1, and their labels."""
    with np.load(DATA / "mnist.npz") as archive:
        images, labels = archive["images"], archive["labels"]
    check_whole("n_samples", n_samples, 1, len(labels))
    rows = np.random.default_rng(random_state).permutation(len(labels))[:n_samples]
    return images[rows].reshape(n_samples, -1) / 255, labels[rows].astype(int)


def films() -> Tastes:
    """The 2,000 most rated films by 671 people. A count is a rating, 0.5 to 5 stars; 0 is not rated."""
    films = pd.read_csv(DATA / "films.csv", index_col="film")
    ratings = pd.read_csv(DATA / "film_ratings.csv").pivot(index="film", columns="person", values="rating")
    titles = films["title"].map(_short_title)
    titles = titles.mask(titles.duplicated(keep=False), titles + " (" + films["year"].astype(str) + ")")
    matches = [films["genres"].str.contains(pattern) for pattern in FILM_GENRES.values()]
    return Tastes(
        name="MovieLens ratings",
        counts=ratings.loc[films.index].fillna(0).to_numpy(copy=True),
        items=titles.to_numpy(str),
        people=np.array([f"viewer {number}" for number in ratings.columns]),
        genres=np.select(matches, list(FILM_GENRES), "other"),
        years=films["year"].to_numpy(copy=True),
    )


def europe() -> tuple[pd.DataFrame, pd.DataFrame]:
    """21 cities: the road distances between them in km, and each one's true longitude and latitude."""
    table = pd.read_csv(DATA / "europe.csv", index_col="city")
    return table[table.index], table[["longitude", "latitude"]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells:
    """How many molecules of each gene's RNA were found in each cell."""

    counts: pd.DataFrame = field(repr=False)  #: cells x genes
    totals: "pd.Series[int]" = field(repr=False)  #: each cell's count over all genes, also those left out
    types: "pd.Series[str]" = field(repr=False)  #: assigned by computation, and so not the truth


def blood_cells() -> Cells:
    """700 white blood cells, and 765 genes that were preselected for varying between cells."""
    with np.load(DATA / "blood_cells.npz") as archive:
        return Cells(
            counts=pd.DataFrame(archive["counts"].astype(int), columns=archive["genes"]),
            totals=pd.Series(archive["totals"].astype(int), name="total count"),
            types=pd.Series(archive["types"], name="cell type"),
        )


def words() -> tuple[pd.DataFrame, Array]:
    """Common nouns (word, category, definition), and a language model's 384 numbers for each definition."""
    return pd.read_csv(DATA / "words.csv", keep_default_na=False), np.load(DATA / "word_vectors.npy").astype(
        float
    )


def _short_title(title: str) -> str:
    """'Matrix, The' becomes 'The Matrix', and other-language titles in brackets go."""
    return re.sub(r"^(.*), (The|A|An)$", r"\2 \1", re.sub(r" \(.*\)$", "", title))
