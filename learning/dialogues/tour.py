"""A guided tour: offer each exhibit, drive there, and present it to whoever came along."""

from typing import Annotated

from pydantic import ConfigDict, Field

from hardware.runtime.config_model import Checked
from learning.decision.deeds import Dialogue, Drive, Meet, Present, Question, Talk, Tell
from learning.language.short_replies import Reply, verdict

Coordinate = Annotated[float, Field(ge=-100, le=100)]
Text = Annotated[str, Field(min_length=1, max_length=5000)]


class Exhibit(Checked):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: Text
    place: tuple[Coordinate, Coordinate]
    via: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(max_length=100)] = ()
    question: Text
    talk: Text


class Tour(Checked):
    greeting: Text = "Hello. I can show you around."
    farewell: Text = "That was all. Thank you for coming."
    exhibits: Annotated[tuple[Exhibit, ...], Field(min_length=1, max_length=200)]


def _wish(question: str) -> Talk[Reply | None]:
    """An answer that is neither yes nor no gets the question once more. None is silence, or two such answers."""
    for text in (question, f"Sorry, was that a yes or a no? {question}"):
        if not (answer := (yield Question("confirm", text, stakes="talk")).answer):
            return None
        if reply := verdict(answer):
            return reply
    return None


def guide(tour: Tour) -> Dialogue:
    """It ends without a word when the visitor has gone, and then the robot goes back to its place."""
    if not (yield Meet()).ok:
        return
    yield Tell(tour.greeting)
    for exhibit in tour.exhibits:
        if (reply := (yield from _wish(exhibit.question))) not in (Reply.YES, Reply.NO):
            break
        if reply is Reply.YES:
            drive = Drive(f"to {exhibit.name}", (*exhibit.via, exhibit.place))
            if not ((yield drive).ok and (yield Meet()).ok and (yield Present(exhibit.talk)).ok):
                break
    else:
        yield Tell(tour.farewell)
    yield Drive("back to its place", ((0.0, 0.0, 0.0),))
