"""The context from the last few turns, which the next utterance may refer to."""

from dataclasses import dataclass, field

from hardware.devices.audio import Audio
from learning.concepts.attention import Ended
from learning.decision.policy import Override
from learning.grounding.parses import Parse
from learning.language.config_commands import Order
from learning.store.schema import Lesson


@dataclass(frozen=True)
class Reversal:
    """How to undo a lesson: restore the items that it replaced, and erase those that it added."""

    name: str
    restore: tuple[Lesson, ...]
    erase: tuple[Lesson, ...]


@dataclass
class Discourse:
    """Only the thread that runs the dialogues changes it."""

    last_talk: Ended | None = None
    last_parses: list[Parse] = field(default_factory=list)  # of the last motion, in case the person corrects it
    last_phrase: tuple[Order, Audio] | None = None
    last_lesson: Reversal | None = None
    latest: tuple[Lesson, ...] = ()  # what the last motion taught, in case the person objects to it
    offers_declined: int = 0
    override: Override | None = None
