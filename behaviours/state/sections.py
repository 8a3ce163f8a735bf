"""The sections of the blackboard, one for each subtree. A skill keeps its own state in its own module."""

from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from behaviours.state.exchange import Exchange
from hardware.devices.audio import Sound
from hardware.runtime.jobs import Handle
from learning.decision.deeds import DecisionTrace
from learning.dialogues.meaning import Meaning
from learning.grounding.vocabulary import Language
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

_MOST_BLOCKS = 2000  # of sound
_MOST_OVERHEARD = 500
_SILENCE = Utterance.typed("", addressed=False)


@dataclass(frozen=True)
class Incoming:
    """An utterance as it was heard, and without its wake word."""

    raw: Utterance = _SILENCE
    words: Utterance = _SILENCE


@dataclass(frozen=True)
class EarlyReply:
    """A reply that has begun before the person is known to have finished."""

    text: str
    sound: Handle[None]
    segment: int  # of the person's speech, which it answers
    began: float


@dataclass
class HearingState:
    inbox: deque[Sound | Utterance] = field(default_factory=lambda: deque(maxlen=_MOST_BLOCKS))
    transcribing: bool = False
    draft: Utterance | None = None  # a quick reading of words that may not be over
    calling: bool = False  # the person has called the moving robot, and is still speaking
    heard: deque[Utterance] = field(default_factory=deque)  # waiting to be routed
    incoming: Incoming = field(default_factory=Incoming)  # being routed
    called_until: float = -1.0  # after a wake word by itself


@dataclass
class SpeechState:
    queue: deque[str] = field(default_factory=deque)  # the first is being said
    early: EarlyReply | None = None
    hushed: bool = False  # a wish to break off what is being said


@dataclass
class DialogueState:
    commands: deque[Utterance | Meaning] = field(default_factory=deque)
    answers: deque[Utterance] = field(default_factory=deque)
    exchange: Exchange | None = None
    asking: bool = False
    cut_short: bool = False  # the exchange under way is not wanted
    talk_began: float = 0.0  # the first of the latest exchanges that had no long pause between them
    talk_ended: float | None = None
    weighed: tuple[DecisionTrace, Situation, Language] | None = None  # the last ranking of candidates
    posterior: tuple[float, ...] | None = None  # of the last spoken answer


@dataclass
class OverhearingState:
    on: bool = False
    off_the_record: bool = False  # words said to the robot are not written down either
    queue: deque[Utterance] = field(default_factory=lambda: deque(maxlen=_MOST_OVERHEARD))
    busy: bool = False
    last_heard: float | None = None  # when the open conversation last grew
    wishes: deque[Literal["hush", "erase"]] = field(default_factory=deque)
    dropped: bool = False  # a wish has emptied the queue
    last_kept: str | None = None  # the conversation that "forget that" would erase
    remember_until: float = 0.0
    offer_after: float = 0.0


@dataclass
class SceneState:
    situation: Situation
    recent: int | None = None  # the thing that was moved last
    glance: bool = False  # a wish for a look at the table when there is nothing else to do
    glancing: bool = False


@dataclass
class MotionState:
    moving: bool = False
    enabling: bool = False  # the operator's wish to turn the motors on
    route: tuple[tuple[float, ...], ...] = ()  # that the fingertips will take
