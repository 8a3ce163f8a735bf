"""Classify: what the words may mean, with the table as it is now."""

from py_trees.behaviour import Behaviour

from behaviours.board import Board
from behaviours.leaves import Job, steps
from behaviours.sense import Look
from hardware.handles import Handle
from learning.understanding import Parse, parse


class Read(Job[list[Parse]]):
    def start(self) -> Handle[list[Parse]]:
        command = self.board.current.command
        return self.parts.thinker.start(lambda: parse(command, self.parts.language))

    def finish(self, result: list[Parse]) -> None:
        self.board.current.talk.parses = result
        self.feedback_message = f"{len(result)} readings"


def classify(board: Board) -> Behaviour:
    return steps("Classify", Look("Look", board), Read("Read the words", board))
