"""Which order, if any, an utterance is: by the user's own phrases and templates, or by the config's wordings."""

from functools import partial

from learning.dialogues.meaning import Meaning
from learning.dialogues.own_phrases import own_command
from learning.grounding.action_scores import Scorer, margin
from learning.grounding.parses import parse
from learning.language.config_commands import Order
from learning.language.parser import Reading
from learning.language.tagger import Role
from learning.mind import Mind
from learning.templates.matcher import match_sentences
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

_WORTH_ASKING = 0.3
_STRONG_RIVAL = 0.5
_IN_DOUBT = 0.9  # below the threshold for acting unasked
_WORD_FOR_WORD = 0.999


def orders_in(utterance: Utterance, mind: Mind) -> list[tuple[str, Order, float]]:
    """What the user's own phrases and templates, and the config's wordings, each make of it; likeliest first."""
    preset = mind.commands.said(utterance.text)
    matches = {
        "own phrase": mind.phrasebook.match(utterance, mind.examples),
        "sentence": match_sentences(utterance, mind.grammars, mind.language.wordnet),
        "preset command": (preset, 0.99) if preset else None,
    }
    found = [(kind, match[0], match[1]) for kind, match in matches.items() if match and isinstance(match[0], Order)]
    return sorted(found, key=lambda each: -each[2])


def _at_the_table(utterance: Utterance, mind: Mind, situation: Situation) -> bool:
    """Whether it is a command in known words, about things that are in view."""
    scorer = Scorer(mind.language, situation)
    best, lead = margin(scorer.rank(parse(utterance, mind.language)))
    reading = best.parse.reading if best else None
    if not (isinstance(reading, Reading) and lead > -1 and max(reading.verbs.values()) == 1):
        return False
    return all(map(scorer.understands, reading.phrases))


def order_in(utterance: Utterance, mind: Mind, situation: Situation) -> Meaning | None:
    """None if no order is likely, or if the words are also a clear command at the table."""
    orders = orders_in(utterance, mind)
    if not orders or orders[0][2] < _WORTH_ASKING or _at_the_table(utterance, mind, situation):
        return None
    kind, order, probability = orders[0]
    inexact = kind == "own phrase" or probability < _WORD_FOR_WORD  # so it may have swallowed a "do not"
    negated = inexact and any(token.role is Role.NEGATION for token in mind.language.tagger.tag(utterance.text))
    disputed = any(other != order and rival > _STRONG_RIVAL for _, other, rival in orders)
    if negated or disputed or utterance.doubtful:
        probability = min(probability, _IN_DOUBT)
    spoken = utterance if kind == "own phrase" else None
    return Meaning(kind, probability, partial(own_command, order, probability, spoken))
