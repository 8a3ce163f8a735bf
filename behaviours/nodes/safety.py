"""The tree's side of safety: mirroring the stop latch, enabling the motors, and watching the arm's way."""

from collections.abc import Generator
from functools import cache

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.nodes.composites import steps
from behaviours.nodes.leaves import Condition, Job, Leaf
from behaviours.state.blackboard import Board
from behaviours.state.events import Stopped
from hardware.devices.camera import PATIENCE
from hardware.runtime.errors import Fault
from hardware.runtime.jobs import Handle, Routine
from perception.speech.utterance import Utterance
from perception.vision.intrusion import IntrusionDetector

_LOOK_EVERY = 0.2
_OLDEST_LOOK = PATIENCE + _LOOK_EVERY  # a camera that has failed says so first


class Halted(Leaf):
    """Mirrors the stop latch, which has already stopped the motors. By running, it drops all that was under way."""

    writes = ("dialogue", "motion", "speech")

    def update(self) -> Status:
        board, latch = self.board, self.parts.latch
        if not latch.reason:
            return Status.FAILURE
        if self.status is not Status.RUNNING:
            self.feedback_message = latch.reason
            board.dialogue.commands.clear()
            board.emit(Stopped(latch.reason))
        elif latch.release():
            board.say("Ready.")
            self.feedback_message = ""
            return Status.FAILURE
        elif board.motion.enabling or any(isinstance(command, Utterance) for command in board.dialogue.commands):
            board.refuse("I am halted. Tell me to reset when it is safe.")
        board.dialogue.commands.clear()
        board.motion.enabling = False
        while latch.faults:
            board.say(f"I have halted, because {latch.faults.popleft()}.")
        return Status.RUNNING


class Wake(Job[None]):
    """The motors stay enabled only if the hand has come through its first motion."""

    reads = ("dialogue",)
    writes = ("motion", "speech")

    def start(self) -> Handle[None]:
        self._awake = False
        self.parts.latch.enabled = self.board.motion.moving = True
        return self.parts.performer.wake()

    def finish(self, result: None) -> None:
        self._awake = True
        self.board.say("My motors are on.")

    def fail(self, reason: str) -> None:
        self.board.refuse("My motors stay off.")

    def release(self) -> None:
        self.parts.latch.enabled = self._awake
        self.board.motion.moving = self.board.motion.enabling = False


def enable(board: Board) -> Behaviour:
    wanted = Condition(
        "Told to enable?",
        board,
        lambda board: board.motion.enabling and not board.dialogue.exchange,
        reads="motion dialogue",
    )
    return steps("Enable", wanted, Wake("Wake the hand", board))


class WatchTheWay(Job[None]):
    """The arm does not move blind either: a camera that fails or is late halts it too."""

    reads = ("scene",)

    def start(self) -> Handle[None]:
        return Routine(self._watch())

    def _watch(self) -> Generator[None, None, None]:
        parts, before = self.parts, self.board.scene.situation.frames[0]
        detector = cache(lambda: IntrusionDetector(before))

        def look() -> None:
            try:
                if parts.performer.sweeping:
                    depth, underway = parts.camera.glimpse(), parts.performer.underway()
                    if underway and detector().intruded(depth, underway):
                        parts.latch.fail("something came into my arm's way")
            except Fault as fault:
                parts.latch.fail(fault.reason)

        while True:
            began, looking = parts.clock.now(), parts.looker.start(look)
            while not looking.done() or parts.clock.now() < began + _LOOK_EVERY:
                if not looking.done() and parts.clock.now() > began + _OLDEST_LOOK:
                    parts.latch.fail("I could not look at my arm's way in time")
                yield
            looking.result()
