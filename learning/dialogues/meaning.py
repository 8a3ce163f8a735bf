"""What an utterance may ask for, and how to begin the dialogue about it."""

from collections.abc import Callable
from dataclasses import dataclass

from learning.decision.deeds import Dialogue
from learning.mind import Mind
from learning.world.situation import Situation


@dataclass(frozen=True)
class Meaning:
    """Something that may be wanted, and how to begin the dialogue about it."""

    kind: str
    probability: float
    begin: Callable[[Mind, Situation], Dialogue]
    needs_sight: bool = False  # it is refused if the table cannot be seen
