"""Isomap (Tenenbaum, de Silva and Langford, 2000): classical MDS of the shortest paths in the kNN graph."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse.csgraph import dijkstra

from . import _input as valid
from . import mds
from ._fast.blocks import one_blas_thread, row_blocks
from ._fast.progress import progress
from ._input import Array, Table
from .distances import distinct_rows
from .graphs import connected_neighbors
from .neighbors import graph

MAX_ROWS = mds.MAX_ROWS


def geodesic_distances(neighbors: Array, lengths: Array) -> Array:
    """N x N: the length of the shortest path between each pair, along links that may be walked both ways."""
    links, rows = graph(neighbors, lengths), np.arange(len(neighbors))
    links = links.maximum(links.T)
    blocks = progress("Shortest paths", row_blocks(len(rows), len(rows)))
    return np.vstack([dijkstra(links, indices=rows[block]) for block in blocks])


@dataclass(frozen=True, eq=False, kw_only=True)
class IsomapResult(mds.MDSResult):
    """Copies of a row share its place and its links. `gram` is between the distinct rows."""

    neighbors: Array = field(repr=False)  #: N x K row numbers, nearest first
    lengths: Array = field(repr=False)  #: N x K: of those links

    @property
    def n_neighbors(self) -> int:
        """K."""
        return self.neighbors.shape[1]


@one_blas_thread
def fit(
    X: Table, n_neighbors: int | None = None, n_components: int = 2, *, metric: str = "euclidean"
) -> IsomapResult:
    """Link the neighbours, measure the shortest paths, and hand those to classical MDS.

    :param X: a row per point; at most 6,000 distinct rows.
    :param n_neighbors: K. None takes 12, and raises it, saying so, if the graph is split.
    :param n_components: d, the embedding's dimension.
    :param metric: "euclidean", "cosine" or "precomputed"; see `distances`.
    """
    data = distinct_rows(X, metric)
    valid.check_size("isomap.fit", len(data.points), MAX_ROWS, "Fit a random sample.", "distinct rows")
    valid.check_whole("n_components", n_components, 1, len(data.points) - 1)

    neighbors, squared = connected_neighbors(data, n_neighbors)
    gram = mds.double_center(geodesic_distances(neighbors, np.sqrt(squared)) ** 2)
    embedding = mds.embed(gram, n_components)

    return IsomapResult(
        embedding=embedding[data.copy_of],
        gram=gram,
        neighbors=data.first_rows[neighbors][data.copy_of],
        lengths=np.sqrt(squared)[data.copy_of],
    )
