"""What words mean for a motion that is under way."""

import re
from dataclasses import replace

from learning.dialogues.router import SKILL, Router
from learning.grounding.parses import NEXT_STEP, is_command, parse
from learning.language.noun_phrases import Phrase
from learning.language.parser import Reading
from learning.language.short_replies import Reply, is_objection, shares, split_reply
from learning.language.tagger import Role
from learning.mind import Mind
from perception.speech.utterance import Utterance

_LIKELY = 0.05  # the share of a hypothesis that is enough to hold the arm
_INSTEAD = re.compile(r"^\W*instead\b(?! of)|\binstead\W*$", re.IGNORECASE)
_OUTCRY = 2  # words


def objects(utterance: Utterance) -> bool:
    """Whether it may begin with a no or a "never mind"."""
    likely = (hypothesis.text for hypothesis, share in shares(utterance) if share > _LIKELY)
    return any(split_reply(text)[0] in (Reply.NO, Reply.CANCEL) or is_objection(text) for text in likely)


def cries_out(utterance: Utterance, mind: Mind) -> bool:
    """Such as "no!" or "wait, my hand is there", which nobody prefaces with a wake word."""
    language = mind.language
    tokens = language.tagger.tag(utterance.text)
    warns = [token.role in (Role.NEGATION, Role.DEFERRAL) for token in tokens]
    imperative = bool(tokens) and warns[0] and bool(language.wordnet.senses(tokens[0].text, "verb"))
    return objects(utterance) or imperative or (len(tokens) <= _OUTCRY and any(warns))


def as_replacement(utterance: Utterance) -> Utterance:
    """Without a first or last "instead", which only says that it takes the place of the held task."""
    texts = (replace(each, text=_INSTEAD.sub("", each.text)) for each in utterance.hypotheses)
    return replace(utterance, hypotheses=tuple(texts))


def says_go_on(utterance: Utterance) -> bool:
    return split_reply(utterance.text) == (Reply.YES, "") and not objects(utterance) and not utterance.doubtful


def lets_it_go_on(utterance: Utterance, mind: Mind, router: Router) -> bool:
    """Whether it is surely praise, a question or a further command. "Put it down" is about the present one."""
    if objects(utterance) or utterance.doubtful:
        return False
    if request := router.request_in(utterance):
        return request.kind in ("praise", "question", SKILL)
    if mind.commands.said(utterance.text):
        return True
    parses = parse(utterance, mind.language)
    reading = parses[0].reading
    if not (is_command(parses) and isinstance(reading, Reading)):
        return False
    thing = reading.thing or Phrase(pronoun=True)
    known = all(word in mind.language.kinds for word in thing.words)
    names_its_thing = not thing.pronoun and (known or (thing.determined and mind.language.is_new_noun(thing)))
    return names_its_thing or bool(re.match(rf"\W*{NEXT_STEP}", utterance.text, re.IGNORECASE))
