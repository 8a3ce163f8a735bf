"""The devices: what the microphone has caught, and what the camera shows."""

from py_trees.common import Status

from behaviours.nodes.leaves import Job, Leaf
from behaviours.state.blackboard import Board
from behaviours.state.events import Error
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle
from learning.grounding.word_evidence import WordEvidence
from learning.world.situation import Situation
from perception.vision.segmentation.tabletop import CannotSee


class PollMicrophone(Leaf):
    reads = ("motion",)
    writes = ("hearing",)

    _worked = True

    def update(self) -> Status:
        while self.board.posted:
            self.board.emit(self.board.posted.popleft())
        microphone = self.parts.microphone
        if not microphone:
            self.feedback_message = "off"
            return Status.RUNNING
        self.board.hearing.inbox.extend(microphone.read())
        working = microphone.working
        if self._worked and not working:
            self.board.emit(Error("The microphone has gone silent. Plug it in again, and it will be reopened."))
        if self.board.motion.moving and not working:
            self.parts.latch.fail("my microphone is silent, and I could not hear you")
        self._worked, self.feedback_message = working, "" if working else "no sound is arriving"
        return Status.RUNNING


def start_look(board: Board) -> Handle[Situation]:
    parts = board.parts
    recent = board.scene.recent
    before = board.scene.situation

    def look() -> Situation:
        load = parts.performer.held()
        held = (recent, load) if load and recent is not None else None
        try:
            frames = parts.camera.capture()
            things = parts.tracker.update(frames, parts.performer.body(), held)
        except CannotSee:
            raise Failure("I cannot see the table.") from None
        descriptions = parts.mind.naming.descriptions.of_all(things)
        in_hand = recent if held else None
        seen = Situation(things, parts.table.centre, in_hand, recent, frames=frames, descriptions=descriptions)
        if descriptions != before.descriptions:
            parts.describer.start(WordEvidence(parts.mind.language, seen).prepare)
        return seen.after(before)

    return parts.looker.start(look)


class Look(Job[Situation]):
    reads = ("dialogue",)
    writes: tuple[str, ...] = ("scene", "speech")

    def start(self) -> Handle[Situation]:
        return start_look(self.board)

    def finish(self, result: Situation) -> None:
        self.board.scene.situation = result
        self.feedback_message = f"{len(result.things)} things"


class Glance(Look):
    def start(self) -> Handle[Situation]:
        self.board.scene.glance, self.board.scene.glancing = False, True
        return super().start()

    def release(self) -> None:
        self.board.scene.glancing = False

    def fail(self, reason: str) -> None:
        self.feedback_message = reason


class KeepUp(Job[Situation]):
    """Looks now and then while idle, so that a new thing is described before anybody speaks of it.

    It leaves the blackboard's situation alone, so the next command still finds out what was put down last.
    """

    reads = ("scene",)

    _due = 0.0

    def initialise(self) -> None:
        every, now = self.parts.look_every, self.parts.clock.now()
        navigator = self.parts.navigator
        if every and now >= self._due and not self.parts.hearing.speaking and (not navigator or navigator.docked):
            self._due = now + every
            super().initialise()

    def start(self) -> Handle[Situation]:
        return start_look(self.board)

    def update(self) -> Status:
        return super().update() if self._handle else Status.FAILURE

    def fail(self, reason: str) -> None:
        self.feedback_message = reason
