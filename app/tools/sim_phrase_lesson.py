"""The simulated person plays the whole lesson in the living room, in a synthetic voice."""

import numpy as np

from app.config.options import Setup
from app.display.transcript import plain
from app.session.scripted import Script
from app.wiring.open_robot import open_robot
from behaviours.state.events import Asked, Event
from hardware.devices.audio import Audio, Sound
from hardware.drivers.sound.piper import Voice
from hardware.runtime.clock import SteppedClock
from sim.devices.living_room import own_words
from sim.people.speaker import VOICE


def play_lesson(setup: Setup) -> None:
    clock, voice, events = SteppedClock(), Voice(VOICE), list[Event]()
    with open_robot(setup, clock, dry_run=True) as robot:
        robot.board.listeners += [events.append, lambda event: print(plain(event), end="", flush=True)]
        script = Script(robot, clock)
        robot.type_in("learn my words")
        script.run()
        while isinstance(question := events[-1], Asked) and question.showing:
            speech = voice.synthesise(own_words(question.showing))
            robot.board.hearing.inbox.append(
                Sound(Audio(np.pad(speech.samples, speech.rate // 3), speech.rate), addressed=True)
            )
            script.run()
            if events[-1] is question:  # it was not heard, and would not be a second time
                robot.type_in("that is enough")
                script.run()
