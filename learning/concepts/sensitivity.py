"""Whether a text is private: by its nature, as a learned classifier judges, or by a keyword of a private concept."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import ValidationError
from scipy.special import logsumexp

from hardware.arrays import Array
from hardware.problems import explain
from learning.concepts.concept import Concept
from learning.concepts.settings import ConceptSettings
from learning.concepts.spans import base_forms, sentences_of, spans_of, traits_of
from learning.english import words_of
from learning.stored import Numbers, Stored
from learning.wordnet import WordNet

_SHIPPED = Path(__file__).with_name("sensitivity.json")
_TRAIT_SCALE = 0.06  # of one trait, beside an embedding of length 1


def features(embedding: Array, traits: set[str], known: Iterable[str]) -> Array:
    return np.concatenate([embedding, [_TRAIT_SCALE * (trait in traits) for trait in known]])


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
        """That each row of features is private."""
        scores = rows @ self.weights.T + self.biases
        return logsumexp(scores[:, : self.private], axis=1) - logsumexp(scores[:, self.private :], axis=1)


class Sensitivity:
    """For any thread. The model is loaded at first use."""

    def __init__(self, settings: ConceptSettings, wordnet: WordNet) -> None:
        self._path, self._wordnet = settings.classifier or _SHIPPED, wordnet

    @cached_property
    def _head(self) -> Head:
        try:
            return Head.model_validate_json(self._path.read_bytes())
        except ValidationError as error:
            raise explain(error, f"{self._path} is not a file from `heedful starter --privacy`") from None

    def _margin(self, span: str) -> float:
        from learning.concepts.embedding import open_embedder  # ONNX Runtime is slow to import

        head = self._head
        row = features(open_embedder(head.embedder).embed([span])[0], traits_of(span, self._wordnet), head.traits)
        return float(head.log_odds(row[None])[0]) - head.threshold

    def _has_keyword(self, text: str, concepts: Sequence[Concept]) -> bool:
        said = [base_forms(word, self._wordnet) for word in words_of(text)]
        for keyword in (keyword for concept in concepts if concept.private for keyword in concept.keywords):
            wanted = [base_forms(word, self._wordnet) for word in words_of(keyword)]
            for start in range(len(said) - len(wanted) + 1):
                if wanted and all(forms & said[start + offset] for offset, forms in enumerate(wanted)):
                    return True
        return False

    def is_private(self, text: str, concepts: Sequence[Concept]) -> bool:
        """Whether any part of it is private by nature, or holds a keyword of a private concept in any inflection."""
        spans = (span for sentence in sentences_of(text) for span in spans_of(sentence))
        return self._has_keyword(text, concepts) or any(self._margin(span) > 0 for span in spans)
