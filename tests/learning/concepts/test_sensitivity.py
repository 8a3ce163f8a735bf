"""What is private, and which sentences of overheard talk are kept."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.config.load import load_config
from app.wiring.models import open_topics
from hardware.devices.audio import SPEECH_RATE, Audio
from learning.concepts.attention import Attention
from learning.concepts.concept import Concept
from learning.concepts.kept_conversations import conversation_item, sound_of
from learning.concepts.sensitivity import Sensitivity
from learning.concepts.sensitivity_training import SENTENCES, read_sentences, train
from learning.concepts.spans import sentences_of, spans_of
from learning.language.resources import words_of
from learning.language.wordnet import WordNet
from learning.mind import Mind
from learning.store.database import Memory
from perception.speech.utterance import Utterance
from tests.support.remarks import HARMLESS, PRIVATE
from tests.support.talks import KEYWORDS, sentences

CONFIG = load_config()
LAYING = Concept(name="laying", keywords=KEYWORDS["table setting"], private=False)
TALK = sentences("table setting")[:5]


@pytest.fixture(scope="module")
def topics():
    return open_topics(CONFIG)


def spoken(text):
    return replace(Utterance.typed(text, False), audio=Audio(np.full(SPEECH_RATE, 0.1, np.float32), SPEECH_RATE))


def overhear(topics, *lines):
    attention, concepts = Attention(lambda: topics), (LAYING,)
    for line in lines:
        attention.hear(spoken(line) if isinstance(line, str) else line, concepts)
    return attention.end(concepts)


def kept_text(ended):
    return " ".join(utterance.text for utterance in ended.kept)


def test_unseen_private_remarks_are_caught_and_most_harmless_ones_pass(topics):
    assert np.mean([topics.sensitivity.is_private(text, ()) for text in PRIVATE]) >= 0.96
    assert np.mean([topics.sensitivity.is_private(text, ()) for text in HARMLESS]) <= 0.2


def test_it_needs_no_embeddings_in_the_settings():
    sensitivity = Sensitivity(CONFIG.concepts.model_copy(update={"embeddings": None}), WordNet(CONFIG.dialogue.wordnet))
    assert sensitivity.is_private("he has cancer", ())
    assert not sensitivity.is_private("put the cup on the box", ())
    assert not sensitivity.is_private("?!", ())


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("knife", "pick up the knives"),
        ("boxes", "lift the box"),
        ("stir", "keep stirring"),
        ("red cup", "lift the Red Cups"),
    ],
)
def test_a_private_keyword_counts_in_any_inflection(topics, keyword, text):
    assert topics.sensitivity.is_private(text, [Concept(name="mine", keywords=(keyword,))])
    assert not topics.sensitivity.is_private(text, [Concept(name="ours", keywords=(keyword,), private=False)])


@settings(derandomize=True, max_examples=50)
@given(st.text("ab1 .,?\n", max_size=200))
def test_every_word_is_in_some_span(text):
    spans = [span for sentence in sentences_of(text) for span in spans_of(sentence)]
    assert {word for span in spans for word in span.split()} == set(words_of(text))


def test_a_private_remark_goes_with_its_neighbours_and_the_rest_stays(topics):
    ended = overhear(topics, *TALK, "Lay a plate for Tom, who has cancer.", "So give him the small spoon and plate.")
    assert kept_text(ended) == " ".join(TALK[:-1])
    assert not ended.discreet


def test_a_sentence_off_the_concept_is_dropped_with_the_sound_of_its_utterance(topics):
    ended = overhear(topics, *TALK[1:], f"{TALK[0]} It looks like rain this afternoon.")
    assert (ended.kept[-1].text, ended.kept[-1].audio) == (TALK[0], None)
    assert ended.kept[0].audio


def test_an_utterance_that_was_not_wholly_read_is_not_kept(topics):
    ended = overhear(topics, *TALK[:-1], replace(spoken(TALK[-1]), complete=False))
    assert kept_text(ended) == " ".join(TALK[:-2])


@pytest.mark.parametrize(("wanted", "allowed"), [(None, True), (True, False), (True, True)])
def test_sound_is_kept_only_if_it_is_turned_on_and_allowed(topics, wanted, allowed):
    chosen = CONFIG.concepts.model_copy(update={"keep_sound": wanted} if wanted else {})
    item = conversation_item("1", overhear(topics, *TALK), chosen, allowed)
    assert (sound_of(item) is not None) == bool(wanted and allowed)


def test_making_a_concept_private_erases_its_conversations_alone(topics, tmp_path):
    ended, other = overhear(topics, *TALK), Concept(name="other", private=False)
    with closing(Memory(tmp_path / "memory.sqlite")) as memory:
        mind = Mind(memory, CONFIG, np.random.default_rng(0), lambda: None)
        talks = {"1": ended, "2": replace(ended, concept=other, kept=(spoken("Hello."),))}
        memory.change(conversation_item(name, talk, CONFIG.concepts, True) for name, talk in talks.items())
        mind.learn([LAYING, other])
        assert len(memory.items("conversation")) == 2
        mind.learn([LAYING.model_copy(update={"private": True})])
        assert [item.name for item in memory.items("conversation")] == ["2"]
    assert b"napkin" not in memory.path.read_bytes()


def test_a_retrained_classifier_can_be_used(tmp_path):
    for name in ("private.txt", "harmless.txt"):
        sections = list(read_sentences(SENTENCES / name).items())[:2]
        (tmp_path / name).write_text(
            "".join("\n".join([f"# {subject}", *lines[:20], ""]) for subject, lines in sections)
        )
    wordnet = WordNet(CONFIG.dialogue.wordnet)
    (tmp_path / "head.json").write_text(train(wordnet, np.random.default_rng(0), tmp_path).head.model_dump_json())
    sensitivity = Sensitivity(CONFIG.concepts.model_copy(update={"classifier": tmp_path / "head.json"}), wordnet)
    assert sensitivity.is_private("she has cancer", ())
    assert not sensitivity.is_private("put the mug next to the plate", ())
