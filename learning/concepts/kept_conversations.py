"""Conversations that the privacy filter passed in whole or in part, as items of the memory."""

import base64
import time
from datetime import datetime

import numpy as np

from hardware.devices.audio import SPEECH_RATE, Audio, as_flac, from_flac
from learning.concepts.attention import Ended
from learning.concepts.settings import ConceptSettings
from learning.store.database import Item

_DAY = 86_400  # seconds


def conversation_item(name: str, ended: Ended, settings: ConceptSettings, may_keep_sound: bool) -> Item:
    """Its value is the sound, as FLAC in base 64, if the user has turned that on."""
    audible = ended.kept if settings.keep_sound and may_keep_sound else ()
    sounds = [np.pad(utterance.audio.samples, (0, SPEECH_RATE // 3)) for utterance in audible if utterance.audio]
    flac = as_flac(Audio(np.concatenate(sounds), SPEECH_RATE)) if sounds else b""
    summary = {
        "text": " ".join(utterance.text for utterance in ended.kept),
        "concept": ended.concept and ended.concept.name,
        "ended": datetime.now().astimezone().isoformat(timespec="seconds"),
        "expires": int(time.time() + settings.keep_days * _DAY),
    }
    return Item("conversation", name, summary, base64.b64encode(flac).decode())


def sound_of(item: Item) -> Audio | None:
    return from_flac(base64.b64decode(item.value)) if item.value else None
