"""What the tree knows of the command in hand."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from behaviours.events import Event, Listener, Refused, Said
from hardware.arrays import Array
from hardware.audio import Sound
from hardware.base import Laser, Scan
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
from learning.dialogue import Decision, Dialogue, Meaning, Outcome, Question, Weighing
from learning.language import Language
from learning.mind import Mind
from learning.orders import Order
from learning.situation import Action, Situation
from learning.touring import Tour
from perception.hearing import Hearing, Utterance
from perception.tracking import Tracker


@dataclass
class Turn:
    question: Question
    answer: Utterance
    scan: Scan | None = None


@dataclass
class Exchange:
    """One command, from the words to the outcome."""

    command: Utterance | Meaning
    events: list[Event]
    began: float
    kind: str = ""  # of its meaning
    probability: float = 1.0
    first: tuple[Weighing, Situation, Language] | None = None  # the ranking before any answer
    turns: list[Turn] = field(default_factory=list)
    moved: tuple[float, Action] | None = None  # when the commanded motion began
    override: str = ""
    passed: bool = False  # by the privacy filter
    replied: float | None = None  # when the first sound began
    dialogue: Dialogue | None = None
    outcome: Outcome | None = None  # of the last decision, for the dialogue's next turn
    decision: Decision | None = None
    blind: str | None = None  # why the table could not be seen
    stale: bool = False  # whether the table may have changed since the last look
    unclear: int = 0  # spoken answers to the open question that were neither yes nor no
    deserted: bool = False  # nobody is there, so the robot gives up without a word
    plan: object = None
    plans: int = 0  # made for the present action
    slipped: bool = False
    before: Situation | None = None
    end: Array | None = None


