"""Anticipate: begins the reply to a command, or to the answer to a "which", while the pause after it is running.

It only speaks. The exchange goes on when the person has finished, and takes over the sound if it has the same to say.
"""

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from behaviours.nodes.composites import steps
from behaviours.nodes.leaves import Condition, Job
from behaviours.skills.arm_leaves import plan_for, worded
from behaviours.state.blackboard import OK, Board
from behaviours.state.sections import EarlyReply
from hardware.runtime.errors import Failure
from hardware.runtime.jobs import Handle
from learning.decision.deeds import Act, Question
from learning.dialogues.router import TABLE_COMMAND
from learning.dialogues.table_command import foresee


class Foresee(Job[str | None]):
    reads = ("scene",)
    writes = ("hearing", "speech", "dialogue")

    def start(self) -> Handle[str | None]:
        parts, situation, draft, question = (
            self.parts,
            self.board.scene.situation,
            self.board.hearing.draft,
            self.board.question,
        )
        assert draft
        self.board.hearing.draft, self._segment, self._question = None, draft.segment, question

        def reply() -> str | None:
            decision: Act | Question | None = None
            if question:
                decision = question.foresee(draft) if question.foresee else None
            elif parts.router.meaning_of(draft, situation).kind == TABLE_COMMAND:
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
            board.speech.early = EarlyReply(
                result, self.parts.speaker.say(result), self._segment, self.parts.clock.now()
            )
            if board.question:
                board.current.anticipated = True


def anticipate(board: Board) -> Behaviour:
    return steps(
        "Anticipate",
        Condition("A pause?", board, lambda board: board.hearing.draft is not None, reads="hearing"),
        Foresee("Foresee the reply", board),
    )
