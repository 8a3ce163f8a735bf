"""Answers to questions about the table."""

import numpy as np

from learning.decision.deeds import Dialogue, Tell
from learning.grounding.action_scores import Scorer
from learning.grounding.descriptions import Describer
from learning.language.noun_phrases import Phrase
from learning.language.resources import listing
from learning.mind import Mind
from learning.world.situation import Situation

_NEXT_TO = 0.05  # metres between two things
_MIDDLE = 0.1  # metres from the table's centre
_LEAST_FIT = 0.3  # of a thing to the phrase
_MOST_LISTED = 4  # things in one answer


def inventory(mind: Mind, situation: Situation) -> Dialogue:
    describer = Describer.of(mind.language, situation)
    names = [describer.looks_like(identity) for identity in situation.ids]
    counted = [
        f"{n} of the {name}" if (n := names.count(name)) > 1 else f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
        for name in dict.fromkeys(names)
    ]
    yield Tell(f"I see {listing(counted, 'and')}." if names else "The table is empty.")


def _where(index: int, situation: Situation, describer: Describer) -> str:
    if situation.ids[index] == situation.held:
        return "in my hand"
    if (below := situation.rests_on[index]).any():
        return f"on {describer.name(situation.ids[np.where(below, situation.centres[:, 2], -1).argmax()])}"
    x, y, _ = situation.centres[index] - situation.table
    parts = []
    if abs(y) > _MIDDLE:
        parts.append("on your right" if y > 0 else "on your left")
    if abs(x) > _MIDDLE:
        parts.append("near you" if x > 0 else "near me")
    parts = parts or ["in the middle"]
    if situation.gaps[index].min() < _NEXT_TO:
        parts.append(f"next to {describer.name(situation.ids[situation.gaps[index].argmin()])}")
    return ", ".join(parts)


def whereabouts(phrase: Phrase, mind: Mind, situation: Situation) -> Dialogue:
    scorer = Scorer(mind.language, situation)
    describer = Describer.by(scorer)
    found = np.flatnonzero(scorer.fits(phrase) > _LEAST_FIT).tolist()
    answers = [
        f"The {describer.looks_like(situation.ids[i])} is {_where(i, situation, describer)}."
        for i in found[:_MOST_LISTED]
    ]
    yield Tell(
        " ".join(answers) or f"I see no {phrase.text or 'such thing'}.",
        about=situation.ids[found[0]] if found else None,
    )
