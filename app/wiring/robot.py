"""A whole robot: ticking its tree, and what the outside may do to it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from py_trees.common import Status

from app.wiring.devices import Devices
from app.wiring.sim_devices import Simulation
from behaviours.skills.skill import Skill
from behaviours.skills.tour import TourSkill
from behaviours.state.blackboard import Board
from behaviours.state.events import Error
from behaviours.state.parts import Parts
from behaviours.tree import build_tree
from hardware.runtime.errors import Problem
from learning.dialogues.fixed_requests import OBJECTION, privacy_wish
from learning.dialogues.tour import Tour
from learning.language.short_replies import says_stop
from perception.speech.utterance import LONGEST_TEXT, Utterance
from sim.scene.description import Scene

log = logging.getLogger(__name__)
TICK = 0.02


class Robot:
    def __init__(
        self,
        parts: Parts,
        skills: Sequence[Skill],
        devices: Devices,
        simulation: Simulation | None,
        news: threading.Event,
    ) -> None:
        self.parts = parts
        self.devices = devices
        self.news = news  # set by whatever is worth a tick ahead of its time
        self._simulation = simulation
        self.board = Board(parts)
        self.board.listeners += devices.listeners
        overhear = parts.concepts.overhear
        self.board.overhearing.on = not parts.microphone if overhear == "auto" else overhear
        self.touring = next(skill.state for skill in skills if isinstance(skill, TourSkill))
        self.root = build_tree(self.board, skills)
        self.tick_seconds = 0.0
        self.after_tick: list[Callable[[], None]] = []
        self._overran: set[str] = set()
        devices.on_touch(self.touch)

    @property
    def real(self) -> bool:
        return self._simulation is None

    @property
    def sim(self) -> Simulation:
        if not self._simulation:
            raise Problem("That works only in simulation, and this robot is real.")
        return self._simulation

    def guide(self, tour: Tour | None) -> None:
        if tour and not self.parts.navigator:
            raise Problem("--tour needs wheels and a laser; see `base`, and on a real robot ros.velocity and ros.scan")
        self.touring.tour = tour
        if self._simulation:
            self._simulation.room.people[0].follows = tour is not None

    def touch(self) -> None:
        """The touch sensor: a stop while the arm moves, and otherwise "that was wrong"."""
        if self.board.motion.moving:
            self.parts.latch.trip("the touch sensor")
        else:
            self.board.hearing.inbox.append(Utterance.typed(OBJECTION, addressed=True))

    def enable(self) -> None:
        """Only the operator's keyboard and console come here. No voice and no setting does."""
        if self.devices.unready:
            self.board.posted.append(Error(f"The motors stay off: {self.devices.unready}."))
        else:
            self.board.motion.enabling = True

    def type_in(self, text: str) -> None:
        """From any thread. A typed stop does not wait for the tree."""
        utterance = Utterance.typed(text, addressed=True)
        if len(text) > LONGEST_TEXT:
            self.board.posted.append(Error(f"That is longer than {LONGEST_TEXT} characters, so it was not read."))
        elif self.board.motion.moving and says_stop(utterance):
            self.parts.latch.trip("told to stop")
            if privacy_wish(text):
                self.board.hearing.inbox.append(utterance)
        elif text.strip().lower() == "enable":
            self.enable()
        elif text.strip():
            self.board.hearing.inbox.append(utterance)
            self.news.set()

    def forget(self, kind: str, name: str | None) -> None:
        def erase() -> None:
            try:
                self.parts.mind.memory.forget(kind, name)
                self.parts.mind.reload()
            except Problem as problem:
                self.board.posted.append(Error(str(problem)))

        self.parts.thinker.start(erase)

    def pass_time(self, seconds: float) -> None:
        if self._simulation:
            self._simulation.advance(seconds)

    def tick(self, elapsed: float) -> None:
        """Let `elapsed` seconds pass in the simulated world, then tick the tree once."""
        self.pass_time(elapsed)
        started = last = time.perf_counter()
        for node in self.root.tick():
            last, before = time.perf_counter(), last
            if last - before > 5 * TICK and node.name not in self._overran:
                self._overran.add(node.name)
                log.warning("the node %r held up the tree for %.0f ms", node.name, 1000 * (last - before))
        self.tick_seconds = last - started
        for observe in self.after_tick:
            observe()

    def settle(self) -> None:
        """Wait for the background work, so that none of it takes simulated time."""
        self.parts.listener.settle()
        self.parts.attender.settle()
        self.parts.looker.settle()
        self.parts.thinker.settle()

    @contextmanager
    def lockstep(self) -> Iterator[None]:
        """Work that the block starts runs after it, and is waited for. So no race decides in which tick it ends."""
        parts = self.parts
        with parts.listener.held(), parts.attender.held(), parts.looker.held(), parts.thinker.held():
            yield
        self.settle()

    def drop_dialogue(self) -> None:
        self.board.dialogue.commands.clear()
        next(node for node in self.root.iterate() if node.name == "Converse").stop(Status.INVALID)

    def lay(self, scene: Scene | None) -> None:
        """A new table, if one is given. It ends any dialogue or motion, but does not release a stop."""
        if not scene:
            return
        world = self.sim.world
        self.settle()
        world.lay(scene)
        self.drop_dialogue()
        self.parts.performer.let_go()
        self.parts.tracker.clear()
        self.board.scene.recent = None
        self.board.hearing.called_until = -1.0
