"""Plays the person's part against a whole robot."""

import subprocess
import sys
import threading
from contextlib import ExitStack

from app.session.json_protocol import Line
from app.session.scripted import Script
from behaviours.state.events import Acted, Asked, Refused
from hardware.devices.audio import Sound
from sim.scene.random_scenes import USUAL_SIZES
from tests.support.pulse import until

PAINTS = {"red": (205, 35, 35), "green": (40, 160, 60), "blue": (40, 80, 210), "yellow": (240, 220, 40)}
SPOTS = ((0.5, -0.22), (0.7, 0.02), (0.52, 0.25), (0.74, -0.25), (0.75, 0.28))
HEEDFUL = [sys.executable, "-m", "heedful"]


def prop(name, at=None, scale=1.0, **more):
    """`name` ends in a colour and a shape, and is also the id."""
    *_, colour, shape = name.split()
    size = [side * scale for side in USUAL_SIZES[shape]]
    return {"id": name, "shape": shape, "colour": PAINTS[colour], "size": size, "at": at, **more}


def scene(*things):
    props = [prop(thing) if isinstance(thing, str) else thing for thing in things]
    return {"objects": [{**thing, "at": thing["at"] or SPOTS[index]} for index, thing in enumerate(props)]}


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def response(events):
    (only,) = of(Acted | Asked | Refused, events)
    return only


def heedful(home, *arguments, **options):
    command = [*HEEDFUL, "--home", str(home), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


class Live(ExitStack):
    """The command in real time, typed to through a pipe."""

    def __init__(self, home, *arguments, command=None, **options):
        super().__init__()
        command, self.lines = command or [*HEEDFUL, "--home", home, *arguments], []
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, **{"stdin": subprocess.PIPE, **options}
        )
        self.callback(self.process.wait)
        self.callback(self.process.kill)
        threading.Thread(target=lambda: self.lines.extend(self.process.stdout), daemon=True).start()

    def type(self, text):
        print(text, file=self.process.stdin, flush=True)

    def shows(self, text, first=0):
        until(lambda: any(text in line for line in self.lines[first:]), note=self.lines, ended=self.process.poll)


class Player:
    def __init__(self, robot, clock):
        self.robot, self.script, self.events = robot, Script(robot, clock), []
        robot.board.listeners.append(self.events.append)

    def _run(self, begin, then=None):
        first = len(self.events)
        begin()
        self.script.run(then)
        return self.events[first:]

    def send(self, **fields):
        line = Line(**fields)
        return self._run(lambda: self.script.give(line), line.then)

    def lay(self, *things):
        self.send(scene=scene(*things))

    def tell(self, text, **fields):
        return self.send(say=text, addressed=True, **fields)

    def hear(self, audio, **flags):
        return self._run(lambda: self.robot.board.hearing.inbox.append(Sound(audio, **flags)))

    def truth(self):
        return {thing.id: thing for thing in self.robot.sim.world.truth()}
