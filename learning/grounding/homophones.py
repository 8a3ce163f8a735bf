"""Known words that sound alike, such as "ball" and "bowl". What is on the table must not settle which was said."""

import re
from collections.abc import Iterator
from functools import lru_cache

from learning.grounding.vocabulary import Language
from learning.language.parser import Reading
from learning.language.resources import words_of
from perception.speech.recogniser import Encoding, Hypothesis
from perception.speech.utterance import Utterance

_AS_GOOD = 4.0  # in log probability. The recogniser's own leaning to one of two such words is about this large


def _alike(word: str, language: Language) -> list[str]:
    return [other for other in language.meanings(word, True) if other != word] if word in language.kinds else []


def _variants(text: str, words: set[str], language: Language) -> Iterator[str]:
    """The text with one of the words in it changed for one that sounds like it."""
    for found in re.finditer(r"\w+", text):
        for other in _alike(word, language) if (word := found[0].lower()) in words else ():
            yield text[: found.start()] + other + text[found.end() :]


@lru_cache(4)  # a command is parsed more than once
def _sounds_as_good(encoding: Encoding, texts: tuple[str, ...], called: bool) -> bool:
    heard, *variants = encoding.score([text.strip(" .") for text in texts], called)
    return max(variants) > heard - _AS_GOOD


def may_be_misheard(hypothesis: Hypothesis, reading: Reading, utterance: Utterance, language: Language) -> bool:
    """It is so if the sound suits a variant better. A word that names both things is also scored against the sound
    with no hint, since a recogniser that has written "bowl" once tends to write it again."""
    if not utterance.spoken:
        return False
    words = [set(phrase.words) for phrase in reading.phrases]
    variants = [words_of(text) for text in _variants(hypothesis.text, set().union(*words), language)]
    if any(rival.score > hypothesis.score and words_of(rival.text) in variants for rival in utterance.hypotheses):
        return True
    twice = tuple(_variants(hypothesis.text, set.intersection(*words), language)) if len(words) > 1 else ()
    if not (twice and utterance.encoding):
        return bool(twice)
    return _sounds_as_good(utterance.encoding, (hypothesis.text, *twice), utterance.called)
