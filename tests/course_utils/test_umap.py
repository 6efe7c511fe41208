"""UMAP against umap-learn, its forces against its costs, and t-SNE's exaggeration against its limit."""

import numpy as np
import pytest
import scipy.linalg
from samples import blobs, noise
from scipy.spatial.distance import cdist
from umap import UMAP
from umap.umap_ import find_ab_params

from course_utils import datasets, quality, tsne, umap

DIGITS = datasets.mnist(1000)[0]
pytestmark = pytest.mark.filterwarnings("ignore:(n_jobs value|using precomputed)")


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_the_graph_is_umap_learns(metric):
    X = cdist(DIGITS[:300], DIGITS[:300], "minkowski", p=3) if metric == "precomputed" else DIGITS[:300]
    theirs = UMAP(n_neighbors=9, metric=metric, transform_mode="graph").fit(X).graph_
    assert abs(umap.fit(X, 9, metric=metric).graph - theirs).max() < 0.01


def test_the_embedding_is_as_good_as_umap_learns():
    measure = quality.scorer(DIGITS)
    ours = [[*measure(umap.fit(DIGITS, random_state=seed).embedding).values()] for seed in range(4)]
    theirs = [[*measure(UMAP(random_state=seed).fit_transform(DIGITS)).values()] for seed in range(4)]
    gaps = abs(np.mean(ours, axis=0) - np.mean(theirs, axis=0))
    assert gaps[:2].max() < 0.01 and gaps[2] < 0.03  # the rank correlation varies by 0.02 from seed to seed


@pytest.mark.parametrize("min_dist", [0, 0.1, 0.8])
def test_the_forces_are_the_gradients_of_the_costs(min_dist):
    a, b = umap.kernel_shape(min_dist)
    assert (a, b) == pytest.approx(find_ab_params(1, min_dist), abs=1e-3)
    d = np.linspace(0.8, 5, 4000)
    q = umap.kernel(d**2, a, b)
    np.testing.assert_allclose(umap.attraction(d**2, a, b) * d, np.gradient(-np.log(q), d), rtol=0.004)
    np.testing.assert_allclose(umap.repulsion(d**2, a, b) * d, np.gradient(np.log(1 - q), d), rtol=0.004)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_it_is_repeatable_and_keeps_split_groups_apart(d):
    X = blobs(n=90, gap=30)
    Y = umap.fit(X, 8, d).embedding
    assert Y.shape == (90, d) and (Y == umap.fit(X, 8, d).embedding).all()
    assert (Y != umap.fit(X, 8, d, random_state=1).embedding).any()
    assert (cdist(X, X)[np.arange(90), np.argsort(cdist(Y, Y))[:, 1]] < 15).mean() > 0.95


@pytest.mark.parametrize("options", [{"n_neighbors": 1}, {"n_neighbors": 41}, {"min_dist": 2}, {"init": "x"}])
def test_a_bad_setting_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        umap.fit(noise(40, 3), **options)


def test_strong_exaggeration_turns_tsne_into_the_laplacians_eigenvectors():
    fitted = tsne.fit(DIGITS[:400], exaggeration=30)
    P = fitted.affinities.toarray()
    bottom = np.linalg.eigh(np.diag(P.sum(axis=1)) - P)[1][:, 1:3]
    assert scipy.linalg.subspace_angles(fitted.embedding, bottom).max() < 0.05
