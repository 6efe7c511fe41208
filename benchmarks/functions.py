"""Time the public functions and explorers that the other benchmarks leave out, on a small and a large table.

python benchmarks/functions.py [WORD ...]

With words, only the lines whose title has one of them are timed. Where a library does the same job, the two take
turns. The data is the last 10,000 images of Fashion-MNIST, which no other benchmark of these sizes uses.
"""

import sys
import warnings
from functools import cache

import numpy as np
import openTSNE
from fashion_data import fashion_pixels
from peers import compare, timed
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn import decomposition, manifold, metrics, preprocessing
from sklearn.neighbors import NearestNeighbors
from umap import UMAP

from course_utils import (
    distances,
    eigenmaps,
    explore,
    isomap,
    kernel_pca,
    lle,
    mds,
    neighbors,
    pca,
    quality,
    tsne,
    umap,
)

PIXELS = fashion_pixels(70_000)[60_000:]
SCORES = pca.fit(PIXELS, 50).embedding
SIZES = 500, 5000


def helpers(n):
    """Yield the title, our call and the peer's call of each function that is a step of a method."""
    pixels, X, Y = PIXELS[:n], SCORES[:n], SCORES[:n, :2]
    yield "pca.covariance", lambda: pca.covariance(pixels), lambda: np.cov(pixels.T)
    yield "pca.correlation", lambda: pca.correlation(X), lambda: np.corrcoef(X.T)
    yield "pca.standardize", lambda: pca.standardize(pixels), lambda: preprocessing.scale(pixels)
    yield (
        "pca.fit, all components",
        lambda: pca.fit(pixels),
        lambda: decomposition.PCA().fit_transform(pixels),
    )
    yield (
        "distances.squared_distances",
        lambda: distances.squared_distances(X),
        lambda: metrics.euclidean_distances(X, squared=True),
    )
    for metric in "euclidean", "cosine":
        yield (
            f"neighbors.nearest_neighbors, {metric}",
            lambda metric=metric: neighbors.nearest_neighbors(X, 15, metric=metric),
            lambda metric=metric: NearestNeighbors(n_neighbors=15, metric=metric).fit(X).kneighbors(),
        )
    yield (
        "quality.rank_correlation",
        lambda: quality.rank_correlation(X[:2000], Y[:2000]),
        lambda: stats.spearmanr(pdist(X[:2000]), pdist(Y[:2000])),
    )
    D = metrics.euclidean_distances(X)
    yield (
        "isomap.fit, precomputed",
        lambda: isomap.fit(D, 15, metric="precomputed"),
        lambda: manifold.Isomap(n_neighbors=15, metric="precomputed").fit(D),
    )
    yield "quality.scorer", lambda: quality.scorer(X)(Y), None
    yield "tsne.conditional_probabilities", lambda: tsne.conditional_probabilities(X, 30), None


def transforms(n):
    """Each method is fitted to n rows, and then places n other rows."""
    pairs = {
        "pca": (lambda X: pca.fit(X, 2), decomposition.PCA(2)),
        "lle": (lambda X: lle.fit(X, 15), manifold.LocallyLinearEmbedding(n_neighbors=15)),
        "isomap": (lambda X: isomap.fit(X, 15), manifold.Isomap(n_neighbors=15)),
        "kernel_pca": (kernel_pca.fit, decomposition.KernelPCA(2, kernel="rbf")),
        "mds": (mds.fit, None),
        "eigenmaps": (eigenmaps.fit, None),
        "tsne": (tsne.fit, openTSNE.TSNE(n_jobs=-1)),
        "umap": (umap.fit, UMAP(compatibility_layout=False)),
    }
    X, new = SCORES[:n], SCORES[-n:]
    for name, (fit, peer) in pairs.items():
        if is_wanted(f"{name}: transform"):
            ours, theirs = fit(X), peer and peer.fit(X)
            yield (
                f"{name}: transform",
                lambda ours=ours: ours.transform(new),
                peer and (lambda theirs=theirs: theirs.transform(new)),
            )


def explorers(n):
    """The time to open each explorer, and then to compute the picture for one step of its first slider."""
    X = SCORES[: min(n, 2000)]
    yield "explore.map", lambda: explore.map(SCORES[:n, :2], X=SCORES[:n]), None
    for name in "lle", "isomap", "umap", "tsne", "exaggeration", "compare":
        create = getattr(explore, name)
        yield f"explore.{name} of {len(X):,}, opening", lambda create=create: create(X), None
        yield f"explore.{name} of {len(X):,}, a step", stepper(cache(lambda create=create: create(X))), None


def stepper(explorer):
    def step():
        slider = next(control for control in explorer().controls if hasattr(control, "step"))
        slider.value += slider.step

    return step


def is_wanted(title):
    return len(sys.argv) == 1 or any(word in title for word in sys.argv[1:])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for group in helpers, transforms, explorers:
        for n in SIZES:
            for title, ours, theirs in group(n):
                if is_wanted(title) and theirs:
                    compare(f"{n:,} rows, {title}", ours, theirs)
                elif is_wanted(title):
                    processor, elapsed = np.min([timed(ours)[0] for _ in range(3)], axis=0)
                    print(f"{n:,} rows, {title}: processor time {processor:.3f} s, elapsed {elapsed:.3f} s")
