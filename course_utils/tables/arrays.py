"""Read the array formats of NumPy and Matrix Market. Nothing is ever unpickled, because a pickle can run code."""

import math
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.io
from scipy import sparse

from .._input import InputError, check_size
from .._input.sparse_tables import check_sparse_shape, table_of
from .files import choose_part
from .shape import default_name

ARRAY_ENDINGS = (".npy", ".npz", ".mtx", ".mtx.gz")
MAX_CELLS = 150_000_000


def read_array(path: Path, key: str | None) -> pd.DataFrame:
    """Return the array as a table. In a stack of images, each image becomes a row.

    A large sparse matrix becomes a table of sparse columns, which do not store their zeros.
    """
    try:
        array = _load(path, key)
    except InputError:
        raise
    except ValueError:
        raise InputError(
            "this is not a complete array of numbers or text, and an array of Python objects is not read because "
            "it could run code. Save it again with np.save(path, X.astype(float)), or as a CSV file."
        ) from None
    _check_size(array.shape, array.nnz if sparse.issparse(array) else None)
    if 0 in array.shape or not array.ndim or array.dtype.kind not in "biufUSV":
        raise InputError(
            f"it holds an array of type {array.dtype} and shape {array.shape}, which is not a table. "
            "Save an array of real numbers with one row per point."
        )
    if sparse.issparse(array):
        return table_of(array.reshape(array.shape[0], -1)).rename(columns=default_name)
    if array.dtype.names:
        return pd.DataFrame(array)
    if array.dtype.kind == "S":
        array = array.astype(str)
    elif array.dtype == np.float16:  # pandas hardly supports this type
        array = array.astype(np.float32)
    return pd.DataFrame(array.reshape(len(array), -1)).rename(columns=default_name)


def _load(path: Path, key: str | None) -> Any:
    if ".mtx" in path.name.lower():
        n_rows, n_columns, n_entries, layout, *_ = scipy.io.mminfo(path)
        _check_size((n_rows, n_columns), n_entries if layout == "coordinate" else None)
        return scipy.io.mmread(path, spmatrix=False)
    if not zipfile.is_zipfile(path):
        return np.array(np.load(path, mmap_mode="r", allow_pickle=False))
    with np.load(path, allow_pickle=False) as arrays:
        is_sparse = {"format", "shape", "data"} <= set(arrays)
        return sparse.load_npz(path) if is_sparse else arrays[choose_part(list(arrays), key, "arrays")]


def _check_size(shape: tuple[int, ...], n_stored: int | None) -> None:
    """Refuse an array that is too large. `n_stored` is the number of stored cells if it is sparse."""
    if n_stored is None:
        check_size("read_table", math.prod(shape), MAX_CELLS, "Save fewer rows or columns.", "cells")
    else:
        check_sparse_shape(shape)
        check_size("read_table", n_stored, MAX_CELLS, "Save fewer rows or columns.", "stored cells")
