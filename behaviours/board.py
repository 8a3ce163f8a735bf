"""What the leaves share: the robot's parts, and the blackboard.

py_trees' own blackboard is one for the whole process, is untyped, and can keep erased values, so it is not used.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from behaviours.events import Event, Listener, Refused, Said
from behaviours.exchange import Exchange
from hardware.arrays import Array
from hardware.audio import Sound
from hardware.base import Laser
from hardware.camera import Camera
from hardware.clock import Clock
from hardware.handles import Handle, Worker
from hardware.head import Head
from hardware.latch import Latch
from hardware.navigation import Navigator
from hardware.performer import Failure, Performer
from hardware.settings import Table
from hardware.voice import Speaker
from learning.concepts.attention import Attention
from learning.concepts.settings import ConceptSettings
from learning.dialogue import Meaning, Question, Weighing
from learning.language import Language
from learning.mind import Mind
from learning.orders import Order
from learning.situation import Situation
from learning.touring import Tour
from perception.hearing import Hearing, Utterance
from perception.tracking import Tracker

MOST_WAITING, OK = 20, "OK."


class Ear(Protocol):
    pressed: bool

    @property
    def working(self) -> bool: ...

    def read(self) -> list[Sound]: ...


@dataclass(frozen=True)
class Parts:
    """Only jobs of the `listener` touch `hearing`, only those of the `attender` touch `attention`, and only those of
    the `thinker` touch the camera, the tracker and the memory. `obey` carries out an order, and gives what to say."""

    clock: Clock
    latch: Latch
    camera: Camera
    performer: Performer[Any]
    head: Head
    speaker: Speaker
    microphone: Ear | None
    hearing: Hearing
    tracker: Tracker
    mind: Mind
    listener: Worker
    thinker: Worker
    attender: Worker
    describer: Worker  # embeds the pictures of new things ahead of need
    attention: Attention
    concepts: ConceptSettings
    laser: Laser | None
    navigator: Navigator | None
    obey: Callable[[Order], str | None]
    table: Table
    face: Array  # where the person's is
    wake_word: str
    look_every: float | None  # seconds between looks while idle


@dataclass(frozen=True)
class Early:
    """A reply that has begun before the person is known to have finished."""

    text: str
    sound: Handle[None]
    spurt: int
    began: float


@dataclass
class Board:
    parts: Parts
    situation: Situation
    listeners: list[Listener] = field(default_factory=list)
    keepers: list[Callable[[Sequence[Event]], None]] = field(default_factory=list)  # of what a privacy filter passes
    inbox: deque[Sound | Utterance] = field(default_factory=lambda: deque(maxlen=2000))  # any thread may append
    commands: deque[Utterance | Meaning] = field(default_factory=deque)
    answers: deque[Utterance] = field(default_factory=deque)
    overheard: deque[Utterance] = field(default_factory=lambda: deque(maxlen=500))
    speech: deque[str] = field(default_factory=deque)  # the first is being said
    exchange: Exchange | None = None
    recent: int | None = None
    called_until: float = -1.0
    overhearing: bool = False
    overheard_at: float | None = None  # when the open conversation last grew
    offer_after: float = 0.0
    remember_until: float = 0.0
    tour: Tour | None = None
    tour_after: float = 0.0
    posterior: tuple[float, ...] | None = None  # of the last spoken answer
    draft: Utterance | None = None  # of words that may not be over
    early: Early | None = None
    corrected: bool = False  # the motion under way is not wanted
    hushed: bool = False  # a wish to break off what is being said
    attending: bool = False
    transcribing: bool = False
    asking: bool = False
    moving: bool = False
    enabling: bool = False  # the operator's wish
    glancing: bool = False
    glance: bool = False  # a wish for a look at the table when there is nothing else to do
    route: tuple[tuple[float, ...], ...] = ()
    weighed: tuple[Weighing, Situation, Language] | None = None  # the last ranking of candidates

    @property
    def current(self) -> Exchange:
        assert self.exchange, "only the Converse subtree may ask for this"
        return self.exchange

    @property
    def question(self) -> Question | None:
        """The one that is open. The listener asks too, so the exchange is read only once."""
        exchange = self.exchange
        decision = exchange.decision if exchange and self.asking else None
        return decision if isinstance(decision, Question) else None

    @property
    def occupied(self) -> bool:
        """Whether the turn is the robot's."""
        return bool(self.answers or (not self.question and (self.commands or self.exchange)))

    @property
    def may_anticipate(self) -> bool:
        busy = self.occupied or self.speech or self.early or self.parts.latch.reason
        question = self.question
        return not busy and (not question or question.foresee is not None)

    @property
    def waiting(self) -> bool:
        """Whether nothing more will happen until the person does something."""
        queued = (
            (self.glance and not self.exchange and not self.parts.latch.reason)
            or self.inbox
            or self.commands
            or self.answers
            or self.overheard
            or self.speech
        )
        busy = self.transcribing or self.attending or self.glancing or (self.enabling and not self.exchange)
        return not (queued or busy) and (self.asking or not self.exchange)

    def emit(self, event: Event) -> None:
        event = replace(event, time=round(self.parts.clock.now(), 3))
        if self.exchange:
            self.exchange.events.append(event)
        for listener in self.listeners:
            listener(event)

    def take_back(self) -> None:
        """An early reply that is not the exchange's own is broken off. It was heard, so it is reported."""
        early, self.early = self.early, None
        if early:
            early.sound.cancel()
            self.emit(Said(early.text))

    def voice(self, text: str) -> None:
        if self.early and self.early.text != (self.speech[0] if self.speech else text):
            self.take_back()
        self.speech.append(text)

    def say(self, text: str) -> None:
        self.voice(text)
        self.emit(Said(text))

    def face(self, identity: int | None) -> None:
        """Turn the head to a thing, or to the person."""
        point = (
            self.situation.thing(identity).centre if identity and identity in self.situation.ids else self.parts.face
        )
        with suppress(Failure):
            self.parts.latch.admit(lambda: self.parts.head.look_at(point))

    def refuse(self, reason: str) -> None:
        if not (self.exchange and self.exchange.deserted):
            self.voice(reason)
        self.emit(Refused(reason))
