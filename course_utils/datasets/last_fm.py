"""Real listening: the Last.fm table of HetRec 2011, which is not ours to redistribute."""

import csv
import io
import re
import zipfile
from collections import defaultdict
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pooch

from .._input import Array, InputError
from .tastes import Tastes

URL = "https://files.grouplens.org/datasets/hetrec2011/hetrec2011-lastfm-2k.zip"
SHA256 = "6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c"
N_ARTISTS = 2000
FILES = {
    "artists.dat": ["id", "name"],
    "tags.dat": ["tagID", "tagValue"],
    "user_artists.dat": ["userID", "artistID", "weight"],
    "user_friends.dat": ["userID", "friendID"],
    "user_taggedartists.dat": ["artistID", "tagID"],
}
# An artist's genre is the one whose tags listeners gave it most often.
GENRE_TAGS = {
    "pop": ["pop", "dance", "teen pop", "pop rock"],
    "classic rock": ["classic rock", "hard rock", "progressive rock", "psychedelic rock", "blues rock"],
    "indie": ["indie", "indie rock", "indie pop", "britpop", "alternative rock", "post-punk", "grunge"],
    "metal": ["metal", "heavy metal", "thrash metal", "death metal", "metalcore", "nu metal", "power metal"],
    "electronic": ["electronic", "electronica", "synthpop", "new wave", "trip-hop", "ambient", "house"],
    "hip-hop, R&B": ["hip-hop", "hip hop", "rap", "rnb", "r&b", "soul"],
    "punk, emo": ["punk", "punk rock", "pop punk", "emo", "post-hardcore", "screamo"],
}


def lastfm(path: str | Path | None = None) -> Tastes:
    """Plays of the 2,000 most widely heard artists by 1,892 listeners, and their friendships.

    Rarer second spellings of those artists follow in the last rows.

    Downloaded once into your cache, or read from the folder or zip at `path`. Only each
    listener's top 50 artists were recorded, so 0 does not mean never played. Non-commercial use.
    """
    artists, tags, plays, friendships, tagged = _read(
        _download() if path is None else Path(path).expanduser()
    )
    audience = plays.groupby("artistID").size().sort_values(ascending=False, kind="stable")
    all_names = artists.set_index("id")["name"].loc[audience.index]
    spelling = all_names.map(_spelling)
    ids, people = audience.index[spelling.isin(spelling.iloc[:N_ARTISTS])], np.unique(plays["userID"])
    counts = plays[plays["artistID"].isin(ids)].pivot(index="artistID", columns="userID", values="weight")
    names = all_names.loc[ids].to_numpy(str)
    friends = np.zeros((len(people), len(people)), dtype=bool)
    friends[
        np.searchsorted(people, friendships["userID"]), np.searchsorted(people, friendships["friendID"])
    ] = True
    return Tastes(
        name="Last.fm listening",
        counts=counts.reindex(index=ids, columns=people).fillna(0).to_numpy(int, copy=True),
        items=names,
        people=np.array([f"listener {number}" for number in people]),
        genres=_genres(tagged.merge(tags), ids),
        double_entries=_double_entries(names),
        friends=friends,
    )


def _download() -> Path:
    try:  # pooch moves the file into the cache only once its checksum is right
        return Path(pooch.retrieve(URL, SHA256, "hetrec2011-lastfm-2k.zip", pooch.os_cache("course_utils")))
    except (OSError, ValueError) as error:
        cause = "arrived damaged" if type(error) is ValueError else "could not be downloaded"
        raise InputError(
            f"The Last.fm data {cause}. Try again when you are online, or fetch {URL} "
            "in a browser and call datasets.lastfm('path/to/that.zip')."
        ) from error


def _read(path: Path) -> list[pd.DataFrame]:
    try:
        with ExitStack() as stack:
            if path.is_dir():
                files = {file.name: file.read_bytes() for file in path.rglob("*.dat")}
            else:
                archive = stack.enter_context(zipfile.ZipFile(path))
                files = {Path(name).name: archive.read(name) for name in archive.namelist()}
        return [
            pd.read_csv(
                io.BytesIO(files[name]),
                sep="\t",
                usecols=columns,
                quoting=csv.QUOTE_NONE,
                na_filter=False,
                encoding="latin-1" if name == "tags.dat" else "utf-8",
            )
            for name, columns in FILES.items()
        ]
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is not a complete copy of the Last.fm data ({type(error).__name__}: {error}). "
            f"Pass the zip from {URL}, or the folder that it unpacks to."
        ) from error


def _genres(tagged: pd.DataFrame, artist_ids: "pd.Index[int]") -> Array:
    genre_of_tag = {tag: genre for genre, tags in GENRE_TAGS.items() for tag in tags}
    votes = pd.crosstab(tagged["artistID"], tagged["tagValue"].map(genre_of_tag))
    return votes.idxmax(axis=1).reindex(artist_ids).fillna("other").to_numpy(str)


def _spelling(name: str) -> str:
    """The same for names that differ only in case, punctuation or 'The'."""
    return re.sub(r"^the |, the$|\W", "", name.casefold()) or name


def _double_entries(names: Array) -> tuple[tuple[str, str], ...]:
    spellings = defaultdict(list)
    for name in names.tolist():
        spellings[_spelling(name)].append(name)
    return tuple(pair for group in spellings.values() for pair in combinations(group, 2))
