"""Speech to text with Whisper on CTranslate2, in a window that fits the utterance."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import ctranslate2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import softmax
from tokenizers import Tokenizer

from hardware.devices.audio import SPEECH_RATE, Audio
from hardware.runtime.arrays import Array
from hardware.runtime.model_cache import built, loading
from perception.speech.recogniser import FRAME_SAMPLES, Hypothesis, ranked
from perception.speech.whisper_conversion import convert

_FFT = 400  # samples
_HOP = 160  # samples
_SHORTEST_WINDOW = 10.0  # seconds; in a tighter window Whisper starts to repeat itself
_PADDING = 2.0  # seconds of silence after the speech
_LONGEST_WINDOW = 30.0  # seconds
_QUICK_WINDOW = 6.0  # seconds, for a draft
_CONTEXT = 100  # tokens before a word whose sound is checked
_BEAM_SIZE = 4
_RIVAL_LOGIT_GAP = 3.0  # a token whose logit is this near the best is a rival
_TOKENS_A_SECOND = 8
_LONG_TEXT = 80  # characters
_BROKEN_OFF = 0.7  # a reading with less than this share of a long greedy one has ended early
_MOST_RIVALS = 20  # tokens compared at one step
_MOST_HINT_TOKENS = 200
_DECODER_POSITIONS = 448  # Whisper's limit, in tokens
_MOST_THREADS = 4
_PEAK_AMPLITUDE = 0.5  # speech is scaled to this
_MEDIAN_FILTER_WIDTH = 20  # an argument of CTranslate2's `align`


@cache
def _mel_filters(count: int) -> Array:
    """Slaney's filter bank: linear below 1 kHz, logarithmic above, each filter of unit area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SPEECH_RATE / 2000) / step, count + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    bins = np.fft.rfftfreq(_FFT, 1 / SPEECH_RATE)
    triangles = np.array([np.interp(bins, edges[i : i + 3], [0, 1, 0]) for i in range(count)])
    return (triangles * 2 / (edges[2:] - edges[:-2])[:, None]).astype(np.float32)


def log_mel(samples: Array, seconds: float, bands: int) -> Array:
    """Whisper's input (bands, frames) for the samples, followed by silence up to `seconds`."""
    frames = int(seconds * 50) * 2
    padded = np.pad(np.pad(samples, (0, _FFT)), _FFT // 2, "reflect")
    windows = sliding_window_view(padded, _FFT)[::_HOP][:frames] * np.hanning(_FFT + 1)[:-1].astype(np.float32)
    power = np.zeros((bands, frames), np.float32)
    power[:, : len(windows)] = np.einsum("bf,tf->bt", _mel_filters(bands), np.abs(np.fft.rfft(windows)) ** 2)
    level = np.log10(np.maximum(power, 1e-10))
    return (np.maximum(level, level.max() - 8) + 4) / 4


def _without_repeats(text: str) -> str:
    """Whisper sometimes starts its last sentence again, and runs on until it is cut off."""
    sentences = re.split(r"(?<=[.?!]) ", text.strip())
    letters = [re.sub(r"\W", "", sentence.lower()) for sentence in sentences]
    return " ".join(s for i, s in enumerate(sentences) if not (i and letters[i - 1].startswith(letters[i])))


class _Reading(NamedTuple):
    text: str
    score: float
    tokens: int


def _without_truncated(beam: list[_Reading], greedy: _Reading) -> list[_Reading]:
    """Each token costs probability, so on long speech a beam search prefers readings that end after a word or two."""
    if len(greedy.text) < _LONG_TEXT:
        return beam
    return [reading for reading in beam if len(reading.text) >= _BROKEN_OFF * len(greedy.text)] or [greedy]


@dataclass(frozen=True, eq=False)
class Encoded:
    whisper: "Whisper"
    states: ctranslate2.StorageView
    samples: int
    first_step: Array | None = None  # the logits of the transcript's first token

    @property
    def frames(self) -> Array:
        states = np.asarray(self.states)[0, : self.samples // FRAME_SAMPLES * 2]
        return states.reshape(-1, 2, states.shape[1]).mean(1)

    def opening(self, words: Sequence[str]) -> list[float]:
        assert self.first_step is not None, "only a transcribed utterance has an opening"
        odds = np.exp(self.first_step - self.first_step.max())
        forms = ([self.whisper.tokens(form)[0] for form in (word, word.title())] for word in words)
        return [float(np.log(odds[tokens].sum() / odds.sum() + 1e-12)) for tokens in forms]

    def chance_of(self, word: str, after: str) -> float | None:
        return self.whisper.chance_of(self.states, word, after)

    def score(self, texts: Sequence[str], called: bool) -> list[float]:
        return self.whisper.score(self.states, texts, called)


class Whisper:
    def __init__(self, model: str, wake_word: str) -> None:
        self.name = model
        self._wake_word = wake_word
        folder = built(re.sub(r"\W+", "-", f"{model}-int8"), lambda draft: convert(model, draft))
        with loading(folder):
            threads = min(_MOST_THREADS, os.cpu_count() or 1)
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        task = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._start = [
            self._tokenizer.token_to_id(name) for name in ("<|startoftranscript|>", *task, "<|notimestamps|>")
        ]

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids

    def encode(self, speech: Audio, shortest: float = _SHORTEST_WINDOW) -> Encoded:
        samples = speech.at(SPEECH_RATE).samples
        seconds = float(np.clip(speech.duration + _PADDING, shortest, _LONGEST_WINDOW))
        features = log_mel(samples * (_PEAK_AMPLITUDE / max(np.abs(samples).max(), 1e-4)), seconds, self._model.n_mels)
        return Encoded(self, self._model.encode(ctranslate2.StorageView.from_array(features[None])), len(samples))

    def score(self, states: ctranslate2.StorageView, texts: Sequence[str], called: bool) -> list[float]:
        lead = f"{self._wake_word}, " * called
        tokens = [self.tokens(f"{sentence[0].upper()}{sentence[1:]}.") for sentence in (lead + text for text in texts)]
        repeated = np.repeat(np.asarray(states), len(texts), axis=0)
        aligned = self._model.align(
            ctranslate2.StorageView.from_array(repeated), self._start[:-1], tokens, _MEDIAN_FILTER_WIDTH
        )
        return [float(np.log(np.add(each.text_token_probs, 1e-6)).sum()) for each in aligned]

    def chance_of(self, states: ctranslate2.StorageView, word: str, after: str) -> float | None:
        spellings = [self.tokens(spelling) for spelling in (word.lower(), word.title())]
        if not (whole := list({tokens[0] for tokens in spellings if len(tokens) == 1})):
            return None
        prompt = self._start + (self.tokens(after.strip())[-_CONTEXT:] if after.strip() else [])
        forced = len(prompt) - len(self._start)  # the decoder repeats these before it chooses a token
        (result,) = self._model.generate(
            states, [prompt], beam_size=1, max_length=2 * (len(prompt) + 1), return_logits_vocab=True
        )
        steps = result.logits[0]
        return float(softmax(np.array(steps[min(forced, len(steps) - 1)]).ravel())[whole].sum()) if steps else 0.0

    def recognise(self, speech: Audio, hint: str, quickly: bool = False) -> tuple[list[Hypothesis], Encoded]:
        earlier = (
            [self._tokenizer.token_to_id("<|startofprev|>"), *self.tokens(hint)[-_MOST_HINT_TOKENS:]] if hint else []
        )
        prompt = earlier + self._start
        # CTranslate2 decodes at most half of max_length.
        longest = min(_DECODER_POSITIONS, 2 * max(len(prompt), 8 + int(speech.duration * _TOKENS_A_SECOND)))
        encoded = self.encode(speech, _QUICK_WINDOW if quickly else _SHORTEST_WINDOW)
        decode = partial(self._model.generate, encoded.states, [prompt], length_penalty=0, max_length=longest)
        # Most speech leaves no word in doubt, and then the greedy reading is the answer at half the cost.
        (result,) = decode(beam_size=1, return_scores=True, return_logits_vocab=not quickly)
        if steps := [] if quickly else result.logits[0]:
            encoded = replace(encoded, first_step=np.array(steps[0]))
        readings = self._readings(result)
        if any(map(self._in_doubt, steps)):
            (result,) = decode(beam_size=_BEAM_SIZE, num_hypotheses=_BEAM_SIZE, return_scores=True)
            readings = _without_truncated(self._readings(result), readings[0])
        capped = {text.strip() for text, _, tokens in readings if tokens >= longest // 2 - 1}
        hypotheses = ranked([(text, score) for text, score, _ in readings])
        return [replace(each, capped=each.text in capped) for each in hypotheses], encoded

    def _readings(self, result: ctranslate2.models.WhisperGenerationResult) -> list[_Reading]:
        texts = map(_without_repeats, self._tokenizer.decode_batch(result.sequences_ids))
        return list(map(_Reading, texts, result.scores, map(len, result.sequences_ids)))

    def _in_doubt(self, step: ctranslate2.StorageView) -> bool:
        """Whether two different words were likely at one step. Case and punctuation do not count."""
        logits = np.asarray(step)
        likely = np.flatnonzero(logits > logits.max() - _RIVAL_LOGIT_GAP)[:_MOST_RIVALS].tolist()
        return len({re.sub(r"\W", "", self._tokenizer.decode([token]).lower()) for token in likely} - {""}) > 1
