"""The attention cycle of Kraft's section III.

Overheard talk is held in RAM only, until the privacy filter has judged it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from learning.concepts.concept import Concept, Gist
from learning.concepts.sentence_filter import sift
from learning.language.resources import words_of
from learning.language.short_replies import shares
from perception.speech.utterance import Utterance

if TYPE_CHECKING:
    from learning.concepts.classifier import Text, Topics

MOST_WORDS = 20_000  # a longer conversation is still classified, but never kept
MOST_SOUND = 900.0  # seconds; the same limit for sound
_ENOUGH_TO_REACT = 12  # words
_ENOUGH_TO_LEARN = 25  # words
_SURE_TO_REACT = 0.8  # the probability of the concept
_PART = 30  # words in each window that is checked for private talk
_LOOKS_PRIVATE = 2.2  # standard deviations, for any one part; a reaction takes about 3.5, for the whole
_ON_CONCEPT = 1.5  # standard deviations, for one sentence


def confidences(utterance: Utterance) -> list[tuple[str, float]]:
    """Each word of the best hypothesis, with the share of all hypotheses that hold it."""
    lists = [(set(words_of(hypothesis.text)), share) for hypothesis, share in shares(utterance)]
    return [(word, sum(share for words, share in lists if word in words)) for word in words_of(utterance.text)]


@dataclass(repr=False)
class Conversation:
    """A conversation in progress. `doomed` means that its words have been dropped, and nothing of it will be kept."""

    text: "Text | None" = None
    utterances: list[Utterance] = field(default_factory=list)
    words: int = 0
    seconds: float = 0.0
    doomed: bool = False
    noticed: set[str] = field(default_factory=set)

    def doom(self) -> None:
        self.doomed = True
        self.utterances = []


@dataclass(frozen=True, repr=False)
class Ended:
    """`kept` holds the sentences that the filter passed. `discreet` is whether no part of it looked private."""

    concept: Concept | None
    noticed: bool
    why: str
    kept: tuple[Utterance, ...] = ()
    dominant: tuple[str, ...] = ()
    gist: Gist | None = None
    discreet: bool = False


class Attention:
    """For one thread at a time. The models are loaded only when there is something to classify."""

    def __init__(self, load: Callable[[], "Topics"]) -> None:
        self._load = load
        self._talk = Conversation()

    @cached_property
    def topics(self) -> "Topics":
        return self._load()

    def _text(self) -> "Text":
        if self._talk.text is None:
            self._talk.text = self.topics.text("")
            for utterance in self._talk.utterances:
                self._talk.text.add(confidences(utterance))
        return self._talk.text

    def hear(self, utterance: Utterance, concepts: Sequence[Concept]) -> Concept | None:
        """The concept, the first time that the conversation is surely about it."""
        talk = self._talk
        words = confidences(utterance)
        talk.words += len(words)
        talk.seconds += utterance.audio.duration if utterance.audio else 0
        if concepts or talk.text:
            self._text().add(words)
        if talk.doomed or talk.words > MOST_WORDS or talk.seconds > MOST_SOUND:
            talk.doom()
        else:
            talk.utterances.append(utterance)
        if not concepts or talk.words < _ENOUGH_TO_REACT:
            return None
        concept, probability = self.topics.classify(self._text(), concepts)
        if not concept or probability < _SURE_TO_REACT or concept.name in talk.noticed:
            return None
        talk.noticed.add(concept.name)
        return concept

    def forget(self) -> None:
        """Drop what was heard, and whatever more this conversation brings."""
        self._talk = Conversation(doomed=True, noticed=self._talk.noticed)

    def _discreet(self, concepts: Sequence[Concept]) -> bool:
        """Whether no part resembles a private concept.

        Parts are judged separately, so that one private remark is noticed in a long public talk.
        """
        private = [index for index, concept in enumerate(concepts) if concept.private]
        sentences = [words_of(utterance.text) for utterance in self._talk.utterances]
        words = [word for sentence in sentences for word in sentence]
        parts = [words[start : start + _PART] for start in range(0, max(1, len(words) - _PART // 2), _PART // 2)]
        texts = (self.topics.text(" ".join(part)) for part in [*parts, *sentences] if private)
        return all(
            self.topics.standings(text, concepts)[0][private].max() < _LOOKS_PRIVATE for text in texts if text.counts
        )

    def _is_about(self, concept: Concept, concepts: Sequence[Concept], sentence: str) -> bool:
        text = self.topics.text(" ".join(words_of(sentence)))
        standings = self.topics.standings(text, concepts)[0]
        return bool(text.counts and standings[[each.name for each in concepts].index(concept.name)] > _ON_CONCEPT)

    def end(self, concepts: Sequence[Concept]) -> Ended:
        """Ends the conversation, and returns the privacy filter's verdict.

        Talk on an unknown concept counts as private.
        """
        try:
            return self._judge(self._talk, concepts)
        finally:
            self._talk = Conversation()

    def _judge(self, talk: Conversation, concepts: Sequence[Concept]) -> Ended:
        if talk.doomed:
            return Ended(None, True, "it was too long, or I was told to")
        if not concepts and talk.words < _ENOUGH_TO_LEARN:
            return Ended(None, False, "its concept is unknown")
        concept = self.topics.classify(self._text(), concepts)[0]
        discreet = self._discreet(concepts)
        learnable = talk.words >= _ENOUGH_TO_LEARN and self._text().counts
        words, gist = self.topics.gist(self._text()) if learnable else ([], None)
        public = concept if concept and not concept.private else None
        kept: tuple[Utterance, ...] = ()
        if discreet:
            sifted = sift(
                talk.utterances,
                concepts,
                self.topics.sensitivity,
                lambda sentence: public is not None and self._is_about(public, concepts, sentence),
            )
            kept = sifted.kept
            discreet = sifted.clean
        why = "its concept is unknown" if not concept else "its concept is not private" if kept else "it may be private"
        noticed = concept is not None and concept.name in talk.noticed
        return Ended(concept, noticed, why, kept, tuple(words), gist, discreet)
