"""Matches an utterance to the user's hassil templates. The nearest sentences are rescored against the sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit

from hardware.runtime.errors import Problem
from learning.language.config_commands import Order, OutOfRange
from learning.language.numbers import numbers_in, signs_spelled, spelled
from learning.language.resources import words_of
from learning.language.wordnet import WordNet
from learning.store.schema import Lesson
from learning.templates.opposites import opposed
from perception.speech.recogniser import Hypothesis
from perception.speech.utterance import Utterance

if TYPE_CHECKING:
    from hassil.intents import Intents

_RESCORED = 6  # how many sentences are scored against the sound
_FARTHER = 5  # how many edits behind the best sentence one may be
_EDIT = 0.6  # nats for each edit
_SOUND = 0.6  # the weight of the recogniser's log probability
_MEANT = (25.0, 0.36)  # the slope and middle of the probability, by the share of letters that differ
_HINT_WORDS = 60
_NEAR_MATCH = 0.9  # caps the probability of an inexact match, so that the robot asks first
_EXACT_MATCH = 0.999  # the probability of an exact match
_LEAST_PROBABILITY = 0.05
_LEAST_HYPOTHESIS_SCORE = -3  # a log probability, relative to the best hypothesis
_HINT_SENTENCE = 120  # characters
_QUOTED_ERROR = 200  # characters


class Sentences(Lesson):
    kind = "sentence"
    document: dict[str, Any]

    def summary(self) -> dict[str, Any]:
        return {"intents": list(self.document["intents"])}

    @cached_property
    def intents(self) -> "Intents":
        from hassil.intents import Intents

        return Intents.from_dict({"language": "en", **self.document})

    def nearest(self, text: str) -> dict[str, int]:
        from learning.templates.nearest_sentence import Search

        return Search(self.intents, text).nearest()

    def check(self) -> None:
        """Raises Problem."""
        try:
            if not self.nearest("a"):
                raise Problem("it holds no sentences")
        except Problem:
            raise
        except Exception as error:  # hassil checks nothing, and fails wherever the shape is wrong
            raise Problem(
                f"not hassil intents and lists ({type(error).__name__}: {str(error)[:_QUOTED_ERROR]})"
            ) from None

    def order(self, text: str) -> Order | None:
        from hassil import recognize

        result = recognize(signs_spelled(text), self.intents) or recognize(spelled(text), self.intents)
        return Order(result.intent.name, tuple((e.name, e.value) for e in result.entities_list)) if result else None

    @cached_property
    def hint(self) -> str:
        """The words of its lists, and then a long sentence of its own."""
        lists = self.document.get("lists", {}).values()
        values = (
            value.get("in", "") if isinstance(value, dict) else value
            for each in lists
            for value in each.get("values", ())
        )
        words = set[str]()
        phrases = []
        for value in values:
            if set(said := words_of(str(value))) - words and len(words) < _HINT_WORDS:
                words |= set(said)
                phrases.append(" ".join(said))
        example = max(self.nearest(" ".join(phrases[::4])), key=len)
        return f"{', '.join(phrases).capitalize()}. {example[:_HINT_SENTENCE].capitalize()}."


@dataclass(frozen=True)
class _Option:
    text: str
    order: Order
    cost: float  # in edits


def _reading(text: str, heard: str, grammar: Sentences, spoken: bool) -> Order | None:
    """The order of a sentence that is near to what was heard, unless it would change a number."""
    said = numbers_in(heard)
    offered = numbers_in(text)
    if not (order := grammar.order(text)):
        return OutOfRange.of(sorted(said)) if said and said <= offered else None
    # In a spoken name such as "twelve ounce", the number may be misheard like any other word.
    by_name = spoken and all(isinstance(value, str) for _, value in order.slots)
    return order if by_name or said <= offered else None


def _options(
    utterance: Utterance, heard: Sequence[Hypothesis], grammars: Sequence[Sentences], wordnet: WordNet
) -> list[_Option]:
    """The nearest sentences, best first, one for each order."""
    near = [
        (distance - hypothesis.score / 2, text, hypothesis.text, grammar)
        for hypothesis in heard
        for grammar in grammars
        for text, distance in grammar.nearest(hypothesis.text).items()
    ]
    near.sort(key=lambda each: each[0])
    options = dict[str, _Option]()
    tried = set[str]()
    for cost, text, source, grammar in near:
        if cost > near[0][0] + _FARTHER or len(options) == _RESCORED:
            break
        if text in tried or opposed(utterance.text, text, wordnet):
            continue
        if order := _reading(text, source, grammar, utterance.spoken):
            tried.add(text)
            options.setdefault(repr((order.name, sorted(order.slots))), _Option(text, order, cost))
    return list(options.values())


def match_sentences(
    utterance: Utterance, grammars: Sequence[Sentences], wordnet: WordNet
) -> tuple[Order, float] | None:
    if not grammars:
        return None
    from learning.templates.nearest_sentence import letters

    heard = list(
        {letters(h.text): h for h in reversed(utterance.hypotheses) if h.score > _LEAST_HYPOTHESIS_SCORE}.values()
    )
    exact = [next(filter(None, (grammar.order(h.text) for grammar in grammars)), None) for h in heard]
    if exact[0] and all(order == exact[0] for order in exact):
        return exact[0], _EXACT_MATCH
    if not (options := _options(utterance, heard, grammars, wordnet)):
        return None
    meant = float(expit(_MEANT[0] * (_MEANT[1] - options[0].cost / max(len(letters(utterance.text)), 1))))
    if meant < _LEAST_PROBABILITY:
        return None
    scores = -_EDIT * np.array([option.cost for option in options])
    if utterance.encoding and len(options) > 1:
        scores += _SOUND * np.array(utterance.encoding.score([option.text for option in options], utterance.called))
    odds = np.exp(scores - scores.max())
    best = options[int(odds.argmax())]
    probability = float(meant / odds.sum())
    own_words = letters(best.text) == letters(utterance.text)
    return best.order, probability if own_words else min(probability, _NEAR_MATCH)
