"""Drives a robot one input at a time, in simulated time unless it is real: `run --json`, the demo and the tests."""

import gc
import json
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, nullcontext
from dataclasses import asdict, dataclass
from typing import Any, BinaryIO

from app.config.options import Setup
from app.session.json_protocol import LONGEST_LINE, Input, Interruption, read_line
from app.session.options import RunOptions, prepare
from app.studies.participant_session import ParticipantSession
from app.wiring.open_robot import open_robot
from app.wiring.robot import TICK, Robot
from behaviours.state.events import Error, Event
from hardware.devices.audio import Sound, read_audio
from hardware.runtime.clock import SteppedClock, WallClock
from hardware.runtime.errors import Problem
from perception.speech.utterance import Utterance


@dataclass(frozen=True)
class Waiting(Event):
    objects: list[dict[str, Any]]


class Script:
    def __init__(
        self, robot: Robot, clock: SteppedClock | WallClock, each_tick: Callable[[], None] = lambda: None
    ) -> None:
        self.robot, self._clock, self.each_tick = robot, clock, each_tick
        self._until, self.step = 0.0, TICK
        self.session: ParticipantSession | None = None

    def give(self, line: Input) -> None:
        board, latch = self.robot.board, self.robot.parts.latch
        if line.show:
            self.robot.sim.partner.prepare(line.show)
        if line.scene:
            self.robot.lay(line.scene)
        elif line.hear:
            self.robot.parts.hearing.prepare()
            board.hearing.inbox.append(Sound(read_audio(line.hear), line.addressed))
        elif line.say is not None:
            board.hearing.inbox.append(Utterance.typed(line.say, line.addressed))
        elif line.wait is not None:
            self._until = self._clock.now() + line.wait
        elif line.stop:
            latch.trip("the stop button")
        elif line.reset:
            latch.request_reset()
        elif line.enable:
            self.robot.enable()
        elif line.add:
            self.robot.sim.world.add(line.add)
        elif line.touch:
            self.robot.touch()
        else:
            line.work(self.session)

    def tick(self) -> None:
        robot = self.robot
        step = 10 * TICK if robot.board.waiting and self._clock.now() + 1 < self._until else self.step
        self._clock.advance(step)
        with robot.lockstep() if isinstance(self._clock, SteppedClock) else nullcontext():
            robot.tick(step)
        self.each_tick()

    def run(self, then: Interruption | None = None) -> None:
        """Tick until the robot needs the person again."""
        robot, due, calm = self.robot, None, 0
        while calm < 2:  # a stop takes one tick to show, and another to be released
            self.tick()
            if then and due is None and robot.parts.performer.sweeping:
                due = self._clock.now() + then.after
            if then and due is not None and self._clock.now() >= due:
                self.give(then)
                then = None
            pending = self._clock.now() < self._until or (then and due is not None)
            calm = calm + 1 if robot.board.waiting and not pending else 0

    def report(self) -> None:
        truth = [] if self.robot.real else self.robot.sim.world.truth()
        self.robot.board.emit(Waiting([asdict(thing) for thing in truth]))


def _lines(stream: BinaryIO) -> Iterable[bytes]:
    """An overlong line is cut off, and never held whole."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE)
        if line.strip():
            yield line


def print_json(event: Event) -> None:
    print(json.dumps(event.as_json()), flush=True)


def _serve(script: Script) -> None:
    script.robot.board.listeners.append(print_json)
    script.report()
    for text in _lines(sys.stdin.buffer):
        try:
            line = read_line(text)
            script.give(line)
            script.run(line.then)
        except Problem as problem:
            script.robot.board.emit(Error(str(problem)))
            script.run()
        script.report()


def run_scripted(setup: Setup, run_options: RunOptions) -> None:
    clock = WallClock() if setup.config.real else SteppedClock()
    with ExitStack() as stack:
        script = Script(stack.enter_context(open_robot(setup, clock, run_options.dry_run)), clock)
        script.session = prepare(script.robot, setup, run_options, stack)
        gc.freeze()  # or the libraries' many objects would make a full collection too rare
        _serve(script)
