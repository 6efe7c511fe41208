"""The t-SNE explorer, which shows a descent while it runs and can then play it again."""

import time
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from .. import tsne as tsne_method
from .._input import Array, InputError, Table
from ..affinities import calibrate, neighbors_needed, sparse_joint
from ..descent import EARLY_STEPS, N_STEPS, descend_in_two_phases, pca_start
from ..neighbors import search_others
from ..tsne import SNAPSHOT_EVERY
from .live import MapExplorer
from .methods import perplexity_slider
from .points import packed
from .scene import Part, Scene, Subject, in_unit_box, links, no_map, panel, subject_of

SECONDS_BETWEEN_SCENES = 0.1
MOST_PICKS_SHOWN = 30


def tsne(
    X: Table, labels: Table = None, *, names: Table = None, images: Table = None, metric: str = "euclidean"
) -> MapExplorer:
    """Slide the perplexity, and watch or replay the descent beside its cost. The arguments are as in `map`."""
    subject = subject_of(X, labels, names, images, metric)
    start = pca_start(subject.rows.coordinates())

    control = perplexity_slider(len(start))
    search_others(subject.rows, neighbors_needed(len(start), control.max))  # now, for every perplexity

    def scenes(perplexity: int) -> Iterator[Scene]:
        try:
            yield from _descent(subject, start, perplexity)
        except InputError as problem:
            yield Scene(subject, [no_map(f"t-SNE, perplexity {perplexity}", problem)])

    return MapExplorer(scenes, [control])


def _descent(subject: Subject, start: Array, perplexity: float) -> Iterator[Scene]:
    """The steps of `tsne.fit`, with a look at the map now and then. The costs and measures come last."""
    from ..forces import cost_of

    title = f"t-SNE, perplexity {perplexity}"
    data, perplexity = tsne_method.prepared(subject.rows, subject.rows.metric, perplexity, 2)
    nearest, distances = search_others(data, neighbors_needed(len(start), perplexity))
    conditional = calibrate(distances, perplexity)
    P, maps, next_look = sparse_joint(nearest, conditional), [], 0.0
    for step, Y in islice(
        enumerate(chain([start], descend_in_two_phases(P, start))), 0, None, SNAPSHOT_EVERY
    ):
        maps.append(Y[data.copy_of])
        if 0 < step < N_STEPS and time.monotonic() > next_look:
            yield Scene(
                subject, [panel(title, maps[-1], [f"step {step}"])], chart=_cost_curve([]), is_finished=False
            )
            next_look = time.monotonic() + SECONDS_BETWEEN_SCENES
    cost, film = cost_of(P, np.float32), {"film": _film(maps)}
    picked, chances = (values[data.copy_of, :MOST_PICKS_SHOWN] for values in (nearest, conditional))
    picks = links("Whom it picks first, and p(j|i):", data.first_rows[picked], chances)
    curve = _cost_curve([cost(Y[data.first_rows]) for Y in maps])
    yield Scene(subject, [subject.measured_panel(title, maps[-1]) | film], picks, curve)


def _film(maps: list[Array]) -> Part:
    """Each snapshot fills the panel, so its true width goes with it."""
    by_axis = np.ascontiguousarray(np.transpose(maps, (0, 2, 1)))  # NumPy is far quicker along a row
    places = [32767 * in_unit_box(axes.T) for axes in by_axis]
    return {"places": packed(np.array(places), "<i2"), "widths": np.ptp(by_axis, axis=2).max(axis=1).tolist()}


def _cost_curve(costs: list[float]) -> Part:
    top = max(1, int(np.ceil(max(costs, default=4))))
    return {
        "title": "KL(P‖Q)",
        "x": list(range(0, SNAPSHOT_EVERY * len(costs), SNAPSHOT_EVERY)),
        "y": list(costs),
        "xLabel": "step",
        "xTicks": [0, EARLY_STEPS, N_STEPS],
        "yTicks": [(height, str(height)) for height in range(top + 1)],
        "shaded": {"until": EARLY_STEPS, "label": "exaggerated"},
    }
