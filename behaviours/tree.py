"""The whole tree."""

from py_trees.behaviour import Behaviour
from py_trees.behaviours import Running
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Selector, Sequence
from py_trees.decorators import FailureIsSuccess

from behaviours.anticipate import anticipate
from behaviours.attend import attend
from behaviours.board import Board
from behaviours.classify import classify
from behaviours.confirm import confirm
from behaviours.events import Heard
from behaviours.exchange import Exchange
from behaviours.execute import execute
from behaviours.guide import notice_visitor
from behaviours.leaves import Always, Loop, Step, steps
from behaviours.listen import listen
from behaviours.privacy import KeepExchange
from behaviours.safety import Halted, enable
from behaviours.sense import Glance, KeepUp, Microphone, speak
from perception.hearing import Utterance


class Converse(Sequence):
    def __init__(self, board: Board) -> None:
        turn = steps("Turn", confirm(board), execute(board))
        work = steps("Exchange", classify(board), Loop("Until it is over", turn, again=Status.SUCCESS))
        children = [
            Step("Command?", board, _begin),
            FailureIsSuccess("However it ends", work),
            KeepExchange("Privacy filter", board),
        ]
        super().__init__("Converse", memory=True, children=children)
        self._board = board

    def terminate(self, new_status: Status) -> None:
        if self._board.exchange:
            self._board.face(None)
        self._board.exchange = None


def _begin(board: Board) -> bool:
    if board.commands:
        command = board.commands.popleft()
        now = round(board.parts.clock.now(), 3)
        heard = command if isinstance(command, Utterance) else None
        board.exchange = Exchange(
            command, [Heard(heard.text, time=now)] if heard else [], now - (heard.waited if heard else 0)
        )
    return board.exchange is not None


def _corrected(board: Board) -> bool:
    """By succeeding it cuts the exchange short, which holds the arm. The correction is the next command."""
    corrected, board.corrected = board.corrected, False
    return corrected


def build_tree(board: Board) -> Behaviour:
    glance = steps("Glance", Step("A look wanted?", board, lambda board: board.glance), Glance("Look around", board))
    priorities = Selector(
        "Priorities",
        memory=False,
        children=[
            Halted("Stopped", board),
            enable(board),
            Step("Corrected?", board, _corrected),
            Converse(board),
            glance,
            Step("A visitor?", board, notice_visitor),
            KeepUp("Keep up with the table", board),
            Running("Idle"),
        ],
    )
    branches = [
        Always(f"{branch.name} loop", branch)
        for branch in (listen(board), attend(board), priorities, anticipate(board), speak(board))
    ]
    policy = ParallelPolicy.SuccessOnAll(synchronise=False)
    return Parallel("heedful", policy, [Microphone("Sense", board), *branches])
