"""SigLIP 2, which puts pictures and phrases into one space, on ONNX Runtime. Each tower is loaded when first needed."""

import math
import re
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage

from hardware.runtime.arrays import Array, unit
from hardware.runtime.model_cache import built, loading
from perception.vision.picture import Picture

_CONVERSION = 1  # a new number makes every computer convert the weights again
_BACKDROP = 200  # the grey that the surroundings fade to
_SURROUNDINGS = 0.4  # how much of them is left, since a mask may miss a handle or a lid
_OUTLINE = 0.02  # the mask is widened by this share of the picture
_FEATHER = 2.0  # pixels
_REMEMBERED_PHRASES = 4096


def _session(file: Path, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    with loading(file):
        return onnxruntime.InferenceSession(file, options)


def model_input(picture: Picture, side: int) -> Array:
    """The thing before a faded background, (side, side, 3), from -1 to 1."""
    widened = ndimage.binary_dilation(picture.mask, iterations=max(1, int(_OUTLINE * len(picture.mask))))
    mask = Image.fromarray(ndimage.binary_fill_holes(widened).astype(np.float32))
    inside = ndimage.gaussian_filter(np.asarray(mask.resize((side, side), Image.Resampling.BILINEAR)), _FEATHER)
    kept = (_SURROUNDINGS + (1 - _SURROUNDINGS) * inside)[..., None]
    colour = np.asarray(Image.fromarray(picture.balanced).resize((side, side), Image.Resampling.BICUBIC))
    return (colour * kept + _BACKDROP * (1 - kept)) / 127.5 - 1


class _PictureTower:
    def __init__(self, folder: Path) -> None:
        self._session = _session(folder / "picture.onnx", threads=1)  # the other core is for hearing
        with loading(folder):
            self._patches = np.load(folder / "patches.npy")
            self._positions = np.load(folder / "picture_positions.npy")

    def embed(self, picture: Picture) -> Array:
        size = len(self._patches)  # pixels a side of one patch
        grid = math.isqrt(len(self._positions))  # patches a side
        pixels = model_input(picture, grid * size).astype(np.float32)
        patches = pixels.reshape(grid, size, grid, size, 3).swapaxes(1, 2).reshape(grid**2, -1)
        tokens = patches @ self._patches.reshape(patches.shape[1], -1) + self._positions
        return unit(self._session.run(None, {"tokens": tokens[None]})[0].ravel())


class _TextTower:
    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._session = _session(folder / "text.onnx", threads=2)  # a person is waiting for this one
        with loading(folder):
            self._words = np.load(folder / "words.npy", mmap_mode="r")
            self._positions = np.load(folder / "text_positions.npy")
            self._tokenizer = SentencePieceProcessor(str(folder / "tokenizer.model"))

    def embed(self, phrase: str) -> Array:
        """The model was trained on lower case, padded to a fixed length."""
        length = len(self._positions)
        tokenizer = self._tokenizer
        words = [*tokenizer.encode(phrase.lower())[: length - 1], tokenizer.eos_id()]
        tokens = self._words[words + [tokenizer.pad_id()] * (length - len(words))] + self._positions
        return unit(self._session.run(None, {"tokens": tokens[None]})[0].ravel())


class Siglip:
    """Any thread may use it. Embeddings are unit vectors."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cache_name = f"{re.sub(r'[^A-Za-z0-9.]+', '-', name).strip('-')}-{_CONVERSION}"
        self._lock = threading.Lock()
        self._towers = cache(lambda tower: tower(built(self.cache_name, self._convert)))
        self.embed_phrase = lru_cache(_REMEMBERED_PHRASES)(self._embed_phrase)

    def _convert(self, folder: Path) -> None:
        from perception.vision.siglip_conversion import convert

        convert(self.name, folder)

    def prepare(self) -> None:
        with self._lock:
            self._towers(_PictureTower)
            self._towers(_TextTower)

    def embed_picture(self, picture: Picture) -> Array:
        with self._lock:
            tower = self._towers(_PictureTower)
        return tower.embed(picture)

    def _embed_phrase(self, phrase: str) -> Array:
        with self._lock:
            tower = self._towers(_TextTower)
        return tower.embed(phrase)


@cache
def open_siglip(name: str) -> Siglip:
    """One for the whole process."""
    return Siglip(name)
