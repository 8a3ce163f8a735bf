"""Speech to text with Vosk, for other languages and small computers."""

import json
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import vosk

from hardware.devices.audio import Audio
from hardware.runtime import native_libraries as native
from hardware.runtime.errors import Problem
from perception.speech.recogniser import Hypothesis, ranked

_ALTERNATIVES = 5
_INT16_MAX = 32767


def _load(model: str) -> vosk.Model:
    folder = Path(model).expanduser()
    try:
        if re.fullmatch(r"[a-z]{2}(-[a-z]{2})?", model) and not folder.is_dir():
            with redirect_stdout(sys.stderr):  # the first use downloads, and prints its progress
                return vosk.Model(lang=model)
        with native.quiet():
            return vosk.Model(str(folder))
    except (Exception, SystemExit):  # Vosk raises bare exceptions, and exits for an unknown language
        remedy = (
            "name the folder of an unpacked Vosk model, or a language such as en-us (which needs the internet once)"
        )
        raise Problem(f"speech.vosk_model: cannot load {model!r}; {remedy}") from None


class Vosk:
    def __init__(self, model: str) -> None:
        vosk.SetLogLevel(-1)
        self._model = _load(model)

    def recognise(self, speech: Audio, hint: str, quickly: bool = False) -> tuple[list[Hypothesis], None]:
        """The hint is not used: a Vosk grammar would force any talk into a command."""
        decoder = vosk.KaldiRecognizer(self._model, speech.rate)
        decoder.SetMaxAlternatives(_ALTERNATIVES)
        decoder.AcceptWaveform((speech.samples.clip(-1, 1) * _INT16_MAX).astype(np.int16).tobytes())
        alternatives = json.loads(decoder.FinalResult()).get("alternatives", [])
        return ranked([(alternative["text"], alternative["confidence"]) for alternative in alternatives]), None
