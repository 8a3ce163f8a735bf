import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from learning.decision.episodes import Episode, minimise_errors, samples
from learning.grounding.knowledge import TERMS, Weights


@given(st.sampled_from(TERMS[1:]), st.integers(0, 100))
def test_a_term_that_tells_the_truth_gains_weight_and_errors_fall(term, seed):
    rng, episodes = np.random.default_rng(seed), []
    for index in range(200):
        terms = rng.normal(0, 1, (3, len(TERMS)))
        meant = int(terms[:, TERMS.index(term)].argmax())
        episodes.append(Episode(name=str(index), active=False, terms=terms, actions=(True,) * 3, meant=meant))
    learned = minimise_errors(Weights(), episodes)
    assert TERMS[learned.vector.argmax()] == term
    assert samples(learned, episodes)[1].mean() > samples(Weights(), episodes)[1].mean() + 0.1
