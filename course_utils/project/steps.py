"""The project as a chain of steps. Each forgets its own result and all later ones before it begins.

So after a step has failed, no later one can go on with what an earlier try left behind.
"""

from pathlib import Path
from typing import Any

import pandas as pd

from .._input import InputError, Table
from . import figures, intake, reports, stages
from .columns import as_list
from .preparing import Recipe

STEPS = "read", "add_labels", "choose_columns", "prepare", "choose_look", "fit", "draw"


class Project:
    """Call its steps in the order in which the final project's notebook has them."""

    def __init__(self) -> None:
        self._results: list[Any] = []

    def _of(self, *steps: str) -> Any:
        """These steps' results."""
        if max(map(STEPS.index, steps)) >= len(self._results):
            raise InputError(
                f"The cell that calls {STEPS[len(self._results)]} has not run without an error. Go back to it."
            )
        results = [self._results[STEPS.index(step)] for step in steps]
        return results if len(steps) > 1 else results[0]

    def _begin(self, step: str) -> Any:
        """Returns the result of the step before."""
        del self._results[STEPS.index(step) :]
        return self._of(STEPS[STEPS.index(step) - 1]) if step != STEPS[0] else None

    @property
    def features(self) -> pd.DataFrame:
        """In the file's own units."""
        return self._of("choose_columns").features

    @property
    def labels(self) -> pd.DataFrame:
        """With the same rows as `features`."""
        return self._of("choose_columns").labels

    @property
    def embedding(self) -> pd.DataFrame:
        """Indexed as `features` is, but without the rows that were left out."""
        return pd.DataFrame(self._of("fit").Y, self._of("prepare").scaled.index, ["map axis 1", "map axis 2"])

    def read(self, data: Table, features_are_rows: bool = False, **options: Any) -> pd.DataFrame:
        """A file, with the options of `read_table`; or a DataFrame or array. Gives its top left corner."""
        self._begin("read")
        loaded = intake.load(data, **options)
        if features_are_rows and "text" not in options:
            intake.ask_about_ids(loaded.table)
        self._results.append(intake.transposed(loaded) if features_are_rows else loaded)
        return self._of("read").table.iloc[:5, :10]

    def add_labels(
        self, labels: Table = None, join_on: Any = None, feature_names: Table = None, **options: Any
    ) -> None:
        """A second table about the rows, and one that names the features. The options are for reading the first."""
        loaded = self._begin("add_labels")
        if feature_names is not None:
            loaded = intake.with_feature_names(loaded, feature_names)
        if labels is not None:
            loaded = intake.joined(loaded, intake.load(labels, **options).table, join_on)
        self._results.append(loaded)

    def choose_columns(
        self,
        use: Any = (),
        set_aside: Any = (),
        log: Any = None,
        most_popular: int = 1000,
        missing_codes: Any = (),
    ) -> None:
        """Part the features from the labels; or add up a `log`, given its columns of who, what and how many."""
        loaded = intake.without_codes(self._begin("choose_columns"), missing_codes)
        points = (
            stages.points_of_log(loaded, log, most_popular)
            if log
            else stages.points_of_table(loaded, use, set_aside)
        )
        size = "{:,} points, with {:,} features".format(*points.features.shape)
        print(f"{size}. Labels: {list(points.labels)[:20]}")
        self._results.append(points)

    def prepare(
        self,
        scaling: str,
        metric: str = "euclidean",
        pca_first: int | None = None,
        most_missing: float = 0.3,
    ) -> None:
        """Fill the gaps and scale the features. Then say what will mislead."""
        points = self._begin("prepare")
        recipe = Recipe(scaling=scaling, metric=metric, pca_first=pca_first)
        ready = stages.prepared(points, recipe, most_missing)
        print(f"{len(ready.scaled):,} of {len(points.features):,} points will be mapped.", end=" ")
        print(f"Sliders, sweeps and tests use {len(ready.sampled):,} of them.")
        print(
            *(
                [f"\nWARNING: {warning}" for warning in ready.warnings]
                or ["None of the usual traps was found."]
            ),
            sep="\n",
        )
        self._results.append(ready)

    def say(self) -> pd.DataFrame:
        """Each feature's share of the variance, before and after the scaling; for the eight with the most."""
        scaled = self._of("prepare").scaled
        variances = pd.DataFrame({"as read": self.features[scaled.columns].var(), "prepared": scaled.var()})
        return (variances / variances.sum()).nlargest(8, "as read").round(3)

    def choose_look(self, color_by: Any = "auto", name_by: Any = "auto", image_shape: Any = None) -> None:
        """Which label colours the points, which names them, and whether their features are a picture."""
        ready = self._begin("choose_look")
        look = stages.look(self._of("choose_columns"), ready, color_by, name_by, image_shape)
        print(
            f"Colours: {look.color_by}. Names: {getattr(look.names, 'name', None)}. Labels: {list(ready.about)[:20]}"
        )
        self._results.append(look)

    def sliders(self, methods: Any) -> Any:
        """The methods side by side, live."""
        ready, look = self._of("prepare", "choose_look")
        return reports.sliders(ready, look, as_list(methods))

    def sweep(self, methods: Any) -> pd.DataFrame:
        """The quality measures at each value of each method's hyperparameter."""
        ready, look = self._of("prepare", "choose_look")
        return reports.sweeps(ready, look, as_list(methods))

    def fit(self, method: str, value: int | None = None) -> None:
        """Map every row. Without a value for K or the perplexity, the sweep's suggestion is taken."""
        self._begin("fit")
        fitted = stages.fitted(ready := self._of("prepare"), method, value)
        print(f"Your map: {reports.title(method, fitted.value)}, of {len(fitted.Y):,} points.")
        print(reports.measures(ready, fitted))
        self._results.append(fitted)

    def stress_test(self, seed: int = 1) -> pd.DataFrame:
        """Another seed, and a null table."""
        ready, look, fitted = self._of("prepare", "choose_look", "fit")
        return reports.stress_test(ready, look, fitted, seed)

    def live_map(self) -> Any:
        """The chosen map in `explore.map`. `embedding.index[view.selection]` are a lasso's rows of `features`."""
        return reports.live_map(*self._of("prepare", "choose_look", "fit"))

    def show_features(self) -> pd.DataFrame | str:
        """Colour the map by the features that it explains best, and give their typical values in each group."""
        return reports.features_by_group(*self._of("prepare", "choose_look", "fit"))

    def label_agreement(self) -> pd.DataFrame | str:
        """How often a point's neighbours in the prepared table share each of its labels."""
        return reports.label_agreement(*self._of("choose_columns", "prepare"))

    def draw(self, title: str | None = None) -> None:
        """The figure to publish."""
        fitted, (loaded, points, look) = (
            self._begin("draw"),
            self._of("read", "choose_columns", "choose_look"),
        )
        names = (
            look.names if look.names is None or points.is_log else look.names.sample(frac=1, random_state=0)
        )
        shown = (
            f"the {len(fitted.Y):,} most popular"
            if points.is_log
            else f"{len(fitted.Y):,} of {len(points.features):,} rows"
        )
        details = f"{reports.title(fitted.method, fitted.value)}; {shown}"
        heading = f"{title or f'A map of {loaded.name}'}\n{details}"
        self._results.append(figures.final(fitted.Y, look.colors(), look.color_by, names, heading))

    def export(self, folder: str | Path = "project_output") -> None:
        """Write the figure, the live map, and a spreadsheet with every point."""
        figure, loaded = self._of("draw", "read")
        sheet = reports.spreadsheet(*self._of("choose_columns", "prepare", "fit"))
        reports.write_files(Path(folder), f"{loaded.name}_map", sheet, figure, self.live_map())
