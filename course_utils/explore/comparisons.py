"""Explorers that compare several methods on one table, or one method on several tables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from .. import eigenmaps, tsne, umap
from .._input import Array, Table, check_whole
from ..methods import CORE, Method, method_called
from .alignment import MapAligner
from .controls import menu, perplexity_slider, slider
from .explored_table import ExploredTable, explored_table
from .knn_explorers import k_slider
from .live_map import MAX_CACHED_SCENES, MapExplorer
from .scene import Scene, ViewData

# t-SNE resembles these two methods most at about these exaggerations.
EXAGGERATION_LIKE_UMAP = 4
EXAGGERATION_LIKE_EIGENMAPS = 30


def compare(
    X: Table,
    labels: Table = None,
    *,
    methods: Sequence[str] = CORE,
    names: Table = None,
    images: Table = None,
    metric: str | None = None,
) -> MapExplorer:
    """Show several methods' maps of X side by side, each with its quality measures.

    `methods` lists any of "PCA", "LLE", "t-SNE", "MDS", "Isomap", "Eigenmaps" and "UMAP". The other arguments
    have the same meaning as in `explore.map`.
    """
    method_names = [methods] if isinstance(methods, str) else methods
    chosen_methods = {name: method_called(name) for name in method_names}
    return side_by_side(explored_table(X, labels, names, images, metric), chosen_methods)


def side_by_side(table: ExploredTable, methods: Mapping[str, Method]) -> MapExplorer:
    """Show a panel for each of the named methods, and a slider for each hyperparameter that they use."""
    check_whole("The number of methods", len(methods), 1)
    aligners: dict[str, MapAligner] = defaultdict(MapAligner)
    hyperparameters = {method.hyperparameter for method in methods.values()}
    controls = {}
    if "K" in hyperparameters:
        controls["K"] = k_slider(table)
    if "perplexity" in hyperparameters:
        controls["perplexity"] = perplexity_slider(table.n_distinct_rows)

    @lru_cache(MAX_CACHED_SCENES)  # With this cache, a slider refits only the methods that depend on it.
    def method_panel(name: str, value: int) -> ViewData:
        def fit() -> Array:
            return aligners[name].align(value, methods[name].fit(table.data, value).embedding)

        if name == "PCA" and not table.data.points.has_features:
            return table.panel_or_error("Classical MDS", fit)
        return table.panel_or_error(methods[name].title(name, value), fit)

    def make_scenes(*values: int) -> Iterator[Scene]:
        value_of = dict(zip(controls, values, strict=True))
        panels = [
            method_panel(name, value_of.get(method.hyperparameter, 0)) for name, method in methods.items()
        ]
        yield Scene(table, panels, table.true_neighbor_links())

    return MapExplorer(make_scenes, list(controls.values()))


def exaggeration(
    X: Table, labels: Table = None, *, names: Table = None, images: Table = None, metric: str | None = None
) -> MapExplorer:
    """Show t-SNE's map of X with a slider for the exaggeration, next to UMAP and Laplacian eigenmaps.

    The arguments have the same meaning as in `explore.map`.
    """
    table = explored_table(X, labels, names, images, metric)
    N = table.n_distinct_rows
    aligner = MapAligner()
    umap_map = aligner.align(EXAGGERATION_LIKE_UMAP, umap.fit(table.data, min(15, N)).embedding)
    laplacian_map = aligner.align(EXAGGERATION_LIKE_EIGENMAPS, eigenmaps.fit(table.data).embedding)
    fixed_panels = [
        table.panel_with_measures("UMAP", umap_map),
        table.panel_with_measures("Laplacian eigenmaps", laplacian_map),
    ]

    def make_scenes(factor: int) -> Iterator[Scene]:
        def fit() -> Array:
            result = tsne.fit(table.data, min(30, N // 3), exaggeration=factor)
            return aligner.align(factor, result.embedding)

        tsne_panel = table.panel_or_error(f"t-SNE, exaggeration {factor}", fit)
        yield Scene(table, [tsne_panel, *fixed_panels], table.true_neighbor_links())

    return MapExplorer(make_scenes, [slider("exaggeration", 1, 30, 1, width=800)])


def tsne_gallery(data_sets: Mapping[str, tuple[Table, Table]], *, metric: str | None = None) -> MapExplorer:
    """Show t-SNE's map of a data set that you choose from a menu, next to the data itself.

    There are also controls for the perplexity, the initialisation and the random seed.

    :param data_sets: a dictionary `{name: (X, labels)}`. The labels colour the points, and may be None.
    :param metric: the metric that is used to compare the rows of each X.
    """
    tables = {name: explored_table(X, labels, metric=metric) for name, (X, labels) in data_sets.items()}
    aligners: dict[str, MapAligner] = defaultdict(MapAligner)

    def make_scenes(name: str, perplexity: int, init: str, seed: int) -> Iterator[Scene]:
        table = tables[name]

        def fit() -> Array:
            result = tsne.fit(table.data, perplexity, init=init, random_state=seed)
            return aligners[name].align(perplexity, result.embedding)

        map_panel = table.panel_or_error(f"t-SNE: perplexity {perplexity}, {init}, seed {seed}", fit)
        yield Scene(table, [table.data_panel, map_panel], table.true_neighbor_links())

    largest_size = max(table.n_distinct_rows for table in tables.values())
    controls = [
        menu("data set", list(tables)),
        perplexity_slider(largest_size, width=330),
        menu("initialisation", ["pca", "random"]),
        slider("seed", 0, 9, 0, width=220),
    ]
    return MapExplorer(make_scenes, controls)
