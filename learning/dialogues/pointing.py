"""Settles which one thing a phrase means, where no motion is asked for."""

import numpy as np

from learning.decision.clarification import description
from learning.decision.deeds import NEVER_MIND, Question, Refusal, Talk, agrees
from learning.grounding.action_scores import Scorer
from learning.grounding.descriptions import Describer
from learning.grounding.word_evidence import ABSENT
from learning.language.noun_phrases import Phrase
from learning.language.resources import listing
from learning.language.short_replies import verdict
from learning.mind import Mind

_WORTH_OFFERING = 0.05
_MOST_OPTIONS = 4


def which_thing(phrase: Phrase, scorer: Scorer, mind: Mind) -> Talk[int | None]:
    """It is taken, asked about or refused by the thresholds of a command. None means that the person has been told."""
    utilities, ids = mind.dialogue.utilities, scorer.situation.ids
    describer = Describer.by(scorer)
    odds = scorer.odds(phrase)
    for _ in range(mind.dialogue.most_questions):
        chances = odds / (odds.sum() + 1)
        if chances.sum() <= utilities.ask_above:
            break
        best = ids[int(chances.argmax())]
        if chances.max() >= utilities.act_above:
            return best
        options = [describer.name(ids[index]) for index in np.flatnonzero(chances > _WORTH_OFFERING)]
        if len(options) == 1:
            if (yield from agrees(f"Do you mean {options[0]}?", best)):
                return best
            yield NEVER_MIND
            return None
        offer = f", {listing(options, 'or')}" if 0 < len(options) <= _MOST_OPTIONS else ""
        answer = (yield Question("which", f"Which one do you mean{offer}?", role="object")).answer
        if not answer or verdict(answer):
            yield NEVER_MIND
            return None
        if added := description(answer.text, scorer.language):
            odds = odds * scorer.odds(added) * ABSENT
    seen = (odds / (odds.sum() + 1)).sum() > utilities.ask_above
    yield Refusal("I am still not sure which you mean." if seen else f"I see no {phrase.text or 'such thing'}.")
    return None
