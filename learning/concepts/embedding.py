"""Sentence embeddings, on ONNX Runtime."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from hardware.runtime.arrays import Array
from hardware.runtime.model_cache import fetch, loading

_MOST_TOKENS = 256


class Embedder:
    def __init__(self, model: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        with loading(weights := fetch(model, "onnx/model_quantized.onnx")):
            self._session = onnxruntime.InferenceSession(weights, options)
        with loading(words := fetch(model, "tokenizer.json")):
            self._tokenizer = Tokenizer.from_file(str(words))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()

    def tokens(self, text: str) -> Array:
        """A vector for each token, with the start and end markers. It is run alone, since quantisation would make
        it depend on its batch."""
        ids = np.array([self._tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0]

    def embed(self, texts: Sequence[str]) -> Array:
        """Unit vectors."""
        vectors = np.array([self.tokens(text).mean(0) for text in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def open_embedder(model: str) -> Embedder:
    """One for the process, which any thread may use."""
    return Embedder(model)
