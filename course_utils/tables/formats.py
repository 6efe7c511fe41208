"""Which files can be read, and their content as text or as an array."""

import codecs
import gzip
import io
import math
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.io
from bs4.dammit import UnicodeDammit
from scipy import sparse

from .._input import InputError, check_size

MAX_MEGABYTES, MAX_CELLS = 200, 150_000_000
EXPORTS = {
    ".h5ad": "With anndata installed: cells = anndata.read_h5ad({!r}); "
    "cells.to_df().to_csv('cells.csv'); cells.obs.to_csv('labels.csv')",
    ".rds": "In R: write.csv(readRDS({!r}), 'table.csv')",
    ".rda .rdata": "In R: write.csv(get(load({!r})), 'table.csv')",
    ".parquet": "With pyarrow installed: pd.read_parquet({!r}).to_csv('table.csv')",
    ".xls .ods .numbers": "Open it in its spreadsheet program, and use Save As or Export to make an .xlsx.",
    ".pkl .pickle": "A pickle can run any code. Where it was made, write table.to_csv('table.csv')",
    ".zip": "Unpack it, and name the table inside.",
}


def check_readable(path: Path) -> None:
    """Refuse at once what is missing, of another kind, or too large; a zip also by its size inside."""
    if not path.is_file():
        raise InputError(f"there is no such file. Check the path; it is looked for from {Path.cwd()}.")
    for endings, lines in EXPORTS.items():
        if path.suffix.lower() in endings.split():
            raise InputError(f"a {path.suffix} file has to be exported first. {lines.format(str(path))}")
    _check_bytes(path.stat().st_size, "MB")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _check_bytes(sum(member.file_size for member in archive.infolist()))


def _check_bytes(count: int, unit: str = "MB, unpacked") -> None:
    check_size("read_table", count / 1e6, MAX_MEGABYTES, "Save a sample of the rows, as CSV.", unit)


def as_utf8(path: Path, encoding: str | None) -> tuple[bytes, str]:
    """And its encoding: by its byte-order mark; else UTF-8; else the one given, or Windows-1252."""
    with gzip.open(path) if (is_packed := path.suffix.lower() == ".gz") else path.open("rb") as file:
        _check_bytes(len(raw := file.read(MAX_MEGABYTES * 1_010_000 if is_packed else -1)))
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise InputError(f"Python knows no encoding {encoding!r}. Try 'cp1250' or 'mac_roman'.") from None
    found = UnicodeDammit(raw, user_encodings=["utf-8", encoding or "cp1252"][b"\0" in raw :])
    text = found.unicode_markup or ""
    if encoding and text != raw.decode(encoding, "replace").removeprefix("\ufeff"):
        raise InputError(f"it is not in the encoding {encoding!r}. Leave out encoding=, or name another.")
    if "\0" in text or found.contains_replacement_characters:
        raise InputError(
            "this is not a text file in UTF-8 or Windows-1252. Save it as CSV, or pass encoding=."
        )
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text.replace("\r\r\n", "\n"), final=True)
    return text.encode(), encoding or str(found.original_encoding)


def array_table(path: Path, key: str | None) -> pd.DataFrame:
    """Nothing is ever unpickled. Each image of a stack becomes a row."""
    try:
        array = _array(path, key)
    except InputError:
        raise
    except ValueError:
        raise InputError(
            "this is not a whole array of numbers or text (one of Python objects is not read, since it could run "
            "code). Save it again with np.save(path, X.astype(float)), or as CSV."
        ) from None
    _check_cells(array.shape)
    if 0 in array.shape or not array.ndim or array.dtype.kind not in "biufUSV":
        raise InputError(f"it holds no table, but {array.dtype} of shape {array.shape}.")
    array = array.toarray() if sparse.issparse(array) else array
    if array.dtype.names:
        return pd.DataFrame(array)
    cells = array.astype({"S": str, "e": np.float32}.get(array.dtype.char, array.dtype), copy=False)
    return pd.DataFrame(cells.reshape(len(cells), -1)).rename(columns=lambda number: f"column {number + 1}")


def _array(path: Path, key: str | None) -> Any:
    if ".mtx" in path.name.lower():
        _check_cells(scipy.io.mminfo(path)[:2])
        return scipy.io.mmread(path, spmatrix=False)
    if not zipfile.is_zipfile(path):
        return np.array(np.load(path, mmap_mode="r", allow_pickle=False))
    with np.load(path, allow_pickle=False) as arrays:
        is_sparse = {"format", "shape", "data"} <= set(arrays)
        return sparse.load_npz(path) if is_sparse else arrays[chosen(list(arrays), key, "arrays")]


def _check_cells(shape: tuple[int, ...]) -> None:
    check_size("read_table", math.prod(shape), MAX_CELLS, "Save fewer rows or columns.", "cells")


def chosen(names: list[str], name: str | None, what: str) -> str:
    """The part of a file that was asked for, or its only one."""
    name = None if name is None else str(name)
    if name not in names and (name is not None or len(names) != 1):
        raise InputError(f"the {what} are {names}. Choose one with sheet=.")
    return name or names[0]
