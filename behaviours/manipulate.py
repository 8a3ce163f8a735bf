"""Manipulate: plan the agreed action, move, and look to check."""

from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel
from py_trees.decorators import FailureIsSuccess, Inverter

from behaviours.board import Board
from behaviours.drive import Dock
from behaviours.events import Acted, SeenAction
from behaviours.leaves import Job, Loop, Step, either, steps
from behaviours.safety import WatchTheWay
from behaviours.sense import Look
from hardware.arrays import Array
from hardware.handles import Handle
from hardware.performer import Failure, Slipped
from learning.dialogue import Act, Outcome
from learning.placing import achieved, task_for

_MOST_PLANS = 3


def _act(board: Board) -> Act:
    assert isinstance(board.current.decision, Act)
    return board.current.decision


def _worded(board: Board, reason: str) -> str:
    return reason.replace("{it}", _act(board).it)


class Plan(Job[tuple[object, Array]]):
    def start(self) -> Handle[tuple[object, Array]]:
        parts, situation, action = self.parts, self.board.situation, _act(self.board).action

        def plan() -> tuple[object, Array]:
            if action.verb not in (verbs := parts.mind.language.verbs):
                raise Failure("I have just forgotten how to do that.")
            task = task_for(action, verbs[action.verb].motion, situation, parts.table, parts.performer.reach)
            found = parts.performer.plan(task)
            return found, parts.performer.route(found)

        return parts.thinker.start(plan)

    def finish(self, result: tuple[object, Array]) -> None:
        self.board.current.plan, self.board.current.before = result[0], self.board.situation
        self.board.route = tuple(map(tuple, result[1].round(3).tolist()))

    def fail(self, reason: str) -> None:
        self.board.current.plan, self.board.current.plans = None, 0
        self.board.refuse(_worded(self.board, reason))


class Move(Job[Array]):
    def start(self) -> Handle[Array]:
        board = self.board
        board.face(_act(board).action.thing)
        board.say("OK.")
        board.moving, board.recent = True, _act(board).action.thing
        self.feedback_message = _act(board).text
        return self.parts.performer.start(board.current.plan)

    def finish(self, result: Array) -> None:
        self.board.current.end = result

    def fail(self, reason: str) -> None:
        self.board.current.slipped = isinstance(self.failure, Slipped) and _act(self.board).may_retry
        self.board.say(_worded(self.board, reason) + " I will try again." * self.board.current.slipped)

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


def manipulate(board: Board) -> Behaviour:
    unasked = Step("Looked just now?", board, lambda board: not board.current.stale)
    planning = steps(
        "Prepare", Plan("Plan", board), LookBeforeMoving("Look once more", board), Step("Changed?", board, _changed)
    )
    watched = Parallel(
        "Carefully", ParallelPolicy.SuccessOnOne(), [Move("Move", board), WatchTheWay("Watch the way", board)]
    )
    return steps(
        "Carry it out",
        either("Be at the table", Step("Docked?", board, _docked), Dock("Drive back", board)),
        either("Fresh view", unasked, Look("Look again", board)),
        Inverter("Then", Loop("While the table changes", planning, again=Status.SUCCESS)),
        Step("Planned?", board, lambda board: board.current.plan is not None),
        FailureIsSuccess("Whatever happens", steps("Perform", watched, LookAtResult("Look at the result", board))),
        Step("Did it work?", board, _check),
    )
