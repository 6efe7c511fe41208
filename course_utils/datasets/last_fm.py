"""Real play counts from Last.fm (HetRec 2011). We may not redistribute this data, so it is downloaded."""

import csv
import io
import re
import zipfile
from collections import defaultdict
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
COLUMNS_OF_FILE = {
    "artists.dat": ["id", "name"],
    "tags.dat": ["tagID", "tagValue"],
    "user_artists.dat": ["userID", "artistID", "weight"],
    "user_friends.dat": ["userID", "friendID"],
    "user_taggedartists.dat": ["artistID", "tagID"],
}
# Listeners gave the artists tags. An artist's genre is the genre whose tags it received most often.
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
    """Return how often 1,892 Last.fm listeners played the 2,000 artists with the most listeners.

    If one of those artists also appears under a rarer spelling, that spelling gets an extra row at the end. The
    result also says which listeners are friends. Only each listener's top 50 artists were recorded, so a count
    of 0 does not mean that the artist was never played. The data is for non-commercial use only.

    :param path: the zip file of the data, or the folder that it unpacks to. Without a path, the file is
        downloaded once and kept in your cache folder.
    """
    path = _download() if path is None else Path(path).expanduser()
    artists, tags, plays, friendships, tagged_artists = _read_tables(path)

    n_listeners = plays.groupby("artistID").size().sort_values(ascending=False, kind="stable")
    all_names = artists.set_index("id")["name"].loc[n_listeners.index]
    normalized_names = all_names.map(_normalized_name)
    artist_ids = n_listeners.index[normalized_names.isin(normalized_names.iloc[:N_ARTISTS])]
    names = all_names.loc[artist_ids].to_numpy(str)

    user_ids = np.unique(plays["userID"])
    kept_plays = plays[plays["artistID"].isin(artist_ids)]
    counts = kept_plays.pivot(index="artistID", columns="userID", values="weight")
    return Tastes(
        name="Last.fm listening",
        counts=counts.reindex(index=artist_ids, columns=user_ids).fillna(0).to_numpy(int, copy=True),
        items=names,
        people=np.array([f"listener {number}" for number in user_ids]),
        genres=_genres(tagged_artists.merge(tags), artist_ids),
        double_entries=_double_entries(names),
        friends=_friendship_matrix(friendships, user_ids),
    )


def _download() -> Path:
    """Return the path of the zip file in the cache, and download it first if it is not there."""
    try:
        # pooch moves the file into the cache only if its checksum is right. Otherwise it raises ValueError.
        return Path(pooch.retrieve(URL, SHA256, "hetrec2011-lastfm-2k.zip", pooch.os_cache("course_utils")))
    except (OSError, ValueError) as error:
        cause = "arrived damaged" if type(error) is ValueError else "could not be downloaded"
        raise InputError(
            f"The Last.fm data {cause}. Try again when you are online, or download {URL} "
            "in a browser and call datasets.lastfm('path/to/that.zip')."
        ) from error


def _read_tables(path: Path) -> list[pd.DataFrame]:
    """Read the files in `COLUMNS_OF_FILE`, in that order, from a folder or a zip file."""
    try:
        if path.is_dir():
            files = {file.name: file.read_bytes() for file in path.rglob("*.dat")}
        else:
            with zipfile.ZipFile(path) as archive:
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
            for name, columns in COLUMNS_OF_FILE.items()
        ]
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is not a complete copy of the Last.fm data ({type(error).__name__}: {error}). "
            f"Pass the zip from {URL}, or the folder that it unpacks to."
        ) from error


def _friendship_matrix(friendships: pd.DataFrame, user_ids: Array) -> Array:
    """Return a square table that is True for each pair of friends. `user_ids` must be sorted."""
    rows = np.searchsorted(user_ids, friendships["userID"])
    columns = np.searchsorted(user_ids, friendships["friendID"])
    are_friends = np.zeros((len(user_ids), len(user_ids)), dtype=bool)
    are_friends[rows, columns] = True
    return are_friends


def _genres(tagged_artists: pd.DataFrame, artist_ids: "pd.Index[int]") -> Array:
    """Return the genre of each artist, or "other" for an artist with none of the tags in `GENRE_TAGS`."""
    genre_of_tag = {tag: genre for genre, tags in GENRE_TAGS.items() for tag in tags}
    votes = pd.crosstab(tagged_artists["artistID"], tagged_artists["tagValue"].map(genre_of_tag))
    return votes.idxmax(axis=1).reindex(artist_ids).fillna("other").to_numpy(str)


def _normalized_name(name: str) -> str:
    """Return the name in lower case, without punctuation, spaces or "The". A name such as "!!!" is kept."""
    return re.sub(r"^the |, the$|\W", "", name.casefold()) or name


def _double_entries(names: Array) -> tuple[tuple[str, str], ...]:
    """Return every pair of names that are two spellings of the same artist."""
    spellings = defaultdict(list)
    for name in names.tolist():
        spellings[_normalized_name(name)].append(name)
    return tuple(pair for group in spellings.values() for pair in combinations(group, 2))
