"""Finds the referents of a phrase: how well it fits each thing, and how well its words were understood."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from hardware.runtime.arrays import Array
from learning.grounding.appearance_words import Kind
from learning.grounding.spatial_relations import located
from learning.grounding.vocabulary import Language
from learning.grounding.word_evidence import ABSENT, WordEvidence
from learning.language.noun_phrases import Phrase
from learning.world.situation import Situation
from perception.vision.colours import COLOUR_NAMES

_TRUE_ANYHOW = 0.1  # the probability that a word with no known meaning is true of a thing
_IN_FOCUS = 6.0  # equation 2's constant for the thing in the hand, or for the last one moved when "it" is said
_UNKNOWN_NAME = 30  # how much likelier a wholly unknown name is to mean something else than any one thing here
_NEARLY_AS_GOOD = 0.03  # as a share of the best fit
_LEAST_PICTURE_FIT = 0.1 * ABSENT  # below this, the picture model has not found the thing
_UNVERIFIABLE_FIT = 10 * ABSENT  # the cap for a phrase that a picture cannot fully confirm
_WHOLLY_UNKNOWN = 0.3  # a phrase is unknown if none of its words is this near to a known one


@dataclass(frozen=True, eq=False)
class Referents:
    """`ceiling` is the fit of a perfect match. `strange` is the least understood word, if any is in doubt, and
    `doubt` the odds that it means something that is not here. A `pictured` phrase was understood by the picture model."""

    fit: Array
    focus: Array
    recency: Array
    ceiling: float
    strange: str
    doubt: float
    pictured: bool

    @property
    def best(self) -> float:
        """The fit to expect of whichever thing is meant. The picture model's is seldom perfect."""
        return max(float(self.fit.max()), ABSENT) if self.pictured else self.ceiling

    @property
    def likely(self) -> Array:
        return self.fit / self.best * np.exp(self.focus)

    @property
    def vision(self) -> Array:
        return np.log(self.fit + 1e-12)


def _could_name_a_thing(words: list[str], language: Language) -> bool:
    """Whether the words are adjectives and nouns, or an unknown brand name.

    An adverb, as in "the cup twice", rules it out.
    """
    wordnet = language.wordnet
    nominal = all(
        wordnet.senses(word, "noun") or wordnet.senses(word, "adj") or not wordnet.senses(word, "adv") for word in words
    )
    return nominal and (wordnet.names_a_thing(words[-1]) or not wordnet.knows(words[-1]))


def _levelled(fit: Array) -> Array:
    """Evens out the good fits, so that "the small box" compares all boxes by size, not only the most box-like."""
    return (1 + _NEARLY_AS_GOOD) * fit * fit.max() / (fit + _NEARLY_AS_GOOD * fit.max() + 1e-12)


def _by_picture(phrase: Phrase, language: Language, looks: WordEvidence) -> Array:
    """The picture model judges the noun and all that no learned word covers. Colours and sizes are measured."""
    kinds = language.kinds
    taught = {word.name for word in language.knowledge.lexicon.taught}
    headed = phrase.words and not phrase.generic
    noun = phrase.words[-1] if headed else "thing"
    modifiers = phrase.words[:-1] if headed else phrase.words
    compound = " ".join(phrase.words[-2:])  # "orange juice" need not be orange
    measured = [word for word in modifiers if word in kinds and kinds[word] is not Kind.NOUN]
    measured = measured[:-1] if modifiers[-1:] == tuple(measured[-1:]) and _is_drink(compound, language) else measured
    words = [phrase.as_said(word) for word in (*modifiers, noun) if word not in measured]
    nothing_to_judge = words == ["thing"] and not phrase.complement
    private_name = noun in taught and not language.wordnet.knows(noun)
    if nothing_to_judge or private_name or phrase.unread or not _could_name_a_thing(" ".join(words).split(), language):
        return np.zeros(looks.count)
    colours = [word for word in measured if kinds[word] is Kind.COLOUR]
    others = [{word: 1.0} for word in measured if word not in colours]
    text = " ".join([*(colour for colour in colours if colour in COLOUR_NAMES), *words, phrase.complement]).strip()
    named = looks.named(text, noun if noun in taught else words[-1].split()[-1])
    fit = named * looks.of_colours(colours)
    if others or phrase.places:
        fit = _levelled(fit)
    best = fit.max() + 1e-12
    fit = best * looks.of_all(others, [0.0] * len(others), fit / best)
    # "The mug for Tom" and "the mug with care" look just like a mug.
    unverifiable = headed and phrase.complement and not phrase.complement.startswith("of ")
    return fit * min(1, _UNVERIFIABLE_FIT / max(fit.max(), ABSENT)) if unverifiable else fit


def _is_drink(compound: str, language: Language) -> bool:
    return " " in compound and language.wordnet.is_a(compound, "beverage")


def refer(
    phrase: Phrase,
    spoken: bool,
    is_moved: bool,
    view: str,
    language: Language,
    looks: WordEvidence,
    situation: Situation,
) -> Referents:
    unread = (*phrase.unread, *phrase.complement.split())
    said = (*phrase.words, *unread)
    meanings = [*(language.meanings(word, spoken) for word in phrase.words), *({} for _ in unread)]
    nearest = np.array([max(options.values(), default=0.0) for options in meanings])
    anyhow = (1 - nearest) * _TRUE_ANYHOW
    ceiling = float((nearest + anyhow).prod())
    fit = looks.of_all(meanings, [chance * looks.plain for chance in anyhow], np.ones(looks.count))
    doubt = 0.0
    strange = ""
    if said and nearest.min() < 1:
        worst = int(nearest.argmin())
        strange = said[worst]
        doubt = anyhow[worst] / (nearest[worst] + anyhow[worst])
        doubt *= _UNKNOWN_NAME if nearest.max() < _WHOLLY_UNKNOWN and phrase.words and not phrase.pronoun else 1

    pictured = False
    if looks.pictured.any():
        by_picture = _by_picture(phrase, language, looks)
        by_words = fit / ceiling * ABSENT / (ABSENT + doubt)  # on the same scale, with its doubt taken in
        if pictured := bool(by_picture.max() > max(by_words.max(), _LEAST_PICTURE_FIT)):
            fit = np.maximum(by_words, by_picture)
            ceiling = 1.0
            doubt = 0.0
            strange = ""
        else:
            fit = np.maximum(fit, by_picture * ceiling)

    anchors = cache(
        partial(refer, spoken=spoken, is_moved=False, view=view, language=language, looks=looks, situation=situation)
    )
    fit = located(fit, phrase.places, view, lambda anchor: anchors(anchor).likely, situation)
    if not strange:
        inner = (anchors(anchor) for place in phrase.places for anchor in place.anchors)
        doubt, strange = max([(0.0, ""), *((min(each.doubt, 1.0), each.strange) for each in inner)])

    def salience(which: Array) -> Array:
        """A penalty, never a bonus, for things that are not salient.

        It is scaled by the fit, so it only decides among things that fit the words.
        """
        gain = which * fit / ceiling
        return gain - gain.max(initial=0)

    recent, held = (np.equal(situation.ids, identity or -1) for identity in (situation.recent, situation.held))
    focus = (recent & phrase.pronoun) | (held & is_moved)
    return Referents(
        fit, _IN_FOCUS * salience(focus), salience(recent & ~focus), ceiling, strange, float(doubt), pictured
    )
