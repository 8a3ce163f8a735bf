"""`heedful run`: the robot in real time, with its microphone, its voice and the keyboard."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import TypeVar

from app.options import Setup
from app.robot import TICK, Robot, hearing_for, open_robot
from app.terminal import Screen
from app.transcript import plain
from behaviours.events import Error
from hardware.clock import WallClock
from hardware.problems import Problem
from hardware.sound_card import Loudspeaker, Microphone
from hardware.voice import Voice
from learning.replies import says_stop
from perception.hearing import LONGEST_TEXT, Utterance
from sim.scene import Scene

T = TypeVar("T")


def optional(name: str | None, connect: Callable[[str], T], notes: list[str]) -> T | None:
    """A machine with no sound card can still be typed to. A device that the user named must open."""
    try:
        return connect(name) if name else None
    except Problem as problem:
        if name != "default":
            raise
        notes.append(str(problem))
        return None


def type_in(robot: Robot, text: str) -> None:
    """From any thread. A typed stop does not wait for the tree."""
    utterance = Utterance.typed(text, addressed=True)
    if len(text) > LONGEST_TEXT:
        robot.board.emit(Error(f"That is longer than {LONGEST_TEXT} characters, so it was not read."))
    elif robot.board.moving and says_stop(utterance):
        robot.parts.latch.trip("told to stop")
    elif text.strip():
        robot.board.inbox.append(utterance)


def _read_lines(robot: Robot) -> None:
    """For a pipe: each line waits its turn, as a person would, unless it is a stop."""

    def wait() -> None:
        calm = 0
        while calm < 3:
            time.sleep(TICK)
            calm = calm + 1 if robot.board.waiting else 0

    for line in sys.stdin:
        if not says_stop(Utterance.typed(line, addressed=True)):
            wait()
        type_in(robot, line.strip())
    wait()
    if robot.parts.microphone:  # a service has no keyboard, and goes on listening
        threading.Event().wait()


def spin(robot: Robot, running: Callable[[], bool]) -> None:
    last = time.monotonic()
    while running():
        time.sleep(max(0.0, last + TICK - time.monotonic()))
        before, last = last, time.monotonic()
        robot.tick(min(last - before, 1.0))


def run_live(setup: Setup, scene: Scene, dry_run: bool, greeting: str = "") -> None:
    sound, hearing, notes = setup.config.sound, hearing_for(setup.config), list[str]()
    with ExitStack() as stack:
        speaker = optional(sound.speaker, lambda name: Loudspeaker(name, Voice(sound.voice), sound.echo_tail), notes)
        if speaker:
            stack.enter_context(closing(speaker))
        if sound.microphone:
            hearing.prepare()  # before the microphone opens, or its queue would overflow
        microphone = optional(sound.microphone, lambda name: Microphone(name, speaker), notes)
        if microphone:
            stack.enter_context(closing(microphone))
        robot = stack.enter_context(open_robot(setup, WallClock(), dry_run, hearing, speaker, microphone))
        robot.lay(scene)
        if sys.stdin.isatty() and sys.stdout.isatty():
            screen = Screen(robot, microphone, lambda text: type_in(robot, text))
            keyboard = threading.Thread(target=screen.run, daemon=True)
            stack.callback(keyboard.join, 2)
            stack.callback(screen.close)
        else:
            robot.board.listeners.append(lambda event: print(plain(event), end="", flush=True))
            keyboard = threading.Thread(target=_read_lines, args=[robot], daemon=True)
        for note in notes:
            robot.board.emit(Error(note))
        if greeting:
            robot.board.say(greeting)
        keyboard.start()
        spin(robot, keyboard.is_alive)
