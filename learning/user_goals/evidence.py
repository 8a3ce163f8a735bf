"""What is observed of an answer to a yes-or-no question."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from hardware.devices.mobile_base import Scan
from hardware.runtime.arrays import Array
from learning.language.resources import words_of
from learning.language.short_replies import Reply, split_reply
from perception.people.leg_detector import front_features
from perception.speech.snr import snr_db
from perception.speech.utterance import Utterance

HINT = "Yes. No."
_ENOUGH = -3.0  # the log probability at which a spotted yes or no overrides the transcript
_LEAST_LOG_PROBABILITY = -12
_LIKELIHOOD_OFFSET = 0.2  # keeps the logarithm finite for a certain word


class Goal(IntEnum):
    """Also what was recognised, where UNDEFINED is the paper's garbage."""

    UNDEFINED = 0
    YES = 1
    NO = 2


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is None was not observed. `voice` is the mean of the encoder's frames where the sound is loud."""

    recognised: Goal
    likelihood: Array | None = None
    snr: float | None = None
    voice: Array | None = None
    laser: Array | None = None


def _recognised(answer: Utterance) -> tuple[Goal, Array | None]:
    reply, rest = split_reply(answer.text)
    said = Goal.UNDEFINED if rest else {Reply.YES: Goal.YES, Reply.NO: Goal.NO}.get(reply or Reply.STOP, Goal.UNDEFINED)
    if not answer.encoding or answer.called or (said and len(set(words_of(answer.text))) > 1):
        return said, None
    yes, no = answer.encoding.opening(("yes", "no"))
    if not said and len(answer.text.split()) <= 2 and not reply and max(yes, no) > _ENOUGH:
        said = Goal.YES if yes > no else Goal.NO
    if said and max(yes, no) < _ENOUGH:  # another word for it, such as "sure"
        return said, None
    return said, np.array([np.log(_LIKELIHOOD_OFFSET - max(yes, no, _LEAST_LOG_PROBABILITY))])


def observe(answer: Utterance | None, scan: Scan | None) -> Evidence:
    laser = front_features(scan) if scan else None
    if not (answer and answer.audio):
        return Evidence(Goal.UNDEFINED, laser=laser)
    voice = None
    if answer.encoding and len(frames := answer.encoding.frames):
        usable = len(answer.audio.samples) // len(frames) * len(frames)
        loudness = np.square(answer.audio.samples[:usable]).reshape(len(frames), -1).sum(1)
        peak = int(np.convolve(loudness, np.ones(min(5, len(frames))), "same").argmax())
        around_peak = frames[max(0, peak - 5) : peak + 4]
        after_peak = frames[min(peak + 4, len(frames) - 1) : peak + 13]
        voice = np.concatenate([around_peak.mean(0), after_peak.mean(0)])
    return Evidence(*_recognised(answer), snr_db(answer.audio), voice, laser)
