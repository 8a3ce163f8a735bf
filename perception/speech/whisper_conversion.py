"""Converts Whisper's published weights for CTranslate2, without PyTorch."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from hardware.runtime.arrays import Array
from hardware.runtime.model_cache import fetch, loading


class _WeightCopier:
    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = {name.removeprefix("model."): value.astype(np.float32) for name, value in weights.items()}

    def linear(self, spec: Any, *names: str) -> None:
        """CTranslate2 fuses the projections that share an input. Whisper's keys have no bias."""
        matrices = [self.weights[f"{name}.weight"] for name in names]
        biases = [self.weights.get(f"{name}.bias", np.zeros(len(matrices[0]), np.float32)) for name in names]
        spec.weight = np.concatenate(matrices)
        spec.bias = np.concatenate(biases)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma = self.weights[f"{name}.weight"]
        spec.beta = self.weights[f"{name}.bias"]

    def attention(self, spec: Any, name: str, *groups: tuple[str, ...]) -> None:
        self.norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, (*groups, ("out",)), strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in group))

    def stack(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self.weights[f"{side}.embed_positions.weight"]
        self.norm(spec.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(spec.layer):
            name = f"{side}.layers.{index}"
            self.attention(layer.self_attention, f"{name}.self_attn", ("q", "k", "v"))
            if side == "decoder":
                self.attention(layer.attention, f"{name}.encoder_attn", ("q",), ("k", "v"))
            self.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{name}.fc1")
            self.linear(layer.ffn.linear_1, f"{name}.fc2")


def _json(file: Path) -> Any:
    return json.loads(file.read_bytes())


def _read(model: str, name: str, load: Callable[[Path], Any]) -> Any:
    with loading(file := fetch(model, name)):
        return load(file)


def convert(model: str, folder: Path, quantisation: str | None = "int8") -> None:
    shape, decoding = (_read(model, name, _json) for name in ("config.json", "generation_config.json"))
    fill = _WeightCopier(_read(model, "model.safetensors", load_file))
    print(f"Converting {model}", file=sys.stderr)
    spec = WhisperSpec(
        *(shape[f"{side}_{count}"] for side in ("encoder", "decoder") for count in ("layers", "attention_heads"))
    )
    fill.stack(spec.encoder, "encoder")
    fill.stack(spec.decoder, "decoder")
    fill.linear(spec.encoder.conv1, "encoder.conv1")
    fill.linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = fill.weights["decoder.embed_tokens.weight"]

    tokenizer = _read(model, "tokenizer.json", lambda file: Tokenizer.from_file(str(shutil.copy(file, folder))))
    spec.register_vocabulary([tokenizer.id_to_token(i) or f"<|{i}|>" for i in range(shape["vocab_size"])])
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.config.lang_ids = sorted(decoding.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantisation)
    spec.save(str(folder))
