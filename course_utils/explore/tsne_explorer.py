"""The t-SNE explorer, which shows the gradient descent while it runs and can replay it afterwards."""

import time
from collections.abc import Iterator
from itertools import chain

import numpy as np

from .. import tsne as tsne_method
from .._input import Array, InputError, Table
from ..affinities import calibrate, neighbors_needed, sparse_joint
from ..descent import EARLY_STEPS, N_STEPS, descend_in_two_phases
from ..forces import cost_of
from ..neighbors import search_others
from ..tsne import SNAPSHOT_EVERY
from .controls import perplexity_slider
from .explored_table import ExploredTable, explored_table
from .live_map import MapExplorer
from .points import as_bytes
from .scene import Scene, ViewData, error_panel, in_unit_box, links, panel

SECONDS_BETWEEN_PREVIEWS = 0.1
MAX_NEIGHBORS_SHOWN = 30
LARGEST_INT16 = 32767


def tsne(
    X: Table, labels: Table = None, *, names: Table = None, images: Table = None, metric: str | None = None
) -> MapExplorer:
    """Show t-SNE's map of X with a slider for the perplexity, next to a chart of the cost at each step.

    You can watch the gradient descent while it runs, and replay it afterwards. The arguments have the same
    meaning as in `explore.map`.
    """
    table = explored_table(X, labels, names, images, metric)
    initial_map = tsne_method.initialise(table.data.points, n_components=2, init="pca", random_state=0)
    control = perplexity_slider(table.n_distinct_rows)
    # Search once for the largest perplexity. The result is cached, and also serves every smaller perplexity.
    search_others(table.data, neighbors_needed(table.n_distinct_rows, control.max))

    def make_scenes(perplexity: int) -> Iterator[Scene]:
        title = f"t-SNE, perplexity {perplexity}"
        try:
            yield from _descent_scenes(table, title, initial_map, perplexity)
        except InputError as error:
            yield Scene(table, [error_panel(title, error)])

    return MapExplorer(make_scenes, [control])


def _descent_scenes(
    table: ExploredTable, title: str, initial_map: Array, perplexity: float
) -> Iterator[Scene]:
    """Run the same steps as `tsne.fit`, and yield a preview now and then. The last scene is the finished map."""
    data, perplexity = tsne_method.prepare(table.data, table.data.points.metric, perplexity, 2)
    neighbors, distances = search_others(data, neighbors_needed(len(initial_map), perplexity))
    conditional = calibrate(distances, perplexity)
    P = sparse_joint(neighbors, conditional)

    snapshots = []
    next_preview_time = 0.0
    for step, Y in enumerate(chain([initial_map], descend_in_two_phases(P, initial_map))):
        if step % SNAPSHOT_EVERY != 0:
            continue
        snapshots.append(data.copies.expand(Y))
        if 0 < step < N_STEPS and time.monotonic() > next_preview_time:
            preview = panel(title, snapshots[-1], [f"step {step}"])
            yield Scene(table, [preview], chart=_cost_chart([]), is_finished=False)
            next_preview_time = time.monotonic() + SECONDS_BETWEEN_PREVIEWS

    cost = cost_of(P, np.float32)
    chart = _cost_chart([cost(data.copies.distinct(Y)) for Y in snapshots])
    neighbor_links = links(
        "Nearest neighbours and p(j|i):",
        data.copies.expand_neighbors(neighbors[:, :MAX_NEIGHBORS_SHOWN]),
        data.copies.expand(conditional[:, :MAX_NEIGHBORS_SHOWN]),
    )
    map_panel = table.panel_with_measures(title, snapshots[-1]) | {"film": _animation(snapshots)}
    yield Scene(table, [map_panel], neighbor_links, chart)


def _animation(snapshots: list[Array]) -> ViewData:
    """Return the snapshots as 16-bit integers, for the replay.

    Each snapshot is scaled to fill the panel, so its real width is sent as well.
    """
    # Put each coordinate in its own row, because NumPy finds the extremes of a row much faster.
    transposed = np.ascontiguousarray(np.transpose(snapshots, (0, 2, 1)))
    positions = np.array([LARGEST_INT16 * in_unit_box(snapshot.T) for snapshot in transposed])
    widths = np.ptp(transposed, axis=2).max(axis=1)
    return {"places": as_bytes(positions, "<i2"), "widths": widths.tolist()}


def _cost_chart(costs: list[float]) -> ViewData:
    """Return a chart of the cost at each snapshot. With no costs, the chart has only its axes."""
    highest_tick = max(1, int(np.ceil(max(costs, default=4))))
    return {
        "title": "KL(P‖Q)",
        "x": list(range(0, SNAPSHOT_EVERY * len(costs), SNAPSHOT_EVERY)),
        "y": list(costs),
        "xLabel": "step",
        "xTicks": [0, EARLY_STEPS, N_STEPS],
        "yTicks": [(tick, str(tick)) for tick in range(highest_tick + 1)],
        "shaded": {"until": EARLY_STEPS, "label": "exaggerated"},
    }
