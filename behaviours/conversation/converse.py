"""Converse: one exchange, from taking up a command to writing it down."""

from collections.abc import Sequence

from py_trees import composites
from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.decorators import FailureIsSuccess

from behaviours.conversation.classify import classify
from behaviours.conversation.confirm import confirm
from behaviours.conversation.execute import execute
from behaviours.conversation.privacy_filter import KeepExchange
from behaviours.nodes.composites import Loop, steps
from behaviours.nodes.leaves import Condition, Step
from behaviours.skills.skill import Skill
from behaviours.state.blackboard import Board
from behaviours.state.exchange import Exchange
from perception.speech.utterance import Utterance


def _take_up(board: Board) -> None:
    dialogue = board.dialogue
    command = dialogue.commands.popleft()
    now = round(board.parts.clock.now(), 3)
    waited = command.waited if isinstance(command, Utterance) else 0
    dialogue.exchange = Exchange(command, [], began=now - waited, taken_up=now)
    if dialogue.talk_ended is None or now > dialogue.talk_ended + board.parts.concepts.pause:
        dialogue.talk_began = now


class Converse(composites.Sequence):
    def __init__(self, board: Board, skills: Sequence[Skill]) -> None:
        turn = steps("Turn", confirm(board), execute(board, skills))
        work = steps("Exchange", classify(board), Loop("Until it is over", turn, again=Status.SUCCESS))
        children = [
            Condition("Command?", board, lambda board: bool(board.dialogue.commands), reads="dialogue"),
            Step("Take it up", board, _take_up, writes="dialogue"),
            FailureIsSuccess("However it ends", work),
            KeepExchange("Privacy filter", board),
        ]
        super().__init__("Converse", memory=True, children=children)
        self._board = board

    def terminate(self, new_status: Status) -> None:
        board = self._board
        if exchange := board.dialogue.exchange:
            board.face(None)
            board.dialogue.talk_ended = board.parts.clock.now()
            board.parts.thinker.start(exchange.close)
        board.dialogue.exchange = None


def _drop(board: Board) -> None:
    board.dialogue.cut_short = False


def cut_short(board: Board) -> Behaviour:
    """It stands above Converse, so by succeeding it pre-empts the exchange. That holds the arm where it is."""
    unwanted = Condition("Not wanted?", board, lambda board: board.dialogue.cut_short, reads="dialogue")
    return steps("Cut short", unwanted, Step("Drop it", board, _drop, writes="dialogue"))
