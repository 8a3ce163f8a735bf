"""The devices: what the microphone has caught, what the camera shows, and what is to be said."""

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.nodes.leaves import Job, Leaf, Step, steps
from behaviours.state.blackboard import Board
from behaviours.state.events import Error
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle
from learning.grounding.word_evidence import WordEvidence
from learning.world.situation import Situation
from perception.vision.segmentation.tabletop import CannotSee


class Microphone(Leaf):
    _worked = True

    def update(self) -> Status:
        while self.board.posted:
            self.board.emit(self.board.posted.popleft())
        microphone = self.parts.microphone
        if not microphone:
            self.feedback_message = "off"
            return Status.RUNNING
        self.board.inbox.extend(microphone.read())
        working = microphone.working
        if self._worked and not working:
            self.board.emit(Error("The microphone has gone silent. Plug it in again, and it will be reopened."))
        if self.board.moving and not working:
            self.parts.latch.fail("my microphone is silent, and I could not hear you")
        self._worked, self.feedback_message = working, "" if working else "no sound is arriving"
        return Status.RUNNING


def start_look(board: Board) -> Handle[Situation]:
    parts, recent, before = board.parts, board.recent, board.situation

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
    def start(self) -> Handle[Situation]:
        return start_look(self.board)

    def finish(self, result: Situation) -> None:
        self.board.situation = result
        self.feedback_message = f"{len(result.things)} things"


class Glance(Look):
    def start(self) -> Handle[Situation]:
        self.board.glance, self.board.glancing = False, True
        return super().start()

    def release(self) -> None:
        self.board.glancing = False

    def fail(self, reason: str) -> None:
        self.feedback_message = reason


class KeepUp(Job[Situation]):
    """Looks now and then while idle, so that a new thing is described before anybody speaks of it.

    It leaves the blackboard's situation alone, so the next command still finds out what was put down last.
    """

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


class Say(Job[None]):
    def start(self) -> Handle[None]:
        board, text = self.board, self.board.speech[0]
        early, board.early = board.early, None
        if board.exchange and board.exchange.replied is None:
            board.exchange.replied = early.began if early else self.parts.clock.now()
        return early.sound if early else self.parts.speaker.say(text)

    def update(self) -> Status:
        return Status.FAILURE if self.board.hushed else super().update()

    def release(self) -> None:
        self.board.speech.popleft()


def _something_to_say(board: Board) -> bool:
    board.hushed, hearing = False, board.parts.hearing
    unclaimed = not (hearing.speaking or board.transcribing)
    if board.early and not board.occupied and (unclaimed or hearing.segment != board.early.segment):
        board.take_back()
    return bool(board.speech)


def speak(board: Board) -> Behaviour:
    return steps("Speak", Step("Something to say?", board, _something_to_say), Say("Say", board))
