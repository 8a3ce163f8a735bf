"""Classifies a text by concept.

A text is off-concept unless a concept fits it better than a set of everyday topics does.
"""

from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit, logsumexp

from hardware.runtime.arrays import Array, unit
from learning.concepts.concept import Concept, Gist
from learning.concepts.embedding import open_embedder
from learning.concepts.esa import Index
from learning.concepts.sensitivity import Sensitivity
from learning.concepts.settings import ConceptSettings
from learning.concepts.terms import content_words, term_of, terms_of
from learning.language.wordnet import WordNet

# With embeddings and without: the weights of ESA, of running text and of content words; then the calibration.
_BLENDS = {True: ((0.2, 0.5, 0.3), (1.97, -1.3)), False: ((1.0, 0.0, 0.0), (0.76, -0.9))}
_BACKGROUND_WEIGHT = 0.6  # how much of the best everyday topic's lead counts against a concept
_PASSAGE = 40  # words of running text that are embedded together
_CONTENT = 12  # content words that are embedded together
_DOMINANT = 7  # words that sum up a text
_DOMINANT_CANDIDATES = 40  # the heaviest terms, from which those are chosen
_LEAST_CONFIDENCE = 0.3  # of the recogniser, for a content word to be embedded
_KEYWORD_WEIGHT = 2  # how many examples the keywords count as


def _frequency(count: float) -> float:
    """A count is a sum of the recogniser's confidences, and so may be under 1."""
    return count if count < 1 else 1 + float(np.log(count))


class _Passages:
    """The mean embedding of a growing list of words, at a cost that does not grow with it."""

    def __init__(self, topics: "Topics", length: int) -> None:
        self._embed = topics.embed
        self._length = length
        self._done: Array | float = 0.0
        self._open: list[str] = []

    def add(self, words: list[str]) -> None:
        self._open += words
        while len(self._open) >= self._length:
            self._done = self._done + self._length * self._embed(self._open[: self._length])
            del self._open[: self._length]

    def mean(self) -> Array:
        return unit(self._done + len(self._open) * self._embed(self._open))


class Text:
    """A text that can grow, in each of the three forms that are compared."""

    def __init__(self, topics: "Topics") -> None:
        self._index = topics.index
        self.counts: dict[str, float] = defaultdict(float)
        self.spellings: dict[str, str] = {}
        self.vector = np.zeros(topics.index.size, np.float32)
        self.running = _Passages(topics, _PASSAGE)
        self.content = _Passages(topics, _CONTENT)

    def add(self, words: Sequence[tuple[str, float]]) -> "Text":
        """Each word comes with the recogniser's confidence in it."""
        content = [(word, confidence) for said, confidence in words for word in content_words(said)]
        growth = defaultdict[str, float](float)
        for word, confidence in content:
            if self._index.rarity(term := term_of(word)):
                growth[term] += _frequency(self.counts[term] + confidence) - _frequency(self.counts[term])
                self.counts[term] += confidence
                self.spellings.setdefault(term, word)
        self.vector += self._index.vector(growth)
        self.running.add([word for word, _ in words])
        self.content.add([word for word, confidence in content if confidence > _LEAST_CONFIDENCE])
        return self


class Topics:
    """Slow to make, and for one thread at a time."""

    def __init__(self, settings: ConceptSettings, wordnet: WordNet) -> None:
        self.index = Index(wordnet, settings.categories)
        self._model = settings.embeddings
        self._embedder = open_embedder(settings.embeddings) if settings.embeddings else None
        self.sensitivity = Sensitivity(settings, wordnet)
        lines = (files("learning.concepts") / "everyday.txt").read_text("utf-8").splitlines()
        self._background = [self._profile(Concept(name="everyday", keywords=tuple(line.split()))) for line in lines]
        self._concepts: Sequence[Concept] | None = None

    def embed(self, words: Sequence[str]) -> Array:
        return self._embedder.embed([" ".join(words)])[0] if self._embedder else np.zeros(1)

    def text(self, plain: str) -> Text:
        return Text(self).add([(word, 1.0) for word in plain.split()])

    def _keyworded(self, keywords: Sequence[str]) -> tuple[Array, Array]:
        return unit(self.index.vector(dict.fromkeys(terms_of(" ".join(keywords)), 1.0))), self.embed(keywords)

    def _profile(self, concept: Concept) -> tuple[csr_array, Array]:
        vector, embedding = self._keyworded(concept.keywords)
        vector = _KEYWORD_WEIGHT * vector
        embedding = _KEYWORD_WEIGHT * embedding * bool(concept.keywords)
        for gist in concept.examples:
            if gist.index == self.index.name and max(gist.categories, default=0) < len(vector):
                vector[list(gist.categories)] += gist.strengths
            if gist.embedder == self._model and gist.embedding.shape == embedding.shape:
                embedding = embedding + gist.embedding
        return csr_array(unit(vector)[None]), unit(embedding)

    def standings(self, text: Text, concepts: Sequence[Concept]) -> tuple[Array, Array]:
        """The text's z-score for each concept, and for each everyday topic.

        The mean and the standard deviation are those of its similarities to the everyday topics.
        """
        if concepts is not self._concepts:
            vectors, embeddings = zip(*map(self._profile, concepts), *self._background, strict=True)
            self._vectors = vstack(vectors, "csr")
            self._embeddings = np.array(embeddings)
            self._concepts = concepts
        cosines = np.array(
            [self._vectors @ unit(text.vector), *(self._embeddings @ p.mean() for p in (text.running, text.content))]
        )
        background = cosines[:, len(concepts) :]
        scores = _BLENDS[bool(self._embedder)][0] @ ((cosines.T - background.mean(1)) / (background.std(1) + 1e-3)).T
        return scores[: len(concepts)], scores[len(concepts) :]

    def classify(self, text: Text, concepts: Sequence[Concept]) -> tuple[Concept | None, float]:
        """The nearest concept and the probability that it is the topic (equation 10). Under a half it is off-concept."""
        if not (concepts and text.counts):
            return None, 0.0
        scores, background = self.standings(text, concepts)
        slope, offset = _BLENDS[bool(self._embedder)][1]
        probability = float(expit(slope * (scores.max() - _BACKGROUND_WEIGHT * logsumexp(2 * background) / 2) + offset))
        return concepts[int(scores.argmax())] if probability > 0.5 else None, probability

    def gist(self, text: Text) -> tuple[list[str], Gist]:
        """The dominant words, and their vectors.

        They are encoded as keywords are, so that one threshold serves for both.
        """
        weight = {term: _frequency(count) * self.index.rarity(term) for term, count in text.counts.items()}
        likely = sorted(weight, key=lambda term: -weight[term])[:_DOMINANT_CANDIDATES]
        whole = text.running.mean() + text.content.mean()
        typical = {
            term: weight[term] ** 0.5 * (1e-3 + max(0, self.embed([text.spellings[term]]) @ whole)) ** 2
            for term in likely
        }
        words = [text.spellings[term] for term in sorted(likely, key=lambda term: -typical[term])[:_DOMINANT]]
        vector, embedding = self._keyworded(words)
        return words, Gist.of(self.index.name, vector, self._model, embedding)
