from itertools import product

import numpy as np
import pytest
from hassil.intents import Intents
from hassil.sample import sample_intents
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from learning.phrasebook.associations import Links
from learning.phrasebook.hmm import NEVER, best_path, through
from learning.templates.nearest_sentence import Search, letters

GRAMMAR = Intents.from_dict(
    {
        "language": "en",
        "intents": {"set": {"data": [{"sentences": ["<ask> ([hot];{drink})[s]"]}]}},
        "expansion_rules": {"ask": "(get|make) [me]"},
        "lists": {"drink": {"values": ["tea", "milk"]}},
    }
)


@given(st.integers(0, 1000), st.integers(1, 3), st.integers(3, 6))
def test_the_sweep_finds_the_best_of_all_state_paths(seed, states, frames):
    gains, entry = np.random.default_rng(seed).normal(size=(states, frames)), np.append(0, np.full(frames, NEVER))

    def score(path):
        steps = np.diff([-1, *path])
        allowed = path[-1] == states - 1 and set(steps) <= {0, 1, 2}
        return gains[path, range(frames)].sum() - 0.12 * (steps == 2).sum() if allowed else -np.inf

    best = max(score(list(path)) for path in product(range(states), repeat=frames))
    assert through(entry, [gains])[0, -1] == pytest.approx(best)
    assert score(best_path(entry, gains, frames).tolist()) == pytest.approx(best)


@given(st.lists(st.sampled_from("ABC"), max_size=20))
def test_a_link_stays_bounded_and_can_be_retaught(history):
    links = Links({})
    for meaning in [*history, "Z", "Z"]:
        links = links.conditioned(meaning, links.of(meaning))
    assert links.best == "Z"
    assert all(0 < strength <= 1 for strength in links.strengths.values())


@given(st.text("getmakhoil s", max_size=16))
def test_each_distance_is_true_and_the_least_is_near_that_of_all_sentences(heard):
    found = Search(GRAMMAR, heard).nearest()
    assert all(distance == Levenshtein.distance(letters(text), letters(heard)) for text, distance in found.items())
    assert min(found.values()) <= 2 + min(
        Levenshtein.distance(letters(text), letters(heard)) for _, text in sample_intents(GRAMMAR)
    )
