"""Question 8: which conclusions can be drawn from a map, and how new points are embedded."""

from dataclasses import replace
from random import Random

from .layout import (
    Claim,
    Lectures,
    Question,
    covered,
    question,
    true_or_false,
)

MAP_CLAIMS = [
    Claim(
        "One cluster is {times} times as wide as another in a t-SNE map, so it is more spread out in the "
        "data.",
        False,
        "Each bandwidth σᵢ adapts to the spread around its point, so wide and narrow clusters get about the "
        "same size in the map. The spread must be measured in the data.",
        needs=(7, 8),
    ),
    Claim(
        "In a t-SNE map, cluster A is {times} times as far from B as from C, so the same holds in the data.",
        False,
        "Across any wide gap, pᵢⱼ is almost 0. So P does not record how wide the gap is.",
        needs=(7, 8),
    ),
    Claim(
        "A t-SNE map at perplexity {low} shows many small clusters, so the data has many small groups.",
        False,
        "At a low perplexity, t-SNE finds clusters even in pure noise. We should compare the map with a map "
        "of noise, and try other perplexities.",
        needs=(7, 8),
    ),
    Claim(
        "t-SNE ends with a lower cost at perplexity {high} than at {low}, which shows that {high} is better.",
        False,
        "Each perplexity has a different P, so the costs cannot be compared. We could compare the kNN "
        "recall of the two maps instead.",
        needs=(7,),
    ),
    Claim(
        "We coloured the points by the clusters seen in the map. The colours separate, which confirms the "
        "map.",
        False,
        "The colours were chosen from the map, so they would separate even if the clusters were noise. A "
        "fair test needs information that the map has not seen.",
        needs=(8,),
    ),
    Claim(
        "Among all values of K, the eigengap is largest at K = {high}, so that value gives the best LLE "
        "embedding.",
        False,
        "The eigengap only says how clearly M prefers these axes to the next one. It does not say whether "
        "the axes describe the data well.",
        needs=(4, 6),
    ),
    Claim(
        "A few listeners are among the nearest neighbours of very many others, which shows that they "
        "influence the others.",
        False,
        "In many dimensions, even pure noise has hubs. Smoothing can also make hubs of the listeners with "
        "the fewest plays.",
        needs=(4, 6),
    ),
    Claim(
        "A t-SNE embedding can have a high kNN recall and still put the large distances in the wrong order.",
        True,
        "The cost weights each pair by pᵢⱼ, which is almost 0 for all distant pairs. So the cost hardly "
        "depends on the large distances in the data.",
        needs=(7,),
    ),
    Claim(
        "A t-SNE map and its mirror image are equally good.",
        True,
        "Q depends only on the distances in the embedding, and a reflection changes none of them. So the "
        "cost and the neighbours are the same.",
        needs=(7,),
    ),
    Claim(
        "Two correct runs of t-SNE on the same data, at perplexity {high}, can arrange the clusters "
        "differently.",
        True,
        "Gradient descent finds a local minimum, which depends on the initialisation. Different layouts of "
        "the clusters have nearly the same cost.",
        needs=(7, 8),
    ),
    Claim(
        "Before we believe the clusters in a map at perplexity {low}, it is worth embedding noise in the "
        "same way.",
        True,
        "Points that are neighbours by chance attract each other, so noise can form clusters too. The map "
        "of noise is a control, which shows what chance alone can produce.",
        needs=(7, 8),
    ),
    Claim(
        "Two groups that overlap in a 2-D PCA map may be well apart in the data.",
        True,
        "The groups may differ along a component that was dropped.",
        needs=(2,),
    ),
    Claim(
        "LLE can run without any error message at K = {high}, and still put distant parts of a curved sheet "
        "next to each other.",
        True,
        "A large K can join points on different layers of the sheet. LLE then treats these short circuits "
        "as if they were part of a flat patch.",
        needs=(4,),
    ),
    Claim(
        "Shuffling the genres over a fixed map shows how much neighbours would agree in genre by chance.",
        True,
        "A shuffle keeps the map and the sizes of the genres, and destroys only the relation between them. "
        "This is the idea of the permutation test.",
        needs=(5,),
    ),
]

NEW_DATA_CLAIMS = [
    Claim(
        "We can add {count} new points to a map by running t-SNE on them alone, with the same seed, and "
        "drawing the result on top of the map.",
        False,
        "The two runs know nothing of each other, so their coordinates are unrelated. We should freeze the "
        "old embedding, and let only the new points move.",
        needs=(7, 9),
    ),
    Claim(
        "Before a fitted PCA projects {count} new points, they should be centred on their own mean.",
        False,
        "They must be centred on the mean of the training points. Otherwise any real shift of the new "
        "points would be erased.",
        needs=(2, 3),
    ),
    Claim(
        "A new point lands in the middle of a cluster of the map, so it must resemble that cluster's points.",
        False,
        "Every input gets coordinates, even if it is unlike all the training points. To notice such "
        "a point, we need a separate test, which is called novelty detection.",
        needs=(9,),
    ),
    Claim(
        "Embedding training and test points together gives a fair test of prediction if no labels are used.",
        False,
        "The test points have helped to shape the embedding, which is data leakage. We should fit the "
        "embedding to the training points only, and add the test points afterwards.",
        needs=(3,),
    ),
    Claim(
        "A fitted PCA can embed {count} new points even after the training points have been deleted.",
        True,
        "PCA is parametric. Its formula needs only the mean of the training points and the components.",
        needs=(2, 9),
    ),
    Claim(
        "For LLE's out-of-sample extension, we must keep the training points as well as their embedding.",
        True,
        "To find the neighbours and the weights of a new point, we need the features of the training points.",
        needs=(4, 9),
    ),
    Claim(
        "Once it is trained, parametric t-SNE can embed a new point without any further gradient descent.",
        True,
        "Parametric t-SNE learns a formula that turns the features of a point into its coordinates. We only "
        "have to apply that formula.",
        needs=(7, 9),
    ),
    Claim(
        "Plain t-SNE learns no formula, yet a new point can still be added to its finished embedding.",
        True,
        "We freeze the embedding, and compute the probabilities with which the new point picks the old "
        "points. Gradient descent then moves only the new point.",
        needs=(7, 9),
    ),
]


def judging_maps(rng: Random, taught: Lectures) -> Question | None:
    """Return question 8. It has up to four claims, of which at least one is true and at least one is false.

    Return None if the lectures that were taught do not offer both kinds of claim.
    """
    on_maps, on_new_data = covered(MAP_CLAIMS, taught), covered(NEW_DATA_CLAIMS, taught)
    if not _has_both_verdicts(on_maps + on_new_data):
        return None
    n_new_data = min(len(on_new_data), max(1, 4 - len(on_maps)))
    n_maps = min(len(on_maps), 4 - n_new_data)
    while True:
        chosen = [*rng.sample(on_maps, n_maps), *rng.sample(on_new_data, n_new_data)]
        if _has_both_verdicts(chosen):
            break
    placeholders = {
        "times": rng.randint(3, 6),
        "low": rng.randint(2, 4),
        "high": rng.choice([40, 50, 60, 80]),
        "count": rng.choice([100, 200, 500]),
    }
    return question(
        "Judging embeddings, and new data" if on_new_data else "Judging embeddings",
        "You are reviewing a report. Mark a claim false if its conclusion does not follow.",
        *(
            true_or_false(replace(claim, statement=claim.statement.format(**placeholders)))
            for claim in chosen
        ),
    )


def _has_both_verdicts(claims: list[Claim]) -> bool:
    return {claim.is_true for claim in claims} == {True, False}
