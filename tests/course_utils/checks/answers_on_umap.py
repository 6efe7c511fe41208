"""Right answers to the practice functions on umap, and their mistakes, as in `test_checks.py`."""

RIGHT = """
def membership_weights(distances):
    gaps = distances - distances.min(axis=1, keepdims=True)
    low, high = np.zeros((len(gaps), 1)), np.full((len(gaps), 1), 1000.0)
    for _ in range(25):
        sigma = (low + high) / 2
        V = np.exp(-gaps / sigma)
        over = V.sum(axis=1, keepdims=True) > np.log2(gaps.shape[1] + 1)
        low, high = np.where(over, low, sigma), np.where(over, sigma, high)
    return V

def fuzzy_union(V):
    return 1 - (1 - V) * (1 - V.T)

def cross_entropy(W, Y):
    i, j = np.tril_indices(len(Y), -1)
    w, s = W[i, j], cdist(Y, Y)[i, j] ** 2
    return np.sum(w * np.log(1 + s) + (1 - w) * np.log(1 + 1 / s))
"""
UPDATE = "np.where(over, low, sigma), np.where(over, sigma, high)"
UNION = "1 - (1 - V) * (1 - V.T)"
MISTAKES = {
    "membership_weights": [
        (" - distances.min(axis=1, keepdims=True)", "", "not subtracted"),
        ("-gaps / sigma", "-gaps**2 / (2 * sigma**2)", "squares"),
        ("    gaps = ", "    distances = distances**2\n    gaps = ", "squares"),
        (" + 1)", ")", "counts the point itself"),
        ("log2", "log", "natural logarithm"),
        ("return V", "return V / V.sum(axis=1, keepdims=True)", "does not normalise"),
        ("V.sum(axis=1, keepdims=True)", "V.sum(axis=1).mean()", "one bandwidth"),
        ("return V", "return np.exp(-gaps)", "one bandwidth"),
        ("return V", "return sigma", "wrong shape"),
        ("True) > np.log2", "True) < np.log2", "moves the wrong way"),
        (UPDATE, "np.where(over, sigma, low), np.where(over, high, sigma)", "moves the wrong way"),
        ("np.log2(gaps.shape[1] + 1)", "gaps.shape[1] + 1", "aims at log₂ K"),
        ("1000.0", "0.1", "range is wide enough"),
        ("1000.0", "2.0", "range is wide enough"),
        ("range(25)", "range(5)", "enough steps"),
        ("range(25)", "range(11)", "enough steps"),
        (UPDATE, "low, np.where(over, sigma, high)", "both of its bounds"),
    ],
    "fuzzy_union": [
        (UNION, "(V + V.T) / 2", "the mean"),
        (UNION, "V + V.T", "the sum"),
        (UNION, "np.maximum(V, V.T)", "the larger"),
        (UNION, "V * V.T", "needs only one"),
        (UNION, "V + V.T - V @ V.T", "matrix product"),
        ("*", "@", "matrix product"),
        ("V.T", "V", "cannot tell which mistake"),
    ],
    "cross_entropy": [
        ("np.tril_indices(len(Y), -1)", "np.nonzero(1 - np.eye(len(Y)))", "both orders"),
        ("np.sum", "-np.sum", "sign"),
        ("np.log", "np.log2", "base 2"),
        ("np.sum", "np.mean", "the mean"),
        (" + (1 - w) * np.log(1 + 1 / s)", "", "second term is missing"),
        ("(1 - w) * ", "", "weight 1"),
        (" ** 2", "", "not squared"),
        ("len(Y), -1", "len(Y)", "NaN"),
    ],
}
