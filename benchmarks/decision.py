"""From a command's audio to the decision, against faster-whisper's transcript alone; and peak memory."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from benchmarks.measuring import compare, fresh_robot, seconds
from hardware.devices.audio import Audio, Sound
from hardware.drivers.sound.piper import Voice
from learning.language.resources import words_of
from perception.speech.whisper_conversion import convert
from sim.people.speaker import Person
from sim.scene.random_scenes import scene_of, tableful
from tests.support.playing import HEEDFUL, Player


def _decide(person: Player, audio: Audio) -> None:
    """Through the tree, with voice detection and a fresh look at the table."""
    robot = person.robot
    robot.board.hearing.inbox.append(Sound(audio))
    for _ in range(50):
        robot.tick(0.02)
        if robot.board.dialogue.exchange and robot.board.dialogue.exchange.decision:
            return
        robot.settle()
    sys.exit("the robot did not hear that it was called")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*HEEDFUL, "--home", folder, "demo", "--json", "--out", folder], capture_output=True, check=True)
    print(f"  peak memory of `heedful demo`: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")
    rng, voice, ours, theirs, lengths, exact = np.random.default_rng(5), Voice("en_US-john-medium"), [], [], [], [0, 0]
    with tempfile.TemporaryDirectory() as folder, fresh_robot() as person:
        convert("openai/whisper-base.en", Path(folder), quantisation="float16")  # as its own models are published
        rival, speaker = WhisperModel(folder), Person(rng, careless=0)
        person.robot.parts.hearing.prepare()
        for _ in range(20):
            things = tableful(rng, 5, person.robot.parts.table)
            text = f"Robot, {speaker.command(speaker.intend([thing.prop for thing in things]))}."
            audio, segments = voice.synthesise(text).at(16000), []
            person.robot.lay(scene_of(things))
            person.events.clear()
            ours.append(seconds(_decide, person, audio))
            theirs.append(
                seconds(lambda kept, samples: kept.extend(rival.transcribe(samples)[0]), segments, audio.samples)
            )
            lengths.append(audio.duration)
            for side, heard in enumerate((person.events[0].text, " ".join(segment.text for segment in segments))):
                exact[side] += words_of(heard) == words_of(text)
    compare(ours, theirs, "faster-whisper")
    print(f"  commands of {np.mean(lengths):.1f} s; every word right: heedful {exact[0]}, faster-whisper {exact[1]}")
