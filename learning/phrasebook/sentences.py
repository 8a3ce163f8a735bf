"""Commands from a user's own hassil templates. The nearest sentences to what was heard are scored against the sound."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit

from hardware.problems import Problem
from learning.english import words_of
from learning.orders import Order
from learning.stored import Lesson
from perception.hearing import Utterance

if TYPE_CHECKING:
    from hassil.intents import Intents

_RESCORED, _FARTHER = (
    6,
    5,
)  # how many sentences are scored against the sound, and how many edits behind the best one may be
_EDIT, _SOUND = 0.6, 0.6  # nats for each edit, and the weight of the recogniser's log probability
_MEANT = (25.0, 0.36)  # the slope and middle of the probability, by the share of letters that differ
_HINT_WORDS = 60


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
        from learning.phrasebook.nearest import Search

        return Search(self.intents, text).nearest()

    def check(self) -> None:
        """Raises Problem."""
        try:
            if not self.nearest("a"):
                raise Problem("it holds no sentences")
        except Problem:
            raise
        except Exception as error:  # hassil checks nothing, and fails wherever the shape is wrong
            raise Problem(f"not hassil intents and lists ({type(error).__name__}: {str(error)[:200]})") from None

    def order(self, text: str) -> Order | None:
        from hassil import recognize

        result = recognize(text, self.intents)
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
        words, phrases = set[str](), []
        for value in values:
            if set(said := words_of(str(value))) - words and len(words) < _HINT_WORDS:
                words |= set(said)
                phrases.append(" ".join(said))
        example = max(self.nearest(" ".join(phrases[::4])), key=len)
        return f"{', '.join(phrases).capitalize()}. {example[:120].capitalize()}."


def match_sentences(utterance: Utterance, grammars: Sequence[Sentences]) -> tuple[Order, float] | None:
    if not grammars:
        return None
    from learning.phrasebook.nearest import letters, spelled

    heard = {letters(h.text): h for h in reversed(utterance.hypotheses) if h.score > -3}
    exact = [
        next(filter(None, (g.order(t) for g in grammars for t in (h.text, spelled(h.text)))), None)
        for h in heard.values()
    ]
    if exact[0] and all(order == exact[0] for order in exact):
        return exact[0], 0.999
    edits: dict[tuple[str, int], float] = defaultdict(lambda: np.inf)
    for hypothesis in heard.values():
        for index, grammar in enumerate(grammars):
            for text, distance in grammar.nearest(hypothesis.text).items():
                edits[text, index] = min(edits[text, index], distance - hypothesis.score / 2)
    fewest, options = min(edits.values()), dict[str, tuple[str, Order, float]]()
    for (text, index), cost in sorted(edits.items(), key=lambda pair: pair[1]):
        if cost <= fewest + _FARTHER and len(options) < _RESCORED and (order := grammars[index].order(text)):
            options.setdefault(repr((order.name, sorted(order.slots))), (text, order, cost))
    meant = float(expit(_MEANT[0] * (_MEANT[1] - fewest / max(len(letters(utterance.text)), 1))))
    if not options or meant < 0.05:
        return None
    texts, orders, costs = zip(*options.values(), strict=True)
    scores = -_EDIT * np.array(costs)
    if utterance.encoding and len(texts) > 1:
        scores += _SOUND * np.array(utterance.encoding.score(texts, utterance.called))
    odds = np.exp(scores - scores.max())
    # Words that no template holds may change what is meant, so such a command is always checked.
    return orders[int(odds.argmax())], float(meant / odds.sum()) * (1.0 if fewest <= 2 else 0.9)
