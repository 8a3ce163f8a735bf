"""Whether a text is private, by a trained classifier or by a keyword of a private concept."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import ValidationError
from scipy.special import logsumexp

from hardware.runtime.arrays import Array
from hardware.runtime.errors import explain
from learning.concepts.concept import Concept
from learning.concepts.settings import ConceptSettings
from learning.concepts.spans import base_forms, sentences_of, spans_of, traits_of
from learning.language.resources import words_of
from learning.language.wordnet import WordNet
from learning.store.schema import Numbers, Stored

_SHIPPED = Path(__file__).with_name("sensitivity.json")
_PROBABLE = 2.0  # log odds
_PEAK_SCALE = 0.7  # the weight of the max-pooled features against the mean-pooled ones
_TRAIT_SCALE = 0.12  # the weight of the WordNet features


class Risk(IntEnum):
    """How likely a text is to be private. POSSIBLE is above a threshold that is set for high recall."""

    NONE = 0
    POSSIBLE = 1
    PROBABLE = 2


def features(span: str, embedder: str, traits: Iterable[str], wordnet: WordNet) -> Array:
    """The classifier's input: mean-pooled token vectors, max-pooled ones, and WordNet traits.

    Max pooling keeps a single revealing word from being averaged away.
    """
    from learning.concepts.embedding import open_embedder  # ONNX Runtime is slow to import

    tokens = open_embedder(embedder).tokens(span)
    present = traits_of(span, wordnet)
    mean = tokens.mean(0)
    pooled = np.concatenate([mean, _PEAK_SCALE * (tokens[1:-1].max(0) - mean)]) / np.linalg.norm(mean)
    return np.concatenate([pooled, [_TRAIT_SCALE * (trait in present) for trait in traits]])


class Head(Stored):
    """A multinomial logistic regression over subjects, of which the first `private` are private."""

    embedder: str
    subjects: tuple[str, ...]
    private: int
    traits: tuple[str, ...]
    weights: Numbers
    biases: Numbers
    threshold: float

    def log_odds(self, rows: Array) -> Array:
        """The log odds that each row of features is private."""
        scores = rows @ self.weights.T + self.biases
        return logsumexp(scores[:, : self.private], axis=1) - logsumexp(scores[:, self.private :], axis=1)


class Sensitivity:
    """For any thread. The model is loaded at first use."""

    def __init__(self, settings: ConceptSettings, wordnet: WordNet) -> None:
        self._path = settings.classifier or _SHIPPED
        self._wordnet = wordnet

    @cached_property
    def _head(self) -> Head:
        try:
            return Head.model_validate_json(self._path.read_bytes())
        except ValidationError as error:
            raise explain(error, f"{self._path} is not a file from `heedful starter --privacy`") from None

    def _span_risk(self, span: str) -> Risk:
        head = self._head
        (log_odds,) = head.log_odds(features(span, head.embedder, head.traits, self._wordnet)[None])
        if log_odds <= head.threshold:
            return Risk.NONE
        return Risk.PROBABLE if log_odds > _PROBABLE else Risk.POSSIBLE

    def has_keyword(self, text: str, concepts: Sequence[Concept]) -> bool:
        said = [base_forms(word, self._wordnet) for word in words_of(text)]
        spoken = frozenset[str]().union(*said)
        for keyword in (keyword for concept in concepts if concept.private for keyword in concept.keywords):
            wanted = [base_forms(word, self._wordnet) for word in words_of(keyword)]
            if not (wanted and wanted[0] & spoken):
                continue
            for start in range(len(said) - len(wanted) + 1):
                if all(forms & said[start + offset] for offset, forms in enumerate(wanted)):
                    return True
        return False

    def risk(self, text: str, concepts: Sequence[Concept]) -> Risk:
        """The risk of the text's riskiest span."""
        if self.has_keyword(text, concepts):
            return Risk.PROBABLE
        worst = Risk.NONE
        for span in (span for sentence in sentences_of(text) for span in spans_of(sentence)):
            if (worst := max(worst, self._span_risk(span))) is Risk.PROBABLE:
                break
        return worst

    def is_private(self, text: str, concepts: Sequence[Concept]) -> bool:
        """Whether any part of it may be private by nature, or holds a keyword of a private concept in any inflection."""
        return self.risk(text, concepts) is not Risk.NONE

    def prepare(self) -> None:
        """Fetch and load the model now."""
        self._span_risk("ready")
