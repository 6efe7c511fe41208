"""A CSV file as a course site or a spreadsheet saved it. Every cell stays text."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass

from bs4.dammit import EncodingDetector, UnicodeDammit

from course_utils._input import InputError


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """The header and the rows of a CSV file, and the form in which it was saved."""

    header: list[str]
    rows: list[list[str]]  # each is at least as long as the header
    separator: str
    encoding: str
    byte_order_mark: bytes

    def in_the_same_form(self, rows: list[list[str]]) -> bytes:
        """Return a CSV file of these rows, with the separator and the encoding of this sheet."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(rows)
        return self.byte_order_mark + text.getvalue().encode(self.encoding, errors="replace")


def read_sheet(content: bytes, description: str) -> Sheet:
    """Read a CSV file, without its empty rows. Error messages call the file `description`."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{description} is an Excel workbook. Save it as CSV UTF-8.")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    first_line = re.sub(r'"[^"]*"', "", text.lstrip().partition("\n")[0])
    separator = max(",;\t", key=first_line.count)
    try:
        lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise InputError(f"{description} cannot be read as CSV ({error}). Save it as CSV UTF-8.") from error
    header, *rows = [line for line in lines if "".join(line).strip()] or [[]]
    return Sheet(
        header=[title.strip() for title in header],
        rows=[row + [""] * (len(header) - len(row)) for row in rows],
        separator=separator,
        encoding=decoded.original_encoding or "utf-8",
        byte_order_mark=content.removesuffix(EncodingDetector.strip_byte_order_mark(content)[0]),
    )


def as_number(text: str) -> float | None:
    """Read a number from 0 up, written with a decimal point or a decimal comma. Return None for other text."""
    text = unicodedata.normalize("NFKC", text).strip()  # a Japanese keyboard types wide digits and points
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text) else None
