import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learning.decision.active_learning import Exercise, choose, expected_log_loss
from learning.grounding.confidence import Confidence
from tests.support.refitting import losses_by_refitting

OPTIONS = [Exercise(None, (), (), margin, True) for margin in (0, 0.5, 2, 4, 6)]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.floats(0, 6), st.booleans()), max_size=12))
def test_the_batch_gives_the_losses_of_refitting_one_by_one(samples):
    margins, right = np.reshape(samples, (-1, 2)).T
    slow = losses_by_refitting(OPTIONS, Confidence.prior(), margins, right)
    assert expected_log_loss(Confidence.prior(), margins, right, np.array(list(slow))) == pytest.approx(
        list(slow.values()), abs=1e-4
    )


def test_the_variance_criterion_turns_to_what_it_has_not_tried():
    rng, outcomes = np.random.default_rng(0), np.array([1.0] * 18 + [0] * 2)
    assert choose(OPTIONS, "variance", Confidence.prior(), np.full(20, 6.0), outcomes, rng).margin < 1
    assert choose(OPTIONS, "variance", Confidence.prior(), np.zeros(20), np.arange(20.0) % 2, rng).margin > 1
