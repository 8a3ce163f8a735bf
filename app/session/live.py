"""`heedful run`: the robot in real time, with its microphone, its voice and the keyboard."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TypeVar

from app.config.console_settings import ConsoleSettings
from app.config.options import Setup
from app.console.session import Console
from app.display.transcript import plain
from app.session.options import RunOptions, prepare
from app.viewer.server import open_on_desktop
from app.wiring.open_robot import open_robot
from app.wiring.preload import Preloaded
from app.wiring.robot import TICK, Robot
from behaviours.state.blackboard import OK
from behaviours.state.events import Error, Event, Notice, Stopped
from hardware.drivers.sound.loudspeaker import Loudspeaker
from hardware.drivers.sound.microphone import Microphone
from hardware.runtime.clock import WallClock
from hardware.runtime.errors import Problem
from learning.language.short_replies import says_stop
from perception.speech.pipeline import Hearing
from perception.speech.utterance import Utterance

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


def _print(event: Event, service: bool) -> None:
    """A service's output goes to the system's log, where no `forget` reaches, so it gets nobody's words."""
    if not service or isinstance(event, Notice | Error | Stopped):
        print(plain(event), end="", flush=True)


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
        robot.type_in(line.strip())
    wait()
    if robot.parts.microphone:  # a service has no keyboard, and goes on listening
        threading.Event().wait()


def spin(robot: Robot, clock: WallClock, console: Console | None, running: Callable[[], bool]) -> None:
    last = time.monotonic()
    while running():
        robot.news.wait(max(0.0, last + TICK - time.monotonic()))
        robot.news.clear()
        before, last = last, time.monotonic()
        if not console or console.before_tick():
            robot.tick(min(last - before, 1.0))
        else:
            robot.pass_time(min(last - before, 1.0))
            clock.skip(last - before)  # or an open question would time out during the pause


def announce(address: str, settings: ConsoleSettings) -> str:
    if settings.open_browser:
        open_on_desktop(address)
    return f"Console: {address}"


def run_live(setup: Setup, run_options: RunOptions, early: Preloaded, greeting: str = "") -> None:
    sound, notes = setup.config.sound, list[str]()
    hearing = Hearing(setup.config.speech, early.recogniser)
    with ExitStack() as stack:
        speaker = optional(sound.speaker, lambda name: Loudspeaker(name, early.voice(), sound.echo_tail), notes)
        if speaker:
            stack.enter_context(closing(speaker)).rehearse(OK)
        if sound.microphone:
            hearing.prepare()  # before the microphone opens, or its queue would overflow
        if sound.microphone and setup.config.real:  # people would take it that their "stop" is heard
            microphone: Microphone | None = Microphone(sound.microphone, speaker)
        else:
            microphone = optional(sound.microphone, lambda name: Microphone(name, speaker), notes)
        if microphone:
            stack.enter_context(closing(microphone))
        clock, console, address = WallClock(), None, ""
        robot = stack.enter_context(open_robot(setup, clock, run_options.dry_run, hearing, speaker, microphone))
        if microphone:
            microphone.on_sound = robot.news.set
        session = prepare(robot, setup, run_options, stack)
        robot.parts.thinker.start(lambda: robot.parts.mind.book)  # so that the first phrase does not wait for it
        if setup.config.console.enabled:
            console = stack.enter_context(closing(Console(robot, setup.config.console.port, session)))
            address = announce(console.server.address, setup.config.console)
            print(address, flush=True)
        stack.callback(robot.parts.latch.trip, "the program is ending")  # before anything slow is closed
        if sys.stdin.isatty() and sys.stdout.isatty():
            from app.display.terminal import Screen

            screen = Screen(robot, microphone, robot.type_in, address)
            keyboard = threading.Thread(target=screen.run, daemon=True)
            stack.callback(keyboard.join, 2)
            stack.callback(screen.close)
        else:
            robot.board.listeners.append(
                partial(_print, service=os.path.samestat(os.fstat(0), Path(os.devnull).stat()))
            )
            keyboard = threading.Thread(target=_read_lines, args=[robot], daemon=True)
        if robot.real:
            notes.append('The motors are off. When the hand is empty and everyone is clear, type "enable".')
        for note in notes:
            robot.board.emit(Notice(note))
        if greeting:
            robot.board.say(greeting)
        robot.board.scene.glance = True  # so that the first command finds the camera warm
        gc.freeze()  # a collection that went through all the libraries would hold up a tick
        gc.enable()
        keyboard.start()
        spin(robot, clock, console, keyboard.is_alive)
