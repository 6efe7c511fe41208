"""Read PHYLIP's format for distances, in which a name may contain blanks and a long row goes on in the next line."""

import re

COUNT = re.compile(rb" *(\d+) *\n")
DISTANCE = re.compile(rb"-?\d+\.\d+(e[-+]?\d+)?", re.IGNORECASE)


def phylip_with_tabs(content: bytes) -> bytes | None:
    """Return the distances with one line for each point, and tabs between the cells.

    The first line must give the number of points, and the rows must form a square or a triangle of that size.
    For any other text, return None.
    """
    count = COUNT.match(content)
    if not count:
        return None
    N = int(count[1])
    rows = re.split(rb"\n(?=\S)", content[count.end() :].strip())  # an indented line continues a row
    if not len(rows) == N > 2:
        return None
    cells = [_name_and_distances(row) for row in rows]
    lengths = [len(row) - 1 for row in cells]
    triangles = [[*range(N)], [*range(1, N + 1)]]
    if lengths != [N] * N and lengths not in triangles and lengths[::-1] not in triangles:
        return None
    return b"\n".join([count[1], *(b"\t".join(row) for row in cells)])


def _name_and_distances(row: bytes) -> list[bytes]:
    """Split a row into its name, which is everything before the first decimal number, and its distances."""
    words = row.split()
    name_length = len(words)
    while name_length > 1 and DISTANCE.fullmatch(words[name_length - 1]):
        name_length -= 1
    return [b" ".join(words[:name_length]), *words[name_length:]]
