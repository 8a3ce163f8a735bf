"""The person's own yes, no, stop and wake word."""

from dataclasses import replace

from learning.mind import Mind
from learning.phrasebook.recogniser import SIGNALS
from perception.speech.recogniser import Hypothesis
from perception.speech.utterance import Utterance

# The probability that each signal needs: higher where a mistake costs more.
_SURE = {"YES": 0.9, "NO": 0.5, "STOP": 0.3, "WAKE": 0.7}


def in_english(utterance: Utterance, mind: Mind, wake_word: str) -> Utterance:
    """Replaces the user's own word for a signal with the English one, so that later code handles both alike."""
    if not any(example.meaning in SIGNALS for example in mind.examples):
        return utterance
    meaning, probability = mind.phrasebook.match(utterance, mind.examples) or ("", 0.0)
    if isinstance(meaning, str) and probability > _SURE.get(meaning, 1):
        return replace(
            utterance, hypotheses=(Hypothesis(wake_word if meaning == "WAKE" else meaning.lower()),), encoding=None
        )
    return replace(utterance, called=mind.phrasebook.opens_with_wake_word(utterance, mind.examples))
