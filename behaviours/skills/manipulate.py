"""Manipulate: plan the agreed action, move, and look to check."""

from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel
from py_trees.decorators import FailureIsSuccess, Inverter

from behaviours.nodes.leaves import Job, Loop, Step, either, steps
from behaviours.nodes.safety import WatchTheWay
from behaviours.nodes.sense import Look
from behaviours.skills.drive import Dock
from behaviours.state.blackboard import OK, Board, Parts
from behaviours.state.events import Acted, SeenAction
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Failure, Slipped
from hardware.runtime.jobs import Handle
from learning.decision.deeds import Act, Outcome, Park
from learning.motion.placement import achieved, task_for
from learning.world.situation import Situation

_MOST_PLANS = 3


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


class Plan(Job[tuple[object, Array]]):
    def start(self) -> Handle[tuple[object, Array]]:
        parts, situation, deed = self.parts, self.board.situation, self.board.current.decision
        return parts.thinker.start(lambda: (plan := plan_for(deed, situation, parts), parts.performer.route(plan)))

    def finish(self, result: tuple[object, Array]) -> None:
        self.board.current.plan, self.board.current.before = result[0], self.board.situation
        self.board.route = tuple(map(tuple, result[1].round(3).tolist()))

    def fail(self, reason: str) -> None:
        self.board.current.plan, self.board.current.plans = None, 0
        self.board.refuse(worded(reason, self.board.current.decision))


class Move(Job[Array | None]):
    moves = True

    def start(self) -> Handle[Array | None]:
        board = self.board
        if isinstance(act := board.current.decision, Act):
            board.face(act.action.thing)
            board.recent, self.feedback_message = act.action.thing, act.text
            if act.why.ranking and not board.current.moved:
                board.current.moved = self.parts.clock.now(), act.action
        board.say(OK)
        board.moving = True
        return self.parts.performer.start(board.current.plan)

    def finish(self, result: Array | None) -> None:
        self.board.current.end = result

    def fail(self, reason: str) -> None:
        exchange = self.board.current
        exchange.slipped = isinstance(self.failure, Slipped) and _act(self.board).may_retry
        self.board.say(worded(reason, exchange.decision) + " I will try again." * exchange.slipped)

    def release(self) -> None:
        self.board.moving, self.board.route = False, ()


class LookBeforeMoving(Look):
    def fail(self, reason: str) -> None:
        self.board.current.plan = None
        super().fail(reason)


class LookAtResult(Look):
    def fail(self, reason: str) -> None:
        self.board.current.end = None
        self.board.say(reason)


def _check(board: Board) -> bool:
    exchange, act = board.current, _act(board)
    assert exchange.before
    exchange.plan, exchange.plans = None, 0
    if exchange.slipped:
        exchange.slipped, exchange.stale, exchange.outcome = False, True, Outcome(board.situation, retry=True)
        return False
    ok = exchange.end is not None and achieved(act.action, exchange.end, exchange.before, board.situation)
    if exchange.end is not None and not ok:
        board.say(f"That went wrong: {act.it} is not where it should be.")
    board.emit(Acted(SeenAction.of(act.action, exchange.before), ok, act.text, round(act.why.confidence, 4)))
    exchange.outcome, exchange.end = Outcome(board.situation, ok=ok), None
    return ok


def _changed(board: Board) -> bool:
    """Whether to plan again. A table that will not stay still gets no motion."""
    exchange = board.current
    exchange.plans += 1
    if exchange.before is None or not board.situation.differs_from(exchange.before):
        return False
    exchange.plan = None
    if exchange.plans < _MOST_PLANS:
        return True
    exchange.plans = 0
    board.refuse("Things keep moving on the table, so I will not move.")
    return False


def _docked(board: Board) -> bool:
    return not board.parts.navigator or board.parts.navigator.docked


def _carefully(board: Board) -> Behaviour:
    return Parallel(
        "Carefully", ParallelPolicy.SuccessOnOne(), [Move("Move", board), WatchTheWay("Watch the way", board)]
    )


def park(board: Board) -> Behaviour:
    return steps("Clear the view", Look("Look for a way", board), Plan("Plan the way", board), _carefully(board))


def manipulate(board: Board) -> Behaviour:
    unasked = Step("Looked just now?", board, lambda board: not board.current.stale)
    planning = steps(
        "Prepare", Plan("Plan", board), LookBeforeMoving("Look once more", board), Step("Changed?", board, _changed)
    )
    return steps(
        "Carry it out",
        either("Be at the table", Step("Docked?", board, _docked), Dock("Drive back", board)),
        either("Fresh view", unasked, Look("Look again", board)),
        Inverter("Then", Loop("While the table changes", planning, again=Status.SUCCESS)),
        Step("Planned?", board, lambda board: board.current.plan is not None),
        FailureIsSuccess(
            "Whatever happens", steps("Perform", _carefully(board), LookAtResult("Look at the result", board))
        ),
        Step("Did it work?", board, _check),
    )
