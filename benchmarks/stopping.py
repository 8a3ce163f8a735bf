"""A spoken stop at the head of a long sentence, in simulated rooms: how soon it counts, and what else trips it."""

import time

import numpy as np

from app.config.load import load_config
from app.wiring.models import hearing_for
from hardware.devices.audio import SPEECH_RATE, Audio, Sound
from hardware.drivers.sound.piper import Voice
from learning.language.short_replies import says_stop
from perception.speech.pipeline import Hearing
from sim.physics.acoustics import across, level

_REST = "because that is not at all what I had in mind for today"
_LEAD, _TRIALS = 12000, 16


def _delay(hearing: Hearing, sound: np.ndarray, own: Audio | None) -> float | None:
    """From the start of the word, with the time to recognise it."""
    hearing.listen([Sound(Audio(np.zeros(2 * SPEECH_RATE, np.float32), SPEECH_RATE), ends=False)], "")
    for end in range(512, len(sound), 512):
        began = time.perf_counter()
        hearing.listen([Sound(Audio(sound[end - 512 : end], SPEECH_RATE), echo=bool(own), ends=False, own=own)], "")
        if (heard := hearing.latest()) and says_stop(heard):
            return (end - _LEAD) / SPEECH_RATE + time.perf_counter() - began
    return None


def main() -> None:
    config, rng = load_config(), np.random.default_rng(0)
    hearing, people = hearing_for(config), [Voice("en_US-john-medium"), Voice("en_GB-cori-high")]
    own = (
        Voice(config.sound.voice).synthesise("I could not get hold of the green box. I will try again.").at(SPEECH_RATE)
    )
    for word, louder in (("Stop", None), ("Stop", 0), ("Stop", 10), ("Well", 10)):
        clips, delays = [voice.synthesise(f"{word}, {_REST}").at(SPEECH_RATE).samples for voice in people], []
        for trial in range(_TRIALS):
            speech = across(
                np.pad(clips[trial % 2], (_LEAD, 0))[:40000], rng.uniform(0.5, 2), rng.uniform(0.3, 0.6), rng
            )
            sound = 0.05 * speech / level(speech) + rng.normal(0, 0.002, len(speech))
            if louder is not None:  # through a loudspeaker that distorts a little
                echo = across(np.pad(np.tanh(own.samples), (rng.integers(500, 4000), 0))[:40000], 0.3, 0.4, rng)
                sound += 0.05 * 10 ** (louder / 20) * echo / level(echo)
            delays.append(_delay(hearing, sound.astype(np.float32), None if louder is None else own))
        heard = [delay for delay in delays if delay is not None]
        setting = "the robot silent" if louder is None else f"the robot {louder} dB louder"
        print(
            f'  "{word}" with {setting}: {len(heard)} of {_TRIALS} stops'
            + (f", after {np.median(heard):.2f} s" if heard else "")
        )
