"""Right answers to the practice functions on distances, and their mistakes, as in `test_checks.py`."""

RIGHT = """
def classical_mds(distances, d):
    H = np.eye(len(distances)) - 1 / len(distances)
    B = -H @ distances ** 2 @ H / 2
    values, vectors = np.linalg.eigh(B)
    top = np.argsort(-values)[:d]
    return -vectors[:, top] * np.sqrt(values[top])

def shortest_paths(lengths):
    P = lengths.copy()
    for k, i, j in np.ndindex(len(P), len(P), len(P)):
        P[i, j] = min(P[i, j], P[i, k] + P[k, j])
    return P

def graph_laplacian(neighbors):
    A = np.eye(len(neighbors))[neighbors].sum(axis=1)
    W = (A + A.T) / 2
    return np.diag(W.sum(axis=1)) - W
"""
MISTAKES = {
    "classical_mds": [
        (" ** 2", "", "not squared"),
        (" / 2", "", "√2 times too large"),
        (" * np.sqrt(values[top])", "", "unit eigenvectors"),
        ("np.sqrt(values[top])", "values[top]", "eigenvalue as its length"),
        ("H @ distances ** 2 @ H", "H * distances ** 2 * H", "entry by entry"),
        ("argsort(-values)[:d]", "argsort(values)[-d:]", "reverse order"),
        (
            "values, vectors = np.linalg.eigh(B)",
            "vectors, values, _ = np.linalg.svd(B)",
            "negative eigenvalue",
        ),
        ("top = np", "values = abs(values); top = np", "negative eigenvalue"),
        ("[:d]", "[1:d + 1]", "cannot tell which mistake"),
        ("[:d]", "[:d + 1]", "wrong shape"),
        ("np.linalg.eigh", "scipy.linalg.eig", "complex"),
        ("B = -H", "distances **= 1.5; B = -H", "changes its input"),
    ],
    "shortest_paths": [
        ("P[i, k] + P[k, j]", "lengths[i, k] + lengths[k, j]", "at most two edges"),
        ("k, i, j", "i, j, k", "order of your loops"),
        ("lengths.copy()", "np.where(np.isinf(lengths), np.inf, lengths > 0)", "count the edges"),
        ("return P", "return np.where(np.isinf(lengths), P, lengths)", "direct edge"),
        (".copy()", "", "changes its input"),
        ("return P", "return scipy.sparse.csgraph.shortest_path(lengths)", "ready-made"),
    ],
    "graph_laplacian": [
        ("(A + A.T) / 2", "A", "not symmetric"),
        ("(A + A.T) / 2", "A.T", "not symmetric"),
        ("(A + A.T) / 2", "np.maximum(A, A.T)", "has the weight 1. It should"),
        ("(A + A.T) / 2", "A * A.T", "Only mutual"),
        (" / 2", "", "twice what it should be"),
        ("np.diag(W.sum(axis=1)) - W", "W - np.diag(W.sum(axis=1))", "sign is reversed"),
        ("W.sum", "A.sum", "K for every point"),
        ("np.diag(W.sum(axis=1))", "W.sum(axis=1)", "outside the diagonal"),
    ],
}
