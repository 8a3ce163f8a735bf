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

_BUSY_GAP = 0.2  # seconds without an idle tick, which show that the robot was doing something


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
    _last_idle = 0.0

    def initialise(self) -> None:
        """A picture from while the robot moved would show its own fingers as things, so it waits until all is still."""
        parts = self.parts
        if not parts.look_every:
            return
        now = parts.clock.now()
        if now > self._last_idle + _BUSY_GAP:
            self._due = now + parts.look_every
        self._last_idle = now
        at_the_table = not parts.navigator or parts.navigator.docked
        may_wake = not parts.latch.enabled  # the hand opens as soon as the operator says so
        if now >= self._due and at_the_table and not (may_wake or parts.hearing.speaking):
            self._due = now + parts.look_every
            super().initialise()

    def start(self) -> Handle[Situation]:
        return start_look(self.board)

    def update(self) -> Status:
        return super().update() if self._handle else Status.FAILURE

    def fail(self, reason: str) -> None:
        self.feedback_message = reason
