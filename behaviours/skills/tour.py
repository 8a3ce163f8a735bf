"""Tour: noticing a visitor, turning to them, and talking only while they are there."""

import re
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.nodes.leaves import Job, Leaf
from behaviours.skills.skill import Skill, branch_for
from behaviours.state.blackboard import Board
from behaviours.state.events import Presenting
from hardware.runtime.arrays import Array
from hardware.runtime.jobs import Handle, Routine
from learning.decision.deeds import Meet, Outcome, Present
from learning.dialogues.meaning import Meaning
from learning.dialogues.tour import Tour, guide
from perception.people.leg_detector import TALKING_RANGE, people

_STANDS_FOR = 1.2  # seconds. A passer-by does not stand still that long
_STILL = 0.15  # metres
_WAITS = 10.0  # seconds for somebody to stand still
_GONE_FOR = 1.0  # seconds out of sight, after which the robot stops talking
_LOOK_EVERY = 0.3
_WORDS_A_SECOND = 2.7
_STRIDE = 0.8  # metres that a person can go between two looks
_FORGOTTEN_AFTER = 3.0  # seconds out of sight


def _people(board: Board) -> Array:
    """Nearest first."""
    scan = board.parts.laser.scan() if board.parts.laser else None
    return people(scan) if scan else np.empty((0, 2))


def _in_range(board: Board) -> Array:
    found = _people(board)
    return found[np.linalg.norm(found, axis=1) < TALKING_RANGE]


@dataclass
class TourState:
    tour: Tour | None = None
    look_after: float = 0.0
    met_visitor: bool = False  # since the robot was last idle


class NoticeVisitor(Leaf):
    """Starts a tour when somebody is near, but not for the one who has just had it and is still there."""

    writes = ("dialogue", "tour")

    def __init__(self, name: str, board: Board, state: TourState) -> None:
        super().__init__(name, board)
        self._state = state
        self._served: Array | None = None  # where that visitor stands
        self._served_seen = 0.0

    def update(self) -> Status:
        state, now = self._state, self.parts.clock.now()
        commands = self.board.dialogue.commands
        if (tour := state.tour) and now >= state.look_after and not commands:
            state.look_after = now + _LOOK_EVERY
            found = _people(self.board)
            if state.met_visitor and len(found):
                self._served = found[0]
                self._served_seen = now
            state.met_visitor = False
            if any(np.linalg.norm(place) < TALKING_RANGE for place in self._others(found, now)):
                commands.append(Meaning("tour", 1.0, lambda *_: guide(tour)))
        return Status.FAILURE

    def _others(self, found: Array, now: float) -> Array:
        """All but the served visitor, who is followed from scan to scan."""
        if self._served is not None:
            gaps = np.linalg.norm(found - self._served, axis=1)
            if gaps.min(initial=np.inf) < _STRIDE:
                self._served, self._served_seen = found[gaps.argmin()], now
                return np.delete(found, gaps.argmin(), 0)
            if now > self._served_seen + _FORGOTTEN_AFTER:
                self._served = None
        return found


class Attentive(Job[bool]):
    def finish(self, result: bool) -> None:
        self.board.current.outcome = Outcome(self.board.scene.situation, ok=result)

    def _pause(self) -> Generator[None, None, None]:
        until = self.parts.clock.now() + _LOOK_EVERY
        while self.parts.clock.now() < until:
            yield


class MeetVisitor(Attentive):
    reads = ("scene",)
    writes = ("dialogue", "motion", "speech", "tour")

    def __init__(self, name: str, board: Board, state: TourState) -> None:
        super().__init__(name, board)
        self._state = state

    def start(self) -> Handle[bool]:
        return Routine(self._meet())

    def _standing(self) -> Generator[None, None, Array | None]:
        clock, since = self.parts.clock, list[tuple[Array, float]]()
        deadline = clock.now() + _WAITS
        while clock.now() < deadline:
            since = [
                next((known for known in since if np.linalg.norm(known[0] - place) < _STILL), (place, clock.now()))
                for place in _in_range(self.board)
            ]
            if stayed := [place for place, first in since if clock.now() - first >= _STANDS_FOR]:
                return stayed[0]
            yield from self._pause()
        return None

    def _meet(self) -> Generator[None, None, bool]:
        if (visitor := (yield from self._standing())) is None:
            return False
        self._state.met_visitor = True
        if navigator := self.parts.navigator:
            self.board.motion.moving = True
            yield from navigator.face(navigator.base.pose()[2] + float(np.arctan2(visitor[1], visitor[0])))
        return True

    def release(self) -> None:
        self.board.motion.moving = False


class PresentExhibit(Attentive):
    reads = ("scene",)
    writes = ("dialogue", "speech")

    def start(self) -> Handle[bool]:
        deed = self.board.current.decision
        assert isinstance(deed, Present)
        return Routine(self._present(deed.talk))

    def _facing(self) -> bool:
        return any(abs(y) < 0.2 + 0.5 * x for x, y in _in_range(self.board))

    def _present(self, talk: str) -> Generator[None, None, bool]:
        board, clock = self.board, self.parts.clock
        if not self._facing():
            return False
        board.emit(Presenting())
        seen = clock.now()
        for sentence in re.split(r"(?<=[.!?])\s+", talk.strip()):
            board.say(sentence)
            until = (
                clock.now() + len(sentence.split()) / _WORDS_A_SECOND
            )  # the pace of speech, also with no loudspeaker
            while board.speech.queue or clock.now() < until:
                yield from self._pause()
                seen = clock.now() if self._facing() else seen
                if clock.now() > seen + _GONE_FOR:
                    board.speech.hushed = True
                    return False
        return True


class TourSkill(Skill):
    def __init__(self) -> None:
        self.state = TourState()

    def branches(self, board: Board) -> list[Behaviour]:
        return [
            branch_for(Meet, "Meet", board, MeetVisitor("Find the visitor", board, self.state)),
            branch_for(Present, "Present", board, PresentExhibit("Talk while they stay", board)),
        ]

    def when_idle(self, board: Board) -> list[Behaviour]:
        return [NoticeVisitor("Watch for a visitor", board, self.state)]
