"""Guide: noticing a visitor, turning to them, and talking only while they are there."""

import re
from collections.abc import Generator

import numpy as np

from behaviours.board import Board
from behaviours.events import Presenting
from behaviours.leaves import Job
from hardware.arrays import Array
from hardware.handles import Handle, Routine
from learning.dialogue import Meaning, Outcome, Present
from learning.touring import guide
from perception.presence import TALKING_RANGE, people

_STANDS_FOR, _STILL, _WAITS, _GONE_FOR = 1.2, 0.15, 10.0, 1.0  # a passer-by does not stand still that long
_LOOK_EVERY, _REST, _WORDS_A_SECOND = 0.3, 30.0, 2.7


def _in_range(board: Board) -> Array:
    scan = board.parts.laser.scan() if board.parts.laser else None
    found = people(scan) if scan else np.empty((0, 2))
    return found[np.linalg.norm(found, axis=1) < TALKING_RANGE]


def notice_visitor(board: Board) -> bool:
    """Starts a tour when somebody is near, but not again at once for one who has just had it."""
    now = board.parts.clock.now()
    if board.tour and now >= board.tour_after and not board.commands:
        board.tour_after, tour = now + _LOOK_EVERY, board.tour
        if len(_in_range(board)):
            board.commands.append(Meaning("tour", 1.0, lambda *_: guide(tour)))
    return False


class Attentive(Job[bool]):
    def finish(self, result: bool) -> None:
        self.board.current.outcome = Outcome(self.board.situation, ok=result)

    def _pause(self) -> Generator[None, None, None]:
        until = self.parts.clock.now() + _LOOK_EVERY
        while self.parts.clock.now() < until:
            yield


class MeetVisitor(Attentive):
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
        if navigator := self.parts.navigator:
            self.board.moving = True
            yield from navigator.face(navigator.base.pose()[2] + float(np.arctan2(visitor[1], visitor[0])))
        return True

    def release(self) -> None:
        self.board.moving, self.board.tour_after = False, self.parts.clock.now() + _REST


class PresentExhibit(Attentive):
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
            while board.speech or clock.now() < until:
                yield from self._pause()
                seen = clock.now() if self._facing() else seen
                if clock.now() > seen + _GONE_FOR:
                    board.hushed = True
                    return False
        return True
