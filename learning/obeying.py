"""Carrying out an order. MOVE and BRING use the arm when their things are on the table."""

from learning.commanding import command
from learning.dialogue import Dialogue, Obey
from learning.mind import Mind
from learning.orders import Order, plain
from learning.phrases import Phrase
from learning.situation import Situation
from learning.understanding import Scorer
from perception.hearing import Utterance


def _at_the_table(order: Order, mind: Mind, situation: Situation) -> str | None:
    """The order as a command at the table, if all its things are in view."""
    scorer, names = Scorer(mind.language, situation), mind.language.names
    things = [plain(value) for _, value in order.slots if value != "TABLE"]
    in_view = all(thing in names and scorer.fits(Phrase((names[thing],))).max(initial=0) > 0.5 for thing in things)
    if order.name not in ("MOVE", "BRING") or not things or not in_view or mind.commands.each()[order.name].call:
        return None
    if order.name == "BRING":
        return f"pick up the {things[0]}"
    return f"put the {things[0]} on the {things[1]}" if things[1:] else f"put the {things[0]} down"


def obey(order: Order, mind: Mind, situation: Situation) -> Dialogue:
    text = _at_the_table(order, mind, situation) if order.name in mind.commands.each() else None
    yield Obey(order, by_arm=text is not None)
    if text:
        yield from command(Utterance.typed(text, addressed=True), mind, situation)
