"""Dialogues in which the person teaches a word by showing a thing, or a verb by moving one."""

from dataclasses import dataclass

import numpy as np

from learning.decision.clarification import description
from learning.decision.deeds import NEVER_MIND, Dialogue, Question, Refusal, Talk, Tell, Watch, agrees
from learning.grounding.action_scores import Scorer
from learning.grounding.appearance_words import Kind
from learning.grounding.descriptions import Describer
from learning.grounding.taught_words import MOST_VIEWS, Synonym, TaughtWord
from learning.grounding.views import View
from learning.grounding.vocabulary import Language
from learning.language.noun_phrases import Phrase
from learning.language.resources import listing
from learning.language.short_replies import verdict
from learning.language.tagger import Role
from learning.mind import Mind
from learning.motion.taught_verbs import TaughtVerb, Unusable, demonstration_in
from learning.world.situation import Situation
from perception.vision.objects import Thing

_CLEAR_SHARE = 0.95  # of the total fit, at which one thing is clearly meant
_TRIES = 3
_LEAST_FIT = 0.05  # of a thing to the phrase
_MOST_NAME_WORDS = 3
_MOST_OPTIONS = 4  # that a question lists
_ENOUGH_DEMONSTRATIONS = 3


@dataclass(frozen=True)
class NameGiven:
    """`subject` is None for "this". `spellings` are other ways in which the word may have been heard."""

    word: str
    noun: bool
    subject: Phrase | None
    proper: bool = False
    spellings: tuple[str, ...] = ()
    doubtful: bool = False  # it may not have been said to the robot


def unteachable(word: str, language: Language) -> str | None:
    """Why the word cannot name a thing, if it cannot."""
    tokens = language.tagger.tag(word)
    if not 0 < len(tokens) <= _MOST_NAME_WORDS:
        return f"{word!r} cannot be a name: give one to three words."
    if len(tokens) == 1 and tokens[0].role not in (Role.LOOK, Role.UNKNOWN, Role.HEAD, Role.INFLECTED):
        return f"I need the word {word!r} for understanding commands. Please choose another."
    if language.kinds.get(tokens[0].value) is Kind.SIZE and len(tokens) == 1:
        return f"I already judge {word!r} by comparing things."
    return None


def word_lesson(word: str, noun: bool, things: list[Thing], mind: Mind, proper: bool = False) -> TaughtWord:
    """More views of a word add to those that it has."""
    language = mind.language
    name = language.names.get(word, word)
    before = mind.known(TaughtWord).get(name)
    kind = language.kinds.get(name)
    views = (*(before.views if before else ()), *(View.of(thing, language.naming) for thing in things))[-MOST_VIEWS:]
    if before:
        return TaughtWord(name=name, noun=before.noun, colour=before.colour, proper=before.proper, views=views)
    noun = kind is Kind.NOUN or (noun and not kind)
    return TaughtWord(
        name=name,
        noun=noun,
        colour=not noun and (kind is Kind.COLOUR or language.is_colour(name)),
        proper=proper and not kind,
        views=views,
    )


def _shown(naming: NameGiven, scorer: Scorer) -> Talk[int | None]:
    situation = scorer.situation
    phrase = naming.subject
    if not phrase and (pointed := situation.held or situation.put_down):
        return pointed
    describer = Describer.by(scorer)
    for attempt in range(_TRIES):
        fits = scorer.fits(phrase or Phrase())
        if fits.max(initial=0) > max(_LEAST_FIT, _CLEAR_SHARE * fits.sum()):
            return situation.ids[int(fits.argmax())]
        if fits.max(initial=0) <= _LEAST_FIT or attempt == _TRIES - 1:
            break
        names = [describer.name(situation.ids[index]) for index in np.flatnonzero(fits > _LEAST_FIT)]
        offer = f", {listing(names, 'or')}" if len(set(names)) == len(names) <= _MOST_OPTIONS else ""
        answer = (yield Question("which", f"Which one do you mean{offer}?", role="object")).answer
        if not answer or verdict(answer):
            yield NEVER_MIND
            return None
        phrase = description(answer.text, scorer.language) or phrase
    yield Refusal("I do not see which thing you mean. Put it down again, and then tell me.")
    return None


def _may_be_a_remark(naming: NameGiven, language: Language) -> bool:
    """Such as "the duck is cute" or "this is a mess". A word that no dictionary has can only be a name."""
    word = naming.word
    wordnet = language.wordnet
    if naming.doubtful:
        return True
    if word in language.names or language.is_colour(word) or naming.proper:
        return False
    head = word.partition(" of ")[0].split()[-1]
    return not naming.noun or (wordnet.knows(head) and not wordnet.mostly_a_thing(head))


def show_word(naming: NameGiven, mind: Mind, situation: Situation) -> Dialogue:
    if reason := unteachable(naming.word, mind.language):
        yield Refusal(reason)
        return
    scorer = Scorer(mind.language, situation)
    if (identity := (yield from _shown(naming, scorer))) is None:
        return
    if _may_be_a_remark(naming, mind.language):
        name = Describer.by(scorer).name(identity)
        article = "called " if naming.proper else "a " * naming.noun
        if not (yield from agrees(f"Shall I learn that {name} is {article}{naming.word}?", identity)):
            yield NEVER_MIND
            return
    lesson = word_lesson(naming.word, naming.noun, [situation.thing(identity)], mind, naming.proper)
    free = [
        text for text in naming.spellings if not mind.language.wordnet.knows(text) and text not in mind.language.names
    ]
    mind.teach([lesson, *(Synonym(name=text, means=lesson.name) for text in free)])
    more = " Show it to me in other ways, and I will know it better." if len(lesson.views) == 1 else ""
    yield Tell(f"{naming.word.capitalize()}. I will remember.{more}", ("word", lesson.name), identity)


def show_verb(name: str, mind: Mind) -> Dialogue:
    if reason := mind.language.unusable_verb(name):
        yield Refusal(reason)
        return
    prompt = f"Show me how to {name}."
    for _ in range(_TRIES - 1):
        try:
            _, shown = demonstration_in((yield Watch(prompt, name)).tracks or {})
        except Unusable as fault:
            prompt = str(fault)
            continue
        before = mind.known(TaughtVerb).get(name)
        lesson = TaughtVerb.learn(name, [*(before.demonstrations if before else ()), shown], mind.table.centre)
        mind.teach([lesson])
        more = (
            " Show me again from another place, to make sure."
            if len(lesson.demonstrations) < _ENOUGH_DEMONSTRATIONS
            else ""
        )
        yield Tell(f"{name.capitalize()}. I will remember.{more}", ("verb", name))
        return
    yield Refusal(f"I could not follow that, so I have not learned {name!r}.")
