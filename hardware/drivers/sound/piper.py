"""Text to speech, with Piper."""

import json
from pathlib import Path

import numpy as np

from hardware.devices.audio import Audio, Synthesiser
from hardware.runtime.errors import Problem
from hardware.runtime.model_cache import fetch, loading
from hardware.runtime.plugins import create, is_plugin


def _files(name: str) -> tuple[Path, Path]:
    if name.endswith(".onnx"):
        model = Path(name).expanduser()
        return fetch(str(model.parent), model.name), fetch(str(model.parent), f"{model.name}.json")
    if name.count("-") != 2:
        raise Problem(f"sound.voice: {name!r} is neither a name such as en_US-ljspeech-medium nor an .onnx file")
    region, speaker, quality = name.split("-")
    path = f"{region.split('_')[0]}/{region}/{speaker}/{quality}/{name}.onnx"
    return fetch("rhasspy/piper-voices", path), fetch("rhasspy/piper-voices", f"{path}.json")


class Voice:
    def __init__(self, name: str) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice, SynthesisConfig

        (model, config) = _files(name)
        options = onnxruntime.SessionOptions()
        # Optimising takes a quarter of a second and gains nothing here, and spinning threads would slow the recogniser.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        with loading(model, config):
            session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            self._piper = PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_bytes())))
        self._style = SynthesisConfig(noise_scale=0, noise_w_scale=0)  # the same text always sounds the same

    def synthesise(self, text: str) -> Audio:
        sentences = [chunk.audio_float_array for chunk in self._piper.synthesize(text, self._style)]
        return Audio(np.concatenate([np.zeros(1, np.float32), *sentences]), self._piper.config.sample_rate)


def open_voice(name: str) -> Synthesiser:
    """The robot's voice: one of Piper's, or the user's own."""
    return create(name, "sound.voice", ("synthesise",)) if is_plugin(name) else Voice(name)
