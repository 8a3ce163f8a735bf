"""One fault at a seeded moment of a motion through the real drivers, and what must hold afterwards."""

import signal
import time
from contextlib import ExitStack, suppress

import numpy as np

from app.cli.main import unwind
from behaviours.state.events import Acted, Asked, Said, Stopped
from tests.support.playing import of, prop
from tests.support.rig.cell import COLOUR, DEPTH

_NOTICING = 0.6  # seconds: a path with less than this left may end before a stale joint or a late cancel tells
FATAL = ("SIGTERM", "exception in a leaf")
KINDS = ("link lost", "stale joints", "aborted goal", "rejected goal", "late cancel", "blocked cancel", "hand error")
KINDS += ("camera unplugged", "microphone unplugged", *FATAL)


class Microphone:
    pressed, working = False, True

    def read(self):
        return []


def order(person, text):
    """A real robot confirms first, until it has been right often enough."""
    return person.tell("yes") if of(Asked, events := person.tell(text)) else events


class Trials(ExitStack):
    def __init__(self, lab):
        super().__init__()
        self.lab, self.cell, self.microphone = lab, lab.cell, Microphone()
        lab.calibrate()
        self._start()

    def _start(self):
        self.person = self.enter_context(self.lab.robot(microphone=self.microphone))
        self.person.send(enable=True)

    def _inject(self, kind):
        cell, robot = self.cell, self.person.robot
        match kind:
            case "link lost":
                self.lab.bridge.close()
            case "stale joints":
                cell.muted = {"/joint_states"}
            case "aborted goal":
                cell.abort()
            case "rejected goal":
                cell.rejects = True
            case "late cancel" | "blocked cancel":
                cell.ignores, self.lab.bridge.blocking = int(kind == "late cancel"), kind == "blocked cancel"
                robot.parts.latch.trip("the stop button")
            case "hand error":
                self.lab.hand.status = 8192
            case "camera unplugged":
                cell.muted = {COLOUR, DEPTH}
            case "microphone unplugged":
                self.microphone.working = False
            case "SIGTERM":
                before = signal.signal(signal.SIGTERM, unwind)
                try:
                    signal.raise_signal(signal.SIGTERM)
                finally:
                    signal.signal(signal.SIGTERM, before)
            case _:
                robot.root.children[0].update = lambda: 1 / 0

    def _until_still(self):
        """In real time, since the driver's repeated cancels go by the wall."""
        began = time.monotonic()
        while self.cell.running() or self.person.robot.devices.limb[0].stopping:
            assert time.monotonic() < began + 10
            time.sleep(0.02)
            self.person.script._clock.advance(0.02)
            self.lab.step(0.02)

    def _mend(self, kind):
        cell, bridge = self.cell, self.lab.bridge
        cell.muted, cell.rejects, self.lab.hand.status, self.microphone.working = set(), False, 0, True
        if kind == "link lost":
            bridge.open()
            while len(bridge.clients) < 3:
                time.sleep(0.02)
            time.sleep(0.05)
        self._until_still()
        cell.ignores, bridge.blocking = 0, False

    def run(self, kind, seed):
        """A rejection or a hand error needs a goal still to come, so those fall in the approach."""
        rng, cell, goals = np.random.default_rng(seed), self.cell, []
        self.lab.lay(prop("red can", tuple(rng.uniform([0.5, -0.1], [0.6, 0.1]).tolist())))
        self.person.robot.parts.performer.let_go()
        self.person.send(wait=0.2)
        first, share = len(cell.goals), rng.random()
        sweep = 1 if kind in ("rejected goal", "hand error") else int(rng.integers(1, 3))

        def each_tick():
            if not goals and len(cell.goals) - first >= sweep and (running := cell.running()):
                self._began = self._began or cell.time
                duration = cell.seconds(running[0].message["trajectory"]["points"][-1]["time_from_start"])
                if cell.time >= self._began + share * (duration - _NOTICING):
                    goals.extend(running)
                    self._inject(kind)

        self._began, self.person.script.each_tick, events = None, each_tick, []
        with suppress(*((SystemExit, ZeroDivisionError) if kind in FATAL else ())):
            events = order(self.person, "lift the can")
        assert goals, f"the fault never came: {events}"
        if kind in FATAL:
            self._leave()
        else:
            assert of(Stopped, events) and not of(Acted, events), events
            assert "cancel" in kind or any("I have halted, because" in event.text for event in of(Said, events)), events
            self._mend(kind)
        assert not cell.running()
        if kind not in ("link lost", "rejected goal", "hand error"):  # which leave nothing to cancel, or no way to
            assert goals[0].motion.cancelled(), "the arm ran on to the end of its path"
        self.person.script.each_tick, count, joints = lambda: None, len(cell.goals), cell.world.arm.joints()
        self.person.send(reset=True)
        self.person.send(wait=1)
        assert len(cell.goals) == count and np.abs(cell.world.arm.joints() - joints).max() < 0.01, "it resumed unasked"
        if kind in FATAL:  # it no longer knows what its hand hides
            order(self.person, "park your arm")
        assert of(Acted, events := order(self.person, "lift the can")) and events[-1].ok, events
        assert cell.world.truth()[0].held

    def _leave(self):
        """As the program ends: the robot closes while the lab runs on. Then it is started again."""
        with self.lab.real_time():
            self.close()
        assert not self.cell.running()
        self.cell.world.set_down(self.cell.world.bodies[0], np.array([0.6, -0.3]))  # the operator empties the hand
        self._start()
