"""Read Fashion-MNIST from the folder FASHION_MNIST, or from where Debian's dataset-fashion-mnist puts it."""

import gzip
import os
from pathlib import Path

import numpy as np


def fashion_pixels(n):
    """Return the first n of the 70,000 images, as rows of 784 values from 0 to 1."""
    folder = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
    files = [
        gzip.decompress((folder / f"{part}-images-idx3-ubyte.gz").read_bytes()) for part in ("train", "t10k")
    ]
    pixels = np.vstack([np.frombuffer(file, np.uint8, offset=16).reshape(-1, 784) for file in files])
    return pixels[:n] / 255
