"""Choosing the words of a question, against the paper's literal search."""

import numpy as np

from app.config.load import load_config
from app.wiring.models import language_of
from app.wiring.sim_studio import Studio
from benchmarks.measuring import compare, seconds
from learning.grounding.descriptions import Describer
from learning.grounding.knowledge import Knowledge
from learning.grounding.word_evidence import WordEvidence
from learning.world.situation import Action
from sim.scene.random_scenes import places, sample
from tests.support.literal_search import literal_search


def main() -> None:
    config, rng, ours, theirs = load_config(), np.random.default_rng(5), [], []
    language, studio = language_of(config, Knowledge.starter()), Studio(config, rng)
    kinds = (("cup", "red"), ("cup", "blue"), ("box", "green"), ("box", "yellow"), (None, None))
    for _ in range(20):
        things = [sample(rng, "thing", at, *kind) for at, kind in zip(places(rng, 5, config.table), kinds, strict=True)]
        situation = studio.situation(things)
        looks = WordEvidence(language, situation)
        ours.append(seconds(Describer(language, situation, looks).sentence, Action("place-on", 1, 3)))
        theirs.append(seconds(literal_search, looks, 0, 2, [("cup",), ("box",)]))
    compare(ours, theirs, "literal search")
