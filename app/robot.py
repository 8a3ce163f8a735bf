"""Wires the parts into a robot, and ticks its tree."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

import numpy as np
from py_trees.common import Status

from app.handlers import Handlers
from app.minds import hearing_for, open_mind, open_topics
from app.options import Setup
from behaviours.board import Board, Ear, Parts
from behaviours.events import Error, Event, Watching
from behaviours.tree import build_tree
from hardware.clock import Clock
from hardware.guard import Latch
from hardware.handles import Worker
from hardware.manipulator import Manipulator
from hardware.navigation import Navigator
from hardware.performer import Performer
from hardware.problems import Problem
from hardware.voice import SilentSpeaker, Speaker
from learning.concepts.attention import Attention
from learning.replies import says_stop
from learning.requests import OBJECTION
from learning.situation import Situation
from learning.touring import Tour
from perception.hearing import LONGEST_TEXT, Hearing, Utterance
from perception.tracking import Tracker
from sim.cameras import SimCamera, SoloCamera
from sim.dry_run import DryPerformer
from sim.living_room import LivingRoom
from sim.partner import Partner
from sim.room import Room
from sim.scene import Scene
from sim.world import World

log = logging.getLogger(__name__)
TICK = 0.02


class Robot:
    def __init__(
        self, parts: Parts, world: World, room: Room, living_room: LivingRoom, partner: Partner, dry_run: bool
    ) -> None:
        self.parts, self.world, self.partner, self._dry_run = parts, world, partner, dry_run
        self.room, self.living_room, overhear = room, living_room, parts.concepts.overhear
        self.board = Board(parts, Situation((), parts.table.centre))
        self.board.overhearing = not parts.microphone if overhear == "auto" else overhear
        self.board.listeners.append(self._cue_partner)
        self.root = build_tree(self.board)
        self.tick_seconds = 0.0
        self.after_tick: list[Callable[[], None]] = []
        self._overran: set[str] = set()

    def _cue_partner(self, event: Event) -> None:
        if isinstance(event, Watching):
            self.partner.perform(event.text, event.verb)

    def guide(self, tour: Tour | None) -> None:
        if tour and not self.parts.navigator:
            raise Problem("--tour needs wheels and a laser; set base.present and base.laser")
        self.board.tour, self.room.people[0].follows = tour, tour is not None

    def touch(self) -> None:
        """The touch sensor: a stop while the arm moves, and otherwise "that was wrong"."""
        if self.board.moving:
            self.parts.latch.trip("the touch sensor")
        else:
            self.board.inbox.append(Utterance.typed(OBJECTION, addressed=True))

    def type_in(self, text: str) -> None:
        """From any thread. A typed stop does not wait for the tree."""
        utterance = Utterance.typed(text, addressed=True)
        if len(text) > LONGEST_TEXT:
            self.board.emit(Error(f"That is longer than {LONGEST_TEXT} characters, so it was not read."))
        elif self.board.moving and says_stop(utterance):
            self.parts.latch.trip("told to stop")
        elif text.strip():
            self.board.inbox.append(utterance)

    def forget(self, kind: str, name: str | None) -> None:
        def erase() -> None:
            try:
                self.parts.mind.memory.forget(kind, name)
                self.parts.mind.reload()
            except Problem as problem:
                self.board.emit(Error(str(problem)))

        self.parts.thinker.start(erase)

    def pass_time(self, seconds: float) -> None:
        self.room.advance(seconds)
        self.world.advance(seconds, physics=not self._dry_run)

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
        self.parts.thinker.settle()

    def lay(self, scene: Scene) -> None:
        """A new table. It ends any dialogue or motion, but does not release a stop."""
        self.settle()
        self.world.lay(scene)
        self.board.commands.clear()
        next(node for node in self.root.iterate() if node.name == "Converse").stop(Status.INVALID)
        self.parts.performer.let_go()
        self.parts.tracker.clear()
        self.board.recent, self.board.called_until = None, -1.0


@contextmanager
def open_robot(
    setup: Setup,
    clock: Clock,
    dry_run: bool = False,
    hearing: Hearing | None = None,
    speaker: Speaker | None = None,
    microphone: Ear | None = None,
) -> Iterator[Robot]:
    """However the block ends, the motors are stopped first and the tree second."""
    config, latch, rng = setup.config, Latch(), np.random.default_rng(setup.seed)
    with ExitStack() as stack:
        world = stack.enter_context(closing(World(config.table)))
        performer: Performer[Any] = (
            DryPerformer(world) if dry_run else Manipulator(world.arm, world.hand, latch, clock, config.arm)
        )
        hearing, living_room = hearing or hearing_for(config), LivingRoom()
        mind, room = (
            stack.enter_context(open_mind(setup, hearing)),
            Room(config.table, np.random.default_rng([setup.seed, 3])),
        )
        listener, thinker, attender = (
            stack.enter_context(closing(Worker(name))) for name in ("listener", "thinker", "attender")
        )
        navigator = (
            Navigator(room, room, latch, clock, thinker, config.table, config.base) if config.base.mobile else None
        )
        parts = Parts(
            clock=clock,
            latch=latch,
            camera=(SoloCamera if dry_run else SimCamera)(world, config.sim, rng),
            performer=performer,
            head=world.head,
            speaker=speaker or SilentSpeaker(),
            microphone=microphone,
            hearing=hearing,
            tracker=Tracker(config.table),
            mind=mind,
            listener=listener,
            thinker=thinker,
            attender=attender,
            attention=Attention(lambda: open_topics(config)),
            concepts=config.concepts,
            navigator=navigator,
            laser=room if config.base.laser else None,
            obey=Handlers(config.commands, living_room).obey,
            table=config.table,
            wake_word=config.speech.wake_word,
        )
        robot = Robot(parts, world, room, living_room, Partner(world, np.random.default_rng([setup.seed, 1])), dry_run)
        robot.board.keepers.append(setup.home.write_down)
        stack.callback(robot.root.stop, Status.INVALID)
        stack.callback(latch.trip, "the program is ending")
        yield robot
