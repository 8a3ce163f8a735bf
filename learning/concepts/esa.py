"""Explicit Semantic Analysis: words as vectors over categories that people have defined."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from hardware.runtime.arrays import Array
from hardware.runtime.model_cache import built, loading
from learning.concepts import esa_index as indexing
from learning.language.wordnet import WordNet


class Index:
    """The term-by-category matrix.

    `name` identifies the set of categories, since vectors from different sets cannot be compared.
    """

    def __init__(self, wordnet: WordNet, texts: Path | None) -> None:
        files = indexing.text_files(texts.expanduser()) if texts else []
        sources = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        self.name = f"esa-1-{hashlib.sha256(repr(sources).encode()).hexdigest()[:12] if files else 'wordnet'}"
        categories = indexing.folder_categories(files) if files else indexing.wordnet_categories(wordnet)
        folder = built(self.name, lambda draft: indexing.build_index(categories, draft))
        with loading(folder):
            header = json.loads((folder / "terms.json").read_bytes())
            self._rarity = np.load(folder / "rarity.npy")
            arrays = tuple(np.load(folder / f"{name}.npy", "r") for name in ("data", "indices", "indptr"))
        self.size: int = header["categories"]
        self._terms: dict[str, int] = header["terms"]
        self._matrix = csr_array(arrays, shape=(len(self._terms), self.size))

    def rarity(self, term: str) -> float:
        """Its inverse document frequency, or 0 for a term that no category holds."""
        return float(self._rarity[self._terms[term]]) if term in self._terms else 0.0

    def vector(self, weights: Mapping[str, float]) -> Array:
        """Equation 2, for terms with these frequencies."""
        known = [term for term in weights if term in self._terms]
        rows = np.array([self._terms[term] for term in known], int)
        return (self._rarity[rows] * np.array([weights[term] for term in known], np.float32)) @ self._matrix[rows]
