"""Continuous sentences in English and Japanese from espeak-ng. Each take has its own speed, pitch and noise."""

import io
import subprocess

import numpy as np
import soundfile

from hardware.devices.audio import SPEECH_RATE, Audio

SYMBOLS = "BALL BOOK CUP COFFEE NEWSPAPER BOX TABLE BOOKSHELF CARPET SOFA TELEVISION LIGHT RADIO MOTHER FATHER DOCTOR"
NAMES = {
    "en": SYMBOLS.lower(),
    "ja": "ぼーる ほん こっぷ こーひー しんぶん はこ てーぶる ほんだな じゅうたん そふぁ てれび でんき らじお おかあさん おとうさん せんせい",
}
PATTERNS = {
    "en": {
        "MOVE": ["shift the {0} over to the {1}", "the {1} is where the {0} belongs"],
        "BRING": ["fetch me the {0} will you"],
        "CLEAN": ["the {0} needs a wipe"],
        "SWITCH_ON": ["fire up the {0}"],
        "SWITCH_OFF": ["enough of the {0} for now"],
        "CALL": ["get {0} on the phone"],
        "CHARGE_BATTERY": ["go and have a rest"],
        "SHOW_STATUS": ["how are you doing"],
    },
    "ja": {
        "MOVE": ["{0}を{1}にうつして", "{1}のうえに{0}をおいてね"],
        "BRING": ["{0}をもってきて"],
        "CLEAN": ["{0}をそうじして"],
        "SWITCH_ON": ["{0}をつけて"],
        "SWITCH_OFF": ["{0}をけしてください"],
        "CALL": ["{0}にでんわして"],
        "CHARGE_BATTERY": ["じゅうでんしておいで"],
        "SHOW_STATUS": ["ちょうしはどうですか"],
    },
}


def speak(text, language, rng):
    command = [
        "espeak-ng",
        "--stdout",
        "-v",
        language,
        "-s",
        str(rng.integers(135, 175)),
        "-p",
        str(rng.integers(38, 62)),
        text,
    ]
    samples, rate = soundfile.read(
        io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout), dtype="float32"
    )
    padded = np.pad(Audio(samples * 0.6, rate).at(SPEECH_RATE).samples, SPEECH_RATE // 3)
    return Audio(padded + rng.normal(0, 0.002, len(padded)).astype(np.float32), SPEECH_RATE)


def name_of(symbol, language):
    return NAMES[language].split()[SYMBOLS.split().index(symbol)]


def say_order(order, language, rng, pattern=0):
    return speak(
        PATTERNS[language][order.name][pattern].format(*(name_of(value, language) for _, value in order.slots)),
        language,
        rng,
    )
