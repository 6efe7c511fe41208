"""The methods by name, for whatever compares them: `explore.compare` and the final project."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import eigenmaps, isomap, lle, mds, pca, tsne, umap
from ._input import check_choice
from .distances import Data


@dataclass(frozen=True, kw_only=True)
class Method:
    """`fit(data, value)` gives a result with a 2-D `.embedding`, for that value of the hyperparameter."""

    fit: Callable[..., Any]
    hyperparameter: str = ""
    most_rows: float = float("inf")
    can_transform: bool = False
    is_random: bool = False  #: if so, `fit` also takes `init` and `random_state`

    def title(self, name: str, value: object) -> str:
        """Such as "LLE, K = 12"."""
        return f"{name}, {self.hyperparameter} = {value}" if self.hyperparameter else name


def _linear(data: Data, _: object = None) -> Any:
    """From distances alone, PCA is classical MDS."""
    if data.metric == "precomputed":
        return mds.fit(data)
    return pca.fit(data.points[data.copy_of], min(2, data.points.shape[1]))


METHODS = {
    "PCA": Method(fit=_linear, can_transform=True),
    "LLE": Method(fit=lle.fit, hyperparameter="K", most_rows=lle.fitting.MAX_ROWS, can_transform=True),
    "t-SNE": Method(
        fit=tsne.fit, hyperparameter="perplexity", most_rows=tsne.MAX_ROWS, can_transform=True, is_random=True
    ),
    "MDS": Method(fit=lambda data, _=None: mds.fit(data), most_rows=mds.MAX_ROWS),
    "Isomap": Method(fit=isomap.fit, hyperparameter="K", most_rows=isomap.MAX_ROWS),
    "Eigenmaps": Method(fit=eigenmaps.fit, hyperparameter="K", most_rows=eigenmaps.MAX_ROWS),
    "UMAP": Method(fit=umap.fit, hyperparameter="K", most_rows=umap.MAX_ROWS, is_random=True),
}
CORE = "PCA", "LLE", "t-SNE"


def method_called(name: str) -> Method:
    """Refuses any other name, and lists the right ones."""
    check_choice("A method", name, *METHODS)
    return METHODS[name]
