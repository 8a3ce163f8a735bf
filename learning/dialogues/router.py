"""Holds the classifiers against each other, so that none steals what is another's."""

from functools import partial

from learning.decision.clarification import description, unprefaced
from learning.decision.deeds import OPEN_QUESTIONS, Question
from learning.dialogues.fixed_requests import request_in
from learning.dialogues.meaning import Meaning
from learning.dialogues.own_phrases import own_command
from learning.dialogues.table_command import command, correct
from learning.grounding.action_scores import Scorer, is_command, margin, parse
from learning.language.config_commands import Order
from learning.language.parser import Reading
from learning.language.short_replies import Reply, split_reply
from learning.language.tagger import Role
from learning.mind import Mind
from learning.templates.matcher import match_sentences
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

TABLE_COMMAND = "table command"
_WORTH_ASKING, _IN_DOUBT = 0.3, 0.9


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


def meaning_of(utterance: Utterance, mind: Mind, situation: Situation) -> Meaning:
    if request := request_in(utterance, mind.language):
        return request
    reply, rest = split_reply(utterance.text)
    if reply is Reply.NO and mind.discourse.last_parses and description(rest, mind.language):
        return Meaning("correction", 1.0, partial(correct, utterance))
    orders = orders_in(utterance, mind)
    if not orders or orders[0][2] < _WORTH_ASKING or _at_the_table(utterance, mind, situation):
        return Meaning(TABLE_COMMAND, 1.0, partial(command, utterance))
    kind, order, probability = orders[0]
    # A near match may have swallowed a "do not", and two classifiers may disagree.
    negated = (kind == "own phrase" or probability < 0.999) and any(
        token.role is Role.NEGATION for token in mind.language.tagger.tag(utterance.text)
    )
    if negated or utterance.doubtful or any(other != order and rival > 0.5 for _, other, rival in orders):
        probability = min(probability, _IN_DOUBT)
    return Meaning(
        kind, probability, partial(own_command, order, probability, utterance if kind == "own phrase" else None)
    )


def instead_of_answer(answer: Utterance, question: Question, mind: Mind, situation: Situation) -> Meaning | None:
    """The meaning of a request or a clear command that is given while a question is open."""
    reply, rest = split_reply(answer.text)
    if not rest or question.kind in OPEN_QUESTIONS:
        return None
    if request := request_in(answer, mind.language):
        return request
    if question.kind == "reaction":  # whose answer may be a command to keep for later
        return None
    fresh = unprefaced(answer)
    ordered = not reply and mind.commands.said(answer.text)
    # A question about a command at the table takes in a new command by itself.
    at_the_table = not question.why.ranking and is_command(parse(fresh, mind.language))
    return meaning_of(fresh, mind, situation) if ordered or at_the_table else None
