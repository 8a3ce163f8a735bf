"""The fewest words that tell one thing from all the others in view (section 6.1).

The paper tries every insertion of every word into both phrases against every action. But a phrase's margin depends only
on the things, only words that are true of the target can help, and their order changes no score, so this search is
over a few small sets.
"""

from itertools import combinations, permutations

import numpy as np

from hardware.runtime.arrays import Array
from learning.grounding.action_scores import Scorer
from learning.grounding.appearance_words import Kind
from learning.grounding.vocabulary import Language
from learning.grounding.word_evidence import WordEvidence
from learning.world.situation import Action, Situation
from perception.vision.features import CORE

CLEAR_MARGIN = 3.0  # the log ratio of fits at which words single a thing out
MOST_ADJECTIVES = 3
TRUE_ENOUGH = 0.3  # the least fit of a word that the robot will use
_CLEAR_GAP = 0.03  # metres between things, for their order to be clear
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth")
# "Your" is the person's, since the robot is speaking.
_PLACES = {
    (0, -1, 0): ("furthest to your left", "{} from your left"),
    (0, 1, 0): ("furthest to your right", "{} from your right"),
    (1, 0, 0): ("closest to you", "{} closest to you"),
    (-1, 0, 0): ("closest to me", "{} closest to me"),
    (0, 0, 1): ("on top", "{} from the top"),
}
_SIDES = {(0, -1): "to your left of", (0, 1): "to your right of", (1, 0): "on your side of", (-1, 0): "on my side of"}
_LOOKALIKE_FIT = 0.05  # a thing that fits the words this well could be confused with the target
_HOLLOW_CORE = 0.4  # a landmark whose middle is under this share of its height takes "in", not "on"


class Describer:
    def __init__(self, language: Language, situation: Situation, looks: WordEvidence) -> None:
        self._language = language
        self._situation = situation
        self._looks = looks

    @classmethod
    def of(cls, language: Language, situation: Situation) -> "Describer":
        return cls(language, situation, WordEvidence(language, situation))

    @classmethod
    def by(cls, scorer: Scorer) -> "Describer":
        """It shares what the scorer has worked out."""
        return cls(scorer.language, scorer.situation, scorer.looks)

    def _likeliest(self, index: int, kind: Kind) -> tuple[str, ...]:
        everything = np.ones(self._looks.count)
        fits = {name: self._looks.of(name, everything)[index] for name, k in self._language.kinds.items() if k is kind}
        taught = {word.name for word in self._language.knowledge.lexicon.taught}
        if kind is Kind.COLOUR and not self._looks.plain[index]:
            fits |= self._looks.main_colours(index)
        preference = {name: fit + (name in taught and fit > 0.5) for name, fit in fits.items() if fit > TRUE_ENOUGH}
        return tuple(sorted(preference, key=lambda name: -preference[name]))

    def noun(self, identity: int) -> tuple[str, ...]:
        index = self._situation.ids.index(identity)
        if learned := self._likeliest(index, Kind.NOUN)[:1]:
            return learned
        return (name,) if (name := self._looks.name(index)) else ()

    def words(self, identity: int) -> tuple[str, ...] | None:
        """Its noun, if it has one, after the fewest adjectives. None if no words single it out."""
        index = self._situation.ids.index(identity)
        noun = self.noun(identity)
        sizes = [name for name, kind in self._language.kinds.items() if kind is Kind.SIZE]
        adjectives = [*sizes, *self._likeliest(index, Kind.QUALITY), *self._likeliest(index, Kind.COLOUR)]
        for count in range(MOST_ADJECTIVES + 1):
            margins = {words: self._margin(index, words + noun) for words in combinations(adjectives, count)}
            if max(margins.values(), default=0) >= CLEAR_MARGIN:
                return max(margins, key=lambda words: margins[words]) + noun
        return None

    def _fits(self, index: int, words: tuple[str, ...]) -> Array:
        """The picture model's fits are seldom near 1, so they are measured against that of the thing's own name."""
        fit = self._looks.of_words(words)
        noun = self._looks.name(index)
        return fit / (self._looks.of_words([noun])[index] + 1e-12) if noun and noun in words else fit

    def _margin(self, index: int, words: tuple[str, ...]) -> float:
        fit = self._fits(index, words)
        if fit[index] < TRUE_ENOUGH:
            return -np.inf
        return float(np.log(fit[index] / (np.delete(fit, index).max(initial=0) + 1e-12)))

    def phrase(self, words: tuple[str, ...]) -> str:
        """The words as a noun phrase, with the adjectives in the order that this user is used to."""
        kinds = self._language.kinds
        if any(word.proper and words == (word.name,) for word in self._language.knowledge.lexicon.taught):
            return words[0].title()
        noun = [word for word in words[-1:] if kinds.get(word, Kind.NOUN) is Kind.NOUN]
        orders = permutations(word for word in words if word not in noun)
        adjectives = max(
            orders, key=lambda order: self._language.usualness([*(kinds[word] for word in order), Kind.NOUN])
        )
        return " ".join(["the", *adjectives, *(noun or ["thing"])])

    def whereabouts(self, identity: int) -> str:
        """Its place among those that its words also fit, in the direction in which it stands out best."""
        index = self._situation.ids.index(identity)
        words = self._basic_words(identity)
        alike = np.flatnonzero(self._fits(index, words) > _LOOKALIKE_FIT)
        options = []
        for direction, (extreme, ordinal) in _PLACES.items():
            leads = (self._situation.centres[alike[alike != index]] - self._situation.centres[index]) @ direction
            ahead = int((leads > 0).sum())
            clear = np.abs(leads).min(initial=1)
            text = (
                ordinal.format(_ORDINALS[ahead - 1] if ahead <= len(_ORDINALS) else f"number {ahead + 1}")
                if ahead
                else extreme
            )
            options.append((clear < _CLEAR_GAP, ahead if clear >= _CLEAR_GAP else 0, -clear, text))
        return min(options)[-1]

    def _basic_words(self, identity: int) -> tuple[str, ...]:
        """Its noun, with its colour if that rules anything out."""
        index = self._situation.ids.index(identity)
        noun = self.noun(identity)
        coloured = self._colour(identity) + noun
        return coloured if self._fits(index, coloured).sum() < self._fits(index, noun).sum() - 0.5 else noun

    def _colour(self, identity: int) -> tuple[str, ...]:
        """The thing's colour word. Empty if it is also the noun, to avoid "an orange orange"."""
        colour = self._likeliest(self._situation.ids.index(identity), Kind.COLOUR)[:1]
        return () if colour == self.noun(identity) else colour

    def looks_like(self, identity: int) -> str:
        return " ".join([*self._colour(identity), *(self.noun(identity) or ["thing"])])

    def name(self, identity: int) -> str:
        if (words := self.words(identity)) is not None:
            return self.phrase(words)
        return f"{self.phrase(self._basic_words(identity))} {self.whereabouts(identity)}"

    def sentence(self, action: Action, thing: str = "", landmark: str = "") -> str:
        """The action as a command, such as "put the cup on the green box". Names that are given are used."""
        on = "on"
        if action.landmark is not None:
            landmark = landmark or self.name(action.landmark)
            on = "in" if self._situation.thing(action.landmark).features[CORE] < _HOLLOW_CORE else "on"
        says = self._language.verb_words[action.verb].says
        says = says.replace("next to", _SIDES[action.side]) if action.side else says
        return says.format(object=thing or self.name(action.thing), landmark=landmark, on=on)
