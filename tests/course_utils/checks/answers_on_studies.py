"""Right answers to the practice functions on studies, and their mistakes, as in `test_checks.py`."""

RIGHT = """
def log_normalize(counts, totals, target):
    return np.array([np.log(1 + row * target / total) for row, total in zip(counts, totals)])

def tf_idf(counts):
    return counts * np.log(len(counts) / np.count_nonzero(counts, axis=0))

def cosine_distances(X):
    U = X / np.sqrt((X * X).sum(axis=1, keepdims=True))
    return 1 - U @ U.T
"""
MISTAKES = {
    "log_normalize": [
        ("/ total", "/ row.sum()", "its own sum"),
        (" * target / total", "", "not normalised"),
        (" * target", "", "target is not used"),
        ("row * target / total)", "row) * target / total", "before normalising"),
        ("np.log(1 + ", "(", "logarithm is missing"),
        ("1 + ", "", "1 is not added"),
        ("np.log(1 + ", "1 + np.log(", "1 is not added"),
        ("np.log", "np.log2", "another base"),
        ("np.log", "np.log10", "another base"),
        ("1 + ", "2 + ", "cannot tell which mistake"),
    ],
    "tf_idf": [
        ("count_nonzero", "sum", "how many rows contain it"),
        ("np.log(", "np.log(1 / ", "cannot tell which mistake"),
        ("counts * ", "-counts * ", "sign is reversed"),
        ("np.log", "", "no logarithm"),
        ("len(counts)", "len(counts.T)", "number of terms"),
        ("counts * ", "counts / counts.sum(axis=1, keepdims=True) * ", "divided by its sum"),
        ("np.log", "np.log10", "another base"),
    ],
    "cosine_distances": [
        ("1 - ", "", "the cosines"),
        ("U @ U.T", "X @ X.T", "not divided"),
        ("axis=1", "axis=0", "columns are scaled"),
        ("np.sqrt", "", "squared lengths"),
        ("U = X", "X = X.T; U = X", "compares the columns"),
        ("1 - U @ U.T", "cdist(X, X, 'cosine')", "ready-made"),
    ],
}
