"""Explorers for any table: LLE, t-SNE on several tables, and the methods side by side."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from .. import lle as lle_method
from .. import tsne as tsne_method
from .._input import Array, InputError, Table, check_whole
from ..methods import CORE, METHODS, Method, method_called
from ..neighbors import SplitGraphError, search_others
from ..plots.style import COLORS, GREY
from .alignment import MapAligner
from .controls import choice, slider
from .live import REMEMBERED_SCENES, MapExplorer
from .points import coloring
from .scene import Part, Scene, Subject, links, no_map, subject_of

MOST_LINKS_DRAWN = 3_000
WEIGHTS = "True neighbours, and weights (dashed if below 0):"


def lle(
    X: Table, labels: Table = None, *, names: Table = None, images: Table = None, metric: str = "euclidean"
) -> MapExplorer:
    """Slide K, and see the neighbour graph, the map and M's eigenvalues. The arguments are as in `map`."""
    return k_explorer(
        subject_of(X, labels, names, images, metric),
        "LLE",
        lambda result: (links(WEIGHTS, result.neighbors, result.weights), _spectrum(result)),
    )


def k_explorer(
    subject: Subject, name: str, details: Callable[[Any], tuple[Part, Part | None]]
) -> MapExplorer:
    """The kNN graph beside a method's map. `details` makes the links and the chart from the method's result."""
    fit, aligner = METHODS[name].fit, MapAligner()

    def scenes(K: int) -> Iterator[Scene]:
        title = METHODS[name].title(name, K)
        try:
            result = fit(subject.rows, K)
        except SplitGraphError as split:
            yield split_scene(subject, title, split)
        except InputError as problem:
            yield Scene(subject, [subject.data_panel, no_map(title, problem)])
        else:
            fitted = subject.measured_panel(title, aligner.turn(K, result.embedding))
            yield Scene(subject, [graph_panel(subject, K), fitted], *details(result))

    control = k_slider(subject, fit)
    search_others(subject.rows, min(control.max, len(subject.rows.points) - 1))  # now, for every K
    return MapExplorer(scenes, [control])


def tsne_gallery(data_sets: Mapping[str, tuple[Table, Table]], *, metric: str = "euclidean") -> MapExplorer:
    """Choose among `{name: (X, labels)}`, and vary the perplexity, the initialisation and the seed."""
    subjects = {name: subject_of(X, labels, metric=metric) for name, (X, labels) in data_sets.items()}
    aligners: dict[str, MapAligner] = defaultdict(MapAligner)

    def scenes(name: str, perplexity: int, init: str, seed: int) -> Iterator[Scene]:
        subject = subjects[name]

        def fit() -> Array:
            Y = tsne_method.fit(subject.rows, perplexity, init=init, random_state=seed).embedding
            return aligners[name].turn(perplexity, Y)

        fitted = map_or_why_not(subject, f"t-SNE: perplexity {perplexity}, {init}, seed {seed}", fit)
        yield Scene(subject, [subject.data_panel, fitted], subject.true_links())

    perplexity = perplexity_slider(max(len(subject.rows.points) for subject in subjects.values()), width=330)
    start = [choice("initialisation", ["pca", "random"]), slider("seed", 0, 9, 0, width=220)]
    return MapExplorer(scenes, [choice("data set", list(subjects)), perplexity, *start])


def compare(
    X: Table,
    labels: Table = None,
    *,
    methods: Sequence[str] = CORE,
    names: Table = None,
    images: Table = None,
    metric: str = "euclidean",
) -> MapExplorer:
    """Maps of one table side by side, each with its quality measures.

    `methods` are any of "PCA", "LLE", "t-SNE", "MDS", "Isomap", "Eigenmaps" and "UMAP". The rest is as in `map`.
    """
    chosen = {name: method_called(name) for name in ([methods] if isinstance(methods, str) else methods)}
    return side_by_side(subject_of(X, labels, names, images, metric), chosen)


def side_by_side(subject: Subject, chosen: Mapping[str, Method]) -> MapExplorer:
    """A panel for each method, and a slider for each hyperparameter that any of them has."""
    check_whole("The number of methods", len(chosen), 1)
    aligners: dict[str, MapAligner] = defaultdict(MapAligner)
    makers = {
        "K": lambda: k_slider(subject),
        "perplexity": lambda: perplexity_slider(len(subject.rows.points)),
    }
    needed = [name for name in makers if any(method.hyperparameter == name for method in chosen.values())]

    @lru_cache(REMEMBERED_SCENES)  # a slider refits only its own methods
    def fitted(name: str, value: int) -> Part:
        is_mds = (name, subject.rows.metric) == ("PCA", "precomputed")
        said = "Classical MDS" if is_mds else chosen[name].title(name, value)
        return map_or_why_not(
            subject, said, lambda: aligners[name].turn(value, chosen[name].fit(subject.rows, value).embedding)
        )

    def scenes(*values: int) -> Iterator[Scene]:
        value_of = dict(zip(needed, values, strict=True))
        panels = [fitted(name, value_of.get(method.hyperparameter, 0)) for name, method in chosen.items()]
        yield Scene(subject, panels, subject.true_links())

    return MapExplorer(scenes, [makers[name]() for name in needed])


def split_scene(subject: Subject, heading: str, split: SplitGraphError) -> Scene:
    """The graph, coloured by the groups that it falls into, and why that leaves no map."""
    groups = coloring("group", pd.Series([f"group {n + 1}" if n >= 0 else None for n in split.groups]))
    graph = graph_panel(subject, split.neighbors.shape[1]) | {"title": "The split graph", "coloring": groups}
    smaller = ", or are in the smaller groups" * int(split.groups.max() >= len(COLORS))
    grey = f" Grey points lead into more than one group{smaller}." if (split.groups < 0).any() else ""
    return Scene(
        subject,
        [graph, no_map(heading, f"{split}{grey}")],
        links("Its neighbours in the data:", split.neighbors),
    )


def map_or_why_not(subject: Subject, heading: str, fit: Callable[[], Array]) -> Part:
    """The panel for a fit that may be refused."""
    try:
        return subject.measured_panel(heading, fit())
    except InputError as problem:
        return no_map(heading, problem)


def k_slider(subject: Subject, fit: Callable[..., Any] = lle_method.fit) -> Any:
    """Starts at the K that the method would choose, so that the first picture is a map."""
    try:
        start = fit(subject.rows).n_neighbors
    except InputError:  # the picture will say why
        start = 12
    return slider("K", 3, min(max(50, start + 20), len(subject.rows.points) - 1), start)


def perplexity_slider(n_points: int, width: int = 420) -> Any:
    """Up to 100, or as far as this many points allow."""
    return slider("perplexity", 2, min(100, n_points - 2), min(30, n_points // 3), width=width)


def graph_panel(subject: Subject, K: int) -> Part:
    """In a crowd only the links to each point's farthest neighbours are drawn: those are the short cuts."""
    drawn = min(K, max(1, MOST_LINKS_DRAWN // subject.points["count"]))
    which = [f"longest {drawn} of {K} links each"] if drawn < K else []
    footer = [*subject.data_panel["footer"], *which]
    return subject.data_panel | {
        "title": "The data's kNN graph",
        "linksDrawn": drawn,
        "footer": footer,
    }


def _spectrum(result: lle_method.LLEMap) -> Part:
    """M's smallest eigenvalues after the zero, on a log scale."""
    heights = np.log10(np.maximum(result.eigenvalues[1:], 1e-16))
    numbers, low, high = (
        list(range(1, len(heights) + 1)),
        int(np.floor(heights.min() - 0.3)),
        int(np.ceil(heights.max())),
    )
    powers = [*range(low, high - (high - low) // 6, 1 + (high - low) // 6), high]
    return {
        "title": f"Eigengap {result.eigengap:.1e}",
        "x": numbers,
        "y": heights.tolist(),
        "xLabel": "eigenvalue (blue: used)",
        "xTicks": numbers,
        "yTicks": [(power, f"1e{power}") for power in powers],
        "colors": [COLORS[0] if number <= result.embedding.shape[1] else GREY for number in numbers],
    }
