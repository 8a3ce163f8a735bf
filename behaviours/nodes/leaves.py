"""The few kinds of node that every subtree is made of."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence
from py_trees.decorators import Decorator

from behaviours.state.blackboard import Board
from hardware.runtime.errors import Failure, Problem
from hardware.runtime.jobs import Handle

T = TypeVar("T")


class Leaf(Behaviour):
    def __init__(self, name: str, board: Board) -> None:
        super().__init__(name)
        self.board, self.parts = board, board.parts


class Step(Leaf):
    """A question or a quick deed, which succeeds unless its function returns False."""

    def __init__(self, name: str, board: Board, function: Callable[[Board], bool | None]) -> None:
        super().__init__(name, board)
        self._function = function

    def update(self) -> Status:
        return Status.FAILURE if self._function(self.board) is False else Status.SUCCESS


class Job(Leaf, Generic[T]):
    """Slow work: started once, polled on each tick, and cancelled by its own handle if the leaf is cut short."""

    _handle: Handle[T] | None = None
    failure: Exception | None = None
    moves = False  # if so, it leaves the last word about a stop to the Stopped branch

    @abstractmethod
    def start(self) -> Handle[T]: ...

    def finish(self, result: T) -> None:
        """Use the result."""

    def fail(self, reason: str) -> None:
        self.board.refuse(reason)

    def release(self) -> None:
        """Undo what `start` set, however the job ended."""

    def initialise(self) -> None:
        self.feedback_message = ""
        self._handle = self.start()

    def update(self) -> Status:
        if not (self._handle and self._handle.done()) or (self.moves and self.parts.latch.reason):
            return Status.RUNNING
        try:
            self.finish(self._handle.result())
        except (Failure, Problem) as failure:
            self.failure = failure
            self.fail(str(failure))
            return Status.FAILURE
        return Status.SUCCESS

    def terminate(self, new_status: Status) -> None:
        handle, self._handle = self._handle, None
        if handle:
            handle.cancel()
            self.release()


class Always(Decorator):
    """Keeps a branch of the root alive, whatever its last round came to."""

    def update(self) -> Status:
        return Status.RUNNING


class Loop(Decorator):
    """Runs its child again for as long as that ends in `again`, and then ends as the child did."""

    def __init__(self, name: str, child: Behaviour, again: Status) -> None:
        super().__init__(name, child)
        self._again = again

    def update(self) -> Status:
        return Status.RUNNING if self.decorated.status is self._again else self.decorated.status


def steps(name: str, *children: Behaviour) -> Sequence:
    return Sequence(name, memory=True, children=list(children))


def either(name: str, *children: Behaviour) -> Selector:
    return Selector(name, memory=True, children=list(children))
