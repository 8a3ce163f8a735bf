"""Section 6.1 as the paper states it: the oracle for the describer, and the baseline for its benchmark."""

from itertools import permutations, product

import numpy as np

from learning.grounding.descriptions import CLEAR_MARGIN, MOST_ADJECTIVES, TRUE_ENOUGH


def literal_search(looks, thing, landmark, nouns):
    """Insert one more word at a time, in every place of either phrase, and score every action each time.

    Gives the number of inserted words and the best margin, or None.
    """
    vocabulary = list(looks.words)
    actions = list(product(range(looks.count), repeat=2))
    for count in range(MOST_ADJECTIVES + 1):
        best = -np.inf
        for split in range(count + 1):
            for first, second in product(permutations(vocabulary, split), permutations(vocabulary, count - split)):
                fits = [looks.of_words([*words, *noun]) for words, noun in zip((first, second), nouns, strict=True)]
                scores = {(t, m): np.log(fits[0][t] + 1e-12) + np.log(fits[1][m] + 1e-12) for t, m in actions}
                if min(fits[0][thing], fits[1][landmark]) >= TRUE_ENOUGH:
                    best = max(best, scores.pop((thing, landmark)) - max(scores.values()))
        if best >= CLEAR_MARGIN:
            return count, best
    return None
