"""Expected log loss as the paper computes it, with two fits for each candidate: an oracle, and a baseline."""

import numpy as np
from scipy.special import entr


def losses_by_refitting(options, prior, margins, right):
    now = prior.updated(margins, right)

    def loss(margin, outcome):
        seen = np.append(margins, margin)
        belief = prior.updated(seen, np.append(right, outcome))
        predicted = 1 / (1 + np.exp(-belief.mean[0] - belief.mean[1] * seen))
        return (entr(predicted) + entr(1 - predicted)).sum()

    return {
        o.margin: now.of(o.margin) * loss(o.margin, 1) + (1 - now.of(o.margin)) * loss(o.margin, 0) for o in options
    }
