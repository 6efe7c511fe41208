"""Small data with known answers."""

import zipfile
from pathlib import Path

import nbformat
import numpy as np
from numpy.random import default_rng

RELEASE = Path(__file__).parent / "release_0_1_0"
RELEASE_0_2_0 = Path(__file__).parent / "release_0_2_0"


def released_notebooks(release=RELEASE):
    """The notebooks of a release (0.1.0 by default), by their path in it."""
    with zipfile.ZipFile(release / "notebooks.zip") as archive:
        return {name: nbformat.reads(archive.read(name).decode(), 4) for name in archive.namelist()}


def cloud():
    """A rotated Gaussian whose principal variances are 9.3057, 4.0083 and 0.9443."""
    rng = default_rng(0)
    return (rng.normal(size=(200, 3)) * [3, 2, 1]) @ np.linalg.qr(rng.normal(size=(3, 3)))[0]


def blobs(n=150, dimensions=10, gap=8.0):
    """Three unit Gaussians; row i is in group i % 3."""
    return default_rng(0).normal(size=(n, dimensions)) + gap * np.eye(3, dimensions)[np.arange(n) % 3]


def sheet():
    """A bent strip, and each point's position along it."""
    rng = default_rng(0)
    along, across = rng.uniform(0, 1.5 * np.pi, 300), rng.uniform(0, 2, 300)
    return np.c_[np.cos(along), across, np.sin(along)], along


def noise(n, dimensions, seed=0):
    return default_rng(seed).normal(size=(n, dimensions))


def r_squared(Y, target):
    """How much of `target` a linear function of the map explains."""
    design = np.c_[Y, np.ones(len(Y))]
    return 1 - np.var(target - design @ np.linalg.lstsq(design, target)[0]) / np.var(target)


def assert_same_up_to_sign(A, B, atol):
    np.testing.assert_allclose(A * np.sign((A * B).sum(axis=0)), B, rtol=0, atol=atol)
