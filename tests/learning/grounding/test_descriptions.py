from learning.grounding.descriptions import Describer
from learning.grounding.word_evidence import WordEvidence
from sim.scene.random_scenes import tableful
from tests.support.literal_search import literal_search


def test_it_needs_as_few_words_as_the_literal_search(language, studio):
    counts = []
    for _ in range(24):
        situation = studio.situation(tableful(studio.rng, 4, studio.table, twins=0.5))
        looks = WordEvidence(language, situation)
        describer = Describer(language, situation, looks)
        nouns = [describer.noun(2), describer.noun(4)]
        count, _ = literal_search(looks, 1, 3, nouns)
        assert len(describer.words(2)) + len(describer.words(4)) - sum(map(len, nouns)) == count
        counts.append(count)
    assert set(counts) == {0, 1, 2}
