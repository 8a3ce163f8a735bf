"""A simulated day of commands, chatter, teaching and faults, in physics. Each hour ends with a command that must work."""

import gc
import os
import resource
from collections import Counter

import numpy as np
import psutil

from behaviours.state.events import Acted, Asked, Event
from benchmarks.measuring import fresh_robot
from hardware.drivers.sound.piper import Voice
from hardware.runtime.errors import Fault, Problem
from sim.people.speaker import VOICE, Person
from sim.scene.random_scenes import pick, scene_of, tableful
from tests.support.playing import Player, of, prop
from tests.support.talks import SENTENCES, conversation

_MINUTES_APART = 5


class Day:
    def __init__(self, person: Player) -> None:
        self.person, self.rng, self.voice = person, np.random.default_rng(0), Voice(VOICE)
        self.speaker, self.robot = Person(self.rng), person.robot
        # The person's voice keeps the memory of its longest sentence, which would look like the robot's growth.
        self.voice.synthesise("and a long one " * 8)

    def _say(self, text: str, **more: object) -> list[Event]:
        """One in three is spoken."""
        if more or self.rng.random() > 1 / 3:
            return self.person.tell(text, **more)
        return self.person.hear(self.voice.synthesise(text), addressed=True)

    def _answer(self, events: list[Event]) -> None:
        for _ in range(6):
            if not of(Asked, events):
                return
            events = self._say(pick(self.rng, ["Yes.", "Yes.", "No.", "The red one.", "Nothing.", "Never mind."]))

    def command(self, **more: object) -> None:
        things = tableful(self.rng, int(self.rng.integers(2, 6)), self.robot.parts.table)
        self.robot.lay(scene_of(things))
        self._answer(self._say(self.speaker.command(self.speaker.intend([thing.prop for thing in things])), **more))

    def chatter(self) -> None:
        for sentence in conversation(pick(self.rng, list(SENTENCES)), self.rng):
            if self.rng.random() < 0.1:
                self.person.hear(self.voice.synthesise(sentence))
            else:
                self.person.send(say=sentence)
        self._answer(self.person.send(wait=35))

    def teaching(self) -> None:
        self.person.lay(prop(f"{pick(self.rng, ['red', 'blue'])} duck"))
        name = "".join(pick(self.rng, ["zo", "bi", "ka", "lu", "fe"]) for _ in range(3))
        lessons = [
            f"this is called {name}",
            "watch me, this is stir",
            f"learn a concept called {name} with the keywords knife, fork",
        ]
        self._answer(self.person.tell(pick(self.rng, [*lessons, "that was wrong", "learn my word for yes"])))

    def fault(self) -> None:
        def blind() -> None:
            raise Fault("the camera shows nothing")

        camera, moment = self.robot.parts.camera, float(self.rng.uniform(0, 6))
        if (kind := self.rng.integers(5)) == 0:
            camera.glimpse = blind
        kinds = [
            {"wait": 1},
            {"stop": True},
            {"touch": True},
            {"say": "no, the blue one"},
            {"add": prop("green bottle", (0.45, 0))},
        ]
        try:
            self.command(then={"after": moment, **kinds[kind]})
        except Problem:  # the bottle's place was taken
            self.person.script.run()
        vars(camera).pop("glimpse", None)
        self.person.send(reset=True)

    def works(self) -> bool:
        self.person.send(reset=True)
        self.person.lay("red can")
        events = self.person.tell("lift the can")
        return any(acted.ok for acted in of(Acted, self.person.tell("yes") if of(Asked, events) else events))


def main() -> None:
    counts, sizes, stuck = Counter[str](), [], 0
    with fresh_robot() as person:
        day, clock = Day(person), person.robot.parts.clock
        gc.freeze()  # as `heedful run` does
        for hour in range(1, int(os.environ.get("HOURS", 24)) + 1):
            while clock.now() < 3600 * hour:
                pick(day.rng, [day.command, day.command, day.chatter, day.teaching, day.fault])()
                person.send(wait=day.rng.exponential(60 * _MINUTES_APART))
            stuck += not day.works()
            person.send(wait=60 * _MINUTES_APART + 1)
            counts.update(type(event).__name__.lower() for event in person.events)
            person.events.clear()
            sizes.append(psutil.Process().memory_info().rss >> 20)
    print(f"  hours that ended stuck: {stuck}. Events: {dict(counts)}")
    print("  resident memory at rest after each hour, in MB, with the person's voice:", *sizes)
    print(f"  at most: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10}")
