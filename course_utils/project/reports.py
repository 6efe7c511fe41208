"""The evidence that the project shows: comparisons, tests, and the files to hand in."""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd

from .. import explore, quality
from .._input import check_choice, check_whole
from ..explore.comparisons import side_by_side
from ..explore.explored_table import MEASURE_NAMES, explored_table
from ..neighbors import nearest_neighbors
from ..tables import write_table
from . import choosing, figures
from .choosing import OFFERED
from .intake import distinct
from .preparing import FOR_COUNTS
from .stages import Fitted, Look, Points, Prepared


def title(method: str, value: int | None) -> str:
    """Such as "LLE, K = 12"."""
    return OFFERED[method].title(method, value)


def measures(ready: Prepared, fitted: Fitted) -> str:
    """Of the map of all the rows."""
    return ", ".join(
        f"{MEASURE_NAMES.get(name, name)} {value:.2f}"
        for name, value in ready.whole.measure(fitted.Y).items()
    )


def sliders(ready: Prepared, look: Look, methods: list[str]) -> Any:
    """Of the sampled rows, each called by its line in the file."""
    rows, trial = ready.sampled, ready.sample
    X = pd.DataFrame(trial.X, ready.scaled.index[rows])
    if not ready.recipe.pca_first:
        X.columns = ready.scaled.columns[rows if trial.metric == "precomputed" else slice(None)]
    colors, names, images = (
        None if each is None else np.asarray(each)[rows] for each in (look.colors(), look.names, look.images)
    )
    labels = None if colors is None else pd.Series(colors, X.index, name=look.color_by)
    subject = explored_table(X, labels, names, images, trial.metric)
    return side_by_side(subject, {name: trial.method(name) for name in methods})


def sweeps(ready: Prepared, look: Look, methods: list[str]) -> pd.DataFrame:
    """A table of them all, below a figure of each method at its suggested value."""
    trial, tables, maps = ready.sample, {}, {}
    check_whole("The number of methods", len(methods), 1)
    for name in methods:
        check_choice("A method", name, *OFFERED)
        value = choosing.suggested(trial.sweep(name)) if OFFERED[name].hyperparameter else None
        Y = trial.fit(name, value).embedding
        table = pd.DataFrame([trial.measure(Y)], [""]) if value is None else trial.sweep(name)
        tables[name] = table.assign(suggested=np.where(table.index == value, "←", ""))
        maps[title(name, value)] = Y, look.colors(ready.sampled)
    figures.side_by_side(
        maps, look.color_by, "Each method's map of the prepared table, at its suggested value."
    )
    return pd.concat(tables, names=["method", "K or perplexity"]).rename(columns=MEASURE_NAMES).round(2)


def stress_test(ready: Prepared, look: Look, fitted: Fitted, seed: int) -> pd.DataFrame:
    """Map the sample, 80% of it from another initialisation, and its null table."""
    check_whole("The seed", seed, 0)
    real, null = ready.sample, choosing.null_table(ready.sample, ready.recipe, seed)
    some = np.sort(np.random.default_rng(seed).permutation(len(real.X))[: round(0.8 * len(real.X))])
    Y, Y_null = (trial.embed(fitted.method, fitted.value) for trial in (real, null))
    Y_again = real.only(some).embed(fitted.method, fitted.value, seed)
    maps = {
        "Your table": (Y, look.colors(ready.sampled)),
        "Another seed, 80% of rows": (Y_again, look.colors(ready.sampled[some])),
        "Null table": (Y_null, None),
    }
    figures.side_by_side(
        maps,
        None,
        "The chosen method's map, a second run on most of the rows, and a map of shuffled columns.",
    )
    print(
        f"Rank correlation of the distances in the first two maps: {quality.rank_correlation(Y[some], Y_again):.2f}"
    )
    rows = {
        name: trial.measure(Z) | {"rank correlation": choosing.centered_rank_correlation(trial, Z)}
        for name, trial, Z in [("your table", real, Y), ("null table", null, Y_null)]
    }
    return (
        pd.DataFrame(rows)
        .T.rename(columns=MEASURE_NAMES | {"rank correlation": "centred rank correlation"})
        .round(2)
    )


def live_map(ready: Prepared, look: Look, fitted: Fitted) -> Any:
    """Neighbours are those of the table that was mapped; a lasso is described by the features, even after PCA."""
    features = None if ready.recipe.metric == "precomputed" else ready.scaled.reset_index(drop=True)
    plain = pd.DataFrame({} if look.color_by else {"nothing": "all points"}, look.labels.index)
    return explore.map(
        fitted.Y,
        pd.concat([plain, look.labels], axis=1),  # the map opens in the first one's colours
        names=look.names,
        images=look.images,
        X=pd.DataFrame(ready.whole.X, ready.scaled.index),
        features=features,
        metric=ready.whole.metric,
    )


def features_by_group(ready: Prepared, look: Look, fitted: Fitted) -> pd.DataFrame | str:
    """Below a figure of the features that the map explains best: their medians in each group (of counts, the means)."""
    if ready.recipe.metric == "precomputed":
        return "A table of distances has no features to show."
    shown = figures.best_explained(ready.scaled, fitted.Y)
    figures.by_feature(fitted.Y, ready.scaled[shown])
    values = pd.DataFrame(ready.whole.unscaled, columns=ready.scaled.columns)[shown]
    if look.color_by is None or not 2 <= look.labels[look.color_by].nunique() <= len(values) // 4:
        return values.corr("spearman").round(2)
    groups = values.groupby(look.labels[look.color_by])
    typical = groups.mean() if ready.recipe.scaling in FOR_COUNTS else groups.median()
    return typical.loc[groups.size().nlargest(11).index].round(2)


def label_agreement(points: Points, ready: Prepared) -> pd.DataFrame | str:
    """In the sample, for each label that forms groups. Points without that label are left out of its row."""
    rows = {}
    for name, column in points.labels.loc[ready.scaled.index[ready.sampled]].items():
        if 2 <= column.nunique() <= column.count() // 4:
            known, labels = ready.sample.only(np.flatnonzero(column.notna())), column.dropna()
            nearest = nearest_neighbors(known.X, min(10, len(labels) // 3), metric=known.metric)
            rows[name] = (
                len(labels),
                quality.label_agreement(nearest, labels),
                quality.chance_agreement(labels),
            )
    table = pd.DataFrame(rows.values(), [*rows], ["labelled points", "among neighbours", "by chance"])
    return table.round(2) if rows else "No label forms groups: test a claim on the features."


def spreadsheet(points: Points, ready: Prepared, fitted: Fitted) -> pd.DataFrame:
    """Every point, with its place in the file and on the map, and its labels."""
    mapped = pd.DataFrame(fitted.Y, ready.scaled.index, ["map axis 1", "map axis 2"])
    mapped["map status"] = np.where(fitted.was_fitted, "fitted", "added")
    mapped = mapped.reindex(points.features.index).fillna({"map status": "left out"})
    sheet = pd.concat([mapped.index.to_series(), mapped, ready.about], axis=1)
    return sheet.set_axis(distinct(sheet.columns), axis=1)


def write_files(folder: Path, stem: str, sheet: pd.DataFrame, figure: Any, view: Any) -> None:
    """The spreadsheet goes first: it is the one that may be open in another program."""
    folder.mkdir(exist_ok=True)
    write_table(sheet, folder / f"{stem}.xlsx")
    view.save(folder / f"{stem}.html")
    with matplotlib.rc_context({"pdf.fonttype": 42}):  # real fonts, as printers ask
        for suffix in "pdf", "png":
            figure.savefig(folder / f"{stem}.{suffix}", dpi=300)
    counts = ", ".join(f"{count:,} {status}" for status, count in sheet["map status"].value_counts().items())
    print(f"Wrote {stem}.xlsx, .html, .pdf and .png in {folder}. Rows: {counts}.")
