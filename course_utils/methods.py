"""The methods by name, so that `explore.compare` and the final project can offer all of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import eigenmaps, isomap, lle, mds, pca, tsne, umap
from ._input import check_choice
from .distances import PreparedData


@dataclass(frozen=True, kw_only=True)
class Method:
    """What an explorer or the project needs to know about a method."""

    #: `fit(data, value of the hyperparameter)` returns a result with a 2-D `.embedding`
    fit: Callable[..., Any]
    hyperparameter: str = ""  #: "K" or "perplexity"; empty if the method has none
    max_rows: float = float("inf")
    can_transform: bool = True  #: False if the result has no `.transform`
    is_random: bool = False  #: True if `fit` also takes `init` and `random_state`

    def title(self, name: str, value: object) -> str:
        """Return a title for a map, such as "LLE, K = 12"."""
        return f"{name}, {self.hyperparameter} = {value}" if self.hyperparameter else name


def _fit_pca(data: PreparedData, _hyperparameter: object = None) -> Any:
    """Fit PCA to all the rows. If only distances are known, use classical MDS, which is PCA's equivalent."""
    if not data.points.has_features:
        return mds.fit(data)
    features = data.copies.expand(data.points.rows)
    return pca.fit(features, min(2, features.shape[1]))


def _fit_mds(data: PreparedData, _hyperparameter: object = None) -> Any:
    return mds.fit(data)


METHODS = {
    "PCA": Method(fit=_fit_pca),
    "LLE": Method(fit=lle.fit, hyperparameter="K", max_rows=lle.fitting.MAX_ROWS),
    "t-SNE": Method(fit=tsne.fit, hyperparameter="perplexity", max_rows=tsne.MAX_ROWS, is_random=True),
    "MDS": Method(fit=_fit_mds, max_rows=mds.MAX_ROWS),
    "Isomap": Method(fit=isomap.fit, hyperparameter="K", max_rows=isomap.MAX_ROWS),
    "Eigenmaps": Method(fit=eigenmaps.fit, hyperparameter="K", max_rows=eigenmaps.MAX_ROWS),
    "UMAP": Method(fit=umap.fit, hyperparameter="K", max_rows=umap.MAX_ROWS, is_random=True),
}
CORE = "PCA", "LLE", "t-SNE"  # the methods that are compared by default


def method_called(name: str) -> Method:
    """Return the method with this name. The error for any other name lists the choices."""
    check_choice("A method", name, *METHODS)
    return METHODS[name]
