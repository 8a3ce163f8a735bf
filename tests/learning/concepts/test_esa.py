import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.wiring.models import open_topics
from hardware.runtime.arrays import unit
from hardware.runtime.errors import Problem
from learning.concepts.esa import Index
from learning.concepts.terms import term_of
from tests.support.talks import SENTENCES, sentences


@pytest.fixture(scope="module")
def topics(config):
    return open_topics(config)


@given(st.integers(0, 70))
def test_a_text_that_grew_is_the_same_as_one_read_whole(topics, cut):
    words = " ".join(sentences("cleaning")).split()
    grown, whole = (
        topics.text(" ".join(words[:cut])).add([(word, 1.0) for word in words[cut:]]),
        topics.text(" ".join(words)),
    )
    assert abs(grown.vector - whole.vector).max() < 1e-4
    assert grown.running.mean() == pytest.approx(whole.running.mean(), abs=1e-5)


def test_a_doubtful_word_counts_for_less(topics):
    sure, doubtful = (topics.text("").add([("doctor", confidence)]).vector.sum() for confidence in (1.0, 0.25))
    assert doubtful == pytest.approx(sure / 4)


def test_a_folder_of_texts_can_be_the_categories(tmp_path, monkeypatch, language):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with pytest.raises(Problem, match="concepts.categories"):
        Index(language.wordnet, tmp_path)
    for topic in SENTENCES:
        for part in range(7):
            (tmp_path / f"{topic} {part}.TXT").write_text(" ".join(sentences(topic)[part : part + 3]))
    index = Index(language.wordnet, tmp_path)
    referee, striker, loan = (unit(index.vector({term_of(word): 1})) for word in ("referee", "striker", "loan"))
    assert (index.size, referee @ striker > 0.5, referee @ loan) == (56, True, 0)
