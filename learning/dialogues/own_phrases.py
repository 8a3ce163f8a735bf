"""Dialogues about commands in the user's own words: obeying one, and the lesson that teaches them."""

from contextlib import suppress

from learning.decision.deeds import NEVER_MIND, Dialogue, Question, Refusal, Tell, agrees
from learning.dialogues.config_command import obey
from learning.language.config_commands import Order, OutOfRange, plain
from learning.language.resources import words_of
from learning.language.short_replies import Reply, is_objection, is_praise, verdict
from learning.mind import Mind
from learning.phrasebook.associations import Book
from learning.phrasebook.examples import LONGEST_PHRASE
from learning.phrasebook.training import Silent
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

_LEARNED = 0.75  # the link strength that three agreeing examples reach
_MOST_TRIES = 6  # for each meaning, in one lesson
_SIGNALS = {"YES": "say yes", "NO": "say no", "STOP": "tell me to stop", "WAKE": "call me"}
_SIGNAL_EXAMPLES = 3  # asked for when only one signal is taught
_MOST_ANSWER_WORDS = 40


def own_command(
    order: Order, probability: float, spoken: Utterance | None, mind: Mind, situation: Situation
) -> Dialogue:
    """`spoken` is the utterance if it was a learned phrase. A yes, or praise afterwards, makes it one more example."""
    if isinstance(order, OutOfRange):
        yield Refusal(order.name)
        return
    mind.discourse.latest = ()
    mind.discourse.last_phrase = (order, spoken.audio) if spoken and spoken.audio and not spoken.called else None
    if probability < mind.dialogue.utilities.act_above:
        if not (yield from agrees(f"Shall I {mind.commands.worded(order)}?", confidence=probability)):
            mind.discourse.last_phrase = None
            yield NEVER_MIND
            return
        reinforce(mind, wrong=False)
    yield from obey(order, mind, situation)


def reinforce(mind: Mind, wrong: bool) -> bool:
    last = mind.discourse.last_phrase
    mind.discourse.last_phrase = None
    if not last or mind.learning.frozen or not mind.learning.keep_sound:
        return False
    with suppress(Silent):
        mind.learn([mind.phrasebook.example(mind.new_name(), *last, wrong)])
    return True


def feedback(mind: Mind, wrong: bool) -> Dialogue:
    learned = ("phrase", "a correction" if wrong else "an example") if reinforce(mind, wrong) else None
    yield Tell("Sorry. I will ask next time." if wrong else "Thank you.", learned)


def _weakest(book: Book, tries: dict[str, int], mind: Mind) -> Order | str | None:
    """The least learned meaning that has tries left.

    Names come first, since a command's pattern is learned by cutting the names out of it.
    """
    for meanings in (mind.commands.names, list(mind.commands.each())):
        if due := [m for m in meanings if book.strength(m) < _LEARNED and tries.get(m, 0) < _MOST_TRIES]:
            meaning = min(due, key=lambda m: (book.strength(m), tries.get(m, 0)))
            tries[meaning] = tries.get(meaning, 0) + 1
            if command := mind.commands.each().get(meaning):
                values = [mind.commands.slots[slot] for slot in command.slots]
                drawn = [options[mind.rng.integers(len(options))] for options in values]
                return Order(meaning, tuple(zip(command.slots, drawn, strict=True)))
            return meaning
    return None


def _prompt(meaning: Order | str, mind: Mind) -> str:
    if isinstance(meaning, Order):
        return f"{mind.commands.situation(meaning)} What do you say to me?"
    if meaning in _SIGNALS:
        return f"How do you {_SIGNALS[meaning]}?"
    return f"I am pointing at the {plain(meaning)}. What is that?"


def lesson(mind: Mind, signal: str | None) -> Dialogue:
    """Each example counts at once, so the person may break off at any time. With a `signal`, only that is taught."""
    tries = dict[str, int]()
    asked = 0
    again = None
    while (
        meaning := again
        or (signal if asked < _SIGNAL_EXAMPLES else None)
        or (None if signal else _weakest(mind.book, tries, mind))
    ):
        answer = (
            yield Question("phrase", _prompt(meaning, mind), most_words=_MOST_ANSWER_WORDS, showing=str(meaning))
        ).answer
        if not answer or words_of(answer.text)[-1:] == ["enough"] or (not signal and verdict(answer) is Reply.CANCEL):
            break
        again = meaning
        if is_objection(answer.text):
            mind.learn(erase=mind.discourse.latest)
            mind.discourse.latest = ()
            yield Tell("I have dropped the last example.")
        elif is_praise(answer.text):
            yield Tell("Thank you.")
        elif not answer.audio or answer.audio.duration > LONGEST_PHRASE:
            yield Refusal("Phrases are learned from sound, so please say it aloud, and briefly.")
        else:
            with suppress(Silent):
                mind.discourse.latest = (mind.phrasebook.example(mind.new_name(), meaning, answer.audio),)
                mind.learn(mind.discourse.latest)
                again = None
                asked = asked + 1
                yield Tell("", ("phrase", str(meaning)))
    yield Tell(f"Thank you. I have learned from {asked} examples.")
