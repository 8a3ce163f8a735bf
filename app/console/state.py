"""The console's whole picture of a robot, as named parts. Only the parts that change are sent or recorded."""

import threading
from collections.abc import Callable
from typing import Any

from app.console import views
from app.console.scene_3d import RealStage, SimulatedStage
from app.viewer.description import described, flattened
from app.viewer.state import State, status_letters
from app.wiring.robot import Robot
from learning.decision.deeds import Question

_SCANS_A_SECOND = 4


class Observer:
    """It only reads, so any thread may use it and the tick does no work for it."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._lock = robot, threading.Lock()
        self.nodes = flattened(robot.root)
        self._cache: dict[str, tuple[object, Any]] = {}
        self._stage = RealStage(robot) if robot.real else SimulatedStage(robot)
        self._fixed = {"tree": described(self.nodes), "fixtures": self._stage.fixtures, "real": robot.real}

    def derived(self, name: str, source: object, make: Callable[[], Any]) -> Any:
        """Made again only when its source is another."""
        with self._lock:
            if name not in self._cache or self._cache[name][0] != source:
                self._cache[name] = (source, make())
            return self._cache[name][1]

    def motion(self) -> State:
        """The parts that hold no speech and no picture."""
        robot, route, (things, poses) = self._robot, self._robot.board.motion.route, self._stage.moment()
        question = exchange.decision if (exchange := robot.board.dialogue.exchange) else None
        showing = question.showing if isinstance(question, Question) else None
        room = {} if robot.real else robot.sim.living_room.state
        return {
            **self._fixed,
            "status": status_letters(node.status for node in self.nodes),
            "notes": ["" if node.children else node.feedback_message for node in self.nodes],
            "tick": round(1000 * robot.tick_seconds, 1),
            "board": views.blackboard(robot.board),
            "things": self.derived("things", things, lambda: self._stage.solids(things)),
            "room": {"state": room, "names": robot.parts.mind.commands.names, "showing": showing},
            "poses": poses,
            "route": self.derived("route", route, lambda: [list(point) for point in route]),
        }

    def sight(self) -> State:
        board, mind = self._robot.board, self._robot.parts.mind
        situation, language, weighed = board.scene.situation, mind.language, board.dialogue.weighed
        threshold = mind.dialogue.utilities.act_above
        laser = self._robot.parts.laser
        moment = int(self._robot.parts.clock.now() * _SCANS_A_SECOND)
        return {
            "scan": self.derived("scan", moment, lambda: views.echoes(laser.scan()) if laser else None),
            "posterior": board.dialogue.posterior,
            "picture": self.derived("picture", (situation, language), lambda: views.picture(situation, language)),
            "why": self.derived("why", weighed, lambda: weighed and views.reasons(*weighed, threshold)),
        }

    def memory(self) -> State:
        parts = self._robot.parts
        return {
            "memory": self.derived(
                "memory",
                (parts.mind.language, parts.mind.memory.changes),
                lambda: parts.thinker.wait_for(parts.mind.memory.summaries),
            )
        }
