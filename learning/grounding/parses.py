"""From an utterance's hypotheses to scored readings. The table plays no part yet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learning.grounding.homophones import may_be_misheard
from learning.grounding.vocabulary import Language
from learning.language.clauses import SEVERAL_STEPS
from learning.language.parser import Reading
from learning.language.request_filter import NoCommand
from perception.speech.recogniser import Hypothesis
from perception.speech.utterance import Utterance

GARBLED = np.log(0.03)  # the log probability that a command has an unknown word or wording
_MOST_FAULTS = 2  # unknown words and wordings that are penalised in one reading
NEXT_STEP = r"\b(?:then|after that|afterwards|and)\b"


@dataclass(frozen=True)
class Parse:
    """One reading of one hypothesis, or why the hypothesis is no command. `score` is the recogniser's.

    `unknown` is the part of the score that words with no learned meaning have cost.
    """

    reading: Reading | NoCommand
    score: float
    spoken: bool
    unknown: float = 0.0
    doubtful: bool = False  # whatever its margin, it is not acted on unasked


def parse(utterance: Utterance, language: Language) -> list[Parse]:
    """Every reading of every hypothesis.

    Unknown words are penalised, so a sensible hypothesis can beat a nonsensical one that the recogniser ranked higher.
    """
    parses = []
    for hypothesis in utterance.hypotheses:
        try:
            readings = language.read(hypothesis.text)
            usual = [language.usualness(reading.order) for reading in readings]
            for reading, usualness in zip(readings, usual, strict=True):
                phrases = [inner for phrase in reading.phrases for inner in phrase.everything()]
                words = [word for phrase in phrases for word in (*phrase.words, *phrase.unread)]
                stretched = max(reading.verbs.values()) < 1
                unknown = sum(word not in language.kinds for word in words) + any(p.complement for p in phrases)
                faults = unknown + stretched
                # Longer orders are always less probable, so each is compared only with those of its own length.
                best = max(u for r, u in zip(readings, usual, strict=True) if len(r.order) == len(reading.order))
                score = (
                    hypothesis.score
                    + usualness
                    - best
                    + language.habit(reading.view)
                    + GARBLED * min(faults, _MOST_FAULTS)
                )
                cost = GARBLED * (min(faults, _MOST_FAULTS) - stretched)
                doubtful = may_be_misheard(hypothesis, reading, utterance, language)
                parses.append(Parse(reading, score, utterance.spoken, cost, doubtful))
        except NoCommand as refusal:
            parses.append(Parse(refusal, hypothesis.score + GARBLED * 2 * refusal.garbled, utterance.spoken))
    return parses


def is_command(parses: Sequence[Parse]) -> bool:
    """Whether the best hypothesis uses a known wording of a verb."""
    return isinstance(parses[0].reading, Reading) and max(parses[0].reading.verbs.values()) == 1


def steps_in(utterance: Utterance, language: Language) -> list[list[Parse]]:
    """The parses of each step of a command.

    It is split at "then" or "and" only if it is not one action as a whole, and every part is a command.
    """
    whole = parse(utterance, language)
    parts = list[list[Parse]]()
    if str(whole[0].reading) != SEVERAL_STEPS:
        return [whole]
    pending = ""
    for piece in re.split(f"(?={NEXT_STEP})", utterance.text, flags=re.IGNORECASE):
        piece = re.sub(r"(?i)^after(?: that|wards)", "then", piece)
        longer, alone = (
            parse(replace(utterance, hypotheses=(Hypothesis(text),)), language) for text in (pending + piece, piece)
        )
        if parts and str(longer[0].reading) != SEVERAL_STEPS:
            parts[-1] = longer
            pending = pending + piece
        else:
            parts = [*parts, alone]
            pending = piece
    return parts if all(map(is_command, parts)) else [whole]
