"""Isomap (Tenenbaum, de Silva and Langford, 2000): classical MDS of the shortest paths in the kNN graph.

On a curved surface, a straight line between two distant points leaves the surface. A path of short steps
from neighbour to neighbour stays on it. So a map that keeps the lengths of those paths unrolls the surface.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse.csgraph import dijkstra

from . import mds
from ._fast.blocks import one_blas_thread, row_blocks
from ._fast.progress import progress
from ._input import Array, Table, check_all_pairs, check_size, check_whole
from .distances import PreparedData, distinct_rows
from .graphs import connected_neighbors
from .neighbors import graph

MAX_ROWS = mds.MAX_ROWS
MAX_UNCOMPILED_ROWS = 500


def geodesic_distances(neighbors: Array, lengths: Array) -> Array:
    """Return the N x N lengths of the shortest paths in the kNN graph, whose edges have these lengths."""
    check_all_pairs("isomap.geodesic_distances", len(neighbors), "Use a random sample of the rows.")
    edges = graph(neighbors, lengths)
    sources = np.arange(len(neighbors))
    blocks = progress("Shortest paths", row_blocks(len(sources), len(sources)))  # blocks, to show progress
    # An edge can be followed both ways, even if only one end chose the other.
    return np.vstack([dijkstra(edges, directed=False, indices=sources[block]) for block in blocks])


def fast_geodesic_distances(neighbors: Array, lengths: Array) -> Array:
    """The same as `geodesic_distances`, but compiled if the graph is large enough for that to pay."""
    if len(neighbors) <= MAX_UNCOMPILED_ROWS:
        return geodesic_distances(neighbors, lengths)
    from ._fast.shortest_paths import compiled_geodesic_distances  # loading the compiler takes time

    return compiled_geodesic_distances(neighbors, lengths)


def geodesics_from_new_points(neighbors: Array, lengths: Array, geodesics: Array) -> Array:
    """Return the lengths of the shortest paths from each new point to each fitted point.

    A path starts with a step to one of the new point's neighbours, and then follows the fitted graph.
    """
    shortest = np.empty((len(neighbors), len(geodesics)))
    for i, first_steps in enumerate(lengths):
        shortest[i] = (first_steps[:, None] + geodesics[neighbors[i]]).min(axis=0)
    return shortest


@dataclass(frozen=True, eq=False, kw_only=True)
class IsomapResult(mds.MDSResult):
    """The result of `fit`.

    A copy of a row gets the same position and the same neighbours as that row. `gram` and `geodesics` leave
    the copies out: they have one row and one column for each distinct row.
    """

    neighbors: Array = field(repr=False)  #: N x K row numbers, nearest first
    lengths: Array = field(repr=False)  #: N x K distances to those neighbours
    geodesics: Array = field(repr=False)  #: the lengths of the shortest paths between the distinct rows

    @property
    def n_neighbors(self) -> int:
        """The K that was used."""
        return self.neighbors.shape[1]

    @one_blas_thread
    def transform(self, X: Table) -> Array:
        """Place new rows: join each to its K nearest fitted rows, and give its path lengths to MDS."""
        new_rows = self.data.prepare_new_rows(X)
        embedding = self.data.copies.distinct(self.embedding)

        def squared_geodesics_from(rows: Array) -> Array:
            neighbors, squared_lengths = self.data.points.nearest(rows, self.n_neighbors)
            return geodesics_from_new_points(neighbors, np.sqrt(squared_lengths), self.geodesics) ** 2

        return mds.place_in_blocks(new_rows, squared_geodesics_from, self.gram, embedding)


@one_blas_thread
def fit(
    X: Table, n_neighbors: int | None = None, n_components: int = 2, *, metric: str | None = None
) -> IsomapResult:
    """Join each point to its neighbours, measure the shortest paths, and give their lengths to classical MDS.

    :param X: a row per point; at most 6,000 distinct rows.
    :param n_neighbors: K. None means 12, but if that splits the graph, K is raised with a warning.
    :param n_components: d, the dimension of the embedding.
    :param metric: "euclidean" (the default), "cosine" or "precomputed"; see `distances.metrics`.
    """
    data = _prepare(X, metric, n_components)

    # 1. Join each point to its K nearest neighbours.
    neighbors, squared_lengths = connected_neighbors(data, n_neighbors)
    lengths = np.sqrt(squared_lengths)
    # 2. Measure the distance between every two points along the graph.
    geodesics = fast_geodesic_distances(neighbors, lengths)
    # 3. Classical MDS finds the points whose straight-line distances best match these path lengths.
    gram = mds.double_center(geodesics**2)
    embedding = mds.embed(gram, n_components)
    mds.warn_if_axis_is_lost(embedding, data.points)

    # The steps saw each distinct row once. `expand` gives every copy of a row the same result.
    return IsomapResult(
        embedding=data.copies.expand(embedding),
        gram=gram,
        neighbors=data.copies.expand_neighbors(neighbors),
        lengths=data.copies.expand(lengths),
        geodesics=geodesics,
        data=data,
    )


def _prepare(X: Table, metric: str | None, n_components: int) -> PreparedData:
    """Check the input of `fit`, and set aside the copies of rows."""
    data = distinct_rows(X, metric)
    check_size(
        "isomap.fit",
        len(data.points),
        MAX_ROWS,
        "Fit a random sample, and transform the rest.",
        "distinct rows",
    )
    check_whole("n_components", n_components, 1, len(data.points) - 1)
    return data
