"""`heedful capture`: saves what the camera sees, for lesson files."""

import sys
from pathlib import Path

from app.config.options import Setup
from app.wiring.open_robot import open_robot
from behaviours.nodes.sense import start_look
from hardware.drivers.recorded_camera import write_frame
from hardware.runtime.clock import SteppedClock, WallClock
from hardware.runtime.errors import Problem
from perception.vision.demonstrations import LOOK_EVERY, Follower, write_tracks
from sim.people.gestures import FIGURES
from sim.scene.description import Scene


def capture(setup: Setup, scene: Scene | None, out: Path, motion: str | None) -> None:
    """Tracks if `out` is a CSV file, and otherwise a frame folder."""
    clock = WallClock() if setup.config.real else SteppedClock()
    if out.exists():
        raise Problem(f"{out} exists already; choose another name")
    with open_robot(setup, clock) as robot:
        robot.lay(scene)
        if out.suffix.lower() != ".csv":
            write_frame(out, robot.parts.camera.capture()[0])
            return
        if robot.real:
            clock.advance(1)  # for the first joint state
            print("Move the object now.", file=sys.stderr)
        elif not robot.sim.partner.perform(motion or "", motion):
            examples = f'{", ".join(FIGURES)}, or a command such as "move the cup over the bowl"'
            raise Problem(f"--motion: tell the simulated person what to do: {examples}")
        follower = Follower(clock.now())
        while follower.add(clock.now(), start_look(robot.board).result().things):
            clock.advance(LOOK_EVERY)
            robot.pass_time(LOOK_EVERY)
        write_tracks(out, follower.tracks())
