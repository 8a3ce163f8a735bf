"""The leaves of the Manipulate skill, and the state that they share."""

from dataclasses import dataclass

from behaviours.nodes.leaves import Job
from behaviours.nodes.sense import Look
from behaviours.state.blackboard import OK, Board
from behaviours.state.events import Acted, SeenAction
from behaviours.state.parts import Parts
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Failure, Slipped
from hardware.runtime.jobs import Handle
from learning.decision.deeds import Act, Outcome, Park
from learning.motion.placement import achieved, task_for
from learning.world.situation import Situation


@dataclass
class Manipulation:
    """The state of the deed in hand."""

    plan: object = None
    plans: int = 0  # made for it so far
    before: Situation | None = None  # the table that the plan was made for
    slipped: bool = False
    end: Array | None = None  # the pose that the load should have afterwards

    def begin(self, board: Board) -> None:
        self.plan = self.before = self.end = None
        self.plans = 0
        self.slipped = False

    def void_plan(self, board: Board) -> bool:
        """For a plan that could not be checked against the table. It fails, as the look did."""
        self.plan = None
        return False

    def void_result(self, board: Board) -> bool:
        self.end = None
        return False


def _act(board: Board) -> Act:
    assert isinstance(board.current.decision, Act)
    return board.current.decision


def worded(reason: str, deed: object) -> str:
    assert isinstance(deed, Act | Park)
    return reason.replace("{it}", deed.it)


def plan_for(deed: object, situation: Situation, parts: Parts) -> object:
    """Slow. Raises Failure."""
    if not isinstance(deed, Act):
        return parts.performer.plan_parking([thing.height_map for thing in situation.things])
    if not (verb := parts.mind.language.verbs.get(deed.action.verb)):
        raise Failure("I have just forgotten how to do that.")
    return parts.performer.plan(task_for(deed.action, verb.motion, situation, parts.table, parts.performer.reach))


class PlanMotion(Job[tuple[object, Array]]):
    reads = ("dialogue", "scene")
    writes = ("manipulation", "motion", "speech")

    def __init__(self, name: str, board: Board, state: Manipulation) -> None:
        super().__init__(name, board)
        self._state = state

    def start(self) -> Handle[tuple[object, Array]]:
        parts = self.parts
        situation = self.board.scene.situation
        deed = self.board.current.decision
        self._state.plan = None

        def plan_and_route() -> tuple[object, Array]:
            plan = plan_for(deed, situation, parts)
            return plan, parts.performer.route(plan)

        return parts.thinker.start(plan_and_route)

    def finish(self, result: tuple[object, Array]) -> None:
        self._state.plan, route = result
        self._state.plans += 1
        self._state.before = self.board.scene.situation
        self.board.motion.route = tuple(map(tuple, route.round(3).tolist()))

    def fail(self, reason: str) -> None:
        self.board.refuse(worded(reason, self.board.current.decision))


class Move(Job[Array | None]):
    writes = ("manipulation", "dialogue", "scene", "motion", "speech")
    moves = True

    def __init__(self, name: str, board: Board, state: Manipulation) -> None:
        super().__init__(name, board)
        self._state = state

    def start(self) -> Handle[Array | None]:
        board = self.board
        if isinstance(act := board.current.decision, Act):
            board.face(act.action.thing)
            board.scene.recent = act.action.thing
            self.feedback_message = act.text
            if act.why.ranking and not board.current.moved:
                board.current.moved = self.parts.clock.now(), act.action
        board.say(OK)
        board.motion.moving = True
        return self.parts.performer.start(self._state.plan)

    def finish(self, result: Array | None) -> None:
        self._state.end = result

    def fail(self, reason: str) -> None:
        self._state.slipped = isinstance(self.failure, Slipped) and _act(self.board).may_retry
        again = " I will try again." if self._state.slipped else ""
        self.board.say(worded(reason, self.board.current.decision) + again)

    def release(self) -> None:
        self.board.motion.moving = False
        self.board.motion.route = ()


class LookAtResult(Look):
    def fail(self, reason: str) -> None:
        self.board.say(reason)


def report_result(state: Manipulation, board: Board) -> bool:
    """Compares the table with what was planned, and tells the dialogue."""
    exchange, act, situation = board.current, _act(board), board.scene.situation
    assert state.before
    if state.slipped:
        exchange.stale = True
        exchange.outcome = Outcome(situation, retry=True)
        return False
    ok = state.end is not None and achieved(act.action, state.end, state.before, situation)
    if state.end is not None and not ok:
        board.say(f"That went wrong: {act.it} is not where it should be.")
    board.emit(Acted(SeenAction.of(act.action, state.before), ok, act.text, round(act.why.confidence, 4)))
    exchange.outcome = Outcome(situation, ok=ok)
    return ok
