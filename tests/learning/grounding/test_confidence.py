import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from learning.decision.settings import Utilities
from learning.grounding.confidence import Confidence


@given(st.lists(st.tuples(st.floats(-10, 30), st.booleans()), min_size=1, max_size=30))
def test_no_general_optimiser_finds_likelier_weights(samples):
    margins, right = np.array(samples).T

    def cost(weights):
        logits = weights[0] + weights[1] * margins
        return np.logaddexp(0, np.where(right, -logits, logits)).sum() + (weights[0] ** 2 + (weights[1] - 1) ** 2) / 200

    assert cost(Confidence.prior().updated(margins, right).mean) <= minimize(cost, [0, 1]).fun + 1e-6


def test_a_margin_that_is_not_a_number_gives_no_confidence():
    assert Confidence.prior().of(float("nan")) == 0


@given(st.floats(-100, -1), st.floats(-0.9, 0), st.floats(0.1, 0.9))
def test_at_each_threshold_both_choices_are_worth_the_same(act_wrong, ask_wrong, ask_right):
    utilities = Utilities(act_right=1, act_wrong=act_wrong, ask_right=ask_right, ask_wrong=ask_wrong)
    high, low = utilities.act_above, utilities.ask_above
    assert high + act_wrong * (1 - high) == pytest.approx(ask_right * high + ask_wrong * (1 - high))
    assert ask_right * low + ask_wrong * (1 - low) == pytest.approx(0)
