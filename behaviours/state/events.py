"""All that the robot does, as one stream of typed events. None carries overheard words."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from hardware.runtime.arrays import Point
from learning.world.situation import Action, Situation


@dataclass(frozen=True)
class Event:
    time: float = field(default=0.0, kw_only=True)

    def as_json(self) -> dict[str, Any]:
        return {"event": type(self).__name__.lower(), **asdict(self)}


Listener = Callable[[Event], None]


@dataclass(frozen=True)
class SeenAction:
    """An action with the centres of its things, as the robot saw them before moving."""

    verb: str
    object: Point
    landmark: Point | None

    @classmethod
    def of(cls, action: Action, situation: Situation) -> "SeenAction":
        def centre(identity: int) -> Point:
            x, y, z = situation.thing(identity).centre.round(4).tolist()
            return x, y, z

        return cls(action.verb, centre(action.thing), None if action.landmark is None else centre(action.landmark))


@dataclass(frozen=True)
class Heard(Event):
    text: str


@dataclass(frozen=True)
class Said(Event):
    text: str


@dataclass(frozen=True)
class Asked(Event):
    text: str
    kind: str
    role: str | None
    action: SeenAction | None
    confidence: float
    showing: str | None = None


@dataclass(frozen=True)
class Acted(Event):
    action: SeenAction
    ok: bool
    text: str
    confidence: float


@dataclass(frozen=True)
class Refused(Event):
    reason: str


@dataclass(frozen=True)
class Stopped(Event):
    reason: str


@dataclass(frozen=True)
class Watching(Event):
    text: str
    verb: str | None


@dataclass(frozen=True)
class Learned(Event):
    what: str
    name: str


@dataclass(frozen=True)
class Presenting(Event):
    pass


@dataclass(frozen=True)
class Commanded(Event):
    name: str
    slots: dict[str, str]
    by_arm: bool = False


@dataclass(frozen=True)
class ConceptHeard(Event):
    name: str | None
    reaction: str
    private: bool

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"event": "concept"}


@dataclass(frozen=True)
class Kept(Event):
    what: str
    why: str


@dataclass(frozen=True)
class Forgot(Event):
    what: str
    why: str


@dataclass(frozen=True)
class TrialStarted(Event):
    name: str
    left: int
    note: str


@dataclass(frozen=True)
class TrialEnded(Event):
    name: str
    mark: str


@dataclass(frozen=True)
class Overridden(Event):
    how: str


@dataclass(frozen=True)
class Notice(Event):
    text: str


@dataclass(frozen=True)
class Error(Event):
    message: str


_WORDED_FIELDS = ("text", "reason", "message")  # which may quote a person


def words_in(event: Event) -> str:
    slots = event.slots.values() if isinstance(event, Commanded) else ()
    return " ".join([*(getattr(event, name, "") for name in _WORDED_FIELDS), *map(str, slots)])


def wordless(event: Event) -> Event:
    """What happened, without anything that may quote a person."""
    if isinstance(event, Commanded):
        return replace(event, slots={})
    emptied: dict[str, Any] = {name: "" for name in _WORDED_FIELDS if hasattr(event, name)}
    return replace(event, **emptied)
