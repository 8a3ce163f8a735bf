"""Execute: one branch for each skill. However a deed goes, the dialogue hears of it and has another turn."""

from collections.abc import Sequence

from py_trees.behaviour import Behaviour
from py_trees.decorators import FailureIsSuccess

from behaviours.nodes.composites import either
from behaviours.nodes.leaves import Step
from behaviours.skills.skill import Skill, branch_for
from behaviours.state.blackboard import Board
from behaviours.state.events import Learned
from learning.decision.deeds import Refusal, Tell


def _reply(board: Board) -> None:
    match board.current.decision:
        case Refusal(reason):
            board.refuse(reason)
        case Tell(text, learned, about):
            if learned:
                board.emit(Learned(*learned))
            if text:
                board.face(about)
                board.say(text)


def execute(board: Board, skills: Sequence[Skill]) -> Behaviour:
    branches = [branch for skill in skills for branch in skill.branches(board)]
    answer = Step("Answer", board, _reply, reads="dialogue scene", writes="speech")
    reply = branch_for((Refusal, Tell), "Reply", board, answer)
    return FailureIsSuccess("However it goes", either("Execute", *branches, reply))
