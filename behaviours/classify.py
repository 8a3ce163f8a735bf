"""Classify: what the words may mean, with the table as it is now."""

from py_trees.behaviour import Behaviour

from behaviours.board import Board
from behaviours.leaves import Job, steps
from behaviours.sense import Look
from hardware.handles import Handle
from learning.dialogue import Meaning
from learning.meanings import meaning_of


class Interpret(Job[Meaning]):
    def start(self) -> Handle[Meaning]:
        command, mind, situation = self.board.current.command, self.parts.mind, self.board.situation

        def interpret() -> Meaning:
            mind.refresh()
            return command if isinstance(command, Meaning) else meaning_of(command, mind, situation)

        return self.parts.thinker.start(interpret)

    def finish(self, result: Meaning) -> None:
        self.board.current.dialogue = result.begin(self.parts.mind, self.board.situation)
        self.feedback_message = result.kind


def classify(board: Board) -> Behaviour:
    return steps("Classify", Look("Look", board), Interpret("Interpret", board))
