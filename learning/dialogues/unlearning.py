"""Dialogues that take a lesson back."""

from learning.decision.deeds import Dialogue, Refusal, Tell
from learning.dialogues.own_phrases import feedback
from learning.dialogues.table_command import objection
from learning.grounding.taught_words import Synonym, TaughtWord
from learning.mind import Mind
from learning.motion.taught_verbs import TaughtVerb


def take_back(mind: Mind) -> Dialogue:
    """The person says that the last thing was wrong, be it a lesson, an own phrase or a motion."""
    if name := mind.take_back():
        yield Tell(f"Sorry. I have taken back that lesson about {name}.")
    elif mind.discourse.last_phrase:
        yield from feedback(mind, wrong=True)
    else:
        yield from objection(mind)


def forget_word(word: str, mind: Mind) -> Dialogue:
    """Forgets a taught word or verb, and its synonyms."""
    synonyms = [each for each in mind.known(Synonym).values() if word in (each.name, each.means)]
    name = word if synonyms else mind.language.names.get(word, word)
    taught = (mind.known(TaughtWord).get(name), mind.known(TaughtVerb).get(name))
    if not (lessons := [*filter(None, taught), *synonyms]):
        yield Refusal(f"Nobody has taught me the word {word!r}.")
        return
    mind.learn(erase=lessons)
    yield Tell(f"I have forgotten what I was taught about {word}.")
