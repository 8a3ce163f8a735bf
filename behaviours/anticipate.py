"""Anticipate: begins the reply to a command while the pause after it is still running.

It only speaks. The exchange begins when the person has finished, and takes over the sound if it has the same to say.
"""

from contextlib import suppress

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.board import OK, Board, Early
from behaviours.leaves import Job, Step, steps
from behaviours.manipulate import plan_for
from hardware.handles import Handle
from hardware.performer import Failure
from learning.commanding import foresee
from learning.dialogue import Act
from learning.meanings import TABLE_COMMAND, meaning_of


class Foresee(Job[str | None]):
    def start(self) -> Handle[str | None]:
        parts, situation, draft = self.parts, self.board.situation, self.board.draft
        assert draft
        self.board.draft, self._spurt = None, draft.spurt

        def reply() -> str | None:
            if meaning_of(draft, parts.mind, situation).kind != TABLE_COMMAND:
                return None
            if not isinstance(decision := foresee(draft, parts.mind, situation), Act):
                return decision.text if decision else None
            with suppress(Failure):
                plan_for(decision, situation, parts)
                return OK
            return None

        return parts.thinker.start(reply)

    def update(self) -> Status:
        hearing = self.parts.hearing
        if not hearing.speaking or hearing.spurt != self._spurt:
            return Status.FAILURE
        return super().update() if hearing.paused else Status.RUNNING

    def finish(self, result: str | None) -> None:
        if result and self.board.free:
            self.board.early = Early(result, self.parts.speaker.say(result), self._spurt, self.parts.clock.now())


def anticipate(board: Board) -> Behaviour:
    return steps(
        "Anticipate",
        Step("A pause?", board, lambda board: board.draft is not None),
        Foresee("Foresee the reply", board),
    )
