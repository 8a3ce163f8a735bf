"""What the tree asks of a skill: which words are its own, and the subtrees that carry out its deeds."""

from collections.abc import Callable
from typing import Any

from py_trees.behaviour import Behaviour

from behaviours.nodes.composites import steps
from behaviours.nodes.leaves import Condition
from behaviours.state.blackboard import Board
from learning.decision.deeds import Deed
from learning.dialogues.meaning import Meaning
from learning.mind import Mind
from learning.world.situation import Situation
from perception.speech.utterance import Utterance


class Skill:
    """A meaning begins a dialogue, which yields questions and deeds. A skill overrides only what it needs."""

    def request_in(self, utterance: Utterance, mind: Mind) -> Meaning | None:
        """For a fixed wording. It must be quick and change nothing, since a tick may call it."""
        return None

    def command_in(self, utterance: Utterance, mind: Mind, situation: Situation) -> Meaning | None:
        """For words that are nobody's request. It may be slow, and must change nothing."""
        return None

    def branches(self, board: Board) -> list[Behaviour]:
        """One `branch_for` each kind of deed that it carries out."""
        return []

    def when_idle(self, board: Board) -> list[Behaviour]:
        """Nodes that are ticked while there is no exchange."""
        return []


def branch_for(
    kind: type[Deed] | tuple[type[Deed], ...],
    name: str,
    board: Board,
    work: Behaviour,
    only: Callable[[Any], bool] = lambda deed: True,
) -> Behaviour:
    def wanted(board: Board) -> bool:
        deed = board.current.decision
        return isinstance(deed, kind) and only(deed)

    return steps(name, Condition(f"{name}?", board, wanted, reads="dialogue"), work)
