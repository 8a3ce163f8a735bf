"""Detects that a known word may have been misheard as another, such as "bowl" for "ball".

Only the sound is used. The things on the table must not decide which word was said.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from learning.grounding.vocabulary import Language
from learning.language.parser import Reading
from learning.language.resources import words_of
from perception.speech.recogniser import Encoding, Hypothesis
from perception.speech.utterance import Utterance

_AS_GOOD = 4.0  # in log probability: about the recogniser's own bias between two such words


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
    """Whether a variant with a like-sounding word suits the sound better.

    If one word names both things, its variants are also scored with no hint, since a recogniser that has written "bowl"
    once tends to write it again.
    """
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
