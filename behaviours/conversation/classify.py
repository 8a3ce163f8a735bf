"""Classify: what the words may mean, with the table as it is now."""

from py_trees.behaviour import Behaviour
from py_trees.decorators import FailureIsSuccess

from behaviours.nodes.leaves import Job, steps
from behaviours.nodes.sense import Look
from behaviours.state.blackboard import Board
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle
from learning.dialogues.meaning import Meaning
from learning.dialogues.router import TABLE_COMMAND, meaning_of
from learning.world.situation import Situation

_NEED_SIGHT = (TABLE_COMMAND, "correction", "parking", "question", "practice", "word lesson", "verb lesson")


class LookFirst(Look):
    """Much can be done without the camera, so its failure is kept until it matters."""

    def fail(self, reason: str) -> None:
        self.board.current.blind, self.board.situation = reason, Situation((), self.parts.table.centre)


class Interpret(Job[Meaning]):
    def start(self) -> Handle[Meaning]:
        command, mind, situation = self.board.current.command, self.parts.mind, self.board.situation

        def interpret() -> Meaning:
            mind.refresh()
            meaning = command if isinstance(command, Meaning) else meaning_of(command, mind, situation)
            if meaning.kind != "objection":  # a lesson can be taken back only in the very next turn
                mind.discourse.last_lesson = None
            return meaning

        return self.parts.thinker.start(interpret)

    def finish(self, result: Meaning) -> None:
        if (blind := self.board.current.blind) and result.kind in _NEED_SIGHT:
            raise Failure(blind)
        self.board.current.dialogue = result.begin(self.parts.mind, self.board.situation)
        self.feedback_message = self.board.current.kind = result.kind
        self.board.current.probability = result.probability


def classify(board: Board) -> Behaviour:
    return steps("Classify", FailureIsSuccess("If it can", LookFirst("Look", board)), Interpret("Interpret", board))
