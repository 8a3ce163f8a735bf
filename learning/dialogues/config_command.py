"""Carrying out an order. MOVE and BRING use the arm when their things are on the table."""

from learning.decision.deeds import Dialogue, Obey
from learning.dialogues.table_command import command
from learning.grounding.action_scores import Scorer
from learning.language.config_commands import Order, plain
from learning.language.noun_phrases import Phrase
from learning.mind import Mind
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

_IN_VIEW = 0.5  # how well a thing must fit its name


def _at_the_table(order: Order, mind: Mind, situation: Situation) -> str | None:
    """The order as a command at the table, if all its things are in view."""
    things = [plain(value) for _, value in order.slots if value != "TABLE"]
    if order.name not in ("MOVE", "BRING") or not things or mind.commands.each()[order.name].call:
        return None
    scorer, names = Scorer(mind.language, situation), mind.language.names
    phrases = (Phrase((names[thing],) if thing in names else tuple(thing.split())) for thing in things)
    if not all(scorer.understands(phrase) and scorer.fits(phrase).max(initial=0) > _IN_VIEW for phrase in phrases):
        return None
    if order.name == "BRING":
        return f"pick up the {things[0]}"
    return f"put the {things[0]} on the {things[1]}" if things[1:] else f"put the {things[0]} down"


def obey(order: Order, mind: Mind, situation: Situation) -> Dialogue:
    text = _at_the_table(order, mind, situation) if order.name in mind.commands.each() else None
    yield Obey(order, by_arm=text is not None)
    if text:
        yield from command(Utterance.typed(text, addressed=True), mind, situation)
