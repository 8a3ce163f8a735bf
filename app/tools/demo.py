"""`heedful demo`: a synthetic voice talks to the simulated robot."""

import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from app.config.options import Setup
from app.display.transcript import plain
from app.files.scenes import read_scene
from app.session.live import optional
from app.session.scripted import Script, print_json
from app.tools.demo_animation import Film
from app.wiring.open_robot import open_robot
from behaviours.state.events import Acted, Asked, Event, Refused, Said
from hardware.devices.audio import Sound, Synthesiser
from hardware.drivers.sound.loudspeaker import Loudspeaker
from hardware.drivers.sound.piper import Voice, open_voice
from hardware.runtime.clock import SteppedClock
from hardware.runtime.errors import Problem
from sim.people.speaker import VOICE
from sim.scene.description import Prop

_LINES = (
    "{wake}, pick up the banana.",
    "{wake}, put the soccer ball in the bowl.",
    "{wake}, put the cup on the box.",
    "The green one.",
)
# A textured thing that the robot was never taught. The usual table lacks it, so that a run starts with no picture model.
_FOOTBALL = {"id": "football", "mesh": "package://pybullet_data/soccerball.obj", "size": [0.06] * 3, "at": [0.55, 0.36]}
_MOTIONS = 2
_FILMED_EVERY, _SPEED = 0.3, 2.5


class _Stage:
    """Shows, films and, where there is a loudspeaker, plays what happens."""

    def __init__(self, film: Film, clock: SteppedClock, speaker: Loudspeaker | None, as_json: bool) -> None:
        self.events: list[Event] = []
        self._film, self._clock, self._speaker, self._as_json = film, clock, speaker, as_json
        self._captions: list[str] = []
        self._filmed, self._shown = 0.0, 0

    def catch_up(self, moving: bool) -> None:
        """Called between ticks, since filming and playing are slow."""
        for event in self.events[self._shown :]:
            self._show(event)
        self._shown = len(self.events)
        if moving and self._clock.now() > self._filmed + _FILMED_EVERY:
            self._filmed = self._clock.now()
            self._film.shoot(self._captions, _FILMED_EVERY / _SPEED)

    def _show(self, event: Event) -> None:
        if self._as_json:
            print_json(event)
        if line := plain(event):
            print(line, end="", file=sys.stderr if self._as_json else sys.stdout, flush=True)
            self._captions.append(" ".join(line.split()))
            self._film.shoot(self._captions, 0.5 + len(line) / 28)
        match event:
            case Said(text) | Asked(text) | Refused(text):
                _play(self._speaker, text)


def _play(speaker: Loudspeaker | None, text: str) -> None:
    speech = speaker.say(text) if speaker else None
    while speech and not speech.done():
        time.sleep(0.02)


def play_demo(setup: Setup, folder: Path, as_json: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sound, clock, person = setup.config.sound, SteppedClock(), Voice(VOICE)
    with ExitStack() as stack:

        def loudspeaker(voice: Synthesiser) -> Loudspeaker | None:
            speaker = optional(
                None if as_json else sound.speaker, lambda name: Loudspeaker(name, voice, sound.echo_tail), []
            )
            return stack.enter_context(closing(speaker)) if speaker else None

        robot = stack.enter_context(open_robot(setup, clock))
        robot.parts.hearing.prepare()
        robot.lay(read_scene(None, setup.config))
        robot.sim.world.add(Prop.model_validate(_FOOTBALL))
        film, mouth = Film(robot.sim.world), loudspeaker(person)
        stage = _Stage(film, clock, loudspeaker(open_voice(sound.voice)), as_json)
        robot.board.listeners.append(stage.events.append)
        script = Script(robot, clock, lambda: stage.catch_up(robot.board.motion.moving))
        for line in _LINES:
            text = line.format(wake=setup.config.speech.wake_word.capitalize())
            _play(mouth, text)
            robot.board.hearing.inbox.append(Sound(person.synthesise(text)))
            script.run()
        script.report()
        stage.catch_up(moving=False)
    (folder / "transcript.txt").write_text("".join(map(plain, stage.events)), "utf-8")
    if sum(isinstance(event, Acted) and event.ok for event in stage.events) < _MOTIONS:
        raise Problem(f"the robot did not carry out the demo; see {folder / 'transcript.txt'}")
    film.save(folder / "demo.gif")
    print(f"Wrote {folder / 'transcript.txt'} and {folder / 'demo.gif'}", file=sys.stderr)
