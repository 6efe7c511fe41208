"""Question 8: which conclusions can be drawn from a map, and how new points are embedded."""

from random import Random

from .layout import (
    Question,
    question,
    true_or_false,
)

# Each claim is a statement, whether it is true, and the reason.
MAP_CLAIMS = [
    (
        "One cluster is {times} times as wide as another in a t-SNE map, so it is more spread out in the data.",
        False,
        "Each bandwidth σᵢ adapts to the local spread, which evens out the sizes. Measure the spread in the data.",
    ),
    (
        "In a t-SNE map, cluster A is {times} times as far from B as from C, so the same holds in the data.",
        False,
        "Across any wide gap pᵢⱼ is almost 0, so P cannot tell far from very far.",
    ),
    (
        "A t-SNE map at perplexity {low} shows many small clusters, so the data has many small groups.",
        False,
        "Pure noise forms clusters at a low perplexity. Compare with noise, and with other perplexities.",
    ),
    (
        "t-SNE ends with a lower cost at perplexity {high} than at {low}, which shows that {high} is better.",
        False,
        "Each perplexity has its own P, so the costs cannot be compared. Compare their kNN recall instead.",
    ),
    (
        "We coloured the points by the clusters seen in the map. The colours separate, which confirms the map.",
        False,
        "The argument is circular. The labels must come from outside the map.",
    ),
    (
        "Among all K, the eigengap is largest at K = {high}, so that K gives the most faithful LLE embedding.",
        False,
        "It says how firmly M fixes d axes. A gap can count clusters, but does not measure faithfulness.",
    ),
    (
        "A few listeners are in very many neighbour lists, which shows that they influence the others.",
        False,
        "Noise in many dimensions has hubs too, and smoothing can make hubs of the lightest listeners.",
    ),
    (
        "A t-SNE embedding can have a high kNN recall and still put the large distances in the wrong order.",
        True,
        "The cost weights each pair by pᵢⱼ, which is almost 0 for all distant pairs.",
    ),
    (
        "A t-SNE map and its mirror image are equally good.",
        True,
        "Q depends only on distances within the embedding, so the cost and the neighbours are the same.",
    ),
    (
        "Two correct runs of t-SNE on the same data, at perplexity {high}, can arrange the clusters differently.",
        True,
        "Descent finds a local minimum that depends on the initialisation, and the cost hardly sees the layout.",
    ),
    (
        "Before we believe the clusters in a map at perplexity {low}, it is worth embedding noise in the same way.",
        True,
        "Points that are neighbours by chance attract each other, so noise forms clusters too. "
        "Planted groups are the other control that we need.",
    ),
    (
        "Two groups that overlap in a 2-D PCA map may be well apart in the data.",
        True,
        "They may differ along a component that was dropped.",
    ),
    (
        "LLE can run without any error at K = {high} and still glue distant parts of a curved sheet together.",
        True,
        "A large K can join one layer to another, and LLE takes those short circuits for a flat patch.",
    ),
    (
        "Shuffling the genres over a fixed map shows how much neighbours would agree in genre by chance.",
        True,
        "It keeps the map and the genres' sizes, and breaks only the relationship between them: a permutation test.",
    ),
]

NEW_DATA_CLAIMS = [
    (
        "We can embed {count} new points by running t-SNE on them alone, with the same seed, and overlaying the two.",
        False,
        "Nothing ties the two together. Freeze the old embedding, and let each new point descend in it.",
    ),
    (
        "Before a fitted PCA projects {count} new points, they should be centred on their own mean.",
        False,
        "Use the training mean. Otherwise any real shift of the new points is erased.",
    ),
    (
        "A new point lands in the middle of a cluster of the map, so it must resemble that cluster's points.",
        False,
        "Any point gets coordinates. Check its distance to the training data, or PCA's reconstruction error.",
    ),
    (
        "Embedding training and test points together gives a fair test of prediction if no labels are used.",
        False,
        "The test points have shaped the embedding: data leakage. Fit once, and embed them out of sample.",
    ),
    (
        "A fitted PCA can embed {count} new points even after the training points have been deleted.",
        True,
        "It is parametric: it needs only the training mean and the components.",
    ),
    (
        "For LLE's out-of-sample extension, we must keep the training points as well as their embedding.",
        True,
        "A new point's neighbours and weights are found among the training points, in the data.",
    ),
    (
        "A neural network trained on t-SNE's cost can embed a new point with no further descent.",
        True,
        "This is parametric t-SNE: the network is a formula from a point to its coordinates.",
    ),
    (
        "Plain t-SNE learns no formula, yet a new point can still be added to its finished embedding.",
        True,
        "Freeze the embedding, find the new point's probabilities of picking the old ones, and let it alone descend.",
    ),
]


def judging_maps(rng: Random) -> Question:
    """Return question 8. It has four claims, of which at least one is true and at least one is false."""
    while True:
        chosen = [*rng.sample(MAP_CLAIMS, 3), rng.choice(NEW_DATA_CLAIMS)]
        if {is_true for _, is_true, _ in chosen} == {True, False}:
            break
    placeholders = {
        "times": rng.randint(3, 6),
        "low": rng.randint(2, 4),
        "high": rng.choice([40, 50, 60, 80]),
        "count": rng.choice([100, 200, 500]),
    }
    return question(
        "Judging embeddings, and new data",
        "You are reviewing a report. Mark a claim false if its conclusion does not follow.",
        *(
            true_or_false(statement.format(**placeholders), is_true, reason)
            for statement, is_true, reason in chosen
        ),
    )
