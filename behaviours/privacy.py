"""The privacy filters. Nothing else writes speech down, so a branch that is cut short leaks nothing."""

from py_trees.behaviour import Behaviour

from behaviours.board import Board
from behaviours.events import Forgot
from behaviours.leaves import Job, Step, steps
from hardware.handles import Handle


def _forget(board: Board) -> None:
    board.overheard.clear()
    board.emit(Forgot("overheard talk", "it was not addressed to the robot"))


def attend(board: Board) -> Behaviour:
    overheard = Step("Overheard talk?", board, lambda board: bool(board.overheard))
    return steps("Attend", overheard, Step("Privacy filter", board, _forget))


class KeepExchange(Job[None]):
    """Writes what was said to the robot, and what it did about it."""

    def start(self) -> Handle[None]:
        events = [event for event in self.board.current.events if not isinstance(event, Forgot)]

        def keep() -> None:
            for keeper in self.board.keepers:
                keeper(events)

        return self.parts.thinker.start(keep)
