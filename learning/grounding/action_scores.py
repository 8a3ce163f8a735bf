"""Equation 3: scores every action for an utterance by speech, vision, motion, relation and context."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from hardware.runtime.arrays import Array
from learning.grounding.knowledge import relation_features
from learning.grounding.parses import GARBLED, Parse
from learning.grounding.referents import refer
from learning.grounding.spatial_relations import heading
from learning.grounding.vocabulary import Language
from learning.grounding.word_evidence import ABSENT, WordEvidence
from learning.language.noun_phrases import Phrase
from learning.language.parser import Reading
from learning.language.request_filter import NoCommand
from learning.motion.verb import Verb
from learning.world.situation import Action, Situation

_MOST_MOTION = 0.5  # bounds the motion term
_MOST_RELATION = 4.0  # bounds the relation term
_USUAL_RELATION = 9.0  # the squared Mahalanobis distance up to which a pair of things costs nothing
_KEPT = 30  # candidates for each verb of a reading
_CLEARLY_SEEN = 10 * ABSENT  # a fit at which the picture model has clearly found the thing
_NEW_NOUN = np.log(0.5)  # the log probability of a noun that only the picture model knows
_EASE_SCALE = 10  # the log-likelihood at which the motion term starts to level off


@dataclass(frozen=True)
class Candidate:
    """An action, or with none, a `reason` to do nothing. `terms` are in the order of TERMS, before weighting."""

    action: Action | None
    score: float
    terms: tuple[float, ...]
    parse: Parse
    reason: str = ""
    garbled: bool = False


def margin(ranking: Sequence[Candidate]) -> tuple[Candidate | None, float]:
    """The best action, and its lead over every rival, "none of these" among them (equation 5)."""
    best = next((candidate for candidate in ranking if candidate.action), None)
    return best, best.score - max(rival.score for rival in ranking if rival is not best) if best else -np.inf


class Scorer:
    def __init__(self, language: Language, situation: Situation) -> None:
        self.language = language
        self.situation = situation
        self.looks = WordEvidence(language, situation)
        self._weights = language.knowledge.weights.vector
        self.physical = cache(lambda name: self._plausibility(language.verbs[name]))
        self._referents = cache(partial(refer, language=language, looks=self.looks, situation=situation))

    def fits(self, phrase: Phrase) -> Array:
        """How well each thing fits the phrase, from 0 to 1."""
        referents = self._referents(phrase, False, False, "robot")
        return referents.fit / (max(referents.best, _CLEARLY_SEEN) if referents.pictured else referents.ceiling)

    def odds(self, phrase: Phrase) -> Array:
        """For each thing, the odds that the phrase means it rather than something that is not in view."""
        referents = self._referents(phrase, False, False, "person")
        return referents.fit / referents.ceiling * np.exp(referents.focus) / (ABSENT + referents.doubt)

    def understands(self, phrase: Phrase) -> bool:
        """Whether each of its words is learned, or the picture model has found the thing."""
        known = not (phrase.unread or phrase.complement) and all(word in self.language.kinds for word in phrase.words)
        return known or self._referents(phrase, False, False, "robot").pictured

    def rank(self, parses: Sequence[Parse], excluded: Collection[Action] = ()) -> list[Candidate]:
        """The best candidates first. Each action keeps the score of the reading that suits it best."""
        everything = [candidate for each in parses for candidate in self._candidates(each)]
        best: dict[Action | None, Candidate] = {}
        for candidate in sorted(everything, key=lambda candidate: -candidate.score):
            if candidate.action not in excluded:
                best.setdefault(candidate.action, candidate)
        return list(best.values())

    def _no_action(self, source: Parse, terms: tuple[float, float], reason: str, garbled: bool = False) -> Candidate:
        every = (*terms, 0.0, 0.0, 0.0, 0.0)
        return Candidate(None, float(self._weights @ every), every, source, reason, garbled)

    def _candidates(self, source: Parse) -> Iterator[Candidate]:
        reading = source.reading
        ids = self.situation.ids
        if isinstance(reading, NoCommand):
            yield self._no_action(source, (source.score, 0), str(reading), reading.garbled)
            return
        thing = self._referents(reading.thing or Phrase(pronoun=True), source.spoken, True, reading.view)
        landmark = self._referents(reading.landmark or Phrase(), source.spoken, False, reading.view)
        usable = {v: p for v, p in reading.verbs.items() if self._takes_landmark(v) or not reading.landmark}
        if not usable:
            yield self._no_action(source, (source.score + 2 * GARBLED, 0), "I did not understand what to do.", True)
            return
        if source.unknown and (thing.pictured or landmark.pictured) and not (thing.strange or landmark.strange):
            source = replace(source, score=source.score - source.unknown + _NEW_NOUN, unknown=0.0)
        yield from self._rivals(source, reading, max(usable.values()))
        side = heading(reading.side, reading.view) if reading.side else None
        for verb, fit in usable.items():
            pairs = self._takes_landmark(verb)
            vision, focus, recency = (
                getattr(thing, term)[:, None] + (getattr(landmark, term) if pairs else 0)
                for term in ("vision", "focus", "recency")
            )
            every = (source.score + np.log(fit), vision, *self.physical(verb), focus, recency)
            terms = np.stack(np.broadcast_arrays(*every), -1)
            scores = terms @ self._weights
            if pairs:
                np.fill_diagonal(scores, -np.inf)
            for index in np.argsort(-scores, axis=None)[:_KEPT]:
                row, column = np.unravel_index(index, scores.shape)
                if np.isfinite(scores[row, column]):
                    action = Action(verb, ids[row], ids[column] if pairs else None, side)
                    yield Candidate(action, float(scores[row, column]), tuple(terms[row, column].tolist()), source)

    def _rivals(self, source: Parse, reading: Reading, verb_fit: float) -> Iterator[Candidate]:
        """The ways in which the person may mean none of the actions that are on offer."""
        phrases = reading.phrases or [Phrase()]
        referents = [self._referents(phrase, source.spoken, True, reading.view) for phrase in phrases]
        fits = [each.fit.max(initial=0) / each.ceiling for each in referents]
        worst = phrases[int(np.argmin(fits))]
        reason = "I do not see what else you could mean." if min(fits) > 0.5 else f"I see no {worst.text or 'object'}."
        speech = source.score + np.log(verb_fit)
        perfect = sum(np.log(each.best) for each in referents)
        missing = max(np.log(ABSENT * each.ceiling / each.best) for each in referents)
        yield self._no_action(source, (speech, perfect + missing), reason)
        for phrase, each in zip(phrases, referents, strict=True):
            if each.strange:
                unseen = self.language.is_new_noun(phrase) or not each.fit.max(initial=0) > ABSENT * each.ceiling
                reason = f"I see no {phrase.text}." if unseen else f"I do not know what {each.strange!r} means."
                yield self._no_action(source, (speech, perfect + np.log(each.doubt)), reason, not unseen)
        if verb_fit < 1:
            yield self._no_action(
                source, (source.score + np.log(1 - verb_fit), perfect), "I am not sure what to do.", True
            )

    def _takes_landmark(self, verb: str) -> bool:
        return self.language.verbs[verb].motion.reference.has_landmark

    def _plausibility(self, verb: Verb) -> tuple[Array, Array]:
        """The motion and relation terms for each thing and landmark.

        Both are bounded, so that they cannot outweigh the words.
        """
        motion = verb.motion
        centres = self.situation.centres
        anchors = centres if motion.reference.has_landmark else self.situation.table[None]
        ease = motion.ease(motion.reference.starts(centres[:, None], anchors[None]))
        relation = np.zeros_like(ease)
        if verb.relation:
            features = self.situation.features
            oddness = verb.relation.distance(relation_features(features[:, None], features[None]))
            relation = -((oddness - _USUAL_RELATION) / 2).clip(0, _MOST_RELATION)
        return _MOST_MOTION * np.tanh(ease / _EASE_SCALE), relation
