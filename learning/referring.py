"""How well a phrase fits each thing, and how far it can be trusted."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from hardware.arrays import Array
from learning.language import Language
from learning.lexicon import Applicability
from learning.phrases import Phrase
from learning.situation import Situation
from learning.spatial import located

_TRUE_ANYHOW = 0.1  # that a word with no known meaning is true of a thing
_IN_FOCUS = 6.0  # equation 2's constant for the thing in the hand, or for the last one moved when "it" is said
_UNKNOWN_NAME = 30  # how much likelier a wholly unknown name is to mean something else than any one thing here


@dataclass(frozen=True, eq=False)
class Referents:
    """`ceiling` is the fit of a perfect match. `strange` is the least understood word, if any is in doubt, and
    `doubt` the odds that it means something that is not here."""

    fit: Array
    focus: Array
    recency: Array
    ceiling: float
    strange: str
    doubt: float

    @property
    def likely(self) -> Array:
        return self.fit / self.ceiling * np.exp(self.focus)

    @property
    def vision(self) -> Array:
        return np.log(self.fit + 1e-12)


def refer(
    phrase: Phrase,
    spoken: bool,
    is_moved: bool,
    view: str,
    language: Language,
    looks: Applicability,
    situation: Situation,
) -> Referents:
    said = (*phrase.words, *phrase.unread)
    meanings = [*(language.meanings(word, spoken) for word in phrase.words), *({} for _ in phrase.unread)]
    nearest = np.array([max(options.values(), default=0.0) for options in meanings])
    anyhow = (1 - nearest) * _TRUE_ANYHOW
    fit, ceiling = looks.of_all(meanings, anyhow.tolist()), float((nearest + anyhow).prod())
    anchors = cache(
        partial(refer, spoken=spoken, is_moved=False, view=view, language=language, looks=looks, situation=situation)
    )
    fit = located(fit, phrase.places, view, lambda anchor: anchors(anchor).likely, situation)
    inner = (anchors(anchor) for place in phrase.places for anchor in place.anchors)
    doubt, strange = max([(0.0, ""), *((min(each.doubt, 1.0), each.strange) for each in inner)])
    if said and nearest.min() < 1:
        worst = int(nearest.argmin())
        strange, doubt = said[worst], anyhow[worst] / (nearest[worst] + anyhow[worst])
        doubt *= _UNKNOWN_NAME if nearest.max() < 0.3 and phrase.words and not phrase.pronoun else 1

    def salience(which: Array) -> Array:
        """It only chooses among things that fit the words. It never outweighs them, nor adds to certainty."""
        return (gain := which * fit / ceiling) - gain.max(initial=0)

    recent, held = (np.equal(situation.ids, identity or -1) for identity in (situation.recent, situation.held))
    focus = (recent & phrase.pronoun) | (held & is_moved)
    return Referents(fit, _IN_FOCUS * salience(focus), salience(recent & ~focus), ceiling, strange, float(doubt))
