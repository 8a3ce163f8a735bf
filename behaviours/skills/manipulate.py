"""Manipulate: plan the agreed action, move, and look to check."""

import re
from functools import partial

from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel
from py_trees.decorators import FailureIsSuccess, Inverter

from behaviours.nodes.composites import Loop, either, steps
from behaviours.nodes.leaves import Condition, Step
from behaviours.nodes.safety import WatchTheWay
from behaviours.nodes.sense import Look
from behaviours.skills.arm_leaves import LookAtResult, Manipulation, Move, PlanMotion, report_result
from behaviours.skills.drive import Dock
from behaviours.skills.skill import Skill, branch_for
from behaviours.state.blackboard import Board
from learning.decision.deeds import Act, Park
from learning.dialogues.meaning import Meaning
from learning.dialogues.router import TABLE_COMMAND
from learning.dialogues.table_command import command, correct, is_correction, park
from learning.language.short_replies import plainly
from learning.mind import Mind
from learning.world.situation import Situation
from perception.speech.utterance import Utterance

_MOST_PLANS = 3
_PARK = re.compile(r"park( (the|your) arm)?|(get|move|take) (the |your )?(arm |hand )?out of the way")


def _docked(board: Board) -> bool:
    return not board.parts.navigator or board.parts.navigator.docked


class ManipulateSkill(Skill):
    """It claims whatever no other skill does, so it comes last."""

    def __init__(self) -> None:
        self._state = Manipulation()

    def request_in(self, utterance: Utterance, mind: Mind) -> Meaning | None:
        return Meaning("parking", 1.0, park, needs_sight=True) if _PARK.fullmatch(plainly(utterance.text)) else None

    def command_in(self, utterance: Utterance, mind: Mind, situation: Situation) -> Meaning:
        if is_correction(utterance, mind):
            return Meaning("correction", 1.0, partial(correct, utterance), needs_sight=True)
        return Meaning(TABLE_COMMAND, 1.0, partial(command, utterance), needs_sight=True)

    def branches(self, board: Board) -> list[Behaviour]:
        look, plan = Look("Look for a way", board), PlanMotion("Plan the way", board, self._state)
        parking = steps("Clear the view", look, plan, self._carefully(board))
        return [branch_for(Act, "Manipulate", board, self._carry_out(board)), branch_for(Park, "Park", board, parking)]

    def _carefully(self, board: Board) -> Behaviour:
        both: list[Behaviour] = [Move("Move", board, self._state), WatchTheWay("Watch the way", board)]
        return Parallel("Carefully", ParallelPolicy.SuccessOnOne(), both)

    def _changed(self, board: Board) -> bool:
        return self._state.before is not None and board.scene.situation.differs_from(self._state.before)

    def _drop_the_plan(self, board: Board) -> bool:
        """It fails if there is to be no other. A table that will not stay still gets no motion."""
        self._state.plan = None
        if self._state.plans >= _MOST_PLANS:
            board.refuse("Things keep moving on the table, so I will not move.")
        return self._state.plans < _MOST_PLANS

    def _carry_out(self, board: Board) -> Behaviour:
        state = self._state
        void_plan = Step("Void the plan", board, state.void_plan, writes="manipulation")
        void_result = Step("Void the result", board, state.void_result, writes="manipulation")
        planning = steps(
            "Prepare",
            PlanMotion("Plan", board, state),
            either("Check the table", Look("Look once more", board), void_plan),
            Condition("Changed?", board, self._changed, reads="scene manipulation"),
            Step("Drop the plan", board, self._drop_the_plan, reads="dialogue", writes="manipulation speech"),
        )
        result = either("See the result", LookAtResult("Look at the result", board), void_result)
        fresh = Condition("Looked just now?", board, lambda board: not board.current.stale, reads="dialogue")
        return steps(
            "Carry it out",
            Step("Begin afresh", board, state.begin, writes="manipulation"),
            either("Be at the table", Condition("Docked?", board, _docked, reads=""), Dock("Drive back", board)),
            either("Fresh view", fresh, Look("Look again", board)),
            Inverter("Then", Loop("While the table changes", planning, again=Status.SUCCESS)),
            Condition("Planned?", board, lambda _: state.plan is not None, reads="manipulation"),
            FailureIsSuccess("Whatever happens", steps("Perform", self._carefully(board), result)),
            Step("Check the result", board, partial(report_result, state), "scene manipulation", "dialogue speech"),
        )
