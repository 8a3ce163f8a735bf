"""Drive: the reactions that move the base, and the way back to the table."""

from collections.abc import Generator

import numpy as np
from py_trees.behaviour import Behaviour

from behaviours.nodes.leaves import Job
from behaviours.skills.skill import Skill, branch_for
from behaviours.state.blackboard import Board
from hardware.control.navigation import DOCK, Navigator
from hardware.runtime.arrays import Array, turning
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle, Routine
from learning.decision.deeds import Drive, Outcome
from learning.dialogues.concepts import NO_BASE
from perception.people.leg_detector import people

_POLITE = 0.9  # metres to keep from a person
_LOST = 1.5  # metres that a person can have gone while hidden
_FOLLOWING = 120.0  # seconds at most
_UNSEEN = 5.0  # seconds, after which the person is lost


def _person(navigator: Navigator, near: Array | None = None) -> Array | None:
    """The person nearest the robot, or the one who was last seen `near` a place."""
    pose = navigator.base.pose()
    found = people(navigator.scan()) @ turning(pose[2]).T + pose[:2]
    if near is not None:
        found = np.array(
            sorted(
                (p for p in found if np.linalg.norm(p - near) < _LOST), key=lambda p: float(np.linalg.norm(p - near))
            )
        )
    return found[0] if len(found) else None


def _follow(board: Board, navigator: Navigator, person: Array) -> Generator[None, None, None]:
    """Until the person is lost, or has something else to ask."""
    clock = board.parts.clock
    end, seen = clock.now() + _FOLLOWING, clock.now()
    while clock.now() < end and not board.dialogue.commands:
        again = clock.now() + 0.5
        if np.linalg.norm(person - navigator.base.pose()[:2]) > _POLITE + 0.5:
            yield from navigator.go(person, _POLITE, until=again)
        while clock.now() < again:
            yield
        if (found := _person(navigator, person)) is not None:
            person, seen = found, clock.now()
        elif clock.now() > seen + _UNSEEN:
            raise Failure("I have lost you.")


class Roll(Job[None]):
    reads = ("scene",)
    writes = ("motion", "dialogue", "speech")

    moves = True

    def start(self) -> Handle[None]:
        self.board.motion.moving = True
        return Routine(self._roll())

    def wanted(self) -> Drive:
        assert isinstance(self.board.current.decision, Drive)
        return self.board.current.decision

    def _roll(self) -> Generator[None, None, None]:
        navigator, drive = self.parts.navigator, self.wanted()
        self.feedback_message = drive.kind
        if not navigator:
            raise Failure(NO_BASE)
        if not self.parts.performer.stowed():
            raise Failure("My arm is out over the table, so I will not drive.")
        if drive.kind not in ("approach", "follow"):
            for place in drive.places or [navigator.settings.exit]:
                yield from navigator.go(np.array(place))
        elif (person := _person(navigator)) is None:
            raise Failure("I do not see anybody.")
        elif drive.kind == "follow":
            yield from _follow(self.board, navigator, person)
        else:
            yield from navigator.go(person, _POLITE)
            yield from navigator.face(float(np.arctan2(*(person - navigator.base.pose()[:2])[::-1])))

    def finish(self, result: None) -> None:
        self.board.current.outcome = Outcome(self.board.scene.situation, ok=True)

    def release(self) -> None:
        self.board.motion.moving = False


class Dock(Roll):
    def wanted(self) -> Drive:
        return Drive("back to the table", (tuple(DOCK),))

    def finish(self, result: None) -> None:
        self.board.current.stale = True


class DriveSkill(Skill):
    """No words ask for it: a concept's reaction or a tour does."""

    def branches(self, board: Board) -> list[Behaviour]:
        return [branch_for(Drive, "Drive", board, Roll("Roll", board))]
