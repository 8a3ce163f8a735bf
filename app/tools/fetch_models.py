"""Loads each model that a config can need, which fetches or builds those that are missing."""

from app.config.load import Config
from app.wiring.models import hearing_for, language_of, open_topics
from hardware.drivers.sound.piper import Voice, open_voice
from learning.grounding.knowledge import Knowledge
from learning.phrasebook.projection import Projection
from sim.people.speaker import VOICE


def stock(config: Config) -> None:
    hearing = hearing_for(config)
    hearing.prepare()
    if config.speech.recogniser == "whisper":
        Projection(hearing.encoder())
    open_voice(config.sound.voice)
    Voice(VOICE)
    open_topics(config).sensitivity.prepare()
    language_of(config, Knowledge.starter()).naming.prepare()
