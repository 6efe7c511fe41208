"""Compare the speed and the quality of our t-SNE and LLE with those of scikit-learn and openTSNE.

    python benchmarks/fits.py [lle] [tsne] [tsne-6000] [tsne-20000] [tsne-70000] [memory]

With no argument, all the benchmarks run. Every library may use all the cores, and takes the same number of steps.

The large runs need Fashion-MNIST. Install Debian's package dataset-fashion-mnist, or set the environment variable
FASHION_MNIST to the folder that holds its files.
"""

import subprocess
import sys
import tempfile
import time

import numpy as np
import openTSNE
from fashion_data import fashion_pixels
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, LocallyLinearEmbedding

from course_utils import datasets, lle, pca, quality, tsne

# Each of these takes 250 steps with early exaggeration and then 500 without it, at perplexity 30.
TSNE_FITS = {
    "ours": lambda X, seed: tsne.fit(X, random_state=seed).embedding,
    "openTSNE": lambda X, seed: np.array(openTSNE.TSNE(n_iter=500, n_jobs=-1, random_state=seed).fit(X)),
    "scikit-learn": lambda X, seed: TSNE(max_iter=750, n_jobs=-1, random_state=seed).fit_transform(X),
}


def timed(function, *args):
    """Call the function, and return the seconds that it took and its result."""
    start = time.perf_counter()
    result = function(*args)
    return time.perf_counter() - start, result


def compare_tsne(title, samples):
    """Fit each table in `samples` with each library. Print each library's mean time, kNN recall and KL divergence."""
    rows = {name: [] for name in TSNE_FITS}
    for seed, X in enumerate(samples):
        P = tsne.joint_probabilities(tsne.conditional_probabilities(X, 30)) if len(X) <= 6000 else None
        for name, fit in TSNE_FITS.items():
            seconds, Y = timed(fit, X, seed)
            kl = np.nan if P is None else tsne.kl_divergence(P, tsne.map_affinities(Y))
            rows[name].append((seconds, quality.neighbors_kept(X, Y), kl))
    means = {name: np.mean(values, axis=0) for name, values in rows.items()}
    for name, (seconds, recall, kl) in means.items():
        ratio = seconds / means["ours"][0]
        print(
            f"{title}, {name}: {seconds:.2f} s ({ratio:.1f}x), kNN recall {recall:.3f}, exact KL {kl:.3f}",
            flush=True,
        )


def compare_times(title, ours, theirs, repeats):
    """Call our function and scikit-learn's alternately, and print the median time of each."""
    our_time, their_time = np.median([(timed(ours)[0], timed(theirs)[0]) for _ in range(repeats)], axis=0)
    print(f"{title}: ours {our_time:.3f} s, scikit-learn {their_time:.3f} s ({their_time / our_time:.1f}x)")


def sklearn_lle(X, K):
    return LocallyLinearEmbedding(n_neighbors=K, n_jobs=-1, random_state=0).fit_transform(X)


def run_lle():
    for n in 1500, 15_000:
        X = datasets.swiss_roll(n)[0]
        compare_times(f"LLE, roll of {n}", lambda X=X: lle.fit(X, 12), lambda X=X: sklearn_lle(X, 12), 7)
        print(
            "  cosines between the maps' axes:",
            abs((lle.fit(X, 12).embedding * sklearn_lle(X, 12)).sum(axis=0)),
        )
    X = datasets.mnist(1000)[0]
    compare_times("LLE, 1,000 MNIST", lambda: lle.fit(X, 12), lambda: sklearn_lle(X, 12), 7)
    counts, ks = datasets.listening().top(100).counts, range(2, 100)
    compare_times(
        "Sweep of K",
        lambda: lle.sweep(counts, ks),
        lambda: [sklearn_lle(lle.smooth(counts), K) for K in ks],
        3,
    )


def run_tsne():
    compare_tsne("1,000 MNIST", [datasets.mnist(1000, seed)[0] for seed in range(3)])
    compare_tsne(
        "1,797 digits", [np.random.default_rng(seed).permutation(load_digits().data) for seed in range(3)]
    )


def run_tsne_6000():
    compare_tsne("6,000 MNIST", [datasets.mnist(6000, seed)[0] for seed in range(3)])


def fashion_mnist(n):
    """Return the first 50 principal components of the first n of the 70,000 Fashion-MNIST images."""
    return pca.fit(fashion_pixels(n), 50).embedding


def run_tsne_20000():
    compare_tsne("20,000 Fashion-MNIST", [fashion_mnist(20_000)])


def run_tsne_70000():
    compare_tsne("70,000 Fashion-MNIST", [fashion_mnist(70_000)])


def run_memory():
    """Run each large fit in a new process, and print the peak memory of that process. This needs Linux."""
    noise = np.random.default_rng(0).normal(size=(150_000, 50))
    for title, method, X in [
        ("70,000 Fashion-MNIST", "tsne", fashion_mnist(70_000)),
        ("150,000 points of noise in 50 dimensions", "tsne", noise),
        ("20,000 points of that noise", "lle", noise[:20_000]),
        ("a roll of 20,000", "lle", datasets.swiss_roll(20_000)[0]),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            np.save(f"{folder}/X.npy", X)
            program = f"""import numpy as np; from course_utils import {method}; {method}.fit(np.load("{folder}/X.npy"))
print(next(int(line.split()[1]) // 1000 for line in open('/proc/self/status') if 'VmHWM' in line))"""
            seconds, peak = timed(subprocess.check_output, [sys.executable, "-c", program])
        print(f"{method}.fit of {title}: peak {int(peak)} MB for the whole process, {seconds:.0f} s")


BENCHMARKS = {
    "lle": run_lle,
    "tsne": run_tsne,
    "tsne-6000": run_tsne_6000,
    "tsne-20000": run_tsne_20000,
    "tsne-70000": run_tsne_70000,
    "memory": run_memory,
}

if __name__ == "__main__":
    # These first runs are not timed. They compile the code and start the thread pools.
    for fit in TSNE_FITS.values():
        fit(datasets.mnist(200)[0], 0)
    for n in 1500, 4000:  # The first size compiles the loop over edges, and the second the grid.
        tsne.fit(datasets.mnist(n)[0], n_iter=1)
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
