import pytest
from hypothesis import given
from hypothesis import strategies as st

WORDS = [
    "put",
    "the",
    "a",
    "red",
    "and",
    "white",
    "can",
    "thing",
    "mug",
    "for",
    "of",
    "with",
    "to",
    "from",
    "on",
    "in",
    "cut",
    "drink",
    "that",
    "you",
    "it",
    "up",
    "please",
    "left",
]


@pytest.mark.parametrize(
    ("command", "thing", "landmark"),
    [
        ("pick up the red and white can", "red white can", None),
        ("put the tool for screws on the box of tissues", "tool for screws", "box of tissues"),
        ("move the thing to open bottles with next to the jug", "thing to open bottles with", "jug"),
        ("pick the bag of flour up, please", "bag of flour", None),
        ("put the mug with a cat on it in the bowl", "mug with a cat on it", "bowl"),
        ("lift the thing you drink from", "thing you drink from", None),
        ("lift the glue stick", "glue stick", None),
        ("get the cup to jump over the box", "cup", "box"),
    ],
)
def test_a_description_stays_in_its_phrase(language, command, thing, landmark):
    reading = language.read(command)[0]
    assert (reading.thing.text, reading.landmark and reading.landmark.text) == (thing, landmark)


@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_gathering_loses_no_word_but_an_and(language, words):
    def kept(tokens):
        return [word for token in tokens for word in token.text.split() if word != "and"]

    assert kept(language.tag(" ".join(words))) == kept(language.tagger.tag(" ".join(words)))
