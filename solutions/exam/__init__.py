"""The questions of the 60-minute test. `course exam --seed N --out DIR` writes the paper `questions(N)`.

Seed 0 gives the practice test. Each question draws random numbers until they are easy to calculate with and no
comparison ends in a tie. It then computes its answers in exact fractions.

The pages are printed offline, so the text is plain Markdown without LaTeX. In an answer, only the results are
bold, because the tests find the results that way.

Changing the order of the random draws changes the paper that a seed gives.
"""

from collections.abc import Sequence
from random import Random

from . import on_distances, on_studies, on_umap
from .layout import Question
from .on_covariance import covariance, zero_covariance
from .on_lle import lle_weights, neighbor_graph
from .on_maps import judging_maps
from .on_pca import pca
from .on_smoothing import smoothing
from .on_tsne import tsne

INSTRUCTIONS = """\
Name: ……………………………………………………  Student number: …………………………

**{points} minutes, {points} points. Closed book, and no calculator.** Answer every question, and allow about a minute
for each point. If you run out of room, go on to a separate sheet with your name on it.

- Show your working. A slip costs points only once: later parts are marked from your own numbers.
- Leave fractions, roots and powers as they are, such as 5/6 or 3√5. Fractions need not be in lowest terms.
- For a true-or-false claim, one point is for the verdict and one for a reason of a sentence or two.
  A verdict with no attempt at a reason earns nothing.
- There are N points, each with D features, and an embedding has d dimensions. Variances and covariances
  divide by N − 1.
"""


#: The extra question for each of the optional lectures, by the lecture's number.
OPTIONAL_QUESTIONS = {11: on_distances.distances_and_graphs, 12: on_umap.umap, 13: on_studies.cells_and_words}


def questions(seed: int, later_lectures: Sequence[int] = ()) -> list[Question]:
    """Return the core questions for this seed, easiest first, and then one on each of `later_lectures`."""
    rng = Random(seed)
    core = [covariance, zero_covariance, smoothing, pca, lle_weights, neighbor_graph, tsne, judging_maps]
    paper = [make_question(rng) for make_question in core]
    for lecture in later_lectures:
        # Each extra question has its own random numbers, so it does not depend on which others are chosen.
        paper.append(OPTIONAL_QUESTIONS[lecture](Random(f"{seed} {lecture}")))
    return paper
