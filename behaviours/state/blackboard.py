"""What the leaves share: the robot's parts, and the blackboard.

py_trees' own blackboard is one for the whole process, is untyped, and can keep erased values, so it is not used.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

from behaviours.state.events import Event, Listener, Refused, Said
from behaviours.state.exchange import Exchange
from hardware.body.settings import Table
from hardware.control.navigation import Navigator
from hardware.control.performer import Performer
from hardware.devices.audio import Sound, Speaker
from hardware.devices.camera import Camera
from hardware.devices.head import Head
from hardware.devices.mobile_base import Laser
from hardware.runtime.arrays import Array
from hardware.runtime.clock import Clock
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle, Worker
from hardware.safety.stop_latch import StopLatch
from learning.concepts.attention import Attention
from learning.concepts.sensitivity import Sensitivity
from learning.concepts.settings import ConceptSettings
from learning.decision.deeds import Act, DecisionTrace, Drive, Park, Question
from learning.dialogues.meaning import Meaning
from learning.dialogues.tour import Tour
from learning.grounding.vocabulary import Language
from learning.language.config_commands import Order
from learning.mind import Mind
from learning.world.situation import Situation
from perception.speech.pipeline import Hearing
from perception.speech.utterance import Utterance
from perception.vision.tracker import Tracker

MOST_WAITING, OK = 20, "OK."


class Ear(Protocol):
    pressed: bool

    @property
    def working(self) -> bool: ...

    def read(self) -> list[Sound]: ...


class Keeper(Protocol):
    """Writes down what a privacy filter has passed. Only the thinker calls it."""

    def keep(self, events: Sequence[Event]) -> None: ...

    def erase(self, since: float) -> int:
        """Takes the words out of all that it has written since then, and says in how many places. Raises OSError."""


@dataclass(frozen=True)
class Parts:
    """Only jobs of the `listener` touch `hearing`, only those of the `attender` touch `attention`, only those of the
    `looker` touch the camera and the tracker, and only those of the `thinker` change the mind.
    `obey` carries out an order, and gives what to say."""

    clock: Clock
    latch: StopLatch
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
    looker: Worker
    describer: Worker  # embeds the pictures of new things ahead of need
    attention: Attention
    concepts: ConceptSettings
    sensitivity: Sensitivity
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
    segment: int
    began: float


@dataclass(frozen=True)
class Incoming:
    """An utterance as it was heard, and without its wake word."""

    raw: Utterance
    words: Utterance


_SILENCE = Utterance.typed("", addressed=False)


@dataclass
class Board:
    """Only the tree's thread changes it. Any other thread may append to `inbox` and `posted`, and set `glance`."""

    parts: Parts
    situation: Situation
    listeners: list[Listener] = field(default_factory=list)
    keepers: list[Keeper] = field(default_factory=list)
    inbox: deque[Sound | Utterance] = field(default_factory=lambda: deque(maxlen=2000))
    posted: deque[Event] = field(default_factory=deque)  # by other threads, for the next tick to emit
    heard: deque[Utterance] = field(default_factory=deque)
    incoming: Incoming = Incoming(_SILENCE, _SILENCE)
    calling: bool = False  # the person has called the moving robot, and is still speaking
    privacy_wishes: deque[Literal["hush", "erase"]] = field(default_factory=deque)
    overheard_dropped: bool = False
    off_the_record: bool = False
    last_kept: str | None = None  # the conversation that "forget that" would erase
    talk_began: float = 0.0  # the first of the latest exchanges that had no long pause between them
    talk_ended: float | None = None
    met_visitor: bool = False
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
    cut_short: bool = False  # the exchange under way is not wanted
    hushed: bool = False  # a wish to break off what is being said
    attending: bool = False
    transcribing: bool = False
    asking: bool = False
    moving: bool = False
    enabling: bool = False  # the operator's wish
    glancing: bool = False
    glance: bool = False  # a wish for a look at the table when there is nothing else to do
    route: tuple[tuple[float, ...], ...] = ()
    weighed: tuple[DecisionTrace, Situation, Language] | None = None  # the last ranking of candidates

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
    def underway(self) -> bool:
        """Whether the robot moves, is about to, or is between two steps of a command."""
        exchange = self.exchange
        if not exchange or self.question:
            return False
        between_steps = exchange.moved is not None and exchange.decision is None and not exchange.over
        return self.moving or between_steps or isinstance(exchange.decision, Act | Park | Drive)

    @property
    def deciding(self) -> bool:
        """Whether a command has been taken up, and nothing has come of it yet."""
        exchange = self.exchange
        return bool(
            exchange and isinstance(exchange.command, Utterance) and not exchange.decision and not exchange.over
        )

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
            or self.posted
            or self.heard
            or self.privacy_wishes
            or self.commands
            or self.answers
            or self.overheard
            or self.speech
        )
        busy = (
            self.cut_short
            or self.transcribing
            or self.attending
            or self.glancing
            or (self.enabling and not self.exchange)
        )
        return not (queued or busy) and (self.asking or not self.exchange or self.exchange.held_since is not None)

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
