"""Check that a file can be read, and turn the bytes of a text file into text."""

import codecs
import gzip
import re
import zipfile
from pathlib import Path

from bs4.dammit import UnicodeDammit

from .._input import InputError

MAX_MEGABYTES = 200
MAX_BYTES = MAX_MEGABYTES * 1_000_000
EMPTY_FILE = "the file is empty, so there is no table in it. Check that it was saved."
#: For the formats that `read_table` cannot read, the way to get a file that it can read.
R_MATRIX = ". If it holds distances or a sparse matrix, put as.matrix(...) around write.csv's first argument."
HOW_TO_EXPORT = {
    (".h5ad",): "With anndata installed, run: cells = anndata.read_h5ad({!r}); "
    "cells.to_df().to_csv('cells.csv'); cells.obs.to_csv('labels.csv')",
    (".rds",): "In R, run: write.csv(readRDS({!r}), 'table.csv')" + R_MATRIX,
    (".rda", ".rdata"): "In R, run: write.csv(get(load({!r})), 'table.csv')" + R_MATRIX,
    (".parquet",): "With pyarrow installed, run: pd.read_parquet({!r}).to_csv('table.csv')",
    (
        ".xls",
        ".ods",
        ".numbers",
    ): "Open it in its spreadsheet program, and use Save As or Export to make an .xlsx.",
    (
        ".pkl",
        ".pickle",
    ): "A pickle can run any code, so go to where it was made and run: table.to_csv('table.csv')",
    (".zip",): "Unpack it, and give the name of the table inside.",
}


def check_readable(path: Path) -> None:
    """Refuse a file that does not exist, has a format that cannot be read, or is too large."""
    if not path.is_file():
        raise InputError(f"there is no such file. Check the path, which is taken to start in {Path.cwd()}.")
    for endings, advice in HOW_TO_EXPORT.items():
        if path.suffix.lower() in endings:
            raise InputError(f"a {path.suffix} file has to be exported first. {advice.format(str(path))}")
    if not path.stat().st_size:
        raise InputError(EMPTY_FILE)
    _check_file_size(path.stat().st_size, is_unpacked=False)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _check_file_size(sum(member.file_size for member in archive.infolist()), is_unpacked=True)


def _check_file_size(n_bytes: int, is_unpacked: bool) -> None:
    if n_bytes > MAX_BYTES:
        raise InputError(
            f"read_table reads at most {MAX_MEGABYTES} MB, and this file is larger than that"
            f"{' when it is unpacked' if is_unpacked else ''}. Save a sample of its rows as a CSV file."
        )


def read_as_utf8(path: Path, encoding: str | None) -> tuple[bytes, str, list[str]]:
    """Return the file's text in UTF-8, the encoding that it was read in, and a remark if that may be wrong."""
    raw = _read_bytes(path)
    if raw in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # Notepad saves this for an empty text
        raise InputError(EMPTY_FILE)
    text, used_encoding = _decode(raw, encoding)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError(EMPTY_FILE)
    is_assumed = not encoding and not used_encoding.startswith("utf")
    return text.encode(), used_encoding, _show_non_ascii_text(text) if is_assumed else []


def _read_bytes(path: Path) -> bytes:
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    with gzip.open(path) as file:
        raw = file.read(MAX_BYTES + 1)
    _check_file_size(len(raw), is_unpacked=True)
    return raw


def _decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    """Follow a byte-order mark. Without one, try UTF-8, and then the given encoding or Windows-1252."""
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise InputError(f"Python knows no encoding {encoding!r}. Try 'cp1250' or 'mac_roman'.") from None
    # Zero bytes are valid UTF-8, but they are a sign of UTF-16 or of a file that is not text.
    encodings = [encoding or "cp1252"] if b"\0" in raw else ["utf-8", encoding or "cp1252"]
    decoded = UnicodeDammit(raw, user_encodings=encodings)
    text = decoded.unicode_markup or ""
    if encoding and text != raw.decode(encoding, "replace").removeprefix("\ufeff"):
        raise InputError(f"it is not in the encoding {encoding!r}. Leave out encoding=, or name another one.")
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise InputError(
            "this is not a text file in UTF-8 or Windows-1252. Save it as a CSV file, or pass encoding=."
        )
    return text, encoding or str(decoded.original_encoding)


def _show_non_ascii_text(text: str) -> list[str]:
    """Almost any bytes are valid in Windows-1252, so only the user can see whether that encoding is right."""
    words: dict[str, None] = {}
    for match in re.finditer(r"[^\x00-\x7f][^\s,;|\"]{0,20}", text):
        beginning = re.split(r'[\s,;|"]', text[max(0, match.start() - 20) : match.start()])[-1]
        words[repr(beginning + match[0])] = None
        if len(words) == 3:
            break
    return [f"check the spelling of {', '.join(words)}, and pass encoding= if it is wrong"] if words else []


def choose_part(names: list[str], name: str | None, kind: str) -> str:
    """Return the sheet or array that the user named, or the only one that the file has."""
    if name is None and len(names) == 1:
        return names[0]
    if not names:
        raise InputError(EMPTY_FILE)
    if str(name) not in names:
        raise InputError(f"its {kind} are {names}. Name one of them with sheet=.")
    return str(name)
