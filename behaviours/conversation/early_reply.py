"""Anticipate: begins the reply to a command, or to the answer to a "which", while the pause after it is running.

It only speaks. The exchange goes on when the person has finished, and takes over the sound if it has the same to say.
"""

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.nodes.leaves import Job, Step, steps
from behaviours.skills.manipulate import plan_for, worded
from behaviours.state.blackboard import OK, Board, Early
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle
from learning.decision.deeds import Act, Question
from learning.dialogues.router import TABLE_COMMAND, meaning_of
from learning.dialogues.table_command import foresee


class Foresee(Job[str | None]):
    def start(self) -> Handle[str | None]:
        parts, situation, draft, question = self.parts, self.board.situation, self.board.draft, self.board.question
        assert draft
        self.board.draft, self._segment, self._question = None, draft.segment, question

        def reply() -> str | None:
            decision: Act | Question | None = None
            if question:
                decision = question.foresee(draft) if question.foresee else None
            elif meaning_of(draft, parts.mind, situation).kind == TABLE_COMMAND:
                decision = foresee(draft, parts.mind, situation)
            if not isinstance(decision, Act):
                return decision.text if decision else None
            try:
                plan_for(decision, situation, parts)
            except Failure as failure:
                return worded(str(failure), decision)
            return OK

        return parts.thinker.start(reply)

    def update(self) -> Status:
        hearing = self.parts.hearing
        if not hearing.speaking or hearing.segment != self._segment:
            return Status.FAILURE
        return super().update() if hearing.paused else Status.RUNNING

    def finish(self, result: str | None) -> None:
        board = self.board
        if result and board.may_anticipate and board.question is self._question:
            board.early = Early(result, self.parts.speaker.say(result), self._segment, self.parts.clock.now())
            if board.question:
                board.current.anticipated = True


def anticipate(board: Board) -> Behaviour:
    return steps(
        "Anticipate",
        Step("A pause?", board, lambda board: board.draft is not None),
        Foresee("Foresee the reply", board),
    )
