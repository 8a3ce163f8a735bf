"""Which sentences of a conversation on a public concept may be kept."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from learning.concepts.concept import Concept
from learning.concepts.sensitivity import Risk, Sensitivity
from learning.concepts.spans import LONGEST_SENTENCE, sentences_of
from perception.speech.utterance import Utterance

_PIECE = 10  # words; the fewest in a piece of speech that has no punctuation
_UNREAD = "..."  # stands for an utterance that was not wholly transcribed, and so may hold anything
_SEAM = 3  # words on each side of a pause in mid-sentence


@dataclass(frozen=True, repr=False)
class Sifted:
    """`clean` is whether no sentence was probably private."""

    kept: tuple[Utterance, ...]
    clean: bool


def _pieces(text: str) -> list[str]:
    """Its sentences. Some recognisers give no punctuation, and then pieces of equal length stand in for sentences."""
    words = text.split()
    if len(words) <= LONGEST_SENTENCE or re.search(r"[.,!?]", text):
        return sentences_of(text)
    return [" ".join(piece) for piece in np.array_split(words, len(words) // _PIECE)]


def _risks(sentences: list[str], concepts: Sequence[Concept], sensitivity: Sensitivity) -> list[Risk]:
    """A pause may cut a private remark into harmless halves, so the words around it are judged together."""
    risks = [Risk.PROBABLE if sentence == _UNREAD else sensitivity.risk(sentence, concepts) for sentence in sentences]
    for index, sentence in enumerate(sentences[:-1]):
        if not sentence.endswith((".", "!", "?")):
            seam = " ".join([*sentence.split()[-_SEAM:], *sentences[index + 1].split()[:_SEAM]])
            if risk := sensitivity.risk(seam, concepts):
                risks[index], risks[index + 1] = max(risks[index], risk), max(risks[index + 1], risk)
    return risks


def sift(
    utterances: Sequence[Utterance],
    concepts: Sequence[Concept],
    sensitivity: Sensitivity,
    on_concept: Callable[[str], bool],
) -> Sifted:
    """Keeps each sentence that is on the concept and not private.

    The neighbours of a probably private sentence are dropped too, since they may refer to it. An utterance keeps its
    sound only if all its sentences are kept.
    """
    split = [_pieces(utterance.text) if utterance.complete else [_UNREAD] for utterance in utterances]
    risks = _risks([sentence for sentences in split for sentence in sentences], concepts, sensitivity)
    kept = []
    first = 0
    for utterance, sentences in zip(utterances, split, strict=True):
        passed = [
            sentence
            for index, sentence in enumerate(sentences, first)
            if risks[index] is Risk.NONE
            and Risk.PROBABLE not in risks[max(0, index - 1) : index + 2]
            and on_concept(sentence)
        ]
        first += len(sentences)
        if passed:
            kept.append(utterance if passed == sentences else Utterance.typed(" ".join(passed), addressed=False))
    return Sifted(tuple(kept), Risk.PROBABLE not in risks)
