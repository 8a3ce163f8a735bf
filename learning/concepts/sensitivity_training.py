"""Learns the classifier of what is private from the model-written sentences in `sentences/`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from hardware.runtime.arrays import Array
from learning.concepts.sensitivity import Head, features
from learning.concepts.spans import spans_of, traits_of
from learning.language.wordnet import WordNet

SENTENCES = Path(__file__).with_name("sentences")
_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
_FOLDS = 5
_RECALL = 0.99  # of private sentences, in cross-validation
_INVERSE_PENALTY = 10.0
_RAREST_TRAIT = 5  # sentences
_DECIMALS = 3
_MOST_ITERATIONS = 500


@dataclass(frozen=True)
class Sentence:
    """A training sentence.

    `spans` has a row of features for each span; the first is the whole sentence. `buried` has the rows of a private
    sentence placed between two harmless ones, and is used only for testing.
    """

    subject: int
    spans: Array
    buried: Array | None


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
    """Every span of a harmless sentence is harmless, but only the whole of a private one is surely private."""
    examples = [
        (row, each.subject)
        for each in sentences
        for row in (each.spans[:1] if each.subject < blank.private else each.spans)
    ]
    rows, subjects = zip(*examples, strict=True)
    model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=_MOST_ITERATIONS).fit(
        np.array(rows), subjects
    )
    return blank.model_copy(
        update={"weights": model.coef_.round(_DECIMALS), "biases": model.intercept_.round(_DECIMALS)}
    )


def _cross_validated(sentences: list[Sentence], blank: Head, rng: np.random.Generator) -> tuple[Array, Array]:
    """The log odds of the private sentences, alone and buried, and those of the harmless ones."""
    folds = rng.permutation(len(sentences)) % _FOLDS
    private = []
    harmless = []
    for fold in range(_FOLDS):
        head = _fit([sentences[index] for index in np.flatnonzero(folds != fold)], blank)
        for each in (sentences[index] for index in np.flatnonzero(folds == fold)):
            if each.buried is None:
                harmless.append(head.log_odds(each.spans).max())
            else:
                private += [head.log_odds(each.spans).max(), head.log_odds(each.buried).max()]
    return np.array(private), np.array(harmless)


def train(wordnet: WordNet, rng: np.random.Generator, folder: Path = SENTENCES) -> Trained:
    private = read_sentences(folder / "private.txt")
    harmless = read_sentences(folder / "harmless.txt")
    subjects = private | harmless
    lines = [(subject, line) for subject, section in enumerate(subjects.values()) for line in section]
    counts = Counter(trait for _, line in lines for trait in traits_of(spans_of(line)[0], wordnet))
    traits = tuple(sorted(trait for trait, count in counts.items() if count >= _RAREST_TRAIT))
    carriers = [line for section in harmless.values() for line in section]

    def rows(text: str) -> Array:
        return np.array([features(span, _EMBEDDER, traits, wordnet) for span in spans_of(text)])

    def buried(line: str) -> Array:
        before, after = rng.choice(carriers, 2)
        return rows(f"{before} {line} {after}")

    sentences = [
        Sentence(subject, rows(line), buried(line) if subject < len(private) else None) for subject, line in lines
    ]
    blank = Head(
        embedder=_EMBEDDER,
        subjects=tuple(subjects),
        private=len(private),
        traits=traits,
        weights=np.zeros(1),
        biases=np.zeros(1),
        threshold=0,
    )
    private_odds, harmless_odds = _cross_validated(sentences, blank, rng)
    threshold = round(float(np.quantile(private_odds, 1 - _RECALL)), _DECIMALS)
    head = _fit(sentences, blank).model_copy(update={"threshold": threshold})
    return Trained(head, float(np.mean(private_odds > threshold)), float(np.mean(harmless_odds > threshold)))
