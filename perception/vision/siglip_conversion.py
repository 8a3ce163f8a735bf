"""Converts SigLIP 2's published weights into two 8-bit ONNX graphs, without PyTorch.

Each graph takes the embeddings of patches or words, and gives one vector.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors import safe_open

from hardware.runtime.arrays import Array
from hardware.runtime.model_cache import fetch, loading

_LAYER_NORM_EPSILON = 1e-6
_USUAL_HEADS = 12  # what a config that leaves the number out means
_ROWS_AT_ONCE = 8192  # of the word embeddings, which are 800 MB as a whole
_LARGEST_WEIGHT = 63  # seven bits, since AVX2 without VNNI overflows on eight
_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators


class _Graph:
    """Builds one tower. Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: Any, tower: str, heads: int) -> None:
        self._weights = weights
        self._tower = tower
        self._heads = heads
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def weight(self, name: str) -> Array:
        return self._weights.get_tensor(f"{self._tower}.{name}").astype(np.float32)

    def copy_halved(self, name: str, file: Path) -> None:
        """Writes a large matrix in half precision."""
        source = self._weights.get_slice(f"{self._tower}.{name}")
        target = np.lib.format.open_memmap(file, "w+", np.float16, tuple(source.get_shape()))
        for start in range(0, len(target), _ROWS_AT_ONCE):
            end = min(start + _ROWS_AT_ONCE, len(target))
            target[start:end] = source[start:end]
        target.flush()

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Array) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def norm(self, tokens: str, name: str) -> str:
        scale = self.weight(f"{name}.weight")
        bias = self.weight(f"{name}.bias")
        return self.node("LayerNormalization", tokens, scale, bias, epsilon=_LAYER_NORM_EPSILON)

    def linear(self, tokens: str, name: str) -> str:
        return self._affine(tokens, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def _affine(self, tokens: str, matrix: Array, bias: Array) -> str:
        """Each token is scaled to the same peak before it is rounded, since a few tokens dwarf the rest."""
        scales = np.abs(matrix).max(1) / _LARGEST_WEIGHT
        rounded = np.rint(matrix.T / scales).astype(np.int8)
        peak = self.node("ReduceMax", self.node("Abs", tokens), np.array([-1]))
        product = self.node("DynamicQuantizeMatMul", self.node("Div", tokens, peak), rounded, scales, domain=_RUNTIME)
        return self.node("Add", self.node("Mul", product, peak), bias)

    def _attend(self, queries: str | Array, keys: str, values: str) -> str:
        return self.node("MultiHeadAttention", queries, keys, values, num_heads=self._heads, domain=_RUNTIME)

    def _perceptron(self, tokens: str, norm: str, name: str) -> str:
        hidden = self.node("FastGelu", self.linear(self.norm(tokens, norm), f"{name}.fc1"), domain=_RUNTIME)
        return self.node("Add", tokens, self.linear(hidden, f"{name}.fc2"))

    def encoder(self, tokens: str) -> str:
        names = self._weights.keys()
        layers = sum(name.startswith(self._tower) and name.endswith("layer_norm1.bias") for name in names)
        for index in range(layers):
            layer = f"encoder.layers.{index}"
            normed = self.norm(tokens, f"{layer}.layer_norm1")
            attended = self._attend(*(self.linear(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv"))
            tokens = self.node("Add", tokens, self.linear(attended, f"{layer}.self_attn.out_proj"))
            tokens = self._perceptron(tokens, f"{layer}.layer_norm2", f"{layer}.mlp")
        return tokens

    def attention_pooling(self, tokens: str) -> str:
        """A learned probe attends to all the tokens."""
        matrices = np.split(self.weight("head.attention.in_proj_weight"), 3)
        biases = np.split(self.weight("head.attention.in_proj_bias"), 3)
        query = self.weight("head.probe") @ matrices[0].T + biases[0]
        keys = self._affine(tokens, matrices[1], biases[1])
        values = self._affine(tokens, matrices[2], biases[2])
        pooled = self.linear(self._attend(query, keys, values), "head.attention.out_proj")
        return self._perceptron(pooled, "head.layernorm", "head.mlp")

    def save(self, output: str, file: Path) -> None:
        width = self.weight("embeddings.position_embedding.weight").shape[1]
        given = helper.make_tensor_value_info("tokens", onnx.TensorProto.FLOAT, [1, "count", width])
        result = helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, self._tower, [given], [result], self._constants)
        operators = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
        onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=9), file)


def _picture_tower(graph: _Graph, folder: Path) -> None:
    encoded = graph.norm(graph.encoder("tokens"), "post_layernorm")
    graph.save(graph.attention_pooling(encoded), folder / "picture.onnx")
    positions = graph.weight("embeddings.position_embedding.weight") + graph.weight("embeddings.patch_embedding.bias")
    np.save(folder / "picture_positions.npy", positions)
    np.save(folder / "patches.npy", graph.weight("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0).copy())


def _text_tower(graph: _Graph, folder: Path) -> None:
    last = graph.node("Gather", graph.encoder("tokens"), np.array([-1]), axis=1)
    graph.save(graph.linear(graph.norm(last, "final_layer_norm"), "head"), folder / "text.onnx")
    np.save(folder / "text_positions.npy", graph.weight("embeddings.position_embedding.weight"))
    graph.copy_halved("embeddings.token_embedding.weight", folder / "words.npy")


def convert(model: str, folder: Path) -> None:
    shutil.copyfile(fetch(model, "tokenizer.model"), folder / "tokenizer.model")
    files = fetch(model, "config.json"), fetch(model, "model.safetensors")
    print(f"Converting {model}", file=sys.stderr)
    with loading(*files), safe_open(files[1], "numpy") as weights:
        shape = json.loads(files[0].read_bytes())
        for side, build in (("vision", _picture_tower), ("text", _text_tower)):
            heads = shape[f"{side}_config"].get("num_attention_heads", _USUAL_HEADS)
            build(_Graph(weights, f"{side}_model", heads), folder)
