"""The few kinds of leaf that every subtree is made of."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.state.blackboard import Board
from hardware.runtime.errors import Failure, Problem
from hardware.runtime.jobs import Handle

T = TypeVar("T")


class Leaf(Behaviour):
    """`reads` and `writes` name the sections of the blackboard that it uses, and the console shows them.

    A leaf may read what it writes. Emitting an event counts as neither.
    """

    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()

    def __init__(self, name: str, board: Board) -> None:
        super().__init__(name)
        self.board = board
        self.parts = board.parts


class Condition(Leaf):
    """A question, which changes nothing. `reads` has spaces between its names."""

    def __init__(self, name: str, board: Board, holds: Callable[[Board], bool], reads: str) -> None:
        super().__init__(name, board)
        self._holds = holds
        self.reads = tuple(reads.split())

    def update(self) -> Status:
        return Status.SUCCESS if self._holds(self.board) else Status.FAILURE


class Step(Leaf):
    """A quick deed, which succeeds unless its function returns False."""

    def __init__(
        self, name: str, board: Board, do: Callable[[Board], bool | None], reads: str = "", writes: str = ""
    ) -> None:
        super().__init__(name, board)
        self._do = do
        self.reads = tuple(reads.split())
        self.writes = tuple(writes.split())

    def update(self) -> Status:
        return Status.FAILURE if self._do(self.board) is False else Status.SUCCESS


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
