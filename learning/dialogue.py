"""A dialogue is a generator. It yields what the robot should do next, and is sent what came of it.

The tree's Confirm subtree asks each question, and its Execute subtree carries out each deed.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal, TypeVar

from learning.replies import Reply, verdict
from learning.situation import Action, Situation
from learning.understanding import Candidate
from perception.hearing import Utterance
from perception.watching import Tracks

T = TypeVar("T")
Slot = Literal["object", "landmark"]


@dataclass(frozen=True, eq=False)
class Weighing:
    """Why a decision went as it did."""

    ranking: tuple[Candidate, ...] = ()
    margin: float = 0.0
    confidence: float = 1.0


_PLAIN = Weighing()


@dataclass(frozen=True)
class Question:
    """`about` is a thing to look at while asking."""

    kind: str
    text: str
    guess: Action | None = None
    role: Slot | None = None
    about: int | None = None
    why: Weighing = _PLAIN


@dataclass(frozen=True)
class Refusal:
    reason: str
    why: Weighing = _PLAIN


@dataclass(frozen=True)
class Act:
    """`text` is the action in words, and `it` is the name of the thing to be moved."""

    action: Action
    text: str
    it: str
    why: Weighing = _PLAIN


@dataclass(frozen=True)
class Tell:
    """`learned` is a kind of lesson and its name."""

    text: str
    learned: tuple[str, str] | None = None
    about: int | None = None


@dataclass(frozen=True)
class Watch:
    """Say `text`, then follow what the person moves. `verb` is the name that they gave the motion, if they did."""

    text: str
    verb: str | None = None


Decision = Question | Refusal | Act | Tell | Watch


@dataclass(frozen=True)
class Outcome:
    """`answer` is None after silence. `ok` is None for an action that was never begun."""

    situation: Situation
    answer: Utterance | None = None
    ok: bool | None = None
    tracks: Tracks | None = None


Talk = Generator[Decision, Outcome, T]
Dialogue = Talk[None]
NEVER_MIND = Refusal("All right, never mind.")


def agrees(text: str, about: int | None = None) -> Talk[bool]:
    """Ask a yes-or-no question, and once more if the answer is neither. Silence is a no."""
    for _ in range(2):
        answer = (yield Question("confirm", text, about=about)).answer
        if not answer or (reply := verdict(answer)):
            return bool(answer) and reply is Reply.YES
    return False
