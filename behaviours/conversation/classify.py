"""Classify: what the words may mean, with the table as it is now."""

from py_trees.behaviour import Behaviour
from py_trees.decorators import FailureIsSuccess

from behaviours.nodes.composites import steps
from behaviours.nodes.leaves import Job
from behaviours.nodes.sense import Look
from behaviours.state.blackboard import Board
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle
from learning.dialogues.meaning import Meaning
from learning.world.situation import Situation


class LookFirst(Look):
    """Much can be done without the camera, so its failure is kept until it matters."""

    writes = ("scene", "dialogue")

    def fail(self, reason: str) -> None:
        self.board.current.blind, self.board.scene.situation = reason, Situation((), self.parts.table.centre)


class Interpret(Job[Meaning]):
    reads = ("scene",)
    writes = ("dialogue", "speech")

    def start(self) -> Handle[Meaning]:
        command, mind, situation = self.board.current.command, self.parts.mind, self.board.scene.situation

        def interpret() -> Meaning:
            mind.refresh()
            meaning = command if isinstance(command, Meaning) else self.parts.router.meaning_of(command, situation)
            if meaning.kind != "objection":  # a lesson can be taken back only in the very next turn
                mind.discourse.last_lesson = None
            return meaning

        return self.parts.thinker.start(interpret)

    def finish(self, result: Meaning) -> None:
        if (blind := self.board.current.blind) and result.needs_sight:
            raise Failure(blind)
        self.board.current.dialogue = result.begin(self.parts.mind, self.board.scene.situation)
        self.feedback_message = self.board.current.kind = result.kind
        self.board.current.probability = result.probability


def classify(board: Board) -> Behaviour:
    return steps("Classify", FailureIsSuccess("If it can", LookFirst("Look", board)), Interpret("Interpret", board))
