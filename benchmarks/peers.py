"""Time PCA, the spectral methods, UMAP, t-SNE and the quality measures beside the library that a student would use.

python benchmarks/peers.py [pca] [spectral] [umap] [umap-24000] [tsne] [quality]

Each line gives the processor time and the elapsed time, as the best of three runs that take turns. To compare
on one thread, set OMP_NUM_THREADS, OPENBLAS_NUM_THREADS, NUMBA_NUM_THREADS and RAYON_NUM_THREADS to 1.
The t-SNE comparison needs `pip install scikit-learn-intelex`.
Fashion-MNIST is read from the folder FASHION_MNIST, or from where Debian's dataset-fashion-mnist puts it.
"""

import sys
import time

import numpy as np
from fashion_data import fashion_pixels
from scipy import sparse
from sklearn import manifold
from sklearn.datasets import make_s_curve
from sklearn.decomposition import PCA, KernelPCA
from sklearn.neighbors import kneighbors_graph

from course_utils import eigenmaps, isomap, kernel_pca, lle, mds, pca, quality, tsne, umap


def timed(function):
    """Return the processor time and the elapsed time of a call, and its result."""
    start = np.array([time.process_time(), time.perf_counter()])
    result = function()
    return [time.process_time(), time.perf_counter()] - start, result


def compare(title, ours, theirs):
    """Print the best times of the two functions, and return their last results."""
    runs = [(timed(ours), timed(theirs)) for _ in range(3)]
    a, b = np.min([[times for times, _ in run] for run in runs], axis=0)
    print(
        f"{title}: processor time {a[0]:.3f} s against {b[0]:.3f} s ({b[0] / a[0]:.2f}x), "
        f"elapsed {a[1]:.3f} s against {b[1]:.3f} s ({b[1] / a[1]:.2f}x)",
        flush=True,
    )
    return [result for _, result in runs[-1]]


def simulated_counts(n_cells, n_genes, counts_per_cell):
    """Return sparse counts of genes in cells of 12 types. As in real data, a few genes get most of the counts."""
    rng = np.random.default_rng(0)
    rates = rng.lognormal(0, 2, n_genes) * rng.lognormal(0, 0.7, (12, n_genes))
    cell_types = np.arange(n_cells) % 12
    genes = [
        rng.choice(n_genes, ((cell_types == t).sum(), counts_per_cell), p=r / r.sum())
        for t, r in enumerate(rates)
    ]
    cells = np.repeat(np.arange(n_cells, dtype=np.int32), counts_per_cell)
    entries = np.ones(len(cells)), (cells, np.vstack(genes).ravel().astype(np.int32))
    return sparse.csr_array(entries, (n_cells, n_genes))


def fashion(n, n_components=64):
    return pca.fit(fashion_pixels(n), n_components).embedding


def run_pca():
    for title, X in [
        ("60,000 x 784", fashion_pixels(60_000)),
        ("3,000 x 8,000 counts", simulated_counts(3000, 8000, 3000).log1p().toarray()),
        ("the same, standardised", pca.standardize(simulated_counts(3000, 8000, 3000).log1p().toarray())),
        ("sparse 5,000 x 32,000 counts", simulated_counts(5000, 32_000, 2000).log1p()),
    ]:
        ours, theirs = compare(
            f"PCA, {title}",
            lambda X=X: pca.fit(X, 30).embedding,
            lambda X=X: PCA(30, random_state=0).fit_transform(X),
        )
        print(
            f"  The peer's components keep {theirs.var(axis=0).sum() / ours.var(axis=0).sum():.6f} of our variance."
        )


def run_spectral():
    X = fashion(3000)
    compare(
        "Isomap, 3,000 x 64",
        lambda: isomap.fit(X, 12),
        lambda: manifold.Isomap(n_neighbors=12, n_jobs=-1).fit(X),
    )
    gamma = kernel_pca.fit(X).gamma
    compare(
        "Kernel PCA, 3,000 x 64",
        lambda: kernel_pca.fit(X),
        lambda: KernelPCA(2, kernel="rbf", gamma=gamma).fit_transform(X),
    )
    compare("MDS, 3,000 x 64", lambda: mds.fit(X), lambda: manifold.ClassicalMDS().fit(X))
    compare(
        "LLE, 3,000 x 64",
        lambda: lle.fit(X, 12),
        lambda: manifold.LocallyLinearEmbedding(n_neighbors=12, n_jobs=-1).fit(X),
    )
    curve, _ = make_s_curve(20_000, random_state=0)
    compare(
        "Eigenmaps, S-curve of 20,000",
        lambda: eigenmaps.fit(curve, 12),
        lambda: manifold.SpectralEmbedding(n_neighbors=13).fit(curve),
    )
    X = fashion(6000)
    compare(
        "Eigenmaps, 6,000 x 64",
        lambda: eigenmaps.fit(X, 12),
        lambda: manifold.SpectralEmbedding(n_neighbors=13).fit(X),
    )


def print_recall(X, maps):
    print("  kNN recall: {:.3f} against {:.3f}".format(*(quality.neighbors_kept(X, Y) for Y in maps)))


def compare_umap(X):
    """umap-learn runs in its fast mode, which needs the package rinnd. Without a seed it uses all the cores."""
    import rinnd  # noqa: F401  (without it, umap-learn would fall back to a slower search)
    from umap import UMAP

    maps = compare(
        f"UMAP, {X.shape[0]:,} x {X.shape[1]}",
        lambda: umap.fit(X).embedding,
        lambda: UMAP(compatibility_layout=False).fit_transform(X),
    )
    print_recall(X, maps)


def run_umap():
    compare_umap(fashion(2000))


def run_umap_24000():
    compare_umap(fashion(24_000))
    compare_umap(fashion_pixels(24_000))


def run_tsne():
    """Both take 750 steps. The peer is the t-SNE of scikit-learn-intelex, which only runs on x86 processors."""
    from sklearnex.manifold import TSNE

    for X in fashion(2000), fashion(12_000):
        maps = compare(
            f"t-SNE, {len(X):,} x 64",
            lambda X=X: tsne.fit(X).embedding,
            lambda X=X: TSNE(max_iter=750, random_state=0).fit_transform(X),
        )
        print_recall(X, maps)


def run_quality():
    X = fashion(20_000)
    Y = X[:, :2]
    scores = compare(
        "kNN recall, 20,000 x 64",
        lambda: quality.neighbors_kept(X, Y),
        lambda: kneighbors_graph(X, 10).multiply(kneighbors_graph(Y, 10)).sum() / (10 * len(X)),
    )
    print("  The recall is {:.4f} against {:.4f}.".format(*scores))
    X, Y = X[:3000], Y[:3000]
    compare(
        "Trustworthiness, 3,000 x 64",
        lambda: quality.trustworthiness(X, Y),
        lambda: manifold.trustworthiness(X, Y),
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ["pca", "spectral", "umap", "umap-24000", "tsne", "quality"]:
        globals()[f"run_{name.replace('-', '_')}"]()
