"""Dialogues about concepts: reacting to one, and learning one from talk or from keywords."""

from learning.concepts.attention import Ended
from learning.concepts.concept import MOST_EXAMPLES, REACTIONS, Concept
from learning.decision.deeds import NEVER_MIND, Dialogue, Drive, Question, Refusal, Talk, Tell, agrees
from learning.dialogues.config_command import obey
from learning.dialogues.table_command import free_hand
from learning.language.resources import listing, words_of
from learning.language.short_replies import Reply, verdict
from learning.mind import Mind
from learning.world.situation import Situation

_SAID_AS = {
    "none": "nothing none stay no",
    "approach": "approach come closer",
    "follow": "follow",
    "leave": "leave away",
}
_FILLERS = {"and", "the", "a", "an", "it", "is", "was", "call", "about", "called", "please"}
NO_BASE = "I have no wheels, so I cannot approach, follow or leave."
_TRIES = 3
_LONGEST_NAME = 100  # characters
_MOST_KEYWORDS = 200
_WORDS_QUOTED = 5  # from a conversation, when offering to learn it
_NAME_WORDS = 6  # the longest answer that is expected to each question
_REACTION_WORDS = 8
_KEYWORD_WORDS = 12


def react(concept: Concept, mind: Mind, situation: Situation) -> Dialogue:
    """Carries out the concept's reaction. The robot never says the concept's name, which may be private."""
    if concept.reaction not in REACTIONS:
        order = mind.commands.parse(concept.reaction)
        if (yield from agrees(f"Shall I {mind.commands.worded(order)}?")):
            yield from obey(order, mind, situation)
        return
    if (yield from free_hand(mind, situation)).ok:
        yield Drive(concept.reaction)


def _words(question: Question) -> Talk[list[str]]:
    answer = (yield question).answer
    if not answer or verdict(answer) is Reply.CANCEL:
        return []
    return [word for word in words_of(answer.text) if word not in _FILLERS]


def _reaction(mind: Mind) -> Talk[str | None]:
    text = "What shall I do when it comes up: nothing, approach, follow or leave?"
    for _ in range(_TRIES):
        if not (answer := (yield Question("reaction", text, most_words=_REACTION_WORDS)).answer):
            return None
        chosen = [name for name, forms in _SAID_AS.items() if set(words_of(answer.text)) & set(forms.split())]
        if order := mind.commands.said(answer.text):
            return str(order)
        if len(chosen) == 1 and (chosen == ["none"] or mind.mobile):
            return chosen[0]
        if verdict(answer) is Reply.CANCEL:
            return None
        text = f"{NO_BASE if len(chosen) == 1 else 'I did not catch that.'} What shall I do instead?"
    return None


def _define(name: str, mind: Mind) -> Talk[Concept | None]:
    """The concept of that name, which is asked about if it is new. Only a clear no makes it not private."""
    if known := next((concept for concept in mind.concepts if concept.name.casefold() == name), None):
        return known
    if not (reaction := (yield from _reaction(mind))):
        return None
    answer = (yield Question("confirm", "Is such talk private?", stakes="privacy")).answer
    return Concept(name=name[:_LONGEST_NAME], reaction=reaction, private=not (answer and verdict(answer) is Reply.NO))


def _with_example(concept: Concept, ended: Ended) -> Concept:
    secret = concept.secret or concept.private or not ended.discreet
    return concept.model_copy(update={"examples": (*concept.examples, ended.gist)[-MOST_EXAMPLES:], "secret": secret})


def _learned(concept: Concept, mind: Mind) -> Tell:
    mind.teach([concept])
    keeping = "I will forget such talk." if concept.private else "I will keep such talk."
    return Tell(f"I have learned {concept.name}. {keeping}", ("concept", concept.name))


def offer(ended: Ended, mind: Mind) -> Dialogue:
    mind.discourse.offers_declined += 1
    if not (yield from agrees("I do not know what that was about. Shall I learn it?", kind="offer")):
        return
    mind.discourse.offers_declined = 0
    aloud = f"I heard {listing(list(ended.dominant[:_WORDS_QUOTED]), 'and')}."
    name = " ".join((yield from _words(Question("name", "What shall I call it?", aloud=aloud, most_words=_NAME_WORDS))))
    concept = (yield from _define(name, mind)) if name else None
    yield _learned(_with_example(concept, ended), mind) if concept else NEVER_MIND


def label(name: str, mind: Mind) -> Dialogue:
    """The person says what the last conversation was about."""
    ended = mind.discourse.last_talk
    mind.discourse.last_talk = None
    if not (ended and ended.gist):
        yield Refusal("I have no finished conversation in mind.")
        return
    concept = yield from _define(name, mind)
    yield _learned(_with_example(concept, ended), mind) if concept else NEVER_MIND


def from_keywords(name: str | None, keywords: str | None, mind: Mind) -> Dialogue:
    name = name or " ".join(
        (yield from _words(Question("name", "What is the concept called?", most_words=_NAME_WORDS)))
    )
    words = [word for word in (keywords or "").split() if word not in _FILLERS]
    if name and not words:
        words = yield from _words(Question("keywords", "Tell me a few of its keywords.", most_words=_KEYWORD_WORDS))
    if not (words and (concept := (yield from _define(name, mind)))):
        yield NEVER_MIND
        return
    yield _learned(
        concept.model_copy(update={"keywords": tuple(dict.fromkeys([*concept.keywords, *words]))[:_MOST_KEYWORDS]}),
        mind,
    )
