"""Builds the index of Explicit Semantic Analysis with gensim: how much each term belongs to each category."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from gensim.corpora import Dictionary
from gensim.matutils import corpus2csc
from gensim.models import TfidfModel
from rich.console import Console
from rich.progress import track
from scipy.sparse import diags_array

from hardware.runtime.errors import Problem
from learning.concepts.terms import terms_of
from learning.language.wordnet import WordNet, parse_synset

_MOST_LINKS = 60  # followed from one synset
_LARGEST_TEXT = 10_000_000  # characters read from one file
_FEWEST_TEXTS = 50  # with fewer, everyday topics all look alike and nothing stands out from them
_STDERR = Console(stderr=True)


def wordnet_categories(wordnet: WordNet) -> Iterator[list[str]]:
    """One for each synset: its own words and gloss, and those of the synsets that it links to."""
    synsets = {
        (part, int(line[:8])): parse_synset(line)
        for part in ("noun", "verb", "adj", "adv")
        for line in (wordnet.folder / f"data.{part}").read_text("utf-8").splitlines()
        if not line.startswith(" ")
    }
    own = {sense: terms_of(" ".join([*synset.words, synset.gloss])) for sense, synset in synsets.items()}
    for sense, synset in track(synsets.items(), "Indexing WordNet", console=_STDERR):
        linked = dict.fromkeys(target for _, target in synset.links[:_MOST_LINKS])
        yield own[sense] * 2 + [term for target in linked for term in own[target]]


def text_files(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".txt", ".md") and path.is_file())
    if len(files) < _FEWEST_TEXTS:
        raise Problem(
            f"concepts.categories: {folder} needs a text file for each of {_FEWEST_TEXTS} or more categories; it has {len(files)}"
        )
    return files


def folder_categories(files: list[Path]) -> Iterator[list[str]]:
    for file in track(files, "Indexing texts", console=_STDERR):
        with file.open(encoding="utf-8-sig", errors="replace") as text:
            yield terms_of(text.read(_LARGEST_TEXT))


def build_index(categories: Iterable[list[str]], folder: Path) -> None:
    dictionary = Dictionary()
    corpus = [np.array(dictionary.doc2bow(terms, allow_update=True), np.int32).reshape(-1, 2) for terms in categories]
    # Equations 3 and 4, with 1 + log(count), since log(count) would drop a word that occurs once.
    model = TfidfModel(dictionary=dictionary, wlocal=lambda counts: 1 + np.log(counts))
    weighted = (model[bag.tolist()] for bag in corpus)
    matrix = corpus2csc(weighted, len(dictionary), np.float32, len(corpus), sum(map(len, corpus))).tocsr()
    matrix = (diags_array(1 / (np.sqrt(matrix.power(2).sum(1).A1) + 1e-9)) @ matrix).tocsr()
    rarity = np.array([model.idfs[term] for term in range(len(dictionary))])
    for name, array in {
        "data": matrix.data,
        "indices": matrix.indices,
        "indptr": matrix.indptr,
        "rarity": rarity,
    }.items():
        np.save(folder / name, array.astype(np.int32 if name.startswith("ind") else np.float32))
    (folder / "terms.json").write_text(json.dumps({"categories": len(corpus), "terms": dictionary.token2id}))
