"""The whole tree."""

from py_trees.behaviour import Behaviour
from py_trees.behaviours import Running
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Selector, Sequence
from py_trees.decorators import FailureIsSuccess

from behaviours.conversation.classify import classify
from behaviours.conversation.confirm import confirm
from behaviours.conversation.early_reply import anticipate
from behaviours.conversation.execute import execute
from behaviours.conversation.listen import listen
from behaviours.conversation.privacy_filter import KeepExchange
from behaviours.conversation.route import route
from behaviours.nodes.leaves import Always, Loop, Step, steps
from behaviours.nodes.safety import Halted, enable
from behaviours.nodes.sense import Glance, KeepUp, Microphone, speak
from behaviours.overhearing.attend import attend
from behaviours.skills.tour import NoticeVisitor
from behaviours.state.blackboard import Board
from behaviours.state.exchange import Exchange
from perception.speech.utterance import Utterance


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
            self._board.talk_ended = self._board.parts.clock.now()
        self._board.exchange = None


def _begin(board: Board) -> bool:
    if board.commands:
        command = board.commands.popleft()
        now = round(board.parts.clock.now(), 3)
        heard = command if isinstance(command, Utterance) else None
        board.exchange = Exchange(command, [], now - (heard.waited if heard else 0), now)
        if board.talk_ended is None or now > board.talk_ended + board.parts.concepts.pause:
            board.talk_began = now
    return board.exchange is not None


def _drop(board: Board) -> None:
    """By succeeding, its branch pre-empts the exchange, which holds the arm where it is."""
    board.cut_short = False


def build_tree(board: Board) -> Behaviour:
    glance = steps("Glance", Step("A look wanted?", board, lambda board: board.glance), Glance("Look around", board))
    priorities = Selector(
        "Priorities",
        memory=False,
        children=[
            Halted("Stopped", board),
            enable(board),
            steps(
                "Cut short", Step("Not wanted?", board, lambda board: board.cut_short), Step("Drop it", board, _drop)
            ),
            Converse(board),
            glance,
            NoticeVisitor("Watch for a visitor", board),
            KeepUp("Keep up with the table", board),
            Running("Idle"),
        ],
    )
    branches = [
        Always(f"{branch.name} loop", branch)
        for branch in (listen(board), route(board), attend(board), priorities, anticipate(board), speak(board))
    ]
    policy = ParallelPolicy.SuccessOnAll(synchronise=False)
    return Parallel("heedful", policy, [Microphone("Sense", board), *branches])
