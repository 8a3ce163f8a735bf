"""Settings of hearing. Their defaults and meanings are in config.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from hardware.runtime.config_model import Checked, Typed
from hardware.runtime.plugins import Plugin


class SpeechSettings(Checked):
    recogniser: Literal["whisper", "vosk"] | Plugin
    whisper_model: str
    vosk_model: str
    wake_word: Annotated[str, Field(min_length=2, max_length=40), Typed]
    end_silence: Annotated[float, Field(ge=0.1, le=5)]
    longest_utterance: Annotated[float, Field(ge=2, le=29)]
