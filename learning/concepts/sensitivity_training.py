"""Learns the classifier of what is private from the model-written sentences in `sentences/`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from hardware.arrays import Array
from learning.concepts.embedding import open_embedder
from learning.concepts.sensitivity import Head, features
from learning.concepts.spans import spans_of, traits_of
from learning.wordnet import WordNet

SENTENCES = Path(__file__).with_name("sentences")
_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
_FOLDS = 5
_RECALL = 0.99  # of private sentences, in cross-validation
_INVERSE_PENALTY = 20.0
_RAREST_TRAIT = 5  # sentences
_DECIMALS = 3


@dataclass(frozen=True)
class Sentence:
    """`spans` has a row of features for each span, and the whole sentence comes first."""

    subject: int
    spans: Array


@dataclass(frozen=True)
class Trained:
    """The shares of private and of harmless sentences that were called private, in cross-validation."""

    head: Head
    recall: float
    false_alarms: float


def read_sentences(path: Path) -> dict[str, list[str]]:
    """A line that starts with # names the subject of the lines below it."""
    sections = (section.strip().splitlines() for section in path.read_text("utf-8").split("# ")[1:])
    return {subject: lines for subject, *lines in sections}


def _fit(sentences: list[Sentence], blank: Head) -> Head:
    """All spans of a harmless sentence are harmless. A first fit picks the span that makes a private one private."""
    harmless = [(row, each.subject) for each in sentences if each.subject >= blank.private for row in each.spans]
    private = [each for each in sentences if each.subject < blank.private]
    wholes = [(each.spans[0], each.subject) for each in private]
    model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=500)

    def fitted(examples: list[tuple[Array, int]]) -> Head:
        rows, subjects = zip(*examples, strict=True)
        model.fit(np.array(rows, np.float32), subjects)
        weights, biases = (values.astype(float).round(_DECIMALS) for values in (model.coef_, model.intercept_))
        return blank.model_copy(update={"weights": weights, "biases": biases})

    first = fitted(harmless + wholes)
    windows = [(each.spans[1:], each.subject) for each in private if len(each.spans) > 1]
    return fitted(harmless + wholes + [(rows[first.log_odds(rows).argmax()], subject) for rows, subject in windows])


def train(wordnet: WordNet, rng: np.random.Generator, folder: Path = SENTENCES) -> Trained:
    private, harmless = read_sentences(folder / "private.txt"), read_sentences(folder / "harmless.txt")
    subjects = private | harmless
    spans = [(subject, spans_of(line)) for subject, lines in enumerate(subjects.values()) for line in lines]
    counts = Counter(trait for _, texts in spans for trait in traits_of(texts[0], wordnet))
    traits = tuple(sorted(trait for trait, count in counts.items() if count >= _RAREST_TRAIT))

    def row(span: str) -> Array:
        return features(open_embedder(_EMBEDDER).embed([span])[0], traits_of(span, wordnet), traits)

    sentences = [Sentence(subject, np.array([row(span) for span in texts])) for subject, texts in spans]
    blank = Head(
        embedder=_EMBEDDER,
        subjects=tuple(subjects),
        private=len(private),
        traits=traits,
        weights=np.zeros(1),
        biases=np.zeros(1),
        threshold=0,
    )
    folds, scores = rng.permutation(len(sentences)) % _FOLDS, np.zeros(len(sentences))
    for fold in range(_FOLDS):
        head = _fit([sentences[index] for index in np.flatnonzero(folds != fold)], blank)
        for index in np.flatnonzero(folds == fold):
            scores[index] = head.log_odds(sentences[index].spans).max()
    is_private = np.array([each.subject < blank.private for each in sentences])
    threshold = round(float(np.quantile(scores[is_private], 1 - _RECALL)), _DECIMALS)
    head, flagged = _fit(sentences, blank).model_copy(update={"threshold": threshold}), scores > threshold
    return Trained(head, float(flagged[is_private].mean()), float(flagged[~is_private].mean()))
