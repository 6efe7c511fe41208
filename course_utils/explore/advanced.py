"""Explorers for the methods after the core: Isomap, UMAP, and the family that t-SNE's exaggeration spans."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import eigenmaps, tsne
from .. import umap as umap_method
from .._input import Array, InputError, Table
from ..neighbors import nearest_neighbors
from .alignment import MapAligner
from .controls import slider
from .live import MapExplorer
from .methods import k_explorer, map_or_why_not
from .scene import Part, Scene, links, no_map, subject_of


def isomap(
    X: Table, labels: Table = None, *, names: Table = None, images: Table = None, metric: str = "euclidean"
) -> MapExplorer:
    """Slide K, and click two points to see the shortest path between them. The arguments are as in `map`."""

    def roads(result: Any) -> tuple[Part, None]:
        return links("Its links, and their lengths:", result.neighbors, result.lengths) | {
            "areRoads": True
        }, None

    return k_explorer(subject_of(X, labels, names, images, metric), "Isomap", roads)


def umap(
    X: Table, labels: Table = None, *, names: Table = None, images: Table = None, metric: str = "euclidean"
) -> MapExplorer:
    """Slide the number of neighbours and `min_dist`. The arguments are as in `map`."""
    subject, aligner = subject_of(X, labels, names, images, metric), MapAligner()
    data = subject.rows

    def scenes(K: int, min_dist: float) -> Iterator[Scene]:
        title = f"UMAP, K = {K}, min_dist = {min_dist:g}"
        try:
            result = umap_method.fit(data, K, min_dist=min_dist)
            fitted = subject.measured_panel(title, aligner.turn(K, result.embedding))
        except InputError as problem:
            yield Scene(subject, [no_map(title, problem)])
        else:
            nearest = nearest_neighbors(data, min(K - 1, 30))
            weights = result.graph[np.arange(len(nearest))[:, None], nearest].toarray()
            edges = links(
                "Its nearest, and the links' weights:",
                data.first_rows[nearest][data.copy_of],
                weights[data.copy_of],
            )
            yield Scene(subject, [fitted], edges)

    N = len(data.points)
    return MapExplorer(scenes, [slider("K", 2, min(100, N), min(15, N)), slider("min_dist", 0, 1, 0.1, 0.05)])


def exaggeration(
    X: Table, labels: Table = None, *, names: Table = None, images: Table = None, metric: str = "euclidean"
) -> MapExplorer:
    """Slide t-SNE's exaggeration, beside UMAP and Laplacian eigenmaps. The arguments are as in `map`."""
    subject = subject_of(X, labels, names, images, metric)
    data, N = subject.rows, len(subject.rows.points)
    others = {
        "UMAP": umap_method.fit(data, min(15, N)).embedding,
        "Laplacian eigenmaps": eigenmaps.fit(data).embedding,
    }
    aligner = MapAligner()
    aligner.turn(4, others["UMAP"])

    def scenes(factor: int) -> Iterator[Scene]:
        def fit() -> Array:
            return aligner.turn(factor, tsne.fit(data, min(30, N // 3), exaggeration=factor).embedding)

        yield Scene(
            subject,
            [map_or_why_not(subject, f"t-SNE, exaggeration {factor}", fit), *fixed],
            subject.true_links(),
        )

    fixed = [
        subject.measured_panel(name, aligner.turn(4 if name == "UMAP" else 30, Y))
        for name, Y in others.items()
    ]
    return MapExplorer(scenes, [slider("exaggeration", 1, 30, 1, width=800)])
