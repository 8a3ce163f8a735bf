"""A robot for scripts and notebooks."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from py_trees.behaviour import Behaviour
from pydantic import ValidationError

from app.config.home import Home
from app.config.load import load_config
from app.config.options import Setup
from app.files.scenes import read_scene
from app.session.json_protocol import Line
from app.session.scripted import Script
from app.wiring.open_robot import open_robot
from behaviours.nodes.sense import start_look
from behaviours.skills.skill_context import Thing, things_in
from behaviours.state.events import Event
from hardware.runtime.clock import SteppedClock, WallClock
from hardware.runtime.errors import Problem, explain

Source = str | os.PathLike[str] | Mapping[str, Any]


def _line(**fields: object) -> Line:
    try:
        return Line.model_validate(fields)
    except ValidationError as error:
        raise explain(error, "heedful.Robot") from None


class Robot:
    """The same tree and models as `heedful run --json`. It runs only inside its methods, and opens no sound device.

    `home` holds what it learns; with none, a temporary folder does. `scene` and `config` are files or mappings, and
    `skills` are classes or instances of Skill. Bad input raises Problem. Use it from one thread, except for `stop`.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        scene: Source | None = None,
        config: Source | None = None,
        dry_run: bool = False,
        skills: Sequence[object] = (),
        seed: int = 0,
    ) -> None:
        if not isinstance(skills, list | tuple):
            raise Problem("skills: give a list, such as skills=[Weigh]")
        changes = config if config is None or isinstance(config, Mapping) else Path(config)
        settings = load_config(changes)
        if dry_run and settings.real:
            settings = load_config(changes, ["robot=sim"])
        clock = WallClock() if settings.real else SteppedClock()
        with ExitStack() as stack:
            folder = home or stack.enter_context(tempfile.TemporaryDirectory(prefix="heedful-"))
            self._setup = Setup(settings, Home(Path(folder)), seed)
            stack.enter_context(self._setup.home.claimed())
            self._robot = stack.enter_context(open_robot(self._setup, clock, dry_run, own_skills=skills))
            self._script = Script(self._robot, clock)
            self._events: list[Event] = []
            self._robot.board.listeners.append(self._events.append)
            self._stack: ExitStack | None = stack
            self.lay(scene)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops the motors, and frees the home."""
        if stack := self._stack:
            self._stack = None
            stack.close()

    def _check_open(self) -> None:
        if not self._stack:
            raise Problem("this robot is closed; make a new heedful.Robot")

    def _run(self, work: Callable[[], None]) -> list[Event]:
        self._check_open()
        try:
            work()
        except BaseException:
            self._robot.parts.latch.trip("the program was interrupted")  # nobody ticks the tree to watch the arm
            raise
        events = self._events[:]
        self._events.clear()
        return events

    def _give(self, wait: bool, /, **fields: object) -> list[Event]:
        self._check_open()
        self._script.give(_line(**fields))
        return self._run(self._script.run) if wait else []

    def say(self, text: str, addressed: bool = True, wait: bool = True) -> list[Event]:
        """The events until the robot needs the person again. Words that are not `addressed` need the wake word.

        With `wait=False` nothing happens until you `tick`.
        """
        return self._give(wait, say=text, addressed=addressed)

    def play(self, audio: str | os.PathLike[str], addressed: bool = False, wait: bool = True) -> list[Event]:
        """As `say`, for the sound in a file."""
        return self._give(wait, hear=Path(audio), addressed=addressed)

    def wait(self, seconds: float) -> list[Event]:
        return self._give(True, wait=seconds)

    def touch(self) -> list[Event]:
        """The touch sensor, which means "that was wrong"."""
        return self._give(True, touch=True)

    def stop(self) -> None:
        """Trips the stop latch, from any thread."""
        self._robot.parts.latch.trip("the stop button")

    def reset(self) -> list[Event]:
        self.tick()  # the tree must see a stop before it can release it
        return self._give(True, reset=True)

    def enable(self) -> list[Event]:
        """Turns a real robot's motors on, which opens its hand."""
        return self._give(True, enable=True)

    def lay(self, scene: Source | None) -> None:
        """A new simulated table; with None, the demo's."""
        self._check_open()
        if isinstance(scene, Mapping):
            self._robot.lay(_line(scene=scene).scene)
        else:
            self._robot.lay(read_scene(Path(scene) if scene else None, self._setup.config))

    def tick(self) -> list[Event]:
        """One tick of 20 ms, and its events. Keep ticking a real robot until it is `waiting`."""
        return self._run(self._script.tick)

    @property
    def waiting(self) -> bool:
        """Whether nothing more will happen until the person does something."""
        return self._robot.board.waiting

    @property
    def root(self) -> Behaviour:
        """The behaviour tree, as for `heedful.view`."""
        return self._robot.root

    def on_event(self, listener: Callable[[Event], None]) -> None:
        """It is called with each event as that happens, within the tick."""
        self._robot.board.listeners.append(listener)

    def look(self) -> list[Thing]:
        """What the robot sees now. Raises Failure if it cannot see the table."""
        self._check_open()
        parts = self._robot.parts
        looking = start_look(self._robot.board)
        parts.looker.settle()
        return things_in(looking.result(), parts.mind.language)
