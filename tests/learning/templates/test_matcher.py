"""A template is never run for other words, its opposite, or another number."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.language.config_commands import OutOfRange
from learning.language.numbers import numbers_in, spelled
from learning.language.wordnet import WordNet
from learning.templates.matcher import Sentences, match_sentences
from perception.speech.utterance import Utterance

TEMPLATES = {
    "Lock": "lock the front door",
    "On": "turn on the kitchen light",
    "Arm": "activate the burglar alarm",
    "Open": "open the bedroom window",
    "Connect": "disconnect the garden hose",
    "Heat": "set the heating to {warm}[°| degrees]",
    "Freeze": "set the freezer to {cold}[°| degrees]",
    "Oven": "set the oven to {hot}[°| degrees]",
}
RANGES = {
    "warm": {"from": 16, "to": 25},
    "cold": {"from": -30, "to": 20},
    "hot": {"from": 50, "to": 250, "fractions": "halves"},
}
HOUSE = Sentences(
    name="house",
    document={
        "intents": {name: {"data": [{"sentences": [text]}]} for name, text in TEMPLATES.items()},
        "lists": {name: {"range": limits} for name, limits in RANGES.items()},
    },
)


@pytest.fixture(scope="module")
def match(config):
    wordnet = WordNet(config.dialogue.wordnet)
    return lambda text: match_sentences(Utterance.typed(text, addressed=True), [HOUSE], wordnet)


@pytest.mark.parametrize(
    "text",
    [
        "unlock the front door",
        "un-lock the front door",
        "turn off the kitchen light",
        "deactivate the burglar alarm",
        "shut the bedroom window",
        "connect the garden hose",
    ],
)
def test_an_opposite_is_no_near_match(match, text):
    assert match(text) is None


def test_only_a_templates_own_words_run_unasked(match, config):
    threshold = config.dialogue.utilities.act_above
    assert match("Lock the front door.")[1] > threshold
    order, probability = match("block the front door")
    assert order.name == "Lock"
    assert 0.3 < probability < threshold


@pytest.mark.parametrize("number", ["-18°", "\N{MINUS SIGN}18", "20.3", "20,3", "35", "thirty-five", "20 and a half"])
def test_a_number_out_of_range_is_not_replaced(match, number):
    assert isinstance(match(f"set the heating to {number}")[0], OutOfRange)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("set the freezer to -18°", -18),
        ("please set the freezer to -18", -18),
        ("set the freezer to negative eighteen", -18),
        ("please set the oven to 60.5", 60.5),
        ("set the oven to a hundred and five degrees", 105),
    ],
)
def test_a_number_in_range_is_kept(match, text, value):
    assert match(text)[0].slots[0][1] == value


@given(st.decimals(-9999, 9999, places=1), st.decimals(-9999, 9999, places=1))
def test_two_numbers_are_worded_alike_only_if_they_are_equal(one, other):
    one, other = one + 0, other + 0  # so that no zero has a sign
    assert len(numbers_in(f"to {one}°")) == 1
    assert numbers_in(spelled(str(one))) == numbers_in(str(one))
    assert (numbers_in(str(one)) == numbers_in(str(other))) == (one == other)
