"""Conversations that the privacy filter passed, as items of the memory."""

import base64
import io
import time
from datetime import datetime

import numpy as np
import soundfile

from hardware.audio import SPEECH_RATE, Audio
from learning.concepts.attention import Ended
from learning.memory import Item

_DAY = 86_400


def conversation_item(name: str, ended: Ended, keep_days: float) -> Item:
    """Its value is the sound, as FLAC in base 64."""
    sounds, flac = [np.pad(u.audio.samples, (0, SPEECH_RATE // 3)) for u in ended.kept if u.audio], io.BytesIO()
    if sounds:
        soundfile.write(flac, np.concatenate(sounds).clip(-1, 1), SPEECH_RATE, format="FLAC")
    summary = {
        "text": " ".join(utterance.text for utterance in ended.kept),
        "concept": ended.concept and ended.concept.name,
        "ended": datetime.now().astimezone().isoformat(timespec="seconds"),
        "expires": round(time.time() + keep_days * _DAY),
    }
    return Item("conversation", name, summary, base64.b64encode(flac.getvalue()).decode())


def sound_of(item: Item) -> Audio | None:
    return Audio(*soundfile.read(io.BytesIO(base64.b64decode(item.value)), dtype="float32")) if item.value else None
