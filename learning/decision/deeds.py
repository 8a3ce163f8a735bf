"""A dialogue is a generator. It yields what the robot should do next, and is sent what came of it.

The tree's Confirm subtree asks each question, and its Execute subtree carries out each deed.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeVar

from learning.grounding.action_scores import Candidate
from learning.language.config_commands import Order
from learning.language.short_replies import Reply, verdict
from learning.world.situation import Action, Situation
from perception.speech.utterance import Utterance
from perception.vision.demonstrations import Tracks

T = TypeVar("T")
OPEN_QUESTIONS = ("name", "keywords", "phrase")  # kinds that any words answer
Slot = Literal["object", "landmark"]


@dataclass(frozen=True, eq=False)
class DecisionTrace:
    """Why a decision went as it did."""

    ranking: tuple[Candidate, ...] = ()
    margin: float = 0.0
    confidence: float = 1.0
    override: str = ""


_PLAIN = DecisionTrace()


@dataclass(frozen=True)
class Question:
    """`about` is a thing to look at while asking. `aloud` is said first, and reaches no event, since it may be private.
    An answer with no wake word has at most `most_words`. `stakes` says what a mistaken answer would set off.
    `foresee` gives the motion that an answer would lead to, and changes nothing."""

    kind: str
    text: str
    guess: Action | None = None
    role: Slot | None = None
    about: int | None = None
    aloud: str = field(default="", repr=False)
    most_words: int = 3
    showing: str | None = None  # the meaning that a lesson points at
    stakes: Literal["motion", "privacy", "talk"] = "motion"
    why: DecisionTrace = _PLAIN
    foresee: "Callable[[Utterance], Act | None] | None" = field(default=None, repr=False, compare=False)


class Deed:
    """Something for the robot to do. The skill that lists its class carries it out."""

    moves: ClassVar[bool] = False  # if so, an objection that comes before it has begun still holds it back


@dataclass(frozen=True)
class Refusal(Deed):
    reason: str
    why: DecisionTrace = _PLAIN


@dataclass(frozen=True)
class Act(Deed):
    """`text` is the action in words, and `it` is the name of the thing to be moved."""

    moves = True
    action: Action
    text: str
    it: str
    may_retry: bool = False
    why: DecisionTrace = _PLAIN


@dataclass(frozen=True)
class Tell(Deed):
    """`learned` is a kind of lesson and its name."""

    text: str
    learned: tuple[str, str] | None = None
    about: int | None = None


@dataclass(frozen=True)
class Watch(Deed):
    """Say `text`, then follow what the person moves. `verb` is the name that they gave the motion, if they did."""

    text: str
    verb: str | None = None


@dataclass(frozen=True)
class Drive(Deed):
    """Approach, follow or leave; or go through `places`, each of which is x, y and perhaps a heading."""

    moves = True
    kind: str
    places: tuple[tuple[float, ...], ...] = ()


@dataclass(frozen=True)
class Obey(Deed):
    """With `by_arm` the order is only announced, and the dialogue goes on to move the thing."""

    order: Order
    by_arm: bool = False


@dataclass(frozen=True)
class Park(Deed):
    moves = True
    it = "my arm"


@dataclass(frozen=True)
class Meet(Deed):
    """Wait for somebody to stand near, and turn to them."""


@dataclass(frozen=True)
class Present(Deed):
    talk: str


Decision = Question | Deed


@dataclass(frozen=True)
class Outcome:
    """`answer` is None after silence. `ok` is None for an action that was never begun."""

    situation: Situation
    answer: Utterance | None = None
    ok: bool | None = None
    retry: bool = False  # the grasp failed, and should be tried once more
    tracks: Tracks | None = None


Talk = Generator[Decision, Outcome, T]
Dialogue = Talk[None]
NEVER_MIND = Refusal("All right, never mind.")


def agrees(text: str, about: int | None = None, kind: str = "confirm", confidence: float = 1.0) -> Talk[bool]:
    """Ask a yes-or-no question, and once more if a typed answer is neither. Silence is a no."""
    for _ in range(2):
        answer = (
            yield Question(
                kind,
                text,
                about=about,
                stakes="motion" if kind == "confirm" else "talk",
                why=DecisionTrace(confidence=confidence),
            )
        ).answer
        if not answer or (reply := verdict(answer)):
            return bool(answer) and reply is Reply.YES
    return False
