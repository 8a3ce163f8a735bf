import numpy as np
import pytest
import soundfile

from hardware.devices.audio import read_audio
from hardware.runtime.errors import Problem


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [
        ("a.wav", 8000, 1, "PCM_U8"),
        ("É.WAV", 48000, 2, "PCM_24"),
        ("a.flac", 44100, 2, None),
        ("a.mp3", 44100, 1, None),
    ],
)
def test_any_ordinary_format_gives_the_same_tone(tmp_path, name, rate, channels, subtype):
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    soundfile.write(tmp_path / name, np.stack([tone] * channels, 1), rate, subtype)
    audio = read_audio(tmp_path / name)
    assert (audio.rate, audio.samples.ndim) == (16000, 1)
    assert np.abs(np.fft.rfft(audio.samples, 16000)).argmax() == 440


@pytest.mark.parametrize("content", [b"", b"not audio", None])
def test_a_bad_file_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(Problem, match=r"bad\.wav"):
        read_audio(tmp_path / "bad.wav")
