"""What the leaves share.

py_trees' own blackboard is one for the whole process, is untyped, and can keep erased values, so it is not used.
"""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from behaviours.state.events import Event, Listener, Refused, Said
from behaviours.state.exchange import Exchange
from behaviours.state.parts import Parts
from behaviours.state.sections import (
    DialogueState,
    HearingState,
    MotionState,
    OverhearingState,
    SceneState,
    SpeechState,
)
from hardware.runtime.errors import Failure
from learning.decision.deeds import Deed, Question
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

MOST_WAITING = 20  # commands
OK = "OK."


class Keeper(Protocol):
    """Writes down what a privacy filter has passed. Only the thinker calls it."""

    def keep(self, events: Sequence[Event]) -> None: ...

    def erase(self, since: float) -> int:
        """Takes the words out of all that it has written since then, and says in how many places. Raises OSError."""


class Board:
    """Only the tree's thread changes it. Other threads may append to `hearing.inbox` and `posted`, and set wishes."""

    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.listeners: list[Listener] = []
        self.keepers: list[Keeper] = []
        self.posted: deque[Event] = deque()  # for the next tick to emit

        self.hearing = HearingState()
        self.speech = SpeechState()
        self.dialogue = DialogueState()
        self.overhearing = OverhearingState()
        self.scene = SceneState(Situation((), parts.table.centre))
        self.motion = MotionState()

    @property
    def current(self) -> Exchange:
        assert self.dialogue.exchange, "only the Converse subtree may ask for this"
        return self.dialogue.exchange

    @property
    def question(self) -> Question | None:
        """The one that is open."""
        exchange = self.dialogue.exchange
        decision = exchange.decision if exchange and self.dialogue.asking else None
        return decision if isinstance(decision, Question) else None

    @property
    def underway(self) -> bool:
        """Whether the robot moves, is about to, or is between two steps of a command."""
        exchange = self.dialogue.exchange
        if not exchange or self.question:
            return False
        between_steps = exchange.moved is not None and exchange.decision is None and not exchange.over
        about_to_move = isinstance(exchange.decision, Deed) and exchange.decision.moves
        return self.motion.moving or between_steps or about_to_move

    @property
    def held(self) -> bool:
        """Whether the arm waits to be told to go on."""
        exchange = self.dialogue.exchange
        return exchange is not None and exchange.held_since is not None

    @property
    def deciding(self) -> bool:
        """Whether a command has been taken up, and nothing has come of it yet."""
        exchange = self.dialogue.exchange
        commanded = exchange is not None and isinstance(exchange.command, Utterance)
        return bool(exchange and commanded and not exchange.decision and not exchange.over)

    @property
    def occupied(self) -> bool:
        """Whether the turn is the robot's."""
        dialogue = self.dialogue
        return bool(dialogue.answers or (not self.question and (dialogue.commands or dialogue.exchange)))

    @property
    def may_anticipate(self) -> bool:
        busy = self.occupied or self.speech.queue or self.speech.early or self.parts.latch.reason
        question = self.question
        return not busy and (not question or question.foresee is not None)

    @property
    def waiting(self) -> bool:
        """Whether nothing more will happen until the person does something."""
        hearing, dialogue, overhearing = self.hearing, self.dialogue, self.overhearing
        free = not dialogue.exchange
        pending = (
            self.posted,
            hearing.inbox or hearing.transcribing or hearing.heard,
            self.speech.queue,
            dialogue.commands or dialogue.answers or dialogue.cut_short,
            overhearing.queue or overhearing.wishes or overhearing.busy,
            self.scene.glancing or (self.scene.glance and free and not self.parts.latch.reason),
            self.motion.enabling and free,
        )
        return not any(pending) and (free or dialogue.asking or self.held)

    def emit(self, event: Event) -> None:
        event = replace(event, time=round(self.parts.clock.now(), 3))
        if exchange := self.dialogue.exchange:
            exchange.events.append(event)
        for listener in self.listeners:
            listener(event)

    def take_back(self) -> None:
        """An early reply that is not the exchange's own is broken off. It was heard, so it is reported."""
        if early := self.speech.early:
            self.speech.early = None
            early.sound.cancel()
            self.emit(Said(early.text))

    def voice(self, text: str) -> None:
        """Says it, with no event."""
        speech = self.speech
        if speech.early and speech.early.text != (speech.queue[0] if speech.queue else text):
            self.take_back()
        speech.queue.append(text)

    def say(self, text: str) -> None:
        self.voice(text)
        self.emit(Said(text))

    def refuse(self, reason: str) -> None:
        exchange = self.dialogue.exchange
        if not (exchange and exchange.deserted):
            self.voice(reason)
        self.emit(Refused(reason))

    def face(self, identity: int | None) -> None:
        """Turn the head to a thing, or to the person."""
        situation = self.scene.situation
        point = situation.thing(identity).centre if identity and identity in situation.ids else self.parts.face
        with suppress(Failure):
            self.parts.latch.admit(lambda: self.parts.head.look_at(point))
