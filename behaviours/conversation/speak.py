"""Speak: says what is queued, and breaks off an early reply that no exchange has claimed."""

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.nodes.composites import steps
from behaviours.nodes.leaves import Condition, Job, Step
from behaviours.state.blackboard import Board
from hardware.runtime.jobs import Handle


class SpeakNext(Job[None]):
    writes = ("speech", "dialogue")

    def start(self) -> Handle[None]:
        speech, exchange = self.board.speech, self.board.dialogue.exchange
        early = speech.early
        speech.early = None
        if exchange and exchange.replied is None:
            exchange.replied = early.began if early else self.parts.clock.now()
        return early.sound if early else self.parts.speaker.say(speech.queue[0])

    def update(self) -> Status:
        return Status.FAILURE if self.board.speech.hushed else super().update()

    def release(self) -> None:
        self.board.speech.queue.popleft()


def _tidy(board: Board) -> None:
    board.speech.hushed = False
    early, hearing = board.speech.early, board.parts.hearing
    unclaimed = not (hearing.speaking or board.hearing.transcribing)
    if early and not board.occupied and (unclaimed or hearing.segment != early.segment):
        board.take_back()


def speak(board: Board) -> Behaviour:
    return steps(
        "Speak",
        Step("Drop a stale early reply", board, _tidy, reads="hearing dialogue", writes="speech"),
        Condition("Something to say?", board, lambda board: bool(board.speech.queue), reads="speech"),
        SpeakNext("Say", board),
    )
